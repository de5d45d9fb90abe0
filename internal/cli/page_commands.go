package cli

import (
	"encoding/json/jsontext"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"github.com/openchrome/openchrome/internal/registry"
)

const (
	saving  = " path=output overwrite"
	reading = "selector maxTokens cursor compression" + saving
)

func pageCommands() []*command {
	return []*command{
		{use: "navigate URL", short: "Open a page in the task's tab; also back, forward and reload", least: 1, most: 1,
			choices: []string{"back", "forward", "reload"}, unseen: true, tool: "navigate", arguments: "waitUntil headed stealth autoFallback", read: readAddress},
		{use: "refs [REF]", short: "List the page's controls with their refs", most: 1, content: true,
			tool: "read_page", arguments: reading, read: readRefs,
			flags: func(f *pflag.FlagSet) { f.Bool("all", false, "with the text around them") }},
		{use: "text [REF]", short: "Print the page as Markdown", most: 1, content: true,
			tool: "read_page", arguments: "mode " + reading, read: readText},
		{use: "click [TARGET]", short: "Click an element, by its ref or its words", most: 1, tool: "interact", read: readClick,
			flags: func(f *pflag.FlagSet) {
				pointerFlags(f)
				f.Bool("double", false, "double-click")
				f.Bool("right", false, "use the right button")
			}},
		{use: "hover [TARGET]", short: "Move the pointer onto an element", most: 1, tool: "interact", flags: pointerFlags,
			read: func(in *invocation) error { return in.point("hover", "hover") }},
		{use: "type TARGET TEXT", short: "Set a field, by its ref or its label", least: 1, most: 2, tool: "form_input", read: readTyping,
			flags: func(f *pflag.FlagSet) {
				targetFlags(f)
				f.Bool("focused", false, "type at the cursor, in place of TARGET")
			}},
		{use: "fill LABEL=VALUE...", short: "Fill a form's fields in order", least: 1, most: -1, tool: "fill_form", arguments: "submit", read: readFields},
		{use: "select TARGET OPTION...", short: "Choose options of a list", least: 1, most: -1, tool: "form_input", flags: targetFlags, read: readValues},
		{use: "press KEY...", short: "Press keys, such as Enter or ctrl+a", least: 1, most: -1, tool: "computer", arguments: "ref", read: readKeys},
		{use: "scroll [DIRECTION] [PIXELS]", short: "Scroll the page or a pane: down, up, left, right, top or bottom", most: 2, choices: scrollWords,
			tool: "lightweight_scroll", arguments: "ref selector", read: readScroll,
			flags: func(f *pflag.FlagSet) { f.String("to", "", "bring the element with this ref into view") }},
		{use: "upload [TARGET] FILE...", short: "Give files to a file input, or to the chooser that a button opens", least: 1, most: -1,
			tool: "file_upload", flags: targetFlags, read: readUpload},
		{use: "dialog accept|dismiss [TEXT]", short: "Answer a confirm or prompt", least: 1, most: 2, choices: []string{"accept", "dismiss"},
			tool: "dialog", read: readAnswer},
		{use: "wait [TIME]", short: "Wait for something that no command of yours has just started", most: 1,
			tool: "wait_for", arguments: "timeout", flags: waitFlags, read: readWait},
		{use: "evaluate [CODE]", short: "Run JavaScript in the page, and print its value as JSON", most: 1, content: true,
			tool: registry.ScriptTool, arguments: "timeout frame" + saving, read: readScript,
			flags: func(f *pflag.FlagSet) { f.String("file", "", "read the code from this file; - is standard input") }},
		{use: "screenshot [REF]", short: "Save a picture of the page or an element", most: 1,
			tool: "computer", arguments: "fullPage region annotate selector screenshotQuality=quality" + saving, read: readScreenshot},
		{use: "pdf", short: "Save the page as a PDF", tool: "page_pdf", arguments: "*" + saving,
			read: func(in *invocation) error { in.keepAs = [2]string{"page", "pdf"}; return nil }},
		{use: "console", short: "List the page's console lines and uncaught errors", tool: "console_capture", arguments: "*"},
		{use: "network [ID]", short: "List the page's requests, or show one", most: 1,
			tool: "network_log", arguments: "limit allPages filter reveal action" + saving, read: readNetwork,
			flags: func(f *pflag.FlagSet) { f.Bool("har", false, "save the requests as a HAR file") }},
		tabsCommand(),
		callAnyTool(),
	}
}

