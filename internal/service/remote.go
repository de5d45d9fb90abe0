package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/service/link"
)

// Remote runs the calls of a `serve` in the service, and starts another service when that one has gone.
type Remote struct {
	home  string
	flags []string

	calls, tabsOpened atomic.Int64

	mu      sync.Mutex
	current *attachment
}

// attachment is one connection.
type attachment struct {
	wire *link.Wire
	// waiting has a *pending for each call in flight.
	waiting     sync.Map
	ready, lost chan struct{}
	// failure is why it was lost, and nil if its work came to an end.
	failure error
}

type pending struct {
	progress func(done, total int, message string)
	reply    chan *reply
}

// NewRemote attaches at once, so that a conflict of settings stops the start and the browser warms up.
func NewRemote(ctx context.Context, home string, flags []string) (r *Remote, err error) {
	r = &Remote{home: home, flags: flags}
	r.current, err = r.attach(ctx)
	return r, err
}

func (r *Remote) attach(ctx context.Context) (*attachment, error) {
	wire, err := Connect(ctx, r.home, append([]string{attachCommand, fmt.Sprint(r.tabsOpened.Load())}, r.flags...))
	if err != nil {
		return nil, err
	}
	a := &attachment{wire: wire, ready: make(chan struct{}), lost: make(chan struct{})}
	a.failure = errors.New("the local service stopped; its log is " + LogFile(r.home))
	go a.listen()
	select {
	case <-a.ready:
		return a, nil
	case <-a.lost:
		return nil, a.failure
	case <-ctx.Done():
		_ = wire.Close()
		return nil, context.Cause(ctx)
	}
}

func (a *attachment) listen() {
	defer close(a.lost)
	defer a.wire.Close()
	for {
		var m message
		switch kind, payload, err := a.wire.Receive(); {
		case kind == link.Exit && string(payload) == "\x00":
			a.failure = nil
			return
		case err != nil || kind == link.Exit:
			return
		case kind == link.Stderr:
			_, _ = os.Stderr.Write(payload)
		case registry.Unmarshal(payload, &m) != nil:
			return
		default:
			a.deliver(m)
		}
	}
}

func (a *attachment) deliver(m message) {
	switch waiter, found := a.waiting.Load(m.ID); {
	case m.Failure != "":
		a.failure = errors.New(m.Failure)
	case m.ID == 0:
		close(a.ready)
	case found && m.Reply != nil:
		waiter.(*pending).reply <- m.Reply
	case found && m.Progress != nil:
		waiter.(*pending).progress(m.Progress.Done, m.Progress.Total, m.Progress.Message)
	}
}

// attached returns a connection other than broken, and whether it had to make one.
func (r *Remote) attached(ctx context.Context, broken *attachment) (a *attachment, fresh bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current != broken {
		return r.current, false, nil
	}
	if a, err = r.attach(ctx); err != nil {
		return nil, false, fault.New(fault.BrowserLost, "%w", err).Then("the next call tries again")
	}
	r.current = a
	return a, true, nil
}

// Serve is an mcp.Backend.
func (r *Remote) Serve(ctx context.Context, caller registry.Caller, tool string, args []byte) registry.Reply {
	request := message{ID: r.calls.Add(1), Call: &call{tool, args, caller.Progress != nil, caller.CanAsk, caller.Answer}}
	var broken *attachment
	for {
		a, fresh, err := r.attached(ctx, broken)
		if err != nil {
			return registry.Reply{Fault: fault.From(err)}
		}
		answer, err := a.exchange(ctx, request, caller)
		if errors.Is(err, errUnsent) && !fresh {
			broken = a
			continue
		}
		whole := registry.Reply{Fault: fault.From(err)}
		if err == nil {
			whole = answer.unpacked()
			for seen := r.tabsOpened.Load(); seen < answer.TabsOpened && !r.tabsOpened.CompareAndSwap(seen, answer.TabsOpened); {
				seen = r.tabsOpened.Load()
			}
		}
		if fresh {
			whole.Asides = registry.Fields{"restarted": "the local service had stopped, and earlier tabs and runs ended with it"}
		}
		return whole
	}
}

var errUnsent = fault.New(fault.BrowserLost, "the local service stopped before it got the call").Then("try again")

func (a *attachment) exchange(ctx context.Context, request message, caller registry.Caller) (*reply, error) {
	waiter := &pending{caller.Progress, make(chan *reply, 1)}
	a.waiting.Store(request.ID, waiter)
	defer a.waiting.Delete(request.ID)
	if err := request.send(a.wire); errors.Is(err, link.ErrTooLarge) {
		return nil, fault.New(fault.TooLarge, "%w", err)
	} else if err != nil {
		return nil, errUnsent
	}
	select {
	case answer := <-waiter.reply:
		return answer, nil
	case <-ctx.Done():
		_ = message{ID: request.ID, Cancel: true}.send(a.wire)
		return nil, context.Cause(ctx)
	case <-a.lost:
	}
	select {
	case answer := <-waiter.reply:
		return answer, nil
	default:
		return nil, errStopped
	}
}

func (r *Remote) latest() *attachment {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.current
}

// Leave lets the sessions of the client on stdio end once they have been idle.
func (r *Remote) Leave() { _ = message{Left: true}.send(r.latest().wire) }

// Wait returns when ctx ends, or the service has closed our ports.
func (r *Remote) Wait(ctx context.Context) error {
	a := r.latest()
	select {
	case <-ctx.Done():
		return nil
	case <-a.lost:
		return a.failure
	}
}

// Close returns once the service has drained our ports and closed our tabs, or after patience.
func (r *Remote) Close(patience time.Duration) {
	a := r.latest()
	_ = a.wire.SetDeadline(time.Now().Add(patience))
	_ = a.wire.Send(link.Interrupt, nil)
	<-a.lost
}
