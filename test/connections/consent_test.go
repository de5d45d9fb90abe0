package connections

import (
	"net/http"
	"regexp"
	"strings"

	. "github.com/openchrome/openchrome/test/harness"
)

// keptToGrants has grants for a and b. The bank has none, and nothing of it may be opened, shown or touched.
func keptToGrants(s stage) {
	const secret = "9000-coins"
	s.site.HandleFunc("/vault", func(w http.ResponseWriter, _ *http.Request) { WriteHTML(w, secret) })
	s.site.HandleFunc("/widget", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "bank", Value: secret})
		WriteHTML(w, `<body style="margin:0;background:#f00"><button style="width:100vw;height:90vh;background:#f00" onclick="fetch('/paid')">`+secret+`</button>
			<script>console.error('`+secret+`'); fetch('/balance-`+secret+`')</script>`)
	})
	vault, bank := s.site.URL("bank", "/vault"), s.site.URL("bank", "")
	s.site.Handle("/to-bank", http.RedirectHandler(vault, http.StatusFound))
	denied := func(tab *Agent, tool string, args Args) {
		s.Helper()
		tab.Fails("needs_permission", tool, args).Omits(s, secret)
	}

	s.Fails("needs_permission", "navigate", Args{"url": vault}).Says(s, `"origin":"`+bank+`"`, "grant_site")
	denied(s.Agent, "navigate", Args{"url": strings.Replace(s.site.URL("a", "/vault"), "http:", "https:", 1)})
	denied(s.Agent, "navigate", Args{"url": "http://a.localhost:1/vault"})
	denied(s.Agent, "navigate", Args{"url": s.site.URL("a", "/to-bank")})
	s.Fails("blocked_origin", "navigate", Args{"url": "chrome://settings"})
	s.Fails("blocked_origin", "grant_site", Args{"origin": "https://chromewebstore.google.com"})
	s.Fails("invalid_origin", "grant_site", Args{"origin": vault}).Says(s, bank)
	s.Must("tabs_context", nil).Says(s, `"tabCount":0`)

	tab := s.show(`<a href="` + vault + `">Here</a> <a target=_blank href="` + vault + `">There</a>`)
	denied(tab, "interact", Args{"query": "Here"})
	denied(tab, "interact", Args{"query": "There"})
	tab.Must("read_page", nil).Says(s, "There")
	denied(tab, "cookies", Args{"action": "get", "domain": "bank.localhost"})
	denied(tab, "execute_plan", Args{"steps": []Args{{"tool": "navigate", "args": Args{"url": vault}}}})
	tab.Fails("invalid_input", "execute_plan", Args{"steps": []Args{{"tool": "grant_site", "args": Args{"origin": bank}}}})
	s.Call("workflow_init", Args{"workers": []Args{{"url": vault}}, "script": "document.body.innerText", "wait": true}).Says(s, "needs_permission")
	s.Call("batch_execute", Args{"tasks": []Args{{"url": vault, "script": "document.body.innerText"}}}).Says(s, "needs_permission")
	if got := s.site.Requests("/vault"); len(got) > 0 {
		s.Errorf("the bank was asked: %+v", got)
	}

	// A script may send a request, as any page may, and the log must not show it the answer.
	tab.Eval(`await fetch("` + vault + `", {mode: "no-cors", credentials: "include"}); await fetch("/to-bank", {mode: "no-cors"}); 0`)
	tab.Must("network_log", nil).Omits(s, "/vault")

	// The second is of a granted origin's site, and shares its process.
	for _, frame := range []string{s.site.URL("bank", "/widget"), s.site.URL("sub.a", "/widget")} {
		tab.Must("navigate", Args{"waitUntil": "load", "url": s.site.Page(`<body style="margin:0"><iframe width=400 height=300 src="` + frame + `"></iframe>
			<input aria-label=Mine>`)}).Says(s, "Mine", "not granted").Omits(s, secret)
		ref := regexp.MustCompile(`\[(\d+)\] iframe`).FindStringSubmatch(tab.Must("read_page", nil).View)[1]
		denied(tab, "javascript_tool", Args{"frame": ref, "code": "document.body.innerText"})
		denied(tab, "computer", Args{"action": "left_click", "coordinate": []int{200, 150}})
		denied(tab, "interact", Args{"selector": "iframe"})
		tab.Must("interact", Args{"query": "Mine"})
		denied(tab, "computer", Args{"action": "key", "text": "shift+Tab Enter"})
		denied(tab, "page_pdf", Args{"path": "closed.pdf"})
		if shot := tab.Must("computer", Args{"action": "screenshot"}).Says(s, "blanked"); colourAt(s, shot.Images[0], 200, 100) != "888" {
			s.Error("the screenshot shows the frame")
		}
		for tool, args := range map[string]Args{"console_capture": {"action": "get"}, "network_log": nil, "read_page": {"mode": "dom"}} {
			tab.Must(tool, args).Omits(s, secret)
		}
	}
	if len(s.site.Requests("/paid")) > 0 {
		s.Error("the bank's button was pressed")
	}

	s.Must("revoke_site", Args{"origin": s.site.URL("a", "")})
	denied(tab, "read_page", nil)
	denied(tab, "javascript_tool", Args{"code": "1"})
	s.Must("tabs_context", nil).Omits(s, "/page")
	tab.Must("navigate", Args{"url": s.site.PageOn("b", "still granted")}).Says(s, "still granted")
}
