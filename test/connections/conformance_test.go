package connections

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/openchrome/openchrome/test/harness"
)

// stage is one connection, with a site on the origins a and b.
type stage struct {
	*testing.T
	*Agent
	site   *Site
	server *Server
	// lacks are the rows of the table in docs/connections.md that say no for this connection.
	lacks []string
}

func (s stage) show(html string) *Agent { return s.Open(s.site.Page(html)) }

// does is Must where the table says yes, and wants a reason where it says no.
func (s stage) does(row string, tab *Agent, tool string, args Args) bool {
	s.Helper()
	if slices.Contains(s.lacks, row) {
		return !tab.Fails("unsupported", tool, args).Failed
	}
	return !tab.Must(tool, args).Failed
}

// lacking reads a column of the table, so that the docs cannot drift from what is tested.
func lacking(t *testing.T, column string) (rows []string) {
	text, _ := os.ReadFile(filepath.Join(Root(), "docs", "connections.md"))
	_, table, _ := strings.Cut(string(text), "## What each supports")
	at := -1
	for line := range strings.Lines(table) {
		if cells := regexp.MustCompile(` *\| *`).Split(line, -1); at < 0 {
			at = slices.Index(cells, column)
		} else if len(cells) <= at {
			break
		} else if cells[at] == "no" {
			rows = append(rows, cells[1])
		}
	}
	if at < 0 {
		t.Fatalf("the table has no column %s", column)
	}
	return rows
}

func conform(t *testing.T, column string, site *Site, server *Server) {
	lacks := lacking(t, column)
	for _, check := range []struct {
		name string
		run  func(stage)
	}{
		{"navigating", navigating}, {"acting", acting}, {"frames", frames}, {"dialogs and pop-ups", dialogsAndPopups}, {"scripts", scripts},
		{"pictures", pictures}, {"cookies", cookies}, {"logs", logs}, {"workflows", workflows}, {"files", files}, {"overrides", overrides},
		{"recording", recording},
	} {
		t.Run(check.name, func(t *testing.T) { check.run(stage{t, server.Agent(t), site, server, lacks}) })
	}
}

func granting(site *Site, flags ...string) []string {
	return append(flags, "--grant", site.URL("a", ""), "--grant", site.URL("b", ""))
}

func TestPipe(t *testing.T) { conform(t, "Launched", NewSite(t), Start(t, Shell)) }

func TestFirefox(t *testing.T) {
	conform(t, "Firefox", NewSite(t), NewPlace(t, Shell).Serve(t, "--browser", "firefox", "--isolated", "--headless"))
}

func navigating(s stage) {
	first := s.site.Page(`<title>One</title><h1>First</h1><script>setTimeout(() => document.body.append('drawn late'), 30)</script>`)
	tab := s.Open(first)
	tab.Opened.Says(s, `"title":"One"`, `"status":200`, "First", "drawn late")
	tab.Fails("navigation_failed", "navigate", Args{"url": "back"})
	second := s.site.PageOn("b", `<title>Two</title><p>Second`)
	s.site.Handle("/hop", http.RedirectHandler(second, http.StatusFound))
	tab.Must("navigate", Args{"url": s.site.URL("a", "/hop")}).Says(s, second, "Second")
	tab.Must("navigate", Args{"url": second + "#part"}).Says(s, "#part")
	tab.Must("navigate", Args{"url": "back"}).Omits(s, "#part")
	tab.Must("navigate", Args{"url": "back"}).Says(s, "First")
	tab.Must("navigate", Args{"url": "forward"}).Says(s, "Second")
	tab.Must("page_reload", nil).Says(s, "Second")
	tab.Must("read_page", Args{"mode": "markdown"}).Says(s, "Second")
	s.Must("tabs_context", nil).Says(s, `"title":"Two"`)
	tab.Must("navigate", Args{"url": s.site.URL("a", "/nothing")}).Says(s, `"status":404`)
	s.site.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	tab.Fails("navigation_failed", "navigate", Args{"url": s.site.URL("a", "/broken")})
	tab.Must("navigate", Args{"url": first}).Says(s, "First")
	tab.Must("tabs_close", nil)
	tab.Fails("no_tab", "read_page", nil)
}

