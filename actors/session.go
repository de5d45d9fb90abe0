package actors

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"golang.org/x/time/rate"

	"github.com/openchrome/openchrome/breaker"
	"github.com/openchrome/openchrome/cdp/download"
	"github.com/openchrome/openchrome/cdp/jar"
	"github.com/openchrome/openchrome/cdp/passkey"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/consent"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/hints"
)

// DefaultWorker holds the tabs of calls that name no worker. It has the session's cookies, which are the profile's unless the client has its own jar.
const DefaultWorker = "default"

// SessionRecord is all that one session owns. Ending its life closes all of it.
type SessionRecord struct {
	slot      slot
	key       sessionKey
	created   time.Time
	life      context.Context
	end       context.CancelCauseFunc
	activity  activity
	limiter   *rate.Limiter
	breaker   *breaker.Session
	chrome    *ChromeRecord
	shared    *jar.Jar
	witness   atomic.Pointer[Witness]
	grants    *consent.Grants
	passkeys  passkey.Ring
	downloads download.List
	history   hints.History

	// The session actor owns these.
	workers map[string]*WorkerRecord
	tabs    map[string]*TabRecord
	runs    []*RunRecord
}

// PerMinute allows that many events a minute, in any burst, or for 0 any number.
func PerMinute(limit int) *rate.Limiter {
	if limit == 0 {
		return rate.NewLimiter(rate.Inf, 0)
	}
	return rate.NewLimiter(rate.Limit(limit)/60, limit)
}

