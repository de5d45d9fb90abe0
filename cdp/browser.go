package cdp

import (
	"context"
	"reflect"
	"sync"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/guard"
)

// Traits say what kind of browser one is, and so what can be done in it.
type Traits struct {
	// Headless is false when a person can see the browser.
	Headless bool
	// Borrowed browsers were running before we came. We see only our own tabs in one, copy nothing from it, and leave it running.
	Borrowed bool
	// Elsewhere is set when the browser's files are not this machine's.
	Elsewhere bool
	// Firefox is driven through cdp/bidi.
	Firefox bool
	// LostAs, if set, is the code of a call during which the connection ended.
	LostAs fault.Code
}

// Browser is a running browser and the connection to it.
type Browser struct {
	*Conn
	Traits
	// Agent, if set, is the user agent of tabs that emulate none.
	Agent string
	// Sandboxed is false if it was started with its sandbox off.
	Sandboxed bool
	// Checkpoint is what the browser connects through, if the domain guard needs one.
	Checkpoint *guard.Checkpoint

	// process is nil if we started none.
	process  *process
	folders  *folders
	released func()
	// appWindow gets the first page, if that is awaited.
	appWindow chan *Target
	// windowless is set where our last tab does not take the last window with it.
	windowless bool
	// ordering is held while a tab is being made.
	ordering chan struct{}

	mu          sync.Mutex
	opening     int
	awaitsApp   bool
	arrivals    map[target.ID]*Target
	targets     map[target.ID]*Target
	shared      map[reflect.Type]any
	placeholder *order
	// footprint is nil unless the browser is borrowed.
	footprint *Footprint
}

func (o LaunchOptions) browser(transport chromedp.Transport, traits Traits, proc *process, files *folders) *Browser {
	if o.Intercept != nil {
		transport = o.Intercept(transport)
	}
	if o.Log != nil && o.Log.IsTrace() {
		transport = traced{transport, o.Log}
	}
	conn := NewConn(transport)
	if proc != nil {
		go func() {
			// Children of a killed browser may hold the pipe open for a while.
			<-proc.exited
			conn.Close()
		}()
	}
	return &Browser{
		Conn:       conn,
		Traits:     traits,
		process:    proc,
		appWindow:  make(chan *Target, 1),
		awaitsApp:  o.App != "",
		windowless: IsShell(o.Binary) || traits.Borrowed || traits.Firefox,
		folders:    files,
		released:   sync.OnceFunc(files.release),
		ordering:   make(chan struct{}, 1),
		arrivals:   map[target.ID]*Target{},
		targets:    map[target.ID]*Target{},
		shared:     map[reflect.Type]any{},
	}
}

// PID is the process that we started, and on Unix its process group. It is 0 if there is none.
func (b *Browser) PID() int {
	if b.process == nil {
		return 0
	}
	return b.process.pid
}

// ScratchDir holds the browser's temporary files, and is removed with it. A borrowed browser has none.
func (b *Browser) ScratchDir() string { return b.folders.scratch }

// Kill ends the connection, and a browser that we started, waits for that, and removes its temporary files.
func (b *Browser) Kill() {
	b.Close()
	if b.process != nil {
		b.process.kill()
	}
	b.released()
}

// Quit lets a browser with a lasting profile save it, until ctx ends, and then
// kills what is left. It reports whether the profile was saved. A borrowed browser is only left.
func (b *Browser) Quit(ctx context.Context) (saved bool) {
	if b.Borrowed {
		b.leave(ctx)
	} else if b.folders.lasting || b.Elsewhere {
		Post(b.Root(), browser.Close, Empty{})
		select {
		case <-b.process.exited:
			saved = b.process.state.Success() && b.folders.lasting
		case <-ctx.Done():
		}
	}
	b.Kill()
	return saved
}
