package tools

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"maps"
	"slices"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/llm"
	"github.com/openchrome/openchrome/internal/recording"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/routine"
)

type recordingArgs struct {
	Action  string            `json:"action" enum:"start,stop,compile,list,show,delete"`
	ID      string            `json:"id,omitempty"`
	URL     string            `json:"url,omitempty" help:"start: open it for the user to act in"`
	Name    string            `json:"name,omitempty" help:"stop, compile: save as this routine"`
	Answers map[string]string `json:"answers,omitempty" help:"act: option id"`

	TabID     string `json:"tabId,omitempty" listed:"no" help:"start: the routine begins at this tab's address"`
	Intent    string `json:"intent,omitempty" listed:"no" help:"what it is for"`
	Skip      []int  `json:"skip,omitempty" listed:"no" help:"acts to leave out"`
	Model     string `json:"model,omitempty" listed:"no" help:"an alias that may improve names and questions"`
	Overwrite bool   `json:"overwrite,omitempty" listed:"no" help:"replace the routine of that name"`
}

func (a recordingArgs) Vary(spec *registry.Spec) {
	spec.ReadOnly = a.Action == "list" || a.Action == "show"
}

const listedRecordings = 50

func manageRecordings(ctx context.Context, call *registry.Call, a recordingArgs) (registry.Result, error) {
	shelf := recording.For(call.Access)
	switch a.Action {
	case "start":
		return startRecording(ctx, call, shelf, a)
	case "list":
		listed := []registry.Fields{}
		for _, id := range shelf.IDs() {
			if len(listed) == listedRecordings {
				call.Mention("olderNotShown", true)
				break
			} else if t, err := shelf.Load(id); err == nil {
				listed = append(listed, aboutRecording(shelf, t))
			}
		}
		return registry.Result{Data: registry.Fields{"recordings": listed}}, nil
	}
	if own, ok := call.Session.Witness().(*recording.Recorder); ok {
		a.ID = cmp.Or(a.ID, own.ID())
	} else if a.ID == "" {
		return registry.Result{}, fault.New(fault.InvalidInput, "give id, as this session is not being recorded")
	}
	trace, err := shelf.Load(a.ID)
	if live := shelf.Live(a.ID); err == nil && live != nil && a.Action != "show" {
		trace, err = live.Stop(ctx)
	}
	switch {
	case err != nil:
		return registry.Result{}, err
	case a.Action == "delete":
		return registry.Result{Data: registry.Fields{"deleted": a.ID}}, shelf.Remove(a.ID)
	case a.Action != "show" && a.Intent != "":
		trace.Intent = a.Intent
		if err := shelf.Save(trace); err != nil {
			return registry.Result{}, err
		}
	}
	if a.Action == "compile" || a.Action == "stop" && a.Name != "" {
		call.Mention("id", a.ID)
		return compileRecording(ctx, call, trace, a)
	}
	return registry.Result{Data: registry.Extend(aboutRecording(shelf, trace), registry.Fields{"acts": actsOf(trace)})}, nil
}

func aboutRecording(shelf recording.Shelf, t recording.Trace) registry.Fields {
	about := registry.Fields{"id": t.ID, "started": t.Started, "intent": t.Intent, "live": shelf.Live(t.ID) != nil}
	if i := slices.IndexFunc(t.Entries, func(e recording.Entry) bool { return e.Kind == page.DeedNavigate }); i >= 0 {
		about["url"] = t.Entries[i].URL
	}
	return about
}

type actLine struct {
	Act      int    `json:"act"`
	Text     string `json:"text"`
	Folded   int    `json:"folded,omitzero"`
	Keyframe *int   `json:"keyframe,omitzero"`
}

func actsOf(t recording.Trace) (lines []actLine) {
	for _, act := range routine.Fold(t) {
		line := actLine{Act: act.Index, Text: act.Words(), Folded: act.Folded}
		if act.Keyframe >= 0 {
			line.Keyframe = &act.Keyframe
		}
		lines = append(lines, line)
	}
	return lines
}

