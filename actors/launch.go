package actors

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/jar"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
)

// launch is one browser, from the tries to start it to the removal of its files.
type launch struct {
	// ready is closed once browser or err is set.
	ready   chan struct{}
	browser *cdp.Browser
	err     error

	life   context.Context
	retire context.CancelFunc
	gone   chan struct{}
	forget atomic.Bool

	// The chrome actor owns these. A mourned launch's end has been dealt with.
	wanted, mourned bool
}

func startLaunch(env *Env, record *ChromeRecord, previous *launch, died func(*launch)) *launch {
	shared := record.jar
	l := &launch{ready: make(chan struct{}), gone: make(chan struct{})}
	l.life, l.retire = context.WithCancel(context.Background())
	go func() {
		defer close(l.gone)
		// The old browser holds the profile until it has gone.
		if previous != nil {
			previous.retire()
			<-previous.gone
		}
		go page.ReadyEngine()
		l.browser, l.err = launchWithBackOff(l.life, env, record.Venue)
		close(l.ready)
		if l.err == nil {
			l.accompany(env, shared, died)
		}
		if l.forget.Load() {
			shared.Forget()
		}
	}()
	return l
}

// accompany stays with the browser until it dies or is retired, and clears up after it.
func (l *launch) accompany(env *Env, shared *jar.Jar, died func(*launch)) {
	select {
	case <-l.browser.Root().Done():
		died(l)
		l.browser.Kill()
	case <-l.life.Done():
		ctx, cancel := context.WithTimeout(context.Background(), env.Settings.ShutdownTimeout)
		defer cancel()
		shared.Copy(ctx)
		if l.browser.Quit(ctx) {
			shared.SavedByBrowser()
		}
	}
}

func launchWithBackOff(ctx context.Context, env *Env, venue Venue) (*cdp.Browser, error) {
	delay := env.Settings.RelaunchDelay
	for try := 1; ; try++ {
		limited, cancel := context.WithTimeout(ctx, env.Settings.LaunchTimeout)
		b, err := env.Launch(limited, venue)
		cancel()
		switch {
		case err == nil:
			env.Publish(Launched, string(KindChrome), fmt.Sprint("pid ", b.PID()))
			return b, nil
		case ctx.Err() != nil:
			return nil, cdp.ErrBrowserLost
		}
		f := fault.From(err)
		env.Publish(LaunchFailed, string(KindChrome), f.Error())
		// A fault that says what to do needs a person, not another try.
		if f.Next != "" {
			return nil, f.CausedBy(errUnlaunchable)
		}
		if try >= env.Settings.RelaunchTries {
			return nil, f.Reworded("%d tries failed; the last: %s", try, f.Message).Then("the next call tries again").CausedBy(errUnlaunchable)
		}
		select {
		case <-time.After(delay):
			delay *= 2
		case <-ctx.Done():
			return nil, cdp.ErrBrowserLost
		}
	}
}

var errUnlaunchable = errors.New("the browser cannot be launched")

// IsUnlaunchable reports whether err is a browser_lost that trying again at once would not cure.
func IsUnlaunchable(err error) bool { return errors.Is(err, errUnlaunchable) }

func (l *launch) started() *cdp.Browser {
	if l == nil {
		return nil
	}
	select {
	case <-l.ready:
		return l.browser
	default:
		return nil
	}
}

func (l *launch) running() *cdp.Browser {
	if b := l.started(); b != nil && b.Root().Err() == nil && l.life.Err() == nil {
		return b
	}
	return nil
}

func (l *launch) died() bool {
	b := l.started()
	return b != nil && b.Root().Err() != nil && !l.mourned
}

// usable is true while the browser is starting or running.
func (l *launch) usable() bool {
	if l == nil || l.life.Err() != nil {
		return false
	}
	select {
	case <-l.ready:
		return l.running() != nil
	default:
		return true
	}
}
