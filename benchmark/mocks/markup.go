package mocks

import (
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
)

// markup writes a page plainly or, with a Rand, as a redesign might have left it.
type markup struct{ *rand.Rand }

func (m markup) tag(name, attributes string, content ...string) string {
	class := name
	if m.Rand != nil {
		class, attributes = fmt.Sprintf("c%x", m.Uint32()), fmt.Sprintf(`id="n%x" %s`, m.Uint32(), attributes)
	}
	text := fmt.Sprintf(`<%s class="%s" %s>`, name, class, attributes)
	if name != "input" {
		text += strings.Join(content, " ") + "</" + name + ">"
	}
	if m.Rand != nil && !slices.Contains([]string{"li", "tr", "td", "th"}, name) && m.IntN(2) == 0 {
		return fmt.Sprintf(`<div class="w%x">%s</div>`, m.Uint32(), text)
	}
	return text
}

// mixed is parts whose order does not matter.
func (m markup) mixed(parts ...string) string {
	if m.Rand != nil {
		m.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	}
	return strings.Join(parts, "\n")
}

func (m markup) field(label, name, kind string) string {
	return m.tag("label", "", label, m.tag("input", fmt.Sprintf(`name="%s" type="%s"`, name, kind)))
}

func (m markup) menu(label, name string, options ...string) string {
	return m.tag("label", "", label, m.tag("select", `name="`+name+`"`, "<option></option><option>"+strings.Join(options, "</option><option>")+"</option>"))
}

func hidden(name, value string) string {
	return fmt.Sprintf(`<input type="hidden" name="%s" value="%s">`, name, html.EscapeString(value))
}

// form logs an event when it is sent.
func (m markup) form(event, button string, fields ...string) string {
	return m.tag("form", `method="post" enctype="multipart/form-data" action="/do/`+event+`"`, m.mixed(fields...), m.tag("button", "", button))
}
