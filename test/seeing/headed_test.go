package seeing

import (
	"strings"
	"testing"

	. "github.com/openchrome/openchrome/test/harness"
)

func TestHeadedWorkStaysInTheBackground(t *testing.T) {
	d, place := NewScreen(t), NewPlace(t, Chromium)
	place.Env = append(place.Env, "DISPLAY="+d.Display)
	s := place.Serve(t, "--isolated")
	b := bench{t, s.Agent(t), NewSite(t), s}

	b.show(`<title>Front</title>`)
	Eventually(t, "the first tab is on the screen", func() bool { return strings.Contains(d.Windows(), "Front") })
	d.OpenEditor()
	before := d.Windows()
	if !strings.HasSuffix(before, "Editor (focused: true)") {
		t.Fatalf("the screen has %s", before)
	}

	frame := b.site.PageOn("b", `<button onclick="this.after('framed ' + event.isTrusted)">Inner</button>`)
	behind := b.showLoaded(`<title>Behind</title><input aria-label=Name id=field><select aria-label=Size id=size><option>S<option>M</select>
		<button onclick="requestAnimationFrame(() => this.after('drawn ' + event.isTrusted))">Draw</button>
		<button onclick="this.after('answer ' + confirm('Sure?'))">Ask</button>
		<style>b{display:none}p:hover b{display:inline}</style><p>Menu <b>opened</b></p>
		<div style="height:2000px"></div><iframe src="` + frame + `"></iframe>`)
	for _, step := range []struct {
		tool string
		args Args
		want string
	}{
		{"read_page", nil, "Draw"},
		{"computer", Args{"action": "screenshot"}, "scale"},
		{"fill_form", Args{"fields": Args{"Name": "Ann", "Size": "M"}}, `"filled":2`},
		{"interact", Args{"query": "Draw"}, "drawn"},
		{"interact", Args{"query": "Menu", "action": "hover"}, "opened"},
		{"interact", Args{"query": "Inner"}, "framed true"},
		{"computer", Args{"action": "scroll", "scroll_direction": "up"}, `"scrolled":true`},
		{"interact", Args{"query": "Ask"}, "Sure?"},
		{"dialog", Args{"action": "accept"}, "answer true"},
	} {
		behind.Must(step.tool, step.args).Says(t, step.want)
		if now := d.Windows(); now != before {
			t.Fatalf("after %s %v the screen has %s, and had %s", step.tool, step.args, now, before)
		}
	}
	behind.Expect(`field.value + size.value`, "AnnM")
	b.Must("tabs_context", nil).Says(t, "Behind")
	backgroundTabs(b)
	if now := d.Windows(); now != before {
		t.Errorf("after four screenshots the screen has %s, and had %s", now, before)
	}
}
