package page

import (
	"cmp"
	"context"
	_ "embed"
	"errors"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/bidi"
	"github.com/openchrome/openchrome/internal/fault"
)

//go:embed js/main/arrival.js
var arrivalScript string

// WaitUntil is how far a page must load.
type WaitUntil string

// The zero value waits for DOMContentLoaded and the first render.
const (
	UntilLoad        WaitUntil = "load"
	UntilNetworkIdle WaitUntil = "networkidle"
)

// Arrival is what a navigation reached.
type Arrival struct {
	URL    string `json:"url"`
	Title  string `json:"title"`
	Status int    `json:"status,omitzero"`
	// RetryAfterMs is how long a site that refused the page asked us to wait.
	RetryAfterMs int64 `json:"retryAfterMs,omitzero"`
	Gate
	// Pending is what the page was still loading when we stopped waiting.
	Pending []string `json:"pending,omitempty"`
}

// Navigate opens an address that has passed Address.
func (p *Page) Navigate(ctx context.Context, address string, until WaitUntil) (Arrival, error) {
	if err := p.Settings.Guard.CheckURL(address); err != nil {
		return Arrival{}, err
	}
	return p.travel(ctx, address, until, func(ctx context.Context) error {
		before := p.mainDocument()
		var sent cdp.Pending[cdppage.NavigateResult]
		if err := p.whileGettingReady(ctx, func() {
			sent = cdp.Send(p.target.Session, cdppage.Navigate, cdppage.NavigateParams{URL: address})
		}); err != nil {
			return err
		}
		started, err := sent.Wait(ctx)
		switch {
		case err != nil:
			return err
		case started.IsDownload:
			p.awaitDownloads(ctx, true)
			return nil
		case started.ErrorText == "net::ERR_HTTP_RESPONSE_CODE_FAILURE" || started.ErrorText == "net::ERR_INVALID_AUTH_CREDENTIALS":
			// An error status with no body, or a request for a password: Arrival has the status.
		case started.ErrorText != "":
			return p.notLoaded(ctx, before, address, started.ErrorText)
		case started.LoaderID == "":
			return nil // only the fragment changed
		}
		return p.await(ctx, func() bool { return before.gone })
	})
}

// Traverse goes back (-1) or forward (+1) in the tab's history.
func (p *Page) Traverse(ctx context.Context, step int, until WaitUntil) (Arrival, error) {
	if err := p.Ready(ctx); err != nil {
		return Arrival{}, err
	}
	if p.target.Browser.Firefox {
		return p.traverseUnseen(ctx, step, until)
	}
	history, err := cdp.Call(ctx, p.target.Session, cdppage.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return Arrival{}, err
	}
	index := int(history.CurrentIndex) + step
	// The blank page on which every tab starts is not part of its history.
	if index < 0 || index >= len(history.Entries) || index == 0 && history.Entries[0].URL == blankPage {
		return Arrival{}, errNoHistory
	}
	entry := history.Entries[index]
	return p.travel(ctx, entry.URL, until, func(ctx context.Context) error {
		before := p.mainDocument()
		if err := cdp.Do(ctx, p.target.Session, cdppage.NavigateToHistoryEntry, cdppage.NavigateToHistoryEntryParams{EntryID: entry.ID}); err != nil {
			return err
		}
		return p.await(ctx, func() bool { return before.gone || before.url == entry.URL && !p.main.navigating })
	})
}

var errNoHistory = fault.New(fault.NavigationFailed, "the tab's history has no page in that direction")

// traverseUnseen is for Firefox, which does not say what is in the history.
func (p *Page) traverseUnseen(ctx context.Context, step int, until WaitUntil) (Arrival, error) {
	from := p.Memory.Place().URL
	return p.travel(ctx, from, until, func(ctx context.Context) error {
		before := p.mainDocument()
		if found, err := cdp.Call(ctx, p.target.Session, bidi.Traverse, bidi.Step{Delta: step}); err != nil || !found {
			return cmp.Or(err, error(errNoHistory))
		}
		return p.await(ctx, func() bool { return before.gone || before.url != from && !p.main.navigating })
	})
}

// Reload loads the tab's page again.
func (p *Page) Reload(ctx context.Context, ignoreCache bool, until WaitUntil) (Arrival, error) {
	place := p.Memory.Place()
	if place.Submitted {
		return Arrival{}, fault.New(fault.NavigationFailed, "this page is the answer to a form, and reloading would send the form again").
			Then("navigate to the address that you want")
	}
	// A tab that has just been restored is blank.
	if p.setUp != nil && place.URL != "" {
		return p.Navigate(ctx, place.URL, until)
	}
	if err := p.Ready(ctx); err != nil {
		return Arrival{}, err
	}
	return p.travel(ctx, place.URL, until, func(ctx context.Context) error {
		before := p.mainDocument()
		if err := cdp.Do(ctx, p.target.Session, cdppage.Reload, cdppage.ReloadParams{IgnoreCache: &ignoreCache}); err != nil {
			return err
		}
		return p.await(ctx, func() bool { return before.gone })
	})
}

