package routines_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/openchrome/openchrome/benchmark/mocks"
	. "github.com/openchrome/openchrome/test/harness"
)

func opens(url string) string { return asJSON(object{"url": url}) }

const sendReport = `{"fields": {"Title": "By the agent"}, "submit": "Export"}`

func TestAgentFromTheShell(t *testing.T) {
	sites, place := newSites(t)
	place.Env = append(place.Env, "OPENAI_API_KEY=key-from-the-shell")
	m := newModel(t,
		refuses(429, "slow down"), refuses(500, "oops"),
		calls("navigate", opens(sites.Origin("dashboard")+"/report"), "look", "{}", "read_page", "{}"),
		streams("", callDeltas("fill_form", sendReport)...),
		streams("length", callDeltas("fill_form", sendReport)...),
		calls("fill_form", `{"fields": `, "fill_form", sendReport),
		calls("fill_form", sendReport, "read_page", "{}", "read_page", `{"mode": "markdown"}`, "read_page", `{"mode": "markdown"}`),
		calls("javascript_tool", `{"code": "'kept'", "path": "note.txt"}`, "javascript_tool", asJSON(object{"code": "1", "path": filepath.Join(place.Work, "outside.txt")})),
		calls("ask_person", `{"question": "Anything else?"}`),
		says("The report was sent."), hangs)

	out, aside, code := run(t, place, "agent", "Send a report", "--model", "scripted", "--base-url", m.URL)
	id := regexp.MustCompile(`continue (\S+)`).FindStringSubmatch(aside)
	if code != 3 || out != "Anything else?\n" || id == nil {
		t.Fatalf("exit code %d\n%s%s", code, out, aside)
	}
	if got := sites.TakeLog(); !slices.Equal(got, []string{mocks.Event("export", "title", "By the agent")}) {
		t.Errorf("the site logged %q", got)
	}
	requests := m.asked()
	for i, want := range map[int]string{3: "data:image/", 5: "ran past the limit", 6: "not one JSON object", 7: "has been dropped"} {
		if !strings.Contains(requests[i].Body, want) || requests[i].Key != "Bearer key-from-the-shell" {
			t.Errorf("request %d, with %q, lacks %q", i, requests[i].Key, want)
		}
	}
	if strings.Contains(requests[8].Body, "data:image/") {
		t.Error("the old picture is still sent")
	}
	_, inside := os.Stat(filepath.Join(place.Home, "conversations", id[1], "files", "note.txt"))
	if _, outside := os.Stat(filepath.Join(place.Work, "outside.txt")); inside != nil || outside == nil {
		t.Errorf("in its folder: %v; outside it: %v", inside, outside)
	}

	if out, aside, code = run(t, place, "agent", "continue", id[1], "No"); code != 0 || out != "The report was sent.\n" || !strings.Contains(aside, "7 turns") {
		t.Errorf("exit code %d\n%s%s", code, out, aside)
	}
	if out, _, _ = run(t, place, "agent", "continue", id[1], "Think", "--background"); out != id[1]+"\n" {
		t.Errorf("printed %q", out)
	}
	Eventually(t, "the model is asked", func() bool { return len(m.asked()) == 11 })
	if _, aside, code = run(t, place, "agent", "continue", id[1], "Again"); code != 1 || !strings.Contains(aside, "is running") {
		t.Errorf("exit code %d: %s", code, aside)
	}
	if out, _, code = run(t, place, "agent", "stop", id[1], "--json"); code != 0 || !strings.Contains(out, `"status":"stopped"`) {
		t.Errorf("exit code %d: %s", code, out)
	}
	noneStored(t, filepath.Join(place.Home, "conversations"), "key-from-the-shell")
	run(t, place, "agent", "delete", id[1])
	if left, _ := filepath.Glob(filepath.Join(place.Home, "*s", "2*")); left != nil {
		t.Errorf("deleting it left %q", left)
	}
}

