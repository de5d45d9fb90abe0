package cdp

import (
	"context"
	"maps"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/openchrome/openchrome/internal/fault"
)

// ErrBrowserFrozen ends the connection to a browser that no longer answers.
var ErrBrowserFrozen = fault.New(fault.BrowserLost, "the browser froze")

// Ping asks for an answer, which Heard will count.
func (b *Browser) Ping() { Post(b.Root(), browser.GetVersion, Empty{}) }

// Tabs is the number of tabs that are ours, or about to be.
func (b *Browser) Tabs() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.holdsPlace() {
		return len(b.targets) + b.opening - 1
	}
	return len(b.targets) + b.opening
}

// TabsIn is Tabs for one cookie jar.
func (b *Browser) TabsIn(jar proto.BrowserContextID) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	count := b.opening
	for _, t := range b.targets {
		if t.Context == jar {
			count++
		}
	}
	return count
}

// Reconcile squares our tabs with the browser's. It ends those that the browser
// no longer has and, where no person could have opened them, closes those that nobody owns.
func (b *Browser) Reconcile(ctx context.Context) {
	b.mu.Lock()
	missing := maps.Clone(b.targets)
	b.mu.Unlock()
	listed, err := Call(ctx, b.Root(), target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "page"}}})
	if err != nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, info := range listed.TargetInfos {
		delete(missing, info.TargetID)
		if b.Headless && !b.attachesByName() && b.opening == 0 && b.targets[info.TargetID] == nil && info.Subtype == "" {
			Post(b.Root(), target.CloseTarget, target.CloseTargetParams{TargetID: info.TargetID})
		}
	}
	for _, t := range missing {
		t.End(ErrDetached)
	}
}

// ClearCache empties the HTTP cache, which is the only part of a profile that is safe to drop.
func (b *Browser) ClearCache(ctx context.Context) {
	if t, err := b.NewTarget(ctx, ""); err == nil {
		defer t.Close()
		t.Resume()
		_ = Do(ctx, t.Session, network.ClearBrowserCache, Empty{})
	}
}
