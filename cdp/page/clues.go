package page

import (
	"cmp"
	"context"
	"strconv"
	"strings"
)

// Clues find an element again when ids, classes, order and wrappers have changed. A recording notes them, and a routine keeps them.
type Clues struct {
	Role string `json:"role"`
	Name string `json:"name,omitempty" help:"all of it, in any case"`
	// These serve when no element has the name, or several do.
	TestID string `json:"testId,omitempty" help:"data-testid"`
	Field  string `json:"field,omitempty" help:"a field's name attribute"`
	Href   string `json:"href,omitempty" help:"a link's path"`
	// Selector serves only for an element that has no name.
	Selector string `json:"selector,omitempty" help:"for an element with no name"`
	Section  string `json:"section,omitempty" help:"the heading of its form or section"`

	Within string `json:"within,omitempty" help:"a whole text of its row or card"`
	Rule
	At []float64 `json:"at,omitempty" min:"2" max:"2" help:"where in it, as fractions of its width and height"`
}

// Rule chooses one row of a list.
type Rule struct {
	Pick   string `json:"pick,omitempty" enum:"first,last,lowest,highest"`
	By     string `json:"by,omitempty" help:"the figure's text with # for its number, such as $#"`
	Column string `json:"column,omitempty" help:"the figure's column in a table"`
}

// String is the element as a person would name it.
func (c *Clues) String() string {
	if c == nil {
		return ""
	}
	text := c.Role
	if name := cmp.Or(c.Name, c.Field, c.TestID); name != "" {
		text += " " + strconv.Quote(name)
	}
	if c.Within != "" {
		text += " in the row of " + strconv.Quote(c.Within)
	} else if c.Pick != "" {
		text += " in " + c.Rule.String()
	}
	return text
}

func (r Rule) String() string {
	if r.By == "" {
		return "the " + r.Pick + " row"
	}
	return "the row with the " + r.Pick + " " + cmp.Or(r.Column, "figure ("+strings.Replace(r.By, "#", "…", 1)+")")
}

// CluesTo notes what will find the element with that ref again.
func (p *Page) CluesTo(ctx context.Context, ref string) (clues Clues, err error) {
	el, err := p.liveElement(ctx, ref)
	if err == nil {
		err = el.document.call(ctx, &clues, "cluesTo", el.id)
	}
	return clues, err
}