func recording(s stage) {
	s.site.HandleFunc("/signed", func(w http.ResponseWriter, _ *http.Request) { WriteHTML(w, "<h1>Signed</h1>") })
	if !s.does("Recording a routine", s.Agent, "recording", Args{"action": "start"}) {
		return
	}
	s.show(`<form action=/signed><label>Name <input name=n></label><button>Sign</button></form>`).Must("fill_form", Args{"fields": Args{"Name": "first"}, "submit": "Sign"})
	s.Must("recording", Args{"action": "stop", "name": "sign"})
	s.Must("routine_run", Args{"name": "sign", "params": Args{"name": "second"}})
	if sent := s.site.Requests("/signed"); len(sent) != 2 || sent[1].Query != "n=second" {
		s.Errorf("the site got %v", sent)
	}
}

func acting(s stage) {
	s.site.HandleFunc("/price", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "42 coins") })
	s.site.HandleFunc("/order", func(w http.ResponseWriter, _ *http.Request) { WriteHTML(w, "<h1>Thanks</h1>") })
	tab := s.show(`<button onclick="this.after('pressed ' + event.isTrusted + event.detail)">Press</button>
		<button onclick="fetch('/price').then(r => r.text()).then(text => this.after(text))">Price</button><button>Dead</button>
		<button ondblclick="this.after('twice')">Double</button><style>b{display:none}p:hover b{display:inline}</style><p>Menu <b>opened</b></p>
		<form method=post action=/order><label>Name <input name=n value=old></label><label>Notes <textarea name=t></textarea></label>
		<label>Size <select name=s><option>S<option>M</select></label><label><input type=checkbox name=c> Gift</label>
		<div style="height:3000px"></div><button>Order</button></form>`)
	tab.Must("interact", Args{"query": "Press"}).Says(s, "pressed true1")
	tab.Must("interact", Args{"query": "Press"})
	tab.Expect(`document.body.innerText.match(/pressed true1/g).length`, "2")
	tab.Must("interact", Args{"query": "Price"}).Says(s, "42 coins")
	tab.Must("interact", Args{"query": "Dead"}).Says(s, "SILENT_CLICK")
	tab.Must("interact", Args{"query": "Double", "action": "double_click"}).Says(s, "twice")
	tab.Must("interact", Args{"query": "Menu", "action": "hover"}).Says(s, "opened")
	tab.Fails("no_match", "interact", Args{"query": "Absent"})
	tab.Must("computer", Args{"action": "scroll", "scroll_direction": "down", "coordinate": []int{300, 300}}).Says(s, `"scrolled":true`)
	long := strings.Repeat("é ", 150) + "end"
	tab.Must("fill_form", Args{"fields": Args{"Name": "Ann Ö", "Notes": long, "Size": "M", "Gift": true}, "submit": "Order"}).Says(s, "Thanks")
	if orders := s.site.Requests("/order"); len(orders) != 1 || orders[0].Body != "n=Ann+%C3%96&t="+strings.Repeat("%C3%A9+", 150)+"end&s=M&c=on" {
		s.Errorf("the site got %+v", orders)
	}
	tab.Fails("navigation_failed", "page_reload", nil)
}

func frames(s stage) {
	inner := s.site.Page(`<button onclick="this.after('inner ' + event.isTrusted)">Deep</button>`)
	middle := s.site.PageOn("b", `<label>Card <input id=card></label><iframe src="`+inner+`"></iframe>`)
	tab := s.On("").Open("about:blank")
	tab.Must("navigate", Args{"waitUntil": "load", "url": s.site.Page(`<div id=host></div><div style="height:1500px"></div>
		<iframe style="width:600px;height:400px;border:7px solid" src="` + middle + `"></iframe>
		<script>host.attachShadow({mode: 'open'}).innerHTML = '<input aria-label=Shadowed>'</script>`)}).Says(s, "Card", "Deep", "Shadowed")
	tab.Must("interact", Args{"query": "Deep"}).Says(s, "inner true")
	tab.Must("fill_form", Args{"fields": Args{"Card": "1234", "Shadowed": "dark"}})
	ref := regexp.MustCompile(`\[(\d+)\] textbox "Card"`).FindStringSubmatch(tab.Must("read_page", nil).View)
	if ref == nil {
		s.Fatal(tab.Must("read_page", nil))
	}
	tab.Must("javascript_tool", Args{"frame": ref[1], "code": "card.value + location.hostname"}).Says(s, "1234b.localhost")
}

