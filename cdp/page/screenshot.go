package page

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"math"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/fault"
)

// ImageFormat is how a screenshot is encoded.
type ImageFormat string

// The formats.
const (
	JPEG ImageFormat = "jpeg"
	PNG  ImageFormat = "png"
)

// ScreenshotOptions say what to capture. With none of the first four set, that is the viewport.
type ScreenshotOptions struct {
	FullPage bool
	// Region is in CSS pixels from the top left of the viewport, and may reach beyond it.
	Region        *Box
	Ref, Selector string
	// Annotate draws each control's ref on the image. The page is not touched.
	Annotate bool
	Format   ImageFormat
	Quality  int
	// FullSize lifts the limits that a model sets on an image.
	FullSize bool
	// ForOnlooker leaves the shadow cursor in.
	ForOnlooker bool

	// blanked are the areas of the page that may not be shown.
	blanked []Box
}

// Screenshot is a picture of part of a page.
type Screenshot struct {
	// Images run from top to bottom. Only a tall page needs more than one.
	Images [][]byte `json:"-"`
	// Legend lists the controls that were annotated.
	Legend string `json:"-"`
	// Width and Height are those of the first image.
	Width  int `json:"width"`
	Height int `json:"height"`
	// Scale is image pixels per CSS pixel.
	Scale float64 `json:"scale"`
	// Area is what the images show, from the top left of the viewport. It is left out when that is the viewport.
	Area Box `json:"area,omitzero"`
	// Blanked is set if part of the page has been painted over.
	Blanked string `json:"blanked,omitempty"`
}

const (
	longestSide = 1568
	// In base64 this many bytes make a megabyte.
	largestImage = 750_000
	// A page is cut into several images before it is shrunk below legibleScale.
	legibleScale = 0.5
	mostImages   = 4
	// Chrome cannot draw a longer side.
	longestFileSide = 16000
	// A browser that draws nothing, as in a minimised window, would never answer.
	captureTimeout = 30 * time.Second
)

// stage is the main document's geometry.
type stage struct {
	// Viewport and Content are in page coordinates.
	Viewport Box     `json:"viewport"`
	Content  Box     `json:"content"`
	Density  float64 `json:"density"`
	Zoomed   bool    `json:"zoomed"`
	// Origin is where the coordinates of elements start.
	Origin point `json:"origin"`
}

// Screenshot captures the tab without bringing it to the front.
func (p *Page) Screenshot(ctx context.Context, o ScreenshotOptions) (shot Screenshot, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, captureTimeout,
		fault.New(fault.Timeout, "the browser did not draw the page within %s", captureTimeout).Then("read the page as text"))
	defer cancel()
	area, err := p.areaOf(ctx, o)
	if err != nil {
		return shot, err
	}
	var s stage
	if err := p.inMainDocument(ctx, func(d *document) error { return d.call(ctx, &s, "stage", o.ForOnlooker) }); err != nil {
		return shot, err
	}
	clip := s.Viewport
	if o.FullPage {
		clip = s.Content
	} else if area != nil {
		clip = area.moved(s.Origin).within(s.Content).rounded()
	}
	if clip.Width < 1 || clip.Height < 1 {
		return shot, fault.New(fault.InvalidInput, "that area is empty, or lies outside the page")
	}
	if clip != s.Viewport {
		shot.Area = clip.moved(point{-s.Origin.X, -s.Origin.Y}).rounded()
	}
	var marks []mark
	if o.Annotate {
		if marks, shot.Legend, err = p.marksIn(ctx, clip, s.Origin); err != nil {
			return shot, err
		}
	}
	closed, refusal, err := p.closedAreas(ctx)
	if err != nil {
		return shot, err
	}
	for _, box := range closed {
		o.blanked, shot.Blanked = append(o.blanked, box.moved(s.Origin)), "frames are grey where "+fault.From(refusal).Message
	}
	if o.ForOnlooker && p.recorded() {
		if closed, err = p.secretAreas(ctx); err != nil {
			return shot, err
		}
		for _, box := range closed {
			o.blanked = append(o.blanked, box.moved(s.Origin))
		}
	}
	// A background tab of full Chromium may draw no frame for a capture, but it does while it is being cast.
	cdp.Post(p.target.Session, cdppage.StartScreencast, cdppage.StartScreencastParams{MaxWidth: 16, MaxHeight: 16})
	defer cdp.Post(p.target.Session, cdppage.StopScreencast, cdp.Empty{})
	scale, count := fitImages(clip, s.Density, o.FullSize)
	for shot.Scale = scale; len(shot.Images) < count; {
		tile := clip
		tile.Height = clip.Height / float64(count)
		tile.Y += tile.Height * float64(len(shot.Images))
		picture, err := p.captureArea(ctx, s, tile, shot.Scale, marks, o)
		switch {
		case err != nil:
			return shot, err
		case o.FullSize || len(picture) <= largestImage:
			shot.Images = append(shot.Images, picture)
		case o.Quality > 30:
			o.Quality = max(30, o.Quality*largestImage/len(picture)-10)
		default:
			shot.Images, shot.Scale = nil, math.Floor(shot.Scale*750)/1000
		}
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(shot.Images[0]))
	shot.Width, shot.Height = size.Width, size.Height
	return shot, err
}

