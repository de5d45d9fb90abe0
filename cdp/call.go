package cdp

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"

	"github.com/chromedp/cdproto"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"github.com/openchrome/openchrome/cdp/bidi"
	"github.com/openchrome/openchrome/internal/fault"
)

// Empty is the parameters or result of a command that has none.
type Empty = proto.Empty

type reply struct {
	session *Session
	method  string
	id      int64
	done    chan *cdproto.Message
	err     error
}

// Pending is a command that has been sent. Wait for it at most once.
type Pending[R any] struct{ *reply }

// Awaited is a Pending whose result is not needed.
type Awaited interface{ Err(context.Context) error }

// Send queues a command and returns at once. Commands reach the browser in the
// order in which they were sent, so several can share one round trip.
func Send[P, R any](s *Session, command proto.Command[P, R], params P) Pending[R] {
	r := &reply{session: s, method: command.Method, done: make(chan *cdproto.Message, 1)}
	r.err = s.send(command.Method, params, r)
	return Pending[R]{r}
}

// Post sends a command whose outcome does not matter.
func Post[P, R any](s *Session, command proto.Command[P, R], params P) {
	_ = s.send(command.Method, params, nil)
}

// Call sends a command and waits for its result.
func Call[P, R any](ctx context.Context, s *Session, command proto.Command[P, R], params P) (R, error) {
	if ctx.Err() != nil {
		return *new(R), context.Cause(ctx)
	}
	return Send(s, command, params).Wait(ctx)
}

// Do is Call for a command whose result is not needed.
func Do[P, R any](ctx context.Context, s *Session, command proto.Command[P, R], params P) error {
	_, err := Call(ctx, s, command, params)
	return err
}

// Later runs work, which may wait, beside its caller.
func Later(work func() error) Awaited {
	outcome := make(later, 1)
	go func() { outcome <- work() }()
	return outcome
}

type later chan error

func (l later) Err(ctx context.Context) error {
	select {
	case err := <-l:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// All waits for the commands in turn and returns the first error.
func All(ctx context.Context, commands ...Awaited) error {
	for _, command := range commands {
		if err := command.Err(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Wait returns the result. Its error is the cause of ctx, the reason that the
// session ended, or Chrome's refusal, which wraps a *cdproto.Error.
func (p Pending[R]) Wait(ctx context.Context) (R, error) {
	var result R
	raw, err := p.await(ctx)
	if err == nil {
		err = json.Unmarshal(raw, &result, chromedp.DefaultUnmarshalOptions)
	}
	return result, err
}

// Err waits as Wait does and drops the result.
func (r *reply) Err(ctx context.Context) error {
	_, err := r.await(ctx)
	return err
}

func (r *reply) await(ctx context.Context) (jsontext.Value, error) {
	if r.err != nil {
		return nil, r.err
	}
	noteWait(ctx, r)
	var reason error
	select {
	case msg := <-r.done:
		return r.open(msg)
	case <-ctx.Done():
		reason = context.Cause(ctx)
	case <-r.session.Done():
		reason = r.session.Err()
	}
	r.session.conn.take(r.id)
	// An answer that came in time counts, whatever happened since.
	select {
	case msg := <-r.done:
		if msg.Error == nil {
			return msg.Result, nil
		}
	default:
	}
	return nil, reason
}

func (r *reply) open(msg *cdproto.Message) (jsontext.Value, error) {
	switch {
	case msg.Error == nil:
		return msg.Result, nil
	case r.session.Err() != nil:
		return nil, r.session.Err()
	case msg.Error.Code == bidi.Unsupported:
		return nil, fault.New(fault.Unsupported, "%s", msg.Error.Message).Then("do without it, or use a Chromium browser that OpenChrome launches")
	}
	return nil, fmt.Errorf("%s: %w", r.method, msg.Error)
}

func (s *Session) send(method string, params any, r *reply) error {
	if err := s.Err(); err != nil {
		return err
	}
	raw, err := json.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	s.conn.enqueue(&cdproto.Message{SessionID: s.id, Method: cdproto.MethodType(method), Params: raw}, r)
	return nil
}