func startRecording(ctx context.Context, call *registry.Call, shelf recording.Shelf, a recordingArgs) (registry.Result, error) {
	var tab *actors.Tab
	var err error
	if a.TabID != "" {
		if tab, err = call.Tab(ctx, a.TabID); err != nil {
			return registry.Result{}, err
		}
	}
	recorder, err := shelf.Start(ctx, call.Session, call.Secrets.Scrub)
	if err != nil {
		return registry.Result{}, err
	}
	if tab != nil && a.URL == "" {
		recorder.BeginAt(tab)
	} else if a.URL != "" {
		if err := openForPerson(ctx, call, a.URL); err != nil {
			_, _ = recorder.Stop(ctx)
			_ = shelf.Remove(recorder.ID())
			return registry.Result{}, err
		}
	}
	return registry.Result{Data: registry.Fields{"id": recorder.ID()}}, nil
}

func openForPerson(ctx context.Context, call *registry.Call, address string) error {
	own, args := &registry.OwnTab{}, registry.Fields{"url": address, "autoFallback": false}
	if call.Windowless {
		args["headed"] = true
	}
	// A page that wants a sign-in is one that the person can deal with.
	reply := call.Step(ctx, registry.Caller{Session: call.Session, Own: own, Unseen: true}, "navigate", registry.JSON(args))
	if reply.Fault != nil && (own.ID == "" || reply.Fault.Code != fault.NeedsHuman) {
		return reply.Fault
	}
	tab, err := call.Tab(ctx, own.ID)
	if err != nil {
		return err
	}
	call.Mention("tabId", tab.ID())
	return tab.HandToPerson(ctx)
}

func compileRecording(ctx context.Context, call *registry.Call, trace recording.Trace, a recordingArgs) (registry.Result, error) {
	compiled, err := routine.Compile(trace, routine.Choices{Name: a.Name, Answers: a.Answers, Skip: a.Skip})
	if err != nil {
		return registry.Result{}, err
	}
	if a.Model != "" {
		model, err := modelFor(call, a.Model)
		if err != nil {
			return registry.Result{}, err
		} else if err := compiled.Polish(ctx, model); err != nil {
			call.Mention("notImproved", fault.From(err).Message)
		}
	}
	if compiled.Routine == nil {
		return registry.Result{Data: registry.Fields{"saved": false, "questions": compiled.Questions, "next": "compile again, with answers"}}, nil
	}
	text, reply := compiled.Routine.Markdown(), registry.Fields{"saved": a.Name != "", "parameters": compiled.Routine.ParameterNames()}
	if len(compiled.Secrets) > 0 {
		reply["secrets"] = compiled.Secrets
	}
	if a.Name == "" {
		reply["questions"] = compiled.Questions
		return registry.Result{Data: reply, View: text}, nil
	}
	reply["name"] = compiled.Routine.Name
	if err := routinesOf(call).Save(a.Name, text, a.Overwrite, call.Registry); err != nil {
		return registry.Result{}, err
	}
	return registry.Result{Data: reply}, nil
}

// modelFor keeps the operator's keys from being spent by other clients.
func modelFor(call *registry.Call, alias string) (llm.Model, error) {
	if !call.Access.Owner {
		return llm.Model{}, fault.New(fault.NeedsPermission, "only the operator may use a model")
	}
	return llm.Aliases{Home: call.Settings.Home}.Find(alias)
}

// witnessCall has a recording keep a call that reads, which the page cannot see being made.
func witnessCall(call *registry.Call, tabID string) {
	witness := call.Session.Witness()
	if witness == nil {
		return
	}
	tab, err := call.Tab(context.Background(), tabID)
	if err != nil || !tab.Recorded() {
		return
	}
	kept := call.Given()
	maps.DeleteFunc(kept, func(key string, _ jsontext.Value) bool {
		return slices.Contains([]string{"tabId", "path", "overwrite"}, key)
	})
	witness.Witness(tab, page.Deed{Kind: page.DeedCall, Values: []string{call.Spec.Name, string(registry.JSON(kept))}})
}
