package connections

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/target"
	"github.com/coder/websocket"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/socket"
	. "github.com/openchrome/openchrome/test/harness"
)

func TestExtension(t *testing.T) {
	place, site := NewPlace(t, Shell), NewSite(t)
	p := withExtension(t, place)
	s := place.Serve(t, granting(site, "--extension")...)
	s.Agent(t).Fails("extension_disconnected", "navigate", Args{"url": "about:blank"}).Says(t, "no browser is paired")
	name := p.pair(place)
	awaitBrowser(s.Agent(t), t).Must("tabs_close", nil)
	unseenBy(t, p, "Extension", site, s)

	s = place.Serve(t, granting(site, "--extension")...)
	agent := s.Agent(t)
	tab := agent.Open(site.Page("<title>Ours</title>"))
	agent.Open(site.Page("<title>Ours</title>"))
	popup := p.popup()
	popup.until(`link.textContent == "Connected"`)
	Eventually(t, "our tabs are in one group", func() bool {
		return popup.eval(`chrome.tabGroups.query({}).then(async ([g, more]) => !more && g.title + (await chrome.tabs.query({groupId: g.id, active: false})).length)`) == "OpenChrome2"
	})

	granted := make(chan Reply)
	go func() { granted <- agent.Call("grant_site", Args{"origin": site.URL("mail", "")}) }()
	popup.press("Allow")
	(<-granted).Says(t, "granted\":")
	tab.Must("navigate", Args{"url": site.PageOn("mail", "<title>Ours</title>inbox")})

	theirs := p.open(site.PageOn("docs", "<title>Theirs</title>draft"), false)
	popup.eval(`location.reload()`)
	popup.press("Hand over")
	popup.until(`offer.textContent == "Take it back"`)
	agent.Must("tabs_adopt", nil).Says(t, "draft")

	_ = cdp.Do(t.Context(), p.hands.Root(), target.CloseTarget, target.CloseTargetParams{TargetID: p.worker().TargetID})
	popup.eval(`chrome.runtime.sendMessage({})`) // as its alarm would, half a minute later
	Eventually(t, "the tab is back after the worker's sleep", func() bool { return tab.Call("read_page", nil).Get("restored") != "" })
	Eventually(t, "the old tabs are closed, and not theirs", func() bool { return p.titles() == "Front OpenChrome Ours Theirs" })
	theirs.close()

	p.quit()
	tab.Fails("extension_disconnected", "read_page", nil)
	other := withExtension(t, place)
	other.pair(place)
	choice := other.popup()
	choice.until(`link.textContent == "Connected"`)
	tab.Fails("extension_disconnected", "read_page", nil).Says(t, name)
	choice.press("Use this browser")
	awaitBrowser(agent, t)
	other.quit()

	p.start()
	run(t, place, "extension", "use", name)
	tab = awaitBrowser(agent, t)
	popup = p.popup()
	popup.eval(`renew.click()`)
	popup.until(`link.textContent == "Not paired"`)
	tab.Fails("extension_disconnected", "read_page", nil)
	strangers(t, strings.TrimPrefix(place.Env[len(place.Env)-1], "OPENCHROME_EXTENSION_PORT="))
}

// awaitBrowser returns a new tab, once the extension has called in.
func awaitBrowser(agent *Agent, t *testing.T) (tab *Agent) {
	t.Helper()
	Eventually(t, "the extension has connected", func() bool {
		reply := agent.Call("navigate", Args{"url": "about:blank"})
		tab = agent.On(reply.Get("tabId"))
		return !reply.Failed
	})
	return tab
}

func strangers(t *testing.T, port string) {
	address := fmt.Sprintf("ws://127.0.0.1:%s/bridge", port)
	for _, origin := range []string{"", "http://a.localhost", "null"} {
		if _, err := (socket.Dialer{Header: http.Header{"Origin": {origin}}}).Dial(t.Context(), address); err != socket.Refusal(http.StatusForbidden) { //nolint:errorlint // it is not wrapped
			t.Errorf("the origin %q got %v", origin, err)
		}
	}
	wire, err := socket.Dialer{Header: http.Header{"Origin": {"chrome-extension://forged"}}}.Dial(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	defer wire.Close()
	_ = wire.Send(t.Context(), Args{"version": 1, "key": "guess", "nonce": "n"})
	if err := wire.Receive(t.Context(), new(any)); websocket.CloseStatus(err) != 4001 {
		t.Errorf("a program without the secret got %v", err)
	}
}
