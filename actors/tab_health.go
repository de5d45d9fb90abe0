package actors

import (
	"context"
	"time"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/web"
)

// untilHung gives an operation a context that ends if the page stops answering:
// soon when a navigation is waiting behind it, and otherwise after a good while.
func (t *Tab) untilHung(o *operation, p *page.Page) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(o.ctx)
	if o.Leaves {
		return ctx, func() { cancel(nil) } // it frees the page itself
	}
	settings := t.record.worker.session.settings()
	step := settings.HungTabTimeout / 4
	// Most operations are over before the first look.
	watch := time.AfterFunc(step, func() {
		for ctx.Err() == nil {
			answered := make(chan struct{})
			go func() {
				p.Responds(ctx, settings.CallTimeout)
				close(answered)
			}()
			if t.outlasts(ctx, o, p, answered) {
				cancel(fault.New(fault.Timeout, "the page is not responding: a script keeps it busy").
					Then("navigate or call page_reload, which stops the script, or close the tab"))
			}
			select {
			case <-time.After(step):
			case <-ctx.Done():
			}
		}
	})
	return ctx, func() {
		watch.Stop()
		cancel(nil)
	}
}

// outlasts reports whether the page stays silent for longer than the operation should wait.
func (t *Tab) outlasts(ctx context.Context, o *operation, p *page.Page, answered <-chan struct{}) bool {
	settings := t.env.Settings
	tick := time.NewTicker(settings.HungTabTimeout / 4)
	defer tick.Stop()
	for since := time.Now(); ; {
		select {
		case <-answered:
			return false
		case <-ctx.Done():
			return false
		case <-tick.C:
		}
		if p.Navigating() {
			since = time.Now()
		}
		silence := time.Since(since)
		if silence >= settings.HungTabTimeout && t.record.leaving.Load() > 0 || silence >= settings.UnresponsiveTimeout && !o.Patient {
			return true
		}
	}
}

// A tab that misses this many checks in a row is only burning a core.
const silentChecksToRestart = 3

// checkUp restarts an idle tab that has hung, and parks one that is not needed.
func (t *Tab) checkUp(m checkUp) {
	r := t.record
	if r.activity.idle() == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(r.life, t.env.Settings.UnresponsiveTimeout)
	defer cancel()
	_, _ = t.Do(ctx, Op{upkeep: true, Run: func(ctx context.Context, p *page.Page) error {
		patience := t.env.Settings.HungTabTimeout
		if p.OpenDialog() != nil {
			return nil
		}
		if !p.Target().Lent && !p.Responds(ctx, patience) {
			if r.silentChecks++; r.silentChecks >= silentChecksToRestart {
				r.silentChecks = 0
				p.Target().End(page.ErrHung)
			}
			return nil
		}
		r.silentChecks = 0
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if m.parkAfter > 0 && (m.visibleToo || p.Target().Browser.Headless) && r.activity.idle() >= m.parkAfter && !p.HoldsWork(ctx, r.acted) {
			r.jar().Copy(ctx)
			r.parked.Store(true)
			p.Target().End(errParked)
			t.env.Publish(Parked, "tab:"+r.ID, "idle")
		}
		return nil
	}})
}

var errParked = fault.New(fault.BrowserLost, "the tab was parked while idle")

// TabState is a tab as a listing shows it.
type TabState struct {
	URL, Title string
	// Asleep tabs have no page until they are next used.
	Asleep bool
	Dialog *page.Dialog
}

// State asks the browser, not the page, so it answers for a hung tab too. When
// ctx ends it gives what was last known.
func (t *Tab) State(ctx context.Context) TabState {
	p, place := t.record.livePage(), t.record.memory.Place()
	state := TabState{Asleep: place.URL != ""}
	if p != nil {
		place, state = p.Place(ctx), TabState{Dialog: p.OpenDialog()}
	}
	if state.URL, state.Title = place.URL, place.Title; !t.Grants().Allows(place.URL) {
		state.URL, state.Title = web.Origin(place.URL), "(not granted)"
	}
	return state
}
