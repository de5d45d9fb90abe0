package page

import (
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/openchrome/openchrome/cdp"
)

// catchUp learns the frames of a session that had its page before we came. It does not wait.
func (p *Page) catchUp(s *cdp.Session) cdp.Awaited {
	asked := cdp.Send(s, cdppage.GetFrameTree, cdp.Empty{})
	return cdp.Later(func() error {
		found, err := asked.Wait(s.Life())
		if err == nil {
			p.update(func() { p.placeTree(s, found.FrameTree) })
		}
		if o := p.Memory.setup().opening; o != nil && p.Memory.Place().URL != "" {
			o.decide(nil)
		}
		return err
	})
}

// placeTree leaves alone a frame that an event has told of since.
func (p *Page) placeTree(s *cdp.Session, tree *cdppage.FrameTree) {
	info := tree.Frame
	f := p.frames[info.ID]
	if f == nil || f.session == s {
		if f = p.placeFrame(info.ID, info.ParentID, s); f.document.loader == "" {
			p.shows(f, info, false)
			f.document.parsed, f.document.loaded = true, true
		}
	}
	for _, child := range tree.ChildFrames {
		p.placeTree(s, child)
	}
	// A frame in another process may have been announced before its parent was known.
	for _, orphan := range p.frames {
		if orphan.parent == nil && orphan.parentID == f.id {
			orphan.parent = f
		}
	}
}
