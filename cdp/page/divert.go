package page

import (
	"cmp"
	"context"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/fault"
)

// openDiverted opens a background tab for each link that js/engine/act-divert.js has held back.
func (a *action) openDiverted(ctx context.Context) error {
	if a.Grants == nil {
		return nil
	}
	for _, d := range a.watched {
		var links []cdppage.NavigateParams
		_ = d.call(ctx, &links, "takeDivertedLinks") // a document that has left has none
		for _, link := range links {
			if err := cmp.Or(a.Grants.Check(link.URL), a.Settings.Guard.CheckURL(link.URL)); err != nil {
				return fault.From(err).With("sent", "the page got the click, and its new tab was not opened")
			}
			tab, err := a.target.Browser.NewTarget(ctx, a.target.Context)
			if err != nil {
				return err
			}
			tab.Popup = a.recorded() // its first load is the link's doing
			a.adopt(tab)
			limited, cancel := context.WithTimeout(ctx, sidePatience)
			// The first command waits for the set-up. The tab itself shows how the load ends.
			_ = cdp.Do(limited, tab.Session, cdppage.GetFrameTree, cdp.Empty{})
			_ = cdp.Send(tab.Session, cdppage.Navigate, link).Err(limited)
			cancel()
		}
	}
	return nil
}
