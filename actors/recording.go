package actors

import (
	"context"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
)

// Witness hears of what is done in a session's tabs. It must not wait.
type Witness interface{ Witness(*Tab, page.Deed) }

// Witness is the one that is recording the session, or nil.
func (s *Session) Witness() Witness {
	if w := s.record.witness.Load(); w != nil {
		return *w
	}
	return nil
}

// StartRecording has w hear of the session's tabs, those of runs apart, from now on.
func (s *Session) StartRecording(ctx context.Context, w Witness) error {
	if s.env.Settings.Firefox() {
		return fault.New(fault.Unsupported, "Firefox cannot be recorded").Then("record in a Chromium browser; the routine then runs in Firefox too")
	}
	if !s.record.witness.CompareAndSwap(nil, &w) {
		return fault.New(fault.InvalidInput, "the session is already being recorded").Then("stop that recording first")
	}
	s.syncRecorders(ctx, false)
	return nil
}

// FlushRecording returns once the witness has heard of all that has been done.
func (s *Session) FlushRecording(ctx context.Context) { s.syncRecorders(ctx, true) }

// StopRecording flushes, and ends it.
func (s *Session) StopRecording(ctx context.Context) {
	s.FlushRecording(ctx)
	s.record.witness.Store(nil)
	s.syncRecorders(ctx, false)
}

func (s *Session) syncRecorders(ctx context.Context, flush bool) {
	workers, _ := s.Workers(ctx)
	for _, w := range workers {
		for _, tab := range w.Tabs {
			tab.followRecording()
			_, _ = tab.Do(ctx, Op{upkeep: true, Run: func(ctx context.Context, p *page.Page) error {
				p.SyncRecorder(ctx, flush)
				return nil
			}})
		}
	}
}

func (t *Tab) followRecording() {
	r := t.record
	if w := r.worker.session.witness.Load(); w != nil && r.worker.Run == "" {
		r.memory.Witness.Store(new(func(d page.Deed) { (*w).Witness(t, d) }))
	} else {
		r.memory.Witness.Store(nil)
	}
}

// HandToPerson puts the tab in front of the person who has asked for it, and leaves its dialogs to them.
func (t *Tab) HandToPerson(ctx context.Context) error {
	t.record.memory.WithPerson.Store(true)
	_, err := t.Do(ctx, Op{Repeatable: true, MindsDialogs: true, Run: func(ctx context.Context, p *page.Page) error {
		return cdp.Do(ctx, p.Target().Session, cdppage.BringToFront, cdp.Empty{})
	}})
	return err
}

// TakeBack ends that.
func (t *Tab) TakeBack() { t.record.memory.WithPerson.Store(false) }

// Recorded is true while a witness hears of the tab.
func (t *Tab) Recorded() bool { return t.record.memory.Witness.Load() != nil }
