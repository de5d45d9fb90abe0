package routine

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/workflows/plan"
)

const fileFormat = 1

// Markdown is the routine's file. Each call is one line, so that nothing in a value can end its block.
func (r *Routine) Markdown() string {
	var file strings.Builder
	fmt.Fprintf(&file, "<!-- OpenChrome routine, format %d -->\n# %s\n", fileFormat, r.Name)
	if r.Intent != "" {
		fmt.Fprintf(&file, "\n> %s\n", strings.ReplaceAll(r.Intent, "\n", "\n> "))
	}
	if len(r.Parameters) > 0 {
		file.WriteString("\n## Parameters\n\n")
	}
	for _, p := range r.Parameters {
		if fmt.Fprintf(&file, "- `%s`", p.Name); p.Default != nil {
			fmt.Fprintf(&file, " = %s", p.Default)
		}
		file.WriteString("\n")
	}
	file.WriteString("\n## Steps\n")
	for i, step := range r.Steps {
		number := fmt.Sprint(i+1, ". ")
		indent := strings.Repeat(" ", len(number))
		fmt.Fprintf(&file, "\n%s%s\n%s```json\n", number, strings.Join(strings.Fields(step.Text), " "), indent)
		for _, call := range step.Calls {
			fmt.Fprintf(&file, "%s%s\n", indent, registry.JSON(call))
		}
		fmt.Fprintf(&file, "%s```\n", indent)
	}
	return file.String()
}

type markdownPatterns struct{ format, heading, parameter, step, fence *regexp.Regexp }

var patterns = sync.OnceValue(func() markdownPatterns {
	return markdownPatterns{
		format:    regexp.MustCompile(`(?i)^<!--.*routine, format (\d+)`),
		heading:   regexp.MustCompile(`^#{1,6}\s*(.*?)[\s#:]*$`),
		parameter: regexp.MustCompile("^[-*+]\\s+`?([\\pL_][\\pL\\d_-]*)`?\\s*(?:[=:]\\s*(.*))?$"),
		step:      regexp.MustCompile(`^(?:\d+[.)]|[-*+])\s+(.*)`),
		fence:     regexp.MustCompile("^(```|~~~)"),
	}
})

// Parse reads a routine's file. Its name is the file's, and not its title. Other sections than ours are passed over.
func Parse(name, text string) (*Routine, error) {
	r, section, is := &Routine{Name: name}, "", patterns()
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for n := 0; n < len(lines); n++ {
		line := strings.TrimSpace(lines[n])
		problem := func(format string, args ...any) error {
			return invalid("line %d: %s", n+1, fmt.Sprintf(format, args...))
		}
		if m := is.format.FindStringSubmatch(line); m != nil {
			if format, _ := strconv.Atoi(m[1]); format > fileFormat {
				return nil, fault.New(fault.Unsupported, "the routine has format %d, and this program reads format %d", format, fileFormat).Then("upgrade OpenChrome")
			}
			continue
		}
		switch heading := is.heading.FindStringSubmatch(line); {
		case heading != nil:
			if section = strings.ToLower(heading[1]); !strings.HasPrefix(line, "##") && len(r.Steps)+len(r.Parameters) == 0 && section != "steps" && section != "parameters" {
				section = ""
			}
		case is.fence.MatchString(line):
			length := slices.IndexFunc(lines[n+1:], func(line string) bool { return is.fence.MatchString(strings.TrimSpace(line)) })
			if length < 0 {
				return nil, problem("this block has no end")
			} else if section == "steps" {
				if err := r.addCalls(strings.Join(lines[n+1:n+1+length], "\n")); err != nil {
					return nil, problem("%s", fault.From(err).Message)
				}
			}
			n += length + 1
		case section == "":
			r.Intent += strings.TrimPrefix(strings.TrimPrefix(line, ">"), " ") + "\n"
		case section == "parameters" && is.step.MatchString(line):
			m := is.parameter.FindStringSubmatch(line)
			if m == nil || slices.Contains(r.ParameterNames(), m[1]) {
				return nil, problem("write each parameter once, as - `name` = \"default\"")
			}
			r.Parameters = append(r.Parameters, Parameter{m[1], valueOf(m[2])})
		case section == "steps" && is.step.MatchString(line):
			r.Steps = append(r.Steps, Step{Text: is.step.FindStringSubmatch(line)[1]})
		case section == "steps" && strings.HasPrefix(line, "{"):
			return nil, problem("a step's calls belong in a ```json block")
		}
	}
	if i := slices.IndexFunc(r.Steps, func(s Step) bool { return len(s.Calls) == 0 }); i >= 0 {
		return nil, invalid("step %d has no ```json block, and words alone do nothing", i+1)
	} else if len(r.Steps) == 0 {
		return nil, invalid("there is no numbered step under a heading Steps")
	}
	r.Intent = strings.TrimSpace(r.Intent)
	return r, nil
}

// valueOf takes what is not a JSON string or list as it was typed, so that 007 and 1.50 stay so.
func valueOf(typed string) jsontext.Value {
	if typed = strings.Trim(typed, "`"); typed == "" {
		return nil
	} else if value := jsontext.Value(typed); value.IsValid() && (value.Kind() == '"' || value.Kind() == '[') {
		return value
	}
	return registry.JSON(strings.Trim(typed, "“”"))
}

// addCalls reads a block: calls one after another, with or without commas, or a list of them.
func (r *Routine) addCalls(block string) error {
	if len(r.Steps) == 0 {
		return invalid("a block needs a numbered step above it")
	}
	step := &r.Steps[len(r.Steps)-1]
	for rest := block; ; {
		in := jsontext.NewDecoder(strings.NewReader(strings.TrimLeft(rest, ", \t\n")))
		value, err := in.ReadValue()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return invalid("the block is not JSON: %w", err)
		}
		if rest = strings.TrimLeft(rest, ", \t\n")[in.InputOffset():]; value.Kind() != '[' {
			value = jsontext.Value("[" + string(value) + "]")
		}
		var calls []plan.Step
		if err := cmp.Or(value.Compact(), registry.Bind(value, &calls, "calls")); err != nil {
			return err
		}
		step.Calls = append(step.Calls, calls...)
	}
}
