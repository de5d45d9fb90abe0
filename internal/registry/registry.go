package registry

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"maps"
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/consent"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/policy"
	"github.com/openchrome/openchrome/internal/store"
	"github.com/openchrome/openchrome/internal/vault"
)

// Registry holds the tools, and what every call of one may use.
type Registry struct {
	Settings *config.Settings
	Log      hclog.Logger
	Roots    files.Roots
	Tools    []*Tool
	Secrets  *vault.Vault
	Store    *store.Store
	// Windowless is set when no person can see the browser.
	Windowless bool
	// Access is the client that Roots, Store and Settings are set for: see For.
	Access *policy.Access
	// Recorders are added before the first call.
	Recorders []Recorder

	pinned bool
}

// Caller is who makes a call.
type Caller struct {
	Session *actors.Session
	// Unnamed is the session of a client's call that names none, in place of the default one.
	Unnamed string
	// Own is the tab that a plan's or job's steps mean when they name none. It is nil for a client's own call.
	Own *OwnTab
	// Params is what scripts see as params.
	Params jsontext.Value
	// Unseen is set when nobody will read the reply's view, so that it need not be made.
	Unseen bool
	// Hasty is set when the reply is not to wait for the page to settle.
	Hasty bool
	// Progress, if not nil, tells the client how far a long call has got.
	Progress func(done, total int, message string)
	// CanAsk is set when the client can put a question to its user, and Answer when it has. No argument of a call can set either.
	CanAsk bool
	Answer *Answer
}

// Answer is the person's, to the consent.Question with that ID.
type Answer struct {
	ID     string
	Choice int
}

// OwnTab is a plan's or job's tab. Its first navigate fills in ID, opening the tab in Worker.
type OwnTab struct{ ID, Worker string }

// Call is one call on its way.
type Call struct {
	Caller
	*Registry
	Spec Spec
	// Move, if not nil, takes the tab to another browser before On's work.
	Move *actors.Move

	question *consent.Question
	args     map[string]jsontext.Value
	asides   Fields
	visit    visit
}

// Mention adds a key to the reply's first line, whether the call succeeds or not.
func (c *Call) Mention(key string, value any) {
	if c.asides == nil {
		c.asides = Fields{}
	}
	c.asides[key] = value
}

// Given are the arguments as the caller wrote them.
func (c *Call) Given() map[string]jsontext.Value { return maps.Clone(c.args) }

// Unmention takes a key back.
func (c *Call) Unmention(key string) { delete(c.asides, key) }

// PutToClient has a client that CanAsk do so, in place of showing the reply.
func (c *Call) PutToClient(q consent.Question) { c.question = &q }

// Find returns the tool of that name.
func (r *Registry) Find(name string) (*Tool, error) {
	if i := slices.IndexFunc(r.Tools, func(t *Tool) bool { return t.Name == name }); i >= 0 {
		return r.Tools[i], nil
	}
	return nil, fault.New(fault.InvalidInput, "there is no tool %q", name).Then("call expand_tools for the list")
}

// Serve runs a client's own call, which is the one that the rate limit and the global breaker count.
func (r *Registry) Serve(ctx context.Context, client *actors.Client, caller Caller, name string, rawArgs []byte) Reply {
	if limit := r.Settings.MaxRequestBytes; len(rawArgs) > limit {
		return failed(fault.New(fault.TooLarge, "the arguments take %d bytes, and the limit is %d", len(rawArgs), limit).
			Then("send less at a time, or raise --max-request-bytes"))
	}
	return r.For(client.Access).call(ctx, caller, name, rawArgs, client)
}

// Step runs a call on behalf of a plan or job. Its text arguments may stand for numbers, as they come from templates.
func (r *Registry) Step(ctx context.Context, caller Caller, name string, rawArgs []byte) Reply {
	return r.For(caller.Session.Access()).call(ctx, caller, name, rawArgs, nil)
}

func (r *Registry) call(ctx context.Context, caller Caller, name string, rawArgs []byte, client *actors.Client) (reply Reply) {
	tool, err := r.Find(name)
	if err != nil {
		return failed(err)
	}
	call := &Call{Caller: caller, Registry: r, Spec: tool.Spec}
	if call.args, err = members(rawArgs, "arguments"); err != nil {
		return failed(err)
	}
	sessionName, err := call.takeSessionName()
	if err != nil {
		return failed(err)
	}
	recorded := call.record(sessionName, client == nil)
	defer func() { recorded(reply) }()
	args, err := tool.bind(call.args, binder{loose: client == nil})
	if err = cmp.Or(err, tool.CheckSecrets(rawArgs)); err != nil {
		if client != nil {
			if session, refusal := client.Session(ctx, sessionName); refusal == nil {
				call.Session = session
				return call.guide(ctx, failed(err))
			}
		}
		return failed(err)
	}
	if varying, ok := args.(Varying); ok {
		varying.Vary(&call.Spec)
	}
	if !call.Spec.Orchestrates {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.Settings.CallTimeout,
			fault.New(fault.Timeout, "the call did not finish within %s", r.Settings.CallTimeout).Then("read the page to see how far it got"))
		defer cancel()
	}

	if r.Log.IsDebug() {
		var trips *cdp.RoundTrips
		ctx, trips = cdp.CountRoundTrips(ctx)
		defer func() { r.Log.Debug("call", "tool", name, "failed", reply.Fault != nil, "roundTrips", trips.Count()) }()
	}

	var result Result
	run := func() error {
		return actors.Contain(r.Log, func() (err error) {
			result, err = tool.run(ctx, call, args)
			return err
		})
	}
	guided := false
	if client == nil {
		if err = call.permitted(); err == nil {
			err = run()
		}
	} else if call.Session, err = client.Session(ctx, sessionName); err == nil {
		err, guided = call.admit(run), true
	}
	reply = Reply{Result: result, Fault: fault.From(err), Asides: call.asides, Question: call.question}
	if guided && reply.Question == nil {
		reply = call.guide(ctx, reply)
	}
	return r.scrubbed(reply)
}

// admit runs a client's call behind the rate limit, the policy and the session's breaker.
func (c *Call) admit(run func() error) (err error) {
	done, err := c.Session.Admit()
	if err != nil {
		return err
	}
	defer done()
	if err := c.permitted(); err != nil {
		return err
	}
	if c.Spec.Acts {
		outcome, refusal := c.Session.Breaker().Admit()
		if refusal != nil {
			return refusal
		}
		defer func() { outcome(err) }()
	}
	if err = run(); err == nil && c.Spec.Leaves {
		c.Session.Breaker().Navigated()
	}
	return err
}

func failed(err error) Reply { return Reply{Fault: fault.From(err)} }
