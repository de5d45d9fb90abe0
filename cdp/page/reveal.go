package page

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/chromedp/cdproto"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/openchrome/openchrome/cdp"
)

// hiddenState is what a document's engine has been told of things that script cannot see.
type hiddenState struct {
	listeners map[proto.BackendNodeID]bool
	// unexplained is by how many nodes the debugger's count exceeded the engines' after the last search for closed roots.
	unexplained int
	// shadows is set once the quick count, which knows no shadow roots, has fallen short.
	shadows bool
	// lessons counts the times that the engine has been told something.
	lessons int
}

// reveal tells the engine of closed shadow roots and of elements that listen for the pointer.
func (p *Page) reveal(ctx context.Context, d *document, thorough bool) error {
	if !thorough && d.view.large {
		var grown bool
		if err := d.call(ctx, &grown, "mayHaveGrown"); err != nil || !grown {
			return err
		}
	}
	if p.target.Browser.Firefox { // it tells of neither
		return nil
	}
	object, err := p.documentObject(ctx, d)
	if err != nil {
		return err
	}
	// Piercing shadow roots also lists other worlds' listeners, which is safe only with a flag that a borrowed browser lacks.
	listeners := cdp.Send(d.session, listEventListeners,
		domdebugger.GetEventListenersParams{ObjectID: object, Depth: new(int64(-1)), Pierce: new(!p.target.Browser.Borrowed)})
	if neighbours := p.processDocuments(d); neighbours != nil {
		err = revealClosedRoots(ctx, neighbours, object)
	}
	found, listErr := listeners.Wait(ctx)
	if err != nil {
		return err
	} else if listErr != nil {
		return goneIfLeft(listErr)
	}
	return d.teachListeners(ctx, pointerListeners(found.Listeners))
}

// documentObject is the document's node in the page's own world. Listing listeners from
// the isolated world can crash Chromium 156 at its next garbage collection.
func (p *Page) documentObject(ctx context.Context, d *document) (runtime.RemoteObjectID, error) {
	object, err := d.node.get(ctx, d.session, func(ctx context.Context) (runtime.RemoteObjectID, error) { return p.findDocumentObject(ctx, d) })
	return object, goneIfLeft(err)
}

func (p *Page) findDocumentObject(ctx context.Context, d *document) (runtime.RemoteObjectID, error) {
	if d.frame == p.main {
		found, err := cdp.Call(ctx, d.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document"})
		if err != nil {
			return "", err
		}
		return found.Result.ObjectID, nil
	}
	ours, err := d.handle(ctx, "document")
	if err != nil {
		return "", err
	}
	described, err := cdp.Call(ctx, d.session, describeTree, dom.DescribeNodeParams{ObjectID: ours, Depth: new(int64(0))})
	if err != nil {
		return "", err
	}
	theirs, err := cdp.Call(ctx, d.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: described.Node.ID})
	if err != nil {
		return "", err
	}
	return theirs.Object.ObjectID, nil
}

// These commands decode only what we use of long answers.
var (
	listEventListeners = proto.Command[domdebugger.GetEventListenersParams, struct {
		Listeners []listener `json:"listeners"`
	}]{Method: domdebugger.GetEventListeners.Method}
	describeTree = proto.Command[dom.DescribeNodeParams, struct {
		Node treeNode `json:"node"`
	}]{Method: dom.DescribeNode.Method}
)

type listener struct {
	Type string              `json:"type"`
	Node proto.BackendNodeID `json:"backendNodeId"`
}

type treeNode struct {
	ID       proto.BackendNodeID `json:"backendNodeId"`
	RootType string              `json:"shadowRootType"`
	Frame    proto.FrameID       `json:"frameId"`
	Children []treeNode          `json:"children"`
	Roots    []treeNode          `json:"shadowRoots"`
	Content  *treeNode           `json:"contentDocument"`
}

var pointerEvents = []string{"click", "dblclick", "auxclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup", "dragstart", "drop"}

// A node with more listeners than this is where a framework catches every event of the page.
const mostListenersOfAControl = 30

func pointerListeners(all []listener) (nodes []proto.BackendNodeID) {
	counts := map[proto.BackendNodeID]int{}
	for _, l := range all {
		counts[l.Node]++
	}
	for _, l := range all {
		if count := counts[l.Node]; count > 0 && count <= mostListenersOfAControl && slices.Contains(pointerEvents, l.Type) {
			nodes, counts[l.Node] = append(nodes, l.Node), 0
		}
	}
	return nodes
}

// Each new listener costs a command. Those past this many wait for the next read.
const listenersLearnedAtOnce = 2000

func (d *document) teachListeners(ctx context.Context, nodes []proto.BackendNodeID) error {
	known := make(map[proto.BackendNodeID]bool, len(nodes))
	var fresh []proto.BackendNodeID
	for _, node := range nodes {
		if d.hidden.listeners[node] {
			known[node] = true
		} else if len(fresh) < listenersLearnedAtOnce {
			known[node], fresh = true, append(fresh, node)
		}
	}
	if len(fresh) == 0 && len(known) == len(d.hidden.listeners) {
		return nil
	}
	return d.withNodes(ctx, fresh, func(found []proto.BackendNodeID, objects []any) error {
		d.hidden.lessons++
		err := d.call(ctx, nil, "learnListeners", append([]any{slices.Collect(maps.Keys(known)), found}, objects...)...)
		if err == nil {
			d.hidden.listeners = known
		}
		return err
	})
}

