package routine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/jsontext"
	"maps"
	"slices"
	"strings"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/workflows/plan"
)

// Mender finds, in the tab as it is, the element that a step means. It returns nil if there is none.
type Mender func(ctx context.Context, tabID, step string) (*page.Clues, error)

const mostRepairs = 5

// Replay runs a routine in the caller's own tab. With a mender, a step that cannot find its element is repaired and the
// rest goes on. If that ends well, the repairs are offered on the shelf.
func (s Shelf) Replay(ctx context.Context, r *Routine, tools *registry.Registry, caller registry.Caller, params plan.Variables, mend Mender) (plan.Outcome, []Repair) {
	var repairs []Repair
	var whole plan.Outcome
	saved := plan.Variables{}
	for from := 0; ; {
		p, values := r.Plan(), plan.Variables{}
		maps.Copy(values, params)
		maps.Copy(values, saved)
		p.Steps = p.Steps[from:]
		o := p.Run(ctx, tools, caller, values)
		maps.Copy(saved, o.Saved)
		o.Saved, o.Executed, o.Duration = saved, o.Executed+whole.Executed, o.Duration+whole.Duration
		whole = o
		if whole.Fault = r.Explain(o.Fault, from); o.Fault == nil {
			if len(repairs) > 0 && s.offer(r.Name, repairs) != nil {
				tools.Log.Warn("the repair could not be kept", "routine", r.Name)
			}
			return whole, repairs
		}
		// Only a step that found nothing to act on has certainly not been done.
		step, call, found := failedStep(o.Fault)
		if from += step; mend == nil || !found || call != 0 || len(repairs) == mostRepairs || !fault.Is(o.Fault, fault.NoMatch, fault.Ambiguous) ||
			slices.ContainsFunc(repairs, func(earlier Repair) bool { return earlier.Step == from+1 }) {
			return whole, repairs
		}
		repair, err := r.repair(ctx, from, cmp.Or(tabOf(r.Steps[from].Calls[0], saved), caller.Own.ID), mend)
		if err != nil {
			whole.Fault = whole.Fault.With("notRepaired", fault.From(err).Message)
			return whole, repairs
		}
		repairs = append(repairs, repair)
	}
}

// tabOf is the tab that a call names by a saved value, or "".
func tabOf(call plan.Step, saved plan.Variables) (id string) {
	var args arguments
	_ = registry.Unmarshal(call.Args, &args)
	return saved.Text(strings.Trim(args.TabID, "${}"))
}

// repair changes what the element is called. Which row is meant is the person's choice, and stays.
func (r *Routine) repair(ctx context.Context, step int, tabID string, mend Mender) (Repair, error) {
	call := &r.Steps[step].Calls[0]
	var args struct {
		Like jsontext.Value `json:"like"`
	}
	var was page.Clues
	if registry.Unmarshal(call.Args, &args) != nil || registry.Unmarshal(args.Like, &was) != nil || strings.Contains(was.Name, "${") {
		return Repair{}, invalid("the step does not name its element in fixed words")
	}
	now, err := mend(ctx, tabID, r.Steps[step].Text)
	if err != nil || now == nil {
		return Repair{}, cmp.Or(err, error(invalid("the model found no such element either")))
	}
	now.Name, now.Section, now.Within, now.Rule, now.At = inert(now.Name), inert(now.Section), was.Within, was.Rule, was.At
	if was.Within != "" || was.Pick != "" {
		now.TestID, now.Href, now.Selector = "", "", ""
	}
	if was.Pick != "" && was.Name == "" {
		now.Name = ""
	}
	repair := Repair{Step: step + 1, Was: registry.JSON(*call)}
	call.Args = bytes.Replace(call.Args, args.Like, registry.JSON(now), 1)
	repair.Now = registry.JSON(*call)
	return repair, nil
}
