package bidi

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"strconv"
	"strings"
)

// aside is the target of this package's own scripts, which the page cannot see or change.
func aside(context string) object { return object{"context": context, "sandbox": "driver"} }

type remoteValue struct {
	Type, Handle, SharedID string
	Value                  jsontext.Value
}

type evaluated struct {
	Realm            string
	Result           remoteValue
	ExceptionDetails *struct{ Text string }
}

var errGone = refusal{"no such frame", "the document has gone"}

// world is the number that stands for a realm, as Chrome's execution context id does.
func (c *call) world(realm string) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, known := range c.frame.worlds {
		if known == realm {
			return id
		}
	}
	c.lastID++
	c.frame.worlds[c.lastID] = realm
	return c.lastID
}

// targetOf is that world or, for 0, the page's own.
func (c *call) targetOf(world int64) (object, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if world == 0 {
		return object{"context": c.frame.id}, nil
	} else if realm := c.frame.worlds[world]; realm != "" {
		return object{"realm": realm}, nil
	}
	return nil, errGone
}

// An object's id has Chrome's three parts, of which the second is its world.
func splitObjectID(id string) (world int64, handle object) {
	number, rest, _ := strings.Cut(strings.TrimPrefix(id, "0."), ".")
	world, _ = strconv.ParseInt(number, 10, 64)
	return world, object{"handle": rest}
}

func (c *call) remoteObject(e evaluated, group string) object {
	switch v := e.Result; {
	case v.Handle != "":
		id := fmt.Sprintf("0.%d.%s", c.world(e.Realm), v.Handle)
		if group != "" {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.frame.groups[group] = append(c.frame.groups[group], id)
		}
		return object{"type": "object", "objectId": id}
	case v.Type == "bigint", v.Type == "number" && v.Value.Kind() == '"':
		return object{"type": v.Type, "unserializableValue": v.Value}
	case len(v.Value) == 0:
		return object{"type": "undefined"}
	default:
		return object{"type": v.Type, "value": v.Value}
	}
}

// thrown has a stack, by which the engine tells a script that ran from one that did not compile.
func thrown(text string, ran bool) object {
	class, _, _ := strings.Cut(text, ":")
	details := object{"text": "Uncaught", "exception": object{"type": "object", "subtype": "error", "className": class, "description": text}}
	if ran {
		details["stackTrace"] = object{"callFrames": []object{{}}}
	}
	return object{"result": object{"type": "undefined"}, "exceptionDetails": details}
}

var shallow = object{"maxObjectDepth": 0, "maxDomDepth": 0}

func createWorld(c *call, p struct{ WorldName string }) (any, error) {
	var made evaluated
	if err := c.do("script.evaluate", object{"expression": "0", "target": object{"context": c.frame.id, "sandbox": p.WorldName}, "awaitPromise": false}, &made); err != nil {
		return nil, err
	}
	return object{"executionContextId": c.world(made.Realm)}, nil
}

func evaluate(c *call, p struct {
	Expression, ObjectGroup string
	ContextID               int64
	UserGesture             bool
}) (any, error) {
	target, err := c.targetOf(p.ContextID)
	run := func(expression string) (e evaluated) {
		err = cmp.Or(err, c.do("script.evaluate", object{
			"expression": expression, "target": target, "awaitPromise": false, "userActivation": p.UserGesture, "resultOwnership": "root", "serializationOptions": shallow,
		}, &e))
		return e
	}
	if err != nil {
		return nil, err
	}
	e := run(p.Expression)
	if e.ExceptionDetails == nil {
		return object{"result": c.remoteObject(e, p.ObjectGroup)}, err
	}
	// A script that runs may throw a SyntaxError too, as JSON.parse does.
	ran := !strings.HasPrefix(e.ExceptionDetails.Text, "SyntaxError") || run("if(0)"+p.Expression).ExceptionDetails == nil
	return thrown(e.ExceptionDetails.Text, ran), err
}

// Values go both ways as JSON text, which is far quicker than BiDi's own form.
const (
	callByHandle = "function(...a){return(%s\n).apply(this,a.map(x=>typeof x=='string'?JSON.parse(x):x))}"
	// Firefox cannot describe every rejection, so one comes back as text behind a mark.
	callByValue = "async function(...a){try{return JSON.stringify(await(%s\n).apply(this,a.map(x=>typeof x=='string'?JSON.parse(x):x)))}catch(e){return '!'+e}}"
)

func callFunction(c *call, p struct {
	FunctionDeclaration, ObjectID, ObjectGroup string
	ExecutionContextID                         int64
	ReturnByValue                              bool
	Arguments                                  []struct {
		ObjectID string
		Value    jsontext.Value
	}
}) (any, error) {
	params, arguments := object{"awaitPromise": true, "resultOwnership": "root", "serializationOptions": shallow}, []object{}
	if p.ObjectID != "" {
		p.ExecutionContextID, params["this"] = splitObjectID(p.ObjectID)
	}
	for _, a := range p.Arguments {
		argument := object{"type": "string", "value": cmp.Or(string(a.Value), "null")}
		if a.ObjectID != "" {
			_, argument = splitObjectID(a.ObjectID)
		}
		arguments = append(arguments, argument)
	}
	params["arguments"], params["functionDeclaration"] = arguments, fmt.Sprintf(map[bool]string{true: callByValue, false: callByHandle}[p.ReturnByValue], p.FunctionDeclaration)
	var e evaluated
	var err error
	if params["target"], err = c.targetOf(p.ExecutionContextID); err == nil {
		err = c.do("script.callFunction", params, &e)
	}
	var text string
	switch {
	case err != nil:
		return nil, err
	case e.ExceptionDetails != nil:
		return thrown(e.ExceptionDetails.Text, true), nil
	case p.ReturnByValue && decode(e.Result.Value, &text) == nil && text != "":
		if message, threw := strings.CutPrefix(text, "!"); threw {
			return thrown(message, true), nil
		}
		return object{"result": object{"type": "object", "value": jsontext.Value(text)}}, nil
	}
	return object{"result": c.remoteObject(e, p.ObjectGroup)}, nil
}

func releaseGroup(c *call, p struct{ ObjectGroup string }) (any, error) {
	c.mu.Lock()
	ids := c.frame.groups[p.ObjectGroup]
	delete(c.frame.groups, p.ObjectGroup)
	c.mu.Unlock()
	for _, id := range ids {
		world, handle := splitObjectID(id)
		if target, err := c.targetOf(world); err == nil {
			_ = c.do("script.disown", object{"handles": []any{handle["handle"]}, "target": target}, nil)
		}
	}
	return nil, nil
}

// addScript covers the tab's frames too. One for our own world is left out: the engine then sends it where it is needed.
func addScript(c *call, p struct{ Source, WorldName string }) (any, error) {
	if c.frame.parent != nil || p.WorldName != "" {
		return nil, nil
	}
	return nil, c.do("script.addPreloadScript", object{"functionDeclaration": "()=>{" + p.Source + "\n}", "contexts": []string{c.frame.id}}, nil)
}