var objectGroups atomic.Int64

// withNodes hands use the nodes that still exist, as arguments for the engine.
func (d *document) withNodes(ctx context.Context, nodes []proto.BackendNodeID, use func(found []proto.BackendNodeID, objects []any) error) error {
	world, err := d.isolatedWorld(ctx)
	if err != nil {
		return err
	}
	group := "nodes" + strconv.FormatInt(objectGroups.Add(1), 10)
	defer cdp.Post(d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	sent := make([]cdp.Pending[dom.ResolveNodeResult], len(nodes))
	for i, node := range nodes {
		sent[i] = cdp.Send(d.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: world, ObjectGroup: group})
	}
	var found []proto.BackendNodeID
	var objects []any
	for i, pending := range sent {
		resolved, failure := pending.Wait(ctx)
		if _, refused := errors.AsType[*cdproto.Error](failure); failure != nil && !refused {
			err = failure
		} else if failure == nil && resolved.Object.ObjectID != "" {
			found, objects = append(found, nodes[i]), append(objects, resolved.Object.ObjectID)
		}
	}
	if err != nil {
		return err
	}
	return use(found, objects)
}

// processDocuments lists d and the other documents of its session, or nothing if d is not the topmost of them.
func (p *Page) processDocuments(d *document) []*document {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !d.topsSession() {
		return nil
	}
	documents := []*document{d}
	for _, f := range p.frames {
		if f.session == d.session && f != d.frame && p.refusalOf(f.document) == nil {
			documents = append(documents, f.document)
		}
	}
	return documents
}

// topsSession reports whether the document is the main one, or in another process than its parent. Page.mu must be held.
func (d *document) topsSession() bool {
	return d.frame.parent == nil || d.frame.parent.session != d.session
}

// revealClosedRoots dumps a session's node tree, which is slow, only when a count shows nodes that no engine can reach.
func revealClosedRoots(ctx context.Context, documents []*document, topNode runtime.RemoteObjectID) error {
	top := documents[0]
	unexplained, err := countUnexplained(ctx, documents, top.hidden.shadows)
	if err == nil && unexplained != 0 && !top.hidden.shadows {
		top.hidden.shadows = true
		unexplained, err = countUnexplained(ctx, documents, true)
	}
	if err != nil || unexplained == 0 || unexplained == top.hidden.unexplained {
		return err
	}
	roots := map[proto.FrameID][]proto.BackendNodeID{}
	if err := top.findClosedRoots(ctx, dom.DescribeNodeParams{ObjectID: topNode}, top.frame.id, roots); err != nil {
		return err
	}
	for _, d := range documents {
		if len(roots[d.frame.id]) == 0 {
			continue
		}
		err := d.withNodes(ctx, roots[d.frame.id], func(_ []proto.BackendNodeID, objects []any) error {
			d.hidden.lessons++
			for batch := range slices.Chunk(objects, listenersLearnedAtOnce) {
				if err := d.call(ctx, nil, "learnRoots", batch...); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil && d == top {
			return err
		}
	}
	top.hidden.unexplained, err = countUnexplained(ctx, documents, true)
	return err
}

func countUnexplained(ctx context.Context, documents []*document, shadows bool) (int, error) {
	s := documents[0].session
	counts := make([]engineCall, len(documents))
	for i, d := range documents {
		counts[i] = d.send(ctx, "census", shadows)
	}
	// An empty search matches every node, in closed roots too. Leaving the domain drops its results.
	cdp.Post(s, dom.Enable, dom.EnableParams{})
	search := cdp.Send(s, dom.PerformSearch, dom.PerformSearchParams{})
	cdp.Post(s, dom.Disable, cdp.Empty{})
	found, err := search.Wait(ctx)
	unexplained := int(found.ResultCount)
	for _, call := range counts {
		var count int
		// A frame that has just left counts for nothing.
		_ = call.wait(ctx, &count)
		unexplained -= count
	}
	return unexplained, goneIfLeft(err)
}

// Chrome cannot send a message that is nested much deeper than this many levels of nodes.
const treeLevelsAtOnce = 60

func (d *document) findClosedRoots(ctx context.Context, from dom.DescribeNodeParams, frame proto.FrameID, roots map[proto.FrameID][]proto.BackendNodeID) error {
	from.Depth, from.Pierce = new(int64(treeLevelsAtOnce)), new(true)
	tree, err := cdp.Call(ctx, d.session, describeTree, from)
	if err != nil {
		return goneIfLeft(err)
	}
	var visit func(node *treeNode, frame proto.FrameID, level int)
	visit = func(node *treeNode, frame proto.FrameID, level int) {
		if level == treeLevelsAtOnce {
			// The node may have gone since, and then has no roots to find.
			_ = d.findClosedRoots(ctx, dom.DescribeNodeParams{BackendNodeID: node.ID}, frame, roots)
			return
		}
		for i, root := range node.Roots {
			if root.RootType == "closed" {
				roots[frame] = append(roots[frame], root.ID)
			}
			if root.RootType != "user-agent" {
				visit(&node.Roots[i], frame, level)
			}
		}
		if node.Content != nil {
			visit(node.Content, node.Frame, level)
		}
		for i := range node.Children {
			visit(&node.Children[i], frame, level+1)
		}
	}
	visit(&tree.Node, frame, 0)
	return context.Cause(ctx)
}
