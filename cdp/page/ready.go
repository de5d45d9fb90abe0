package page

import (
	"context"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/fault"
)

var errHalfSetUp = fault.New(fault.BrowserLost, "the tab could not be set up")

// Ready waits for the set-up, and ends a page whose set-up failed, since that would miss events.
// Navigate, Reload and Traverse need no call to it.
func (p *Page) Ready(ctx context.Context) error {
	setUp := p.setUp
	p.setUp = nil
	err := cdp.All(ctx, setUp...)
	if err == nil && p.Passkeys != nil {
		return p.Passkeys.CatchUp(ctx, p.target.Session)
	} else if err == nil {
		return nil
	}
	if p.target.End(errHalfSetUp); ctx.Err() != nil {
		return err
	}
	return p.target.Err()
}

// whileGettingReady has a new tab's first request travel while its renderer starts. The response is held
// until the set-up is done: one that moved the tab to another process before then would arrive unwatched.
func (p *Page) whileGettingReady(ctx context.Context, request func()) error {
	t, s := &p.tuning, p.target.Session
	if p.setUp == nil || !p.target.Listening || t.gate.Needs().Pause || p.Grants != nil {
		err := p.Ready(ctx)
		if err == nil {
			request()
		}
		return err
	}
	release := t.gate.HoldDocuments(s)
	request()
	if err := p.Ready(ctx); err != nil {
		return err
	}
	t.mu.Lock()
	p.setUp = []cdp.Awaited{release()}
	if has := t.sessions[s]; has != nil {
		has.paused = pausesNothing
		p.tune(s, has)
	}
	t.mu.Unlock()
	return p.Ready(ctx)
}
