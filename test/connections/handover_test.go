package connections

import (
	"bytes"
	"image/gif"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "github.com/openchrome/openchrome/test/harness"
)

const (
	botCheck = `<title>Just a moment...</title><h1>Checking your browser</h1><div id=challenge-running></div>`
	// signInPage is one large button, so that the person cannot miss it.
	signInPage = `<title>Sign in</title><form method=post action=/session><input type=password name=p hidden>
		<button style="position:fixed;inset:0;width:100%" onclick="localStorage.device = 'known'">Sign in</button></form>`
)

// newShop has an account page behind a sign-in, which gives a lasting cookie.
func newShop(t *testing.T) *Site {
	site := NewSite(t)
	site.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) { WriteHTML(w, signInPage) })
	site.HandleFunc("/session", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "auth", Value: "ann", HttpOnly: true, MaxAge: 3600})
		http.Redirect(w, r, "/account", http.StatusSeeOther)
	})
	site.HandleFunc("/account", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("auth"); err != nil {
			http.Redirect(w, r, "/login?next=/account", http.StatusFound)
			return
		}
		WriteHTML(w, `<title>Account</title><body><script>document.write("Hello Ann, on a ", localStorage.device, " device; webdriver ", navigator.webdriver)
			fetch("/seen?" + navigator.webdriver)</script>`)
	})
	return site
}

func signIn(t *testing.T, screen Screen) {
	Eventually(t, "the person has signed in", func() bool {
		if strings.Contains(screen.Windows(), "Sign in") {
			screen.Click(500, 500)
		}
		return strings.Contains(screen.Windows(), "Account")
	})
}

func TestFallbackAndHandover(t *testing.T) {
	place, screen, site := NewPlace(t, Shell), NewScreen(t), newShop(t)
	place.Env = append(place.Env, "DISPLAY="+screen.Display)
	s := place.Serve(t, "--server-mode")
	agent := s.Agent(t)
	screen.OpenEditor()

	site.HandleFunc("/picky", func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.UserAgent()+r.Header.Get("Sec-CH-UA"), "Headless") {
			w.WriteHeader(http.StatusForbidden)
			WriteHTML(w, botCheck)
			return
		}
		WriteHTML(w, `<body><script>document.write("webdriver ", navigator.webdriver, " `+r.Header.Get("Cookie")+`")</script>`)
	})
	picky := site.URL("a", "/picky")
	tab := agent.Open(site.Page(`<script>document.cookie = "basket=3"</script>`))
	tab.Must("navigate", Args{"url": picky, "autoFallback": false}).Says(t, "bot-check").Omits(t, "fallbackTier")
	tab.Must("navigate", Args{"url": picky}).Says(t, `"fallbackTier":2`, `"fallbackReason":"bot-check"`, "webdriver false basket=3")
	if now := screen.Windows(); now != "Editor (focused: true)" {
		t.Errorf("the screen has %s", now)
	}

	site.HandleFunc("/pickier", func(w http.ResponseWriter, _ *http.Request) {
		WriteHTML(w, map[bool]string{true: "<title>Shown</title>welcome", false: botCheck}[len(site.Requests("/pickier")) == 3])
	})
	shown := agent.Open(site.URL("a", "/pickier"))
	shown.Opened.Says(t, `"fallbackTier":3`, `"headed":true`, "welcome")
	Eventually(t, "there is a window", func() bool { return strings.Contains(screen.Windows(), "Shown") })
	if now := screen.Windows(); !strings.Contains(now, "Editor (focused: true)") {
		t.Errorf("the screen has %s", now)
	}
	shown.Fails("needs_human", "navigate", Args{"url": site.Page(`<h1>Verify you are human</h1><div class=g-recaptcha style="height:80px"></div>`)}).Says(t, "captcha")
	shown.Must("tabs_close", nil)
	screen.CloseEditor()

	account := site.URL("shop", "/account")
	tab = agent.Open(account)
	tab.Opened.Says(t, `"authRedirect":true`)
	tab.Fails("needs_human", "navigate", Args{"url": account, "headed": true})
	signIn(t, screen)
	tab.Must("navigate", Args{"url": "reload", "headed": false}).Says(t, "Hello Ann, on a known device; webdriver true")
	Eventually(t, "the window has gone", func() bool { return screen.Windows() == "" })
	agent.Open(account).Opened.Says(t, "Hello Ann, on a known device")
}

