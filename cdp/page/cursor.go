package page

import "context"

// showCursor tells an onlooker where the pointer is about to act. It does not wait.
func (p *Page) showCursor(ctx context.Context, at Point, presses bool) {
	if p.Settings.Cursor && (!p.target.Browser.Headless || p.Memory.Filmed.Load()) {
		p.mainDocument().post(ctx, "showCursor", at, presses)
	}
}
