package page

import (
	"context"
	_ "embed"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/openchrome/openchrome/cdp"
)

//go:embed js/main/unsaved.js
var unsavedScript string

// HoldsWork reports whether closing the page would lose something that loading
// it again does not bring back. When that cannot be told, it does.
func (p *Page) HoldsWork(ctx context.Context, actedOn bool) bool {
	if p.target.Lent || p.Memory.Place().Submitted || p.OpenDialog() != nil || p.Navigating() || p.downloading() {
		return true
	}
	var documents []*document
	p.update(func() {
		for _, f := range p.frames {
			if f.session.Err() == nil {
				documents = append(documents, f.document)
			}
		}
	})
	arguments, _ := callArguments(actedOn)
	for _, d := range documents {
		world, err := d.isolatedWorld(ctx)
		if err != nil {
			return true
		}
		unsaved, err := returned(cdp.Call(ctx, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: unsavedScript, ExecutionContextID: world, Arguments: arguments,
		}))
		if err != nil || string(unsaved.Value) != "false" {
			return true
		}
	}
	return false
}

// Navigating reports whether the tab is between pages.
func (p *Page) Navigating() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.main.navigating
}

// Place is where the tab is, with the title that the browser shows for it.
func (p *Page) Place(ctx context.Context) Place {
	shown, err := cdp.Call(ctx, p.target.Browser.Root(), target.GetTargetInfo, target.GetTargetInfoParams{TargetID: p.target.ID})
	if err == nil && p.Grants.Allows(shown.TargetInfo.URL) {
		p.Memory.update(func() { p.Memory.place.Title = shorten(shown.TargetInfo.Title, 200) })
	}
	return p.Memory.Place()
}
