package routine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/recording"
)

// Act is a deed that matters, with what came of it.
type Act struct {
	recording.Entry
	// Index is its entry's in the trace, and Keyframe that of the entry whose picture shows its result, or -1.
	Index, Keyframe int
	// Folded counts the entries that it stands for besides.
	Folded int

	twice bool
	// opens is the tab that it opened.
	opens string
	// news is what the page said afterwards and not before, and arrives the page that it led to.
	news    []string
	arrives string
}

// Fold drops the noise of a trace: clicks into fields and on nothing, a field's earlier values, and a list's opening before a choice.
func Fold(t recording.Trace) (acts []Act) {
	says, at, folded := map[string][]string{}, map[string]string{}, 0
	var before []string
	for i, e := range t.Entries {
		var last *Act
		if len(acts) > 0 {
			last = &acts[len(acts)-1]
		}
		place := fmt.Sprint(e.Tab, e.InFrame)
		switch act := (Act{Entry: e, Index: i, Keyframe: -1, Folded: folded}); {
		case e.Kind == page.DeedPage:
			if last != nil && last.Tab == e.Tab {
				last.heard(e, says[place], before, at[e.Tab])
			}
			if says[place] = e.Values; !e.InFrame {
				at[e.Tab] = e.URL
			}
			continue
		case e.Kind == page.DeedPopup && last != nil:
			last.opens = e.Values[0]
			continue
		case e.Kind == page.DeedFocus, e.Kind == page.DeedPopup:
			folded++
			continue
		case last != nil && last.absorbs(e):
			last.Folded += folded + 1
		default:
			if last != nil && last.isIdle() {
				acts, act.Folded = acts[:len(acts)-1], act.Folded+last.Folded+1
			}
			acts, before = append(acts, act), slices.Concat(says[fmt.Sprint(e.Tab, false)], says[fmt.Sprint(e.Tab, true)])
		}
		if folded = 0; e.Keyframe {
			acts[len(acts)-1].Keyframe = i
		}
	}
	if n := len(acts); n > 0 && acts[n-1].isIdle() {
		acts = acts[:n-1]
	}
	return acts
}

// heard takes in a frame's new state, which replaces its earlier one.
func (a *Act) heard(e recording.Entry, earlier, before []string, wasAt string) {
	kept := slices.DeleteFunc(a.news, func(text string) bool { return slices.Contains(earlier, text) })
	a.news = append(slices.DeleteFunc(slices.Clone(e.Values), func(text string) bool { return slices.Contains(before, text) }), kept...)
	if !e.InFrame && e.URL != wasAt {
		a.arrives = e.URL
	}
}

// isIdle is true of a click on plain text that nothing came of.
func (a *Act) isIdle() bool {
	return a.Kind == page.DeedTouch && len(a.news) == 0 && a.arrives == "" && a.opens == ""
}

// absorbs makes e part of the act, if it only completes or corrects it.
func (a *Act) absorbs(e recording.Entry) bool {
	same := a.Tab == e.Tab && a.URL == e.URL && a.Element == e.Element && a.Element != 0 && a.arrives == ""
	isList := a.Clues != nil && (a.Clues.Role == "combobox" || a.Clues.Role == "searchbox")
	switch {
	case same && e.Kind == page.DeedAgain:
		a.twice = true
	case same && (a.Kind == e.Kind || a.Kind == page.DeedClick && isList) && (e.Kind == page.DeedFill || e.Kind == page.DeedToggle || e.Kind == page.DeedUpload):
		a.Kind, a.Values, a.Secret = e.Kind, e.Values, a.Secret || e.Secret
	case isList && a.Tab == e.Tab && a.Kind != page.DeedFill && e.Kind == page.DeedClick && e.Clues.Role == "option",
		isList && a.Tab == e.Tab && a.Clues.Role == "combobox" && e.Kind == page.DeedClick && e.Clues.Role == "option":
		a.Kind, a.Values = page.DeedFill, []string{e.Clues.Name}
	case a.Kind == page.DeedClick && e.Kind == page.DeedUpload && a.arrives == "" && len(a.news) == 0 && e.Clues.Name == "":
		a.Kind, a.Values = e.Kind, e.Values // the button that opened the chooser names it better than its hidden input
	default:
		return false
	}
	return true
}

// Words say what was done.
func (a *Act) Words() string { return wordsFor(a, a.Clues, quoted(a.Values)) }

func quoted(values []string) string {
	return strings.Trim(strings.ReplaceAll(fmt.Sprintf("%.80q", values), `" "`, `", "`), "[]")
}

func wordsFor(a *Act, element *page.Clues, value string) string {
	switch a.Kind {
	case page.DeedNavigate:
		return "Open " + a.URL
	case page.DeedFill:
		if a.Secret {
			value = "a secret"
		}
		return fmt.Sprintf("Fill %s with %s", element, value)
	case page.DeedToggle:
		return map[bool]string{true: "Tick ", false: "Untick "}[a.Values[0] == "true"] + element.String()
	case page.DeedChoose:
		return "Choose " + element.String()
	case page.DeedUpload:
		return fmt.Sprintf("Give %s to %s", value, element)
	case page.DeedKey:
		return "Press " + a.Values[0]
	case page.DeedDialog:
		return map[bool]string{true: "Accept the dialog", false: "Dismiss the dialog"}[a.Values[0] == "accept"]
	case page.DeedMark:
		return fmt.Sprintf("Read %q", a.Mark.Name)
	case page.DeedCall:
		return "Call " + a.Values[0]
	}
	return map[bool]string{true: "Double-click ", false: "Click "}[a.twice] + element.String()
}
