package tools

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/workflows"
	"github.com/openchrome/openchrome/workflows/plan"
	"github.com/openchrome/openchrome/workflows/scrape"
)

const (
	patternTabs = 5
	// A wave is this many pages a tab.
	waveDepth = 4
)

// patternReader reads the pages of a URL pattern, each in a tab that is not the caller's.
type patternReader struct {
	call    *registry.Call
	pattern scrape.Pattern
	capture plan.Step
	spec    workflows.Spec
}

func byPattern(ctx context.Context, call *registry.Call, a paginateArgs, l *scrape.Listing) error {
	tabs := cmp.Or(a.Concurrency, patternTabs)
	r := patternReader{call: call, pattern: scrape.Pattern{Template: a.URLTemplate, PageSize: a.PageSize}}
	if err := r.pattern.Check(); err != nil {
		return err
	}
	r.capture = plan.Step{Tool: call.Spec.Name, Args: registry.Extend(a.captureArgs, registry.Fields{"strategy": "url", "onePage": true})}
	r.spec = workflows.Spec{
		Plans: []*plan.Plan{{Steps: []plan.Step{r.capture}}}, Concurrency: tabs, PerHost: tabs, HostGap: l.Pause, Retries: workflows.DefaultRetries,
	}
	worker, err := separateLogin(ctx, call, a.TabID)
	if err != nil {
		return err
	} else if worker == "" {
		return l.ByPattern(ctx, tabs*waveDepth, r.inRun)
	}
	tab, err := call.Session.OpenTab(ctx, worker)
	if err != nil {
		return err
	}
	defer tab.Close()
	return l.ByPattern(ctx, 1, func(ctx context.Context, number, _ int, take func(scrape.Capture, *fault.Fault) bool) error {
		take(r.inTab(ctx, tab, number))
		return context.Cause(ctx)
	})
}

// separateLogin names the tab's worker if that has cookies of its own, which a run's workers would lack.
func separateLogin(ctx context.Context, call *registry.Call, tabID string) (worker string, err error) {
	tab, err := call.Tab(ctx, tabID)
	if err != nil && tabID == "" {
		return "", nil // this strategy needs no tab
	} else if err != nil {
		return "", err
	}
	workers, err := call.Session.Workers(ctx)
	if slices.ContainsFunc(workers, func(w actors.WorkerInfo) bool { return w.ID == tab.WorkerID() && w.HasOwnLogin() }) {
		return tab.WorkerID(), nil
	}
	return "", err
}

func (r patternReader) inRun(ctx context.Context, from, to int, take func(scrape.Capture, *fault.Fault) bool) error {
	spec := r.spec
	for number := from; number <= to; number++ {
		spec.Jobs = append(spec.Jobs, workflows.JobSpec{Name: fmt.Sprint("page", number), URL: r.pattern.URL(number), Timeout: workflows.DefaultJobTimeout})
	}
	run, err := workflows.StartBatch(ctx, r.call.Registry, r.call.Session, spec)
	if err != nil {
		return err
	}
	defer func() { _, _ = run.End(ctx) }()
	taken := 0
	_, err = run.Watch(ctx, nil, func(s workflows.Snapshot) bool {
		for _, result := range workflows.InOrder(s.Finished)[taken:] {
			if result.Index != taken {
				break
			}
			var c scrape.Capture
			_ = registry.Unmarshal(result.Data, &c) // a job that failed has none
			if taken++; !take(c, result.Fault) {
				return true
			}
		}
		return false
	})
	return err
}

func (r patternReader) inTab(ctx context.Context, tab *actors.Tab, number int) (c scrape.Capture, _ *fault.Fault) {
	caller := registry.Caller{Session: r.call.Session, Own: &registry.OwnTab{ID: tab.ID()}, Unseen: true}
	reply := r.call.Step(ctx, caller, "navigate", registry.JSON(registry.Fields{"url": r.pattern.URL(number)}))
	var arrival page.Arrival
	if _ = registry.Unmarshal(reply.Line(), &arrival); reply.Fault != nil {
		return c, reply.Fault
	} else if arrival.Status >= http.StatusBadRequest {
		return c, fault.New(fault.NavigationFailed, "%s answered %d", arrival.URL, arrival.Status).With("status", arrival.Status)
	}
	if reply = r.call.Step(ctx, caller, r.capture.Tool, r.capture.Args); reply.Fault != nil {
		return c, reply.Fault
	}
	return c, fault.From(registry.Unmarshal(reply.Saved(), &c))
}
