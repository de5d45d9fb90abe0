package page

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/openchrome/openchrome/cdp"
)

// realm is a document's own script world. Without a context it is that of the session's topmost document.
type realm struct {
	session  *cdp.Session
	document *document
	context  runtime.ExecutionContextID
	// awaitsInFunctions is set where a script cannot await at its top.
	awaitsInFunctions bool
}

// realmOf finds the world inside the iframe that ref names, or else the world around that element.
func (p *Page) realmOf(ctx context.Context, ref string) (realm, error) {
	el, err := p.liveElement(ctx, ref)
	if err != nil {
		return realm{}, err
	}
	d := el.document
	for _, f := range p.framesIn(d) {
		// A frame that has just been removed has no owner.
		if owner, _ := p.ownerOf(ctx, f.document.frame); owner.element == el {
			d = f.document
		}
	}
	if err := d.open(); err != nil {
		return realm{}, err
	}
	id, err := p.ownContext(ctx, d)
	return realm{session: d.session, document: d, context: id}, err
}

// ownContext finds the id of the page's own world. Chrome announces those only to
// a session that pays for the Runtime domain, but each object's id carries one.
func (p *Page) ownContext(ctx context.Context, d *document) (runtime.ExecutionContextID, error) {
	object, err := p.documentObject(ctx, d)
	if err != nil {
		return 0, err
	}
	if parts := strings.Split(string(object), "."); len(parts) == 3 {
		if id, err := strconv.ParseInt(parts[1], 10, 64); err == nil {
			return runtime.ExecutionContextID(id), nil
		}
	}
	return 0, fmt.Errorf("the browser's object id %q names no script context", object)
}
