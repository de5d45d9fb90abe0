// Package urllist reads the list of pages for a run: one address a line, or a
// table with a url column as a spreadsheet saves it. A table's other columns
// become each page's parameters.
package urllist

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/openchrome/openchrome/internal/fault"
)

// Entry is one page.
type Entry struct {
	URL    string
	Params map[string]string
}

// In order of preference, for a table that has more than one.
var urlHeadings = []string{"url", "urls", "link", "links", "href", "website", "web address"}

var (
	// looksLikeAddress is loose: a wrong address fails its own job, with the reason.
	looksLikeAddress = regexp.MustCompile(`(?i)^(\w+://\S|(localhost|\[[\da-f:]+\]|[^\s/,;|:@]+\.[^\s/,;|:.]+)(:\d+)?([/?#]\S*)?$|about:blank$)`)
	twoAddresses     = regexp.MustCompile(`(?i)[\s,;|]"?https?://|\t`)
)

// Parse reads a list. Empty lines are skipped, as are # comments and what stands above a table's header.
func Parse(text string) ([]Entry, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if looksLikeAddress.MatchString(Clean(line)) {
			break
		}
		if separator, header, column := findHeader(line); column >= 0 {
			return table(strings.Join(lines[i+1:], "\n"), i+1, separator, header, column)
		}
	}
	return plainLines(lines)
}

// Clean trims a cell of spaces, and of the marks that cannot be seen.
func Clean(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

// isComment is also true of the fence round a list that was pasted from Markdown.
func isComment(text string) bool {
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "```")
}

// Reader reads a table whose rows may differ in length.
func Reader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	// Trimming would swallow the empty cells of a table that tabs separate.
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

func findHeader(line string) (separator rune, header []string, column int) {
	column = -1
	for _, candidate := range ",;\t|" {
		cells, _ := Reader(line, candidate).Read()
		for i := range cells {
			cells[i] = Clean(cells[i])
		}
		for _, heading := range urlHeadings {
			if i := slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, heading) }); i >= 0 {
				if len(cells) > len(header) {
					separator, header, column = candidate, cells, i
				}
				break
			}
		}
	}
	return separator, header, column
}

func table(text string, linesAbove int, separator rune, header []string, column int) (entries []Entry, err error) {
	if len(header) == 1 {
		// No separator was written, so a comma in an address may not be quoted.
		return plainLines(append(make([]string, linesAbove), strings.Split(text, "\n")...))
	}
	if slices.ContainsFunc(header[column+1:], func(h string) bool { return strings.EqualFold(h, header[column]) }) {
		return nil, problem(linesAbove, "two columns are headed %s", header[column])
	}
	for rows := Reader(text, separator); ; {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return some(entries)
		} else if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, problem(linesAbove+syntax.StartLine, "%v", syntax.Err)
		}
		line, _ := rows.FieldPos(0)
		line += linesAbove
		entry := Entry{Params: map[string]string{}}
		for i, cell := range row {
			switch cell = Clean(cell); {
			case i == column:
				entry.URL = cell
			case i < len(header) && header[i] != "":
				entry.Params[header[i]] = cell
			case i >= len(header) && cell != "":
				return nil, problem(line, "it has more cells than the header; put quotes round a cell that has %q in it", separator)
			}
		}
		switch {
		case looksLikeAddress.MatchString(entry.URL):
			entries = append(entries, entry)
		case Clean(strings.Join(row, "")) == "", isComment(row[0]), strings.EqualFold(entry.URL, header[column]):
		default:
			return nil, problem(line, "its %s is %q, which is not a web address", header[column], entry.URL)
		}
	}
}

func plainLines(lines []string) (entries []Entry, err error) {
	for i, line := range lines {
		address := strings.TrimRight(Clean(line), ",;")
		if strings.HasPrefix(address, `"`) {
			if cells, err := Reader(address, ',').Read(); err == nil && len(cells) == 1 {
				address = Clean(cells[0])
			}
		}
		switch {
		case address == "" || isComment(address):
		case looksLikeAddress.MatchString(address) && !twoAddresses.MatchString(address):
			entries = append(entries, Entry{URL: address})
		case len(entries) == 0 && !strings.Contains(address, "://"): // a title
		default:
			return nil, problem(i+1, "%.80q is not one web address; a table needs a column headed url", address)
		}
	}
	return some(entries)
}

func some(entries []Entry) ([]Entry, error) {
	if len(entries) == 0 {
		return nil, fault.New(fault.InvalidInput, "it lists no web address; give one a line, or a table with a column headed url")
	}
	return entries, nil
}

func problem(line int, format string, args ...any) error {
	return fault.New(fault.InvalidInput, "line %d: %s", line, fmt.Sprintf(format, args...))
}
