package observe

import (
	"encoding/json/jsontext"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/secrets"
)

// The limits of one tab's logs.
const (
	MostLines        = 1000
	mostLineBytes    = 1 << 20
	longestLine      = 8 << 10
	mostRequests     = 2000
	mostRequestBytes = 4 << 20
	longestURL       = 4 << 10
	longestPostData  = 64 << 10
	mostSockets      = 100
	mostMessages     = 1000
	mostMessageBytes = 1 << 20
	longestMessage   = 16 << 10
	// The browser holds response bodies, up to these sizes in each of the tab's processes.
	heldBodies, longestHeldBody = 32 << 20, 8 << 20
)

// Log is all that a tab has logged. It is safe for concurrent use.
type Log struct {
	mu sync.Mutex
	// load numbers the tab's pages. Each entry has that of the page that it belongs to.
	load   int
	lastID int
	// address is the present page's.
	address string

	console consoleState

	requests, sockets ring[*exchange]
	exchanges         map[network.RequestID]*exchange
	messages          ring[*Message]
	// lastFailure numbers failed requests as they fail, and those up to toldFailure have been reported.
	lastFailure, toldFailure int
	downloadDue              bool
	explain                  func(address, reason string) string
	// admits is nil unless only some origins may be logged.
	admits func(address string) bool
}

// NewLog returns an empty log.
func NewLog() *Log {
	l := &Log{exchanges: map[network.RequestID]*exchange{}, explain: func(_, reason string) string { return reason }}
	forget := func(x *exchange) { delete(l.exchanges, x.id) }
	l.console.lines = ring[*Line]{most: MostLines, mostBytes: mostLineBytes}
	l.requests = ring[*exchange]{most: mostRequests, mostBytes: mostRequestBytes, evicted: forget}
	l.sockets = ring[*exchange]{most: mostSockets, mostBytes: mostMessageBytes, evicted: forget}
	l.messages = ring[*Message]{most: mostMessages, mostBytes: mostMessageBytes}
	return l
}

// ExplainWith has explain, which must not wait, improve on the browser's reason for each failed request.
func (l *Log) ExplainWith(explain func(address, reason string) string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.explain = explain
}

// KeepTo leaves out of the log whatever comes from, or goes to, an address that admits refuses. It must not wait.
func (l *Log) KeepTo(admits func(address string) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.admits = admits
}

func (l *Log) refuses(address string) bool { return l.admits != nil && !l.admits(address) }

// Watch logs what the session of a tab or frame reports. It does not wait.
func (l *Log) Watch(s *cdp.Session) []cdp.Awaited {
	on(l, s, page.FrameNavigated.Method, l.navigated)
	l.watchConsole(s)
	l.watchNetwork(s)
	return []cdp.Awaited{cdp.Send(s, runtime.Enable, cdp.Empty{}), cdp.Send(s, log.Enable, cdp.Empty{}), enableNetwork(s)}
}

// WatchWorker logs a worker's requests. Its console reaches the log by way of its page.
func (l *Log) WatchWorker(s *cdp.Session) []cdp.Awaited {
	l.watchNetwork(s)
	return []cdp.Awaited{enableNetwork(s)}
}

// enableNetwork turns on the Network domain, with limits on what the browser holds for it.
func enableNetwork(s *cdp.Session) cdp.Awaited {
	return cdp.Send(s, network.Enable, network.EnableParams{
		MaxTotalBufferSize: new(int64(heldBodies)), MaxResourceBufferSize: new(int64(longestHeldBody)), MaxPostDataSize: new(int64(longestPostData)),
	})
}

// KeepBodies has the browser keep the tab's later response bodies apart from its pages, so that they
// outlast a navigation and need not be read by the page. It slows loading, so it is not on from the start.
func KeepBodies(s *cdp.Session) cdp.Awaited {
	return cdp.Send(s, network.ConfigureDurableMessages, network.ConfigureDurableMessagesParams{
		MaxTotalBufferSize: new(int64(heldBodies)), MaxResourceBufferSize: new(int64(longestHeldBody)),
	})
}

// on handles an event under the lock. E names only the fields that are needed, which is far cheaper to decode.
func on[E any](l *Log, s *cdp.Session, method string, handle func(*E)) {
	cdp.On(s, proto.Event[E]{Method: method}, func(e *E) {
		l.mu.Lock()
		defer l.mu.Unlock()
		handle(e)
	})
}

type frameNavigated struct {
	Frame struct {
		URL      string            `json:"url"`
		ParentID string            `json:"parentId"`
		LoaderID network.RequestID `json:"loaderId"`
	} `json:"frame"`
}

func (l *Log) navigated(e *frameNavigated) {
	document := l.exchanges[e.Frame.LoaderID]
	if document != nil {
		document.shown = true
	}
	if e.Frame.ParentID != "" {
		return
	}
	l.address = e.Frame.URL
	if l.load++; document != nil {
		document.load = l.load
	}
	// Chrome says no more about what the last page was waiting for.
	for _, x := range l.exchanges {
		if last := x.last(); x.load != l.load && last != nil && last.Ended == 0 {
			last.Abandoned = true
		}
	}
}

// Masker hides the known values, and those that the tab has sent or received in secret headers.
func (l *Log) Masker(known ...string) *secrets.Masker {
	l.mu.Lock()
	var blocks []jsontext.Value
	for _, x := range l.exchanges {
		blocks = append(append(blocks, x.sent...), x.received...)
		for _, r := range x.hops {
			blocks = append(blocks, r.sent)
		}
	}
	l.mu.Unlock()
	seen := map[Header]bool{}
	for _, block := range blocks {
		for _, h := range decodeHeaders(block) {
			if !seen[h] {
				seen[h], known = true, append(known, secrets.InHeader(h.Name, h.Value)...)
			}
		}
	}
	return secrets.New(known...)
}
