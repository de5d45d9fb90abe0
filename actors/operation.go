package actors

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"github.com/openchrome/openchrome/breaker"
	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
)

// Op is work for a tab, and what the tab needs to know to run it safely.
type Op struct {
	Run func(context.Context, *page.Page) error
	// Repeatable work is run again, unseen, if the page or browser dies under it.
	Repeatable bool
	// Leaves says that Run loads another page, so the present one need not be restored or waited for.
	Leaves bool
	// MindsDialogs says that Run deals with dialogs itself.
	MindsDialogs bool
	// Patient work, such as a caller's script, may keep the page busy for long.
	Patient bool
	// Pageless work still runs when the page cannot be restored, as a tab setting may be why.
	Pageless bool
	// Element, for an action, names what it acts on, for the breakers.
	Element string
	// Move, if not nil, comes first.
	Move *Move

	// upkeep is the watchdog's: it restores nothing, takes no notes and does not count as use.
	upkeep bool
	// giveWay, if set, is called when a caller's operation has to wait for this one.
	giveWay func()
}

// Aside is what a reply must say beside its result.
type Aside struct {
	Notes    page.Notes
	Restored *Restoration
	// Login says what became of a saved login.
	Login []any
}

// operation is an Op on its way. It runs at most once, however often it is delivered.
type operation struct {
	Op
	ctx     context.Context
	claimed atomic.Bool
	// ended is closed once aside and err are set.
	ended chan struct{}
	aside Aside
	err   error
}

func (o *operation) take() bool  { return o.claimed.CompareAndSwap(false, true) }
func (o *operation) taken() bool { return o.claimed.Load() }

func (o *operation) hasEnded() bool {
	select {
	case <-o.ended:
		return true
	default:
		return false
	}
}

// Tab is the handle of a tab actor. It is safe for concurrent use.
type Tab struct {
	env    *Env
	record *TabRecord
}

// ID is the tab's tabId.
func (t *Tab) ID() string { return t.record.ID }

// WorkerID names the tab's worker.
func (t *Tab) WorkerID() string { return t.record.worker.ID }

// Visited reports whether any page has arrived in the tab.
func (t *Tab) Visited() bool { return t.record.memory.Place().URL != "" }

// Close closes the tab at once, whatever it is doing.
func (t *Tab) Close() { t.record.end(fault.New(fault.NoTab, "tab %s was closed", t.record.ID)) }

// Do runs op after the tab's earlier operations. When it returns, op is not running and never will.
func (t *Tab) Do(ctx context.Context, op Op) (Aside, error) {
	r := t.record
	if !op.upkeep {
		defer r.activity.begin()()
		defer r.worker.activity.begin()()
		defer t.env.activity.begin()()
	}
	if op.Leaves {
		r.leaving.Add(1)
		defer r.leaving.Add(-1)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(r.life, func() { cancel(context.Cause(r.life)) })()

	o := &operation{Op: op, ctx: ctx, ended: make(chan struct{})}
	if err := t.deliver(ctx, o); err != nil && o.take() {
		return Aside{}, err
	}
	<-o.ended
	return o.aside, o.err
}

// deliver keeps a tab actor in possession of o until it has been run.
func (t *Tab) deliver(ctx context.Context, o *operation) error {
	for !o.taken() {
		ref, err := Ask(ctx, t.record.worker.locator(t.env), &findTab{record: t.record})
		if isCrashLoop(err) && o.Leaves && fault.Is(err, fault.TabCrashed) {
			continue // going elsewhere is the cure
		} else if err != nil {
			return err
		}
		ref.Send(o)
		select {
		case <-o.ended:
		case <-ref.Done():
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// The most times that one operation is given a new page.
const mostTries = 4

// perform runs in the operation's own goroutine, with the tab to itself.
func (t *Tab) perform(o *operation) error {
	r := t.record
	if o.upkeep {
		if p := r.livePage(); p != nil {
			return o.Run(o.ctx, p)
		}
		return nil
	}
	if o.Move != nil {
		if err := t.move(o.ctx, *o.Move); err != nil {
			return err
		}
	}
	for try := 1; ; try++ {
		p, err := t.readyPage(o.ctx, o.Leaves)
		if o.Pageless && p != nil && fault.Is(err, fault.NavigationFailed, fault.BlockedOrigin, fault.Timeout) {
			return t.guarded(o, p)
		}
		ran := err == nil
		if ran {
			err = t.guarded(o, p)
			o.aside = Aside{Notes: p.TakeNotes(), Restored: r.owed, Login: r.jar().TakeNotices()}
			r.jar().CopySoon()
			t.addToFilm(o.ctx, p)
		}
		died := fault.Is(err, fault.BrowserLost, fault.TabCrashed) && r.livePage() == nil
		switch {
		case errors.Is(err, cdp.ErrDetached) && r.closed():
			return errClosedItself(r.ID)
		case !died && !errors.Is(err, cdp.ErrDetached):
			if ran {
				r.owed = nil
			}
			return err
		case IsUnlaunchable(err) || isCrashLoop(err):
			return err
		case ran && !o.Repeatable && !errors.Is(err, page.ErrHung):
			f := *fault.From(err)
			if f.Code == fault.BrowserLost {
				f.Code = cmp.Or(p.Target().Browser.LostAs, f.Code)
			}
			return f.Reworded("%s during the call, which may or may not have taken effect and was not repeated", f.Message).
				Then("read the page, which restores the tab, and check before trying again")
		case try == mostTries:
			f := fault.From(err)
			return f.Reworded("%s %d times in a row", f.Message, try).Then("navigate elsewhere, or close the tab")
		}
	}
}

// guarded runs the operation behind the breakers, and ends it on a dialog or a hang.
func (t *Tab) guarded(o *operation, p *page.Page) (err error) {
	r := t.record
	breakers := r.presentBreakers()
	if breakers == nil {
		settings := r.worker.session.settings()
		breakers, r.acted = breaker.NewTab(settings.ElementCooldown, settings.PageCooldown), false
		r.breakers.Store(&pageBreakers{breakers, r.memory.Place().Load})
	}
	r.acted = r.acted || !o.Repeatable
	if o.Element != "" {
		done, refusal := breakers.Admit(o.Element)
		if refusal != nil {
			return refusal
		}
		defer func() { done(err) }()
	}
	ctx, stop := t.untilHung(o, p)
	defer stop()
	return p.Drive(o.Leaves, func() error {
		if o.MindsDialogs || o.Leaves {
			return o.Run(ctx, p)
		}
		return p.UntilDialog(ctx, func(ctx context.Context) error { return o.Run(ctx, p) })
	})
}
