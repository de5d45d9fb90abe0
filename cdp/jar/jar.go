package jar

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/fault"
)

// Jar is one set of cookies and local storage. It is safe for concurrent use.
type Jar struct {
	isolated bool
	// kept is set for a jar that a file keeps, which must therefore forget nothing.
	kept  bool
	local Items
	// source is the jar that this one starts as a copy of.
	source   *Jar
	copySoon chan struct{}
	// mirror is set for a jar that passes its changes to another.
	mirror *mirror

	mu      sync.Mutex
	binding *binding
	closed  bool
	// cookies is Chrome's list as it last gave it, decoded only when needed.
	cookies jsontext.Value
	// complete is set when cookies is all that the jar held, so any other cookie had been deleted.
	complete bool
	problem  string
	// unread are the pages whose storage is still to be read whole, with their origins.
	unread  map[*watcher]string
	notices []any
}

// binding is the jar's place in one browser.
type binding struct {
	browser *cdp.Browser
	// ready is closed once context and err are set, and the login has been put back.
	ready   chan struct{}
	context proto.BrowserContextID
	err     error
	life    context.Context
	release context.CancelFunc
	// copied is set once the cookies have been read from this browser.
	copied bool
}

// NewShared returns the jar of the profile itself.
func NewShared() *Jar { return &Jar{copySoon: make(chan struct{}, 1)} }

// NewIsolated returns a jar that shares nothing with any other.
func NewIsolated() *Jar {
	j := NewShared()
	j.isolated = true
	return j
}

// NewTarget opens a paused tab in the jar, with session as its session storage.
func (j *Jar) NewTarget(ctx context.Context, browser *cdp.Browser, session *Items, limit time.Duration) (*cdp.Target, error) {
	b, err := j.bind(ctx, browser, limit)
	if err != nil {
		return nil, err
	}
	t, err := browser.NewTarget(ctx, b.context)
	if err != nil {
		return nil, lost(ctx, err)
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err := visitIn(limited, t, session.areas(), func(s *cdp.Session, a area) error { return a.write(limited, s, false) }); err != nil {
		t.Close()
		return nil, lost(ctx, err)
	}
	return t, nil
}

// lost makes a refusal by the browser a failure that the tab tries again.
func lost(ctx context.Context, err error) error {
	if ctx.Err() != nil || fault.Is(err, fault.BrowserLost, fault.Unsupported) {
		return err
	}
	return fault.New(fault.BrowserLost, "the browser could not open a tab (%s)", fault.From(err).Message)
}

func (j *Jar) bind(ctx context.Context, browser *cdp.Browser, limit time.Duration) (*binding, error) {
	j.mu.Lock()
	if j.closed {
		j.mu.Unlock()
		return nil, fault.New(fault.Cancelled, "the worker was stopped")
	}
	// A caller that is late with a dead browser must not displace the live one.
	if err := browser.Root().Err(); err != nil {
		j.mu.Unlock()
		return nil, err
	}
	b := j.binding
	if b == nil || b.browser != browser || b.life.Err() != nil {
		b = &binding{browser: browser, ready: make(chan struct{})}
		b.life, b.release = context.WithCancel(browser.Root().Life())
		j.binding = b
		// Many tabs wait on this, so it does not end with the one that came first.
		go j.serve(b, limit)
	}
	j.mu.Unlock()
	select {
	case <-b.ready:
		if b.err != nil {
			return nil, lost(ctx, b.err)
		}
		return b, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

const (
	copyInterval = 500 * time.Millisecond
	// A copy is followed by a rest of ten times its length, up to this, so a burst of calls costs the browser little.
	copyGap = 100 * time.Millisecond
	// replyHeadStart keeps a copy from competing with the reply that asked for it.
	replyHeadStart = 5 * time.Millisecond
)

func (j *Jar) serve(b *binding, limit time.Duration) {
	root := b.browser.Root()
	if j.isolated {
		var made target.CreateBrowserContextResult
		made, b.err = cdp.Call(root.Life(), root, target.CreateBrowserContext, target.CreateBrowserContextParams{DisposeOnDetach: new(true)})
		if b.context = made.BrowserContextID; b.err == nil {
			defer cdp.Post(root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: b.context})
		}
	}
	if b.err == nil {
		b.err = j.putBack(b, limit)
	}
	if b.err != nil {
		b.release()
	}
	if b.err == nil && j.mirror != nil {
		j.copyFrom(b.life, b)
	}
	close(b.ready)
	if !j.copies(b) {
		<-b.life.Done()
	}
	for b.life.Err() == nil {
		select {
		case <-j.copySoon:
			time.Sleep(replyHeadStart)
		case <-time.After(copyInterval - copyGap):
		case <-b.life.Done():
		}
		began := time.Now()
		j.copyFrom(b.life, b)
		select {
		case <-time.After(min(10*time.Since(began), copyGap)):
			j.readPages(b.life)
		case <-b.life.Done():
		}
	}
}

// copies is false for the login of a browser that is somebody else's.
func (j *Jar) copies(b *binding) bool { return j.isolated || !b.browser.Borrowed }

// putBack fails only when the browser has died: a login that is partly back is better than no tab.
func (j *Jar) putBack(b *binding, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(b.life, limit)
	defer cancel()
	writeLocal := func(s *cdp.Session, a area) error { return a.write(ctx, s, true) }
	err := j.cloneSource(ctx, b.browser, limit)
	for try := 0; try < 3 && j.cloned(); try++ {
		if err = errors.Join(j.putBackCookies(ctx, b), j.visit(ctx, b, j.local.areas(), writeLocal)); err == nil || ctx.Err() != nil {
			break
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.problem = ""; err != nil {
		j.problem = "some cookies or local storage (" + fault.From(err).Message + ")"
		j.notices = append(j.notices[max(0, len(j.notices)-2):], "could not restore "+j.problem)
	}
	return b.browser.Root().Err()
}

// Problem says what the last restore could not put back, or is "".
func (j *Jar) Problem() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.problem
}

// Announce keeps a notice about the login for the next reply.
func (j *Jar) Announce(notice string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.notices = append(j.notices, notice)
}

// TakeNotices returns the notices that no reply has carried yet.
func (j *Jar) TakeNotices() []any {
	j.mu.Lock()
	defer j.mu.Unlock()
	notices := j.notices
	j.notices = nil
	return notices
}

// bound is the jar's place in a running browser, or nil.
func (j *Jar) bound() *binding {
	j.mu.Lock()
	defer j.mu.Unlock()
	if b := j.binding; b != nil && b.life.Err() == nil {
		select {
		case <-b.ready:
			return b
		default:
		}
	}
	return nil
}

// Park gives an isolated jar's context back to the browser. The next tab gets the login back.
func (j *Jar) Park(ctx context.Context) {
	if b := j.bound(); b != nil && j.isolated {
		j.copyFrom(ctx, b)
		if b.browser.TabsIn(b.context) == 0 {
			b.release()
		}
	}
}

// Close ends an isolated jar and its tabs.
func (j *Jar) Close() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed = true; j.binding != nil {
		j.binding.release()
	}
}

// Forget drops the copy, so that the next browser starts from its profile alone.
func (j *Jar) Forget() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.kept {
		j.cookies, j.complete = nil, false
		j.local.reset()
	}
}
