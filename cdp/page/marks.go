package page

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// mark is a control's ref, and its box in page coordinates.
type mark struct {
	ref int
	box Box
}

const legendTokens = 2000

// marksIn finds the controls that show in an area of the page, and lists them.
func (p *Page) marksIn(ctx context.Context, area Box, origin point) (marks []mark, legend string, err error) {
	documents, err := p.documents(ctx)
	if err != nil {
		return nil, "", err
	}
	var labels []line
	for i, d := range documents {
		var controls []struct {
			ID    int    `json:"id"`
			Box   Box    `json:"box"`
			Label string `json:"label"`
		}
		// Only the main document is drawn beyond its viewport.
		var shown *Box
		if i == 0 {
			shown = new(area.moved(point{-origin.X, -origin.Y}))
		}
		way, err := p.passages(ctx, d)
		if err == nil {
			err = d.call(ctx, &controls, "controlsIn", shown)
		}
		if err != nil && i == 0 {
			return nil, "", err
		}
		for _, control := range controls {
			if box := way.around(control.Box).moved(origin).within(area); box.Width > 0 && box.Height > 0 {
				marks = append(marks, mark{p.refOf(element{d, control.ID}), box})
				labels = append(labels, line{plainLine, control.Label, d})
			}
		}
	}
	return marks, p.firstPage(&snapshot{main: documents[0]}, labels, legendTokens).Text, nil
}

// Neighbours take turns, so that a label's colour tells which box it belongs to.
var markColours = []color.RGBA{{R: 200, A: 255}, {B: 210, A: 255}, {G: 115, A: 255}, {R: 150, B: 170, A: 255}}

// drawMarks draws on a PNG of area, and encodes the result as the options ask.
func drawMarks(picture []byte, marks []mark, area Box, scale float64, o ScreenshotOptions) ([]byte, error) {
	plain, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(plain.Bounds())
	draw.Draw(canvas, canvas.Rect, plain, image.Point{}, draw.Src)
	face := basicfont.Face7x13
	pixels := func(box Box) image.Rectangle {
		box = box.moved(point{-area.X, -area.Y})
		return image.Rect(int(box.X*scale), int(box.Y*scale), int((box.X+box.Width)*scale)+1, int((box.Y+box.Height)*scale)+1)
	}
	for _, box := range o.blanked {
		draw.Draw(canvas, pixels(box), image.NewUniform(color.Gray{Y: 0x88}), image.Point{}, draw.Src)
	}
	for i, m := range marks {
		r := pixels(m.box)
		if !r.Overlaps(canvas.Rect) {
			continue
		}
		ink := image.NewUniform(markColours[i%len(markColours)])
		text := strconv.Itoa(m.ref)
		// The label sits astride the top left corner, where it hides least.
		corner := image.Pt(max(r.Min.X-len(text)*face.Advance/2, 0), max(r.Min.Y-face.Height*2/3, 0))
		for _, patch := range []image.Rectangle{
			image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+1), image.Rect(r.Min.X, r.Max.Y-1, r.Max.X, r.Max.Y),
			image.Rect(r.Min.X, r.Min.Y, r.Min.X+1, r.Max.Y), image.Rect(r.Max.X-1, r.Min.Y, r.Max.X, r.Max.Y),
			image.Rect(0, 0, len(text)*face.Advance+2, face.Height-1).Add(corner),
		} {
			draw.Draw(canvas, patch, ink, image.Point{}, draw.Src)
		}
		(&font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(corner.X+1, corner.Y+face.Ascent-1)}).DrawString(text)
	}
	var encoded bytes.Buffer
	if o.Format == PNG {
		err = png.Encode(&encoded, canvas)
	} else {
		err = jpeg.Encode(&encoded, canvas, &jpeg.Options{Quality: o.Quality})
	}
	return encoded.Bytes(), err
}
