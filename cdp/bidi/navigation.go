package bidi

import (
	"cmp"
	"errors"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
)

// navigation is one from its start until it has a document, or has none to give.
type navigation struct {
	id, url string
	// over is closed once the rest is set.
	over                   chan struct{}
	failure                string
	download, sameDocument bool
}

func (n *navigation) end(failure string) {
	if n == nil {
		return
	}
	select {
	case <-n.over:
	default:
		n.failure = failure
		close(n.over)
	}
}

type navigationEvent struct{ Context, Navigation, URL string }

func (t *Transport) started(f *frame, e navigationEvent) {
	if f.going == nil || f.going.id != "" { // ours, which is waiting for its id, is the exception
		f.going.end("net::ERR_ABORTED")
		f.going = &navigation{over: make(chan struct{})}
	}
	f.going.id, f.going.url = e.Navigation, e.URL
	t.emit(f.session, "Page.frameStartedNavigating", object{"frameId": f.id, "url": e.URL})
}

func (t *Transport) committed(f *frame, e navigationEvent) {
	failed := strings.HasPrefix(e.URL, "about:neterror") || strings.HasPrefix(e.URL, "about:certerror")
	if f.url, f.loader = e.URL, e.Navigation; failed && f.going != nil {
		f.url = f.going.url
	}
	t.dropChildren(f)
	f.begin()
	t.emit(f.session, "Page.frameNavigated", object{"frame": f.described(failed)})
	if f.going != nil && f.going.id == e.Navigation {
		f.going.end(map[bool]string{true: cmp.Or(f.going.failure, "net::ERR_FAILED")}[failed])
		f.going = nil
	}
}

// stopped ends a navigation that left the document as it was.
func (t *Transport) stopped(f *frame, e navigationEvent) {
	if f.going != nil && f.going.id != e.Navigation {
		return // a newer one has taken its place
	}
	if f.going != nil {
		f.going.end(cmp.Or(f.going.failure, "net::ERR_ABORTED"))
	}
	f.going = nil
	t.emit(f.session, "Page.frameStoppedLoading", object{"frameId": f.id})
}

func (t *Transport) loaded(f *frame, _ navigationEvent) {
	if t.emit(f.session, "Page.loadEventFired", object{}); f.going == nil {
		t.emit(f.session, "Page.frameStoppedLoading", object{"frameId": f.id})
	}
}

func (t *Transport) movedWithin(f *frame, e navigationEvent) {
	f.url = e.URL
	t.emit(f.session, "Page.navigatedWithinDocument", object{"frameId": f.id, "url": e.URL})
	if f.going != nil && e.Navigation != "" && (f.going.id == "" || f.going.id == e.Navigation) {
		f.going.sameDocument = true
		f.going.end("")
		f.going = nil
		t.emit(f.session, "Page.frameStoppedLoading", object{"frameId": f.id})
	}
}

// navigate answers as Chrome does: once there is a document, or a reason why not.
func navigate(c *call, p struct{ URL string }) (any, error) {
	n := &navigation{url: p.URL, over: make(chan struct{})}
	c.mu.Lock()
	c.frame.going.end("net::ERR_ABORTED")
	c.frame.going = n
	c.mu.Unlock()
	go func() {
		err := c.do("browsingContext.navigate", object{"context": c.frame.id, "url": p.URL, "wait": "interactive"}, nil)
		c.mu.Lock()
		defer c.mu.Unlock()
		if r, refused := errors.AsType[refusal](err); refused && c.frame.going == n {
			n.failure = cmp.Or(n.failure, netError(r.message))
			c.stopped(c.frame, navigationEvent{Navigation: n.id})
		}
	}()
	select {
	case <-n.over:
	case <-c.life.Done():
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	result := object{"frameId": c.frame.id, "errorText": n.failure, "isDownload": n.download}
	if !n.sameDocument {
		result["loaderId"] = n.id
	}
	return result, nil
}

// The hints and the retries of a run go by Chrome's names.
var netErrors = map[string]string{
	"NS_ERROR_CONNECTION_REFUSED": "CONNECTION_REFUSED", "NS_ERROR_UNKNOWN_HOST": "NAME_NOT_RESOLVED", "NS_ERROR_NET_RESET": "CONNECTION_RESET",
	"NS_ERROR_NET_TIMEOUT": "CONNECTION_TIMED_OUT", "NS_ERROR_NET_INTERRUPT": "CONNECTION_CLOSED", "NS_BINDING_ABORTED": "ABORTED",
	"NS_ERROR_NET_ERROR_RESPONSE": "HTTP_RESPONSE_CODE_FAILURE", "NS_ERROR_NET_EMPTY_RESPONSE": "HTTP_RESPONSE_CODE_FAILURE", "NS_ERROR_OFFLINE": "INTERNET_DISCONNECTED",
}

func netError(text string) string {
	for firefox, chrome := range netErrors {
		if strings.Contains(text, firefox) {
			return "net::ERR_" + chrome
		}
	}
	return text
}

func reload(c *call) (any, error) {
	return nil, c.do("browsingContext.reload", object{"context": c.frame.id, "wait": "none"}, nil)
}

func stopLoading(c *call) (any, error) {
	return nil, c.do("script.evaluate", object{"expression": "stop()", "target": aside(c.frame.id), "awaitPromise": false}, nil)
}

// Step is by how many entries to go through the history, which BiDi cannot list.
type Step struct{ Delta int }

// Traverse is our own command. Its result says whether there was such an entry.
var Traverse = proto.Command[Step, bool]{Method: "Page.traverseHistory"}

func traverse(c *call, p Step) (any, error) {
	state := func() (url string, settled bool) {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.frame.url, c.frame.going == nil
	}
	from, _ := state()
	err := c.do("browsingContext.traverseHistory", object{"context": c.frame.id, "delta": p.Delta}, nil)
	if r, _ := errors.AsType[refusal](err); r.kind == "no such history entry" {
		return false, nil
	}
	// No event tells of a step within one document.
	for try := 0; try < 20 && err == nil; try++ {
		var shown string
		seen, _ := c.apply(aside(c.frame.id), "()=>location.href")
		if now, settled := state(); now != from || !settled {
			break
		} else if decode(seen.Result.Value, &shown) == nil && shown != from {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.movedWithin(c.frame, navigationEvent{URL: shown})
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return true, err
}
