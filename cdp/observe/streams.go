package observe

import (
	"encoding/base64"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/openchrome/openchrome/cdp"
)

// Message is one of a WebSocket or an event stream.
type Message struct {
	Sent bool
	// After is the time since the connection was asked for.
	After time.Duration
	// Data is the start of the message, in base64 if it is binary. Bytes is its whole size.
	Data   string
	Binary bool
	Bytes  int

	request int
}

func (m *Message) size() int { return entryOverhead + len(m.Data) }

const binaryOpcode = 2

func (l *Log) watchStreams(s *cdp.Session, follow func(string, func(*exchange, *Request, *networkEvent))) {
	on(l, s, network.WebSocketCreated.Method, func(e *networkEvent) {
		if l.refuses(l.address) || l.refuses("http"+strings.TrimPrefix(e.URL, "ws")) {
			return
		}
		l.addHop(l.exchange(e.RequestID, &l.sockets), &Request{Method: "GET", URL: e.URL, Type: "websocket", WallTime: float64(time.Now().UnixMilli()) / 1000})
	})
	follow(network.WebSocketWillSendHandshakeRequest.Method, func(x *exchange, r *Request, e *networkEvent) {
		r.Began, r.WallTime, r.sent = e.Timestamp, e.WallTime, e.Request.Headers
		x.grew(len(r.sent))
	})
	follow(network.WebSocketHandshakeResponseReceived.Method, func(x *exchange, r *Request, e *networkEvent) { l.answered(x, r, &e.Response, false) })
	follow(network.WebSocketClosed.Method, func(_ *exchange, r *Request, e *networkEvent) { r.Ended = e.Timestamp })
	follow(network.WebSocketFrameError.Method, func(_ *exchange, r *Request, e *networkEvent) {
		r.Error = Cut(l.explain(r.URL, e.ErrorMessage), 200)
		l.noteFailure(r)
	})
	for method, sent := range map[string]bool{network.WebSocketFrameSent.Method: true, network.WebSocketFrameReceived.Method: false} {
		follow(method, func(_ *exchange, r *Request, e *networkEvent) {
			l.addMessage(r, e.Timestamp, &Message{Sent: sent, Data: e.Response.PayloadData, Binary: e.Response.Opcode == binaryOpcode})
		})
	}
	follow(network.EventSourceMessageReceived.Method, func(_ *exchange, r *Request, e *networkEvent) {
		l.addMessage(r, e.Timestamp, &Message{Data: e.Data})
	})
}

func (l *Log) addMessage(r *Request, at float64, m *Message) {
	if m.Bytes = len(m.Data); m.Binary {
		m.Bytes = base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(m.Data, "=")))
	}
	r.Messages++
	m.request, m.After, m.Data = r.ID, seconds(at-r.Began), Cut(m.Data, longestMessage)
	l.messages.add(m)
}

// Messages returns those that the log still has of a request.
func (l *Log) Messages(request int) (messages []Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, m := range l.messages.entries {
		if m.request == request {
			messages = append(messages, *m)
		}
	}
	return messages
}
