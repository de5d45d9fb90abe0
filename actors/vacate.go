package actors

import (
	"context"
	"errors"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
)

// Vacate quits the browser, so that a person can open its profile, unless a tab is at work or holds something unsaved.
// The tabs come back when next used.
func (e *Env) Vacate(ctx context.Context) error {
	busy := fault.New(fault.BrowserLost, "an agent is at work in this profile's browser, or has something unsaved there").
		Then("sign in in that browser's window, or have the agent call navigate with headed true, or try again when it has finished")
	sessions, err := e.Sessions(ctx)
	if err != nil {
		return err
	}
	for _, s := range sessions {
		workers, _ := s.Workers(ctx)
		if s.record.activity.idle() == 0 {
			return busy
		}
		for _, w := range workers {
			for _, tab := range w.Tabs {
				if _, err := tab.Do(ctx, Op{upkeep: true, Run: func(ctx context.Context, p *page.Page) error {
					if p.HoldsWork(ctx, tab.record.acted) {
						return busy
					}
					return nil
				}}); errors.Is(err, busy) {
					return err
				}
			}
		}
	}
	return e.QuitBrowser(ctx, false)
}
