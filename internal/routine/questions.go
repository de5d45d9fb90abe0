package routine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/openchrome/openchrome/cdp/page"
)

// Question asks why an element was chosen from among others like it.
type Question struct {
	// Act is the Index of the act that it is about.
	Act     int      `json:"act"`
	Text    string   `json:"text"`
	Options []Option `json:"options"`
	// Answer is the id of the option that was chosen, if any.
	Answer string `json:"answer,omitempty"`
}

// Option is one reason.
type Option struct {
	ID   string `json:"id"`
	Text string `json:"text"`

	rule page.Rule
}

const (
	askEachTime = "parameter"
	alwaysThis  = "same"
)

// element is how a step names what the act was done to.
func (c *compiler) element(a *Act) (*page.Clues, error) {
	clues, row := *a.Clues, cmp.Or(a.Row, &page.Row{})
	for _, text := range []*string{&clues.Name, &clues.Section, &clues.Selector, &clues.TestID, &clues.Field, &clues.Href} {
		*text = inert(*text)
	}
	// What tells this row from the others must be all that finds it, or another run would come back to it.
	byRow := func() {
		clues.TestID, clues.Href, clues.Selector, c.variable = "", "", "", append(c.variable, row.Texts...)
	}
	typed := slices.IndexFunc(row.Texts, func(text string) bool { return c.typed[strings.ToLower(text)] != "" })
	presses := a.Kind == page.DeedClick || a.Kind == page.DeedTouch
	switch named := c.typed[strings.ToLower(clues.Name)]; {
	case a.Kind == page.DeedChoose && !row.Twins:
		byRow()
		clues.Name = c.parameter(cmp.Or(clues.Section, "choice"), a.Clues.Name)
		return &clues, nil
	case presses && named != "" && clues.Role != "button":
		byRow()
		clues.Name = named
		return &clues, nil
	case typed >= 0 && (presses || row.Twins) && (row.Twins || len(row.Texts) < 8 && row.Count == 1 && len(a.Row.Texts) > 1):
		byRow()
		clues.Within = c.typed[strings.ToLower(row.Texts[typed])]
		return &clues, nil
	case !row.Twins && (!presses || len(row.Extremes) == 0):
		return &clues, nil
	}
	// The row is known by its name if that is its own, and otherwise by its first text that is not a figure.
	known, title := &clues.Name, clues.Name
	if row.Twins {
		wordy := slices.IndexFunc(row.Texts, func(text string) bool {
			return strings.IndexFunc(text, unicode.IsLetter) >= 0 && !strings.ContainsAny(text[:1], "0123456789$")
		})
		if known, title = &clues.Within, ""; len(row.Texts) > 0 {
			title = row.Texts[max(wordy, 0)]
		}
	}
	option, err := c.ask(a, title)
	switch {
	case option.ID == alwaysThis && !row.Twins:
	case option.ID == alwaysThis:
		byRow()
		*known = inert(title)
	case option.ID == askEachTime:
		byRow()
		*known = c.parameter("item", title)
	default:
		byRow()
		*known, clues.Rule = "", option.rule
	}
	return &clues, err
}

// ask files the question, and returns the option that has been chosen, if any.
func (c *compiler) ask(a *Act, title string) (Option, error) {
	q := Question{Act: a.Index, Text: fmt.Sprintf("%s: there were %d rows to choose from. Which one is meant?", a.Words(), a.Row.Count), Answer: c.Answers[fmt.Sprint(a.Index)]}
	if title != "" {
		q.Options = []Option{
			{ID: askEachTime, Text: fmt.Sprintf("The one that I name each time; this time, %q", title)},
			{ID: alwaysThis, Text: fmt.Sprintf("Always %q", title)},
		}
	}
	rules := slices.Clone(a.Row.Extremes)
	switch a.Row.Index {
	case 0:
		rules = append(rules, page.Rule{Pick: "first"})
	case a.Row.Count - 1:
		rules = append(rules, page.Rule{Pick: "last"})
	}
	for _, rule := range rules {
		id := strings.TrimSpace(rule.Pick + " " + cmp.Or(rule.Column, rule.By))
		rule.By, rule.Column = inert(rule.By), inert(rule.Column)
		q.Options = append(q.Options, Option{id, "T" + rule.String()[1:], rule})
	}
	c.Questions = append(c.Questions, q)
	i := slices.IndexFunc(q.Options, func(o Option) bool { return strings.EqualFold(o.ID, q.Answer) })
	switch {
	case len(q.Options) == 0:
		return Option{}, invalid("%s: nothing on the page tells it from the %d others like it", a.Words(), a.Row.Count-1).Then("leave the step out, or reach it by a search")
	case i >= 0:
		return q.Options[i], nil
	case q.Answer != "":
		return Option{}, invalid("%.80q is not an option for act %d", q.Answer, a.Index).With("questions", c.Questions)
	}
	return Option{}, nil
}
