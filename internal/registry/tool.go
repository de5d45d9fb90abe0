package registry

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/learn"
)

// Spec is what the call path and clients need to know of a tool.
type Spec struct {
	Name, Description string
	// Core tools are those that --tools core lists.
	Core bool
	// ReadOnly tools change nothing, so they are repeated unseen after a crash.
	ReadOnly bool
	// Destructive tools may lose or overwrite something, or act in the user's name.
	Destructive bool
	// Acts marks an action on an element: its failures count towards the breakers.
	Acts bool
	// Leaves marks a tool that loads another page. It gets through to a hung tab, and resets the breakers.
	Leaves bool
	// MindsDialogs marks a tool that runs while a dialog is open, and is not ended by one.
	MindsDialogs bool
	// Patient tools may keep the page busy for long without that counting as a hang.
	Patient bool
	// Pageless tools still run on a tab whose page cannot be restored.
	Pageless bool
	// Orchestrates marks a tool that runs other tools. It cannot be a step, and sets its own deadline.
	Orchestrates bool
	// Alone marks a tool that asks the person. It cannot be a step either.
	Alone bool
	// ListedIf, if set, says under which settings the tool is listed.
	ListedIf func(*config.Settings) bool
	// Browses marks a tool that only opens, moves through or closes pages, or runs steps, which are judged one by one.
	Browses bool
	// Scripts marks a tool that runs the caller's JavaScript.
	Scripts bool
	// RemoteOnly tools are listed for remote clients alone.
	RemoteOnly bool
	// TakesSecrets marks a tool that understands ${SECRET:name}.
	TakesSecrets bool
}

// Tool is a declared tool.
type Tool struct {
	Spec
	args reflect.Type
	run  func(context.Context, *Call, any) (Result, error)
}

// New declares a tool whose arguments are the struct A.
func New[A any](spec Spec, handle func(context.Context, *Call, A) (Result, error)) *Tool {
	return &Tool{Spec: spec, args: reflect.TypeFor[A](), run: func(ctx context.Context, call *Call, args any) (Result, error) {
		return handle(ctx, call, args.(A))
	}}
}

// InTab is embedded in the arguments of a tool that works on one tab.
type InTab struct {
	TabID string `json:"tabId,omitempty" listed:"required"`
}

func (a InTab) tab() string { return a.TabID }

// TabArgs are arguments that embed InTab.
type TabArgs interface{ tab() string }

// OnPage declares a tool that has its tab's page to itself while it runs.
func OnPage[A TabArgs](spec Spec, handle func(context.Context, *Call, *page.Page, A) (Result, error)) *Tool {
	return New(spec, func(ctx context.Context, call *Call, args A) (Result, error) {
		tab, err := call.Tab(ctx, args.tab())
		if err != nil {
			return Result{}, err
		}
		return call.On(ctx, tab, func(ctx context.Context, p *page.Page) (Result, error) { return handle(ctx, call, p, args) })
	})
}

// Varying is implemented by the arguments of a tool whose actions differ in kind, as a screenshot and a click do.
type Varying interface{ Vary(*Spec) }

// Tab returns the tab with that id. Without one, it is the caller's own tab, or else the session's only one.
func (c *Call) Tab(ctx context.Context, id string) (*actors.Tab, error) {
	if id == "" && c.Own != nil && c.Own.ID != "" {
		id = c.Own.ID
	}
	return c.Session.Tab(ctx, id)
}

// On runs work in the tab's turn, as the call's Spec describes it.
func (c *Call) On(ctx context.Context, tab *actors.Tab, work func(context.Context, *page.Page) (Result, error)) (result Result, err error) {
	op := actors.Op{
		Repeatable: c.Spec.ReadOnly || c.Spec.Leaves, Leaves: c.Spec.Leaves, MindsDialogs: c.Spec.MindsDialogs, Patient: c.Spec.Patient, Pageless: c.Spec.Pageless,
		Move: c.Move,
		Run: func(ctx context.Context, p *page.Page) (err error) {
			if c.Spec.Acts {
				ctx = page.WithStrategies(ctx, learn.Strategies{Store: c.Store, Log: c.Log})
			}
			if c.Hasty {
				ctx = page.WithoutSettling(ctx)
			}
			before := p.Memory.Place().URL
			if !p.Grants.Allows(before) {
				before = ""
			}
			result, err = work(ctx, p)
			c.visit = visit{tab.ID(), before, p.Memory.Place().URL}
			return err
		},
	}
	c.visit.tab = tab.ID()
	if c.Spec.Acts {
		op.Element = c.element()
	}
	aside, err := tab.Do(ctx, op)
	if grants := tab.Grants(); grants != nil && err != nil {
		// What was read before the refusal may be of the very page that is refused.
		if fault.Is(err, fault.NeedsPermission, fault.BlockedOrigin) {
			result = Result{}
		}
		if !grants.Allows(c.visit.after) {
			c.visit.after = c.visit.before
		}
	}
	for key, values := range aside.Notes {
		c.Mention(key, values)
	}
	if aside.Login != nil {
		c.Mention("login", aside.Login)
	}
	if aside.Restored != nil {
		c.Mention("restored", aside.Restored)
	}
	return result, err
}

// element is the breakers' key: how the call names what it acts on.
func (c *Call) element() string {
	var key strings.Builder
	for _, name := range []string{"ref", "selector", "query", "role", "coordinate", "sourceSelector"} {
		key.WriteString(string(c.args[name]))
	}
	var fields map[string]jsontext.Value
	_ = Unmarshal(c.args["fields"], &fields)
	key.WriteString(strings.Join(slices.Sorted(maps.Keys(fields)), "\x00"))
	return cmp.Or(key.String(), c.Spec.Name)
}
