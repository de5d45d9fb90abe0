package download

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"

	"github.com/openchrome/openchrome/cdp"
)

// Options say where a browser's downloads go.
type Options struct {
	Folder    string
	MostBytes int64
}

// Claim says whose a download from that frame is. Its list is nil if the frame is another tab's.
type Claim func(proto.FrameID) (*List, Tab)

// desk follows all the downloads of one browser, which outlive their tabs.
type desk struct {
	Options
	browser *cdp.Browser
	staging string

	mu      sync.Mutex
	claims  map[*cdp.Target]Claim
	running map[string]*transfer
}

type transfer struct {
	list     *List
	download *Download
	jar      proto.BrowserContextID
	name     string
	// stopped is why we cancelled it.
	stopped string
}

// A pop-up that only starts a download may be closed before the download is announced.
const claimGrace = 2 * time.Second

// Watch lets a tab download. It does not wait.
func Watch(t *cdp.Target, o Options, claim Claim) cdp.Awaited {
	d := cdp.Shared(t.Browser, func() *desk { return newDesk(t.Browser, o) })
	d.mu.Lock()
	d.claims[t] = claim
	d.mu.Unlock()
	context.AfterFunc(t.Life(), func() {
		time.AfterFunc(claimGrace, func() {
			d.mu.Lock()
			defer d.mu.Unlock()
			delete(d.claims, t)
		})
	})
	behavior := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorDefault, BrowserContextID: t.Context, EventsEnabled: new(true)}
	if !d.leavesFiles() {
		behavior.Behavior, behavior.DownloadPath = browser.SetDownloadBehaviorBehaviorAllowAndName, d.staging
	}
	return cdp.Send(t.Browser.Root(), browser.SetDownloadBehavior, behavior)
}

// leavesFiles is true where the browser saves downloads as it always does, since its settings or its disk are not ours.
func (d *desk) leavesFiles() bool {
	return d.browser.Borrowed || d.browser.Elsewhere
}

func newDesk(b *cdp.Browser, o Options) *desk {
	d := &desk{
		Options: o, browser: b, staging: filepath.Join(b.ScratchDir(), "downloads"),
		claims: map[*cdp.Target]Claim{}, running: map[string]*transfer{},
	}
	cdp.On(b.Root(), browser.DownloadWillBegin, d.began)
	cdp.On(b.Root(), browser.DownloadProgress, d.progressed)
	context.AfterFunc(b.Root().Life(), func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		for _, t := range d.running {
			t.fail("the browser stopped")
		}
		clear(d.running)
	})
	return d
}

func (d *desk) began(e *browser.EventDownloadWillBegin) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.running[e.GUID] != nil { // it is being resumed
		return
	}
	// What a person downloads in a tab of their own is saved too, and listed for nobody.
	t, tab := &transfer{list: &List{}, name: SafeName(e.SuggestedFilename)}, Tab(0)
	for target, claim := range d.claims {
		if list, owner := claim(e.FrameID); list != nil {
			t.list, t.jar, tab = list, target.Context, owner
			break
		}
	}
	if tab == 0 && d.browser.Borrowed {
		return
	}
	d.running[e.GUID] = t
	if t.download = t.list.add(tab, t.name); t.download == nil {
		t.download = &Download{}
		d.stop(e.GUID, t, "refused")
	} else if t.list.Refusal != "" {
		d.stop(e.GUID, t, t.list.Refusal)
	} else if d.browser.Elsewhere {
		d.stop(e.GUID, t, "unsupported: the browser is on another machine, and cannot hand over files")
	}
}

func (d *desk) stop(guid string, t *transfer, why string) {
	t.stopped = why
	cdp.Post(d.browser.Root(), browser.CancelDownload, browser.CancelDownloadParams{GUID: guid, BrowserContextID: t.jar})
}

func (d *desk) progressed(e *browser.EventDownloadProgress) {
	d.mu.Lock()
	defer d.mu.Unlock()
	t := d.running[e.GUID]
	if t == nil {
		return
	}
	t.list.update(func() { t.download.Bytes, t.download.Total = int64(e.ReceivedBytes), int64(e.TotalBytes) })
	if t.stopped == "" && int64(max(e.ReceivedBytes, e.TotalBytes)) > d.MostBytes {
		d.stop(e.GUID, t, fmt.Sprintf("it is over the limit of %d MB (--max-download-mb)", d.MostBytes>>20))
	}
	if e.State != browser.DownloadProgressStateInProgress {
		if delete(d.running, e.GUID); e.FilePath == "" && !d.leavesFiles() {
			e.FilePath = filepath.Join(d.staging, e.GUID)
		}
		go d.finish(t, e.FilePath, e.State == browser.DownloadProgressStateCompleted)
	}
}

func (d *desk) finish(t *transfer, staged string, complete bool) {
	if !d.leavesFiles() {
		defer os.Remove(staged)
	}
	if t.stopped != "" {
		t.fail(t.stopped)
	} else if !complete {
		t.fail("the server refused it or broke it off, or the browser could not write it")
	} else if d.leavesFiles() {
		t.list.update(func() { t.download.State, t.download.Path, t.download.Total = Finished, staged, 0 })
	} else if path, err := keep(staged, cmp.Or(t.list.Folder, d.Folder), t.name); err != nil {
		t.fail("it could not be saved: " + err.Error())
	} else {
		t.list.update(func() { t.download.State, t.download.Path, t.download.Name, t.download.Total = Finished, path, "", 0 })
	}
}

func (t *transfer) fail(problem string) {
	t.list.update(func() { t.download.State, t.download.Problem = Failed, problem })
}
