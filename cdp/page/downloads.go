package page

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/download"
	"github.com/openchrome/openchrome/internal/web"
)

const (
	// downloadStart is how long a download that is due may take to be announced.
	downloadStart = 3 * time.Second
	// downloadEnd is how long a reply waits for a download before it reports it as in progress.
	downloadEnd = time.Second
)

// opening is a pop-up until it shows a page, or turns out to be only the way to a download.
type opening struct {
	opener download.Tab
	// undecided ends with errOnlyDownload for a download.
	undecided context.Context
	decide    context.CancelCauseFunc
}

var errOnlyDownload = errors.New("the pop-up only started a download")

func (m *Memory) expectPopup() *opening {
	o := &opening{opener: m.setup().tab}
	o.undecided, o.decide = context.WithCancelCause(context.Background())
	m.update(func() {
		if len(m.kept.popups) < notesPerKey {
			m.kept.popups = append(m.kept.popups, o)
		}
	})
	return o
}

func (p *Page) watchPopupAddresses(s *cdp.Session) {
	cdp.On(s, cdppage.WindowOpen, func(e *cdppage.EventWindowOpen) {
		p.Memory.update(func() {
			p.Memory.kept.popupsLoad = p.Memory.kept.popupsLoad || web.Origin(strings.TrimPrefix(e.URL, "blob:")) != ""
		})
	})
}

func (p *Page) watchDownloads() cdp.Awaited {
	setup := p.Memory.setup()
	if o := setup.opening; o != nil {
		cdp.On(p.target.Session, cdppage.FrameNavigated, func(*cdppage.EventFrameNavigated) { o.decide(nil) })
	}
	options := download.Options{Folder: p.Settings.DownloadDir, MostBytes: int64(p.Settings.MaxDownloadMB) << 20}
	return download.Watch(p.target, options, func(id proto.FrameID) (*download.List, download.Tab) {
		p.mu.Lock()
		defer p.mu.Unlock()
		switch {
		case p.frames[id] == nil || p.refusalOf(p.frames[id].document) != nil:
			return nil, 0
		case setup.opening != nil && setup.opening.undecided.Err() == nil:
			setup.opening.decide(errOnlyDownload)
			p.target.Close()
			return p.Downloads, setup.opening.opener
		}
		return p.Downloads, setup.tab
	})
}

// awaitDownloads gives the downloads that have begun since the last reply a moment to finish, and
// reports whether there are any. With due, one is known to be on its way.
func (p *Page) awaitDownloads(ctx context.Context, due bool) (began bool) {
	tab := p.Memory.setup().tab
	await := func(limit time.Duration, holds func() bool) {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		_ = p.Downloads.Await(ctx, holds)
	}
	if p.popupDownloads(ctx) || due || p.Memory.setup().log.DownloadDue() {
		await(downloadStart, func() bool { return p.Downloads.Has(tab.Began) })
	}
	if began = p.Downloads.Has(tab.Began); began {
		await(downloadEnd, func() bool {
			return !p.Downloads.Has(func(d download.Download) bool { return tab.Began(d) && d.Running() })
		})
	}
	return began
}

// popupDownloads gives new pop-ups a moment to show what they are, and reports whether one is a download.
func (p *Page) popupDownloads(ctx context.Context) (found bool) {
	var popups []*opening
	p.Memory.update(func() {
		if p.Memory.kept.popupsLoad {
			popups = p.Memory.kept.popups
		}
	})
	ctx, cancel := context.WithTimeout(ctx, sidePatience)
	defer cancel()
	for _, o := range popups {
		select {
		case <-o.undecided.Done():
			found = found || errors.Is(context.Cause(o.undecided), errOnlyDownload)
		case <-ctx.Done():
		}
	}
	return found
}

// noteDownloads also takes back the note of each pop-up that was only a download, as its tab has gone.
func (p *Page) noteDownloads() {
	setup := p.Memory.setup()
	p.update(func() {
		var popups []*opening
		p.Memory.update(func() { popups, setup.popups, setup.popupsLoad = setup.popups, nil, false })
		for i, o := range slices.Backward(popups) {
			if ids := p.notes["popups"]; i < len(ids) && errors.Is(context.Cause(o.undecided), errOnlyDownload) {
				if p.notes["popups"] = slices.Delete(ids, i, i+1); len(ids) == 1 {
					delete(p.notes, "popups")
				}
			}
		}
	})
	for _, d := range p.Downloads.Take(setup.tab.News) {
		p.note("downloads", d)
	}
}

func (p *Page) downloading() bool { return p.Downloads.Has(p.Memory.setup().tab.Running) }
