package observe

import (
	"cmp"
	"encoding/json/jsontext"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/network"

	"github.com/openchrome/openchrome/cdp"
)

// exchange is a request with its redirects, which Chrome reports under one id.
type exchange struct {
	id   network.RequestID
	load int
	hops []*Request
	// shown is set once a frame has taken it as its document.
	shown bool
	// sent and received are the headers as they went over the wire, cookies included. They come apart from the hops, in any order.
	sent, received []jsontext.Value
	bytes          int
	ring           *ring[*exchange]
}

func (x *exchange) size() int { return entryOverhead + x.bytes }

func (x *exchange) grew(bytes int) {
	x.bytes += bytes
	x.ring.grew(bytes)
}

func (x *exchange) last() *Request {
	if x == nil || len(x.hops) == 0 {
		return nil
	}
	return x.hops[len(x.hops)-1]
}

// networkEvent has the fields that are needed of every Network event.
type networkEvent struct {
	RequestID network.RequestID `json:"requestId"`
	Timestamp float64           `json:"timestamp"`
	WallTime  float64           `json:"wallTime"`
	Type      string            `json:"type"`
	URL       string            `json:"url"`
	Headers   jsontext.Value    `json:"headers"`
	Document  string            `json:"documentURL"`
	Request   struct {
		URL             string         `json:"url"`
		Method          string         `json:"method"`
		Headers         jsontext.Value `json:"headers"`
		HasPostData     bool           `json:"hasPostData"`
		PostDataEntries []struct {
			Bytes []byte `json:"bytes"`
		} `json:"postDataEntries"`
	} `json:"request"`
	Response             response  `json:"response"`
	RedirectResponse     *response `json:"redirectResponse"`
	RedirectHasExtraInfo bool      `json:"redirectHasExtraInfo"`
	HasExtraInfo         bool      `json:"hasExtraInfo"`
	EncodedDataLength    float64   `json:"encodedDataLength"`
	ErrorText            string    `json:"errorText"`
	ErrorMessage         string    `json:"errorMessage"`
	Canceled             bool      `json:"canceled"`
	BlockedReason        string    `json:"blockedReason"`
	CorsErrorStatus      struct {
		CorsError string `json:"corsError"`
	} `json:"corsErrorStatus"`
	Data string `json:"data"`
}

// response is that to a request or a handshake, or else a WebSocket frame.
type response struct {
	Status            int            `json:"status"`
	StatusText        string         `json:"statusText"`
	Headers           jsontext.Value `json:"headers"`
	MimeType          string         `json:"mimeType"`
	Protocol          string         `json:"protocol"`
	FromDiskCache     bool           `json:"fromDiskCache"`
	FromServiceWorker bool           `json:"fromServiceWorker"`
	Timing            jsontext.Value `json:"timing"`
	Opcode            int            `json:"opcode"`
	PayloadData       string         `json:"payloadData"`
}

func (l *Log) watchNetwork(s *cdp.Session) {
	// A frame's or worker's own file is asked for in one session and arrives in another.
	follow := func(method string, handle func(*exchange, *Request, *networkEvent)) {
		on(l, s, method, func(e *networkEvent) {
			if x := l.exchanges[e.RequestID]; x.last() != nil {
				x.last().session = s
				handle(x, x.last(), e)
			}
		})
	}
	on(l, s, network.RequestWillBeSent.Method, func(e *networkEvent) { l.requested(s, e) })
	on(l, s, network.RequestWillBeSentExtraInfo.Method, func(e *networkEvent) {
		x := l.exchange(e.RequestID, &l.requests)
		x.sent = append(x.sent, e.Headers)
		x.grew(len(e.Headers))
	})
	on(l, s, network.ResponseReceivedExtraInfo.Method, func(e *networkEvent) {
		x := l.exchange(e.RequestID, &l.requests)
		x.received = append(x.received, e.Headers)
		x.grew(len(e.Headers))
	})
	follow(network.RequestServedFromCache.Method, func(_ *exchange, r *Request, _ *networkEvent) { r.From = "cache" })
	follow(network.ResponseReceived.Method, func(x *exchange, r *Request, e *networkEvent) {
		r.Type = strings.ToLower(e.Type)
		l.answered(x, r, &e.Response, e.HasExtraInfo)
	})
	follow(network.LoadingFinished.Method, func(_ *exchange, r *Request, e *networkEvent) {
		r.Ended, r.Bytes, r.Abandoned = e.Timestamp, int(e.EncodedDataLength), false
	})
	follow(network.LoadingFailed.Method, l.failed)
	l.watchStreams(s, follow)
}

