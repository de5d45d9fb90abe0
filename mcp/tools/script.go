package tools

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"strings"
	"time"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
)

type scriptArgs struct {
	registry.InTab
	Code    string        `json:"code,omitempty" listed:"required"`
	Text    string        `json:"text,omitempty" listed:"no" help:"another name for code"`
	Timeout int           `json:"timeout,omitempty" min:"1"`
	Frame   registry.Text `json:"frame,omitempty" help:"an iframe's ref"`
	toFile
}

// toFile is embedded by tools that can write their result to a file in place of the reply.
type toFile struct {
	Path      string `json:"path,omitempty" help:"save to this file"`
	Overwrite bool   `json:"overwrite,omitempty" listed:"no" help:"replace the file at path"`
}

// check refuses a bad path before the tool does anything.
func (f toFile) check(call *registry.Call) (err error) {
	if f.Path != "" {
		_, err = call.Roots.Writable(f.Path, f.Overwrite)
	}
	return err
}

func (f toFile) save(call *registry.Call, data []byte) (registry.Result, error) {
	path, err := call.Roots.Write(f.Path, call.Secrets.ScrubFile(data), f.Overwrite)
	return registry.Result{Data: registry.Fields{"path": path, "bytes": len(data)}}, err
}

const (
	scriptTimeout = 30 * time.Second
	// longestValue keeps a reply under the 25,000 tokens at which clients reject it.
	longestValue = 40000
)

func milliseconds(n int) time.Duration { return time.Duration(n) * time.Millisecond }

func scriptTools() []*registry.Tool {
	return []*registry.Tool{registry.OnPage(registry.Spec{
		Name: registry.ScriptTool, Core: true, Scripts: true, Destructive: true, Patient: true,
		Description: "Run JavaScript in the page; return and await work.",
	}, runScript)}
}

func runScript(ctx context.Context, call *registry.Call, p *page.Page, a scriptArgs) (registry.Result, error) {
	code := cmp.Or(a.Code, a.Text)
	if strings.TrimSpace(code) == "" {
		return registry.Result{}, fault.New(fault.InvalidInput, "code is required")
	}
	if err := a.check(call); err != nil {
		return registry.Result{}, err
	}
	value, err := p.Evaluate(ctx, page.Script{
		Code: code, Params: call.Params, Frame: string(a.Frame), Timeout: cmp.Or(milliseconds(a.Timeout), scriptTimeout),
	})
	if err != nil {
		return registry.Result{}, err
	}
	witnessCall(call, a.TabID)
	value = registry.JSON(value)
	if a.Path != "" {
		return a.save(call, value)
	}
	if len(value) > longestValue {
		return registry.Result{
			Data:  registry.Fields{"bytes": len(value), "cut": "only the start of the result follows; return less, or pass path"},
			View:  string(value[:longestValue]),
			Value: value,
		}, nil
	}
	return registry.Result{Data: map[string]jsontext.Value{"result": value}, Value: value}, nil
}