func readAddress(in *invocation) error {
	in.set("url", in.next())
	return nil
}

var writtenAsRef = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\[(\d+)\]|(?:@|ref_|node_)?(\d+))$`) })

// refIn is "" for a word that is no ref.
func refIn(word string) string {
	if found := writtenAsRef().FindStringSubmatch(word); found != nil {
		return found[1] + found[2]
	}
	return ""
}

func (in *invocation) optionalRef() error {
	if len(in.words) == 0 {
		return nil
	}
	word := in.next()
	if refIn(word) == "" {
		return usage("%.80q is not a ref, such as 12", word).Then("a CSS selector goes after --selector, and a file after -o")
	}
	in.set("ref", refIn(word))
	return nil
}

func readRefs(in *invocation) error {
	if !in.on("all") {
		in.set("filter", "interactive")
	}
	return in.optionalRef()
}

func readText(in *invocation) error {
	if !in.has("mode") {
		in.set("mode", "markdown")
	}
	return in.optionalRef()
}

func readScreenshot(in *invocation) error {
	in.set("action", "screenshot")
	return in.optionalRef()
}

func targetFlags(f *pflag.FlagSet) {
	f.String("text", "", "the element's words, in place of TARGET; a number here is not a ref")
	f.String("selector", "", "a CSS selector, in place of TARGET")
}

func pointerFlags(f *pflag.FlagSet) {
	targetFlags(f)
	f.String("role", "", "only an element of this role, such as button or link")
	f.String("at", "", "the point X,Y of the window, in place of TARGET")
}

func (in *invocation) targetIsFlag() bool { return in.has("text") || in.has("selector") }

// target reads the element from the flags, or else from the next word.
func (in *invocation) target() error {
	for flag, argument := range map[string]string{"text": "query", "selector": "selector", "role": "role"} {
		if in.has(flag) {
			in.set(argument, in.text(flag))
		}
	}
	if in.targetIsFlag() || in.has("role") && len(in.words) == 0 {
		return nil
	}
	switch word := in.next(); {
	case strings.TrimSpace(word) == "":
		return usage("name the element by its ref or its words")
	case refIn(word) != "" && !in.has("role"):
		in.set("ref", refIn(word))
	default:
		in.set("query", word)
	}
	return nil
}

func readClick(in *invocation) error {
	switch {
	case in.on("double") && in.on("right"):
		return usage("--double and --right cannot go together")
	case in.on("double"):
		return in.point("double_click", "double_click")
	case in.on("right"):
		return in.point("right_click", "right_click")
	}
	return in.point("click", "left_click")
}

// point makes a gesture, which interact and computer may spell differently.
func (in *invocation) point(onElement, atPoint string) error {
	if len(in.words) > 0 && in.targetIsFlag() || in.has("at") && (len(in.words) > 0 || in.targetIsFlag() || in.has("role")) {
		return usage("give only one of TARGET, --text, --selector and --at")
	}
	if !in.has("at") {
		in.set("action", onElement)
		return in.target()
	}
	x, y, _ := strings.Cut(in.text("at"), ",")
	left, errX := new(argument).convert(x, "number")
	top, errY := new(argument).convert(y, "number")
	if errX != nil || errY != nil {
		return usage("--at is %.80q, and must be two numbers, such as 120,340", in.text("at"))
	}
	in.calls = "computer"
	in.set("action", atPoint)
	in.set("coordinate", []jsontext.Value{left, top})
	return nil
}

func readTyping(in *invocation) error {
	switch named := in.targetIsFlag() || in.on("focused"); {
	case named && len(in.words) > 1 || in.targetIsFlag() && in.on("focused"):
		return usage("give only one of TARGET, --text, --selector and --focused")
	case !in.on("focused"):
		return readValues(in)
	}
	in.calls = "computer"
	in.set("action", "type")
	in.set("text", in.next())
	return nil
}

func readValues(in *invocation) error {
	err := in.target()
	switch len(in.words) {
	case 0:
		return usage("give the field and then its value; the form is: %s", in.use)
	case 1:
		in.set("value", in.next())
	default:
		in.set("value", in.words)
	}
	return err
}

func readFields(in *invocation) error {
	var labels, members []string
	for i, word := range in.words {
		label, value, found := strings.Cut(word, "=")
		if ref := refIn(label); ref != "" {
			label = "[" + ref + "]"
		}
		if !found || strings.TrimSpace(label) == "" {
			return usage(`argument %d is not LABEL=VALUE`, i+1).Then(`quote one that has spaces, as in "Full name=Ann Lee"`)
		} else if slices.Contains(labels, label) {
			return usage("%.80q is given twice", label).Then("choose many options with select")
		}
		labels, members = append(labels, label), append(members, string(registry.JSON(label))+":"+string(registry.JSON(value)))
	}
	in.args["fields"] = jsontext.Value("{" + strings.Join(members, ",") + "}")
	return nil
}

func readKeys(in *invocation) error {
	in.set("action", "key")
	in.set("text", strings.Join(in.words, " "))
	return nil
}

var scrollWords = []string{"down", "up", "left", "right", "top", "bottom"}

func readScroll(in *invocation) error {
	if in.has("to") {
		if len(in.words) > 0 || in.has("ref") || in.has("selector") {
			return usage("--to goes alone")
		}
		in.calls, in.words = "computer", []string{in.text("to")}
		in.set("action", "scroll_to")
		return in.optionalRef()
	}
	direction := "down"
	if len(in.words) > 0 && slices.Contains(scrollWords, strings.ToLower(in.words[0])) {
		direction = strings.ToLower(in.next())
	}
	if towards, isEnd := map[string]string{"top": "up", "bottom": "down"}[direction]; isEnd {
		direction = towards
		in.set("scrollToEnd", true)
	} else if len(in.words) > 0 {
		if pixels, err := strconv.ParseUint(strings.TrimSuffix(in.words[0], "px"), 10, 31); err == nil && pixels > 0 {
			in.words = in.words[1:]
			in.set("amount", pixels)
		}
	}
	if in.set("direction", direction); len(in.words) > 0 {
		return usage("cannot scroll %.80q", in.next()).Then("give down, up, left or right and perhaps pixels, or top or bottom")
	}
	return nil
}

func readUpload(in *invocation) (err error) {
	if len(in.words) > 1 || in.targetIsFlag() {
		err = in.target()
	}
	in.set("filePaths", in.words)
	return err
}

func readAnswer(in *invocation) error {
	if in.set("action", in.next()); len(in.words) > 0 {
		in.set("text", in.next())
	}
	return nil
}

var waits = []struct{ flag, kind, help string }{
	{"text", "text", "until the page shows this text"},
	{"gone", "text_gone", "until it does not"},
	{"selector", "selector", "until this CSS selector matches"},
	{"hidden", "selector_hidden", "until it matches nothing on show"},
	{"url", "url_match", "until the address matches this"},
	{"function", "function", "until this JavaScript is true"},
}

func waitFlags(f *pflag.FlagSet) {
	for _, w := range waits {
		f.String(w.flag, "", w.help)
	}
	f.Bool("navigation", false, "until another page has loaded")
}

func readWait(in *invocation) error {
	given := 0
	choose := func(kind string, value any) {
		given++
		in.set("type", kind)
		in.set("value", value)
	}
	for _, w := range waits {
		if in.has(w.flag) {
			choose(w.kind, in.text(w.flag))
		}
	}
	if in.on("navigation") {
		choose("navigation", "")
	}
	for _, word := range in.words {
		delay := &argument{Param: registry.Param{Name: "timeout", Type: "number"}}
		if delay.Set(word) != nil {
			return usage("%.80q is not a time, such as 500 or 2s", word).Then("text to wait for goes after --text")
		}
		choose("timeout", delay.value)
	}
	if given != 1 {
		return usage("give one of TIME, --text, --gone, --selector, --hidden, --url, --function and --navigation")
	}
	return nil
}

func readScript(in *invocation) error {
	code, err := in.wordOrFile("the code")
	in.set("code", code)
	return err
}

func readNetwork(in *invocation) error {
	if in.on("har") {
		in.set("action", "har")
		in.keepAs = [2]string{"network", "har"}
	}
	for _, word := range in.words {
		id, err := strconv.Atoi(strings.TrimPrefix(word, "#"))
		if err != nil {
			return usage("%.80q is not a request's number", word).Then("words to look for go after --filter")
		}
		in.set("id", id)
	}
	return nil
}
