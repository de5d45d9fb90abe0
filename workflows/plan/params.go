package plan

import (
	"maps"
	"slices"
	"strings"
)

// CheckParams refuses, before any step runs, a placeholder that nothing will
// give a value: typing "${name}" into a form is never what was meant.
func (p *Plan) CheckParams(params Variables) error {
	for _, name := range p.Inputs() {
		if _, given := params[name]; !given && len(p.Parameters[name].Default) == 0 {
			return invalid("params.%s is required: the plan uses it, and no earlier step saves it", name)
		}
	}
	return nil
}

// Inputs are the names that the plan uses before any step has saved them, and its parameters that have a default.
func (p *Plan) Inputs() []string {
	u := usage{plan: p, saved: map[string]bool{"tabId": true}, needed: map[string]bool{}}
	// The plan's own handlers may save a name at any step.
	for _, h := range p.ErrorHandlers {
		eachOf(h.Steps, u.save)
	}
	u.steps(p.Steps, nil)
	for _, h := range p.ErrorHandlers {
		u.steps(h.Steps, []string{"error"})
	}
	for name, parameter := range p.Parameters {
		if len(parameter.Default) > 0 || !p.KeepUnknown && parameter.Source == "" && name != "tabId" {
			u.needed[name] = true
		}
	}
	u.use(p.SuccessCriteria.RequiredFields, nil)
	return slices.Sorted(maps.Keys(u.needed))
}

type usage struct {
	plan          *Plan
	saved, needed map[string]bool
}

// steps follows the order of running. bound are the names that the enclosing loops and handlers give.
func (u usage) steps(steps []Step, bound []string) {
	for _, s := range steps {
		f := u.plan.filler(nil)
		f.fill(s.Tool, s.Args)
		f.fill("", s.ForEach)
		f.script(string(s.If + "\n;" + s.Assert + "\n;" + s.BreakIf))
		u.use(f.missing, bound)
		inner := bound
		if s.isLoop() {
			inner = append(slices.Clip(bound), "index")
			if len(s.ForEach) > 0 {
				inner = append(inner, s.item())
			}
			// A round may use what the round before it saved.
			eachOf(s.Steps, u.save)
			f = u.plan.filler(nil)
			f.script(string(s.While + "\n;" + s.Until))
			u.use(f.missing, inner)
		}
		u.steps(slices.Concat(s.Steps, s.Else), inner)
		u.steps(s.rescue(), append(slices.Clip(bound), "error"))
		u.save(s)
	}
}

func (u usage) save(s Step) { u.saved[s.name()], u.saved[s.AppendTo] = true, true }

func (u usage) use(paths, bound []string) {
	for _, path := range paths {
		if name, _, _ := strings.Cut(path, "."); !u.saved[name] && !slices.Contains(bound, name) {
			u.needed[name] = true
		}
	}
}
