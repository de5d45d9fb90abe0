package routine

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/workflows/plan"
)

const (
	checkTool = "wait_for"
	// checkPatience is in milliseconds. The action itself has already waited for what it caused.
	checkPatience = 5000
)

// check adds a wait for what the page did next when it was recorded. A field needs none, as its tool reads the value back.
func (c *compiler) check(step *Step, a *Act, later []Act) {
	if !slices.Contains([]page.DeedKind{page.DeedNavigate, page.DeedClick, page.DeedTouch, page.DeedKey, page.DeedDialog}, a.Kind) {
		return
	}
	// What a later step reads is the answer, and will differ.
	variable := slices.Clone(c.variable)
	for _, l := range later {
		if l.Mark != nil {
			variable = append(variable, l.Mark.Text)
		}
	}
	args := arguments{TabID: c.tabs[a.Tab], Type: "text", Timeout: checkPatience}
	if i := slices.IndexFunc(a.news, func(text string) bool { return lasting(text, variable) != "" }); i >= 0 {
		args.Value = lasting(a.news[i], variable)
		step.Text += fmt.Sprintf(", and see %q", args.Value)
	} else if path := lastingPath(a.arrives, variable); path != "" {
		args.Type, args.Value = "url_match", regexp.QuoteMeta(path)
		step.Text += ", and arrive at " + path
	} else {
		return
	}
	step.Calls = append(step.Calls, plan.Step{Tool: checkTool, Args: registry.JSON(args)})
}

// lasting is the longest stretch of text that holds nothing variable and no number, or "" if that is too short to tell by.
func lasting(text string, variable []string) (longest string) {
	changing := []string{`\S*\d\S*`, `\$\{`, `…`, `\*\*\*`}
	// The longest go first, as the pattern takes the first that fits.
	for _, value := range slices.SortedFunc(slices.Values(variable), func(a, b string) int { return len(b) - len(a) }) {
		if value = strings.Join(strings.Fields(strings.ToValidUTF8(value, "")), " "); value != "" {
			changing = slices.Insert(changing, len(changing)-4, regexp.QuoteMeta(value))
		}
	}
	// A word after a number may be a plural.
	for _, stretch := range regexp.MustCompile(`(?i)`+strings.Join(changing, "|")).Split(regexp.MustCompile(`\b\d+ \pL+`).ReplaceAllString(text, "0"), -1) {
		if stretch = strings.TrimFunc(stretch, func(r rune) bool { return !unicode.IsLetter(r) }); len(stretch) > len(longest) {
			longest = stretch
		}
	}
	if len(longest) < 4 {
		return ""
	}
	return longest
}

// lastingPath is an address's first segment, unless that could name one item.
func lastingPath(address string, variable []string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(u.EscapedPath(), "/"), "/")
	names := func(text string) bool {
		return slug(text, "") != "" && strings.Contains(slug(first, ""), slug(text, ""))
	}
	if first == "" || strings.ContainsAny(first, "0123456789$") || slices.ContainsFunc(variable, names) {
		return ""
	}
	return "/" + first
}
