package tools

import (
	"context"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
)

// journey is a load, and the kinds of browser in which to try it.
type journey struct {
	address string
	until   page.WaitUntil
	// headed is nil to leave the tab where it is.
	headed            *bool
	stealth, fallback bool
}

// tier is where the caller has asked for the tab to be. In a browser that is already in view, there is no other window to move to.
func (j journey) tier(tab *actors.Tab) actors.Tier {
	switch {
	case j.stealth && tab.Grants() != nil: // a person's own browser has no marks
		return actors.Home
	case j.stealth && (tab.InView() || j.headed != nil && *j.headed):
		return actors.Headed
	case j.stealth:
		return actors.Stealth
	case j.headed == nil, *j.headed && tab.InView():
		return tab.Tier()
	case *j.headed:
		return actors.Headed
	}
	return actors.Home
}

// run loads the page, and climbs the tiers while it is turned away.
func (j journey) run(ctx context.Context, call *registry.Call, tab *actors.Tab) (result registry.Result, err error) {
	fresh := !tab.Visited()
	result, err = j.loadIn(ctx, call, tab, j.tier(tab))
	first, tried := blockOf(result), []string{}
	for _, tier := range []actors.Tier{actors.Stealth, actors.Headed} {
		if err != nil || !j.fallback || blockOf(result) == "" {
			break
		}
		// A run's many jobs must not each open a window.
		if tier <= tab.Tier() || tab.CanMove(tier) != nil || tier == actors.Headed && call.Own != nil && call.Unseen {
			continue
		}
		before := tab.Tier()
		next, failure := j.loadIn(ctx, call, tab, tier)
		if failure != nil && tab.Tier() == before && ctx.Err() == nil {
			call.Mention("fallbackFailed", fault.From(failure).Message)
			continue
		}
		result, err, tried = next, failure, append(tried, tier.String())
	}
	if fresh {
		call.Unmention("restored")
	}
	reached, ok := result.Data.(arrived)
	if err != nil || !ok {
		return result, err
	}
	reached.Stealth, reached.Headed = tab.Tier() != actors.Home, tab.Tier() == actors.Headed
	if len(tried) > 0 && blockOf(result) == "" {
		reached.FallbackTier, reached.FallbackReason = int(tab.Tier()), first
	} else if len(tried) > 0 {
		reached.Tried = tried
	}
	result.Data = reached
	return result, j.needsPerson(tab, reached)
}

func (j journey) loadIn(ctx context.Context, call *registry.Call, tab *actors.Tab, tier actors.Tier) (registry.Result, error) {
	call.Move = nil
	if tier != tab.Tier() {
		call.Move = &actors.Move{To: tier, Address: j.address}
	}
	return call.On(ctx, tab, func(ctx context.Context, p *page.Page) (registry.Result, error) {
		return arrive(ctx, call, p, tab.ID(), func() (page.Arrival, error) { return p.Navigate(ctx, j.address, j.until) })
	})
}

// blockOf is the kind of block page that another browser might not be shown, or "".
func blockOf(result registry.Result) string {
	if reached, ok := result.Data.(arrived); ok && reached.Block != nil && reached.Block.Type != page.NeedsScript {
		return reached.Block.Type
	}
	return ""
}

// needsPerson fails a load that has come to what only a person may do: a CAPTCHA that no tier got past, or whatever a window was asked for.
func (j journey) needsPerson(tab *actors.Tab, reached arrived) error {
	asked, captcha := j.headed != nil && *j.headed, reached.Block != nil && reached.Block.Type == page.Captcha
	var f *fault.Fault
	switch {
	case captcha && (asked || j.fallback):
		f = fault.New(fault.NeedsHuman, "the site shows a CAPTCHA, which is for a person").With("blockingPage", reached.Block)
	case reached.AuthRedirect && asked:
		f = fault.New(fault.NeedsHuman, "the site asks for a sign-in, which is for a person").With("authRedirect", true)
	default:
		return nil
	}
	if f = f.With("url", reached.URL); reached.Tried != nil {
		f = f.With("tried", reached.Tried)
	}
	switch {
	case reached.Headed:
		return f.With("headed", true).Then("ask the user to do it in the window that is now open; then navigate to reload with headed false, which keeps the login")
	case tab.InView():
		return f.Then("ask the user to do it in that tab, then read the page")
	case tab.CanMove(actors.Headed) == nil:
		return f.Then("navigate with headed true, and ask the user to do it in that window")
	}
	return f.Then("no window can be shown here: tell the user")
}
