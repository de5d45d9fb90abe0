package routines_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/openchrome/openchrome/benchmark/mocks"
	. "github.com/openchrome/openchrome/test/harness"
)

func newSites(t *testing.T) (*mocks.Server, *Place) {
	sites, place := mocks.Start(), NewPlace(t, Shell)
	t.Cleanup(sites.Close)
	must(t, errors.Join(os.MkdirAll(place.Home, 0o700), sites.Prepare(place.Home, place.Work)))
	return sites, place
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func through(a *Agent) mocks.Caller {
	return func(tool string, args map[string]any) (string, error) {
		reply := a.Call(tool, args)
		if reply.Failed {
			return "", errors.New(reply.Line)
		}
		return reply.Line, nil
	}
}

func task(name string) mocks.Task {
	return mocks.Tasks[slices.IndexFunc(mocks.Tasks, func(t mocks.Task) bool { return t.Name == name })]
}

// run is a shell command: what it printed to each stream, and its exit code.
func run(t *testing.T, place *Place, args ...string) (out, aside string, code int) {
	var stdout, stderr Buffer
	command := place.Command(t, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	_ = command.Run()
	return stdout.String(), stderr.String(), command.ProcessState.ExitCode()
}

func noneStored(t *testing.T, folder string, secrets ...string) {
	must(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		for _, secret := range secrets {
			if strings.Contains(string(content), secret) {
				t.Errorf("%s has %s", path, secret)
			}
		}
		return err
	}))
}

func runPlaywright(t *testing.T, folder string) {
	modules := filepath.Join(Root(), "test", "routines", "node_modules")
	launch := object{"executablePath": Shell.Path(t), "args": []string{"--disable-background-networking", LoopbackOnly}}
	must(t, os.WriteFile(filepath.Join(folder, "playwright.config.js"), []byte("export default "+asJSON(object{"workers": 1, "use": object{"launchOptions": launch}})), 0o600))
	must(t, os.Symlink(modules, filepath.Join(folder, "node_modules")))
	command := exec.CommandContext(t.Context(), filepath.Join(modules, ".bin", "playwright"), "test")
	command.Dir, command.Env = folder, append(os.Environ(), "FORUM_PASSWORD="+mocks.Password, "SHOP_CARD_NUMBER="+mocks.Card, "ATTACHMENT=agenda.txt")
	if out, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestEveryTaskIsRecordedAndReplayed(t *testing.T) {
	sites, place := newSites(t)
	server := place.Serve(t, "--server-mode")
	var recorded []string
	for i, task := range mocks.Tasks {
		t.Run(task.Name, func(t *testing.T) {
			agent := server.Agent(t)
			must(t, sites.Compile(task, through(agent)))
			for _, shuffle := range []uint64{0, uint64(i + 1)} {
				if _, err := sites.Replay(task, shuffle, through(agent)); err != nil {
					t.Errorf("shuffle %d: %v\n%s", shuffle, err, agent.Must("routines", Args{"action": "show", "name": task.Name}).View)
				}
			}
			exported := agent.Must("routines", Args{"action": "export", "name": task.Name}).View
			must(t, os.WriteFile(filepath.Join(place.Work, fmt.Sprintf("%02d.spec.js", i)), []byte(exported), 0o600))
			if task.Event != nil {
				recorded = append(recorded, task.Logged(task.Recorded))
			}
		})
	}
	if runPlaywright(t, place.Work); !slices.Equal(sites.TakeLog(), recorded) {
		t.Error("the exported tests did not send what was recorded")
	}
	noneStored(t, filepath.Join(place.Home, "recordings"), mocks.Password, mocks.Card)
	noneStored(t, filepath.Join(place.Home, "routines"), mocks.Password, mocks.Card)

	agent := server.Agent(t)
	agent.Fails("no_match", "routine_run", Args{"name": "mail-delete", "params": Args{"item": "No such subject"}}).Says(t, "step 2 (Click button")
	agent.Fails("invalid_input", "routine_run", Args{"name": "mail-delete", "params": Args{"iten": "Invoice due"}}).Says(t, "it has item")
	if log := sites.TakeLog(); log != nil {
		t.Errorf("a failed replay sent %q", log)
	}
}

func TestEachOfTwoHundredRowsIsSentOnce(t *testing.T) {
	sites, place := newSites(t)
	server := place.Serve(t, "--server-mode")
	agent := server.Agent(t)
	agent.Must("recording", Args{"action": "start"})
	agent.Open(sites.Origin("dashboard")+"/report").Must("fill_form", Args{"fields": Args{"Title": "Recorded"}, "submit": "Export"})
	agent.Must("recording", Args{"action": "stop", "name": "Report"})
	server.Stop(t)
	sites.TakeLog()

	table, want := "\uFEFFReports to send\r\n\r\nNumber;TITLE\r\n", []string{}
	for i := range 200 {
		title := fmt.Sprintf(`Café; "%d" ${title} <b>`, i)
		table, want = table+fmt.Sprintf("%d;\"%s\"\r\n", i, strings.ReplaceAll(title, `"`, `""`)), append(want, mocks.Event("export", "title", title))
	}
	must(t, os.WriteFile(filepath.Join(place.Work, "rows.csv"), []byte(table), 0o600))
	out, aside, code := run(t, place, "routine", "run", "report", "--rows", "rows.csv", "--concurrency", "4")
	if got := sites.TakeLog(); code != 0 || strings.Count(out, `"SUCCESS"`) != 200 || !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("exit code %d, and %d submissions such as %.1q\n%.600s\n%s", code, len(got), got, out, aside)
	}

	if _, aside, code := run(t, place, "routine", "rename", "report", "Monthly report"); code != 0 {
		t.Fatal(aside)
	}
	out, aside, code = run(t, place, "routine", "run", "monthly-report", "--param", "Title=a=b")
	if got := sites.TakeLog(); code != 0 || !slices.Equal(got, []string{mocks.Event("export", "title", "a=b")}) {
		t.Errorf("exit code %d, and the site logged %q\n%s%s", code, got, out, aside)
	}
}

