package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/openchrome/openchrome/cdp"
)

// Line is a console message, an uncaught error or a complaint of the browser's.
type Line struct {
	// Type is log, info, debug, warning or error.
	Type, Text string
	// Source is the script's address, and Row its line from 1.
	Source string
	Row    int64
	// Count is how many times in a row it was logged.
	Count int

	load int
	told bool
	// exception lets a rejection that is handled late be taken back.
	exception int64
	session   *cdp.Session
}

func (l *Line) size() int { return entryOverhead + len(l.Text) + len(l.Source) }

type consoleState struct {
	lines ring[*Line]
	// acrossPages is set between an explicit start and stop, and stopped after the stop.
	acrossPages, stopped bool
}

// The page keeps every logged object alive for us until it is released.
const releaseEvery = 200

func (l *Log) watchConsole(s *cdp.Session) {
	held, origins := 0, l.watchContexts(s)
	refused := func(id runtime.ExecutionContextID) bool {
		return origins != nil && l.refuses(cmp.Or(origins[id], "unknown:"))
	}
	logged := func(line *Line, stack *runtime.StackTrace) {
		if held++; held%releaseEvery == 0 {
			cdp.Post(s, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
		}
		if stack != nil && len(stack.CallFrames) > 0 {
			line.Source, line.Row = stack.CallFrames[0].URL, stack.CallFrames[0].LineNumber+1
		}
		l.addLine(line)
	}
	on(l, s, runtime.ConsoleAPICalled.Method, func(e *runtime.EventConsoleAPICalled) {
		if refused(e.ExecutionContextID) {
			return
		}
		text := format(e.Args)
		switch e.Type {
		case runtime.ConsoleAPICalledTypeEndGroup, runtime.ConsoleAPICalledTypeClear:
			return
		case runtime.ConsoleAPICalledTypeAssert:
			text = "Assertion failed: " + text
		}
		logged(&Line{Type: LineType(string(e.Type)), Text: text}, e.StackTrace)
	})
	on(l, s, runtime.ExceptionThrown.Method, func(e *runtime.EventExceptionThrown) {
		thrown := e.ExceptionDetails
		if refused(thrown.ExecutionContextID) {
			return
		}
		text := thrown.Text
		if thrown.Exception != nil {
			prefix := "Uncaught "
			if strings.HasPrefix(text, "Uncaught (in promise)") {
				prefix = "Uncaught (in promise) "
			}
			text = prefix + printObject(thrown.Exception)
		}
		logged(&Line{Type: "error", Text: text, Source: thrown.URL, Row: thrown.LineNumber + 1, exception: thrown.ExceptionID, session: s}, thrown.StackTrace)
	})
	on(l, s, runtime.ExceptionRevoked.Method, func(e *runtime.EventExceptionRevoked) {
		for _, line := range slices.Backward(l.console.lines.entries) {
			if line.exception == e.ExceptionID && line.session == s {
				line.Count = max(0, line.Count-1)
				return
			}
		}
	})
	on(l, s, log.EntryAdded.Method, func(e *log.EventEntryAdded) {
		// The network log has failed requests, and the browser's advice is not the page's doing.
		if e.Entry.Source == log.EntrySourceNetwork || e.Entry.Source == log.EntrySourceRecommendation {
			return
		}
		if l.refuses(l.address) || l.refuses(e.Entry.URL) {
			return
		}
		line := &Line{Type: LineType(string(e.Entry.Level)), Text: e.Entry.Text, Source: e.Entry.URL}
		if e.Entry.LineNumber > 0 {
			line.Row = e.Entry.LineNumber + 1
		}
		logged(line, e.Entry.StackTrace)
	})
}

// watchContexts keeps the origin of each of a session's script contexts, if only some may be logged.
func (l *Log) watchContexts(s *cdp.Session) map[runtime.ExecutionContextID]string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.admits == nil {
		return nil
	}
	origins := map[runtime.ExecutionContextID]string{}
	on(l, s, runtime.ExecutionContextCreated.Method, func(e *runtime.EventExecutionContextCreated) { origins[e.Context.ID] = e.Context.Origin })
	on(l, s, runtime.ExecutionContextsCleared.Method, func(*cdp.Empty) { clear(origins) })
	return origins
}

var lineTypes = map[string]string{
	"error": "error", "assert": "error", "warning": "warning", "warn": "warning", "info": "info", "debug": "debug", "verbose": "debug",
}

// LineType is the Type under which a console method or a level is logged.
func LineType(method string) string { return cmp.Or(lineTypes[method], "log") }

func (l *Log) addLine(line *Line) {
	if l.console.stopped {
		return
	}
	line.Text, line.Source, line.load, line.Count = Cut(line.Text, longestLine), Cut(line.Source, longestURL), l.load, 1
	if lines := l.console.lines.entries; len(lines) > 0 {
		if last := lines[len(lines)-1]; last.Text == line.Text && last.Type == line.Type && last.load == line.load && last.Source == line.Source && last.Row == line.Row {
			last.Count++
			last.told, last.exception = false, line.exception
			return
		}
	}
	l.console.lines.add(line)
}

// Where is the place in a script that logged the line, or "".
func (l Line) Where() string {
	source, _, _ := strings.Cut(l.Source, "?")
	if source = Cut(source[strings.LastIndexByte(strings.TrimSuffix(source, "/"), '/')+1:], 80); source == "" || l.Row == 0 {
		return source
	}
	return fmt.Sprintf("%s:%d", source, l.Row)
}

// Extent says what a listing leaves out.
type Extent struct {
	// Earlier counts the entries of pages that the tab has left.
	Earlier int `json:"onEarlierPages,omitzero"`
	// Dropped counts those that the log no longer has room for.
	Dropped int `json:"dropped,omitzero"`
}

// Lines returns the console of the present page or, with all, of every page of the tab.
func (l *Log) Lines(all bool) (lines []Line, extent Extent) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, line := range l.console.lines.entries {
		switch {
		case line.Count == 0:
		case all || l.console.acrossPages || line.load == l.load:
			line.told = true
			lines = append(lines, *line)
		default:
			extent.Earlier++
		}
	}
	extent.Dropped = l.console.lines.dropped
	return lines, extent
}

// StartConsole undoes StopConsole, keeps up to most lines, and makes Lines span pages.
func (l *Log) StartConsole(most int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.console.stopped, l.console.acrossPages, l.console.lines.most = false, true, most
	l.console.lines.grew(0)
}

// StopConsole keeps the lines that there are, and logs no more.
func (l *Log) StopConsole() (kept int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.console.stopped = true
	return len(l.console.lines.entries)
}

// ConsoleStopped reports whether StopConsole is in force.
func (l *Log) ConsoleStopped() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.console.stopped
}

// ClearConsole returns how many lines it removed.
func (l *Log) ClearConsole() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.console.lines.empty()
}
