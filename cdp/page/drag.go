package page

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/fault"
)

// Spot is an element, or else a point.
type Spot struct {
	Locator Locator
	At      *Point
}

// Drag is a drag from one spot to another, in Steps moves with Delay between them.
type Drag struct {
	From, To Spot
	Steps    int
	Delay    time.Duration
}

// Drag works for HTML5 drag and drop and for pages that follow the pointer: the page's answer to the first moves tells which.
func (p *Page) Drag(ctx context.Context, d Drag) (Report, error) {
	return p.act(ctx, 0, func(ctx context.Context, a *action) error {
		// The target is checked before anything is picked up.
		target, err := a.reach(ctx, d.To, aimOptions{Hover: true})
		if err != nil {
			return err
		}
		source, err := a.reach(ctx, d.From, aimOptions{})
		if err != nil {
			return err
		}
		a.Hit = a.label(source.Target) + " onto " + a.label(target.Target)
		accepted, err := a.drag(ctx, source.Spot, func() (point, error) {
			if d.To.At != nil {
				return *d.To.At, nil
			}
			// The target may have moved or need scrolling to, and what is dragged may lie over it.
			at, err := a.takeAim(ctx, target.Target.element(), aimOptions{Hover: true, Dropping: true})
			return at.Spot, cmp.Or(err, a.refusal(at))
		}, d.Steps, d.Delay)
		if err = cmp.Or(err, a.wait(ctx, afterTyping)); err != nil {
			return err
		}
		if !accepted {
			return fault.New(fault.NotActionable, "%s did not accept the drop", a.label(target.Target)).Then("name the area that takes drops")
		}
		a.Outcome = SilentClick
		return nil
	})
}

func (a *action) reach(ctx context.Context, s Spot, o aimOptions) (at aim, err error) {
	defer func() {
		if err == nil {
			err = a.mayPointAt(ctx, at.Spot)
		}
	}()
	if s.At != nil {
		at.Spot = *s.At
		at.Target, err = a.describeSpot(ctx, *s.At)
		at.Target.State = ""
		return at, err
	}
	if err := s.Locator.check(); err != nil {
		return at, err
	}
	err = a.locate(ctx, s.Locator, forAnything, func(el element) error {
		at, err = a.takeAim(ctx, el, o)
		return cmp.Or(err, a.refusal(at))
	})
	return at, err
}

// Libraries start a drag only once the pointer has gone a few pixels.
const dragThreshold = 12

// dragging is the pointer while it is held down.
type dragging struct {
	*action
	at    point
	delay time.Duration
	// data is what an HTML5 drag carries. Page.mu guards it until native is set.
	data   *input.DragData
	native bool
}

// drag presses at from and lets go where to says. It reports false if the page refused an HTML5 drop.
func (a *action) drag(ctx context.Context, from point, to func() (point, error), steps int, delay time.Duration) (accepted bool, err error) {
	s, d := a.target.Session, &dragging{action: a, at: from, delay: delay}
	defer cdp.On(s, input.DragIntercepted, func(e *input.EventDragIntercepted) { a.update(func() { d.data = cmp.Or(d.data, e.Data) }) })()
	cdp.Post(s, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer cdp.Post(s, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	for _, watched := range a.watched {
		watched.post(ctx, "watchDrag")
	}
	err = a.deliver(ctx, func(ctx context.Context) error { return d.carry(ctx, to, steps) })
	a.sent = err == nil
	// The button comes up whatever has gone wrong.
	var released []cdp.Awaited
	if d.native {
		released = append(released, d.sendDrag(map[bool]string{true: "drop", false: "dragCancel"}[err == nil]))
	}
	released = append(released, a.sendMouse("mouseReleased", d.at, "left", 0, 1))
	if err != nil {
		return false, err
	}
	if err := cdp.All(ctx, released...); err != nil {
		return false, err
	}
	return !d.native || d.anyDocument(ctx, "dragLanded"), nil
}

func (d *dragging) carry(ctx context.Context, to func() (point, error), steps int) error {
	from := d.at
	if err := cdp.All(ctx, d.sendMouse("mouseMoved", from, "none", 0, 0), d.sendMouse("mousePressed", from, "left", 1, 1)); err != nil {
		return err
	}
	// Some lists take a press for a drag only once it has been held.
	if err := d.wait(ctx, afterTyping); err != nil {
		return err
	}
	// The drag must have begun before the target is scrolled to.
	for _, offset := range []float64{dragThreshold / 2, dragThreshold} {
		if err := d.move(ctx, point{from.X + offset, from.Y}); err != nil {
			return err
		}
	}
	end, err := to()
	for step := 1; step <= steps && err == nil; step++ {
		part := float64(step) / float64(steps)
		err = d.move(ctx, point{from.X + (end.X-from.X)*part, from.Y + (end.Y-from.Y)*part})
	}
	if err != nil {
		return err
	}
	// Lists that sort on a timer, or after an animation, need the pointer to rest on the target.
	if err := d.wait(ctx, afterTyping); err != nil {
		return err
	}
	return d.move(ctx, end)
}

func (d *dragging) move(ctx context.Context, to point) (err error) {
	d.at = to
	d.showCursor(ctx, to, false)
	if d.native {
		err = d.sendDrag("dragOver").Err(ctx)
	} else if err = d.sendMouse("mouseMoved", to, "left", 1, 0).Err(ctx); err == nil && d.anyDocument(ctx, "dragStarted") {
		if d.target.Browser.Firefox {
			return fault.New(fault.Unsupported, "the page uses the browser's own drag and drop, which cannot be driven in Firefox")
		}
		if err = d.await(ctx, func() bool { return d.data != nil }); err == nil {
			d.native = true
			err = d.sendDrag("dragEnter").Err(ctx)
		}
	}
	if err != nil {
		return err
	}
	return d.documents[0].call(ctx, nil, "pause", d.delay.Milliseconds())
}

func (d *dragging) sendDrag(kind string) cdp.Awaited {
	return cdp.Send(d.target.Session, input.DispatchDragEvent,
		input.DispatchDragEventParams{Type: input.DispatchDragEventType(kind), X: d.at.X, Y: d.at.Y, Data: d.data})
}

// anyDocument asks each watched document a question. One that cannot answer says no.
func (d *dragging) anyDocument(ctx context.Context, question string) (yes bool) {
	for _, watched := range d.watched {
		if _ = watched.call(ctx, &yes, question); yes {
			break
		}
	}
	return yes
}
