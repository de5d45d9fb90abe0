package actors

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/openchrome/openchrome/breaker"
	"github.com/openchrome/openchrome/cdp/jar"
	"github.com/openchrome/openchrome/cdp/passkey"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/hints"
	"github.com/openchrome/openchrome/internal/policy"
)

// Client is one connection or, over HTTP, one credential. It reaches its own sessions and no others.
type Client struct {
	Access *policy.Access
	// Settings and RunJob are the tree's, unless they are replaced before the first call.
	Settings *config.Settings
	RunJob   func(context.Context, *Session, Job) JobResult

	env  *Env
	left atomic.Bool
	// Tab ids count up across the client's sessions, so none is ever reused.
	tabs atomic.Int64

	mu sync.Mutex
	// holds counts, by name, what keeps a session from ending.
	holds map[string]int
}

// Connect admits a client.
func (e *Env) Connect(access *policy.Access) *Client {
	return &Client{Access: access, Settings: e.Settings, RunJob: e.RunJob, env: e, holds: map[string]int{}}
}

// TabsOpened is the number in the newest tab's id.
func (c *Client) TabsOpened() int64 { return c.tabs.Load() }

// CountTabsFrom keeps a client that comes back from being given the ids of tabs that it had before.
func (c *Client) CountTabsFrom(opened int64) { c.tabs.Store(opened) }

// Leave lets the client's sessions end once they have been idle for their TTL.
func (c *Client) Leave() { c.left.Store(true) }

// Hold exempts the session of that name from Leave, until release is called.
func (c *Client) Hold(name string) (release func()) {
	add := func(n int) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.holds[name] += n; c.holds[name] == 0 {
			delete(c.holds, name)
		}
	}
	add(1)
	return func() { add(-1) }
}

func (c *Client) hasLeft(name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.left.Load() && c.holds[name] == 0
}

// Session returns the client's session of that name, which is made on first use.
func (c *Client) Session(ctx context.Context, name string) (*Session, error) {
	record, err := Ask(ctx, c.env.root, &openSession{key: sessionKey{c, name}})
	return &Session{c.env, record}, err
}

// Session is the handle of a session actor. It is safe for concurrent use.
type Session struct {
	env    *Env
	record *SessionRecord
}

func (s *Session) actor(ctx context.Context) (*Ref, error) {
	return Ask(ctx, s.env.root, &findSession{record: s.record})
}

// Name is the session's sessionId.
func (s *Session) Name() string { return s.record.key.name }

// Breaker is the session's global breaker.
func (s *Session) Breaker() *breaker.Session { return s.record.breaker }

// History is the session's recent calls, from which hints are drawn.
func (s *Session) History() *hints.History { return &s.record.history }

// Admit counts one call against the rate limit. The session is busy until done is called.
func (s *Session) Admit() (done func(), err error) {
	limiter := s.record.limiter
	if !limiter.Allow() {
		wait := int64(math.Ceil(max(1-limiter.Tokens(), 0) / float64(limiter.Limit()) * 1000))
		return nil, fault.New(fault.RateLimited, "the session has made over %d calls in a minute", limiter.Burst()).
			With("retryAfterMs", wait).Then("try again in %d ms, or do many steps in one call with execute_plan", wait)
	}
	return s.record.activity.begin(), nil
}

// End closes the session's tabs, workers and runs, and returns the number of sessions left.
func (s *Session) End(ctx context.Context) (int, error) {
	return Ask(ctx, s.env.root, &endSession{record: s.record})
}

// QuitBrowser ends the browser, and with it a login that nothing else keeps.
func (s *Session) QuitBrowser(ctx context.Context) error { return s.env.QuitBrowser(ctx, true) }

// WorkerSpec describes a worker.
type WorkerSpec struct {
	ID, Name string
	// Isolated workers have a cookie jar of their own.
	Isolated bool
	// CloneLogin starts that jar as a copy of the profile's.
	CloneLogin bool
	// Run is the run that the worker belongs to, if any.
	Run string
	// Passing workers end with their job. They and their tabs are not listed.
	Passing bool
	// Unobserved workers' tabs keep no console or network log.
	Unobserved bool

	// chrome is nil for the tree's first browser.
	chrome *ChromeRecord
}

// WorkerInfo is a worker and its tabs at one moment.
type WorkerInfo struct {
	WorkerSpec
	Created, LastUsed time.Time
	Tabs              []*Tab

	record *WorkerRecord
}

// CreateWorker makes a worker, or returns the one that has its id.
func (s *Session) CreateWorker(ctx context.Context, spec WorkerSpec) (WorkerInfo, error) {
	w, err := Ask(ctx, s.actor, &createWorker{spec: spec})
	if err != nil {
		return WorkerInfo{}, err
	}
	return WorkerInfo{WorkerSpec: w.WorkerSpec, Created: w.created, record: w}, nil
}

// DeleteWorker ends a worker with its cookie jar, and returns the ids of the tabs that closed.
func (s *Session) DeleteWorker(ctx context.Context, id string) ([]string, error) {
	return Ask(ctx, s.actor, &deleteWorker{id: id})
}

// Workers lists the session's workers, oldest first. It never waits on the browser.
func (s *Session) Workers(ctx context.Context) ([]WorkerInfo, error) {
	return Ask(ctx, s.actor, &listAll{})
}

// OpenTab adds a tab to a worker. The browser opens it on first use.
func (s *Session) OpenTab(ctx context.Context, workerID string) (*Tab, error) {
	record, err := Ask(context.WithoutCancel(ctx), s.actor, &openTab{worker: workerID})
	return &Tab{s.env, record}, err
}

// Tab returns the tab with that id or, for "", the session's only tab.
func (s *Session) Tab(ctx context.Context, id string) (*Tab, error) {
	record, err := Ask(ctx, s.actor, &lookUpTab{id: id})
	return &Tab{s.env, record}, err
}

// Jar is the cookie jar that the tab is in.
func (t *Tab) Jar() *jar.Jar { return t.record.jar() }

// Passkeys are those that the session's virtual authenticators hold.
func (s *Session) Passkeys() *passkey.Ring { return &s.record.passkeys }
