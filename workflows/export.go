package workflows

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json/jsontext"
	"errors"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
)

// Line is the result as one line of a JSON lines file, without the line end.
func (r *Result) Line() []byte {
	return registry.JSON(struct {
		Name       string         `json:"name"`
		URL        string         `json:"url"`
		Status     Status         `json:"status"`
		Summary    string         `json:"summary,omitempty"`
		Data       jsontext.Value `json:"data,omitzero"`
		Error      *fault.Fault   `json:"error,omitzero"`
		DurationMs int64          `json:"durationMs"`
	}{r.Name, r.URL, r.Status, r.Summary, r.Data, r.Fault, r.Duration.Milliseconds()})
}

// InOrder returns the results in the order in which their jobs were given.
func InOrder(results []*Result) []*Result {
	return slices.SortedFunc(slices.Values(results), func(a, b *Result) int { return a.Index - b.Index })
}

// Export writes results as CSV if path ends in .csv, and otherwise as JSON lines. It holds one result's data at a time.
func (r Run) Export(ctx context.Context, file io.Writer, path string, results []*Result) (err error) {
	whole := func(yield func(*Result) bool) {
		for _, result := range InOrder(results) {
			if err == nil {
				result, err = r.Whole(ctx, result)
			}
			if err != nil || !yield(result) {
				return
			}
		}
	}
	// A buffered writer keeps its first error for Flush.
	out := bufio.NewWriter(file)
	if strings.HasSuffix(strings.ToLower(path), ".csv") {
		_, _ = out.WriteString("\uFEFF") // without this mark, Excel does not read UTF-8
		writeTable(csv.NewWriter(out), whole)
	} else {
		for result := range whole {
			_, _ = out.Write(append(result.Line(), '\n'))
		}
	}
	return errors.Join(err, out.Flush())
}

// Data with more keys than this is a lookup table and not a record, and stays in one cell.
const mostColumns = 200

var fixedColumns = []string{"name", "url", "status", "error"}

// table gives each key of the data a column, and each item of a list of records a row.
type table struct {
	header  []string
	columns map[string]int
}

// writeTable goes through the results twice, as the header must know every key.
func writeTable(out *csv.Writer, results iter.Seq[*Result]) {
	t := table{header: slices.Clone(fixedColumns), columns: map[string]int{}}
	for r := range results {
		t.rows(r)
	}
	_ = out.Write(t.header)
	for r := range results {
		_ = out.WriteAll(t.rows(r))
	}
	out.Flush()
}

func (t *table) rows(r *Result) (rows [][]string) {
	for _, record := range records(r.Data) {
		cells := cellsOf(record)
		if len(cells) > mostColumns || len(t.columns) > mostColumns && slices.ContainsFunc(cells, func(c cell) bool { return t.columns[c.column] == 0 }) {
			cells = []cell{{"data", record}}
		}
		for _, c := range cells {
			t.add(c.column)
		}
		row := make([]string, len(t.header))
		row[0], row[1], row[2] = asCell(r.Name), asCell(r.URL), string(r.Status)
		if r.Fault != nil {
			row[3] = string(r.Fault.Code) + ": " + r.Fault.Message
		}
		for _, c := range cells {
			row[t.columns[c.column]] = c.text()
		}
		rows = append(rows, row)
	}
	return rows
}

func (t *table) add(column string) {
	if t.columns[column] != 0 {
		return
	}
	if t.columns[column] = len(t.header); slices.Contains(fixedColumns, column) {
		column = "data." + column
	}
	t.header = append(t.header, asCell(column))
}

func records(data jsontext.Value) []jsontext.Value {
	var list []jsontext.Value
	if registry.Unmarshal(data, &list) == nil && len(list) > 0 && !slices.ContainsFunc(list, func(v jsontext.Value) bool { return v.Kind() != '{' }) {
		return list
	}
	return []jsontext.Value{data}
}

type cell struct {
	column string
	value  jsontext.Value
}

// cellsOf keeps the order of a record's keys.
func cellsOf(record jsontext.Value) (cells []cell) {
	if len(record) == 0 {
		return nil
	}
	if record.Kind() != '{' {
		return []cell{{"data", record}}
	}
	in := jsontext.NewDecoder(bytes.NewReader(record))
	_, _ = in.ReadToken()
	for in.PeekKind() == '"' {
		key, _ := in.ReadToken()
		column := key.String()
		value, _ := in.ReadValue()
		cells = append(cells, cell{column, value.Clone()})
	}
	return cells
}

func (c cell) text() string {
	var text string
	if registry.Unmarshal(c.value, &text) != nil {
		text = string(c.value)
	}
	return asCell(text)
}

var (
	formulaStart = regexp.MustCompile(`^(\s*[=+\-@＝＋－＠]|[\t\r])`)
	plainNumber  = regexp.MustCompile(`^-\d+(\.\d+)?([eE][+-]?\d+)?$`)
)

// asCell keeps a spreadsheet from running page text as a formula.
func asCell(text string) string {
	if formulaStart.MatchString(text) && !plainNumber.MatchString(text) {
		return "'" + text
	}
	return text
}

// Each shows every result whole, as it finishes. When ctx ends the jobs are stopped, and each still has its result shown.
func (r Run) Each(ctx context.Context, show func(*Result) error) (Snapshot, error) {
	lasting := context.WithoutCancel(ctx)
	defer context.AfterFunc(ctx, func() { _ = r.Cancel(lasting) })()
	shown := 0
	var unwritable error
	s, err := r.Watch(lasting, nil, func(s Snapshot) bool {
		for ; shown < len(s.Finished) && unwritable == nil; shown++ {
			var result *Result
			if result, unwritable = r.Whole(lasting, s.Finished[shown]); unwritable == nil {
				unwritable = show(result)
			}
		}
		return unwritable != nil
	})
	return s, cmp.Or(err, unwritable)
}
