package page

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/fault"
)

// frameOwner is the iframe element that shows a frame.
type frameOwner struct {
	element
	node proto.BackendNodeID
}

// frameNode is a frame's document as a survey found it.
type frameNode struct {
	document *document
	owner    element
	children []*frameNode
	// trouble says why the document cannot be read.
	trouble string
}

// A frame that answers but does not finish is given up after this many times the hung-tab timeout.
const framePatience = 10

// survey finds the visible frames below the main document, and teaches each
// engine what it cannot see. Without thorough, a large document is only asked
// again if it has gained elements. Only the main document's failure is an error.
func (p *Page) survey(ctx context.Context, main *document, thorough bool) (*frameNode, error) {
	root := &frameNode{document: main}
	return root, p.surveyBelow(ctx, root, thorough)
}

func (p *Page) surveyBelow(ctx context.Context, node *frameNode, thorough bool) error {
	d := node.document
	if err := p.reveal(ctx, d, thorough); err != nil {
		return err
	}
	children, err := p.shownFrames(ctx, d)
	if err != nil {
		return err
	}
	node.children = children
	p.eachFrame(ctx, node, func(ctx context.Context, child *frameNode) error {
		if child.document.session != d.session && !p.answers(ctx, child.document) {
			return context.DeadlineExceeded
		}
		return p.surveyBelow(ctx, child, thorough)
	})
	return context.Cause(ctx)
}

// eachFrame works on a node's readable children at once, and notes the trouble of each that fails.
func (p *Page) eachFrame(ctx context.Context, parent *frameNode, work func(context.Context, *frameNode) error) {
	var running sync.WaitGroup
	for _, child := range parent.children {
		if child.trouble != "" {
			continue
		}
		running.Go(func() {
			// A frame's children have less time than it has, so that their trouble is not taken for its own.
			limit := framePatience * p.Settings.HungTabTimeout
			if deadline, set := ctx.Deadline(); set {
				limit = min(limit, time.Until(deadline)*9/10)
			}
			ctx, cancel := context.WithTimeout(ctx, limit)
			defer cancel()
			switch err := work(ctx, child); {
			case err == nil:
			case errors.Is(child.document.session.Err(), cdp.ErrCrashed):
				child.trouble = "this frame has crashed"
			case errors.Is(err, context.DeadlineExceeded):
				child.trouble = "this frame is not responding"
			case errors.Is(err, errDocumentGone), errors.Is(err, cdp.ErrDetached):
				child.trouble = "this frame is loading"
			default:
				child.trouble = "this frame cannot be read"
			}
		})
	}
	running.Wait()
}

// answers reports whether a frame in another process is alive. Once one has
// kept us waiting, it is not waited for again until it has answered.
func (p *Page) answers(ctx context.Context, d *document) bool {
	f := d.frame
	if f.unanswered.session == d.session {
		select {
		case <-f.unanswered.done:
		default:
			return false
		}
	}
	done := make(chan struct{})
	f.unanswered = ping{d.session, done}
	sent := cdp.Send(d.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	go func() {
		defer close(done)
		_ = sent.Err(d.session.Life()) // any answer will do
	}()
	select {
	case <-done:
		return d.session.Err() == nil
	case <-time.After(p.Settings.HungTabTimeout):
	case <-ctx.Done():
	}
	return false
}

type ping struct {
	session *cdp.Session
	done    chan struct{}
}

// framesIn lists a document's frames, as yet without their owners.
func (p *Page) framesIn(d *document) (nodes []*frameNode) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, f := range p.frames {
		if f.parent == d.frame {
			node := &frameNode{document: f.document}
			if refusal := fault.From(p.refusalOf(f.document)); refusal != nil {
				node.trouble = "this frame is not shown: " + refusal.Message
			} else if f.document.unreachable {
				node.trouble = "this frame did not load"
			}
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// shownFrames lists the visible frames of a document, in its order.
func (p *Page) shownFrames(ctx context.Context, d *document) ([]*frameNode, error) {
	nodes := p.framesIn(d)
	if len(nodes) == 0 {
		return nil, nil
	}
	var lookups sync.WaitGroup
	for _, node := range nodes {
		lookups.Go(func() {
			// A frame that has just been removed has no owner, and is not shown.
			owner, _ := p.ownerOf(ctx, node.document.frame)
			node.owner = owner.element
		})
	}
	lookups.Wait()
	ids := make([]int, len(nodes))
	for i, node := range nodes {
		ids[i] = node.owner.id
	}
	var shown []int
	if err := d.call(ctx, &shown, "framesShown", ids); err != nil {
		return nil, err
	}
	ordered := make([]*frameNode, len(shown))
	for i, id := range shown {
		ordered[i] = nodes[slices.Index(ids, id)]
	}
	return ordered, nil
}

// ownerOf finds the iframe that shows a frame other than the main one.
func (p *Page) ownerOf(ctx context.Context, f *frame) (frameOwner, error) {
	if f.owner.document != nil {
		return f.owner, nil
	}
	if f.parent == nil {
		return frameOwner{}, errDocumentGone
	}
	p.mu.Lock()
	d := f.parent.document
	p.mu.Unlock()
	found, err := cdp.Call(ctx, d.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: f.id})
	if err != nil {
		return frameOwner{}, goneIfLeft(err)
	}
	owner := frameOwner{element{document: d}, found.BackendNodeID}
	err = d.withNodes(ctx, []proto.BackendNodeID{owner.node}, func(_ []proto.BackendNodeID, objects []any) error {
		if len(objects) == 0 {
			return errDocumentGone
		}
		return d.call(ctx, &owner.id, "idOf", objects...)
	})
	if err != nil {
		return frameOwner{}, err
	}
	f.owner = owner
	return owner, nil
}

// documents lists the tab's visible documents that answer, the main one first.
// Their engines then know of closed shadow roots and listeners.
func (p *Page) documents(ctx context.Context) (found []*document, err error) {
	err = p.inMainDocument(ctx, func(main *document) error {
		root, err := p.survey(ctx, main, true)
		found = root.documents()
		return err
	})
	return found, err
}

func (n *frameNode) documents() (found []*document) {
	for _, node := range n.readable() {
		found = append(found, node.document)
	}
	return found
}

// readable is the node and those below it that have no trouble.
func (n *frameNode) readable() []*frameNode {
	if n.trouble != "" {
		return nil
	}
	nodes := []*frameNode{n}
	for _, child := range n.children {
		nodes = append(nodes, child.readable()...)
	}
	return nodes
}
