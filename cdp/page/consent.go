package page

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"

	"github.com/openchrome/openchrome/cdp/intercept"
	"github.com/openchrome/openchrome/internal/fault"
)

// In a person's own browser, a document is read or acted on only while its origin is granted.
// Nothing here costs anything where Grants is nil.

// refusalOf runs under p.mu. A frame with no address of its own is its parent's.
func (p *Page) refusalOf(d *document) error {
	for d.frame.parent != nil && (d.url == "" || strings.HasPrefix(d.url, "about:") || strings.HasPrefix(d.url, "data:")) {
		d = d.frame.parent.document
	}
	if err := p.Grants.Check(d.url); err != nil || d.frame.parent == nil {
		return err
	}
	return p.refusalOf(d.frame.parent.document)
}

// open refuses a document that may not be touched. One that has gone is refused too, as a command could reach the next.
func (d *document) open() error {
	p := d.frame.page
	if p.Grants == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if d.gone {
		return errDocumentGone
	}
	return p.refusalOf(d)
}

// frameIsOpen is false of a frame that is not known. An empty id is the main one's.
func (p *Page) frameIsOpen(id proto.FrameID) bool {
	if p.Grants == nil {
		return true
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	f := p.frames[cmp.Or(id, p.main.id)]
	return f != nil && p.refusalOf(f.document) == nil
}

// Drive runs an agent's operation. Meanwhile the tab goes to no origin that lacks a grant; at other times it is the person who steers.
func (p *Page) Drive(leaves bool, operation func() error) error {
	if p.Grants == nil {
		return operation()
	}
	if err := p.Grants.Check(p.Memory.Place().URL); err != nil && !leaves {
		return err
	}
	p.update(func() { p.driven, p.heldBack = true, nil })
	err := operation()
	var heldBack error
	p.update(func() { p.driven, heldBack = false, p.heldBack })
	if heldBack != nil && leaves {
		return heldBack
	} else if heldBack != nil {
		return fault.From(heldBack).With("sent", "the call reached the page, which was kept from going there")
	}
	if refusal := p.Grants.Check(p.Memory.Place().URL); refusal != nil && !leaves {
		return fault.From(refusal).With("sent", "the tab went there during the call, which may have taken effect")
	} else if refusal != nil && err == nil {
		return refusal
	}
	return err
}

// judge decides on a paused request.
func (p *Page) judge(id proto.FrameID, address string, isDocument bool) intercept.Standing {
	refusal := p.Grants.Check(address)
	if isDocument && id == p.main.id {
		p.mu.Lock()
		defer p.mu.Unlock()
		if refusal != nil && p.driven {
			p.heldBack = refusal
			return intercept.HeldBack
		}
	} else if !p.frameIsOpen(id) {
		return intercept.Private
	}
	if refusal != nil {
		return intercept.Private
	}
	return intercept.Open
}

// steeredByPerson is true while no agent is at work in a tab that a person may be using.
func (p *Page) steeredByPerson() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.Grants != nil && !p.driven && (p.target.Lent || p.refusalOf(p.main.document) != nil)
}

// closedFrame is an iframe, in a document that may be touched, that shows one that may not.
type closedFrame struct {
	owner   element
	refusal error
}

func (p *Page) closedFrames(ctx context.Context) (closed []closedFrame, err error) {
	if p.Grants == nil {
		return nil, nil
	}
	refusals := map[*frame]error{}
	p.mu.Lock()
	for _, f := range p.frames {
		if refusal := p.refusalOf(f.document); refusal != nil && f.parent != nil && p.refusalOf(f.parent.document) == nil {
			refusals[f] = refusal
		}
	}
	p.mu.Unlock()
	for f, refusal := range refusals {
		owner, err := p.ownerOf(ctx, f)
		if err == nil {
			closed = append(closed, closedFrame{owner.element, refusal})
		} else if !p.isGone(p.documentOf(f)) {
			return nil, err
		}
	}
	return closed, nil
}

func (p *Page) documentOf(f *frame) *document {
	p.mu.Lock()
	defer p.mu.Unlock()
	return f.document
}

// mayPointAt refuses a point of the tab at which a closed frame would get the pointer.
func (p *Page) mayPointAt(ctx context.Context, at Point) error {
	closed, err := p.closedFrames(ctx)
	for _, f := range closed {
		way, err := p.passages(ctx, f.owner.document)
		if fault.Is(err, fault.NotActionable) {
			continue // it is hidden
		}
		inner, hit := at, false
		for _, step := range slices.Backward(way) {
			inner = step.toSession.inverse().apply(step.fromSession.inverse().apply(inner))
		}
		if err = cmp.Or(err, f.owner.document.call(ctx, &hit, "isAtSpot", f.owner.id, inner)); err != nil || hit {
			return cmp.Or(err, f.refusal)
		}
	}
	return err
}

// mayType refuses keys while one of the frames has the focus.
func mayType(ctx context.Context, closed []closedFrame) error {
	for _, f := range closed {
		var focused bool
		if err := f.owner.document.call(ctx, &focused, "holdsFocus", f.owner.id); err != nil || focused {
			return cmp.Or(err, f.refusal)
		}
	}
	return nil
}

// closedAreas are where closed frames show in the tab's viewport, and refusal is that of one of them.
func (p *Page) closedAreas(ctx context.Context) (areas []Box, refusal, err error) {
	closed, err := p.closedFrames(ctx)
	for _, f := range closed {
		var box Box
		way, err := p.passages(ctx, f.owner.document)
		if fault.Is(err, fault.NotActionable) {
			continue
		}
		if err = cmp.Or(err, f.owner.document.call(ctx, &box, "boxOfFrame", f.owner.id)); err != nil {
			return nil, nil, err
		}
		if box.Width > 1 && box.Height > 1 {
			areas, refusal = append(areas, way.around(box)), f.refusal
		}
	}
	return areas, refusal, err
}

// cookieGrant refuses a host that no granted origin has, and says whether its secure cookies would be sent to one.
func (p *Page) cookieGrant(host *url.URL) (secure bool, err error) {
	if p.Grants == nil {
		return true, nil
	}
	err = p.Grants.Check("https://" + host.Host)
	for _, origin := range p.Grants.List() {
		if u, _ := url.Parse(origin); u.Hostname() == host.Hostname() {
			secure, err = secure || u.Scheme == "https" || isLoopback(u.Hostname()), nil
		}
	}
	return secure, err
}
