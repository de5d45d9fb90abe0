package connections

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/socket"
	. "github.com/openchrome/openchrome/test/harness"
)

// person is someone with a browser of their own, started with none of our flags. The test is their hands, by a connection of its own.
type person struct {
	*testing.T
	Screen        Screen
	folder        string
	flags         []string
	process       *exec.Cmd
	address, port string
	hands         *cdp.Conn
}

func newPerson(t *testing.T, place *Place, flags ...string) *person {
	p := &person{T: t, Screen: NewScreen(t), flags: flags}
	p.folder, _ = os.MkdirTemp(place.Temp, "own")
	t.Cleanup(p.quit)
	p.start()
	return p
}

func (p *person) launch(flags ...string) {
	_ = os.Remove(filepath.Join(p.folder, "DevToolsActivePort"))
	p.process = exec.Command(Chromium.Path(p), slices.Concat([]string{
		"--user-data-dir=" + p.folder, "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--password-store=basic", "--window-position=0,0", "--window-size=1300,900", LoopbackOnly,
		// These only spare the tests a few renderers.
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIReloadButton,InitialWebUI,PreloadTopChromeWebUI",
	}, p.flags, flags, []string{"data:text/html,<title>Front</title>"})...)
	if os.Geteuid() == 0 || os.Getenv("CI") != "" {
		p.process.Args = append(p.process.Args, "--no-sandbox")
	}
	p.process.Env = append(os.Environ(), "DISPLAY="+p.Screen.Display, "HOME="+p.folder, "TMPDIR="+filepath.Dir(p.folder))
	if err := p.process.Start(); err != nil {
		p.Fatal(err)
	}
	Eventually(p, "the person's browser shows its page", func() (found bool) {
		p.address, found = socket.Advertised(p.folder)
		return found && strings.Contains(p.Screen.Windows(), "Front")
	})
	u, _ := url.Parse(p.address)
	p.port = u.Port()
}

func (p *person) start() {
	p.launch("--remote-debugging-port=0")
	wire, err := socket.Dialer{}.Dial(p.Context(), p.address)
	if err != nil {
		p.Fatal(err)
	}
	p.hands = cdp.NewConn(wire)
}

func (p *person) quit() {
	if p.process != nil && p.process.ProcessState == nil {
		children := Descendants(p.process.Process.Pid)
		_ = p.process.Process.Signal(syscall.SIGINT)
		_ = p.process.Wait()
		KillAll(p, children...)
	}
}

func (p *person) targets(kind string) []*target.Info {
	listed, err := cdp.Call(p.Context(), p.hands.Root(), target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: kind}}})
	if err != nil {
		p.Fatal(err)
	}
	return listed.TargetInfos
}

// titles are those of all their tabs, in order.
func (p *person) titles() string {
	var titles []string
	for _, info := range p.targets("page") {
		titles = append(titles, info.Title)
	}
	slices.Sort(titles)
	return strings.Join(titles, " ")
}

// window is a page or a worker that the person has before them.
type window struct {
	*person
	id      target.ID
	session *cdp.Session
}

func (p *person) open(address string, background bool) window {
	made, err := cdp.Call(p.Context(), p.hands.Root(), target.CreateTarget, target.CreateTargetParams{URL: address, Background: &background})
	if err != nil {
		p.Fatal(err)
	}
	w := p.take(made.TargetID)
	w.until(fmt.Sprintf(`location.href == %q && document.readyState == "complete"`, address))
	return w
}

func (p *person) take(id target.ID) window {
	attached, err := cdp.Call(p.Context(), p.hands.Root(), target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	if err != nil {
		p.Fatal(err)
	}
	return window{p, id, p.hands.Root().Child(attached.SessionID)}
}

// eval is "" while the page cannot answer.
func (w window) eval(code string) string {
	ctx, cancel := context.WithTimeout(w.Context(), Patience)
	defer cancel()
	result, err := cdp.Call(ctx, w.session, runtime.Evaluate, runtime.EvaluateParams{Expression: code, ReturnByValue: new(true), AwaitPromise: new(true), UserGesture: new(true)})
	if err != nil || result.ExceptionDetails != nil {
		return ""
	}
	text := string(result.Result.Value)
	_ = json.Unmarshal(result.Result.Value, &text)
	return text
}

func (w window) until(condition string) {
	w.Helper()
	Eventually(w, condition, func() bool { return w.eval("!!("+condition+")") == "true" })
}

// press clicks the button with those words, once there is one.
func (w window) press(words string) {
	w.Helper()
	w.until(fmt.Sprintf(`[...document.querySelectorAll("button")].some(b => b.checkVisibility() && b.textContent.startsWith(%q) && !b.click())`, words))
}

func (w window) close() {
	_ = cdp.Do(w.Context(), w.hands.Root(), target.CloseTarget, target.CloseTargetParams{TargetID: w.id})
}

func (p *person) worker() (found *target.Info) {
	Eventually(p, "the extension's worker runs", func() bool {
		for _, info := range p.targets("service_worker") {
			if strings.HasSuffix(info.URL, "/background.js") {
				found = info
			}
		}
		return found != nil
	})
	return found
}

// popup opens the extension's, behind the page that the person is looking at.
func (p *person) popup() window {
	return p.open(strings.Replace(p.worker().URL, "background.js", "popup.html", 1), true)
}

// pair does as the popup says.
func (p *person) pair(place *Place) (name string) {
	popup := p.popup()
	defer popup.close()
	popup.until(`command.textContent`)
	words := strings.Fields(popup.eval(`command.textContent`))
	run(p.T, place, words[1:]...)
	return words[len(words)-1]
}

// withExtension is a person who has loaded it, and a place whose settings have its port.
func withExtension(t *testing.T, place *Place) *person {
	if !slices.ContainsFunc(place.Env, func(entry string) bool { return strings.HasPrefix(entry, "OPENCHROME_EXTENSION_PORT=") }) {
		place.Env = append(place.Env, "OPENCHROME_EXTENSION_PORT="+freePort(t))
		run(t, place, "extension", "unpack")
	}
	return newPerson(t, place, "--load-extension="+filepath.Join(place.Home, "extension"))
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// run returns what a command printed, which has to succeed.
func run(t *testing.T, place *Place, args ...string) string {
	t.Helper()
	said, err := place.Command(t, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v: %s", args, err, said)
	}
	return string(said)
}

// refused checks that a command fails, and says why.
func refused(t *testing.T, place *Place, why string, args ...string) {
	t.Helper()
	if said, err := place.Command(t, args...).CombinedOutput(); err == nil || !strings.Contains(string(said), why) {
		t.Errorf("%v should fail with %q, and gave %v: %s", args, why, err, said)
	}
}
