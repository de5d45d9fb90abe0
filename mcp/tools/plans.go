package tools

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/workflows/plan"
)

type planArgs struct {
	Steps      []plan.Step    `json:"steps,omitempty" help:"also: appendTo, if, assert, breakIf (JS), onError (steps); loops: forEach (list; ${item}), while or until (JS) with steps"`
	PlanID     string         `json:"planId,omitempty"`
	TabID      string         `json:"tabId,omitempty"`
	Params     plan.Variables `json:"params,omitempty"`
	SavePlanAs string         `json:"savePlanAs,omitempty"`

	Description     string         `json:"description,omitempty" listed:"no" help:"of the plan that savePlanAs saves"`
	ErrorHandlers   []plan.Handler `json:"errorHandlers,omitempty" listed:"no"`
	SuccessCriteria *plan.Criteria `json:"successCriteria,omitempty" listed:"no"`
	WorkerID        string         `json:"workerId,omitempty" listed:"no" help:"where a first navigate opens its tab"`
	Path            string         `json:"path,omitempty" listed:"no" help:"write the saved values to this file"`
	Overwrite       bool           `json:"overwrite,omitempty" listed:"no" help:"replace the file at path, and the plan that savePlanAs names"`
	TimeoutMs       int            `json:"timeoutMs,omitempty" listed:"no" min:"1" help:"of the whole plan; default 10 minutes"`
}

const planTimeout = 10 * time.Minute

func planTools() []*registry.Tool {
	return []*registry.Tool{
		registry.New(registry.Spec{
			Name: "execute_plan", Browses: true, Destructive: true, Orchestrates: true, Description: "Run many tool calls in one tab, stopping at the first failure.",
		}, executePlan),
		registry.New(registry.Spec{Name: "plans", Destructive: true, Orchestrates: true, Description: "Manage saved plans."}, managePlans),
	}
}

func (a planArgs) file() toFile { return toFile{a.Path, a.Overwrite} }

// plan makes every check that needs no browser.
func (a planArgs) plan(call *registry.Call) (*plan.Plan, error) {
	if (len(a.Steps) == 0) == (a.PlanID == "") {
		return nil, fault.New(fault.InvalidInput, "give one of steps and planId")
	}
	p, err := work{steps: a.Steps, planID: a.PlanID}.plan(call, "", 0)
	if err != nil {
		return nil, err
	}
	p.Description, p.SuccessCriteria = cmp.Or(a.Description, p.Description), *cmp.Or(a.SuccessCriteria, &p.SuccessCriteria)
	// A saved plan that the call changes is another plan, and does not count towards its statistics.
	p.Shelved = p.Shelved && a.ErrorHandlers == nil && a.SuccessCriteria == nil
	if a.ErrorHandlers != nil {
		p.ErrorHandlers = a.ErrorHandlers
		err = p.Check(call.Registry, "")
	}
	if a.SavePlanAs != "" {
		err = cmp.Or(err, canSave(call, a.SavePlanAs, p, a.Overwrite))
	}
	return p, cmp.Or(err, p.CheckParams(a.Params), a.file().check(call))
}

func executePlan(ctx context.Context, call *registry.Call, a planArgs) (registry.Result, error) {
	p, err := a.plan(call)
	if err != nil {
		return registry.Result{}, err
	}
	own := &registry.OwnTab{Worker: a.WorkerID}
	// A plan that starts in the session's only tab stays in it.
	if tab, err := call.Tab(ctx, a.TabID); err != nil && a.TabID != "" {
		return registry.Result{}, err
	} else if err == nil && (a.TabID != "" || !p.OpensTab()) {
		own.ID = tab.ID()
	}
	limit := cmp.Or(milliseconds(a.TimeoutMs), planTimeout)
	limited, cancel := context.WithTimeoutCause(ctx, limit, fault.New(fault.Timeout, "the plan did not finish within %s", limit))
	defer cancel()
	outcome := p.Run(limited, call.Registry, registry.Caller{Session: call.Session, Own: own, Progress: call.Progress}, a.Params)

	if own.ID != a.TabID {
		call.Mention("tabId", own.ID)
	}
	// The steps have run, so a file that cannot be written does not fail them.
	if a.SavePlanAs != "" && outcome.Fault != nil {
		call.Mention("notSaved", "only a plan that succeeds is saved")
	} else if a.SavePlanAs != "" {
		if _, err := plans(call).Save(a.SavePlanAs, p, a.Overwrite); err != nil {
			call.Mention("notSaved", fault.From(err).Message)
		} else if a.SavePlanAs != a.PlanID {
			p.Count(ctx, call.Registry, a.SavePlanAs, outcome)
		}
	}
	return planReply(call, outcome, a.file())
}

