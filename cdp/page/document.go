package page

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/fault"
)

// errDocumentGone fails a call into a document that the frame has left.
var errDocumentGone = fault.New(fault.StaleRef, "the page navigated away").Then("read the page again")

// document is one load of a frame.
type document struct {
	frame   *frame
	session *cdp.Session

	// Page.mu guards these.
	url                  string
	loader               proto.LoaderID
	parsed, loaded, gone bool
	// unreachable marks the browser's own error page.
	unreachable bool

	// preloaded is set if the browser gave the document the engine's source.
	preloaded bool
	// These are made on first use: most documents are never read.
	world  once[runtime.ExecutionContextID]
	engine once[runtime.RemoteObjectID]
	node   once[runtime.RemoteObjectID]

	// Only the running operation uses these.
	view   wholeView
	hidden hiddenState
}

// engineCall is a command on its way to the engine.
type engineCall struct {
	pending cdp.Pending[runtime.CallFunctionOnResult]
	err     error
}

// send starts commands[name](...args) in the document's engine. An argument is
// sent as JSON, but a runtime.RemoteObjectID of the isolated world as that object.
func (d *document) send(ctx context.Context, name string, args ...any) engineCall {
	return d.invoke(ctx, true, name, args)
}

// call is send, waited for. It decodes what the command returns into result, unless that is nil.
func (d *document) call(ctx context.Context, result any, name string, args ...any) error {
	return d.send(ctx, name, args...).wait(ctx, result)
}

// handle is call for a command that returns a node, for CDP methods that take an object id.
func (d *document) handle(ctx context.Context, name string, args ...any) (runtime.RemoteObjectID, error) {
	object, err := d.invoke(ctx, false, name, args).object(ctx)
	if err != nil {
		return "", err
	}
	return object.ObjectID, nil
}

func (d *document) invoke(ctx context.Context, byValue bool, name string, args []any) engineCall {
	engine, err := d.installEngine(ctx)
	if err = cmp.Or(err, d.open()); err != nil {
		return engineCall{err: err}
	}
	arguments, err := callArguments(append([]any{name}, args...)...)
	if err != nil {
		return engineCall{err: err}
	}
	return engineCall{pending: cdp.Send(d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "function(name,...args){return this[name](...args)}",
		ObjectID:            engine, Arguments: arguments, ReturnByValue: &byValue, AwaitPromise: new(true),
	})}
}

func (c engineCall) object(ctx context.Context) (*runtime.RemoteObject, error) {
	if c.err != nil {
		return nil, c.err
	}
	return returned(c.pending.Wait(ctx))
}

func (c engineCall) wait(ctx context.Context, result any) error {
	object, err := c.object(ctx)
	if err != nil {
		return err
	}
	return decode(object, result)
}

func decode(object *runtime.RemoteObject, result any) error {
	if result == nil || len(object.Value) == 0 {
		return nil
	}
	return json.Unmarshal(object.Value, result, chromedp.DefaultUnmarshalOptions)
}

func callArguments(values ...any) ([]*runtime.CallArgument, error) {
	arguments := make([]*runtime.CallArgument, len(values))
	for i, value := range values {
		if id, ok := value.(runtime.RemoteObjectID); ok {
			arguments[i] = &runtime.CallArgument{ObjectID: id}
			continue
		}
		raw, err := json.Marshal(value, chromedp.DefaultMarshalOptions)
		if err != nil {
			return nil, err
		}
		arguments[i] = &runtime.CallArgument{Value: raw}
	}
	return arguments, nil
}

// returned opens the result of one of our own scripts, where a throw is our bug.
func returned(result runtime.CallFunctionOnResult, err error) (*runtime.RemoteObject, error) {
	if err != nil {
		return nil, goneIfLeft(err)
	}
	if result.ExceptionDetails != nil {
		return nil, fmt.Errorf("the page engine threw: %s", describeThrow(result.ExceptionDetails))
	}
	return result.Result, nil
}

// Chrome has one error code for all of these, so their wording is all there is to go by.
var leftDocument = []string{
	"Cannot find context", "Execution context was destroyed", "Inspected target navigated or closed",
	"No frame for given id", "Could not find object with given id", "Cannot find default execution context",
}

func goneIfLeft(err error) error {
	if refusal, ok := errors.AsType[*cdproto.Error](err); ok {
		for _, wording := range leftDocument {
			if strings.Contains(refusal.Message, wording) {
				return errDocumentGone
			}
		}
	}
	return err
}

// inMainDocument runs a look at the page, and looks again if a navigation cut it short.
func (p *Page) inMainDocument(ctx context.Context, look func(*document) error) error {
	for {
		d := p.mainDocument()
		if err := look(d); !errors.Is(err, errDocumentGone) {
			return err
		}
		if err := p.await(ctx, func() bool { return d.gone && p.main.document.parsed }); err != nil {
			return err
		}
	}
}
