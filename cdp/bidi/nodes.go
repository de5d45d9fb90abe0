package bidi

import (
	"cmp"
	"errors"
)

// number stands for a node of the frame's document, as Chrome's backend node id does.
func (t *Transport) number(f *frame, sharedID string) int64 {
	t.lastID++
	f.nodes[t.lastID] = sharedID
	return t.lastID
}

func (c *call) numbered(sharedID string) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.number(c.frame, sharedID)
}

// node is how Chrome's commands name one.
type node struct {
	BackendNodeID int64
	ObjectID      string
}

func (c *call) sharedID(n node) (string, error) {
	if n.ObjectID != "" {
		world, handle := splitObjectID(n.ObjectID)
		target, err := c.targetOf(world)
		if err != nil {
			return "", err
		}
		found, err := c.apply(target, "node=>node", handle)
		return found.Result.SharedID, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if id := c.frame.nodes[n.BackendNodeID]; id != "" {
		return id, nil
	}
	return "", errGone
}

// apply runs one of this package's functions.
func (c *call) apply(target object, function string, arguments ...object) (e evaluated, err error) {
	err = c.do("script.callFunction", object{
		"functionDeclaration": function, "arguments": arguments, "target": target, "awaitPromise": false, "resultOwnership": "root", "serializationOptions": shallow,
	}, &e)
	if err == nil && e.ExceptionDetails != nil {
		err = errors.New(e.ExceptionDetails.Text)
	}
	return e, err
}

func frameOwner(c *call, p struct{ FrameID string }) (any, error) {
	var found struct{ Nodes []remoteValue }
	err := c.do("browsingContext.locateNodes", object{
		"context": c.frame.id, "locator": object{"type": "context", "value": object{"context": p.FrameID}}, "serializationOptions": shallow,
	}, &found)
	if len(found.Nodes) == 0 {
		return nil, cmp.Or(err, error(errGone))
	}
	return object{"backendNodeId": c.numbered(found.Nodes[0].SharedID)}, nil
}

func describeNode(c *call, p node) (any, error) {
	id, err := c.sharedID(p)
	return object{"node": object{"backendNodeId": c.numbered(id)}}, err
}

func resolveNode(c *call, p struct {
	node
	ExecutionContextID int64
	ObjectGroup        string
}) (any, error) {
	id, unknown := c.sharedID(p.node)
	target, err := c.targetOf(p.ExecutionContextID)
	if err = cmp.Or(unknown, err); err != nil {
		return nil, err
	}
	found, err := c.apply(target, "node=>node", object{"sharedId": id})
	return object{"object": c.remoteObject(found, p.ObjectGroup)}, err
}

// contentCorners allows for a frame that is moved or scaled, and not for one that is turned.
const contentCorners = `frame=>{
	const box=frame.getBoundingClientRect(),style=getComputedStyle(frame),sx=box.width/frame.offsetWidth||0,sy=box.height/frame.offsetHeight||0
	const inset=side=>parseFloat(style['border'+side+'Width'])+parseFloat(style['padding'+side])
	const l=box.left+inset('Left')*sx,r=box.right-inset('Right')*sx,t=box.top+inset('Top')*sy,b=box.bottom-inset('Bottom')*sy
	return JSON.stringify([l,t,r,t,r,b,l,b])}`

func boxModel(c *call, p node) (any, error) {
	id, err := c.sharedID(p)
	if err != nil {
		return nil, err
	}
	corners, err := c.apply(aside(c.frame.id), contentCorners, object{"sharedId": id})
	var text string
	var quad []float64
	if err == nil && decode(corners.Result.Value, &text) == nil {
		err = decode([]byte(text), &quad)
	}
	return object{"model": object{"content": quad}}, err
}

func setFiles(c *call, p struct {
	node
	Files []string
}) (any, error) {
	id, err := c.sharedID(p.node)
	if err != nil {
		return nil, err
	}
	return nil, c.do("input.setFiles", object{"context": c.frame.id, "element": object{"sharedId": id}, "files": p.Files}, nil)
}

func (t *Transport) chooserOpened(f *frame, e struct{ Element remoteValue }) {
	params := object{"frameId": f.id}
	if e.Element.SharedID != "" {
		params["backendNodeId"] = t.number(f, e.Element.SharedID)
	}
	t.emit(f.session, "Page.fileChooserOpened", params)
}
