package tools

import (
	"cmp"
	"context"
	"fmt"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/routine"
	"github.com/openchrome/openchrome/workflows"
	"github.com/openchrome/openchrome/workflows/plan"
)

type routinesArgs struct {
	Action string `json:"action" enum:"list,show,save,rename,delete,export,accept,decline"`
	Name   string `json:"name,omitempty"`

	Text      string `json:"text,omitempty" listed:"no" help:"save: the Markdown"`
	To        string `json:"to,omitempty" listed:"no" help:"rename: the new name"`
	Overwrite bool   `json:"overwrite,omitempty" listed:"no" help:"save: replace the routine of that name"`
}

func (a routinesArgs) Vary(spec *registry.Spec) {
	spec.ReadOnly = a.Action == "list" || a.Action == "show" || a.Action == "export"
}

type replayArgs struct {
	Name   string         `json:"name"`
	Params plan.Variables `json:"params,omitempty"`
	Rows   string         `json:"rows,omitempty" help:"a CSV file: one run a row"`

	Concurrency int    `json:"concurrency,omitempty" listed:"no" min:"1" help:"rows at once; default 1"`
	Repair      string `json:"repair,omitempty" listed:"no" help:"the model alias that may repair a step"`
	TabID       string `json:"tabId,omitempty" listed:"no" help:"in place of a new tab"`
}

func routineTools() []*registry.Tool {
	return []*registry.Tool{
		registry.New(registry.Spec{Name: "routine_run", Browses: true, Destructive: true, Orchestrates: true, Description: "Replay a routine."}, replay),
		registry.New(registry.Spec{Name: "routines", Destructive: true, Orchestrates: true, Description: "Manage routines."}, manageRoutines),
		registry.New(registry.Spec{
			Name: "recording", Destructive: true, Orchestrates: true, Description: "Record what you or the user do, and make it a routine.",
		}, manageRecordings),
	}
}

func routinesOf(call *registry.Call) routine.Shelf { return routine.Shelf{Home: call.Settings.Home} }

func manageRoutines(_ context.Context, call *registry.Call, a routinesArgs) (registry.Result, error) {
	shelf := routinesOf(call)
	if a.Action == "list" {
		return registry.Result{Data: registry.Fields{"routines": shelf.List(call.Registry)}}, nil
	} else if a.Name == "" {
		return registry.Result{}, fault.New(fault.InvalidInput, "%s needs name", a.Action)
	}
	view, err := shelf.Do(a.Action, a.Name, cmp.Or(a.Text, a.To), a.Overwrite, call.Registry)
	if err != nil {
		return registry.Result{}, err
	}
	return registry.Result{Data: registry.Fields{"name": routine.Name(cmp.Or(a.To, a.Name))}, View: view}, nil
}

func replay(ctx context.Context, call *registry.Call, a replayArgs) (registry.Result, error) {
	if a.Rows != "" {
		return replayRows(ctx, call, a)
	}
	shelf := routinesOf(call)
	r, err := shelf.Load(a.Name, call.Registry)
	if err == nil {
		a.Params, err = r.Bind(a.Params)
	}
	if err != nil {
		return registry.Result{}, err
	}
	mend, err := menderFor(call, a.Repair)
	if err = cmp.Or(err, r.Plan().CheckParams(a.Params)); err != nil {
		return registry.Result{}, err
	}
	own := &registry.OwnTab{ID: a.TabID}
	ctx, cancel := context.WithTimeoutCause(ctx, planTimeout, fault.New(fault.Timeout, "the routine did not finish within %s", planTimeout))
	defer cancel()
	outcome, repairs := shelf.Replay(ctx, r, call.Registry, registry.Caller{Session: call.Session, Own: own, Progress: call.Progress}, a.Params, mend)
	if own.ID != a.TabID {
		call.Mention("tabId", own.ID)
	}
	if len(repairs) > 0 {
		call.Mention("repairs", repairs)
	}
	if mentionSaved(call, outcome, toFile{}); outcome.Fault != nil {
		return registry.Result{}, outcome.Fault
	}
	return registry.Result{Data: registry.Fields{"status": "SUCCESS", "steps": len(r.Steps), "durationMs": outcome.Duration.Milliseconds()}}, nil
}

func replayRows(ctx context.Context, call *registry.Call, a replayArgs) (registry.Result, error) {
	if a.Repair != "" || a.TabID != "" {
		return registry.Result{}, fault.New(fault.InvalidInput, "rows cannot go with repair or tabId")
	}
	path, err := call.Roots.Readable(a.Rows)
	if err != nil {
		return registry.Result{}, err
	}
	table, err := files.ReadText(path)
	if err != nil {
		return registry.Result{}, err
	}
	spec, err := routinesOf(call).Rows(a.Name, table, a.Params, a.Concurrency, call.Registry)
	if err != nil {
		return registry.Result{}, err
	}
	run, err := workflows.Start(ctx, call.Registry, call.Session, spec)
	if err != nil {
		return registry.Result{}, err
	}
	return collectStarted(ctx, call, run)
}

// menderFor is nil with no alias.
func menderFor(call *registry.Call, alias string) (routine.Mender, error) {
	if alias == "" {
		return nil, nil
	}
	model, err := modelFor(call, alias)
	return func(ctx context.Context, tabID, step string) (clues *page.Clues, err error) {
		view := call.Step(ctx, registry.Caller{Session: call.Session}, "read_page", registry.JSON(registry.InTab{TabID: tabID}))
		if view.Fault != nil {
			return nil, view.Fault
		}
		ref, err := routine.FindRef(ctx, model, step, view.Text())
		tab, gone := call.Tab(ctx, tabID)
		if err = cmp.Or(err, gone); err != nil || ref == 0 {
			return nil, err
		}
		_, err = call.On(ctx, tab, func(ctx context.Context, p *page.Page) (registry.Result, error) {
			found, err := p.CluesTo(ctx, fmt.Sprint(ref))
			clues = &found
			return registry.Result{}, err
		})
		return clues, err
	}, err
}
