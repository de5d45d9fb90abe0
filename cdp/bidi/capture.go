package bidi

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"strings"

	cdppage "github.com/chromedp/cdproto/page"
	"golang.org/x/image/draw"
)

type captured struct {
	Data []byte `json:"data"`
}

// screenshot does the scaling itself, as BiDi has none.
func screenshot(c *call, p struct {
	Format  string
	Quality int
	Clip    *cdppage.Viewport
}) (any, error) {
	params, scaled := object{"context": c.frame.id}, p.Clip != nil && p.Clip.Scale != 1
	if clip := p.Clip; clip != nil {
		params["origin"], params["clip"] = "document", object{"type": "box", "x": clip.X, "y": clip.Y, "width": clip.Width, "height": clip.Height}
	}
	if p.Format == "jpeg" && !scaled {
		params["format"] = object{"type": "image/jpeg", "quality": float64(p.Quality) / 100}
	}
	var shot captured
	if err := c.do("browsingContext.captureScreenshot", params, &shot); err != nil || !scaled {
		return shot, err
	}
	whole, err := png.Decode(bytes.NewReader(shot.Data))
	if err != nil {
		return nil, err
	}
	side := func(pixels int) int { return max(1, int(math.Round(float64(pixels)*p.Clip.Scale))) }
	small := image.NewRGBA(image.Rect(0, 0, side(whole.Bounds().Dx()), side(whole.Bounds().Dy())))
	draw.BiLinear.Scale(small, small.Rect, whole, whole.Bounds(), draw.Src, nil)
	var file bytes.Buffer
	if p.Format == "jpeg" {
		err = jpeg.Encode(&file, small, &jpeg.Options{Quality: p.Quality})
	} else {
		err = png.Encode(&file, small)
	}
	return captured{file.Bytes()}, err
}

func printPage(c *call, p struct {
	PaperWidth, PaperHeight, MarginTop, MarginRight, MarginBottom, MarginLeft, Scale float64
	Landscape, PrintBackground, DisplayHeaderFooter                                  bool
	PageRanges                                                                       string
}) (any, error) {
	if p.DisplayHeaderFooter {
		return nil, lacking("print a header or a footer")
	}
	const cm = 2.54
	var printed captured
	err := c.do("browsingContext.print", object{
		"context": c.frame.id, "background": p.PrintBackground, "scale": p.Scale, "pageRanges": strings.Fields(strings.ReplaceAll(p.PageRanges, ",", " ")),
		"orientation": map[bool]string{true: "landscape", false: "portrait"}[p.Landscape],
		"page":        object{"width": p.PaperWidth * cm, "height": p.PaperHeight * cm},
		"margin":      object{"top": p.MarginTop * cm, "right": p.MarginRight * cm, "bottom": p.MarginBottom * cm, "left": p.MarginLeft * cm},
	}, &printed)
	return printed, err
}
