package connections

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	. "github.com/openchrome/openchrome/test/harness"
)

// prompter is the person at an MCP client, who picks the choice that starts with their word.
type prompter struct{ word, asked atomic.Value }

func (p *prompter) Elicit(_ context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	var schema struct {
		Properties struct{ Answer struct{ Enum []string } }
	}
	raw, _ := json.Marshal(request.Params.RequestedSchema)
	_ = json.Unmarshal(raw, &schema)
	p.asked.Store(request.Params.Message + string(raw))
	content := map[string]any{}
	for _, choice := range schema.Properties.Answer.Enum {
		if strings.HasPrefix(choice, p.word.Load().(string)) {
			content["answer"] = choice
		}
	}
	return &mcp.ElicitationResult{ElicitationResponse: mcp.ElicitationResponse{Action: mcp.ElicitationResponseActionAccept, Content: content}}, nil
}

func TestWebSocket(t *testing.T) {
	place, site := NewPlace(t, Shell), NewSite(t)
	p := newPerson(t, place)
	unseenBy(t, p, "Attach, port", site, place.Serve(t, granting(site, "--port", p.port)...))
	t.Run("elicitation", func(t *testing.T) { elicitation(t, p, place, site) })
	t.Run("dashboard", func(t *testing.T) { dashboardConsent(t, p, place, site) })
	t.Run("endpoint", func(t *testing.T) { endpoint(t, p, place, site) })
}

func elicitation(t *testing.T, p *person, place *Place, site *Site) {
	user := &prompter{}
	asking := *place
	asking.ClientOptions = []client.ClientOption{client.WithElicitationHandler(user)}
	s := asking.Serve(t, "--port", p.port)
	agent, origin := s.Agent(t), site.URL("mail", "")
	for _, word := range []string{"Deny", "a client that accepts with no choice"} {
		user.word.Store(word)
		agent.Fails("needs_permission", "grant_site", Args{"origin": origin}).Says(t, "said no")
	}
	agent.Fails("needs_permission", "navigate", Args{"url": origin})
	user.word.Store("Allow")
	agent.Must("grant_site", Args{"origin": strings.ToUpper(origin) + "/"})
	if asked := user.asked.Load().(string); !strings.Contains(asked, origin) {
		t.Errorf("the user was asked %s", asked)
	}
	agent.Open(site.PageOn("mail", "inbox"))
	s.Agent(t).Fails("needs_permission", "navigate", Args{"url": origin})

	theirs := p.open(site.PageOn("docs", `<title>Draft</title><input id=text aria-label=Text><iframe src="`+site.PageOn("mail", "<p>framed")+`"></iframe>`), false)
	defer theirs.close()
	theirs.eval(`text.value = "typed by hand"`)
	agent.Must("tabs_context", nil).Omits(t, "Draft")
	user.word.Store("Deny")
	agent.Fails("needs_permission", "tabs_adopt", nil).Omits(t, "Draft", "docs")
	user.word.Store("Hand over")
	lent := agent.On(agent.Must("tabs_adopt", nil).Says(t, "typed by hand", "Draft").Get("tabId"))
	lent.Must("wait_for", Args{"type": "text", "value": "framed"})
	lent.Must("fill_form", Args{"fields": Args{"Text": "and by an agent"}})
	theirs.until(`text.value == "and by an agent"`)

	// The person goes where they like in their tab, and the agent does not follow.
	theirs.eval(`location = "` + site.PageOn("bank", "<title>Savings</title>") + `"`)
	theirs.until(`document.title == "Savings"`)
	lent.Fails("needs_permission", "read_page", nil)
	agent.Must("tabs_context", nil).Omits(t, "Savings")
	s.Stop(t)
	Eventually(t, "their tab alone stays", func() bool { return p.titles() == "Front Savings" })
}

