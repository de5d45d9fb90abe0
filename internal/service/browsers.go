package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/openchrome/openchrome/internal/app"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/logging"
	"github.com/openchrome/openchrome/internal/registry"
)

// orphanPatience is how long the browser of a killed service may take to exit.
const orphanPatience = 10 * time.Second

// Browsers are the service's trees, one for each profile.
type Browsers struct {
	Tools []*registry.Tool

	orphansUntil time.Time
	closing      <-chan struct{}

	mu        sync.Mutex
	byProfile map[string]*browser
}

type browser struct {
	*app.App
	key string
	// guests are those that it has now, and visits all that it has had.
	guests, visits int
	// gone is made when it begins to close, and closed once it has.
	gone chan struct{}
}

func newBrowsers(tools []*registry.Tool, afterKill bool, closing <-chan struct{}) *Browsers {
	b := &Browsers{Tools: tools, closing: closing, byProfile: map[string]*browser{}}
	if afterKill {
		b.orphansUntil = time.Now().Add(orphanPatience)
	}
	return b
}

// Guest is a task or a `serve`, for which a browser stays open.
type Guest struct {
	*app.App
	host    *Browsers
	browser *browser
}

// Admit gives a guest the browser of its profile. A browser that was started otherwise
// is replaced if nobody is using it. A throwaway profile is the guest's alone.
func (bs *Browsers) Admit(ctx context.Context, name string, s *config.Settings, log hclog.Logger) (*Guest, error) {
	key := cmp.Or(s.BrowserKey(), name)
	b, closing, err := bs.enter(key, s)
	for ; closing != nil; b, closing, err = bs.enter(key, s) {
		select {
		case <-closing:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	own, err := b.Guest(name, s, log)
	if err != nil {
		bs.exit(b, 0)
		return nil, fault.New(fault.InvalidInput, "%w", err)
	}
	return &Guest{own, bs, b}, nil
}

// Leave closes the guest's tabs. A lasting profile's browser waits for the next guest for as long as linger.
// If that is no time, the last guest returns once the profile has been saved and is free.
func (g *Guest) Leave(linger time.Duration) {
	select {
	case <-g.host.closing:
	default:
		g.Dismiss()
	}
	if gone := g.host.exit(g.browser, linger); gone != nil {
		<-gone
	}
}

// enter returns the browser, or else what to wait for before another try.
func (bs *Browsers) enter(key string, s *config.Settings) (b *browser, closing chan struct{}, err error) {
	bs.mu.Lock()
	defer bs.mu.Unlock()
	select {
	case <-bs.closing:
		return nil, nil, errStopped
	default:
	}
	switch b = bs.byProfile[key]; {
	case b == nil:
		b = &browser{key: key}
		if b.App, err = app.Start(app.Options{Settings: s, Log: logging.New(s.LogLevel), Tools: bs.Tools, AwaitProfileUntil: bs.orphansUntil}); err != nil {
			return nil, nil, fault.New(fault.InvalidInput, "%w", err)
		}
		bs.byProfile[key] = b
	case b.gone != nil || b.guests == 0 && !s.SameBrowser(b.Settings):
		return nil, bs.retire(b), nil
	default:
		if err := s.Join(b.Settings); err != nil {
			return nil, nil, fault.New(fault.InvalidInput, "%w", err).
				Then("use the same settings, or another browser with --profile NAME or --isolated")
		}
	}
	b.guests++
	b.visits++
	return b, nil, nil
}

func (bs *Browsers) exit(b *browser, linger time.Duration) (gone chan struct{}) {
	bs.mu.Lock()
	defer bs.mu.Unlock()
	if b.guests--; b.guests > 0 {
		return nil
	} else if linger == 0 || b.Settings.BrowserKey() == "" {
		return bs.retire(b)
	}
	visits := b.visits
	time.AfterFunc(linger, func() {
		bs.mu.Lock()
		defer bs.mu.Unlock()
		if b.visits == visits {
			bs.retire(b)
		}
	})
	return nil
}

// retire runs under bs.mu.
func (bs *Browsers) retire(b *browser) chan struct{} {
	if b.gone != nil {
		return b.gone
	}
	b.gone = make(chan struct{})
	go func() {
		defer close(b.gone)
		b.StopBrowser()
		bs.mu.Lock()
		defer bs.mu.Unlock()
		if delete(bs.byProfile, b.key); len(bs.byProfile) == 0 {
			b.CloseStore()
		} else {
			b.Registry.Store.Close()
		}
	}()
	return b.gone
}

func (bs *Browsers) close() {
	var all []chan struct{}
	bs.mu.Lock()
	for _, b := range bs.byProfile {
		all = append(all, bs.retire(b))
	}
	bs.mu.Unlock()
	for _, gone := range all {
		<-gone
	}
}

// Browser is one of them at one moment.
type Browser struct {
	*app.App
	// Guests counts its tasks and `serve` processes.
	Guests int
}

// List is in the order of the profiles' folders.
func (bs *Browsers) List() (list []Browser) {
	bs.mu.Lock()
	defer bs.mu.Unlock()
	for _, key := range slices.Sorted(maps.Keys(bs.byProfile)) {
		list = append(list, Browser{bs.byProfile[key].App, bs.byProfile[key].guests})
	}
	return list
}

// Guests counts those of every browser.
func (bs *Browsers) Guests() (count int) {
	for _, b := range bs.List() {
		count += b.Guests
	}
	return count
}
