package page

import (
	"context"
	"sync"
	"sync/atomic"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/download"
	"github.com/openchrome/openchrome/cdp/passkey"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/consent"
)

// Options say how a page is set up.
type Options struct {
	Settings *config.Settings
	Memory   *Memory
	// Downloads are those of the tab's session.
	Downloads *download.List
	// Grants is nil except in a person's own browser.
	Grants *consent.Grants
	// Passkeys, if not nil, answer the page's prompts.
	Passkeys *passkey.Ring
	// Unobserved pages are only read or run scripts. They keep no logs and are drawn only if need be, which makes loading cheaper.
	Unobserved bool
	// Prepare adds to the set-up of each session. It must not wait.
	Prepare func(*cdp.Session) cdp.Awaited
	// Adopt takes a tab that this page opened and returns its id. It must not wait.
	Adopt func(popup *cdp.Target) (tabID string)
}

// Page is one live tab.
type Page struct {
	Options
	target  *cdp.Target
	setUp   []cdp.Awaited
	tuning  tuning
	drawing atomic.Bool
	// lastFilled is the field that got the latest input, and was left so that the page would hear of it. Only the running operation uses it.
	lastFilled element

	mu      sync.Mutex
	changed chan struct{}
	main    *frame
	frames  map[proto.FrameID]*frame
	notes   Notes
	dialogs dialogState
	refs    refTable
	refusal refusal
	causes  causeState
	reads   readState
	// driven is set while an agent's operation runs under Grants, and heldBack is the refusal of a navigation meanwhile.
	driven   bool
	heldBack error
}

// New takes over a paused target and lets it run. It does not wait: later
// commands queue behind those of the set-up.
func New(target *cdp.Target, o Options) *Page {
	p := &Page{Options: o, target: target, changed: make(chan struct{})}
	p.main = &frame{page: p, id: proto.FrameID(target.ID), session: target.Session}
	p.main.begin("about:blank")
	p.main.document.parsed, p.main.document.loaded = true, true
	p.frames = map[proto.FrameID]*frame{p.main.id: p.main}
	ours := func(from proto.FrameID) bool { return p.frameIsOpen(from) && !p.steeredByPerson() }
	target.OnPopup(ours, p.adopt)
	p.watchDialogs()
	p.watchRefusals()
	p.Log().ExplainWith(p.explainFailure)
	if o.Grants != nil {
		p.Log().KeepTo(o.Grants.Allows)
	}
	p.drawing.Store(!o.Unobserved)
	p.setUp = p.prepare(target.Session)
	if !o.Unobserved {
		p.setUp = append(p.setUp, p.preloadEngine())
	}
	if o.Passkeys != nil {
		p.setUp = append(p.setUp, o.Passkeys.Equip(target.Session))
	}
	p.setUp = append(p.setUp, target.Resume())
	if target.Popup {
		p.setUp = nil // its site may never answer, and the browser's replies wait for that
	}
	if target.Running {
		p.setUp = append(p.setUp, p.catchUp(target.Session))
	}
	return p
}

func (p *Page) adopt(popup *cdp.Target) {
	id := p.Adopt(popup)
	p.note("popups", id)
	p.witness(Deed{Kind: DeedPopup, Values: []string{id}})
	p.update(func() { p.causes.popupsGiven++ })
}

// prepare sets up one paused session: the tab's own, or that of a frame in
// another process. It may run as an event handler, so it never waits.
func (p *Page) prepare(s *cdp.Session) []cdp.Awaited {
	sent := []cdp.Awaited{
		cdp.Send(s, inspector.Enable, cdp.Empty{}),
		cdp.Send(s, cdppage.Enable, cdppage.EnableParams{}),
	}
	if p.drawing.Load() || s != p.target.Session {
		sent = append(sent, asForeground(s))
	}
	sent = append(sent, p.watchFrames(s)...)
	sent = append(sent, p.watchCauses(s))
	p.watchDeeds(s)
	sent = append(sent, p.tuneFrame(s)...)
	if p.Prepare != nil {
		sent = append(sent, p.Prepare(s))
	}
	return sent
}

// Target is the tab as the browser knows it. Its session ends when the tab
// closes or crashes, or the browser is lost.
func (p *Page) Target() *cdp.Target { return p.target }

// update changes state that events touch, and wakes whoever awaits it.
func (p *Page) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.changed)
	p.changed = make(chan struct{})
}

// await returns once holds, which runs under p.mu, is true.
func (p *Page) await(ctx context.Context, holds func() bool) error {
	for {
		p.mu.Lock()
		done, changed := holds(), p.changed
		p.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-p.target.Done():
			return p.target.Err()
		}
	}
}
