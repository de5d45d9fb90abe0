package actors

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/machine"
)

type (
	// checkUp goes from the watchdog to every tab.
	checkUp struct {
		// parkAfter is the idle time after which a tab is parked, or 0 for never.
		parkAfter time.Duration
		// A person may be using a visible tab, so only want of memory parks one.
		visibleToo bool
	}
	heartbeatDue struct{ owner *watchdog }
	checkDue     struct{ owner *watchdog }
)

type watchdog struct {
	env  *Env
	self *Ref
	life context.Context
	stop context.CancelFunc
}

// NewWatchdog makes the actor that looks for trouble that sends no event. It
// only reports: the owner of what is wrong does the restarting.
func NewWatchdog(env *Env, self *Ref, _ *ChromeRecord) actor.Actor {
	a := &watchdog{env: env, self: self}
	a.life, a.stop = context.WithCancel(context.Background())
	return a
}

func (a *watchdog) Receive(c actor.Context) {
	switch m := c.Message().(type) {
	case *actor.Started:
		a.self.Send(heartbeatDue{a})
		a.self.Send(checkDue{a})
	case *actor.Restarting, *actor.Stopping:
		a.stop()
	case heartbeatDue:
		if m.owner == a {
			go a.round(m, a.heartbeat)
		}
	case checkDue:
		if m.owner == a {
			go a.round(m, a.check)
		}
	}
}

// round does one duty, which first waits for its time, and asks for the next.
func (a *watchdog) round(due any, duty func()) {
	_ = Contain(a.env.Log, func() error {
		duty()
		return nil
	})
	a.self.Send(due)
}

// pause waits, and reports whether the machine slept or this process was stopped meanwhile.
func (a *watchdog) pause(d time.Duration) (slept bool) {
	before := time.Now()
	select {
	case <-time.After(d):
	case <-a.life.Done():
	}
	// The monotonic clock stands still in sleep, and the wall clock does not.
	gap := max(time.Since(before), time.Now().Round(0).Sub(before.Round(0))) - d
	if gap < a.env.Settings.FrozenTimeout/2 {
		return false
	}
	a.env.Publish(Woke, string(KindWatchdog), "after "+gap.Round(time.Second).String())
	return true
}

// heartbeat cuts off a browser that says nothing at all. One that is merely busy still says something.
func (a *watchdog) heartbeat() {
	settings := a.env.Settings
	beat := settings.HeartbeatInterval / 5
	for range 5 {
		if a.pause(beat) || a.env.activity.idle() < settings.HeartbeatInterval {
			break
		}
	}
	var listening sync.WaitGroup
	for _, b := range a.env.runningVenues(a.life) {
		listening.Go(func() { a.listenTo(b) })
	}
	listening.Wait()
}

func (a *watchdog) listenTo(b *cdp.Browser) {
	settings := a.env.Settings
	heard := b.Heard()
	step := settings.FrozenTimeout / 16
	for silence := time.Duration(0); silence < settings.FrozenTimeout; silence += step {
		b.Ping()
		if a.pause(step) {
			silence = 0 // the browser was asleep too
		}
		if b.Heard() != heard || b.Root().Err() != nil || a.life.Err() != nil {
			return
		}
	}
	a.env.Publish(Frozen, string(KindChrome), "silent for "+settings.FrozenTimeout.String())
	b.Root().End(cdp.ErrBrowserFrozen)
}

func (a *watchdog) check() {
	settings := a.env.Settings
	a.pause(min(settings.CheckInterval, settings.SessionTTL/2, settings.BrowserIdleTimeout/2))
	ctx, cancel := context.WithTimeout(a.life, settings.FrozenTimeout)
	defer cancel()
	var order checkUp
	running := a.env.runningVenues(ctx)
	if len(running) > 0 {
		order = a.parking()
	}
	a.env.Root.Send(order)
	for record, b := range running {
		if record.Name != "" || b.Headless && a.env.activity.idle() >= settings.BrowserIdleTimeout {
			_, _ = Ask(ctx, a.env.chromeOf(record), &quitBrowser{ifUnused: true})
		}
		b.Reconcile(ctx)
		if b.ScratchDir() == "" {
			continue
		}
		if size := machine.FolderSizeMB(b.ScratchDir()); size > settings.MaxScratchMB {
			a.env.Publish(DiskPressure, string(KindWatchdog), fmt.Sprint(size, " MB of temporary files; clearing the cache"))
			b.ClearCache(ctx)
		}
	}
}

func (a *watchdog) parking() checkUp {
	settings := a.env.Settings
	if free := machine.FreeMemoryMB(); free < settings.MinFreeMemoryMB {
		a.env.Publish(MemoryPressure, string(KindWatchdog), fmt.Sprint(free, " MB free"))
		return checkUp{parkAfter: min(settings.CheckInterval, settings.SessionTTL), visibleToo: true}
	}
	if a.env.activity.idle() >= settings.BrowserIdleTimeout {
		return checkUp{parkAfter: settings.BrowserIdleTimeout}
	}
	return checkUp{parkAfter: settings.SessionTTL}
}
