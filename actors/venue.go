package actors

import (
	"context"
	"maps"
	"slices"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/jar"
	"github.com/openchrome/openchrome/internal/config"
)

// Venue is one of a tree's browsers. The first has no name. Others are launched when asked for, and quit when they have no tabs.
type Venue struct {
	Name     string
	Settings *config.Settings
	// Ordinary leaves out the marks of automation.
	Ordinary bool
}

type (
	// findVenue answers with the record of that name, which is made on first use.
	findVenue struct {
		Request[*ChromeRecord]
		venue Venue
	}
	listVenues struct{ Request[[]*ChromeRecord] }
	findChrome struct {
		Request[*Ref]
		// record is nil for the first.
		record *ChromeRecord
	}
)

func (a *root) receiveForVenues(c actor.Context) {
	switch m := c.Message().(type) {
	case *findVenue:
		if a.venues[m.venue.Name] == nil {
			a.venues[m.venue.Name] = &ChromeRecord{Venue: m.venue, jar: jar.NewShared()}
		}
		m.Answer(a.venues[m.venue.Name], nil)
	case *listVenues:
		m.Answer(a.allVenues(), nil)
	case *findChrome:
		record := m.record
		if record == nil {
			record = a.chrome
		}
		m.Answer(record.slot.ensure(a.env, c, KindChrome, record.Name, record))
	}
}

func (a *root) allVenues() (records []*ChromeRecord) {
	for _, name := range slices.Sorted(maps.Keys(a.venues)) {
		records = append(records, a.venues[name])
	}
	return records
}

func (e *Env) venue(ctx context.Context, v Venue) (*ChromeRecord, error) {
	return Ask(ctx, e.root, &findVenue{venue: v})
}

// chromeOf locates the actor of a browser or, for nil, of the first.
func (e *Env) chromeOf(record *ChromeRecord) Locator {
	return func(ctx context.Context) (*Ref, error) { return Ask(ctx, e.root, &findChrome{record: record}) }
}

// runningVenues are those that have a browser now.
func (e *Env) runningVenues(ctx context.Context) map[*ChromeRecord]*cdp.Browser {
	records, _ := Ask(ctx, e.root, &listVenues{})
	running := map[*ChromeRecord]*cdp.Browser{}
	for _, record := range records {
		if b, _ := Ask(ctx, e.chromeOf(record), &peekBrowser{}); b != nil {
			running[record] = b
		}
	}
	return running
}

// HasOwnLogin is true of a worker whose cookies are not the session's.
func (w WorkerInfo) HasOwnLogin() bool { return w.record.home.jar != w.record.session.shared }

// ProfileWorker returns the id of the session's worker in the browser of another profile, and makes it on first use.
func (s *Session) ProfileWorker(ctx context.Context, settings *config.Settings) (string, error) {
	spec := WorkerSpec{ID: "profile:" + settings.Profile, Name: settings.Profile}
	if settings.BrowserKey() != s.env.Settings.BrowserKey() {
		var err error
		if spec.chrome, err = s.env.venue(ctx, Venue{Name: spec.ID, Settings: settings}); err != nil {
			return "", err
		}
	}
	w, err := s.CreateWorker(ctx, spec)
	return w.ID, err
}
