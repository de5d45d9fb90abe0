package page

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/fault"
)

// fileChooser is a file input that has asked for files.
type fileChooser struct {
	document *document
	node     proto.BackendNodeID
}

func (p *Page) watchChoosers(s *cdp.Session) {
	cdp.On(s, cdppage.FileChooserOpened, func(e *cdppage.EventFileChooserOpened) {
		p.updateFrame(e.FrameID, func(f *frame) { p.causes.chooser = &fileChooser{f.document, e.BackendNodeID} })
	})
}

// catchChoosers is on only during an action, so that a person's own choosers still open.
func (p *Page) catchChoosers(s *cdp.Session, on bool) {
	cdp.Post(s, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: on})
}

func (p *Page) takeChooser() (chooser *fileChooser) {
	p.update(func() {
		if chooser, p.causes.chooser = p.causes.chooser, nil; chooser != nil && chooser.document.gone {
			chooser = nil
		}
	})
	return chooser
}

// Upload gives files to a file input, or to the chooser that a button opens. With
// no locator it answers the last action's chooser, or takes the page's one file input.
func (p *Page) Upload(ctx context.Context, l Locator, paths []string) (Report, error) {
	if p.target.Browser.Elsewhere {
		return Report{}, fault.New(fault.Unsupported, "the browser is on another machine, and cannot read this one's files").
			Then("use a browser on this machine for the upload")
	}
	chooser := p.takeChooser()
	if l != (Locator{}) {
		chooser = nil
	} else if chooser == nil {
		l.Selector = "input[type=file]"
	}
	if err := l.check(); err != nil && chooser == nil {
		return Report{}, err
	}
	return p.act(ctx, 0, func(ctx context.Context, a *action) error {
		if chooser != nil {
			return a.answerChooser(ctx, chooser, paths)
		}
		var field field
		if err := a.locate(ctx, l, forFile, func(el element) (err error) {
			field, err = a.inspect(ctx, el, false)
			if field.Kind != "file" {
				field.described = described{document: el.document, ID: el.id}
			}
			return err
		}); err != nil {
			return err
		}
		if field.Kind == "file" {
			object, err := field.document.handle(ctx, "element", field.ID)
			if err != nil {
				return err
			}
			return a.setFiles(ctx, field.document, object, dom.SetFileInputFilesParams{ObjectID: object, Files: paths})
		}
		if err := a.click(ctx, field.element()); err != nil {
			return err
		}
		// The chooser is announced by way of the browser, a moment after the click.
		limited, cancel := context.WithTimeout(ctx, sidePatience)
		defer cancel()
		_ = a.await(limited, func() bool { return a.causes.chooser != nil })
		if chooser = a.takeChooser(); chooser == nil {
			return a.dropFiles(ctx, l, field.element(), paths)
		}
		return a.answerChooser(ctx, chooser, paths)
	})
}

// dropFiles is for an area that opens no chooser. The files are let go only if it says that it wants them.
func (a *action) dropFiles(ctx context.Context, l Locator, el element, paths []string) error {
	unwanted := fault.New(fault.NotActionable, "%q was clicked and opened no file chooser, and takes no dropped files", l).
		Then("name the file input, or the button that asks for files")
	at, err := a.takeAim(ctx, el, aimOptions{Hover: true})
	if err != nil || at.Obstacle != "" {
		return cmp.Or(context.Cause(ctx), error(unwanted))
	}
	const copying = 1
	d := &dragging{action: a, at: at.Spot, data: &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: copying}}
	var wanted, landed bool
	if err = el.document.call(ctx, nil, "watchFileDrop"); err != nil {
		return err
	}
	if err = cdp.All(ctx, d.sendDrag("dragEnter"), d.sendDrag("dragOver"), d.sendDrag("dragOver")); err == nil {
		err = el.document.call(ctx, &wanted, "wantsFiles")
	}
	if !wanted {
		d.sendDrag("dragCancel")
		return cmp.Or(err, error(unwanted))
	}
	if err := a.deliver(ctx, d.sendDrag("drop").Err); err != nil {
		return err
	}
	if err := el.document.call(ctx, &landed, "dragLanded"); err == nil && !landed {
		return unwanted
	}
	a.Hit, a.Strategy, a.Outcome = a.label(at.Target), "drop", SilentClick
	return a.wait(ctx, afterTyping)
}

func (a *action) answerChooser(ctx context.Context, c *fileChooser, paths []string) error {
	if c.node == 0 {
		return fault.New(fault.Unsupported, "the page asks for files through the File System Access API, which the browser lets no program answer")
	}
	return c.document.withNodes(ctx, []proto.BackendNodeID{c.node}, func(_ []proto.BackendNodeID, objects []any) error {
		if len(objects) == 0 {
			return fault.New(fault.StaleRef, "the input that asked for files has gone").Then("name the button that opens the chooser")
		}
		return a.setFiles(ctx, c.document, objects[0], dom.SetFileInputFilesParams{BackendNodeID: c.node, Files: paths})
	})
}

func (a *action) setFiles(ctx context.Context, d *document, field any, files dom.SetFileInputFilesParams) error {
	a.watch(ctx, d)
	names := make([]string, len(files.Files))
	for i, path := range files.Files {
		names[i] = filepath.Base(path)
	}
	var checked struct {
		described
		Problem string `json:"problem"`
	}
	if err := d.call(ctx, &checked, "expectFiles", field, len(names)); err != nil {
		return err
	}
	checked.document = d
	if a.Hit = a.label(checked.described); checked.Problem != "" {
		return fault.New(fault.NotActionable, "%s %s", a.Hit, checked.Problem)
	}
	if err := a.deliver(ctx, func(ctx context.Context) error { return cdp.Do(ctx, d.session, dom.SetFileInputFiles, files) }); err != nil {
		return err
	}
	if err := a.wait(ctx, afterTyping); err != nil {
		return err
	}
	got := names
	if !a.last.blind {
		if err := a.unlessLeft(d.call(ctx, &got, "filesReceived")); err != nil {
			return err
		}
	}
	if !slices.Equal(got, names) {
		return fault.New(fault.ValueRejected, "%s did not take the files", a.Hit)
	}
	a.Outcome = Success
	return nil
}