func dialogsAndPopups(s stage) {
	tab := s.show(`<button onclick="this.after('said ' + prompt('Who?'))">Ask</button><button onclick="alert('Saved')">Tell</button>
		<a target=_blank href="` + s.site.PageOn("b", `<h1>Popped</h1>`) + `">Away</a>`)
	tab.Must("interact", Args{"query": "Ask"}).Says(s, "Who?")
	tab.Fails("dialog_open", "read_page", nil)
	tab.Must("dialog", Args{"action": "accept", "text": "me"}).Says(s, "said me")
	tab.Must("interact", Args{"query": "Tell"}).Says(s, `"alerts":["Saved"]`)
	var opened struct{ Popups []string }
	if tab.Must("interact", Args{"query": "Away"}).Decode(s, &opened); len(opened.Popups) != 1 {
		s.Fatalf("the pop-ups are %v", opened.Popups)
	}
	s.On(opened.Popups[0]).Must("wait_for", Args{"type": "text", "value": "Popped"})
}

func scripts(s stage) {
	tab := s.show(`<p id=p>Hi</p><script>runs = 0</script>`)
	for code, want := range map[string]string{
		`1 + 1`: "2", `({a: [1, null], b: p.textContent})`: `{"a":[1,null],"b":"Hi"}`, `return 3`: "3", `undefined`: "null", `() => 4`: "4",
		`await Promise.resolve(5)`: "5", `Promise.resolve("x")`: "x", `2n ** 64n`: "18446744073709551616",
		"let n = 0\nfor (const i of [1, 2])\n n += await i\nn * 2 // twice; done": "6", `const a = await "x;y"; return a`: "x;y",
	} {
		tab.Expect(code, want)
	}
	tab.Fails("script_error", "javascript_tool", Args{"code": `runs++; JSON.parse("{")`})
	tab.Expect(`runs`, "1")
	tab.Fails("script_error", "javascript_tool", Args{"code": `await Promise.reject(new Error("no luck"))`}).Says(s, "no luck")
	tab.Fails("script_error", "javascript_tool", Args{"code": `(`})
}

func colourAt(t testing.TB, picture []byte, x, y int) string {
	decoded, _, err := image.Decode(bytes.NewReader(picture))
	if err != nil {
		t.Fatal(err)
	}
	r, g, b, _ := decoded.At(x, y).RGBA()
	return fmt.Sprintf("%x%x%x", (r+0x800)/0x1111, (g+0x800)/0x1111, (b+0x800)/0x1111)
}

// pictures works five tabs at once, each behind the others.
func pictures(s stage) {
	var working sync.WaitGroup
	for _, colour := range []string{"f00", "0f0", "00f", "ff0", "0ff"} {
		tab := s.show(`<input aria-label=Colour id=c><button onclick="requestAnimationFrame(() => document.body.style.background = '#' + c.value)">Paint</button>`)
		working.Go(func() {
			painted, shot := tab.Call("fill_form", Args{"fields": Args{"Colour": colour}, "submit": "Paint"}), tab.Call("computer", Args{"action": "screenshot"})
			if len(shot.Images) != 1 || colourAt(s, shot.Images[0], 300, 300) != colour {
				s.Errorf("%s was not painted: %s, %s", colour, painted, shot)
			}
		})
	}
	working.Wait()
	tall := s.show(`<body style="margin:0;height:2500px;background:linear-gradient(#f00 50%,#00f 50%)">`).Must("computer", Args{"action": "screenshot", "fullPage": true})
	if got := colourAt(s, tall.Images[0], 100, 100) + colourAt(s, tall.Images[0], 100, 1500); got != "f0000f" {
		s.Errorf("the whole page has %s: %s", got, tall)
	}
}

func cookies(s stage) {
	s.site.HandleFunc("/sign-in", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "s3", HttpOnly: true})
		WriteHTML(w, "in")
	})
	sent := func(tab *Agent) string {
		tab.Eval(`await fetch("/who"); 0`)
		all := s.site.Requests("/who")
		return all[len(all)-1].Header.Get("Cookie")
	}
	tab := s.Open(s.site.URL("a", "/sign-in"))
	tab.Must("cookies", Args{"action": "get", "name": "sid"}).Says(s, "s3")
	tab.Must("cookies", Args{"action": "set", "name": "theme", "value": "dark"})
	tab.Must("cookies", Args{"action": "delete", "name": "sid"})
	if got := sent(tab); got != "theme=dark" {
		s.Errorf("the site got the cookies %q", got)
	}
	tab.Must("storage", Args{"storageType": "local", "action": "set", "key": "k", "value": "v"})
	tab.Expect(`localStorage.k`, "v")
	if s.does("Workers with their own cookies", s.Agent, "worker_create", Args{"id": "apart"}) {
		if opened := s.Must("navigate", Args{"url": s.site.Page("apart"), "workerId": "apart"}); sent(s.On(opened.Get("tabId"))) != "" {
			s.Error("a worker has the profile's cookies")
		}
	}
	if s.does("`storage_state`", s.Agent, "storage_state", Args{"action": "export", "path": "state.json"}) {
		if saved, _ := os.ReadFile(filepath.Join(s.server.Work, "state.json")); !bytes.Contains(saved, []byte("dark")) {
			s.Errorf("the state is %s", saved)
		}
	}
}

