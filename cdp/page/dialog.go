package page

import (
	"context"

	proto "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/fault"
)

// Dialog is a confirm() or prompt() that waits for an answer.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"default,omitempty"`

	frame proto.FrameID
}

type dialogState struct {
	open *Dialog
	// interrupt ends the running operation, whose commands the blocked page would never answer.
	interrupt context.CancelCauseFunc
	// interrupted is the action that the open dialog cut short. Only the running operation uses it.
	interrupted *action
}

const longestDialogMessage = 500

func (p *Page) watchDialogs() {
	s := p.target.Session
	cdp.On(s, cdppage.JavascriptDialogOpening, func(e *cdppage.EventJavascriptDialogOpening) {
		message := shorten(e.Message, longestDialogMessage)
		if !p.frameIsOpen(e.FrameID) {
			message, e.DefaultPrompt = "", ""
		}
		// A person's own "Leave this page?" is theirs to answer.
		if (e.Type == cdppage.DialogTypeAlert || e.Type == cdppage.DialogTypeBeforeunload) && !p.steeredByPerson() && !p.Memory.WithPerson.Load() {
			if e.Type == cdppage.DialogTypeAlert {
				p.note("alerts", message)
				p.update(func() { p.causes.alerts++ })
			}
			cdp.Post(s, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{Accept: true})
			return
		}
		p.update(func() {
			p.dialogs.open = &Dialog{Type: string(e.Type), Message: message, Default: e.DefaultPrompt, frame: e.FrameID}
			if p.dialogs.interrupt != nil {
				p.dialogs.interrupt(p.dialogs.open.fault())
			}
		})
	})
	cdp.On(s, cdppage.JavascriptDialogClosed, func(*cdppage.EventJavascriptDialogClosed) {
		p.update(func() { p.dialogs.open = nil })
	})
}

func (d *Dialog) fault() error {
	return fault.New(fault.DialogOpen, "a %s dialog is waiting for an answer", d.Type).
		With("dialog", d).Then("call dialog with action accept or dismiss")
}

// OpenDialog is the dialog that blocks the page, or nil.
func (p *Page) OpenDialog() *Dialog {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.dialogs.open
}

// UntilDialog runs operation with a context that ends, with dialog_open as its
// cause, when a dialog blocks the page. If one already does, nothing is run.
func (p *Page) UntilDialog(ctx context.Context, operation func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var open *Dialog
	p.update(func() { open, p.dialogs.interrupt = p.dialogs.open, cancel })
	if open != nil {
		return open.fault()
	}
	return operation(ctx)
}

// answerDialog closes the open dialog.
func (p *Page) answerDialog(ctx context.Context, accept bool, text string) error {
	p.update(func() { p.dialogs.open = nil })
	return cdp.Do(ctx, p.target.Session, cdppage.HandleJavaScriptDialog,
		cdppage.HandleJavaScriptDialogParams{Accept: accept, PromptText: text})
}

// AnswerDialog answers the open dialog, and reports what has changed since before the action that raised it.
func (p *Page) AnswerDialog(ctx context.Context, accept bool, text *string) (Report, error) {
	dialog := p.OpenDialog()
	if dialog == nil {
		return Report{}, fault.New(fault.InvalidInput, "no dialog is open").Then("alerts are accepted for you; a dialog that is part of the page takes interact")
	}
	if accept && !p.frameIsOpen(dialog.frame) {
		return Report{}, fault.New(fault.NeedsPermission, "the dialog is that of a frame whose origin the user has not granted").Then("dismiss it, or leave it to them")
	}
	if text == nil {
		text = &dialog.Default
	}
	a := p.dialogs.interrupted
	if p.dialogs.interrupted = nil; a == nil || a.before.main == nil || p.isGone(a.before.main) {
		// With no earlier view to compare with, the reply shows the whole page.
		a = p.newAction(0)
		a.before = &snapshot{}
	}
	if err := p.answerDialog(ctx, accept, *text); err != nil {
		return Report{}, err
	}
	a.Report, a.sent = Report{}, true
	return a.run(ctx, func(ctx context.Context) error {
		if a.before.main == nil {
			a.watched = []*document{p.mainDocument()}
		}
		for _, d := range a.watched {
			d.post(ctx, "resumeAction")
		}
		return a.wait(ctx, afterTyping)
	})
}
