package actors

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/hashicorp/go-hclog"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/jar"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/consent"
	"github.com/openchrome/openchrome/internal/policy"
)

// Kind names a row of the supervision tree.
type Kind string

// The kinds of actor.
const (
	KindRoot     Kind = "root"
	KindChrome   Kind = "chrome"
	KindWatchdog Kind = "watchdog"
	KindSession  Kind = "session"
	KindWorker   Kind = "worker"
	KindTab      Kind = "tab"
	KindRun      Kind = "run"
)

// Env is what every actor of one tree shares.
type Env struct {
	Settings *config.Settings
	Log      hclog.Logger
	System   *actor.ActorSystem
	Root     *Ref
	// Spawn starts a child of parent, of a kind that the tree allows there.
	Spawn  func(parent actor.Context, kind Kind, name string, record any) *Ref
	Launch func(context.Context, Venue) (*cdp.Browser, error)
	// OwnJar makes the jar of a session that does not share the profile's.
	OwnJar func(*policy.Access) *jar.Jar
	// RunJob does one job of a run in its worker.
	RunJob func(context.Context, *Session, Job) JobResult
	// Desk has the questions that wait for the person whose browser this is.
	Desk consent.Desk

	activity activity
}

// Event is something that the tree did to keep going. Logs and tests read the same ones.
type Event struct {
	What   Happening
	Actor  string
	Reason string
}

// Happening is the kind of an Event.
type Happening string

// The happenings.
const (
	Restarted      Happening = "restarted"
	GaveUp         Happening = "gave up"
	Launched       Happening = "launched"
	LaunchFailed   Happening = "launch failed"
	Frozen         Happening = "frozen"
	Restored       Happening = "restored"
	Parked         Happening = "parked"
	Expired        Happening = "expired"
	Woke           Happening = "woke"
	MemoryPressure Happening = "memory pressure"
	DiskPressure   Happening = "disk pressure"
)

// Publish tells the subscribers of the actor system's event stream.
func (e *Env) Publish(what Happening, actor, reason string) {
	e.System.EventStream.Publish(Event{What: what, Actor: actor, Reason: reason})
}

// activity tells how long something has been without work.
type activity struct {
	working atomic.Int64
	// last is on the monotonic clock, so setting the time parks nothing.
	last atomic.Int64
}

var epoch = time.Now()

func (a *activity) begin() (end func()) {
	a.working.Add(1)
	return func() {
		a.touch()
		a.working.Add(-1)
	}
}

func (a *activity) touch() { a.last.Store(int64(time.Since(epoch))) }

func (a *activity) idle() time.Duration {
	if a.working.Load() > 0 {
		return 0
	}
	return time.Since(epoch) - time.Duration(a.last.Load())
}
