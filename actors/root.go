package actors

import (
	"context"
	"maps"
	"slices"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/openchrome/openchrome/internal/fault"
)

// RootRecord is the state of the whole tree.
type RootRecord struct {
	chrome *ChromeRecord
	// venues has that one too.
	venues   map[string]*ChromeRecord
	watchdog slot
	sessions map[sessionKey]*SessionRecord
	closed   bool
}

type sessionKey struct {
	client *Client
	name   string
}

// NewRootRecord starts a tree whose shared cookie jar is the one given.
func NewRootRecord(chrome *ChromeRecord) *RootRecord {
	return &RootRecord{chrome: chrome, venues: map[string]*ChromeRecord{"": chrome}, sessions: map[sessionKey]*SessionRecord{}}
}

type (
	openSession struct {
		Request[*SessionRecord]
		key sessionKey
	}
	findSession struct {
		Request[*Ref]
		record *SessionRecord
	}
	// shutDown ends every session and admits no more.
	shutDown struct{ Request[struct{}] }
	// endSession answers with the number of sessions left.
	endSession struct {
		Request[int]
		record *SessionRecord
	}
)

type root struct {
	env *Env
	*RootRecord
}

// NewRoot makes the actor that owns the browser, the watchdog and the sessions.
func NewRoot(env *Env, _ *Ref, record *RootRecord) actor.Actor { return &root{env, record} }

func (a *root) Receive(c actor.Context) {
	switch m := c.Message().(type) {
	case *actor.Started:
		_, _ = a.chrome.slot.ensure(a.env, c, KindChrome, "", a.chrome)
		a.ensureWatchdog(c)
		for _, s := range a.sessions {
			_, _ = a.ensureSession(c, s)
		}
	case *actor.Terminated:
		a.ensureWatchdog(c)
	case *openSession:
		m.Answer(a.open(m.key))
	case *findSession:
		m.Answer(a.ensureSession(c, m.record))
	case *listSessions:
		m.Answer(slices.Collect(maps.Values(a.sessions)), nil)
	case *describeRoot:
		m.Answer(a.describe(), nil)
	case *endSession:
		a.end(m.record)
		m.Answer(len(a.sessions), nil)
	case *shutDown:
		a.closed = true
		for _, s := range a.sessions {
			a.end(s)
		}
		m.Fail(nil)
	case checkUp:
		for _, s := range a.sessions {
			if s.key.client.hasLeft(s.key.name) && s.activity.idle() >= a.env.Settings.SessionTTL {
				a.env.Publish(Expired, "session:"+s.key.name, "its client has left")
				a.end(s)
			} else {
				s.slot.send(m)
			}
		}
	default:
		a.receiveForVenues(c)
	}
}

// ensureWatchdog never leaves the tree unwatched: a verdict has been logged, and nobody else would hear it.
func (a *root) ensureWatchdog(c actor.Context) {
	if _, err := a.watchdog.ensure(a.env, c, KindWatchdog, "", a.chrome); err != nil {
		a.ensureWatchdog(c)
	}
}

func (a *root) ensureSession(c actor.Context, s *SessionRecord) (*Ref, error) {
	if s.life.Err() != nil {
		return nil, context.Cause(s.life)
	}
	return s.slot.ensure(a.env, c, KindSession, s.key.name, s)
}

func (a *root) open(key sessionKey) (*SessionRecord, error) {
	if s := a.sessions[key]; s != nil {
		return s, nil
	}
	if a.closed {
		return nil, errStopped
	}
	if limit := a.env.Settings.MaxSessions; len(a.sessions) >= limit {
		return nil, fault.New(fault.TooLarge, "there are already %d sessions", limit).
			Then("end one with oc_stop, or raise --max-sessions")
	}
	if limit := a.env.Settings.MaxTenantSessions; limit > 0 && a.sessionsOf(key.client.Access.Tenant) >= limit {
		return nil, fault.New(fault.TooLarge, "the tenant already has %d sessions", limit).
			Then("end one with oc_stop, or raise --max-tenant-sessions")
	}
	s := newSessionRecord(a.env, key, a.chrome)
	a.sessions[key] = s
	return s, nil
}

func (a *root) sessionsOf(tenant string) (count int) {
	for key := range a.sessions {
		if key.client.Access.Tenant == tenant {
			count++
		}
	}
	return count
}

func (a *root) end(s *SessionRecord) {
	if a.sessions[s.key] == s {
		delete(a.sessions, s.key)
	}
	s.end(fault.New(fault.Cancelled, "the session was stopped"))
	s.slot.stop()
}

func (e *Env) root(context.Context) (*Ref, error) { return e.Root, nil }

// ShutDown ends all work, so that nothing asks for another browser, and then quits the browser.
func (e *Env) ShutDown(ctx context.Context) error {
	if _, err := Ask(ctx, e.root, &shutDown{}); err != nil {
		return err
	}
	return e.QuitBrowser(ctx, false)
}
