package actors

import (
	"context"
	"sync/atomic"

	"github.com/openchrome/openchrome/cdp/jar"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
)

// Tier is a kind of browser that a tab can be moved to.
type Tier int

// The numbers are those that replies give.
const (
	// Home is the browser of the tab's worker.
	Home Tier = iota + 1
	// Stealth is headless, and has none of the marks of automation.
	Stealth
	// Headed is that with a window.
	Headed
)

func (t Tier) String() string {
	return [...]string{Home: "home", Stealth: "stealth", Headed: "headed"}[t]
}

// Move takes a tab to a tier before an operation.
type Move struct {
	To Tier
	// Address is where the tab is going, whose local storage goes with it.
	Address string
}

// lodging is the browser and the jar that a tab is in.
type lodging struct {
	tier   Tier
	chrome *ChromeRecord
	jar    *jar.Jar
	// tabs counts those that share a mirror: the one that was moved, and its pop-ups.
	tabs atomic.Int64
}

// Tier is where the tab is now.
func (t *Tab) Tier() Tier { return t.record.lodging.Load().tier }

// CanMove says why the tab cannot go to a tier, or is nil.
func (t *Tab) CanMove(to Tier) error {
	s := t.record.worker.chrome.Settings
	switch {
	case to == Home:
		return nil
	case s.Connection() != "" || s.Firefox():
		return fault.New(fault.Unsupported, "a tab can be moved only from a Chromium browser that is launched on this machine")
	case to == Headed && t.record.worker.session.key.client.Access.HeadlessOnly:
		return fault.New(fault.NeedsPermission, "Forbidden: this credential is headless-only")
	case to == Headed && !s.Process.HasDisplay():
		return fault.New(fault.Unsupported, "there is no display to show a window on").
			Then("ask the user to sign in on a machine that has one, and to bring the login here with storage_state")
	}
	return nil
}

// Place is the last page that the tab reached.
func (t *Tab) Place() page.Place { return t.record.memory.Place() }

// InView is true if the browser of the tab's worker is one that a person can see.
func (t *Tab) InView() bool { return !t.record.worker.chrome.Settings.Windowless() }

// move runs in the operation's goroutine. The tab is then restored in its new place, as after a crash.
func (t *Tab) move(ctx context.Context, m Move) error {
	r := t.record
	if t.Tier() == m.To {
		return nil
	}
	if err := t.CanMove(m.To); err != nil {
		return err
	}
	r.jar().Copy(ctx)
	next := &r.worker.home
	if m.To != Home {
		var err error
		if next, err = t.mirrored(ctx, m); err != nil {
			return err
		}
	}
	if p := r.livePage(); p != nil {
		p.Target().End(fault.New(fault.BrowserLost, "the tab was moved to the %s browser", m.To))
	}
	if r.lodge(next); r.life.Err() != nil {
		r.lodge(&r.worker.home)
	}
	return nil
}

func (t *Tab) mirrored(ctx context.Context, m Move) (*lodging, error) {
	home := &t.record.worker.home
	settings := *t.env.Settings
	settings.Profile, settings.UserDataDir, settings.ProfileDirectory = "", "", ""
	settings.Isolated, settings.ServerMode, settings.HeadlessShell, settings.Headless = true, false, false, m.To == Stealth
	chrome, err := t.env.venue(ctx, Venue{Name: m.To.String(), Settings: &settings, Ordinary: true})
	if err != nil {
		return nil, err
	}
	// The tab stays where it is unless both browsers are there.
	if _, err := t.env.browserOf(ctx, chrome); err != nil {
		return nil, err
	}
	b, err := t.env.browserOf(ctx, home.chrome)
	if err != nil {
		return nil, err
	}
	twin, err := home.jar.Mirror(ctx, b, jar.OriginOf(m.Address), t.env.Settings.RestoreTimeout)
	return &lodging{tier: m.To, chrome: chrome, jar: twin}, err
}

// lodge puts the tab in next, and ends the mirror that it was the last to leave.
func (r *TabRecord) lodge(next *lodging) {
	next.tabs.Add(1)
	if left := r.lodging.Swap(next); left != nil && left.tabs.Add(-1) == 0 && left.tier != Home {
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), left.chrome.Settings.RestoreTimeout)
			defer cancel()
			left.jar.Copy(ctx)
			left.jar.Close()
		}()
	}
}

func (r *TabRecord) jar() *jar.Jar { return r.lodging.Load().jar }
