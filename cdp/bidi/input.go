package bidi

import (
	"strconv"
	"time"
	"unicode/utf8"
)

func (c *call) isInput() bool {
	return c.Method == "Input.dispatchMouseEvent" || c.Method == "Input.dispatchKeyEvent"
}

// inputEvent is one of the mouse or of a key.
type inputEvent struct {
	Type, Button, Key    string
	X, Y, DeltaX, DeltaY float64
	ClickCount           int
}

// WebDriver names the keys that print nothing by characters of a private range.
var keyCodes = map[string]rune{
	"Cancel": 0xE001, "Help": 0xE002, "Backspace": 0xE003, "Tab": 0xE004, "Clear": 0xE005, "Enter": 0xE006, "Shift": 0xE008, "Control": 0xE009,
	"Alt": 0xE00A, "Pause": 0xE00B, "Escape": 0xE00C, "PageUp": 0xE00E, "PageDown": 0xE00F, "End": 0xE010, "Home": 0xE011, "ArrowLeft": 0xE012,
	"ArrowUp": 0xE013, "ArrowRight": 0xE014, "ArrowDown": 0xE015, "Insert": 0xE016, "Delete": 0xE017, "Meta": 0xE03D,
}

func init() {
	for n := range 12 {
		keyCodes["F"+strconv.Itoa(n+1)] = rune(0xE031 + n)
	}
}

// action is the event as a step of one of WebDriver's devices.
func (e inputEvent) action() (device string, step object, err error) {
	button := map[string]int{"middle": 1, "right": 2}[e.Button]
	switch e.Type {
	case "mouseMoved":
		return "pointer", object{"type": "pointerMove", "x": e.X, "y": e.Y}, nil
	case "mousePressed":
		return "pointer", object{"type": "pointerDown", "button": button}, nil
	case "mouseReleased":
		return "pointer", object{"type": "pointerUp", "button": button}, nil
	case "mouseWheel":
		return "wheel", object{"type": "scroll", "x": int(e.X), "y": int(e.Y), "deltaX": int(e.DeltaX), "deltaY": int(e.DeltaY)}, nil
	}
	if code, named := keyCodes[e.Key]; named {
		e.Key = string(code)
	} else if utf8.RuneCountInString(e.Key) != 1 {
		err = lacking("press " + e.Key)
	}
	return "key", object{"type": map[bool]string{true: "keyUp", false: "keyDown"}[e.Type == "keyUp"], "value": e.Key}, err
}

// Firefox takes two presses in one place within this time for a double click, whatever came between them.
const doubleClickTime = time.Second

// perform sends a tab its input, with one command for each stretch on one device.
func perform(calls []*call) error {
	c, tab := calls[0], calls[0].frame.top
	var device string
	var steps []object
	flush := func() error {
		if len(steps) == 0 {
			return nil
		}
		defer func() { steps = nil }()
		context := tab.id
		if device == "key" { // keys that are passed on to another process may arrive after the answer
			context = c.focusedFrame()
		}
		return c.do("input.performActions", object{"context": context, "actions": []object{{"type": device, "id": device, "actions": steps}}}, nil)
	}
	for _, each := range calls {
		var e inputEvent
		_ = decode(each.Params, &e)
		next, step, err := e.action()
		if err == nil && next != device {
			err = flush()
		}
		if device = next; err == nil && e.Type == "mousePressed" {
			if e.ClickCount == 1 && time.Since(tab.lastClick) < doubleClickTime {
				err = c.do("input.releaseActions", object{"context": tab.id}, nil)
				steps = append(steps, object{"type": "pointerMove", "x": e.X, "y": e.Y})
			}
			tab.lastClick = time.Now()
		}
		if steps = append(steps, step); err != nil {
			return err
		}
	}
	return flush()
}

const focusedWindow = `()=>{
	let focused=document.activeElement
	while(focused?.shadowRoot?.activeElement)focused=focused.shadowRoot.activeElement
	return focused?.contentWindow}`

// focusedFrame is the context in the call's tab that has the focus.
func (c *call) focusedFrame() string {
	for context := c.frame.top.id; ; {
		c.mu.Lock()
		hasFrames := c.frames[context] != nil && len(c.frames[context].children) > 0
		c.mu.Unlock()
		if !hasFrames {
			return context
		}
		var inner contextInfo
		if found, _ := c.apply(aside(context), focusedWindow); found.Result.Type != "window" || decode(found.Result.Value, &inner) != nil {
			return context
		}
		context = inner.Context
	}
}

// insertText has no command in BiDi. The editing command sends the page the same events.
func insertText(c *call, p struct{ Text string }) (any, error) {
	_, err := c.apply(aside(c.focusedFrame()), "text=>document.execCommand('insertText',false,text)", object{"type": "string", "value": p.Text})
	return nil, err
}