func (l *Log) exchange(id network.RequestID, in *ring[*exchange]) *exchange {
	x := l.exchanges[id]
	if x == nil {
		x = &exchange{id: id, load: l.load, ring: in}
		l.exchanges[id] = x
		in.add(x)
	}
	return x
}

func (l *Log) addHop(x *exchange, r *Request) {
	l.lastID++
	r.ID, r.chromeID, r.URL = l.lastID, x.id, Cut(r.URL, longestURL)
	x.hops = append(x.hops, r)
	x.grew(entryOverhead + len(r.URL) + len(r.sent) + len(r.postData))
}

func (l *Log) requested(s *cdp.Session, e *networkEvent) {
	// The rest, such as data: and the browser's error pages, never touch the network.
	if !strings.HasPrefix(e.Request.URL, "http") {
		return
	}
	x := l.exchange(e.RequestID, &l.requests)
	if previous := x.last(); previous != nil {
		if e.RedirectResponse == nil {
			return
		}
		previous.Ended, previous.Redirected = e.Timestamp, true
		l.answered(x, previous, e.RedirectResponse, e.RedirectHasExtraInfo)
	}
	if l.refuses(e.Request.URL) || l.refuses(e.Document) {
		delete(l.exchanges, x.id) // so that its answer is not taken for an earlier hop's
		return
	}
	r := &Request{
		Method: e.Request.Method, URL: e.Request.URL, Type: strings.ToLower(cmp.Or(e.Type, "other")), Began: e.Timestamp, WallTime: e.WallTime,
		sent: e.Request.Headers, hasPostData: e.Request.HasPostData, onWire: true, session: s,
	}
	for _, entry := range e.Request.PostDataEntries {
		if entry.Bytes == nil { // a file or a blob, which has to be asked for
			r.postData = nil
			break
		}
		r.postData = append(r.postData, entry.Bytes...)
	}
	if l.exchanges[x.id] == x {
		l.addHop(x, r)
	}
}

func (l *Log) answered(x *exchange, r *Request, answer *response, onWire bool) {
	r.Status, r.StatusText, r.MIME, r.Protocol = answer.Status, answer.StatusText, answer.MimeType, answer.Protocol
	r.received, r.timing, r.onWire = answer.Headers, answer.Timing, onWire
	if answer.FromServiceWorker {
		r.From = "service worker"
	} else if answer.FromDiskCache {
		r.From = "cache"
	}
	if r.Failed() {
		l.noteFailure(r)
	}
	x.grew(len(r.received) + len(r.timing))
}

func (l *Log) failed(x *exchange, r *Request, e *networkEvent) {
	r.Ended = e.Timestamp
	switch {
	case e.Canceled || e.ErrorText == "net::ERR_ABORTED":
		r.Abandoned = r.Status == 0
		l.downloadDue = l.downloadDue || r.Type == "document" && r.Status == http.StatusOK && !x.shown
		return
	case r.Status >= 400:
		return // the status says more than the error that follows from it
	case e.BlockedReason == "inspector" || strings.HasPrefix(e.ErrorText, "net::ERR_BLOCKED_BY_CLIENT"):
		r.Error = "blocked by a rule"
		return
	case e.CorsErrorStatus.CorsError != "":
		r.Error = "CORS " + e.CorsErrorStatus.CorsError
	case e.BlockedReason != "":
		r.Error = "blocked: " + e.BlockedReason
	default:
		r.Error = cmp.Or(l.explain(r.URL, e.ErrorText), "failed")
	}
	l.noteFailure(r)
}

func (l *Log) noteFailure(r *Request) {
	if !r.isIcon() {
		l.lastFailure++
		r.failure = l.lastFailure
	}
}
