package page

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/fault"
)

// PDFOptions say how to print a page.
type PDFOptions struct {
	// Paper is A4 unless set.
	Paper                 string
	Landscape, Background bool
	// Pages is such as "1-3, 5".
	Pages string
	Scale float64
	// Margins are lengths such as "1cm", clockwise from the top. Each is 1cm unless set.
	Margins         [4]string
	HeaderAndFooter bool
	Header, Footer  string
}

var (
	paperInches = map[string]point{
		"A3": {11.69, 16.54}, "A4": {8.27, 11.69}, "A5": {5.83, 8.27}, "Letter": {8.5, 11}, "Legal": {8.5, 14}, "Tabloid": {11, 17},
	}
	unitsPerInch  = map[string]float64{"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72, "px": 96, "": 96}
	lengthPattern = regexp.MustCompile(`^(\d*\.?\d+) ?(in|cm|mm|pt|px|)$`)
)

// PDF prints the page.
func (p *Page) PDF(ctx context.Context, o PDFOptions) ([]byte, error) {
	var margins [4]float64
	for i, length := range o.Margins {
		parts := lengthPattern.FindStringSubmatch(strings.ToLower(cmp.Or(length, "1cm")))
		if parts == nil {
			return nil, fault.New(fault.InvalidInput, "the margin %q is not a length", shorten(length, 40)).Then("give a number with cm, mm, in, pt or px")
		}
		size, _ := strconv.ParseFloat(parts[1], 64)
		margins[i] = size / unitsPerInch[parts[2]]
	}
	if _, refusal, err := p.closedAreas(ctx); cmp.Or(err, refusal) != nil {
		return nil, cmp.Or(err, refusal)
	}
	paper := paperInches[cmp.Or(o.Paper, "A4")]
	printed, err := cdp.Call(ctx, p.target.Session, cdppage.PrintToPDF, cdppage.PrintToPDFParams{
		PaperWidth: paper.X, PaperHeight: paper.Y, Landscape: &o.Landscape, PrintBackground: &o.Background,
		PageRanges: o.Pages, Scale: cmp.Or(o.Scale, 1),
		MarginTop: &margins[0], MarginRight: &margins[1], MarginBottom: &margins[2], MarginLeft: &margins[3],
		DisplayHeaderFooter: new(o.HeaderAndFooter || o.Header+o.Footer != ""), HeaderTemplate: o.Header, FooterTemplate: o.Footer,
	})
	if refusal, ok := errors.AsType[*cdproto.Error](err); ok {
		return nil, fault.New(fault.InvalidInput, "the browser cannot print this: %s", refusal.Message)
	}
	return printed.Data, cmp.Or(err, p.Grants.Check(p.Memory.Place().URL))
}
