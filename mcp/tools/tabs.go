package tools

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
)

type createTabArgs struct {
	URL      string `json:"url"`
	WorkerID string `json:"workerId,omitempty"`
	inProfile
}

type listTabsArgs struct {
	WorkerID string `json:"workerId,omitempty"`
	Summary  bool   `json:"summary,omitempty" listed:"no" help:"counts only"`
}

type closeTabsArgs struct {
	TabID    string   `json:"tabId,omitempty"`
	TabIDs   []string `json:"tabIds,omitempty"`
	WorkerID string   `json:"workerId,omitempty"`
}

type stopArgs struct {
	KeepChrome bool `json:"keepChrome,omitempty"`
}

func tabTools() []*registry.Tool {
	return []*registry.Tool{
		registry.New(registry.Spec{Name: "tabs_create", Leaves: true, Description: "Open a tab without showing it."}, createTab),
		registry.New(registry.Spec{Name: "tabs_context", Core: true, ReadOnly: true, Description: "List tabs."}, listTabs),
		registry.New(registry.Spec{Name: "tabs_close", Browses: true, Destructive: true, Description: "Close tabs."}, closeTabs),
		registry.New(registry.Spec{Name: "oc_stop", Browses: true, Destructive: true, Orchestrates: true, Description: "End this session's tabs and runs, and quit Chrome."}, stop),
	}
}

func createTab(ctx context.Context, call *registry.Call, a createTabArgs) (registry.Result, error) {
	address, err := page.Address(a.URL)
	if err != nil {
		return registry.Result{}, err
	}
	if a.WorkerID, err = a.worker(ctx, call, a.WorkerID); err != nil {
		return registry.Result{}, err
	}
	call.Unseen = true
	fresh := &registry.OwnTab{Worker: a.WorkerID}
	if call.Own != nil && a.WorkerID == "" {
		fresh.Worker = call.Own.Worker
	}
	return loadInNewTab(ctx, call, fresh, journey{address: address})
}

type listedTab struct {
	TabID  string       `json:"tabId"`
	URL    string       `json:"url"`
	Title  string       `json:"title"`
	Asleep bool         `json:"asleep,omitzero"`
	Dialog *page.Dialog `json:"dialog,omitzero"`
}

type workerTabs struct {
	ID       string      `json:"id"`
	TabCount int         `json:"tabCount"`
	Tabs     []listedTab `json:"tabs,omitempty"`
}

// A listing answers even when the browser does not.
const titlePatience = 300 * time.Millisecond

func listTabs(ctx context.Context, call *registry.Call, a listTabsArgs) (registry.Result, error) {
	workers, err := workersNamed(ctx, call, a.WorkerID)
	if err != nil {
		return registry.Result{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, titlePatience)
	defer cancel()
	listed, total := make([]workerTabs, len(workers)), 0
	var asking sync.WaitGroup
	for i, w := range workers {
		listed[i] = workerTabs{ID: w.ID, TabCount: len(w.Tabs)}
		if total += len(w.Tabs); a.Summary {
			continue
		}
		listed[i].Tabs = make([]listedTab, len(w.Tabs))
		for j, tab := range w.Tabs {
			asking.Go(func() {
				state := tab.State(ctx)
				listed[i].Tabs[j] = listedTab{tab.ID(), state.URL, state.Title, state.Asleep, state.Dialog}
			})
		}
	}
	asking.Wait()
	return registry.Result{Data: registry.Fields{"tabCount": total, "workers": listed}}, nil
}

// workersNamed is all of the session's workers, or the one with that id.
func workersNamed(ctx context.Context, call *registry.Call, id string) ([]actors.WorkerInfo, error) {
	workers, err := call.Session.Workers(ctx)
	if err != nil || id == "" {
		return workers, err
	}
	if workers = slices.DeleteFunc(workers, func(w actors.WorkerInfo) bool { return w.ID != id }); len(workers) == 0 {
		return nil, actors.NoSuchWorker(id)
	}
	return workers, nil
}

// closeTabs closes nothing if it is given an id that it does not know.
func closeTabs(ctx context.Context, call *registry.Call, a closeTabsArgs) (registry.Result, error) {
	ids := slices.DeleteFunc(append(a.TabIDs, a.TabID), func(id string) bool { return id == "" })
	var tabs []*actors.Tab
	switch {
	case a.WorkerID != "":
		workers, err := workersNamed(ctx, call, a.WorkerID)
		if err != nil {
			return registry.Result{}, err
		}
		tabs = workers[0].Tabs
	case len(ids) == 0 && call.Own != nil:
		ids = []string{""}
	case len(ids) == 0:
		return registry.Result{}, fault.New(fault.InvalidInput, "one of tabId, tabIds and workerId is required")
	}
	for _, id := range ids {
		tab, err := call.Tab(ctx, id)
		if err != nil {
			return registry.Result{}, err
		}
		tabs = append(tabs, tab)
	}
	closed := []string{}
	for _, tab := range tabs {
		if tab.Close(); !slices.Contains(closed, tab.ID()) {
			closed = append(closed, tab.ID())
		}
	}
	return registry.Result{Data: registry.Fields{"closedCount": len(closed), "closed": closed}}, nil
}

func stop(ctx context.Context, call *registry.Call, a stopArgs) (registry.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, call.Settings.CallTimeout)
	defer cancel()
	others, err := call.Session.End(ctx)
	chrome := "kept"
	switch {
	case err != nil || a.KeepChrome || call.Access.Remote():
	case others > 0:
		chrome = "kept for other sessions"
	default:
		chrome, err = "quit", call.Session.QuitBrowser(ctx)
		if call.Settings.Personal() || call.Settings.Endpoint != "" {
			chrome = "disconnected"
		}
	}
	return registry.Result{Data: registry.Fields{"session": "ended", "chrome": chrome}}, err
}