func logs(s stage) {
	tab := s.show(`<button onclick="console.log('hello', 7); fetch('/missing'); boom()">Go</button>`)
	tab.Must("interact", Args{"query": "Go"})
	Eventually(s, "the logs have it", func() bool {
		console, network := tab.Must("console_capture", Args{"action": "get"}).String(), tab.Must("network_log", nil).String()
		return strings.Contains(console, "hello 7") && strings.Contains(console, "boom") && regexp.MustCompile(`404.*/missing|/missing.*404`).MatchString(network)
	})
}

func workflows(s stage) {
	var workers []Args
	for n := range 4 {
		workers = append(workers, Args{"url": s.site.PageOn(string("ab"[n%2]), fmt.Sprintf(`<p>price-%d</p>`, n))})
	}
	s.Must("workflow_init", Args{"workers": workers, "script": "document.body.innerText", "wait": true}).Says(s, "price-0", "price-1", "price-2", "price-3")
	s.Must("execute_plan", Args{"steps": []Args{
		{"tool": "navigate", "args": Args{"url": s.site.Page(`<button onclick="document.title = 'planned'">Go</button>`)}},
		{"tool": "interact", "args": Args{"query": "Go"}},
		{"tool": "javascript_tool", "args": Args{"code": "document.title"}, "saveAs": "title"},
	}}).Says(s, `"title":"planned"`)
}

func files(s stage) {
	s.site.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=report.bin")
		w.Header().Set("Content-Type", "application/octet-stream")
		fmt.Fprint(w, "figures")
	})
	_ = os.WriteFile(filepath.Join(s.server.Work, "note.txt"), []byte("noted"), 0o600)
	tab := s.show(`<input type=file id=f><a href=/report>Report</a>`)
	if s.does("Uploads", tab, "file_upload", Args{"selector": "#f", "filePaths": []string{"note.txt"}}) {
		tab.Expect(`await f.files[0].text()`, "noted")
	}
	tab.Must("interact", Args{"query": "Report"}).Says(s, "report.bin")
	want := map[bool]string{true: "unsupported", false: "finished"}[slices.Contains(s.lacks, "Downloads")]
	Eventually(s, "the download is "+want, func() bool { return strings.Contains(s.Must("downloads", nil).String(), want) })
	tab.Must("page_pdf", Args{"path": "page.pdf"})
	if pdf, _ := os.ReadFile(filepath.Join(s.server.Work, "page.pdf")); !bytes.HasPrefix(pdf, []byte("%PDF")) {
		s.Errorf("the PDF starts with %.20q", pdf)
	}
}

func overrides(s stage) {
	tab := s.show(`<p>plain`)
	tab.Must("emulate_device", Args{"width": 700, "height": 500})
	tab.Must("user_agent", Args{"custom": "Probe/1"})
	tab.Must("page_reload", nil)
	tab.Expect(`innerWidth + navigator.userAgent`, "700Probe/1")
	if s.does("Location and permissions", tab, "geolocation", Args{"latitude": 12, "longitude": 34}) {
		tab.Expect(`(await new Promise((ok, no) => navigator.geolocation.getCurrentPosition(ok, no))).coords.latitude`, "12")
	}
	rule := Args{"pattern": "*/mocked", "action": "modify", "modifyOptions": Args{"body": "made up"}}
	if s.does("Interception and `http_auth`", tab, "request_intercept", Args{"action": "addRule", "rule": rule}) {
		tab.Expect(`await (await fetch("/mocked")).text()`, "made up")
	}
	if s.does("Throttling and mobile devices", tab, "network", Args{"preset": "offline"}) {
		tab.Expect(`navigator.onLine`, "false")
	}
}
