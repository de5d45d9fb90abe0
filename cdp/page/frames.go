package page

import (
	proto "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/openchrome/openchrome/cdp"
)

// frame is the main frame or an iframe. Page.mu guards its fields.
type frame struct {
	page         *Page
	id, parentID proto.FrameID
	parent       *frame
	session      *cdp.Session
	// document is replaced by each navigation that loads a new one.
	document *document
	// navigating is set from the request for a navigation until it commits or is dropped.
	navigating bool
	// submitting is the address that a form is being sent to.
	submitting string

	// Only the running operation uses these, without the lock.
	owner      frameOwner
	unanswered ping
}

// begin gives the frame a new document.
func (f *frame) begin(url string) {
	if f.document != nil {
		f.document.gone = true
	}
	f.document = &document{frame: f, session: f.session, url: url}
}

// mainDocument is the document that the tab shows now.
func (p *Page) mainDocument() *document {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.main.document
}

func (p *Page) watchFrames(s *cdp.Session) []cdp.Awaited {
	cdp.On(s, cdppage.FrameAttached, func(e *cdppage.EventFrameAttached) {
		p.update(func() { p.placeFrame(e.FrameID, e.ParentFrameID, s) })
	})
	cdp.On(s, cdppage.FrameNavigated, func(e *cdppage.EventFrameNavigated) {
		p.noteBlocked(e.Frame.UnreachableURL)
		p.update(func() { p.committed(p.placeFrame(e.Frame.ID, e.Frame.ParentID, s), e.Frame) })
		// A page from the back-forward cache, which is off in a browser that we launch, comes back whole and with no more events.
		if e.Type == cdppage.NavigationTypeBackForwardCacheRestore {
			p.updateFrame(e.Frame.ID, func(f *frame) { f.document.parsed, f.document.loaded = true, true })
			p.catchUp(s)
		}
	})
	cdp.On(s, cdppage.FrameDetached, func(e *cdppage.EventFrameDetached) {
		// A swap only moves the frame to another process.
		if e.Reason != cdppage.FrameDetachedReasonSwap {
			p.updateFrame(e.FrameID, p.dropFrame)
		}
	})
	cdp.On(s, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
		child := s.Child(e.SessionID)
		if e.TargetInfo.Type == "worker" {
			p.tuneWorker(child)
		} else {
			p.update(func() {
				f := p.placeFrame(proto.FrameID(e.TargetInfo.TargetID), e.TargetInfo.ParentFrameID, child)
				if !e.WaitingForDebugger {
					f.document.url = e.TargetInfo.URL
				}
			})
			if p.prepare(child); !e.WaitingForDebugger {
				p.catchUp(child)
			}
		}
		cdp.Post(child, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	})
	p.watchLoading(s)
	return []cdp.Awaited{cdp.Send(s, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true),
		Filter: target.Filter{{Type: "iframe"}, {Type: "worker"}},
	})}
}

// placeFrame records that session now serves the frame.
func (p *Page) placeFrame(id, parent proto.FrameID, session *cdp.Session) *frame {
	f := p.frames[id]
	if f == nil {
		f = &frame{page: p, id: id, parentID: parent, parent: p.frames[parent]}
		p.frames[id] = f
	}
	if f.session != session {
		f.session = session
		f.begin("about:blank")
	}
	return f
}

func (p *Page) updateFrame(id proto.FrameID, change func(*frame)) {
	p.update(func() {
		if f := p.frames[id]; f != nil {
			change(f)
		}
	})
}

func (p *Page) dropFrame(f *frame) {
	f.document.gone = true
	delete(p.frames, f.id)
	p.dropChildren(f)
}

func (p *Page) dropChildren(parent *frame) {
	for _, f := range p.frames {
		if f.parent == parent {
			p.dropFrame(f)
		}
	}
}
