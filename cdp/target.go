package cdp

import (
	"context"
	"errors"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/openchrome/openchrome/internal/fault"
)

// Target is one of our tabs. It starts paused, so that it can be set up before
// any of its scripts run; Resume lets it go.
type Target struct {
	*Session
	Browser *Browser
	ID      target.ID
	Context proto.BrowserContextID
	// Popup is set if a page opened the tab, which is then already on its way somewhere.
	Popup bool
	// Listening is set if the tab had its blank page when we attached. In one that had not, as in
	// the headless shell, a navigation holds back the commands that were sent before it.
	Listening bool

	// Running is set if the tab was not paused for us, so that it may already have a page.
	Running bool
	// Lent is set for a tab of a person's, which is let go and never closed.
	Lent bool

	onPopup func(*Target)
	// mayOpen, if set, says whether a pop-up from that frame is ours.
	mayOpen func(proto.FrameID) bool
	// closing is set, under the browser's lock, once Chrome has been asked to close the tab.
	closing bool
}

// watchPages attaches to every new page, which is the only way to reach a
// pop-up before its first script.
func (b *Browser) watchPages(ctx context.Context) error {
	if b.attachesByName() {
		return b.watchOwnPopups(ctx)
	}
	On(b.Root(), target.AttachedToTarget, b.arrived)
	return Do(ctx, b.Root(), target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true),
		Filter: target.Filter{{Type: "page"}},
	})
}

func (b *Browser) arrived(e *target.EventAttachedToTarget) {
	t := &Target{Session: b.Root().Child(e.SessionID), Browser: b, ID: e.TargetInfo.TargetID, Listening: e.TargetInfo.URL != ""}
	var adopt func(*Target)
	b.mu.Lock()
	switch opener := b.targets[e.TargetInfo.OpenerID]; {
	case opener != nil && opener.onPopup != nil:
		t.Context, t.Popup, adopt = opener.Context, true, opener.onPopup
		b.own(t)
	case b.awaitsApp:
		b.awaitsApp = false
		b.appWindow <- t
	case b.opening > 0:
		// Chrome announces our own tab before it says which one that is.
		b.arrivals[t.ID] = t
	default:
		t.letGo()
	}
	b.mu.Unlock()
	if adopt != nil {
		adopt(t)
	}
}

// own makes sure that a tab never outlives its session, however that ends.
func (b *Browser) own(t *Target) {
	b.targets[t.ID] = t
	if !t.Lent {
		b.footprint.add(t.ID)
	}
	context.AfterFunc(t.Life(), func() {
		b.mu.Lock()
		if b.targets[t.ID] == t {
			delete(b.targets, t.ID)
		}
		b.mu.Unlock()
		// A window that a person closed must not come back.
		t.askToClose(!errors.Is(t.Err(), ErrDetached))
	})
}

// letGo leaves a tab that a person opened to that person.
func (t *Target) letGo() {
	t.Resume()
	Post(t.Browser.Root(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: t.id})
}

// NewTarget opens a blank tab in the background, in the cookie jar named by
// jar ("" is the profile's own).
func (b *Browser) NewTarget(ctx context.Context, jar proto.BrowserContextID) (*Target, error) {
	return b.NewTargetAt(ctx, jar, blankPage)
}

const blankPage = "about:blank"

// NewTargetAt opens a tab that is already loading url. That is quicker, but the page may arrive before the tab is set up.
func (b *Browser) NewTargetAt(ctx context.Context, jar proto.BrowserContextID, url string) (*Target, error) {
	// Chrome makes tabs on one thread, in order. Asking for one at a time
	// keeps the first one's request, and other agents' calls, from queueing behind the rest.
	select {
	case b.ordering <- struct{}{}:
		defer func() { <-b.ordering }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	b.mu.Lock()
	o := b.takePlaceholder(jar, url)
	if o == nil {
		o = b.orderTab(jar, url)
	}
	b.mu.Unlock()
	select {
	case <-o.ready:
		return o.target, o.err
	case <-ctx.Done():
		// The tab is made even if the caller gives up, and must then be closed.
		go func() {
			if <-o.ready; o.err == nil {
				o.target.Close()
			}
		}()
		return nil, context.Cause(ctx)
	}
}

// An order is a tab that Chrome has been asked for.
type order struct {
	// ready is closed once target or err is set.
	ready  chan struct{}
	target *Target
	err    error
}

// orderTab needs b.mu.
func (b *Browser) orderTab(jar proto.BrowserContextID, url string) *order {
	b.opening++
	created := Send(b.Root(), target.CreateTarget,
		target.CreateTargetParams{URL: url, BrowserContextID: jar, Background: new(true)})
	o := &order{ready: make(chan struct{})}
	go func() {
		defer close(o.ready)
		o.target, o.err = b.claim(created, jar)
	}()
	return o
}

func (b *Browser) claim(created Pending[target.CreateTargetResult], jar proto.BrowserContextID) (*Target, error) {
	result, err := created.Wait(b.Root().Life())
	if err == nil && b.attachesByName() {
		b.footprint.add(result.TargetID)
		_, _ = b.attach(b.Root().Life(), result.TargetID, func(t *Target) { b.arrivals[t.ID] = t })
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	t := b.arrivals[result.TargetID]
	delete(b.arrivals, result.TargetID)
	if b.opening--; b.opening == 0 && !b.attachesByName() {
		for _, stranger := range b.arrivals {
			stranger.letGo()
		}
		clear(b.arrivals)
	}
	if err != nil {
		return nil, err
	}
	if t == nil {
		Post(b.Root(), target.CloseTarget, target.CloseTargetParams(result))
		return nil, fault.New(fault.TabCrashed, "the browser opened a tab and did not attach to it")
	}
	t.Context = jar
	b.own(t)
	return t, nil
}

// OnPopup hands adopt each tab that this one opens. In a borrowed browser, that is
// only if mayOpen accepts the frame that opened it. Both run as an event handler does.
func (t *Target) OnPopup(mayOpen func(proto.FrameID) bool, adopt func(*Target)) {
	t.Browser.mu.Lock()
	defer t.Browser.mu.Unlock()
	t.mayOpen, t.onPopup = mayOpen, adopt
}

// Resume lets the tab run. If that fails, none of its navigations ever starts.
func (t *Target) Resume() Awaited { return Send(t.Session, runtime.RunIfWaitingForDebugger, Empty{}) }

// Close closes the tab without waiting, whatever state it is in.
func (t *Target) Close() {
	// Sent here as well, so that it is ahead of the caller's next command.
	t.askToClose(true)
	t.End(ErrDetached)
}

func (t *Target) askToClose(keepWindow bool) {
	b := t.Browser
	b.mu.Lock()
	defer b.mu.Unlock()
	if t.closing {
		return
	}
	if t.closing = true; t.Lent {
		Post(b.Root(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: t.id})
		return
	}
	if keepWindow && t.Context == "" {
		b.keepWindow()
	}
	if b.Root().Err() == nil {
		b.footprint.remove(t.ID)
	}
	Post(b.Root(), target.CloseTarget, target.CloseTargetParams{TargetID: t.ID})
}
