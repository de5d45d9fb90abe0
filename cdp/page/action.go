package page

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/fault"
)

// The outcomes of an action.
const (
	// Success means that the element got the action, and the page did something.
	Success = "SUCCESS"
	// SilentClick means that the element got it, and nothing came of it.
	SilentClick = "SILENT_CLICK"
	// WrongElement means that something else got it.
	WrongElement = "WRONG_ELEMENT"
)

const (
	changeTokens  = 1500
	arrivalTokens = 4000
)

// Report is what an action did, and what came of it.
type Report struct {
	Outcome string `json:"outcome,omitempty"`
	// Hit is the element that got the action.
	Hit string `json:"hit,omitempty"`
	// Strategy is set when the pointer could not do it.
	Strategy string `json:"strategy,omitempty"`
	// Focus is set when keys have moved it.
	Focus   string `json:"focus,omitempty"`
	Warning string `json:"warning,omitempty"`
	Filled  int    `json:"filled,omitzero"`
	// Values are those that a field shows otherwise than they were given.
	Values map[string]string `json:"values,omitempty"`
	// URL, Title and Status are set when they have changed.
	URL    string  `json:"url,omitempty"`
	Title  string  `json:"title,omitempty"`
	Status int     `json:"status,omitzero"`
	Dialog *Dialog `json:"dialog,omitempty"`
	Gate
	// FileChooser is set when the page asks for files.
	FileChooser bool `json:"fileChooser,omitzero"`
	Closed      bool `json:"tabClosed,omitzero"`
	// Invalid lists the fields that kept a form from being sent.
	Invalid []string `json:"invalid,omitempty"`
	// Briefly is text that came and went while we waited.
	Briefly []string `json:"briefly,omitempty"`
	// Pending is what had not finished when we stopped waiting.
	Pending []string `json:"pending,omitempty"`
	Next    string   `json:"next,omitempty"`
	// View lists what changed, or shows the page that followed.
	View string `json:"-"`
}

// action is one call's work on the page, from the look before it to the report after it.
type action struct {
	*Page
	Report
	before *snapshot
	// documents are those on show, the main one first; watched are those that mark what we cause.
	documents, watched []*document
	// patience is how long each element may take to become ready.
	patience time.Duration
	// sent is set once the page may have got input, after which nothing is repeated.
	sent bool
	// unreached is the role of a control that had to be pressed without the pointer.
	unreached string
	// last is what the latest wait found.
	last settled
}

// Past this many, a frame is watched only when we act in it.
const mostFramesWatched = 8

func (p *Page) newAction(patience time.Duration) *action {
	if patience <= 0 {
		patience = p.Settings.ActionTimeout
	}
	return &action{Page: p, patience: patience}
}

// act runs work between a look at the page and a report of what changed.
func (p *Page) act(ctx context.Context, patience time.Duration, work func(context.Context, *action) error) (Report, error) {
	leave, err := p.takeFront(ctx)
	defer leave()
	if err != nil {
		return Report{}, err
	}
	a := p.newAction(patience)
	return a.run(ctx, func(ctx context.Context) (err error) {
		if a.before, err = p.snapshot(ctx); err != nil {
			return err
		}
		p.resetCauses()
		a.show(ctx, a.before)
		return work(ctx, a)
	})
}

// run reports a dialog or a closed tab as the result of the input that led to it.
func (a *action) run(ctx context.Context, work func(context.Context) error) (Report, error) {
	err := a.UntilDialog(ctx, func(ctx context.Context) error {
		if err := work(ctx); err != nil {
			return err
		}
		return a.conclude(ctx)
	})
	if dialog := a.OpenDialog(); dialog != nil && a.before != nil {
		a.dialogs.interrupted = a
		if a.sent && fault.Is(err, fault.DialogOpen) {
			a.Outcome, a.Dialog, a.Next = Success, dialog, fault.From(err).Next
			return a.Report, nil
		}
		return a.Report, err
	}
	a.end()
	if a.sent && errors.Is(err, cdp.ErrDetached) && a.target.Err() != nil {
		a.Outcome, a.Closed, err = Success, true, nil
	}
	if a.sent && fault.Is(err, fault.Timeout, fault.Cancelled, fault.Internal) {
		err = fault.From(err).With("sent", "the page got the input, so do not repeat it unchecked")
	}
	return a.Report, err
}

// show takes the documents of a view as those to search and to watch.
func (a *action) show(ctx context.Context, view *snapshot) {
	a.documents = []*document{view.main}
	for _, l := range view.lines {
		if l.document != nil && l.document != a.documents[len(a.documents)-1] && !slices.Contains(a.documents, l.document) {
			a.documents = append(a.documents, l.document)
		}
	}
	for _, d := range a.documents[:min(len(a.documents), mostFramesWatched)] {
		a.watch(ctx, d)
	}
}

// watch has a document mark what we cause from now on. Later commands queue behind it.
func (a *action) watch(ctx context.Context, d *document) {
	if slices.Contains(a.watched, d) {
		return
	}
	if !slices.ContainsFunc(a.watched, func(other *document) bool { return other.session == d.session }) {
		a.catchChoosers(d.session, true)
	}
	a.watched = append(a.watched, d)
	if d.post(ctx, "beginAction"); a.Grants != nil {
		d.post(ctx, "divertLinks")
	}
}

