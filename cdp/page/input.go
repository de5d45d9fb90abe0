package page

import (
	"cmp"
	"context"
	"slices"

	"github.com/chromedp/cdproto/input"

	"github.com/openchrome/openchrome/cdp"
)

// Point is a place in the tab's viewport, in CSS pixels.
type Point = point

// Gesture is what the pointer does at a point. With no clicks it only moves there.
type Gesture struct {
	Clicks int
	Right  bool
}

var (
	hover     = Gesture{}
	leftClick = Gesture{Clicks: 1}
)

func (p *Page) sendMouse(kind string, at Point, button input.MouseButton, buttons, clicks int64) cdp.Awaited {
	event := input.DispatchMouseEventParams{
		Type: input.DispatchMouseEventType(kind), X: at.X, Y: at.Y, Button: button, Buttons: buttons, ClickCount: clicks,
	}
	if buttons != 0 {
		event.Force = 0.5
	}
	return cdp.Send(p.target.Session, input.DispatchMouseEvent, event)
}

// perform sends the whole gesture at once: a move alone waits for the next frame, but a press behind it does not.
func (p *Page) perform(ctx context.Context, g Gesture, at Point) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := p.mayPointAt(ctx, at); err != nil {
		return err
	}
	p.showCursor(ctx, at, g.Clicks > 0)
	button, held := input.MouseButton("left"), int64(1)
	if g.Right {
		button, held = "right", 2
	}
	sent := []cdp.Awaited{p.sendMouse("mouseMoved", at, "none", 0, 0)}
	for click := range int64(g.Clicks) {
		sent = append(sent, p.sendMouse("mousePressed", at, button, held, click+1), p.sendMouse("mouseReleased", at, button, 0, click+1))
	}
	return cdp.All(ctx, sent...)
}

func (p *Page) sendChord(c chord) (sent []cdp.Awaited) {
	for _, event := range c.events() {
		sent = append(sent, cdp.Send(p.target.Session, input.DispatchKeyEvent, event))
	}
	return sent
}

// Keys are sent in batches, so that a cancelled call stops typing.
const keysPerBatch = 32

func (p *Page) press(ctx context.Context, chords ...chord) error {
	closed, err := p.closedFrames(ctx)
	size := keysPerBatch
	if len(closed) > 0 {
		size = 1 // any key may move the focus
	}
	for batch := range slices.Chunk(chords, size) {
		if err := cmp.Or(err, context.Cause(ctx), mayType(ctx, closed)); err != nil {
			return err
		}
		var sent []cdp.Awaited
		for _, c := range batch {
			sent = append(sent, p.sendChord(c)...)
		}
		if err := cdp.All(ctx, sent...); err != nil {
			return err
		}
		if last := batch[0][len(batch[0])-1]; len(closed) > 0 && last.Key == "Tab" {
			if err := p.mainDocument().call(ctx, nil, "focusSettled"); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Page) sendText(text string) cdp.Awaited {
	return cdp.Send(p.target.Session, input.InsertText, input.InsertTextParams{Text: text})
}

// keystrokes are the presses that type text.
func keystrokes(text string) []chord {
	chords := make([]chord, 0, len(text))
	for _, r := range text {
		if r != '\r' {
			chords = append(chords, chord{keyFor(r)})
		}
	}
	return chords
}