func dashboardConsent(t *testing.T, p *person, place *Place, site *Site) {
	refused(t, place, "share-profile", "serve", "--http", "--auth-token", "0123456789abcdef", "--port", p.port)
	d := place.SharedDaemon(t, "--port", p.port, "--share-profile", "--auth-token", Token)
	agent, origin := d.Connect(t, Token), site.URL("mail", "")
	agent.Fails("needs_permission", "grant_site", Args{"origin": origin}).Says(t, "has not answered", "dashboard")
	page := p.open(d.URL+"/dashboard/", false)
	defer page.close()
	page.eval(`location.hash = "token=` + Token + `"`)
	page.press("Allow")
	agent.Must("grant_site", Args{"origin": origin})
	agent.Open(site.PageOn("mail", "inbox"))
	d.Stop(t)
}

// endpoint is behind a gateway that wants a header, and that drops the connection once.
func endpoint(t *testing.T, p *person, place *Place, site *Site) {
	browser, _ := url.Parse(strings.Replace(p.address, "ws", "http", 1))
	var drop atomic.Value
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "k3y" {
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		drop.Store(cancel)
		(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL, r.Out.Host = browser, "" }}).ServeHTTP(w, r.WithContext(ctx))
	}))
	defer gateway.Close()
	address := strings.Replace(gateway.URL, "http", "ws", 1) + "/?token=t0ken"
	s := place.Serve(t, "--endpoint", address)
	s.Agent(t).Fails("browser_lost", "navigate", Args{"url": "about:blank"}).Says(t, "401").Omits(t, "t0ken")
	s.Stop(t)

	run(t, place, "profiles", "create", "cloud", "--endpoint", address, "--endpoint-header", "X-Key: k3y")
	s = place.Serve(t, "--profile", "cloud")
	tab := s.Agent(t).Open(site.PageOn("any", "<title>Remote</title><input type=file>"))
	tab.Fails("unsupported", "file_upload", Args{"filePaths": []string{touch(t, place)}})
	drop.Load().(context.CancelFunc)()
	Eventually(t, "the tab is restored", func() bool { return tab.Must("read_page", nil).Get("restored") != "" })
	Eventually(t, "the lost connection's tab is closed", func() bool { return p.titles() == "Front Remote" })
	s.Stop(t)
	Eventually(t, "no trace is left", func() bool { return p.titles() == "Front" })
}

func touch(t *testing.T, place *Place) string {
	path := filepath.Join(place.Work, "empty.txt")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// TestAttach has Chrome put its own question to the person, once for two clients.
func TestAttach(t *testing.T) {
	place, site := NewPlace(t, Shell), NewSite(t)
	p := &person{T: t, Screen: NewScreen(t), folder: filepath.Join(place.Temp, "chromium")}
	place.Env = append(place.Env, "XDG_CONFIG_HOME="+place.Temp, "HOME="+place.Temp)
	first := place.Serve(t, granting(site, "--attach")...)
	first.Agent(t).Fails("browser_lost", "navigate", Args{"url": "about:blank"}).Says(t, "chrome://inspect")

	_ = os.Mkdir(p.folder, 0o700)
	_ = os.WriteFile(filepath.Join(p.folder, "Local State"), []byte(`{"devtools":{"remote_debugging":{"user-enabled":true}}}`), 0o600)
	t.Cleanup(p.quit)
	p.launch()
	opened := make(chan Reply)
	go func() { opened <- first.Agent(t).Call("navigate", Args{"url": site.Page("through")}) }()
	Eventually(t, "the person has allowed it", func() bool {
		select {
		case reply := <-opened:
			reply.Says(t, "through")
			return true
		case <-time.After(700 * time.Millisecond):
			for y := int16(240); y < 400; y += 20 { // Allow is at the right, at a height that depends on the font
				p.Screen.Click(825, y)
			}
			return false
		}
	})
	place.Serve(t, granting(site, "--attach")...).Agent(t).Open(site.Page("unasked")).Opened.Says(t, "unasked")
}
