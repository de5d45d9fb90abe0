package routine

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/urllist"
	"github.com/openchrome/openchrome/workflows"
	"github.com/openchrome/openchrome/workflows/plan"
)

// RowURL is where a row's job starts, as the routine opens its own page.
const RowURL = "about:blank"

// A header is looked for among this many lines, below any title.
const linesAboveHeader = 50

// Rows is the Spec of the routine of that name.
func (s Shelf) Rows(name, table string, common plan.Variables, concurrency int, tools *registry.Registry) (workflows.Spec, error) {
	r, err := s.Load(name, tools)
	if err == nil {
		common, err = r.Bind(common)
	}
	if err != nil {
		return workflows.Spec{}, err
	}
	return r.Spec(table, common, concurrency)
}

// Spec is a run with a job for each row of a table, which is read as a spreadsheet saves it. Each parameter must be a column
// or be among common, as a recorded value would otherwise be sent for every row. Rows share one login, so they run one at a time unless told.
func (r *Routine) Spec(table string, common plan.Variables, concurrency int) (workflows.Spec, error) {
	concurrency = max(concurrency, 1)
	spec := workflows.Spec{Name: r.Name, Plans: []*plan.Plan{r.Plan()}, Concurrency: concurrency, PerHost: concurrency}
	wanted := slices.DeleteFunc(r.ParameterNames(), func(name string) bool { return common[name] != nil })
	if len(wanted) == 0 {
		return spec, invalid("%s has no parameter left for a row to give", r.Name)
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(table), "\n")
	h, err := findHeader(lines, wanted)
	if err != nil {
		return spec, err
	}
	for rows := urllist.Reader(strings.Join(lines[h.line+1:], "\n"), h.separator); ; {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			return spec, invalid("line %d: %v", h.line+1+syntax.StartLine, syntax.Err)
		}
		line, _ := rows.FieldPos(0)
		job := workflows.JobSpec{Name: fmt.Sprint("line ", h.line+1+line), URL: RowURL, Params: maps.Clone(common), Timeout: r.timeLimit()}
		if job.Params == nil {
			job.Params = plan.Variables{}
		}
		switch {
		case urllist.Clean(strings.Join(row, "")) == "", slices.Equal(columnNames(row), h.names), len(row) == 1 && row[0] == "```":
			continue
		case len(row) > 1 && notData().MatchString(strings.Join(row, "\x00")):
			return spec, invalid("%s looks like a row of totals or units, and would be submitted", job.Name).Then("take it out of the file")
		case len(row) > len(h.names) && strings.Join(row[len(h.names):], "") != "":
			return spec, invalid("%s has more cells than the header; put quotes round a cell that has %q in it", job.Name, h.separator)
		}
		for _, name := range wanted {
			column := slices.Index(h.names, slug(name, "_"))
			if column >= len(row) {
				return spec, invalid("%s has no cell for %s", job.Name, name)
			}
			job.Params[name] = registry.JSON(urllist.Clean(row[column]))
		}
		spec.Jobs = append(spec.Jobs, job)
	}
	if len(spec.Jobs) == 0 {
		return spec, invalid("the table has a header and no rows")
	}
	return spec, nil
}

// notData matches a row's cells, joined by NUL: one that starts with Total, or one of nothing but units and empty cells.
var notData = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\s*((grand |sub)?totals?|sum):?\s*\x00|^(\x00|[\p{Sc}%]|\[\pL{1,4}\]|\(\pL{1,4}\))+$`)
})

func (r *Routine) timeLimit() time.Duration {
	return workflows.DefaultJobTimeout + time.Duration(len(r.Steps))*5*time.Second
}

type header struct {
	line      int
	separator rune
	names     []string
}

func columnNames(cells []string) []string {
	names := make([]string, len(cells))
	for i, cell := range cells {
		names[i] = slug(cell, "_")
	}
	return names
}

// findHeader takes the first line that has the most of the wanted columns.
func findHeader(lines, wanted []string) (best header, err error) {
	missing := wanted
	for i, line := range lines[:min(len(lines), linesAboveHeader)] {
		for _, separator := range ",;\t|" {
			cells, _ := urllist.Reader(line, separator).Read()
			names := columnNames(cells)
			lacking := slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return slices.Contains(names, slug(name, "_")) })
			if len(lacking) < len(missing) {
				best, missing = header{i, separator, names}, lacking
			}
		}
	}
	if len(missing) > 0 {
		return best, invalid("the table has no column headed %s", strings.Join(missing, ", ")).Then("add it, or give one value for all rows as a parameter")
	}
	for _, name := range wanted {
		if first := slices.Index(best.names, slug(name, "_")); slices.Contains(best.names[first+1:], best.names[first]) {
			return best, invalid("two columns are headed %s", name)
		}
	}
	return best, nil
}