// travel leaves the current page by way of commit, and waits for the next.
func (p *Page) travel(ctx context.Context, address string, until WaitUntil, commit func(context.Context) error) (arrival Arrival, err error) {
	if err := p.Grants.Check(address); err != nil {
		return arrival, err
	}
	if err := p.leave(ctx); err != nil {
		return arrival, err
	}
	p.resetCauses()
	limit := p.Settings.NavigationTimeout
	tooSlow := fault.New(fault.Timeout, "%s did not load within %s", shorten(address, 200), limit).
		Then("read the page to see what has arrived, or try again later")
	ctx, cancel := context.WithTimeoutCause(ctx, limit, tooSlow)
	defer cancel()
	err = p.UntilDialog(ctx, func(ctx context.Context) error {
		if err := commit(ctx); err != nil {
			return err
		}
		arrival, err = p.arrive(ctx, until)
		return err
	})
	if ctx.Err() != nil {
		// Until a navigation ends, Chrome holds back every command to the page.
		cdp.Post(p.target.Session, cdppage.StopLoading, cdp.Empty{})
	}
	return arrival, err
}

// leave clears whatever would keep the page from navigating.
func (p *Page) leave(ctx context.Context) error {
	if p.OpenDialog() != nil {
		if err := p.answerDialog(ctx, false, ""); err != nil {
			return err
		}
	}
	if p.setUp == nil && p.Memory.Place().URL != "" && !p.stopScript(ctx) {
		p.target.End(ErrHung)
		return ErrHung
	}
	return nil
}

// arrive waits for the document that the main frame is loading, or for the one that it redirects to, and for its first render.
func (p *Page) arrive(ctx context.Context, until WaitUntil) (Arrival, error) {
	a := p.newAction(0)
	defer a.end()
	mode, limit := afterLoad, p.settleLimit(ctx)
	if until == UntilNetworkIdle {
		mode, limit = untilIdle, max(limit, p.Settings.NavigationTimeout/2)
	}
	var rested *document
	for {
		var d *document
		if err := p.await(ctx, func() bool {
			d = p.main.document
			return !p.main.navigating && d.parsed && (d.loaded || until != UntilLoad && until != UntilNetworkIdle)
		}); err != nil {
			return Arrival{}, err
		}
		arrival, err := p.arrivalAt(ctx, d)
		if err == nil && arrival.Lively && p.startDrawing() {
			if err = d.firstFrame(ctx); err == nil {
				continue
			}
		}
		if errors.Is(err, errDocumentGone) {
			if err := p.await(ctx, func() bool { return d.gone }); err != nil {
				return Arrival{}, err
			}
			continue
		}
		p.mu.Lock()
		working := arrival.Working || len(p.causes.navigated) > 1 || len(p.causes.scripts) > 0 || p.main.navigating
		p.mu.Unlock()
		if err != nil || !working || rested == d {
			arrival.Pending = a.last.Pending
			return arrival.Arrival, err
		}
		p.update(func() { p.causes.navigated[p.main] = d.url })
		if a.last, err = p.settle(ctx, mode, nil, limit); err != nil {
			return Arrival{}, err
		}
		rested = p.mainDocument()
	}
}

type arrivalState struct {
	Arrival
	// Working is set when the page's scripts may have more to show.
	Working bool `json:"working"`
	// Lively is set when it has scripts or frames, whose work may wait for the page to be drawn.
	Lively bool `json:"lively"`
}

// arrivalAt describes a document, and fails if it is the browser's own error page.
func (p *Page) arrivalAt(ctx context.Context, d *document) (arrival arrivalState, err error) {
	world, err := d.isolatedWorld(ctx)
	if err != nil {
		return arrival, err
	}
	gate := p.lookForGate(d, world)
	object, err := returned(cdp.Call(ctx, d.session, runtime.CallFunctionOn,
		runtime.CallFunctionOnParams{FunctionDeclaration: arrivalScript, ExecutionContextID: world, ReturnByValue: new(true)}))
	if err == nil {
		err = decode(object, &arrival)
	}
	arrival.Gate = gate(ctx, arrival.URL)
	arrival.Title = shorten(arrival.Title, 200)
	p.Memory.update(func() { p.Memory.place.Title = arrival.Title })
	p.mu.Lock()
	defer p.mu.Unlock()
	arrival.RetryAfterMs = p.retryAfter(d)
	if err == nil && d.unreachable {
		if why := p.stopped(d.url); fault.Is(why, fault.BlockedOrigin) {
			return arrival, why
		} else if arrival.Status < 400 {
			return arrival, fault.New(fault.NavigationFailed, "%s did not load", shorten(d.url, 200))
		}
		arrival.URL, arrival.Title, arrival.Working = d.url, "", false
	}
	return arrival, err
}
