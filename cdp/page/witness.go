package page

import (
	"context"
	"encoding/json/v2"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/web"
)

// Deed is one thing that was done in a tab, or that the tab showed. js/engine/record.js makes most.
type Deed struct {
	Kind DeedKind `json:"kind"`
	// URL is a page's without its query, except in a DeedNavigate.
	URL   string `json:"url,omitempty"`
	Clues *Clues `json:"clues,omitzero"`
	Row   *Row   `json:"row,omitzero"`
	// Element tells one element of a document from another.
	Element int      `json:"element,omitzero"`
	Values  []string `json:"values,omitempty"`
	// List is set for a field that takes several values, and Secret for one whose value has been left out.
	List   bool  `json:"list,omitzero"`
	Secret bool  `json:"secret,omitzero"`
	Mark   *Mark `json:"mark,omitzero"`
	// InFrame is set for a deed in an iframe.
	InFrame bool `json:"inFrame,omitzero"`
}

// DeedKind says what Values hold.
type DeedKind string

// The kinds.
const (
	DeedNavigate DeedKind = "navigate"
	DeedClick    DeedKind = "click"
	DeedAgain    DeedKind = "again" // the second click of two
	DeedTouch    DeedKind = "touch" // a click on what does not look like a control
	DeedFocus    DeedKind = "focus" // a click into a field
	DeedFill     DeedKind = "fill"
	DeedToggle   DeedKind = "toggle"
	DeedChoose   DeedKind = "choose" // a radio button
	DeedUpload   DeedKind = "upload" // the files' names
	DeedKey      DeedKind = "key"
	DeedDialog   DeedKind = "dialog" // accept or dismiss, and any text
	DeedPopup    DeedKind = "popup"  // the new tab's id
	DeedMark     DeedKind = "mark"
	DeedPage     DeedKind = "page" // its headings and messages
	DeedCall     DeedKind = "call" // a tool's name and arguments
)

// Row is an element's place in a list.
type Row struct {
	// Texts are those that no other row has.
	Texts []string `json:"texts,omitempty"`
	// Extremes are the rules that would have chosen it.
	Extremes []Rule `json:"extremes,omitempty"`
	Index    int    `json:"index"`
	Count    int    `json:"count"`
	// Twins is set if other rows have an element of the same name.
	Twins bool `json:"twins,omitzero"`
}

// Mark is data that the person has pointed out, with one way for extract to find it.
type Mark struct {
	Name     string `json:"name"`
	Text     string `json:"text"`
	Label    string `json:"label,omitempty"`
	Selector string `json:"selector,omitempty"`
	Rows     string `json:"rows,omitempty"`
}

// Only our own world has this function, so a page cannot make up a deed.
const deedBinding = "openchromeDeed"

// witness tells of a deed if the tab is being recorded. It does not wait.
func (p *Page) witness(d Deed) {
	if tell := p.Memory.Witness.Load(); tell != nil {
		(*tell)(d)
	}
}

func (p *Page) recorded() bool { return p.Memory.Witness.Load() != nil }

// watchDeeds costs a tab that is never recorded no command.
func (p *Page) watchDeeds(s *cdp.Session) {
	cdp.On(s, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
		var d Deed
		if e.Name == deedBinding && json.Unmarshal([]byte(e.Payload), &d, chromedp.DefaultUnmarshalOptions) == nil {
			p.witness(d)
		}
	})
	if s != p.target.Session {
		return
	}
	// A navigation that no page asked for is one from the address bar, or from navigate.
	asked, dialog := p.target.Popup, cdppage.DialogTypeAlert
	cdp.On(s, cdppage.FrameRequestedNavigation, func(e *cdppage.EventFrameRequestedNavigation) {
		asked = asked || e.FrameID == p.main.id && e.Disposition == cdppage.ClientNavigationDispositionCurrentTab
	})
	cdp.On(s, cdppage.FrameStartedNavigating, func(e *cdppage.EventFrameStartedNavigating) {
		if e.FrameID != p.main.id {
			return
		}
		if !asked && web.Origin(e.URL) != "" && p.Grants.Allows(e.URL) {
			p.witness(Deed{Kind: DeedNavigate, URL: e.URL})
		}
		asked = false
	})
	cdp.On(s, cdppage.FrameNavigated, func(e *cdppage.EventFrameNavigated) { asked = asked && e.Frame.ID != p.main.id })
	cdp.On(s, cdppage.JavascriptDialogOpening, func(e *cdppage.EventJavascriptDialogOpening) { dialog = e.Type })
	cdp.On(s, cdppage.JavascriptDialogClosed, func(e *cdppage.EventJavascriptDialogClosed) {
		if (dialog == cdppage.DialogTypeConfirm || dialog == cdppage.DialogTypePrompt) && p.frameIsOpen(e.FrameID) {
			p.witness(Deed{Kind: DeedDialog, Values: []string{map[bool]string{true: "accept", false: "dismiss"}[e.Result], e.UserInput}})
		}
	})
}

// record starts the recorder in a document. It does not wait, and may run under p.mu.
func (p *Page) record(d *document) cdp.Awaited {
	cdp.Post(d.session, runtime.AddBinding, runtime.AddBindingParams{Name: deedBinding, ExecutionContextName: worldName})
	return cdp.Later(func() error { return d.call(d.session.Life(), nil, "startRecording") })
}

func (p *Page) allDocuments() (documents []*document) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, f := range p.frames {
		if p.refusalOf(f.document) == nil {
			documents = append(documents, f.document)
		}
	}
	return documents
}

// SyncRecorder starts or stops the recorder in the tab's present documents, as Memory.Witness now is. Later ones start their own.
// With flush, it only has them tell of a field that is still being typed in.
func (p *Page) SyncRecorder(ctx context.Context, flush bool) {
	ctx, cancel := context.WithTimeout(ctx, p.Settings.HungTabTimeout)
	defer cancel()
	for _, d := range p.allDocuments() {
		// A frame that does not answer has nothing to tell.
		switch {
		case flush:
			_ = d.call(ctx, nil, "flushRecording")
		case p.recorded():
			_ = p.record(d).Err(ctx)
		default:
			_ = d.call(ctx, nil, "stopRecording")
		}
	}
}

// secretAreas are where fields with passwords and card numbers show in the tab's viewport.
func (p *Page) secretAreas(ctx context.Context) (areas []Box, err error) {
	for _, d := range p.allDocuments() {
		var boxes []Box
		if err := d.call(ctx, &boxes, "secretBoxes"); err != nil {
			return nil, err
		} else if len(boxes) == 0 {
			continue
		}
		way, err := p.passages(ctx, d)
		if err != nil {
			return nil, err
		}
		for _, box := range boxes {
			areas = append(areas, way.around(box))
		}
	}
	return areas, nil
}