func newSessionRecord(env *Env, key sessionKey, chrome *ChromeRecord) *SessionRecord {
	s := &SessionRecord{
		key: key, created: time.Now(), chrome: chrome, shared: chrome.jar, grants: consent.NewGrants(key.client.Settings.Grants),
		limiter: PerMinute(key.client.Settings.RateLimit),
		breaker: breaker.NewSession(key.client.Settings.SessionCooldown),
		workers: map[string]*WorkerRecord{}, tabs: map[string]*TabRecord{},
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	if access := key.client.Access; access.OwnJar {
		s.shared = env.OwnJar(access)
		context.AfterFunc(s.life, s.shared.Close)
	}
	s.directDownloads(key.client.Access)
	s.activity.touch()
	s.workers[DefaultWorker] = newWorkerRecord(s, WorkerSpec{ID: DefaultWorker, Name: DefaultWorker})
	return s
}

func (s *SessionRecord) settings() *config.Settings { return s.key.client.Settings }

type (
	// createWorker answers with the worker of that id if there already is one.
	createWorker struct {
		Request[*WorkerRecord]
		spec WorkerSpec
	}
	deleteWorker struct {
		Request[[]string]
		id string
	}
	findWorker struct {
		Request[*Ref]
		record *WorkerRecord
	}
	openTab struct {
		Request[*TabRecord]
		worker string
	}
	lookUpTab struct {
		Request[*TabRecord]
		id string
	}
	listAll  struct{ Request[[]WorkerInfo] }
	adoptTab struct{ record *TabRecord }
	// tabClosed only frees the record: closing is the end of a tab's life.
	tabClosed struct{ id string }
)

type session struct {
	env *Env
	*SessionRecord
}

// NewSession makes the actor that owns one client's workers, tabs and runs.
func NewSession(env *Env, _ *Ref, record *SessionRecord) actor.Actor { return &session{env, record} }

func (a *session) Receive(c actor.Context) {
	switch m := c.Message().(type) {
	case *createWorker:
		m.Answer(a.createWorker(m.spec))
	case *deleteWorker:
		m.Answer(a.deleteWorker(m.id))
	case *findWorker:
		if err := context.Cause(m.record.life); err != nil {
			m.Fail(err)
		} else {
			m.Answer(m.record.slot.ensure(a.env, c, KindWorker, m.record.ID, m.record))
		}
	case *openTab:
		m.Answer(a.openTab(m.worker))
	case adoptTab:
		if err := a.keep(m.record); err != nil {
			m.record.end(err)
		}
	case tabClosed:
		delete(a.tabs, m.id)
	case *lookUpTab:
		m.Answer(a.lookUp(m.id))
	case *listAll:
		m.Answer(a.list(), nil)
	case *describeSession:
		m.Answer(a.describe(), nil)
	case checkUp:
		a.checkUp(m)
	default:
		a.receiveForRuns(c)
	}
}

func (a *session) createWorker(spec WorkerSpec) (*WorkerRecord, error) {
	// Two runs may both have a worker of one name.
	if w := a.workers[spec.ID]; w != nil && spec.Run != "" && w.Run != spec.Run {
		spec.ID += "-" + spec.Run
	}
	if w := a.workers[spec.ID]; w != nil {
		return w, nil
	}
	if spec.Run != "" && a.run(spec.Run) == nil {
		return nil, errRunEnded
	}
	if spec.Isolated && a.chrome.Settings.Personal() {
		return nil, fault.New(fault.Unsupported, "in the user's own browser a worker cannot have its own cookies, which would open a window").
			Then("share the browser's cookies, or pass profileDirectory for another browser")
	}
	if limit := a.settings().MaxWorkers; len(a.workers) > limit {
		return nil, fault.New(fault.TooLarge, "the session already has %d workers", limit).Then("delete some, or raise --max-workers")
	}
	w := newWorkerRecord(a.SessionRecord, spec)
	w.run = a.run(spec.Run)
	a.workers[spec.ID] = w
	return w, nil
}

func (a *session) worker(id string) (*WorkerRecord, error) {
	if w := a.workers[id]; w != nil {
		return w, nil
	}
	return nil, NoSuchWorker(id)
}

// NoSuchWorker refuses an unknown workerId.
func NoSuchWorker(id string) error {
	return fault.New(fault.InvalidInput, "workerId %q names no worker of this session", id).Then("call worker_list, or worker_create")
}

func (a *session) deleteWorker(id string) (closed []string, err error) {
	w, err := a.worker(id)
	if err != nil {
		return nil, err
	}
	for _, t := range a.openTabs() {
		if t.worker == w {
			closed = append(closed, t.ID)
		}
	}
	delete(a.workers, id)
	w.end(fault.New(fault.Cancelled, "worker %s was stopped", id))
	w.slot.stop()
	return closed, nil
}

func (a *session) openTab(workerID string) (*TabRecord, error) {
	w, err := a.worker(workerID)
	if err != nil {
		return nil, err
	}
	t := newTabRecord(w, &w.home)
	if err := a.keep(t); err != nil {
		t.end(err)
		return nil, err
	}
	return t, nil
}

func (a *session) keep(t *TabRecord) error {
	live := 0
	for _, other := range a.tabs {
		if !other.closed() && !other.parked.Load() {
			live++
		}
	}
	if limit := a.settings().MaxTabs; live >= limit {
		return fault.New(fault.TooLarge, "the session already has %d tabs open", limit).Then("close some with tabs_close, or raise --max-tabs")
	}
	if t.life.Err() == nil {
		a.tabs[t.ID] = t
	}
	return nil
}

// openTabs are in the order in which they were opened.
func (a *session) openTabs() []*TabRecord {
	tabs := slices.DeleteFunc(slices.Collect(maps.Values(a.tabs)), (*TabRecord).closed)
	slices.SortFunc(tabs, func(a, b *TabRecord) int { return a.number - b.number })
	return tabs
}

// lookUp forgives a missing id only where there is no doubt: agents may share a session.
func (a *session) lookUp(id string) (*TabRecord, error) {
	if t := a.tabs[id]; t != nil && !t.closed() {
		return t, nil
	}
	ids := []string{}
	for _, t := range a.openTabs() {
		if !t.worker.Passing {
			ids = append(ids, t.ID)
		}
	}
	switch {
	case id != "":
		return nil, fault.New(fault.NoTab, "this session has no tab %q", id).With("tabs", ids).Then("use one of its tabs, or navigate without tabId to open one")
	case len(ids) == 0:
		return nil, fault.New(fault.NoTab, "no tab is open").Then("call navigate")
	case len(ids) > 1:
		return nil, fault.New(fault.InvalidInput, "tabId is needed, as %d tabs are open", len(ids)).With("tabs", ids)
	}
	return a.tabs[ids[0]], nil
}

func (a *session) list() []WorkerInfo {
	tabs := map[*WorkerRecord][]*Tab{}
	for _, t := range a.openTabs() {
		tabs[t.worker] = append(tabs[t.worker], &Tab{a.env, t})
	}
	var workers []WorkerInfo
	for _, w := range a.workers {
		if !w.Passing {
			workers = append(workers, WorkerInfo{
				WorkerSpec: w.WorkerSpec, Created: w.created, LastUsed: time.Now().Add(-w.activity.idle()), Tabs: tabs[w], record: w,
			})
		}
	}
	slices.SortFunc(workers, func(a, b WorkerInfo) int { return a.Created.Compare(b.Created) })
	return workers
}

// checkUp has each live tab look at itself, and stops the workers that have none left.
func (a *session) checkUp(m checkUp) {
	inUse := map[*WorkerRecord]bool{}
	for id, t := range a.tabs {
		if t.life.Err() != nil {
			delete(a.tabs, id)
		} else if t.livePage() != nil {
			inUse[t.worker] = true
			go (&Tab{a.env, t}).checkUp(m)
		}
	}
	for _, w := range a.workers {
		if !inUse[w] && w.activity.idle() >= a.env.Settings.SessionTTL {
			w.slot.stop()
			go w.home.jar.Park(a.life)
		}
	}
}
