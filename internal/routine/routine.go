package routine

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/workflows/plan"
)

// Routine is a task that can be done again.
type Routine struct {
	Name       string      `json:"name"`
	Intent     string      `json:"intent"`
	Parameters []Parameter `json:"parameters"`
	Steps      []Step      `json:"steps"`
}

// Parameter is a value that may differ from run to run. One with no Default must be given.
type Parameter struct {
	Name    string         `json:"name"`
	Default jsontext.Value `json:"default,omitzero"`
}

// Step is what a person would call one: an action, and then its check.
type Step struct {
	Text  string      `json:"text"`
	Calls []plan.Step `json:"calls"`
}

// Plan has a group of calls for each step, so that a failure's step number is the routine's.
func (r *Routine) Plan() *plan.Plan {
	p := &plan.Plan{Parameters: map[string]plan.Parameter{}}
	for _, parameter := range r.Parameters {
		p.Parameters[parameter.Name] = plan.Parameter{Default: parameter.Default}
	}
	for _, step := range r.Steps {
		p.Steps = append(p.Steps, plan.Step{Steps: step.Calls})
	}
	return p
}

func invalid(format string, args ...any) *fault.Fault {
	return fault.New(fault.InvalidInput, format, args...)
}

// Check refuses a routine that could not run to its end.
func (r *Routine) Check(tools *registry.Registry) error {
	if len(r.Steps) == 0 {
		return invalid("the routine has no steps")
	}
	for i, step := range r.Steps {
		if f := fault.From((&plan.Plan{Steps: step.Calls}).Check(tools, "")); f != nil {
			return f.Reworded("step %d: %s", i+1, f.Message)
		}
	}
	for _, name := range r.Plan().Inputs() {
		if !slices.Contains(r.ParameterNames(), name) {
			return invalid("${%s} is not under Parameters, and no earlier step saves it", name)
		}
	}
	return r.Plan().Check(tools, "")
}

// ParameterNames are in order.
func (r *Routine) ParameterNames() []string {
	names := make([]string, len(r.Parameters))
	for i, p := range r.Parameters {
		names[i] = p.Name
	}
	return names
}

// Bind gives values their parameters' own names. It refuses a name that is none of them, as the default would run in its place.
func (r *Routine) Bind(given plan.Variables) (plan.Variables, error) {
	bound, names := plan.Variables{}, r.ParameterNames()
	for _, typed := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(names, func(name string) bool { return slug(name, "_") == slug(typed, "_") })
		if i < 0 {
			return nil, invalid("%s has no parameter %.80q; it has %s", r.Name, typed, cmp.Or(strings.Join(names, ", "), "none"))
		} else if bound[names[i]] != nil {
			return nil, invalid("%s is given twice", names[i])
		}
		bound[names[i]] = given[typed]
	}
	return bound, nil
}

// failedStep is the index of the step that a plan's fault names, and of the call in it.
func failedStep(f *fault.Fault) (step, call int, found bool) {
	first, rest, _ := strings.Cut(fmt.Sprint(f.Evidence["step"]), ".")
	step, err := strconv.Atoi(first)
	call, _ = strconv.Atoi(rest)
	return step - 1, call - 1, err == nil
}

// Explain puts a step's own words in a fault of the routine's plan. skipped is how many steps that plan left out at its start.
func (r *Routine) Explain(f *fault.Fault, skipped int) *fault.Fault {
	if f == nil {
		return nil
	}
	step, call, found := failedStep(f)
	if step += skipped; !found || step >= len(r.Steps) {
		return f
	}
	_, why, _ := strings.Cut(f.Message, "): ")
	if calls := r.Steps[step].Calls; call > 0 && call < len(calls) && calls[call].Tool == checkTool {
		why = "it was done, and its check failed: " + why
	}
	return f.Reworded("step %d (%s): %s", step+1, r.Steps[step].Text, why).With("step", step+1)
}

// slug is text as lower-case words with a joint between them.
func slug(text, joint string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(words, joint)
}
