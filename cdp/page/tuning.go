package page

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/download"
	"github.com/openchrome/openchrome/cdp/emulate"
	"github.com/openchrome/openchrome/cdp/intercept"
	"github.com/openchrome/openchrome/cdp/observe"
	"github.com/openchrome/openchrome/internal/fault"
)

// keptSetup is the tab's settings and logs, which outlive its pages.
type keptSetup struct {
	made  sync.Once
	log   *observe.Log
	table intercept.Table
	tab   download.Tab
	// bodies is set once the network log has been used.
	bodies atomic.Bool
	// opening is set if the tab is a pop-up.
	opening *opening

	// Memory.mu guards these.
	emulation emulate.State
	// popups are those opened since the last reply, and popupsLoad says that one was given an address.
	popups     []*opening
	popupsLoad bool
}

func (m *Memory) setup() *keptSetup {
	m.kept.made.Do(func() { m.kept.log, m.kept.tab = observe.NewLog(), download.NewTab() })
	return &m.kept
}

func (m *Memory) emulation() (state emulate.State) {
	m.update(func() { state = m.kept.emulation })
	return state
}

// Inherit gives a pop-up, before it has a page, the settings of the tab that opened it.
func (m *Memory) Inherit(opener *Memory) {
	m.kept.emulation, m.kept.opening = opener.emulation(), opener.expectPopup()
	m.WithPerson.Store(opener.WithPerson.Load())
	opener.kept.table.CopyTo(&m.kept.table)
}

// tuning keeps each of the page's sessions in step with the tab's settings.
type tuning struct {
	gate *intercept.Gate

	mu       sync.Mutex
	sessions map[*cdp.Session]*tuned
	granting bool
}

// tuned is what one session has been sent.
type tuned struct {
	worker, bodies            bool
	noCache, noServiceWorkers bool
	paused                    pausing
	emulation                 emulate.State
}

// pausing is which of a session's requests wait for the gate.
type pausing int

const (
	pausesNothing pausing = iota
	pausesDocuments
	pausesAll
)

func (now pausing) apply(s *cdp.Session) cdp.Awaited {
	switch now {
	case pausesAll:
		return cdp.Send(s, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true)})
	case pausesDocuments:
		return cdp.Send(s, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}})
	}
	return cdp.Send(s, fetch.Disable, cdp.Empty{})
}

// tuneFrame sets up the session of the tab, which comes first, or of a frame. It does not wait.
func (p *Page) tuneFrame(s *cdp.Session) (sent []cdp.Awaited) {
	t := &p.tuning
	if s == p.target.Session {
		t.gate = intercept.NewGate(&p.Memory.setup().table, &p.Settings.Site, p.main.id)
		if p.Grants != nil {
			t.gate.Judge = p.judge
		}
		t.sessions = map[*cdp.Session]*tuned{}
		sent = append(sent, p.watchDownloads())
	}
	t.gate.Watch(s)
	p.watchPopupAddresses(s)
	for _, source := range p.Settings.InitScripts {
		sent = append(sent, cdp.Send(s, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: source}))
	}
	return append(sent, p.addSession(s, &tuned{})...)
}

func (p *Page) tuneWorker(s *cdp.Session) { p.addSession(s, &tuned{worker: true}) }

func (p *Page) addSession(s *cdp.Session, has *tuned) []cdp.Awaited {
	t := &p.tuning
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sessions[s] = has
	context.AfterFunc(s.Life(), func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.sessions, s)
	})
	watching := p.watchNetwork(s, has.worker)
	// The rest is not awaited: a time zone that the process cannot take must not keep the tab from opening.
	sent, _ := p.tune(s, has)
	return append(watching, sent...)
}

