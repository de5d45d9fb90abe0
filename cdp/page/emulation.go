package page

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/emulate"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/web"
)

// Emulate changes what the tab passes for, and returns all of that. A change that the browser refuses in part is undone whole.
func (p *Page) Emulate(ctx context.Context, change func(*emulate.State) error) (emulate.State, error) {
	before := p.Memory.emulation()
	after := before
	err := change(&after)
	if err == nil {
		after.Agent, err = emulate.Current(ctx, p.target.Browser, after.Agent)
	}
	if err != nil {
		return before, err
	}
	p.Memory.update(func() { p.Memory.kept.emulation = after })
	err = p.retune(ctx)
	if refusal, refused := errors.AsType[*cdproto.Error](err); refused {
		err = fault.New(fault.InvalidInput, "the browser refused, and nothing was changed: %s", refusal.Message)
	} else if !fault.Is(err, fault.Unsupported) {
		return after, err
	}
	p.Memory.update(func() { p.Memory.kept.emulation = before })
	_ = p.retune(ctx)
	return before, err
}

// grant keeps the tab's permissions on the origin that it shows. It runs under tuning.mu.
func (p *Page) grant(state emulate.State) []cdp.Awaited {
	if !p.tuning.granting {
		if len(state.Granted()) == 0 {
			return nil
		}
		p.tuning.granting = true
		follow := func(addresses ...string) {
			for i, address := range addresses {
				if addresses[i] = web.Origin(address); !p.Grants.Allows(address) {
					addresses[i] = ""
				}
			}
			emulate.Grant(p.target, p.Memory.emulation().Granted(), addresses...)
		}
		// By the time that a page has arrived, its first script may have asked.
		cdp.On(p.target.Session, network.RequestWillBeSent, func(e *network.EventRequestWillBeSent) {
			if e.Type == network.ResourceTypeDocument && e.FrameID == proto.FrameID(p.target.ID) {
				follow(p.Memory.Place().URL, e.Request.URL)
			}
		})
		cdp.On(p.target.Session, cdppage.FrameNavigated, func(e *cdppage.EventFrameNavigated) {
			if e.Frame.ParentID == "" {
				follow(e.Frame.URL)
			}
		})
	}
	return emulate.Grant(p.target, state.Granted(), web.Origin(p.Memory.Place().URL))
}
