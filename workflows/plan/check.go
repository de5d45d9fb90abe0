package plan

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
)

const (
	mostSteps    = 1000
	deepestSteps = 8
)

var (
	variableName     = regexp.MustCompile(`^[\p{L}_][\p{L}\d_-]*$`)
	handlerCondition = regexp.MustCompile(`^step\d+_(error|empty_result)$`)
)

// Check refuses a plan that could not run to its end. path says where the plan stands in the call.
func (p *Plan) Check(tools *registry.Registry, path string) error {
	c := checker{tools: tools}
	if err := c.steps(p.Steps, path+"steps", 0, false); err != nil {
		return err
	}
	for i, h := range p.ErrorHandlers {
		at := fmt.Sprintf("%serrorHandlers[%d]", path, i)
		if !handlerCondition.MatchString(h.Condition) {
			return invalid("%s.condition is %q", at, h.Condition).Then("write step<order>_error or step<order>_empty_result")
		}
		if err := c.steps(h.Steps, at+".steps", 1, false); err != nil {
			return err
		}
	}
	return nil
}

func invalid(format string, args ...any) *fault.Fault {
	return fault.New(fault.InvalidInput, format, args...)
}

type checker struct {
	tools *registry.Registry
	seen  int
}

func (c *checker) steps(steps []Step, path string, depth int, inLoop bool) error {
	if c.seen += len(steps); c.seen > mostSteps || depth > deepestSteps && len(steps) > 0 {
		return fault.New(fault.TooLarge, "a plan may have %d steps, nested %d deep", mostSteps, deepestSteps)
	}
	for i, s := range steps {
		at := fmt.Sprintf("%s[%d]", path, i)
		if f := fault.From(cmp.Or(s.checkForm(inLoop), c.call(s))); f != nil {
			return f.Reworded("%s: %s", at, f.Message)
		}
		if err := cmp.Or(
			c.steps(s.Steps, at+".steps", depth+1, inLoop || s.isLoop()),
			c.steps(s.Else, at+".else", depth+1, inLoop),
			c.steps(s.rescue(), at+".onError", depth+1, inLoop),
		); err != nil {
			return err
		}
	}
	return nil
}

// checkForm refuses keys that contradict each other, or that would be ignored.
func (s Step) checkForm(inLoop bool) error {
	for _, name := range []string{s.name(), s.AppendTo, s.As} {
		if name != "" && !variableName.MatchString(name) {
			return invalid("%q cannot name a value: use letters, digits, _ and -", name)
		}
	}
	kinds := slices.DeleteFunc([]bool{s.Tool != "", len(s.Steps) > 0, s.Assert != "", s.BreakIf != ""}, func(is bool) bool { return !is })
	switch list := s.ForEach; {
	case s.isLoop() && len(s.Steps) == 0:
		return invalid("a loop takes its body as steps")
	case len(kinds) != 1:
		return invalid("a step needs exactly one of tool, steps, assert and breakIf")
	case len(list) > 0 && list.Kind() != '[' && !isPlaceholder(asText(list)):
		return invalid("forEach must be a list, or ${name} of one")
	case s.BreakIf != "" && !inLoop:
		return invalid("breakIf belongs inside a loop")
	case s.Else != nil && s.If == "":
		return invalid("else needs if")
	case s.As != "" && len(list) == 0, s.Max > 0 && !s.isLoop():
		return invalid("as belongs to forEach, and max to a loop")
	case len(s.Args) > 0 && s.Tool == "":
		return invalid("args belong to a tool")
	case s.keepsValue() && s.Assert+s.BreakIf != "":
		return invalid("assert and breakIf have no value to keep")
	}
	return nil
}

func (c *checker) call(s Step) error {
	if s.Tool == "" {
		return nil
	}
	tool, err := c.tools.Find(s.Tool)
	if err != nil {
		return err
	}
	if tool.Alone {
		return invalid("%s asks the user, and cannot be a step", s.Tool)
	}
	if tool.Orchestrates {
		return invalid("%s cannot be a step", s.Tool)
	}
	return cmp.Or(tool.Check(s.Args), tool.CheckSecrets(s.Args), c.tools.Refuses(tool))
}

// checkSecrets refuses a plan that would get as far as a secret only to find that there is none of that name.
func (r *runner) checkSecrets() (err error) {
	r.plan.eachStep(func(s Step) {
		if s.Tool == "fill_form" || s.Tool == "form_input" {
			eachString((&filler{Variables: r.variables}).fill(s.Tool, s.Args), func(text string) {
				if _, refusal := r.tools.Secrets.Referred(text); !placeholder.MatchString(text) {
					err = cmp.Or(err, refusal)
				}
			})
		}
	})
	return err
}

func (p *Plan) eachStep(visit func(Step)) {
	eachOf(p.Steps, visit)
	for _, h := range p.ErrorHandlers {
		eachOf(h.Steps, visit)
	}
}

func eachOf(steps []Step, visit func(Step)) {
	for _, s := range steps {
		visit(s)
		eachOf(slices.Concat(s.Steps, s.Else, s.rescue()), visit)
	}
}