// watchNetwork turns on a session's network events. Settling and Retry-After need them even where no log does.
func (p *Page) watchNetwork(s *cdp.Session, isWorker bool) []cdp.Awaited {
	switch {
	case p.Unobserved:
		noBodies := new(int64(1))
		return []cdp.Awaited{cdp.Send(s, network.Enable, network.EnableParams{MaxTotalBufferSize: noBodies, MaxResourceBufferSize: noBodies})}
	case isWorker:
		return p.Log().WatchWorker(s)
	default:
		return p.Log().Watch(s)
	}
}

// tune sends a session what it lacks. It runs under tuning.mu.
func (p *Page) tune(s *cdp.Session, has *tuned) (sent, optional []cdp.Awaited) {
	t, state := &p.tuning, p.Memory.emulation()
	needs := t.gate.Needs()
	noCache, noServiceWorkers := needs.NoCache || p.Settings.BypassCache, needs.NoServiceWorkers || p.Settings.BypassServiceWorkers
	if p.Memory.kept.bodies.Load() && !p.Unobserved && !has.bodies && !has.worker {
		has.bodies, optional = true, append(optional, observe.KeepBodies(s))
	}
	if has.noCache != noCache {
		has.noCache, sent = noCache, append(sent, cdp.Send(s, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: noCache}))
	}
	if has.noServiceWorkers != noServiceWorkers {
		has.noServiceWorkers = noServiceWorkers
		sent = append(sent, cdp.Send(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: noServiceWorkers}))
	}
	isTab, paused := s == p.target.Session, pausesNothing
	if needs.Pause {
		paused = pausesAll
	} else if p.Grants != nil && isTab {
		paused = pausesDocuments
	}
	state.Agent = cmp.Or(state.Agent, p.target.Browser.Agent)
	if has.worker { // the rest reaches a worker by way of its page
		state = emulate.State{Link: state.Link}
	} else if has.paused != paused {
		has.paused, sent = paused, append(sent, paused.apply(s))
	}
	optional, has.emulation = append(optional, state.Apply(s, has.emulation, isTab)...), state
	if isTab {
		optional = append(optional, p.grant(state)...)
	}
	return sent, optional
}

// tuningPatience bounds the wait for frames and workers, which take a setting whenever they are next free.
const tuningPatience = time.Second

// retune brings every session in step after a change of the tab's settings.
func (p *Page) retune(ctx context.Context) error {
	var own, others []cdp.Awaited
	p.tuning.mu.Lock()
	for s, has := range p.tuning.sessions {
		if sent := slices.Concat(p.tune(s, has)); s == p.target.Session {
			own = sent
		} else {
			others = append(others, sent...)
		}
	}
	p.tuning.mu.Unlock()
	err := cdp.All(ctx, own...)
	ctx, cancel := context.WithTimeout(ctx, tuningPatience)
	defer cancel()
	for _, command := range others {
		_ = command.Err(ctx)
	}
	return cmp.Or(p.target.Err(), err)
}

// Intercept reads or changes the tab's rules and passwords.
func (p *Page) Intercept(ctx context.Context, change func(*intercept.Table) error) error {
	if p.target.Browser.Firefox {
		return fault.New(fault.Unsupported, "requests cannot be intercepted in Firefox").Then("use a Chromium browser for this")
	}
	if err := change(&p.Memory.setup().table); err != nil {
		return err
	}
	return p.retune(ctx)
}

// promptSuspicion is how long a request may go unanswered before the tab guards against password prompts.
const promptSuspicion = 900 * time.Millisecond

// guardAgainstPrompts has the gate answer challenges, which a full browser would hold at a prompt that nobody
// sees. Doing so from the start would cost every load about a tenth more. It does not wait.
func (p *Page) guardAgainstPrompts() {
	if p.target.Browser.Firefox || p.target.Lent || !p.Log().Stalled(promptSuspicion) || !p.Memory.setup().table.ExpectChallenges() {
		return
	}
	p.tuning.mu.Lock()
	defer p.tuning.mu.Unlock()
	for s, has := range p.tuning.sessions {
		p.tune(s, has)
	}
}
