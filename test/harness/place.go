package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"

	"github.com/openchrome/openchrome/cdp"
)

// LoopbackOnly is a browser argument under which no name but the loopback ones resolves.
const LoopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1, EXCLUDE ::1"

// Browser is a build of Chromium to test on.
type Browser string

// Both builds are tested, as they differ in frames, timers and downloads.
const (
	Shell    Browser = "shell"
	Chromium Browser = "chromium"
)

// Path is the build's binary.
func (b Browser) Path(t testing.TB) string {
	t.Helper()
	build := cdp.OnlyShell
	if b == Chromium {
		build = cdp.FullBrowser
	}
	path, err := cdp.Find("", build)
	if err != nil && b == Shell && os.Getenv("CI") == "" {
		t.Log("few systems package the headless shell, and this one has none: testing on the full browser")
		return Chromium.Path(t)
	} else if err != nil {
		t.Fatal(err)
	}
	return path
}

// Place is a scratch machine for the product: its data, temporary and working folders.
type Place struct {
	Home, Temp, Work string
	// Env is added to the product's environment, and wins over the rest.
	Env []string
	// Program starts an installed product, in place of the one built from this checkout.
	Program []string
	// ClientOptions are those of the MCP client that Serve connects.
	ClientOptions []client.ClientOption
}

// NewPlace makes the folders, for the length of the test, and names browser as the one to launch.
func NewPlace(t testing.TB, browser Browser) *Place {
	t.Helper()
	// t.TempDir is too long a path for Chrome's socket.
	root, err := os.MkdirTemp("", "oc")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	p := &Place{Home: filepath.Join(root, "home"), Temp: filepath.Join(root, "tmp"), Work: filepath.Join(root, "work")}
	for _, dir := range []string{p.Temp, p.Work} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() { p.stopService(t) })
	p.Env = []string{"CHROME_PATH=" + browser.Path(t)}
	return p
}

// Command is the product, set to run in this place.
func (p *Place) Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	program := p.Program
	if program == nil {
		program = []string{Binary(t)}
	}
	command := exec.Command(program[0], slices.Concat(program[1:], args)...)
	command.Dir = p.Work
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "OPENCHROME_") || strings.HasPrefix(entry, "CHROME_") || strings.Contains(entry, "DISPLAY=")
	})
	command.Env = slices.Concat(inherited, []string{
		"OPENCHROME_HOME=" + p.Home, "TMPDIR=" + p.Temp, "OPENCHROME_CHROME_ARG=" + LoopbackOnly,
		"GORACE=halt_on_error=1 atexit_sleep_ms=0",
	}, p.Env)
	return command
}
