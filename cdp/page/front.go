package page

import (
	"context"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/openchrome/openchrome/cdp"
)

// front is the one place that Firefox has for a tab that takes input. Chrome lets every tab behave as if it were there.
type front struct{ taken chan struct{} }

// takeFront waits for the tab's turn to act, where there are turns.
func (p *Page) takeFront(ctx context.Context) (leave func(), err error) {
	if !p.target.Browser.Firefox {
		return func() {}, nil
	}
	f := cdp.Shared(p.target.Browser, func() *front { return &front{make(chan struct{}, 1)} })
	select {
	case f.taken <- struct{}{}:
		return func() { <-f.taken }, cdp.Do(ctx, p.target.Session, cdppage.BringToFront, cdp.Empty{})
	case <-ctx.Done():
		return func() {}, context.Cause(ctx)
	}
}
