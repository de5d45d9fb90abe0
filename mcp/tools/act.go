package tools

import (
	"context"
	"strings"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/registry"
)

// anElement is embedded by tools that take one element, named in any of three ways.
type anElement struct {
	Query    string        `json:"query,omitempty"`
	Ref      registry.Text `json:"ref,omitempty"`
	Selector string        `json:"selector,omitempty"`
	Role     string        `json:"role,omitempty" listed:"no" help:"only an element of this role, such as button or link"`
	Like     *page.Clues   `json:"like,omitempty" listed:"no" help:"how a routine names an element"`
}

func (e anElement) locator() page.Locator {
	return page.Locator{Query: e.Query, Ref: string(e.Ref), Selector: e.Selector, Role: e.Role, Like: e.Like}
}

// patience is embedded by tools that wait for their element.
type patience struct {
	WaitForMs    int `json:"waitForMs,omitempty" min:"0" max:"30000" listed:"no" help:"how long to wait for the element"`
	PollInterval int `json:"pollInterval,omitempty" listed:"no" help:"ignored: the page is watched, not polled"`
}

type interactArgs struct {
	registry.InTab
	anElement
	Action       string `json:"action,omitempty" enum:"click,double_click,right_click,hover"`
	WaitAfter    int    `json:"waitAfter,omitempty" listed:"no" help:"ignored: the reply waits for what the action caused"`
	ReturnFormat string `json:"returnFormat,omitempty" listed:"no" help:"ignored"`
	Verify       bool   `json:"verify,omitempty" listed:"no" help:"add a screenshot"`
	patience
}

type findArgs struct {
	registry.InTab
	Query string `json:"query"`
	patience
}

type dialogArgs struct {
	registry.InTab
	Action string  `json:"action" enum:"accept,dismiss"`
	Text   *string `json:"text,omitempty"`
}

var gestures = map[string]page.Gesture{
	"": {Clicks: 1}, "click": {Clicks: 1}, "left_click": {Clicks: 1}, "double_click": {Clicks: 2}, "triple_click": {Clicks: 3},
	"right_click": {Clicks: 1, Right: true}, "hover": {},
}

func actingTools() []*registry.Tool {
	return []*registry.Tool{
		registry.OnPage(registry.Spec{
			Name: "interact", Core: true, Acts: true, Destructive: true,
			Description: `Click an element by ref, selector or query ("second Delete link"), wait for the result and show what changed.`,
		}, interact),
		registry.OnPage(registry.Spec{Name: "find", ReadOnly: true, Description: "List the elements that match a name or phrase, with refs."}, find),
		registry.OnPage(registry.Spec{Name: "dialog", Core: true, MindsDialogs: true, Destructive: true, Description: "Answer a confirm or prompt."},
			func(ctx context.Context, _ *registry.Call, p *page.Page, a dialogArgs) (registry.Result, error) {
				return reported(p.AnswerDialog(ctx, a.Action == "accept", a.Text))
			}),
	}
}

func reported(report page.Report, err error) (registry.Result, error) {
	if err != nil {
		return registry.Result{}, err
	}
	return registry.Result{Data: report, View: report.View}, nil
}

func interact(ctx context.Context, call *registry.Call, p *page.Page, a interactArgs) (registry.Result, error) {
	report, err := p.Interact(ctx, a.locator(), gestures[a.Action], milliseconds(a.WaitForMs))
	result, err := reported(report, err)
	if err == nil && a.Verify && report.Dialog == nil && !report.Closed {
		// The click has happened, so a picture that cannot be taken does not fail it.
		picture, _ := screenshot(ctx, call, p, "", screenshotArgs{})
		result.Images = picture.Images
	}
	return result, err
}

func find(ctx context.Context, _ *registry.Call, p *page.Page, a findArgs) (registry.Result, error) {
	matches, total, err := p.Find(ctx, a.Query, milliseconds(a.WaitForMs))
	if err != nil {
		return registry.Result{}, err
	}
	return registry.Result{Data: registry.Fields{"count": total}, View: strings.Join(matches, "\n")}, nil
}
