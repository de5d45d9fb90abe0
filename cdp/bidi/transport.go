package bidi

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/openchrome/openchrome/cdp/socket"
)

// Unsupported is the error code of a command that a connection cannot carry out. The extension gives it too.
const Unsupported = -32901

type object = map[string]any

// Options are those of the session.
type Options struct{ AnyCertificate bool }

// Transport is a chromedp.Transport.
type Transport struct {
	wire socket.Transport
	life context.Context
	end  context.CancelFunc
	// inbox has replies and events in Chrome's form.
	inbox          chan *cdproto.Message
	agent, version string
	// rootLane has the commands to the browser itself.
	rootLane lane

	mu       sync.Mutex
	lastID   int64
	waiting  map[int64]chan incoming
	frames   map[string]*frame
	sessions map[target.SessionID]*frame
}

// incoming is a BiDi reply or event.
type incoming struct {
	ID      int64          `json:"id"`
	Result  jsontext.Value `json:"result"`
	Kind    string         `json:"error"`
	Message string         `json:"message"`
	Method  string         `json:"method"`
	Params  jsontext.Value `json:"params"`
}

// refusal is a BiDi error.
type refusal struct{ kind, message string }

func (r refusal) Error() string { return r.kind + ": " + r.message }

// Open starts the session.
func Open(ctx context.Context, wire socket.Transport, o Options) (*Transport, error) {
	t := &Transport{
		wire: wire, inbox: make(chan *cdproto.Message, 256),
		waiting: map[int64]chan incoming{}, frames: map[string]*frame{}, sessions: map[target.SessionID]*frame{},
	}
	t.life, t.end = context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, t.end)()
	go t.listen()
	var session struct {
		Capabilities struct{ UserAgent, BrowserVersion string }
	}
	c := &call{Transport: t}
	err := c.do("session.new", object{"capabilities": object{"alwaysMatch": object{
		"acceptInsecureCerts": o.AnyCertificate, "unhandledPromptBehavior": object{"default": "ignore", "file": "dismiss"},
	}}}, &session)
	if err == nil {
		err = c.do("session.subscribe", object{"events": []string{"browsingContext", "log", "network", "input"}}, nil)
	}
	if err != nil {
		_ = t.Close()
		return nil, err
	}
	t.agent, t.version = session.Capabilities.UserAgent, session.Capabilities.BrowserVersion
	return t, nil
}

// Close ends the connection.
func (t *Transport) Close() error {
	t.end()
	return t.wire.Close()
}

func decode(raw jsontext.Value, into any) error {
	return json.Unmarshal(raw, into, chromedp.DefaultUnmarshalOptions, json.MatchCaseInsensitiveNames(true))
}

func encode(value any) jsontext.Value {
	raw, _ := json.Marshal(value, chromedp.DefaultMarshalOptions)
	return raw
}

func (t *Transport) listen() {
	defer t.end()
	for {
		var in incoming
		if t.wire.Receive(t.life, &in) != nil {
			return
		}
		t.mu.Lock()
		if reply := t.waiting[in.ID]; reply != nil {
			delete(t.waiting, in.ID)
			reply <- in
		} else if handle := events[in.Method]; handle != nil {
			handle(t, in.Params)
		}
		t.mu.Unlock()
	}
}

func (t *Transport) Read(_ context.Context, into *cdproto.Message) error {
	select {
	case msg := <-t.inbox:
		*into = *msg
		return nil
	case <-t.life.Done():
		return t.life.Err()
	}
}

func (t *Transport) deliver(msg *cdproto.Message) {
	select {
	case t.inbox <- msg:
	case <-t.life.Done():
	}
}

// emit sends an event to a session, or for "" to the browser's.
func (t *Transport) emit(session target.SessionID, method string, params object) {
	if session == "" && !strings.HasPrefix(method, "Target.") && !strings.HasPrefix(method, "Browser.") {
		return // it is of a tab that nobody has attached to
	}
	t.deliver(&cdproto.Message{SessionID: session, Method: cdproto.MethodType(method), Params: encode(params)})
}

func (t *Transport) Write(_ context.Context, msg *cdproto.Message) error {
	t.mu.Lock()
	c := &call{Transport: t, Message: msg, frame: t.sessions[msg.SessionID]}
	t.mu.Unlock()
	switch {
	case msg.SessionID == "":
		t.rootLane.add(c)
	case c.frame == nil:
		c.answer(nil, errors.New("Session with given id not found")) //nolint:staticcheck // Chrome's words
	case msg.Method == "Page.handleJavaScriptDialog": // what is ahead of it may be waiting for it
		go c.run()
	default:
		c.frame.top.lane.add(c)
	}
	return t.life.Err()
}

// call is one command of Chrome's protocol on its way.
type call struct {
	*Transport
	*cdproto.Message
	// frame is nil for a command to the browser.
	frame *frame
	// underWay, if set, is told when the first BiDi command has been sent.
	underWay func()
}

// do runs a BiDi command, and decodes its result unless that is nil.
func (c *call) do(method string, params object, result any) error {
	reply := make(chan incoming, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.waiting[id] = reply
	c.mu.Unlock()
	err := c.wire.Send(c.life, object{"id": id, "method": method, "params": params})
	if c.underWay != nil {
		c.underWay()
	}
	if err != nil {
		return err
	}
	select {
	case <-c.life.Done():
		return c.life.Err()
	case in := <-reply:
		if in.Kind != "" {
			return refusal{in.Kind, in.Message}
		} else if result == nil {
			return nil
		}
		return decode(in.Result, result)
	}
}

func lacking(what string) error {
	return &cdproto.Error{Code: Unsupported, Message: "in Firefox we cannot " + what}
}

func (c *call) run() {
	if handle := commands[string(c.Method)]; handle != nil {
		c.answer(handle(c))
	} else {
		c.answer(nil, lacking(fmt.Sprint("use ", c.Method)))
	}
}

func (c *call) answer(result any, err error) {
	reply := &cdproto.Message{ID: c.ID, SessionID: c.SessionID, Result: jsontext.Value("{}")}
	if known, ok := errors.AsType[*cdproto.Error](err); ok {
		reply.Error = known
	} else if err != nil {
		reply.Error = &cdproto.Error{Code: -32000, Message: inChromesWords(err)}
	} else if result != nil {
		reply.Result = encode(result)
	}
	c.deliver(reply)
}

// inChromesWords keeps the one failure that the engine acts on recognisable: that the document has gone.
func inChromesWords(err error) string {
	r, _ := errors.AsType[refusal](err)
	if r.kind == "no such frame" || r.kind == "no such handle" || strings.Contains(r.message, "destroyed") || strings.Contains(r.message, "discarded") {
		return "Execution context was destroyed: " + err.Error()
	}
	return err.Error()
}
