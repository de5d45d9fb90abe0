package cdp

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/openchrome/openchrome/internal/fault"
)

// Borrow uses a browser that is already running, at the other end of transport. Of o it takes only Log and Intercept.
func Borrow(ctx context.Context, transport chromedp.Transport, traits Traits, left *Footprint, o LaunchOptions) (*Browser, error) {
	traits.Borrowed = true
	b := LaunchOptions{Log: o.Log, Intercept: o.Intercept}.browser(transport, traits, nil, &folders{})
	b.footprint = left
	if err := b.watchPages(ctx); err != nil {
		b.Kill()
		return nil, fault.New(fault.BrowserLost, "the browser accepted the connection, and then did not work: %s", fault.From(err).Message)
	}
	for _, id := range left.take() {
		Post(b.Root(), target.CloseTarget, target.CloseTargetParams{TargetID: id})
	}
	return b, nil
}

// Footprint is our open tabs in a borrowed browser. After a lost connection, the next one closes them. Nil keeps none.
type Footprint struct{ tabs sync.Map }

func (f *Footprint) add(id target.ID) {
	if f != nil {
		f.tabs.Store(id, true)
	}
}

func (f *Footprint) remove(id target.ID) {
	if f != nil {
		f.tabs.Delete(id)
	}
}

func (f *Footprint) take() (ids []target.ID) {
	if f == nil {
		return nil
	}
	for id := range f.tabs.Range {
		ids = append(ids, id.(target.ID))
		f.tabs.Delete(id)
	}
	return ids
}

// attachesByName is set where attaching to every new page would pause and touch tabs that are not ours, or cannot be done.
func (b *Browser) attachesByName() bool { return b.Borrowed || b.Firefox }

// attach hands keep, under b.mu, a session with a tab. Nothing is enabled in it, so no event is missed.
func (b *Browser) attach(ctx context.Context, id target.ID, keep func(*Target)) (*Target, error) {
	attached, err := Call(ctx, b.Root(), target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	if err != nil {
		return nil, err
	}
	t := &Target{Session: b.Root().Child(attached.SessionID), Browser: b, ID: id}
	b.mu.Lock()
	defer b.mu.Unlock()
	keep(t)
	return t, nil
}

func (b *Browser) watchOwnPopups(ctx context.Context) error {
	On(b.Root(), target.TargetCreated, func(e *target.EventTargetCreated) {
		b.mu.Lock()
		opener := b.targets[e.TargetInfo.OpenerID]
		if opener == nil || opener.onPopup == nil {
			b.mu.Unlock()
			return
		}
		mayOpen, adopt := opener.mayOpen, opener.onPopup
		b.mu.Unlock()
		if !mayOpen(e.TargetInfo.OpenerFrameID) {
			return
		}
		go func() {
			popup, err := b.attach(b.Root().Life(), e.TargetInfo.TargetID, func(t *Target) {
				t.Context, t.Popup, t.Running = opener.Context, true, true
				b.own(t)
			})
			if err == nil {
				adopt(popup)
			}
		}()
	})
	return Do(ctx, b.Root(), target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true, Filter: target.Filter{{Type: "page"}}})
}

// leave closes our tabs and lets go of the lent ones.
func (b *Browser) leave(ctx context.Context) {
	b.mu.Lock()
	tabs := slices.Collect(maps.Values(b.targets))
	b.mu.Unlock()
	for _, t := range tabs {
		t.askToClose(false)
	}
	// Those that are still being opened, or whose end is on its way to the browser.
	for _, id := range b.footprint.take() {
		Post(b.Root(), target.CloseTarget, target.CloseTargetParams{TargetID: id})
	}
	_ = Do(ctx, b.Root(), browser.GetVersion, Empty{})
}
