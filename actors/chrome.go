package actors

import (
	"context"
	"errors"
	"slices"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/jar"
	"github.com/openchrome/openchrome/internal/config"
)

// ChromeRecord is the browser of one profile, and the profile's cookie jar.
type ChromeRecord struct {
	Venue
	slot slot
	jar  *jar.Jar
	// current is the newest launch, whatever became of it.
	current *launch
}

// NewChromeRecord makes the record of a tree's first browser.
func NewChromeRecord(s *config.Settings, shared *jar.Jar) *ChromeRecord {
	return &ChromeRecord{Venue: Venue{Settings: s}, jar: shared}
}

type (
	// needBrowser answers with a launch to wait for.
	needBrowser struct{ Request[*launch] }
	// peekBrowser answers with the running browser, or nil, and launches none.
	peekBrowser struct{ Request[*cdp.Browser] }
	// quitBrowser answers with a channel that is closed once the browser has gone.
	quitBrowser struct {
		Request[<-chan struct{}]
		// ifUnused spares a browser that has tabs or has just been asked for.
		ifUnused bool
		// forget drops the login too, unless the profile or a file keeps it.
		forget bool
	}
	warmUp       struct{}
	browserEnded struct{ launch *launch }
)

type chrome struct {
	env  *Env
	self *Ref
	*ChromeRecord
}

// NewChrome makes the actor that owns the browser. It fails when the browser
// dies, and its next instance launches another.
func NewChrome(env *Env, self *Ref, record *ChromeRecord) actor.Actor {
	return &chrome{env, self, record}
}

func (a *chrome) Receive(c actor.Context) {
	switch m := c.Message().(type) {
	case *actor.Started:
		if l := a.current; l.died() {
			l.mourned = true
			// Nobody is waiting for a browser that was never used, and a person may have closed this one.
			if l.wanted && l.browser.Headless && a.Name == "" {
				a.relaunch()
			} else {
				l.retire()
			}
		}
	case browserEnded:
		if m.launch == a.current {
			a.failIfDead()
		}
	case warmUp:
		if a.current == nil {
			a.relaunch()
		}
	case *needBrowser:
		if a.current.died() {
			a.self.Send(m)
			a.failIfDead()
		}
		if !a.current.usable() {
			a.relaunch()
		}
		a.current.wanted = true
		m.Answer(a.current, nil)
	case *peekBrowser:
		m.Answer(a.current.running(), nil)
	case *peekLaunch:
		m.Answer(a.current, nil)
	case *quitBrowser:
		m.Answer(a.quit(m), nil)
	}
}

func (a *chrome) failIfDead() {
	if a.current.died() {
		panic(Crash{cdp.ErrBrowserLost})
	}
}

func (a *chrome) relaunch() {
	record := a.ChromeRecord
	a.current = startLaunch(a.env, record, a.current, func(l *launch) { record.slot.send(browserEnded{l}) })
}

func (a *chrome) quit(m *quitBrowser) <-chan struct{} {
	if a.current == nil {
		return closedChannel
	}
	if b := a.current.running(); m.ifUnused && (b == nil || b.Tabs() > 0 || a.env.activity.idle() == 0) {
		return closedChannel
	}
	a.current.mourned = true
	a.current.forget.Store(m.forget)
	a.current.retire()
	return a.current.gone
}

var closedChannel = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// WarmUp launches the browser ahead of the first call.
func (e *Env) WarmUp(ctx context.Context) {
	if ref, err := e.chromeOf(nil)(ctx); err == nil {
		ref.Send(warmUp{})
	}
}

// Browser returns the running browser, and launches one if there is none.
func (e *Env) Browser(ctx context.Context) (*cdp.Browser, error) { return e.browserOf(ctx, nil) }

func (e *Env) browserOf(ctx context.Context, record *ChromeRecord) (*cdp.Browser, error) {
	l, err := Ask(ctx, e.chromeOf(record), &needBrowser{})
	if err != nil {
		return nil, err
	}
	select {
	case <-l.ready:
		return l.browser, l.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// RunningBrowser returns the browser, or nil if none is running.
func (e *Env) RunningBrowser(ctx context.Context) *cdp.Browser {
	b, _ := Ask(ctx, e.chromeOf(nil), &peekBrowser{})
	return b
}

// QuitBrowser ends the tree's browsers and waits for that. The next call launches another.
func (e *Env) QuitBrowser(ctx context.Context, forgetLogin bool) error {
	records, err := Ask(ctx, e.root, &listVenues{})
	// The first is last, as the others may have a login to pass back to it.
	for _, record := range slices.Backward(records) {
		err = errors.Join(err, e.quit(ctx, record, forgetLogin))
	}
	return err
}

func (e *Env) quit(ctx context.Context, record *ChromeRecord, forgetLogin bool) error {
	gone, err := Ask(ctx, e.chromeOf(record), &quitBrowser{forget: forgetLogin})
	if isCrashLoop(err) {
		return e.quit(ctx, record, forgetLogin)
	} else if err != nil {
		return err
	}
	select {
	case <-gone:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
