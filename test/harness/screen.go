package harness

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

// Screen is the screen as a person at it would see it.
type Screen struct {
	testing.TB
	// Display is its name, for DISPLAY.
	Display string
	x       *xgb.Conn
	editor  xproto.Window
	root    xproto.Window
}

func (d Screen) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// OpenEditor stands for the window that the person is working in.
func (d Screen) OpenEditor() {
	editor := d.editor
	xproto.CreateWindow(d.x, 0, editor, d.root, 0, 0, 1400, 1000, 0, xproto.WindowClassInputOutput, 0, 0, nil)
	xproto.ChangeProperty(d.x, xproto.PropModeReplace, editor, xproto.AtomWmName, xproto.AtomString, 8, 6, []byte("Editor"))
	xproto.MapWindow(d.x, editor)
	d.check(xproto.SetInputFocusChecked(d.x, xproto.InputFocusParent, editor, xproto.TimeCurrentTime).Check())
}

// Windows lists the titles of those on show from back to front. The browser's is that of its visible tab.
func (d Screen) Windows() string {
	tree, err := xproto.QueryTree(d.x, d.root).Reply()
	d.check(err)
	focus, err := xproto.GetInputFocus(d.x).Reply()
	d.check(err)
	var titles []string
	for _, window := range tree.Children {
		state, gone := xproto.GetWindowAttributes(d.x, window).Reply()
		name, _ := xproto.GetProperty(d.x, false, window, xproto.AtomWmName, xproto.GetPropertyTypeAny, 0, 100).Reply()
		if gone == nil && name != nil && state.MapState == xproto.MapStateViewable && !state.OverrideRedirect {
			titles = append(titles, fmt.Sprintf("%s (focused: %t)", name.Value, window == focus.Focus))
		}
	}
	return strings.Join(titles, ", ")
}

// NewScreen is a NewDisplay that the test can look at.
func NewScreen(t testing.TB) Screen {
	t.Helper()
	d := Screen{TB: t, Display: NewDisplay(t)}
	quietXGB()
	var err error
	d.x, err = xgb.NewConnDisplay(d.Display)
	d.check(err)
	t.Cleanup(d.x.Close)
	d.root = xproto.Setup(d.x).DefaultScreen(d.x).Root
	d.editor, err = xproto.NewWindowId(d.x)
	d.check(err)
	return d
}

var quietXGB = sync.OnceFunc(func() { xgb.Logger.SetOutput(io.Discard) })

// Click is the person's, at a point of the screen.
func (d Screen) Click(x, y int16) {
	d.check(xtest.Init(d.x))
	xtest.FakeInput(d.x, xproto.MotionNotify, 0, 0, d.root, x, y, 0)
	xtest.FakeInput(d.x, xproto.ButtonPress, 1, 0, d.root, x, y, 0)
	d.check(xtest.FakeInputChecked(d.x, xproto.ButtonRelease, 1, 0, d.root, x, y, 0).Check())
}

// CloseEditor gives the screen back.
func (d Screen) CloseEditor() { d.check(xproto.DestroyWindowChecked(d.x, d.editor).Check()) }

// Keysyms that are no letter.
const (
	KeyEnter = '\uff0d'
	KeyAlt   = '\uffe9'
)

// Type presses a key for each lower-case letter, digit or keysym.
func (d Screen) Type(keys string) {
	for _, key := range keys {
		d.Holding(key, func() {})
	}
}

// Holding does something with a key down.
func (d Screen) Holding(key rune, do func()) {
	d.check(xtest.Init(d.x))
	first, last := xproto.Setup(d.x).MinKeycode, xproto.Setup(d.x).MaxKeycode
	layout, err := xproto.GetKeyboardMapping(d.x, first, byte(last-first+1)).Reply()
	d.check(err)
	code := byte(first) + byte(slices.Index(layout.Keysyms, xproto.Keysym(key))/int(layout.KeysymsPerKeycode))
	xtest.FakeInput(d.x, xproto.KeyPress, code, 0, d.root, 0, 0, 0)
	do()
	d.check(xtest.FakeInputChecked(d.x, xproto.KeyRelease, code, 0, d.root, 0, 0, 0).Check())
}
