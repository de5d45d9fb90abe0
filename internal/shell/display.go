package shell

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/rivo/uniseg"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/routine"
	"github.com/openchrome/openchrome/workflows"
)

// display shows a run's results as they finish.
type display interface {
	Show(*workflows.Result) error
	Close()
}

// Console is where a command's output goes.
type Console struct {
	Out, Err io.Writer
	// Width is 0 unless Out is a terminal.
	Width int
}

// OwnConsole is this process's.
func OwnConsole() Console {
	width, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil {
		return Console{os.Stdout, os.Stderr, 0}
	}
	return Console{os.Stdout, os.Stderr, max(width, 80)}
}

// newDisplay returns a table on a terminal, and otherwise JSON lines. With pages, the table shows each in full.
func newDisplay(console Console, spec workflows.Spec, pages bool) display {
	out := console.Out
	if console.Width == 0 {
		return lines{out}
	}
	t := &table{out: out, pages: pages, bar: progressbar.NewOptions(len(spec.Jobs),
		progressbar.OptionSetWriter(out), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish())}
	for _, job := range spec.Jobs {
		t.urlWidth = min(max(t.urlWidth, len(label(job.Name, job.URL))), console.Width/2)
	}
	if !pages {
		_ = t.row("STATUS", "TIME", map[bool]string{true: "ROW", false: "URL"}[spec.Jobs[0].URL == routine.RowURL], "RESULT")
	}
	_ = t.bar.RenderBlank()
	return t
}

// label is a job's address or, for a routine's row, its name.
func label(name, url string) string {
	if url == routine.RowURL {
		return name
	}
	return url
}

type lines struct{ out io.Writer }

func (l lines) Show(r *workflows.Result) error {
	_, err := l.out.Write(append(r.Line(), '\n'))
	return err
}

func (lines) Close() {}

type table struct {
	out      io.Writer
	bar      *progressbar.ProgressBar
	pages    bool
	urlWidth int
}

func (t *table) Show(r *workflows.Result) (err error) {
	_ = t.bar.Clear()
	defer func() { _ = t.bar.Add(1) }()
	text := string(r.Data)
	if r.Data.Kind() == '"' {
		_ = registry.Unmarshal(r.Data, &text)
	}
	status := "ok"
	if r.Fault != nil {
		status, text = "FAILED", string(r.Fault.Code)+": "+r.Fault.Message
	}
	if t.pages {
		_, err = fmt.Fprintf(t.out, "==> %s <==\n%s\n\n", Printable(r.URL), Printable(text))
		return err
	}
	return t.row(status, r.Duration.Round(10*time.Millisecond).String(), Printable(label(r.Name, r.URL)), OneLine(text))
}

func (t *table) row(status, took, url, result string) error {
	padding := strings.Repeat(" ", max(0, t.urlWidth-uniseg.StringWidth(url)))
	_, err := fmt.Fprintf(t.out, "%-6s  %7s  %s%s  %s\n", status, took, url, padding, result)
	return err
}

func (t *table) Close() { _ = t.bar.Clear() }

// Printable keeps page text from sending the terminal commands.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return '\uFFFD'
		}
		return r
	}, text)
}

// OneLine is Printable with each run of white space as one space.
func OneLine(text string) string { return strings.Join(strings.Fields(Printable(text)), " ") }
