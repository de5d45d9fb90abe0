package tasks

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"slices"
	"sync"
	"time"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/internal/app"
	"github.com/openchrome/openchrome/internal/calls"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/history"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/service"
)

// Task is safe for concurrent use.
type Task struct {
	Name    string
	Started time.Time
	Guest   *service.Guest

	desk   *Desk
	caller Caller
	// contested is set, under the desk's lock, once it has had a rival. The rival's agent may still be at work.
	contested bool
	client    *actors.Client
	mask      calls.Mask
	life      context.Context
	end       context.CancelCauseFunc
	// saving keeps an older record from being written over a newer one.
	saving sync.Mutex

	mu sync.Mutex
	// tab is the one that calls mean when they name none.
	tab    string
	record history.Task
	// unsaved is set when the record has gained a page or a capture.
	unsaved bool
	// fileCount numbers the captures that were given no name.
	fileCount int
}

func newTask(d *Desk, name string, caller Caller, guest *service.Guest) *Task {
	tools := guest.Registry
	t := &Task{Name: name, Started: time.Now(), Guest: guest, desk: d, caller: caller, mask: calls.MaskFor(tools)}
	t.life, t.end = context.WithCancelCause(context.Background())
	t.record = history.Task{
		Name: name, State: history.Running, Started: t.Started, Updated: t.Started, Folder: caller.folder, Profile: guest.Settings.ProfileName(),
	}
	tools.Access.Roots = tools.Access.Roots.Watched(t.noteCapture)
	tools.Roots = tools.Access.Roots
	tools.Recorders = append(tools.Recorders, func(registry.Begun) func(registry.Ended) { return t.notePage })
	t.client = guest.Connect()
	return t
}

// Request is a tool call from a command.
type Request struct {
	Tool string
	Args map[string]jsontext.Value
	// Folder is the command's working folder.
	Folder string
	registry.Caller
}

const tabArgument = "tabId"

// Call runs a tool. One that takes a tab and is given none works on the task's own.
func (t *Task) Call(ctx context.Context, r Request) registry.Reply {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(t.life, func() { cancel(context.Cause(t.life)) })()
	tools, err := t.toolsIn(r.Folder)
	if err = cmp.Or(context.Cause(t.life), err); err != nil {
		return registry.Reply{Fault: fault.From(err)}
	}
	needsTab := meansOwnTab(tools, r)
	if needsTab {
		if own := t.Tab(ctx); own != nil {
			r.Args[tabArgument], needsTab = registry.JSON(own.ID()), false
		}
	}
	reply := tools.Serve(ctx, t.client, r.Caller, r.Tool, registry.JSON(r.Args))
	if needsTab {
		_ = t.Switch(ctx, TabOf(reply))
	}
	return reply
}

func meansOwnTab(tools *registry.Registry, r Request) bool {
	for _, name := range []string{tabArgument, "tabIds", "workerId", "sessionId", "profileDirectory"} {
		if r.Args[name] != nil {
			return false
		}
	}
	tool, err := tools.Find(r.Tool)
	return err == nil && slices.ContainsFunc(tool.Params(), func(p registry.Param) bool { return p.Name == tabArgument })
}

// TabOf is the tab that a reply names, or "".
func TabOf(reply registry.Reply) string {
	var named struct {
		ID string `json:"tabId"`
	}
	_ = registry.Unmarshal(reply.Line(), &named)
	return named.ID
}

// toolsIn keeps the task's policy, and takes paths from the command's folder.
func (t *Task) toolsIn(folder string) (*registry.Registry, error) {
	tools := t.Guest.Registry
	if folder == t.caller.folder {
		return tools, nil
	}
	access, settings := *tools.Access, *tools.Settings
	settings.Process.Dir = folder
	there, err := app.LocalAccess(&settings)
	access.Roots = there.Roots.Watched(t.noteCapture)
	return tools.Pinned(&access), err
}

func (t *Task) findTab(ctx context.Context, id string) (*actors.Tab, error) {
	if err := context.Cause(t.life); err != nil {
		return nil, err
	}
	session, err := t.client.Session(ctx, registry.DefaultSession)
	if err != nil {
		return nil, err
	}
	return session.Tab(ctx, id)
}

// Tab is the task's own tab. Once that has closed it is the only one left, or else nil.
func (t *Task) Tab(ctx context.Context) *actors.Tab {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, id := range []string{t.tab, ""} {
		if tab, err := t.findTab(ctx, id); err == nil {
			t.tab = tab.ID()
			return tab
		}
	}
	return nil
}

// Switch makes another of its tabs the task's own.
func (t *Task) Switch(ctx context.Context, id string) error {
	tab, err := t.findTab(ctx, id)
	if err == nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.tab = tab.ID()
	}
	return err
}

// Usage counts the task's tabs, and says for how long nothing has used it.
func (t *Task) Usage(ctx context.Context) (tabs int, idle time.Duration) {
	idle = time.Since(t.Record().Updated)
	sessions, _ := t.Guest.Sessions(ctx)
	for _, session := range sessions {
		idle = min(idle, time.Since(session.LastUsed()))
		workers, _ := session.Workers(ctx)
		for _, worker := range workers {
			tabs += len(worker.Tabs)
		}
	}
	return tabs, idle
}

// expire keeps a forgotten task from holding its browser open.
func (t *Task) expire() {
	limit := t.Guest.Settings.SessionTTL
	for idle := time.Duration(0); idle < limit; _, idle = t.Usage(t.life) {
		select {
		case <-t.life.Done():
			return
		case <-time.After(limit - idle):
		}
	}
	t.End(history.Expired)
}

// End closes the task's tabs, and stops its calls and runs.
func (t *Task) End(state history.State) {
	if !t.desk.remove(t) {
		return
	}
	t.end(fault.New(fault.NoTask, "%s has ended (%s)", t.Name, state))
	t.mu.Lock()
	t.record.State = state
	t.mu.Unlock()
	t.save()
	t.client.Leave() // a call that was on its way may yet open a session
	t.Guest.Leave(t.Guest.Settings.ServiceIdleTimeout)
}
