package routine

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/workflows/plan"
)

//go:embed playwright.txt
var playwrightHelpers string

// Playwright writes the routine as a test of @playwright/test. It refuses a call that has no equivalent, as a test without it would prove less than it says.
func (r *Routine) Playwright() (string, error) {
	var test strings.Builder
	fmt.Fprintf(&test, "import { test, expect } from \"@playwright/test\";\n\nconst params = {\n")
	for _, p := range r.Parameters {
		if p.Default == nil {
			p.Default = []byte(fromEnvironment(p.Name))
		}
		fmt.Fprintf(&test, "  %s: %s,\n", registry.JSON(p.Name), p.Default)
	}
	fmt.Fprintf(&test, "};\n\ntest(%s, async ({ page, context }) => {\n  const saved = {};\n", registry.JSON(r.Name))
	var calls []plan.Step
	for _, step := range r.Steps {
		calls = append(calls, step.Calls...)
	}
	for i, step := range r.Steps {
		fmt.Fprintf(&test, "  await test.step(%s, async () => {\n", registry.JSON(step.Text))
		for range step.Calls {
			lines, err := inPlaywright(calls)
			if err != nil {
				return "", invalid("step %d cannot be written for Playwright: %s", i+1, fault.From(err).Message)
			}
			for _, line := range lines {
				fmt.Fprintf(&test, "    %s;\n", line)
			}
			calls = calls[1:]
		}
		test.WriteString("  });\n")
	}
	return test.String() + "});\n\n" + playwrightHelpers, nil
}

func fromEnvironment(name string) string {
	return fmt.Sprintf("process.env[%s]", registry.JSON(strings.ToUpper(name)))
}

// expression is text as JavaScript, in which a placeholder is a look-up and the rest stays text.
func expression(text string) string {
	var parts []string
	for _, part := range regexp.MustCompile(`(?s)\$\{([^{}]+)\}|(?:[^$]|\$[^{])+\$?|.`).FindAllStringSubmatch(text, -1) {
		switch secret, isSecret := strings.CutPrefix(part[1], "SECRET:"); {
		case part[1] == "":
			parts = append(parts, string(registry.JSON(part[0])))
		case isSecret:
			parts = append(parts, fromEnvironment(secret))
		case strings.HasPrefix(part[1], "_"):
			parts = append(parts, fmt.Sprintf("saved[%s]", registry.JSON(strings.TrimSuffix(part[1], ".0"))))
		default:
			parts = append(parts, fmt.Sprintf("params[%s]", registry.JSON(part[1])))
		}
	}
	return cmp.Or(strings.Join(parts, " + "), `""`)
}

func locator(tab string, c *page.Clues) string {
	var clues []string
	for key, value := range registry.Members(registry.JSON(c)) {
		var text string
		if registry.Unmarshal(value, &text) == nil {
			clues = append(clues, key+": "+expression(text))
		}
	}
	return fmt.Sprintf("(await find(%s, { %s }))", tab, strings.Join(clues, ", "))
}

// inPlaywright writes the first of the calls. Playwright answers a dialog by a handler, which must be there before the call that opens it.
func inPlaywright(calls []plan.Step) (lines []string, err error) {
	call := calls[0]
	var args, next arguments
	if err := registry.Bind(call.Args, &args, "args"); err != nil && call.Tool != "extract" || call.If != "" || call.OnError != nil {
		return nil, invalid("it has a condition or an argument that a recording does not make")
	}
	_ = registry.Unmarshal(call.Args, &args)
	tab, saveAs := "page", fmt.Sprintf("saved[%s]", registry.JSON(call.SaveAs))
	if args.TabID != "" {
		tab = expression(args.TabID)
	}
	add := func(format string, values ...any) { lines = append(lines, fmt.Sprintf(format, values...)) }
	if len(calls) > 1 && calls[1].Tool == "dialog" && registry.Unmarshal(calls[1].Args, &next) == nil {
		add("%s.once(\"dialog\", (dialog) => dialog.%s)", tab, map[bool]string{true: "accept(" + expression(next.Text) + ")", false: "dismiss()"}[next.Action == "accept"])
	}
	opens := call.ParseResult != nil && call.ParseResult.ExtractField == "popups"
	if opens {
		add("const popup = %s.waitForEvent(\"popup\")", tab)
	}
	value, _ := args.Value.(string)
	switch {
	case call.Tool == "navigate":
		add("await %s.goto(%s)", tab, expression(args.URL))
	case call.Tool == "tabs_create":
		add("await (%s = await context.newPage()).goto(%s)", saveAs, expression(args.URL))
	case call.Tool == "form_input" && args.Like != nil:
		add("await fill(%s, %s)", locator(tab, args.Like), expression(value))
	case call.Tool == "file_upload" && args.Like != nil:
		for i, path := range args.FilePaths {
			args.FilePaths[i] = expression(path)
		}
		add("await upload(%s, [%s])", locator(tab, args.Like), strings.Join(args.FilePaths, ", "))
	case call.Tool == "interact" && args.Like != nil && args.Like.At != nil:
		add("await clickAt(%s, %s)", locator(tab, args.Like), registry.JSON(args.Like.At))
	case call.Tool == "interact" && args.Like != nil && slices.Contains([]string{"", "double_click"}, args.Action):
		add("await %s.%s()", locator(tab, args.Like), map[bool]string{true: "click", false: "dblclick"}[args.Action == ""])
	case call.Tool == "computer" && args.Action == "key":
		add("await %s.keyboard.press(%s)", tab, expression(strings.NewReplacer("ctrl+", "Control+", "meta+", "Meta+", "alt+", "Alt+", "shift+", "Shift+").Replace(args.Text)))
	case call.Tool == checkTool && args.Type == "text":
		add("await see(%s, %s)", tab, expression(value))
	case call.Tool == checkTool && args.Type == "url_match":
		add("await expect(%s).toHaveURL(new RegExp(%s))", tab, expression(value))
	case call.Tool == "extract" && (args.Rows != "" || len(args.Fields) == 0):
		add("await read(%s, { selector: %s })", tab, expression(cmp.Or(args.Rows, "table")))
	case call.Tool == "extract":
		for _, name := range slices.Sorted(maps.Keys(args.Fields)) {
			add("await read(%s, %s)", tab, registry.JSON(args.Fields[name]))
		}
	case call.Tool != "dialog":
		return nil, invalid("%s has no equivalent", cmp.Or(call.Tool, "a loop or an assertion"))
	}
	if opens {
		add("%s = await popup", saveAs)
	}
	return lines, nil
}
