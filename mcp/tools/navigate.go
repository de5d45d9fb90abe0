package tools

import (
	"cmp"
	"context"
	"strings"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
)

type navigateArgs struct {
	URL       string         `json:"url" help:"or back, forward, reload"`
	TabID     string         `json:"tabId,omitempty" help:"omit to open a new tab"`
	WorkerID  string         `json:"workerId,omitempty"`
	WaitUntil page.WaitUntil `json:"waitUntil,omitempty" enum:"domcontentloaded,load,networkidle"`
	Headed    *bool          `json:"headed,omitempty" help:"move the tab to a window for the user, or back"`
	Stealth   bool           `json:"stealth,omitempty" listed:"no" help:"use a browser without automation markers"`
	// StealthSettleMs is what callers of OpenChrome for Node pass. A load here waits for the page, and not for a time.
	StealthSettleMs int   `json:"stealthSettleMs,omitempty" listed:"no" help:"ignored"`
	AutoFallback    *bool `json:"autoFallback,omitempty" listed:"no" help:"false leaves a block page as it is"`
	inProfile
}

// inProfile is embedded by tools that open tabs.
type inProfile struct {
	Profile string `json:"profileDirectory,omitempty" listed:"no" help:"open the tab in the browser of this saved profile"`
}

// worker is the id of the profile's worker or, with no profile, the one that was given.
func (a inProfile) worker(ctx context.Context, call *registry.Call, given string) (string, error) {
	switch {
	case a.Profile == "":
		return given, nil
	case given != "":
		return "", fault.New(fault.InvalidInput, "profileDirectory cannot go with workerId, as it has a worker of its own")
	case call.Access.OwnJar || !call.Access.Owner:
		return "", fault.New(fault.NeedsPermission, "Forbidden: saved profiles are for the operator, and over HTTP need --share-profile")
	}
	settings, err := call.Settings.ForProfile(a.Profile)
	if err != nil {
		return "", fault.New(fault.InvalidInput, "%w", err)
	}
	return call.Session.ProfileWorker(ctx, settings)
}

type reloadArgs struct {
	registry.InTab
	IgnoreCache bool `json:"ignoreCache,omitempty"`
}

type arrived struct {
	TabID string `json:"tabId,omitempty"`
	page.Arrival
	// Cursor is set when the view was cut short.
	Cursor string `json:"cursor,omitempty"`
	// These say where the tab is, if not in its worker's browser.
	Stealth bool `json:"stealth,omitzero"`
	Headed  bool `json:"headed,omitzero"`
	// FallbackTier is the one that got past a block page of the kind FallbackReason. Tried are those that did not, if none did.
	FallbackTier   int      `json:"fallbackTier,omitzero"`
	FallbackReason string   `json:"fallbackReason,omitempty"`
	Tried          []string `json:"tried,omitempty"`
}

func navigationTools() []*registry.Tool {
	return []*registry.Tool{
		registry.New(registry.Spec{Name: "navigate", Core: true, Leaves: true, Description: "Open a page and show it."}, navigate),
		registry.OnPage(registry.Spec{Name: "page_reload", Leaves: true, Description: "Reload and show the page."},
			func(ctx context.Context, call *registry.Call, p *page.Page, a reloadArgs) (registry.Result, error) {
				return arrive(ctx, call, p, "", func() (page.Arrival, error) { return p.Reload(ctx, a.IgnoreCache, "") })
			}),
	}
}

var historySteps = map[string]int{"back": -1, "forward": 1}

