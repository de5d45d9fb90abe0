package page

import (
	"cmp"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/openchrome/openchrome/cdp"
)

// watchLoading follows each frame from the request for a navigation to the end of its load.
func (p *Page) watchLoading(s *cdp.Session) {
	cdp.On(s, cdppage.FrameRequestedNavigation, func(e *cdppage.EventFrameRequestedNavigation) {
		if e.Disposition != cdppage.ClientNavigationDispositionCurrentTab {
			return
		}
		p.updateFrame(e.FrameID, func(f *frame) {
			f.submitting = ""
			if e.Reason == cdppage.ClientNavigationReasonFormSubmissionGet || e.Reason == cdppage.ClientNavigationReasonFormSubmissionPost {
				f.submitting, _, _ = strings.Cut(e.URL, "#")
			}
			// Chrome hands other schemes to other programs, and says no more about them.
			if strings.HasPrefix(e.URL, "http") {
				p.beganNavigating(f, e.URL)
			}
		})
	})
	cdp.On(s, cdppage.FrameStartedNavigating, func(e *cdppage.EventFrameStartedNavigating) {
		p.updateFrame(e.FrameID, func(f *frame) { p.beganNavigating(f, e.URL) })
	})
	cdp.On(s, cdppage.NavigatedWithinDocument, func(e *cdppage.EventNavigatedWithinDocument) {
		p.updateFrame(e.FrameID, func(f *frame) {
			f.document.url = e.URL
			if f == p.main {
				p.Memory.update(func() { p.Memory.place.URL = e.URL })
			}
		})
	})
	cdp.On(s, cdppage.FrameStoppedLoading, func(e *cdppage.EventFrameStoppedLoading) {
		p.updateFrame(e.FrameID, func(f *frame) {
			f.navigating, f.document.parsed, f.document.loaded = false, true, true
		})
	})
	if s != p.target.Session {
		return
	}
	cdp.On(s, cdppage.DomContentEventFired, func(*cdppage.EventDomContentEventFired) {
		p.update(func() { p.main.document.parsed = true })
	})
	cdp.On(s, cdppage.LoadEventFired, func(*cdppage.EventLoadEventFired) {
		p.update(func() { p.main.document.loaded = true })
	})
}

func (p *Page) committed(f *frame, info *proto.Frame) {
	p.dropChildren(f)
	p.shows(f, info, !p.Unobserved && f.session == p.target.Session)
	if f == p.main && f.document.preloaded && f.document.url != blankPage {
		p.warmUp(f.document)
	}
}

// shows gives the frame the document that info describes.
func (p *Page) shows(f *frame, info *proto.Frame, preloaded bool) {
	url := cmp.Or(info.UnreachableURL, info.URL+info.URLFragment)
	f.begin(url)
	f.document.loader, f.document.unreachable, f.document.preloaded = info.LoaderID, info.UnreachableURL != "", preloaded
	// A form that was answered with a redirect has left the tab on an ordinary page.
	submitted := f.submitting != "" && strings.HasPrefix(url, f.submitting)
	f.navigating, f.submitting = false, ""
	if p.recorded() && url != blankPage && p.refusalOf(f.document) == nil {
		p.record(f.document)
	}
	if f == p.main {
		p.Memory.update(func() { p.Memory.place = Place{URL: url, Submitted: submitted, Load: p.Memory.place.Load + 1} })
	}
}
