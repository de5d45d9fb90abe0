package routine

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/recording"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/vault"
	"github.com/openchrome/openchrome/workflows/plan"
)

// Choices are the person's, about one trace. Acts are named by their Index.
type Choices struct {
	Name string
	// Answers has an option's id for each question.
	Answers map[string]string
	// Skip are acts to leave out.
	Skip []int
}

// Compiled is a routine or else, while any has no answer, only the questions.
type Compiled struct {
	Routine   *Routine
	Questions []Question
	// Secrets are those that it needs, each with the origin of its field.
	Secrets map[string]string
}

type compiler struct {
	Compiled
	Choices
	// typed has the parameter of each value, in lower case.
	typed map[string]string
	// variable are texts that another run will not see.
	variable []string
	// tabs has how each tab after the first is named in a call.
	tabs map[string]string
}

// Compile needs no browser and no model.
func Compile(t recording.Trace, choices Choices) (Compiled, error) {
	c := &compiler{Choices: choices, typed: map[string]string{}, tabs: map[string]string{}}
	c.Routine, c.Secrets = &Routine{Name: Name(c.Name), Intent: strings.TrimSpace(t.Intent)}, map[string]string{}
	acts := slices.DeleteFunc(Fold(t), func(a Act) bool { return slices.Contains(c.Skip, a.Index) })
	if t.Full {
		return Compiled{}, invalid("the recording ran past its limit, and its end is missing").Then("record the task in parts")
	} else if len(acts) == 0 || acts[0].Kind != page.DeedNavigate {
		return Compiled{}, invalid("a routine starts by opening a page, and this recording does not")
	}
	c.tabs[acts[0].Tab] = ""
	for i := range acts {
		if err := c.add(&acts[i], acts[i+1:]); err != nil {
			return Compiled{}, err
		}
	}
	if slices.ContainsFunc(c.Questions, func(q Question) bool { return q.Answer == "" }) {
		c.Routine = nil
	}
	return c.Compiled, nil
}

// arguments keep their order in the file.
type arguments struct {
	TabID     string         `json:"tabId,omitempty"`
	URL       string         `json:"url,omitempty"`
	Like      *page.Clues    `json:"like,omitzero"`
	Action    string         `json:"action,omitempty"`
	Type      string         `json:"type,omitempty"`
	Value     any            `json:"value,omitzero"`
	Text      string         `json:"text,omitempty"`
	FilePaths []string       `json:"filePaths,omitempty"`
	Rows      string         `json:"rows,omitempty"`
	Fields    map[string]any `json:"fields,omitempty"`
	Timeout   int            `json:"timeout,omitzero"`
}

func (c *compiler) add(a *Act, later []Act) (err error) {
	tab, known := c.tabs[a.Tab]
	call, args := plan.Step{}, arguments{TabID: tab}
	if !known && a.Kind != page.DeedNavigate {
		return invalid("%s is in a tab that no step opens", a.Words()).Then("keep the step that opens it, or leave this one out too")
	}
	if a.Clues != nil {
		if args.Like, err = c.element(a); err != nil {
			return err
		}
	}
	value := ""
	switch a.Kind {
	case page.DeedNavigate:
		if call.Tool, args.URL = "navigate", strings.ReplaceAll(a.URL, "${", "%24%7B"); !known {
			call.Tool = "tabs_create"
			c.keepTab(&call, a.Tab, "tabId", "")
		}
	case page.DeedFill:
		value = c.filling(a)
		call.Tool, args.Value = "form_input", value
	case page.DeedToggle, page.DeedChoose:
		call.Tool, args.Value = "form_input", a.Values[0]
	case page.DeedUpload:
		for range a.Values {
			args.FilePaths = append(args.FilePaths, c.parameter(cmp.Or(a.Clues.Name, "file"), nil))
		}
		call.Tool, value, c.variable = "file_upload", strings.Join(args.FilePaths, ", "), append(c.variable, a.Values...)
	case page.DeedKey:
		call.Tool, args.Action, args.Text = "computer", "key", a.Values[0]
	case page.DeedDialog:
		if call.Tool, args.Action = "dialog", a.Values[0]; a.Values[1] != "" {
			args.Text = c.parameter("answer", a.Values[1])
		}
	case page.DeedMark:
		call = c.reading(a.Mark, &args)
	case page.DeedCall:
		call = plan.Step{Tool: a.Values[0], SaveAs: c.unused("result")}
	default:
		if call.Tool = "interact"; a.twice {
			args.Action = "double_click"
		}
	}
	if call.Args = registry.JSON(args); a.Kind == page.DeedCall {
		call.Args = registry.Extend(jsontext.Value(a.Values[1]), map[bool]registry.Fields{true: {"tabId": tab}}[tab != ""])
	}
	if a.opens != "" && slices.ContainsFunc(later, func(l Act) bool { return l.Tab == a.opens }) {
		c.keepTab(&call, a.opens, "popups", ".0")
	}
	step := Step{Text: wordsFor(a, args.Like, value), Calls: []plan.Step{call}}
	// A dialog is in the way of any check, and is one itself.
	if len(later) == 0 || later[0].Kind != page.DeedDialog {
		c.check(&step, a, later)
	}
	c.Routine.Steps = append(c.Routine.Steps, step)
	return nil
}

