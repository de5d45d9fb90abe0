package tools

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"fmt"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/workflows"
	"github.com/openchrome/openchrome/workflows/scrape"
)

type extractArgs struct {
	registry.InTab
	Rows       string         `json:"rows,omitempty" help:"selector of items or a table"`
	Fields     jsontext.Value `json:"fields,omitzero" type:"object" help:"name: label, selector or selector@attribute"`
	AllowEmpty bool           `json:"allowEmpty,omitempty" listed:"no" help:"no rows is a result, not a failure"`
	Offset     int            `json:"offset,omitempty" listed:"no" min:"0" help:"rows to skip"`
	Limit      int            `json:"limit,omitempty" listed:"no" min:"1" help:"rows to keep"`
	MaxTokens  *int           `json:"maxTokens,omitempty" listed:"no" min:"0" help:"default 8000; 0 is no limit"`
	toFile
}

type extracted struct {
	Count *int `json:"count,omitzero"`
	scrape.Tally
	Cut  string         `json:"cut,omitempty"`
	Path string         `json:"path,omitempty"`
	Data jsontext.Value `json:"data,omitzero"`
}

func scrapingTools() []*registry.Tool {
	return []*registry.Tool{
		registry.OnPage(registry.Spec{Name: "extract", ReadOnly: true, Description: "Get fields or rows as JSON."}, extract),
		paginateTool(),
	}
}

func extract(ctx context.Context, call *registry.Call, p *page.Page, a extractArgs) (registry.Result, error) {
	w, err := scrape.Parse(a.Rows, a.Fields)
	if err = cmp.Or(err, a.check(call)); err != nil {
		return registry.Result{}, err
	}
	if len(w.Fields) == 0 {
		w.Rows = cmp.Or(w.Rows, scrape.AnyTable)
	}
	found, err := p.Extract(ctx, w, !a.AllowEmpty)
	if err != nil {
		return registry.Result{}, err
	}
	var reply extracted
	records := scrape.Records(found.Columns, found.Rows)
	if reply.Note(w, found.Several, found.Near); len(records) > 0 || !a.AllowEmpty {
		if err := reply.Judge(w, records); err != nil {
			return registry.Result{}, err
		}
	}
	witnessCall(call, a.TabID)
	value := jsontext.Value(nil)
	if w.Rows == "" {
		value = records[0]
	} else {
		reply.Count = new(len(records))
		records = records[min(a.Offset, len(records)):]
		records = records[:min(cmp.Or(a.Limit, len(records)), len(records))]
		value = registry.JSON(records)
	}
	if a.Path != "" {
		reply.Path, err = saveRows(call, a.toFile, records)
		return registry.Result{Data: reply}, err
	}
	reply.Data = value
	if tokens := *cmp.Or(a.MaxTokens, new(readTokens)); tokens > 0 {
		reply.Data, reply.Cut = startOf(value, tokens)
	}
	if reply.Cut != "" && reply.Data.Kind() == '[' {
		reply.Cut += fmt.Sprintf("; pass path for all, or offset: %d for more", a.Offset+countWithin(records, *cmp.Or(a.MaxTokens, new(readTokens))))
	} else if reply.Cut != "" {
		reply.Cut += "; pass path for all"
	}
	return registry.Result{Data: reply, Value: value}, nil
}

// saveRows masks secrets while the records are still JSON, as CSV has a quoting of its own.
func saveRows(call *registry.Call, file toFile, records []jsontext.Value) (path string, err error) {
	for i := range records {
		records[i], _ = call.Secrets.ScrubJSON(records[i])
	}
	return call.Roots.Write(file.Path, workflows.ExportRows(file.Path, records), file.Overwrite)
}
