package actors

import (
	"context"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
)

// Restoration tells the caller that a tab has a new page, and what did not carry over.
type Restoration struct {
	Because string `json:"because"`
	Kept    string `json:"kept"`
	Lost    string `json:"lost"`

	// place is still to be loaded, if it has a URL.
	place page.Place
}

// readyPage returns the tab's page, after opening or restoring it if there is none.
func (t *Tab) readyPage(ctx context.Context, leaving bool) (*page.Page, error) {
	r := t.record
	if r.closed() {
		return nil, errClosedItself(r.ID)
	}
	p := r.livePage()
	if p == nil {
		if old := r.page.Load(); old != nil && r.owed == nil && r.memory.Place().URL != "" {
			r.owed = &Restoration{Because: fault.From(old.Target().Err()).Message, place: r.memory.Place()}
		} else if r.owed != nil && r.owed.place.URL == "" {
			r.owed.place = r.memory.Place()
		}
		var err error
		if p, err = t.openPage(ctx); err != nil {
			return nil, err
		}
	}
	if r.owed != nil && r.owed.place.URL != "" {
		if err := t.goBack(ctx, p, leaving); err != nil {
			return p, err
		}
	}
	if leaving {
		return p, nil
	}
	return p, p.Ready(ctx)
}

func (t *Tab) openPage(ctx context.Context) (*page.Page, error) {
	r := t.record
	in := r.lodging.Load()
	b, err := t.env.browserOf(ctx, in.chrome)
	if err != nil {
		return nil, err
	}
	target, err := in.jar.NewTarget(ctx, b, r.storage, t.env.Settings.RestoreTimeout)
	if err != nil {
		return nil, err
	}
	return r.attach(t.env, target), nil
}

// attach makes target the tab's page. It does not wait, as pop-ups arrive on the connection's reader.
func (r *TabRecord) attach(env *Env, target *cdp.Target) *page.Page {
	session, in := r.worker.session, r.lodging.Load()
	o := page.Options{
		Settings: session.settings(), Memory: r.memory, Unobserved: r.worker.Unobserved, Downloads: &session.downloads, Grants: r.worker.grants(),
		Adopt: func(popup *cdp.Target) string {
			r.hasPopups.Store(true)
			child := newTabRecord(r.worker, in)
			child.memory.Inherit(r.memory)
			child.attach(env, popup)
			session.slot.send(adoptTab{child})
			return child.ID
		},
	}
	if !target.Browser.Borrowed || target.Context != "" {
		o.Prepare = func(s *cdp.Session) cdp.Awaited { return in.jar.Watch(s, r.storage, r.worker.Passing) }
	}
	if o.Settings.VirtualAuthenticator && !target.Lent {
		o.Passkeys = &session.passkeys
	}
	(&Tab{env, r}).followRecording()
	p := page.New(target, o)
	r.page.Store(p)
	r.parked.Store(false)
	context.AfterFunc(target.Life(), func() { r.slot.send(pageEnded{p}) })
	if r.life.Err() != nil {
		target.Close()
	}
	return p
}

// goBack loads the page that the tab was on, unless that could send a form again.
func (t *Tab) goBack(ctx context.Context, p *page.Page, leaving bool) error {
	owed := t.record.owed
	owed.Kept, owed.Lost = "cookies, storage and tab settings", "refs, history and anything unsaved on the page"
	if b := p.Target().Browser; b.Borrowed && p.Target().Context == "" {
		owed.Kept = "tab settings, and whatever login the browser has"
	} else if b.Firefox {
		owed.Kept = "cookies and tab settings"
	}
	if problem := t.record.jar().Problem(); problem != "" {
		owed.Kept, owed.Lost = "tab settings", problem+"; "+owed.Lost
	}
	switch {
	case leaving:
	case owed.place.Submitted && p.Grants.Allows(owed.place.URL):
		owed.Lost = "the page " + owed.place.URL + ", which answered a form and was not loaded again; the tab is blank"
	default:
		_, err := p.Navigate(ctx, owed.place.URL, "")
		if err != nil && !fault.Is(err, fault.DialogOpen) {
			// The place stays owed, so the next call tries again.
			f := fault.From(err)
			if p.Target().Err() != nil {
				return err
			}
			return f.Reworded("%s, and then its page could not be restored: %s", owed.Because, f.Message)
		}
		owed.Kept = "the address, " + owed.Kept
	}
	owed.place = page.Place{}
	t.env.Publish(Restored, "tab:"+t.record.ID, owed.Because)
	return nil
}