func navigate(ctx context.Context, call *registry.Call, a navigateArgs) (registry.Result, error) {
	if step := historySteps[strings.ToLower(a.URL)]; step != 0 {
		tab, err := call.Tab(ctx, a.TabID)
		if err != nil {
			return registry.Result{}, err
		}
		return call.On(ctx, tab, func(ctx context.Context, p *page.Page) (registry.Result, error) {
			return arrive(ctx, call, p, tab.ID(), func() (page.Arrival, error) { return p.Traverse(ctx, step, a.WaitUntil) })
		})
	}
	j := journey{until: a.WaitUntil, headed: a.Headed, stealth: a.Stealth, fallback: *cmp.Or(a.AutoFallback, &call.Settings.AutoFallback)}
	if strings.EqualFold(a.URL, "reload") {
		return reloadIn(ctx, call, a.TabID, j)
	}
	var err error
	if j.address, err = page.Address(a.URL); err != nil {
		return registry.Result{}, err
	}
	if a.TabID != "" && a.Profile != "" {
		return registry.Result{}, fault.New(fault.InvalidInput, "profileDirectory opens a new tab, and cannot go with tabId")
	} else if a.WorkerID, err = a.worker(ctx, call, a.WorkerID); err != nil {
		return registry.Result{}, err
	}
	own := call.Own
	if own == nil || a.WorkerID != "" {
		own = &registry.OwnTab{Worker: a.WorkerID}
	}
	if id := cmp.Or(a.TabID, own.ID); id != "" {
		tab, err := call.Tab(ctx, id)
		if err != nil {
			return registry.Result{}, err
		}
		return load(ctx, call, tab, j)
	}
	return loadInNewTab(ctx, call, own, j)
}

// reloadIn loads the tab's present page again, in the kind of browser that j asks for. A tab that is already there is left as it is.
func reloadIn(ctx context.Context, call *registry.Call, id string, j journey) (registry.Result, error) {
	tab, err := call.Tab(ctx, id)
	if err != nil {
		return registry.Result{}, err
	}
	place := tab.Place()
	if j.headed == nil && !j.stealth {
		return call.On(ctx, tab, func(ctx context.Context, p *page.Page) (registry.Result, error) {
			return arrive(ctx, call, p, tab.ID(), func() (page.Arrival, error) { return p.Reload(ctx, false, j.until) })
		})
	}
	if j.tier(tab) == tab.Tier() {
		return registry.Result{Data: registry.Fields{"tabId": tab.ID(), "headed": tab.InView() || tab.Tier() == actors.Headed}}, nil
	} else if place.Submitted {
		return registry.Result{}, fault.New(fault.NavigationFailed, "this page is the answer to a form, and moving it would send the form again").
			Then("give the url to open there; the cookies go with the tab")
	}
	j.address = cmp.Or(place.URL, "about:blank")
	return load(ctx, call, tab, j)
}

// loadInNewTab keeps the tab, and names it in own, only if there is something in it to look at.
func loadInNewTab(ctx context.Context, call *registry.Call, own *registry.OwnTab, j journey) (registry.Result, error) {
	tab, err := call.Session.OpenTab(ctx, cmp.Or(own.Worker, actors.DefaultWorker))
	if err != nil {
		return registry.Result{}, err
	}
	result, err := load(ctx, call, tab, j)
	usable := err == nil || fault.Is(err, fault.Timeout, fault.DialogOpen, fault.NeedsHuman) && tab.Visited()
	if !usable {
		tab.Close()
		return result, err
	}
	if own.ID = tab.ID(); err != nil {
		call.Mention("tabId", tab.ID())
	}
	return result, err
}

func load(ctx context.Context, call *registry.Call, tab *actors.Tab, j journey) (registry.Result, error) {
	// Not even a blank tab opens for an origin that has no grant.
	if err := tab.Grants().Check(j.address); err != nil {
		return registry.Result{}, err
	}
	return j.run(ctx, call, tab)
}

func arrive(ctx context.Context, call *registry.Call, p *page.Page, tabID string, travel func() (page.Arrival, error)) (registry.Result, error) {
	arrival, err := travel()
	if err != nil {
		return registry.Result{}, err
	}
	var view page.View
	if !call.Unseen {
		if view, err = p.Read(ctx, page.ReadOptions{MaxTokens: navigateTokens}); err != nil {
			return registry.Result{}, err
		}
	}
	return registry.Result{Data: arrived{TabID: tabID, Arrival: arrival, Cursor: view.Cursor}, View: view.Text}, nil
}
