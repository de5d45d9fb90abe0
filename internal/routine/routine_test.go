package routine

import (
	"encoding/csv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/openchrome/openchrome/internal/registry"
	_ "github.com/openchrome/openchrome/test/seeded"
	"github.com/openchrome/openchrome/workflows/plan"
)

var awkward = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"a", "é", " ", "\n", "```", "## Steps", "1. ", "- `x`", `"`, ",", ";", "\t", ">", "\\"})).Draw(t, "pieces"), "")
})

func TestMarkdownKeepsAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := &Routine{Name: "r", Intent: awkward.Draw(t, "intent"), Parameters: []Parameter{{"p", registry.JSON(awkward.Draw(t, "default"))}, {Name: "q"}}}
		for range rapid.IntRange(1, 11).Draw(t, "steps") {
			call := plan.Step{Tool: "form_input", Args: registry.JSON(registry.Fields{"value": awkward.Draw(t, "value")})}
			r.Steps = append(r.Steps, Step{Text: "Fill " + awkward.Draw(t, "text"), Calls: []plan.Step{call}})
		}
		text := strings.ReplaceAll(r.Markdown(), "\n", rapid.SampledFrom([]string{"\n", "\r\n", " \n\n"}).Draw(t, "line end"))
		read, err := Parse("r", text)
		if err != nil || string(registry.JSON(read.Plan())) != string(registry.JSON(r.Plan())) {
			t.Fatalf("%v\n%s", err, text)
		}
	})
}

var twoFields = &Routine{Name: "r", Parameters: []Parameter{{Name: "first_name"}, {Name: "note"}}}

func TestEveryRowBecomesAJob(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var file strings.Builder
		file.WriteString(rapid.SampledFrom([]string{"", "Guests, May\n\n"}).Draw(t, "title"))
		table := csv.NewWriter(&file)
		table.Comma, table.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator"), rapid.Bool().Draw(t, "crlf")
		rows, notes := [][]string{{"NOTE", "Other", "First name"}}, rapid.SliceOfN(awkward, 1, 5).Draw(t, "notes")
		for _, note := range notes {
			rows = append(rows, []string{"<" + note + ">", "", "x"}, []string{"", "", ""})
		}
		_ = table.WriteAll(rows)
		spec, err := twoFields.Spec(file.String(), nil, 0)
		if err != nil || len(spec.Jobs) != len(notes) {
			t.Fatalf("%d jobs, %v", len(spec.Jobs), err)
		}
		for i, job := range spec.Jobs {
			if job.Params.Text("note") != "<"+notes[i]+">" || job.Params.Text("first_name") != "x" {
				t.Fatalf("row %d is %s", i, registry.JSON(job.Params))
			}
		}
	})
}

func TestUnclearTablesAreRefused(t *testing.T) {
	for table, want := range map[string]string{
		"first name\nx": "no column headed note", "note,first name\n": "no rows", "note,first name\na,b,c": "line 2 has more cells",
		"note,first name\na": "no cell for first_name", "note,Note,first name\na,b,c": "two columns",
		"note,first name\na,b\nTotal:,3": "line 3 looks like", "note,first name\n[kg],$\na,b": "line 2 looks like",
	} {
		if _, err := twoFields.Spec(table, nil, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", table, err)
		}
	}
}
