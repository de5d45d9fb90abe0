package cdp

import (
	"context"
	"encoding/json/v2"

	"github.com/chromedp/cdproto/target"

	"github.com/openchrome/openchrome/internal/fault"
)

// FrontTab is the one on show in a window of a person's. It is for them to see, and not for an agent.
type FrontTab struct {
	ID         target.ID
	Title, URL string
	// Offered is set if they have handed it over in the extension's popup.
	Offered bool
}

// FrontTabs asks the browser, and touches no page.
func (b *Browser) FrontTabs(ctx context.Context) (tabs []FrontTab, err error) {
	listed, err := Call(ctx, b.Root(), target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "tab"}}})
	for _, info := range listed.TargetInfos {
		var strip struct {
			Active  bool `json:"tabActive"`
			Offered bool `json:"offered"`
		}
		if json.Unmarshal(info.EmbedderData, &strip) == nil && (strip.Active || strip.Offered) {
			tabs = append(tabs, FrontTab{info.TargetID, info.Title, info.URL, strip.Offered})
		}
	}
	return tabs, err
}

// TakeLent attaches to one of FrontTabs, which the person has agreed to.
func (b *Browser) TakeLent(ctx context.Context, tab target.ID) (*Target, error) {
	id, err := b.pageOf(ctx, tab)
	if err != nil {
		return nil, fault.New(fault.NoTab, "the tab that was handed over cannot be reached: %s", fault.From(err).Message).Then("ask again")
	}
	b.mu.Lock()
	taken := b.targets[id] != nil
	b.mu.Unlock()
	if taken {
		return nil, fault.New(fault.InvalidInput, "an agent already has that tab").Then("call tabs_context to see whether it is this session's")
	}
	return b.attach(ctx, id, func(t *Target) {
		t.Running, t.Lent = true, true
		b.own(t)
	})
}

// pageOf finds the page in a tab, which the protocol names only to one who attaches to the tab.
func (b *Browser) pageOf(ctx context.Context, tab target.ID) (target.ID, error) {
	about, err := Call(ctx, b.Root(), target.GetTargetInfo, target.GetTargetInfoParams{TargetID: tab})
	if err != nil || about.TargetInfo.Type == "page" {
		return tab, err
	}
	holder, err := b.attach(ctx, tab, func(*Target) {})
	if err != nil {
		return "", err
	}
	defer Post(b.Root(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: holder.id})
	pages := make(chan target.ID, 1)
	On(holder.Session, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
		if e.TargetInfo.Subtype == "" && len(pages) == 0 {
			pages <- e.TargetInfo.TargetID
		}
	})
	if err := Do(ctx, holder.Session, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, Flatten: new(true)}); err != nil {
		return "", err
	}
	if len(pages) == 0 {
		return "", ErrDetached
	}
	return <-pages, nil
}
