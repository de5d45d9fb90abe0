package page

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/fault"
)

//go:embed js/main/causes.js
var causesScript string

// settleMode says what kind of work to expect; js/engine/act-settle.js has the rules.
type settleMode string

const (
	afterClick  settleMode = "click"
	afterTyping settleMode = "typing"
	afterLoad   settleMode = "load"
	untilIdle   settleMode = "idle"
)

const (
	// sidePatience bounds the wait for what is seldom the point: a pop-up that was
	// blocked, or the frames and late scripts of a page that has loaded.
	sidePatience = time.Second
	// answerPatience is how long past its own limit a document may take to answer.
	answerPatience = time.Second
)

// causeState is what the browser has reported since an action or a load began. Page.mu guards it.
type causeState struct {
	// navigated holds the frames that began to navigate.
	navigated map[*frame]string
	departure departure
	// scripts are on their way. The page's own world cannot see an import().
	scripts map[network.RequestID]string
	// events counts whatever calls for another look at the documents.
	events        int
	scriptArrived bool
	// moved is set once an action has been followed by a new address.
	moved                    bool
	popupsAsked, popupsGiven int
	alerts                   int
	chooser                  *fileChooser
}

func (p *Page) resetCauses() {
	p.update(func() {
		p.causes = causeState{navigated: map[*frame]string{}, scripts: map[network.RequestID]string{}}
	})
}

func (p *Page) watchCauses(s *cdp.Session) cdp.Awaited {
	cdp.On(s, network.RequestWillBeSent, func(e *network.EventRequestWillBeSent) {
		// A bundle's lazy part waits for its style sheet too.
		isCode := e.Type == network.ResourceTypeScript || e.Type == network.ResourceTypeStylesheet && e.Initiator.Type == network.InitiatorTypeScript
		if isCode && e.LoaderID != "" && strings.HasPrefix(e.Request.URL, "http") {
			p.update(func() {
				if p.causes.scripts != nil {
					p.causes.scripts[e.RequestID] = e.Request.URL
				}
			})
		}
	})
	arrived := func(id network.RequestID) {
		p.update(func() {
			if _, ours := p.causes.scripts[id]; ours {
				delete(p.causes.scripts, id)
				p.causes.scriptArrived = true
			}
		})
	}
	cdp.On(s, network.LoadingFinished, func(e *network.EventLoadingFinished) { arrived(e.RequestID) })
	cdp.On(s, network.LoadingFailed, func(e *network.EventLoadingFailed) { arrived(e.RequestID) })
	cdp.On(s, cdppage.WindowOpen, func(*cdppage.EventWindowOpen) { p.update(func() { p.causes.popupsAsked++ }) })
	p.watchChoosers(s)
	return cdp.Send(s, cdppage.AddScriptToEvaluateOnNewDocument,
		cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: causesScript, RunImmediately: new(true)})
}

// beganNavigating runs under p.mu.
func (p *Page) beganNavigating(f *frame, url string) {
	f.navigating = true
	if p.causes.navigated != nil {
		p.causes.navigated[f] = url
		if f == p.main && p.causes.departure.from == nil {
			p.causes.departure = departure{f.document, url}
		}
		p.causes.events++
	}
}

// settled is what the documents said once they had come to rest.
type settled struct {
	Pending   []string       `json:"pending"`
	Briefly   []string       `json:"briefly"`
	Invalid   []invalidField `json:"invalid"`
	Reacted   bool           `json:"reacted"`
	Waited    bool           `json:"waited"`
	Downloads bool           `json:"downloads"`
	// blind is set when the page cannot be read yet.
	blind bool
	// late is set when the time ran out.
	late bool
	// fresh are the documents that have loaded meanwhile.
	fresh []*document
}

type invalidField struct {
	described
	Problem string `json:"problem"`
}

type hastyKey struct{}

// WithoutSettling has the actions under ctx report what they started as pending, and not wait for it.
func WithoutSettling(ctx context.Context) context.Context {
	return context.WithValue(ctx, hastyKey{}, true)
}

func (p *Page) settleLimit(ctx context.Context) time.Duration {
	if ctx.Value(hastyKey{}) != nil {
		return 0
	}
	return p.Settings.SettleTimeout
}

