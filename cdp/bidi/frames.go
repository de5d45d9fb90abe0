package bidi

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/target"
)

// frame is a browsing context. Transport.mu guards its fields.
type frame struct {
	id, jar     string
	parent, top *frame
	children    []*frame
	// session is "" until the tab has been attached to.
	session target.SessionID
	url     string
	// loader names the navigation that brought the document, and going the one that is under way.
	loader string
	going  *navigation
	// These belong to the document.
	worlds map[int64]string
	nodes  map[int64]string
	groups map[string][]string
	// redirects are the answers to requests that are about to be made again.
	redirects map[string]object

	// These are a tab's.
	lane      lane
	lastClick time.Time
}

// contextInfo is BiDi's account of a browsing context.
type contextInfo struct {
	Context, Parent, URL, UserContext, OriginalOpener string
}

func (t *Transport) created(info contextInfo) {
	f := &frame{id: info.Context, jar: info.UserContext, parent: t.frames[info.Parent], url: info.URL, redirects: map[string]object{}}
	f.begin()
	if t.frames[f.id], f.top = f, f; f.parent != nil {
		f.top, f.parent.children = f.parent.top, append(f.parent.children, f)
		t.announce(f)
	} else if opener := t.frames[info.OriginalOpener]; opener != nil {
		t.emit(opener.session, "Page.windowOpen", object{"url": info.URL})
		t.emit("", "Target.targetCreated", object{"targetInfo": object{"targetId": f.id, "type": "page", "openerId": opener.top.id}})
	}
}

func (f *frame) begin() {
	f.worlds, f.nodes, f.groups = map[int64]string{}, map[int64]string{}, map[string][]string{}
}

func (t *Transport) open(f *frame) {
	f.session = target.SessionID("frame-" + f.id)
	t.sessions[f.session] = f
}

// announce gives a frame its session, once its parent has one.
func (t *Transport) announce(f *frame) {
	if f.parent.session == "" || f.session != "" {
		return
	}
	t.open(f)
	t.emit(f.parent.session, "Target.attachedToTarget", object{
		"sessionId": f.session, "waitingForDebugger": f.loader == "",
		"targetInfo": object{"targetId": f.id, "type": "iframe", "url": f.url, "parentFrameId": f.parent.id},
	})
}

func (t *Transport) destroyed(info contextInfo) {
	f := t.frames[info.Context]
	if f == nil {
		return
	}
	t.dropChildren(f)
	delete(t.frames, f.id)
	delete(t.sessions, f.session)
	f.going.end("net::ERR_ABORTED")
	var around target.SessionID
	if f.parent != nil {
		around, f.parent.children = f.parent.session, slices.DeleteFunc(f.parent.children, func(child *frame) bool { return child == f })
		t.emit(around, "Page.frameDetached", object{"frameId": f.id, "reason": "remove"})
	}
	if f.session != "" {
		t.emit(around, "Target.detachedFromTarget", object{"sessionId": f.session})
	}
}

func (t *Transport) dropChildren(f *frame) {
	for _, child := range slices.Clone(f.children) {
		t.destroyed(contextInfo{Context: child.id})
	}
}

// frameTree answers for one frame, and announces those in it, which are then asked in turn.
func frameTree(c *call) (any, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, child := range c.frame.children {
		c.announce(child)
	}
	return object{"frameTree": object{"frame": c.frame.described(false)}}, nil
}

func (f *frame) described(failed bool) object {
	about := object{"id": f.id, "url": f.url, "loaderId": cmp.Or(f.loader, "first")}
	if f.parent != nil {
		about["parentId"] = f.parent.id
	}
	if failed {
		about["unreachableUrl"] = f.url
	}
	return about
}

type inJar struct{ BrowserContextID string }

func (j inJar) jar() string { return cmp.Or(j.BrowserContextID, "default") }

func createJar(c *call) (any, error) {
	var made struct{ UserContext string }
	err := c.do("browser.createUserContext", object{}, &made)
	return object{"browserContextId": made.UserContext}, err
}

func disposeJar(c *call, p inJar) (any, error) {
	return nil, c.do("browser.removeUserContext", object{"userContext": p.jar()}, nil)
}

func createTab(c *call, p inJar) (any, error) {
	var made contextInfo
	err := c.do("browsingContext.create", object{"type": "tab", "background": true, "userContext": p.jar()}, &made)
	return object{"targetId": made.Context}, err
}

type namedTab struct{ TargetID string }

func attachToTab(c *call, p namedTab) (any, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.frames[p.TargetID]
	if f == nil {
		return nil, errors.New("there is no such tab")
	}
	c.open(f)
	return object{"sessionId": f.session}, nil
}

func closeTab(c *call, p namedTab) (any, error) {
	return nil, c.do("browsingContext.close", object{"context": p.TargetID}, nil)
}

func listTabs(c *call) (any, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var tabs []object
	for id, f := range c.frames {
		if f.parent == nil {
			tabs = append(tabs, object{"targetId": id, "type": "page"})
		}
	}
	return object{"targetInfos": tabs}, nil
}

func describeTab(c *call, p namedTab) (any, error) {
	var title evaluated
	err := c.do("script.evaluate", object{"expression": "document.title", "target": aside(p.TargetID), "awaitPromise": false}, &title)
	return object{"targetInfo": object{"targetId": p.TargetID, "type": "page", "title": title.Result.Value}}, err
}

func bringToFront(c *call) (any, error) {
	return nil, c.do("browsingContext.activate", object{"context": c.frame.id}, nil)
}