func (a *action) end() {
	for _, d := range slices.Concat(a.watched, a.last.fresh) {
		if !a.isGone(d) {
			d.post(d.session.Life(), "endAction")
		}
		a.catchChoosers(d.session, false)
	}
	a.update(func() { a.causes.scripts, a.causes.navigated = nil, nil })
}

// post is send for a command whose answer does not matter.
func (d *document) post(ctx context.Context, name string, args ...any) {
	d.send(ctx, name, args...)
}

// wait lets the page finish what our input has started.
func (a *action) wait(ctx context.Context, mode settleMode) (err error) {
	a.last, err = a.settle(ctx, mode, a.watched, a.settleLimit(ctx))
	return err
}

// conclude completes the report from what the last wait found.
func (a *action) conclude(ctx context.Context) error {
	a.Pending, a.Briefly = a.last.Pending, a.last.Briefly
	a.Invalid = a.invalidFields()
	a.last.Downloads = a.awaitDownloads(ctx, a.last.Downloads)
	if !a.last.blind {
		if err := cmp.Or(a.openDiverted(ctx), a.describeChanges(ctx)); err != nil {
			return err
		}
	}
	a.mu.Lock()
	a.causes.moved = a.URL != ""
	c := a.causes
	a.mu.Unlock()
	if a.FileChooser = c.chooser != nil; a.FileChooser {
		a.Next = "call file_upload with the files"
	}
	if len(a.Pending) > 0 && a.last.late {
		a.Next = "the page is still at work: wait_for its result, and do not repeat the action"
	}
	if a.Outcome == SilentClick && (a.last.Reacted || a.URL != "" || c.events+c.popupsGiven+c.alerts > 0 || c.chooser != nil || a.last.Downloads) {
		a.Outcome = Success
	}
	if a.Warning != "" && a.Outcome == Success && a.URL == "" {
		a.Outcome = SilentClick
	}
	a.learn(ctx)
	return nil
}

func (a *action) invalidFields() (fields []string) {
	for _, field := range a.last.Invalid {
		fields = append(fields, a.label(field.described)+": "+field.Problem)
	}
	return fields
}

func (a *action) describeChanges(ctx context.Context) error {
	after, err := a.snapshot(ctx)
	if err != nil {
		return err
	}
	moved := after.main != a.before.main
	if moved || after.url != a.before.url {
		a.URL = after.url
	}
	if moved || after.title != a.before.title {
		a.Title = after.title
	}
	lines, budget := after.lines, arrivalTokens
	if !moved {
		lines = changedLines(a.before.lines, after.lines)
		a.Briefly = neverInView(a.Briefly, a.before.lines, after.lines)
		if a.URL == "" {
			budget = changeTokens
		}
	}
	a.View = a.firstPage(after, lines, budget).Text
	if moved {
		arrival, err := a.arrivalAt(ctx, after.main)
		if fault.Is(err, fault.BlockedOrigin) {
			return fault.From(err).With("hit", a.Hit).Then("the action was carried out, and led where the operator forbids: navigate back")
		} else if fault.Is(err, fault.NavigationFailed) {
			return fault.From(err).With("hit", a.Hit).Then("the action was carried out: navigate back, or try the address later")
		}
		a.meet(arrival.Gate)
		if arrival.Status >= 400 {
			a.Status = arrival.Status
		}
	}
	return nil
}

// notYet is a refusal that the page may lift.
type notYet struct {
	error
	// moving is lifted by time alone.
	moving bool
}

func (n notYet) Unwrap() error { return n.error }

// How often a page that is at work but shows no sign of it is looked at again.
const recheckInterval = 100 * time.Millisecond

// persist repeats try while it finds nothing, or nothing ready, and the page may yet change.
// A page that has no timer, request or animation left gets its refusal at once.
func (a *action) persist(ctx context.Context, try func() error) error {
	deadline := time.Now().Add(a.patience)
	for idle := 0; ; {
		err := try()
		waiting, unready := errors.AsType[notYet](err)
		if !unready && !fault.Is(err, fault.NoMatch) && !a.leftBy(err) {
			return err
		}
		if idle > 1 || time.Now().After(deadline) {
			if a.leftBy(err) {
				return errDocumentGone
			}
			return err
		}
		// A wait that the caller asked for is given in full.
		alive, err := a.awaitChange(ctx, min(recheckInterval, time.Until(deadline)), waiting.moving || a.patience > a.Settings.ActionTimeout)
		if err != nil {
			return err
		}
		if idle++; alive {
			idle = 0
		}
	}
}

// awaitChange returns when the page has changed or limit has passed, and brings the list of documents up to date.
func (a *action) awaitChange(ctx context.Context, limit time.Duration, always bool) (alive bool, err error) {
	for _, d := range a.documents {
		a.watch(ctx, d)
	}
	for _, d := range a.documents {
		var working bool
		if err := d.call(ctx, &working, "awaitChange", limit.Milliseconds(), always); err != nil && !a.leftBy(err) {
			return false, err
		} else if alive = working || err != nil; alive {
			break
		}
	}
	a.mu.Lock()
	for _, f := range a.frames {
		alive = alive || f.navigating
	}
	alive = alive || len(a.causes.scripts) > 0
	a.mu.Unlock()
	a.documents, err = a.Page.documents(ctx)
	return alive, err
}