func planReply(call *registry.Call, o plan.Outcome, file toFile) (registry.Result, error) {
	shown := registry.Result{Images: o.Last.Images}
	if !o.LastKept {
		shown.View = o.Last.View
	}
	if o.Fault == nil {
		shown.Data = registry.Fields{"status": "SUCCESS", "durationMs": o.Duration.Milliseconds()}
		if line := o.Last.Line(); !o.LastKept && string(line) != "{}" {
			o.Withdraw()
			call.Mention("last", line)
		}
	}
	call.Mention("stepsExecuted", o.Executed)
	if o.Handled > 0 {
		call.Mention("failuresHandled", o.Handled)
	}
	if trail, earlier := o.Trail(); len(trail) > 0 {
		if call.Mention("steps", trail); earlier > 0 {
			call.Mention("stepsNotShown", earlier)
		}
	}
	mentionSaved(call, o, file)
	if o.Fault != nil {
		return shown, o.Fault
	}
	return shown, nil
}

// mentionSaved shares the reply's room among the saved values, so that a large one does not push out the small ones.
func mentionSaved(call *registry.Call, o plan.Outcome, file toFile) {
	if file.Path != "" && o.Value() != nil {
		written, err := file.save(call, append(o.Value(), '\n'))
		if err == nil {
			call.Mention("data", written.Data)
			return
		}
		call.Mention("notWritten", fault.From(err).Message)
	}
	if o.Saved = o.Shown(); len(o.Saved) == 0 {
		return
	}
	names := slices.SortedFunc(maps.Keys(o.Saved), func(a, b string) int { return len(o.Saved[a]) - len(o.Saved[b]) })
	data, cuts, room := plan.Variables{}, map[string]string{}, 2*defaultResultTokens
	for i, name := range names {
		value, cut := startOf(o.Saved[name], room/(len(names)-i))
		if data[name], room = value, room-page.EstimateTokens(string(value)); cut != "" {
			cuts[name] = cut + "; path would keep all"
		}
	}
	if call.Mention("data", data); len(cuts) > 0 {
		call.Mention("cut", cuts)
	}
}

// startOf cuts a value to a number of tokens, a list between its items.
func startOf(value jsontext.Value, tokens int) (start jsontext.Value, cut string) {
	fits := page.WithinTokens(string(value), tokens)
	if len(fits) == len(value) || string(value) == "[]" {
		return value, ""
	}
	var items []jsontext.Value
	if registry.Unmarshal(value, &items) == nil && len(items) > 0 && len(items[0]) < len(fits) {
		n := countWithin(items, tokens)
		return registry.JSON(items[:n]), fmt.Sprintf("%d of %d items", n, len(items))
	}
	var text string
	if registry.Unmarshal(value, &text) == nil {
		fits = page.WithinTokens(text, tokens*9/10)
	}
	return registry.JSON(fits), fmt.Sprintf("the start of %d bytes", len(value))
}

// countWithin is how many of the items fit in a number of tokens.
func countWithin(items []jsontext.Value, tokens int) int {
	for i, item := range items {
		if tokens -= page.EstimateTokens(string(item)); tokens < 0 {
			return i
		}
	}
	return len(items)
}