// areaOf is the element's box or the region, or nil if the options name neither.
func (p *Page) areaOf(ctx context.Context, o ScreenshotOptions) (*Box, error) {
	named := o.Ref != "" || o.Selector != ""
	if o.FullPage && (named || o.Region != nil) || named && o.Region != nil {
		return nil, fault.New(fault.InvalidInput, "give only one of fullPage, region and an element")
	}
	if !named {
		return o.Region, nil
	}
	documents, err := p.documents(ctx)
	if err != nil {
		return nil, err
	}
	scope, err := p.scopeOf(ctx, documents, o.Ref, o.Selector)
	if err != nil {
		return nil, err
	}
	for _, el := range scope {
		var box *Box
		if err := el.document.call(ctx, &box, "bringIntoPicture", el.id); err != nil {
			return nil, err
		}
		if box != nil {
			way, err := p.passages(ctx, el.document)
			return new(way.around(*box)), err
		}
	}
	return nil, fault.New(fault.NotActionable, "the element is not visible, so there is nothing to capture")
}

// fitImages chooses the scale, and into how many images the area is cut.
func fitImages(area Box, density float64, fullSize bool) (scale float64, count int) {
	// Rounding down keeps the side within its limit, and the stated scale short.
	within := func(limit, side float64) float64 { return max(math.Floor(1000*limit/side), 1) / 1000 }
	if fullSize {
		return min(density, within(longestFileSide, max(area.Width, area.Height))), 1
	}
	widest := min(1, within(longestSide, area.Width))
	count = min(mostImages, int(math.Ceil(area.Height*min(widest, legibleScale)/longestSide)))
	return min(widest, within(longestSide-1, area.Height/float64(count))), count
}

func (p *Page) captureArea(ctx context.Context, s stage, area Box, scale float64, marks []mark, o ScreenshotOptions) ([]byte, error) {
	params := cdppage.CaptureScreenshotParams{Format: cdppage.CaptureScreenshotFormat(o.Format), OptimizeForSpeed: new(!o.FullSize)}
	drawnOn := len(marks)+len(o.blanked) > 0
	if drawnOn {
		params.Format = cdppage.CaptureScreenshotFormat(PNG)
	} else if o.Format == JPEG {
		params.Quality = new(int64(o.Quality))
	}
	// A clip makes Chrome lay the page out again, so the plain case goes without.
	if area != s.Viewport || scale != 1 || s.Density != 1 || s.Zoomed {
		params.Clip = &cdppage.Viewport{X: area.X, Y: area.Y, Width: area.Width, Height: area.Height, Scale: scale / s.Density}
		params.CaptureBeyondViewport = new(area.within(s.Viewport).rounded() != area.rounded())
	}
	captured, err := cdp.Call(ctx, p.target.Session, cdppage.CaptureScreenshot, params)
	if err = cmp.Or(err, p.Grants.Check(p.Memory.Place().URL)); err != nil || !drawnOn {
		return captured.Data, err
	}
	return drawMarks(captured.Data, marks, area, scale, o)
}
