package actors

import (
	"context"

	"github.com/openchrome/openchrome/cdp/jar"
	"github.com/openchrome/openchrome/cdp/page"
)

// Wipe makes a job's tab fit for another job, and reports whether it could. One
// that has shown a second page, opened a pop-up or stored anything under another origin cannot be.
func (t *Tab) Wipe(ctx context.Context) (wiped bool) {
	r := t.record
	ctx, cancel := context.WithTimeout(ctx, t.env.Settings.HungTabTimeout)
	defer cancel()
	_, _ = t.Do(ctx, Op{upkeep: true, Run: func(ctx context.Context, p *page.Page) error {
		place := r.memory.Place()
		// Nothing tells what a page has stored in a browser that is not watched for that.
		if b := p.Target().Browser; b.Borrowed || b.Firefox || t.Tier() != Home {
			return nil
		}
		if place.Load == r.wipedAt+1 && !p.Navigating() && p.OpenDialog() == nil && r.storage.OnlyOf(jar.OriginOf(place.URL)) {
			wiped = p.Blank(ctx) == nil && !r.hasPopups.Load()
			r.wipedAt = r.memory.Place().Load
		}
		return nil
	}})
	return wiped
}

// Dismiss ends a passing worker that was left free, without waiting.
func (s *Session) Dismiss(workerID string) { go s.dismiss(workerID) }

func (s *Session) dismiss(workerID string) {
	_ = s.persist(func(ctx context.Context) error {
		_, err := s.DeleteWorker(ctx, workerID)
		return err
	})
}