// keepTab saves the id of a new tab, which the call's reply has under key.
func (c *compiler) keepTab(call *plan.Step, tab, key, path string) {
	call.SaveAs, call.ParseResult = fmt.Sprint("_tab", len(c.tabs)+1), &plan.ParseResult{ExtractField: key}
	c.tabs[tab] = "${" + call.SaveAs + path + "}"
}

func (c *compiler) reading(m *page.Mark, args *arguments) plan.Step {
	call := plan.Step{Tool: "extract", SaveAs: c.unused(m.Name)}
	if args.Rows = m.Rows; m.Rows == "" {
		found := registry.Fields{"label": inert(m.Label)}
		if m.Label == "" {
			found = registry.Fields{"selector": inert(m.Selector)}
		}
		args.Fields, call.ParseResult = registry.Fields{call.SaveAs: found}, &plan.ParseResult{ExtractField: call.SaveAs}
	}
	return call
}

// filling is the placeholder for a field's value.
func (c *compiler) filling(a *Act) string {
	label := cmp.Or(a.Clues.Name, a.Clues.Field, "value")
	switch {
	case a.Secret:
		site, _ := url.Parse(a.URL)
		name, _, _ := strings.Cut(strings.TrimPrefix(site.Hostname(), "www."), ".")
		name = slug(name+" "+label, "_")
		c.Secrets[name] = site.Scheme + "://" + site.Host
		return vault.Opening + name + "}"
	case a.List:
		c.variable = append(c.variable, a.Values...)
		return c.parameter(label, a.Values)
	}
	return c.parameter(label, strings.Join(a.Values, ""))
}

// parameter declares one, and returns its placeholder. A field that repeats another's label and value, as to confirm it, shares that one's.
func (c *compiler) parameter(label string, recorded any) string {
	text, _ := recorded.(string)
	if earlier := c.typed[strings.ToLower(text)]; earlier != "" && strings.Contains(slug(label, "_"), strings.Trim(earlier, "${}")) {
		return earlier
	}
	p := Parameter{Name: c.unused(label)}
	if recorded != nil {
		p.Default = registry.JSON(recorded)
	}
	c.Routine.Parameters = append(c.Routine.Parameters, p)
	placeholder := "${" + p.Name + "}"
	if text != "" {
		c.typed[strings.ToLower(text)], c.variable = placeholder, append(c.variable, text)
	}
	return placeholder
}

// unused makes a name of a label's first words.
func (c *compiler) unused(label string) string {
	words := strings.Fields(slug(label, " "))
	stem := strings.Join(words[:min(len(words), 3)], "_")
	if stem == "" || stem[0] <= '9' || stem == "index" {
		stem = strings.TrimSuffix("value_"+stem, "_")
	}
	taken := c.Routine.ParameterNames()
	for _, step := range c.Routine.Steps {
		taken = append(taken, step.Calls[0].SaveAs)
	}
	name := stem
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(stem, "_", n)
	}
	return name
}

// inert keeps a page's words from being read as a placeholder.
func inert(text string) string { return strings.ReplaceAll(text, "${", "$ {") }
