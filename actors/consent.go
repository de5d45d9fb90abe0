package actors

import (
	"context"

	"github.com/chromedp/cdproto/target"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/consent"
	"github.com/openchrome/openchrome/internal/fault"
)

// Grants are what the person has let the session use in their own browser.
func (s *Session) Grants() *consent.Grants { return s.record.grants }

// grants is nil unless the worker is in a person's own browser.
func (w *WorkerRecord) grants() *consent.Grants {
	if !w.chrome.Settings.Personal() {
		return nil
	}
	return w.session.grants
}

// Grants is nil unless the worker is in a person's own browser.
func (w WorkerInfo) Grants() *consent.Grants { return w.record.grants() }

// Grants is nil unless the tab is in a person's own browser.
func (t *Tab) Grants() *consent.Grants { return t.record.worker.grants() }

// Desk has the questions that wait for the person.
func (s *Session) Desk() *consent.Desk { return &s.env.Desk }

// AskPerson files a question, which lapses with the session.
func (s *Session) AskPerson(q consent.Question, agreed func(choice int)) (*consent.Pending, error) {
	q.Session = s.ID()
	return s.env.Desk.Ask(s.record.life, q, agreed)
}

// FrontTabs are the tabs on show in the person's own browser.
func (s *Session) FrontTabs(ctx context.Context) ([]cdp.FrontTab, error) {
	b, err := s.env.Browser(ctx)
	if err != nil {
		return nil, err
	}
	return b.FrontTabs(ctx)
}

// TakeTab makes a tab that the person has handed over one of the session's.
func (s *Session) TakeTab(ctx context.Context, id string) (*Tab, error) {
	b, err := s.env.Browser(ctx)
	if err != nil {
		return nil, err
	}
	tab, err := s.OpenTab(ctx, DefaultWorker)
	if err != nil {
		return nil, err
	}
	lent, err := b.TakeLent(ctx, target.ID(id))
	if err != nil {
		tab.Close()
		return nil, err
	}
	tab.record.attach(s.env, lent)
	return tab, nil
}

var errPersonalLogin = fault.New(fault.Unsupported, "logins are not copied out of or into the user's own browser").
	Then("work in its tabs, which are signed in already")