func TestLoginAndProfiles(t *testing.T) {
	place, screen, site := NewPlace(t, Chromium), NewScreen(t), newShop(t)
	account := site.URL("shop", "/account")
	refused(t, place, "no display", "login", account)
	refused(t, place, "Arc is not supported", "profiles", "create", "x", "--browser", "Arc")
	run(t, place, "profiles", "create", "Work", "--browser", "Chromium", "--headless")
	refused(t, place, "already a profile", "profiles", "create", "work")
	if listed := run(t, place, "profiles", "list"); !strings.Contains(strings.Join(strings.Fields(listed), " "), "work chromium true "+filepath.Join(place.Home, "profiles", "work")) {
		t.Errorf("the list is %s", listed)
	}

	// An agent is at the sign-in page, in the browser whose profile the person needs.
	place.Env = append(place.Env, "DISPLAY="+screen.Display)
	s := place.Serve(t, "--profile", "work")
	tab := s.Agent(t).Open(account)
	login := place.Command(t, "login", account, "--profile", "work")
	if err := login.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = login.Process.Signal(syscall.SIGTERM) })
	signIn(t, screen)
	Eventually(t, "the page has run", func() bool { return len(site.Requests("/seen")) > 0 })
	if seen := site.Requests("/seen")[0]; seen.Query != "false" || len(OfKind(Descendants(login.Process.Pid), "browser")) > 0 {
		t.Errorf("the window is automated: %+v", seen)
	}
	_ = login.Process.Signal(syscall.SIGINT)
	if err := login.Wait(); err != nil {
		t.Fatal(err)
	}
	tab.Must("navigate", Args{"url": account}).Says(t, "Hello Ann")
	tab.Must("navigate", Args{"url": site.PageOn("news", `<script>document.cookie = "theme=dark"</script>`)})
	if logins := run(t, place, "profiles", "logins", "work"); !strings.HasPrefix(logins, "signed in    shop.localhost\ncannot tell  news.localhost\n") {
		t.Errorf("the logins are %s", logins)
	}
	s.Stop(t)

	s = place.Serve(t, "--server-mode", "--chrome-binary", Shell.Path(t))
	agent := s.Agent(t)
	agent.Must("navigate", Args{"url": account, "profileDirectory": "Work"}).Says(t, "Hello Ann")
	agent.Open(account).Opened.Says(t, "Sign in")
	agent.Must("tabs_context", nil).Says(t, `"id":"profile:work"`)
	agent.Fails("invalid_input", "navigate", Args{"url": account, "profileDirectory": "home"}).Says(t, "default, work")
	refused(t, place, "--yes", "profiles", "remove", "work")
	refused(t, place, "in use", "profiles", "remove", "work", "--yes")
	s.Stop(t)
	run(t, place, "profiles", "remove", "work", "--yes")
	if left, _ := os.ReadDir(filepath.Join(place.Home, "profiles")); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestWatching(t *testing.T) {
	site, s := NewSite(t), Start(t, Shell, "--virtual-authenticator")
	t.Run("cursor and GIF", func(t *testing.T) { filming(stage{t, s.Agent(t), site, s, nil}) })
	t.Run("passkeys", func(t *testing.T) { passkeys(stage{t, s.Agent(t), site, s, nil}) })
}

func filming(s stage) {
	tab := s.show(`<body style="margin:0"><button style="position:fixed;left:100px;top:100px;width:400px;height:400px;border:0;background:#fff" onclick="clicks++" aria-label=Dead></button>
		<button onclick="document.body.style.background = '#00f'">Paint</button>
		<script>clicks = changes = 0; new MutationObserver(() => changes++).observe(document, {subtree: true, childList: true, attributes: true})</script>`)
	tab.Must("record_gif", Args{"action": "start"})
	view, changes := tab.Must("read_page", Args{"mode": "dom"}).View, tab.Eval(`changes`)
	for range 2 {
		tab.Must("interact", Args{"query": "Dead"}).Says(s, "SILENT_CLICK").Omits(s, "pending")
	}
	tab.Expect(`[clicks, changes]`, "[2,"+changes+"]")
	if shot := tab.Must("computer", Args{"action": "screenshot"}); colourAt(s, shot.Images[0], 304, 310) != "fff" || tab.Must("read_page", Args{"mode": "dom"}).View != view {
		s.Error("the agent sees the cursor")
	}
	tab.Must("interact", Args{"query": "Paint"})
	tab.Fails("invalid_input", "record_gif", Args{"action": "stop"})
	tab.Must("record_gif", Args{"action": "stop", "path": "film.gif"})
	file, _ := os.ReadFile(filepath.Join(s.server.Work, "film.gif"))
	film, err := gif.DecodeAll(bytes.NewReader(file))
	if err != nil {
		s.Fatal(err)
	}
	var seen string
	for _, frame := range film.Image {
		for what, at := range map[string][2]int{"cursor ": {190, 194}, "paint ": {600, 400}} {
			if r, g, b, a := frame.At(at[0], at[1]).RGBA(); a > 0 && frame.Rect.Min.Y <= at[1] && at[1] < frame.Rect.Max.Y && b > 0xc000 && g < 0x9000 && r < 0xb000 {
				seen += what
			}
		}
	}
	if !strings.HasPrefix(seen, "cursor") || !strings.HasSuffix(seen, "paint ") || film.Config.Width != 800 {
		s.Errorf("a film %d wide shows %q", film.Config.Width, seen)
	}
}

func passkeys(s stage) {
	const signIn = `new TextDecoder().decode((await navigator.credentials.get({publicKey: {challenge: new Uint8Array(16)}})).response.userHandle)`
	address := s.site.Page("passkeys")
	first, second := s.Open(address), s.Open(address)
	first.Eval(`await navigator.credentials.create({publicKey: {challenge: new Uint8Array(16), rp: {name: "Shop"}, pubKeyCredParams: [{type: "public-key", alg: -7}],
		user: {id: new TextEncoder().encode("u1"), name: "ann", displayName: "Ann"}, authenticatorSelection: {residentKey: "required"}}}); 0`)
	second.Expect(signIn, "u1")
	s.Open(address).Expect(signIn, "u1")
	s.Must("passkeys", Args{"action": "list"}).Says(s, `[{"site":"a.localhost","user":"ann","signCount":3}]`)
	s.server.Agent(s).Open(address).Fails("script_error", "javascript_tool", Args{"code": signIn})
	s.Must("passkeys", Args{"action": "clear"}).Says(s, `"clearedCount":1`)
	first.Fails("script_error", "javascript_tool", Args{"code": signIn}).Says(s, "NotAllowedError")
}
