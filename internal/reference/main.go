// Command reference writes the pages of the manual that the code already knows:
// the tools from the registry and the settings from their flags. Run it with `make docs`.
package main

//go:generate go run . ../../docs

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/mcp/tools"
)

// marker divides a page: what is above it is written by hand.
const marker = "<!-- `make docs` writes the rest of this page. -->\n"

var pages = map[string]func() string{"tools.md": toolReference, "settings.md": settingsTable}

func main() {
	for name := range pages {
		path := filepath.Join(os.Args[1], name)
		_, fresh, err := refreshed(path)
		if err == nil {
			err = os.WriteFile(path, []byte(fresh), 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func refreshed(path string) (old, fresh string, err error) {
	text, err := os.ReadFile(path)
	head, _, _ := strings.Cut(string(text), marker)
	return string(text), head + marker + pages[filepath.Base(path)](), err
}

var cellEscapes = strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`)

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func toolReference() string {
	var page strings.Builder
	for _, family := range tools.Families() {
		fmt.Fprintf(&page, "\n## %s\n", family.Title)
		for _, tool := range family.Tools {
			fmt.Fprintf(&page, "\n### %s\n\n%s%s\n", tool.Name, cellEscapes.Replace(tool.Description), marks(tool))
			if params := tool.Params(); len(params) > 0 {
				page.WriteString("\n" + row("Argument", "Type", "Notes") + row("---", "---", "---") + arguments(params, ""))
			}
		}
	}
	return page.String()
}

func marks(tool *registry.Tool) (text string) {
	if tool.Core {
		text += " *Core.*"
	}
	if tool.ReadOnly {
		text += " *Read-only.*"
	}
	return text
}

func arguments(params []registry.Param, prefix string) (rows string) {
	for _, p := range params {
		var notes []string
		if p.Required || p.Listed == "required" {
			notes = append(notes, "required")
		}
		if p.Enum != nil {
			notes = append(notes, "`"+strings.Join(p.Enum, "`, `")+"`")
		}
		if p.Min != "" {
			notes = append(notes, "at least "+p.Min)
		}
		if p.Max != "" {
			notes = append(notes, "at most "+p.Max)
		}
		notes, fields := append(notes, cellEscapes.Replace(p.Help)), p.Fields()
		if p.Name == "steps" {
			notes, fields = append(notes, "see [plans](plans.md)"), nil
		}
		if p.Name == "like" {
			notes, fields = append(notes, "see [routines](routines.md#finding-elements)"), nil
		}
		if p.Listed == "no" {
			notes = append(notes, "unlisted")
		}
		rows += row("`"+prefix+p.Name+"`", p.Type, strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; "))
		if p.Type == "array" {
			p.Name += "[]"
		}
		rows += arguments(fields, prefix+p.Name+".")
	}
	return rows
}

func settingsTable() string {
	table := "\n" + row("Flag", "Default", "Meaning", "Other variables") + row("---", "---", "---", "---")
	config.NewLoader().Flags.VisitAll(func(f *pflag.Flag) {
		preset, others := f.DefValue, config.Variables(f)[1:]
		if preset == "[]" || preset == "false" {
			preset = ""
		}
		for i := range others {
			others[i] = "`" + others[i] + "`"
		}
		table += row("`--"+f.Name+"`", strings.Replace(preset, "m0s", "m", 1), cellEscapes.Replace(f.Usage), strings.Join(others, ", "))
	})
	return table
}