func TestAModelRepairsAStepAndTheChangeIsOffered(t *testing.T) {
	sites, place := newSites(t)
	daemon := place.Daemon(t, "--auth-token", Token)
	agent := daemon.Connect(t, Token)
	must(t, sites.Compile(task("forum-reply"), through(agent)))
	text := agent.Must("routines", Args{"action": "show", "name": "forum-reply"}).View
	agent.Must("routines", Args{"action": "save", "name": "forum-reply", "overwrite": true, "text": strings.ReplaceAll(text, `"name":"Post"`, `"name":"Publish"`)})
	agent.Fails("no_match", "routine_run", Args{"name": "forum-reply"}).Says(t, "step 4")

	var m *model
	m = newModel(t, func(w http.ResponseWriter, r *http.Request) {
		ref := regexp.MustCompile(`\[(\d+)\][^\[]*?button[^\[]*?Post`).FindStringSubmatch(m.asked()[0].Body)
		if ref == nil {
			t.Errorf("the model was shown %s", m.asked()[0].Body)
			ref = []string{"", "0"}
		}
		says("```json\n{\"ref\": "+ref[1]+"}\n```")(w, r)
	}, says(`{"parameters": {"your_reply": "Message"}}`))
	daemon.Do(t, "PUT /api/models/mender", Token, asJSON(object{"baseUrl": m.URL, "model": "m"})).Is(200)
	agent.Must("routine_run", Args{"name": "forum-reply", "repair": "mender"}).Says(t, `"repairs"`)
	agent.Must("routines", Args{"action": "show", "name": "forum-reply"}).Says(t, `"name":"Publish"`)
	daemon.Do(t, "POST /api/routines/forum-reply/accept", Token, "").Is(200)
	daemon.Do(t, "POST /api/routines/forum-reply/run", Token, `{"params": {"your_reply": "Leeks"}}`).Is(200, "SUCCESS")
	if got, want := sites.TakeLog(), []string{mocks.Event("reply", "text", "Tomatoes, mostly"), mocks.Event("reply", "text", "Leeks")}; !slices.Equal(got, want) {
		t.Errorf("the site logged %q", got)
	}

	var listed struct{ Recordings []struct{ ID string } }
	daemon.Do(t, "GET /api/recordings", Token, "").Is(200).Decode(&listed)
	daemon.Do(t, "POST /api/recordings/"+listed.Recordings[0].ID+"/compile", Token, `{"model": "mender"}`).Is(200, "${message}").Omits("your_reply")
}

func TestAPersonIsRecorded(t *testing.T) {
	site, screen, place := NewSite(t), NewScreen(t), NewPlace(t, Chromium)
	const whole = `<style>input,p{position:fixed;inset:0;width:100%;height:100%;margin:0}</style>`
	site.HandleFunc("/ask", func(w http.ResponseWriter, _ *http.Request) {
		WriteHTML(w, whole+`<form action="/answer"><input name="word" aria-label="Word" onfocus="fetch('/focused')"></form>`)
	})
	site.HandleFunc("/answer", func(w http.ResponseWriter, r *http.Request) {
		WriteHTML(w, whole+"<h1>Counted</h1><p>Letters: "+fmt.Sprint(len(r.FormValue("word")))+"</p>")
	})
	place.Env = append(place.Env, "DISPLAY="+screen.Display)
	daemon := place.Daemon(t, "--auth-token", Token)
	var started struct{ ID string }
	daemon.Do(t, "POST /api/recordings", Token, asJSON(object{"url": site.URL("a", "/ask")})).Is(200).Decode(&started)
	path := "/api/recordings/" + started.ID

	// A new window takes no input until it has been drawn.
	Eventually(t, "the field has the focus", func() bool {
		screen.Click(500, 400)
		return len(site.Requests("/focused")) > 0
	})
	screen.Type("leek" + string(KeyEnter))
	Eventually(t, "the form is sent", func() bool { return len(site.Requests("/answer")) > 0 })
	Eventually(t, "the mark is recorded", func() bool {
		if !strings.Contains(daemon.Do(t, "GET "+path, Token, "").Body, `Read \"Letters`) {
			screen.Holding(KeyAlt, func() { screen.Click(500, 400) })
			return false
		}
		return true
	})
	daemon.Do(t, "POST "+path+"/stop", Token, `{"name": "count"}`).Is(200, `"saved":true`)
	daemon.Do(t, "GET "+path, Token, "").Is(200, `with \"leek\"`, "Press Enter", `"keyframe"`)
	daemon.Do(t, "POST /api/routines/count/run", Token, `{"params": {"word": "turnips"}}`).Is(200, `"letters":"7"`)
	daemon.Do(t, "GET /api/sessions", Token, "").Omits("recording-")
}