// settle waits for what has been started in the watched documents, and in those that have loaded since.
func (p *Page) settle(ctx context.Context, mode settleMode, watched []*document, limit time.Duration) (all settled, err error) {
	began := time.Now()
	deadline := began.Add(limit)
	for round := 0; ; round++ {
		loading := mode == afterLoad || mode != untilIdle && !slices.Contains(watched, p.mainDocument())
		outside, blind, err := p.awaitBrowser(ctx, loading, began, deadline)
		if err != nil || blind {
			return settled{Pending: outside, blind: true, late: true, Reacted: true}, err
		}
		p.mu.Lock()
		events, scriptArrived := p.causes.events, p.causes.scriptArrived
		p.causes.scriptArrived = false
		documents := slices.DeleteFunc(slices.Clone(watched), func(d *document) bool { return d.gone })
		for f := range p.causes.navigated {
			if d := f.document; !d.gone && !f.navigating && (f == p.main || p.refusalOf(d) == nil) && !slices.Contains(documents, d) {
				documents = append(documents, d)
			}
		}
		p.mu.Unlock()

		all = settled{Pending: outside, Reacted: all.Reacted}
		for i, d := range documents {
			one, err := p.settleDocument(ctx, d, mode, !slices.Contains(watched, d), scriptArrived, deadline)
			if err != nil {
				return all, err
			}
			// A frame that was at work may have sent a message to one that has already answered.
			one.Waited = i > 0 && (one.Waited || one.Reacted && round == 0)
			all.add(one)
			if !slices.Contains(watched, d) {
				all.fresh = append(all.fresh, d)
			}
		}
		p.mu.Lock()
		again := all.Waited && round < 3 || p.causes.events != events || p.causes.popupsAsked > p.causes.popupsGiven ||
			len(outside) == 0 && (!loading && len(p.causes.scripts) > 0 || p.causes.scriptArrived)
		all.late = time.Until(deadline) < recheckInterval
		late := all.late && !p.main.navigating
		p.mu.Unlock()
		if !again || late || all.blind && !p.Navigating() {
			return all, nil
		}
	}
}

func (s *settled) add(o settled) {
	s.Pending, s.Briefly, s.Invalid = append(s.Pending, o.Pending...), append(s.Briefly, o.Briefly...), append(s.Invalid, o.Invalid...)
	s.Reacted, s.Waited, s.Downloads, s.blind = s.Reacted || o.Reacted, s.Waited || o.Waited, s.Downloads || o.Downloads, s.blind || o.blind
}

const pageIsBusy = "the page is busy and does not answer"

var errNoAnswer = errors.New("the document did not answer")

func (p *Page) settleDocument(ctx context.Context, d *document, mode settleMode, fresh, scriptArrived bool, deadline time.Time) (s settled, err error) {
	if fresh && mode != untilIdle {
		mode = afterLoad
	}
	if d.frame != p.main && mode == afterLoad {
		deadline = earlier(deadline, time.Now().Add(2*sidePatience))
	}
	limited, cancel := context.WithDeadlineCause(ctx, deadline.Add(answerPatience), errNoAnswer)
	defer cancel()
	if scriptArrived && mode != afterLoad {
		// A script runs a little after its last byte has come.
		err = d.call(limited, nil, "nextFrame")
	}
	if err == nil {
		err = d.call(limited, &s, "settle", mode, max(0, time.Until(deadline).Milliseconds()))
	}
	for i := range s.Invalid {
		s.Invalid[i].document = d
	}
	switch {
	case errors.Is(err, errNoAnswer):
		return settled{Pending: []string{pageIsBusy}, blind: d.frame == p.main}, nil
	case p.leftBy(err) && d.frame == p.main:
		return settled{Reacted: true}, p.await(ctx, func() bool { return d.gone })
	case p.leftBy(err), fault.Is(err, fault.NeedsPermission) && d.frame != p.main:
		return settled{Reacted: true}, nil
	}
	return s, err
}

// awaitBrowser waits for navigations, scripts and pop-ups, and names those that
// did not come. It is blind while the tab itself is still navigating.
func (p *Page) awaitBrowser(ctx context.Context, loading bool, began, deadline time.Time) (pending []string, blind bool, err error) {
	for _, patient := range []bool{true, false} {
		until := deadline
		if patient {
			until = earlier(deadline, began.Add(sidePatience))
		}
		limited, cancel := context.WithDeadlineCause(ctx, until, errNoAnswer)
		err = p.await(limited, func() bool {
			pending, blind = nil, p.main.navigating
			for f, url := range p.causes.navigated {
				if f.navigating && !f.document.gone && (f == p.main || patient || !loading) {
					pending = append(pending, "navigation to "+withoutQuery(url))
				}
			}
			for _, url := range p.causes.scripts {
				if !loading || patient && sameOrigin(url, p.main.document.url) {
					pending = append(pending, "script "+withoutQuery(url))
				}
			}
			if !patient {
				p.causes.popupsAsked = p.causes.popupsGiven
			}
			return len(pending) == 0 && p.causes.popupsAsked <= p.causes.popupsGiven
		})
		cancel()
		if !errors.Is(err, errNoAnswer) {
			return nil, false, err
		}
	}
	slices.Sort(pending)
	return pending[:min(len(pending), notesPerKey)], blind, nil
}

// leftBy reports whether err only says that a document or its frame has gone.
func (p *Page) leftBy(err error) bool {
	return errors.Is(err, errDocumentGone) || errors.Is(err, cdp.ErrDetached) && p.target.Err() == nil
}

func (p *Page) isGone(d *document) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return d.gone
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

// withoutQuery leaves out the part of an address that may hold a secret.
func withoutQuery(url string) string {
	url, _, _ = strings.Cut(url, "?")
	return shorten(url, 200)
}

func sameOrigin(a, b string) bool {
	origin := func(url string) []string {
		parts := strings.SplitN(url, "/", 4)
		return parts[:min(3, len(parts))]
	}
	return slices.Equal(origin(a), origin(b))
}