func TestAgentOverHTTP(t *testing.T) {
	sites, place := newSites(t)
	visitor := place.Key(t, "default", "admin")
	daemon := place.Daemon(t, "--auth-token", Token, "--deny-tools", "javascript_tool")
	const key = "key-of-the-alias"
	alias := func(name string, m *model, stronger string) {
		daemon.Do(t, "PUT /api/models/"+name, Token, asJSON(object{"baseUrl": m.URL, "model": name, "key": key, "inputPrice": 10, "outputPrice": 100, "stronger": stronger})).Is(200)
	}
	converse := func(order object) Response {
		var started struct{ ID string }
		order["text"] = "Do it"
		daemon.Do(t, "POST /api/conversations", Token, asJSON(order)).Is(200).Decode(&started)
		return daemon.Do(t, "POST /api/conversations/"+started.ID+"/wait", Token, "").Is(200).Omits(key)
	}
	weak := newModel(t, calls("call_tool", `{"name": "javascript_tool", "args": {"code": "1"}}`))
	alias("weak", weak, "strong")
	alias("strong", newModel(t, calls("navigate", opens(sites.Origin("dashboard")+"/report"), "fill_form", sendReport), says("Sent.")), "")

	var done struct{ Recordings []string }
	converse(object{}).Is(200, `"status":"done"`, `"model":"strong"`, `"turns":5`, `"inputTokens":5000`, `"cost":0.1`).Decode(&done)
	if last := weak.asked()[2].Body; !strings.Contains(last, "needs_permission") {
		t.Errorf("the policy's refusal is not in %s", last)
	}
	daemon.Do(t, fmt.Sprintf("POST /api/recordings/%s/compile", done.Recordings[0]), Token, `{"name": "report"}`).Is(200)
	daemon.Do(t, "POST /api/routines/report/rows", Token, asJSON(object{"csv": []byte("title\nSecond\n")})).Is(200, "line 2", "SUCCESS")
	if got := sites.TakeLog(); !slices.Equal(got, []string{mocks.Event("export", "title", "By the agent"), mocks.Event("export", "title", "Second")}) {
		t.Errorf("the site logged %q", got)
	}

	alias("alone", weak, "")
	converse(object{"model": "alone"}).Is(200, `"failed"`, "stuck", `"turns":6`)
	converse(object{"model": "alone", "maxSteps": 2}).Is(200, `"stopped"`, `"turns":2`)
	converse(object{"model": "alone", "maxCost": 0.05}).Is(200, "limit on cost", `"turns":3`)
	for want, answer := range map[string]http.HandlerFunc{"check the key": refuses(401, "bad key "+key), "content filter": streams("content_filter"), "broke off": streams("")} {
		alias("broken", newModel(t, answer), "")
		converse(object{"model": "broken"}).Is(200, `"failed"`, want)
	}
	alias("broken", newModel(t, hangs), "")
	converse(object{"model": "broken", "maxSeconds": 0.2}).Is(200, "limit of 200ms")

	daemon.Do(t, "PUT /api/models/weak", Token, `{"baseUrl": "http://127.0.0.1:1/v1", "model": "m"}`).Is(200)
	daemon.Do(t, "GET /api/models", Token, "").Is(200, `"model":"m","hasKey":false`, `"hasKey":true`).Omits(key)
	if info, err := os.Stat(filepath.Join(place.Home, "models.json")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("models.json: %v, %v", info, err)
	}
	for _, line := range []string{"GET /api/models", "GET /api/conversations", "POST /api/conversations"} {
		daemon.Do(t, line, visitor, "").Is(403)
	}
	daemon.Do(t, "GET /api/recordings", visitor, "").Is(200).Omits(done.Recordings[0])
	daemon.Do(t, "GET /api/recordings/"+done.Recordings[0]+"/keyframes/0", visitor, "").Is(403)
	daemon.Do(t, "POST /api/routines/report/run", visitor, `{"repair": "strong"}`).Is(403, "only the operator")
	for _, line := range []string{"GET /api/events", "GET /api/routines", "GET /api/recordings"} {
		daemon.Do(t, line, "", "").Is(401)
	}
}

func TestThePersonTakesOver(t *testing.T) {
	sites, place := newSites(t)
	screen := NewScreen(t)
	place.Env = append(place.Env, "DISPLAY="+screen.Display, "CHROME_PATH="+Chromium.Path(t))
	daemon := place.Daemon(t, "--auth-token", Token)
	m := newModel(t, calls("navigate", opens(sites.Origin("dashboard")+"/report")), hangs, calls("fill_form", sendReport), says("Sent."))
	daemon.Do(t, "PUT /api/models/m", Token, asJSON(object{"baseUrl": m.URL, "model": "m"})).Is(200)
	var started struct{ ID string }
	daemon.Do(t, "POST /api/conversations", Token, `{"text": "Send a report"}`).Is(200).Decode(&started)
	path := "POST /api/conversations/" + started.ID
	Eventually(t, "the model is thinking", func() bool { return len(m.asked()) == 2 })
	daemon.Do(t, path+"/handover", Token, "").Is(200, `"waiting"`)
	Eventually(t, "the tab is on the screen", func() bool { return strings.Contains(screen.Windows(), "dashboard") })
	daemon.Do(t, path+"/messages", Token, `{"text": "Go on"}`).Is(200)
	daemon.Do(t, path+"/wait", Token, "").Is(200, `"done"`)
	if got := sites.TakeLog(); !slices.Equal(got, []string{mocks.Event("export", "title", "By the agent")}) {
		t.Errorf("the site logged %q", got)
	}
}

func TestThePageSetsAModelChatsAndReplays(t *testing.T) {
	sites, place := newSites(t)
	daemon := place.Daemon(t, "--auth-token", Token)
	m := newModel(t, calls("navigate", opens(sites.Origin("forum")), "interact", `{"query": "second Upvote button"}`), says("Voted for <b>roses</b>."))
	viewer := daemon.Connect(t, Token).Open(daemon.URL + "/dashboard/#token=" + Token)
	press := func(query string) { viewer.Must("interact", Args{"query": query, "waitForMs": 30000}) }
	see := func(text string) { viewer.Must("wait_for", Args{"type": "text", "value": text, "timeout": 30000}) }

	press("Models link")
	see("Add a model")
	viewer.Must("fill_form", Args{"fields": Args{"Alias": "quick", "Base URL": m.URL, "Model": "m"}, "submit": "Save"})
	see("Saved")
	press("Chat link")
	viewer.Must("fill_form", Args{"fields": Args{"Say what to do": "Vote for roses"}, "submit": "Send"})
	see("Voted for <b>roses</b>.")
	press("Make a routine of what it did")
	see("What it is for")
	viewer.Must("fill_form", Args{"fields": Args{"Name": "vote"}, "submit": "Make the routine"})
	press("The one that I name each time")
	press("Make the routine")
	see("Export for Playwright")
	press("Chat link")
	viewer.Must("fill_form", Args{"fields": Args{"Say what to do": "/vo"}})
	press("/vote")
	see("Export for Playwright")
	viewer.Must("fill_form", Args{"fields": Args{"item": "Seed swap"}, "submit": "Run"})
	see("Done in")
	if got := sites.TakeLog(); !slices.Equal(got, []string{mocks.Event("vote", "post", "Pruning roses"), mocks.Event("vote", "post", "Seed swap")}) {
		t.Errorf("the site logged %q", got)
	}
}
