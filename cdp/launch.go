package cdp

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/hashicorp/go-hclog"

	"github.com/openchrome/openchrome/internal/brands"
	"github.com/openchrome/openchrome/internal/fault"
)

// LaunchOptions describe a browser to start.
type LaunchOptions struct {
	Binary   string
	Headless bool
	// App is a page to show at the start, in a window with no toolbar.
	App string
	// Ordinary leaves out what tells a page that the browser is automated.
	Ordinary bool
	// ProfileDir is a lasting profile. Without one the profile is thrown away.
	ProfileDir    string
	Width, Height int
	Args          []string
	NoSandbox     bool
	Log           hclog.Logger
	// Env, if not nil, is the browser's environment in place of ours.
	Env []string
	// Intercept stands between the connection and the pipe, to count or fail commands.
	Intercept func(chromedp.Transport) chromedp.Transport
}

// Launch starts a browser and returns once it answers. The deadline of ctx
// bounds the start, not the browser's life.
func Launch(ctx context.Context, o LaunchOptions) (*Browser, error) {
	if o.Log == nil {
		o.Log = hclog.NewNullLogger()
	}
	if brands.IsFirefox(o.Binary) {
		return launchFirefox(ctx, o)
	}
	if os.Geteuid() == 0 || o.NoSandbox {
		o.Log.Info("starting the browser without its sandbox", "root", os.Geteuid() == 0)
		return launch(ctx, o, false)
	}
	b, err := launch(ctx, o, true)
	inContainer := os.Getenv("CI") != "" || os.Getenv("DOCKER") != ""
	if errors.Is(err, ErrNoSandbox) && inContainer {
		o.Log.Warn("this container cannot sandbox the browser, so it starts without its sandbox")
		return launch(ctx, o, false)
	}
	return b, err
}

// The causes of a failed launch that a person must cure.
var (
	ErrNoSandbox = errors.New("this system cannot sandbox the browser")
	ErrNoLibrary = errors.New("the browser needs a library that is not installed")
	ErrNoDisplay = errors.New("the browser cannot open the display")
)

// knownCause reads what a browser said as it failed to start.
func knownCause(said string, sandbox bool) error {
	cause := func(cause error, next string) error {
		return fault.New(fault.BrowserLost, "%w: %s", cause, said).Then("%s", next)
	}
	switch lower := strings.ToLower(said); {
	case strings.Contains(lower, "error while loading shared libraries"):
		return cause(ErrNoLibrary, "run `openchrome doctor`, which lists all that are missing")
	case strings.Contains(lower, "missing x server"), strings.Contains(lower, "failed to connect to wayland display"):
		return cause(ErrNoDisplay, "correct DISPLAY or WAYLAND_DISPLAY, or pass --headless")
	case sandbox && strings.Contains(lower, "sandbox"):
		return cause(ErrNoSandbox, "allow unprivileged user namespaces (`openchrome doctor` says how), or pass --no-sandbox if you trust every page")
	}
	return nil
}

func (o LaunchOptions) openFolders(lasting string) (*folders, error) {
	files, err := openFolders(o.Binary, lasting)
	if err != nil && !errors.Is(err, ErrProfileInUse) {
		err = fault.New(fault.BrowserLost, "cannot make the browser's profile: %w", err)
	}
	return files, err
}

func launch(ctx context.Context, o LaunchOptions, sandbox bool) (*Browser, error) {
	files, err := o.openFolders(o.ProfileDir)
	if err != nil {
		return nil, err
	}
	proc, transport, err := startPiped(browserCommand(o.Binary, o.flags(files.profile, sandbox), o.Env, files), passPipe, files.lasting)
	if err != nil {
		files.release()
		return nil, fault.New(fault.BrowserLost, "cannot start %s: %w", o.Binary, err)
	}
	b := o.browser(transport, Traits{Headless: o.Headless || IsShell(o.Binary)}, proc, files)
	b.Sandboxed = sandbox
	if err := b.greet(ctx, o); err != nil {
		b.Kill()
		return nil, cmp.Or(knownCause(proc.output.String(), sandbox), failedStart(ctx, o.Binary, proc))
	}
	return b, nil
}

// failedStart explains a process that has been ended because it did not answer.
func failedStart(ctx context.Context, name string, proc *process) error {
	if ctx.Err() != nil {
		return fault.New(fault.BrowserLost, "%s did not answer in time: %s", name, proc.output)
	}
	return fault.New(fault.BrowserLost, "%s ended as it started (%v): %s", name, proc.state, proc.output)
}

func (b *Browser) greet(ctx context.Context, o LaunchOptions) error {
	if err := b.watchPages(ctx); err != nil || !o.Ordinary || !b.Headless {
		return err
	}
	about, err := Call(ctx, b.Root(), browser.GetVersion, Empty{})
	b.Agent = strings.Replace(about.UserAgent, "HeadlessChrome", "Chrome", 1)
	return err
}
