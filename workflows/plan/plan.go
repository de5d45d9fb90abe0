package plan

import (
	"cmp"
	"encoding/json/jsontext"
	"slices"

	"github.com/openchrome/openchrome/internal/registry"
)

// Step is a tool call, an assertion, a way out of a loop, or steps to run once
// or in a loop. Conditions are JavaScript, run in the plan's tab.
type Step struct {
	Tool     string         `json:"tool,omitempty"`
	Args     jsontext.Value `json:"args,omitzero" type:"object"`
	SaveAs   string         `json:"saveAs,omitempty" help:"later: ${name}"`
	AppendTo string         `json:"appendTo,omitempty" listed:"no" help:"add the value, or a list's items, to this list"`

	If      Condition `json:"if,omitempty" listed:"no" help:"skip the step unless this holds"`
	Else    []Step    `json:"else,omitempty" listed:"no" help:"steps to run when if does not hold"`
	Assert  Condition `json:"assert,omitempty" listed:"no" help:"fail unless this holds"`
	Timeout int       `json:"timeout,omitzero" listed:"no" min:"0"`
	// OnError runs in place of failing. An empty list only carries on.
	OnError     *[]Step `json:"onError,omitzero" listed:"no" help:"steps to run if this one fails; the plan then goes on"`
	Description string  `json:"description,omitempty" listed:"no"`

	ForEach jsontext.Value `json:"forEach,omitzero" listed:"no" help:"a list, or ${name} of one"`
	As      string         `json:"as,omitempty" listed:"no" help:"the item's name; default item"`
	While   Condition      `json:"while,omitempty" listed:"no" help:"checked before each round"`
	Until   Condition      `json:"until,omitempty" listed:"no" help:"checked after each round"`
	BreakIf Condition      `json:"breakIf,omitempty" listed:"no" help:"leave the loop here if this holds"`
	Max     int            `json:"max,omitzero" listed:"no" min:"1" max:"10000" help:"rounds after which the loop fails"`
	Steps   []Step         `json:"steps,omitempty" listed:"no" help:"the body of a loop or group"`

	// The rest is how plan files of OpenChrome for Node write a step.
	StoreAs     string       `json:"storeAs,omitempty" listed:"no"`
	Order       *int         `json:"order,omitzero" listed:"no"`
	RetryOnFail bool         `json:"retryOnFail,omitzero" listed:"no"`
	ParseResult *ParseResult `json:"parseResult,omitzero" listed:"no"`
}

// ParseResult narrows a step's value.
type ParseResult struct {
	Format       string `json:"format,omitempty" enum:"json,text"`
	ExtractField string `json:"extractField,omitempty"`
	StoreAs      string `json:"storeAs,omitempty"`
}

// Condition is a JavaScript expression. It may be written as true or false too.
type Condition = registry.Text

// Plan is steps, with what a plan file may say about them.
type Plan struct {
	// Format is the version of the file format. Version is the author's own.
	Format          int                  `json:"format,omitzero"`
	ID              string               `json:"id,omitempty"`
	Version         registry.Text        `json:"version,omitempty"`
	Description     string               `json:"description,omitempty"`
	Parameters      map[string]Parameter `json:"parameters,omitempty"`
	Steps           []Step               `json:"steps" min:"1"`
	ErrorHandlers   []Handler            `json:"errorHandlers,omitempty"`
	SuccessCriteria Criteria             `json:"successCriteria,omitzero"`
	// KeepUnknown leaves a ${name} that has no value in a script's strings, where it would be refused as a slip.
	KeepUnknown bool `json:"keepUnknown,omitzero"`
	// Shelved is set on a plan that came from the shelf, whose runs are counted under its ID.
	Shelved bool `json:"shelved,omitzero"`
}

// Parameter declares a value that the caller gives. Without a default it is required.
type Parameter struct {
	Default     jsontext.Value `json:"default,omitzero"`
	Description string         `json:"description,omitempty"`
	Source      string         `json:"source,omitempty"`
}

// Handler runs on step<order>_error or step<order>_empty_result.
type Handler struct {
	Condition string `json:"condition"`
	Action    string `json:"action,omitempty"`
	Steps     []Step `json:"steps,omitempty"`
}

// Criteria must hold once the steps have run.
type Criteria struct {
	MinDataItems   int      `json:"minDataItems,omitzero"`
	RequiredFields []string `json:"requiredFields,omitempty"`
	CustomCheck    string   `json:"customCheck,omitempty"`
}

// OfScript is the plan that runs one script, for at most timeout milliseconds.
func OfScript(script string, timeout int) *Plan {
	return &Plan{KeepUnknown: true, Steps: []Step{{Tool: scriptTool, Args: registry.JSON(registry.Fields{"code": script, "timeout": timeout})}}}
}

const scriptTool = "javascript_tool"

func (s Step) name() string {
	if s.ParseResult != nil {
		return cmp.Or(s.SaveAs, s.StoreAs, s.ParseResult.StoreAs)
	}
	return cmp.Or(s.SaveAs, s.StoreAs)
}

func (s Step) keepsValue() bool { return s.name() != "" || s.AppendTo != "" }

func (s Step) isLoop() bool { return len(s.ForEach) > 0 || s.While != "" || s.Until != "" }

func (s Step) item() string { return cmp.Or(s.As, "item") }

func (s Step) rescue() []Step { return *cmp.Or(s.OnError, &[]Step{}) }

// OpensTab reports whether the first tool that the plan calls loads a page, so that it needs no tab to begin with.
func (p *Plan) OpensTab() bool {
	first := p.Steps[0]
	for len(first.Steps) > 0 {
		first = first.Steps[0]
	}
	return first.Tool == "navigate"
}

// OnlyLooks reports whether the plan does nothing but run scripts and read the page, and so needs no logs.
func (p *Plan) OnlyLooks() bool {
	return len(p.ErrorHandlers) == 0 && !slices.ContainsFunc(p.Steps, func(s Step) bool {
		onePage, _ := member(s.Args, "onePage")
		looks := slices.Contains([]string{scriptTool, "read_page", "extract"}, s.Tool) || s.Tool == "batch_paginate" && string(onePage) == "true"
		return s.OnError != nil || s.Else != nil || !looks
	})
}
