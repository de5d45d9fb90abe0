package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/workflows"
	"github.com/openchrome/openchrome/workflows/plan"
)

type workerArgs struct {
	URL             string         `json:"url"`
	Name            string         `json:"name,omitempty"`
	Params          plan.Variables `json:"params,omitempty"`
	ShareCookies    *bool          `json:"shareCookies,omitempty"`
	CloneLogin      bool           `json:"cloneLogin,omitempty" listed:"no" help:"its own cookies, starting as a copy of the login"`
	Script          string         `json:"script,omitempty" listed:"no" help:"in place of the run's"`
	Steps           []plan.Step    `json:"steps,omitempty" listed:"no" help:"in place of the run's"`
	PlanID          string         `json:"planId,omitempty" listed:"no" help:"in place of the run's"`
	Task            string         `json:"task,omitempty" listed:"no" help:"for an outside agent"`
	SuccessCriteria string         `json:"successCriteria,omitempty" listed:"no" help:"for an outside agent"`
}

type initArgs struct {
	Workers     []workerArgs `json:"workers" min:"1"`
	Script      string       `json:"script,omitempty" help:"JavaScript; its value is the result"`
	Steps       []plan.Step  `json:"steps,omitempty"`
	PlanID      string       `json:"planId,omitempty"`
	Wait        bool         `json:"wait,omitempty"`
	Concurrency int          `json:"concurrency,omitempty" min:"1"`
	KeepTabs    bool         `json:"keepTabs,omitempty"`

	Name               string         `json:"name,omitempty" listed:"no"`
	Params             plan.Variables `json:"params,omitempty" listed:"no" help:"for every worker"`
	CloneLogin         bool           `json:"cloneLogin,omitempty" listed:"no" help:"for every worker"`
	WorkerTimeoutMs    int            `json:"workerTimeoutMs,omitempty" min:"1"`
	GlobalTimeoutMs    int            `json:"globalTimeoutMs,omitempty" listed:"no" min:"1"`
	MaxStaleIterations int            `json:"maxStaleIterations,omitempty" listed:"no" min:"1"`
	PerHost            int            `json:"perHost,omitempty" listed:"no" min:"1" help:"jobs at once on one host"`
	PerHostRate        float64        `json:"perHostRate,omitempty" listed:"no" min:"0.001" help:"starts a second on one host"`
	Retries            *int           `json:"retries,omitempty" listed:"no" min:"0" max:"5" help:"of a job's first load"`
	FailFast           bool           `json:"failFast,omitempty" listed:"no"`
}

// inRun is embedded in the arguments of a tool that works on one run.
type inRun struct {
	OrchestrationID string `json:"orchestrationId,omitempty"`
}

func (a inRun) find(ctx context.Context, call *registry.Call) (workflows.Run, error) {
	return workflows.Find(ctx, call.Registry, call.Session, a.OrchestrationID)
}

type cleanupArgs struct {
	inRun
	KeepResults bool `json:"keepResults,omitempty" help:"only cancel"`
}

func workflowTools() []*registry.Tool {
	return []*registry.Tool{
		registry.New(registry.Spec{
			Name: "workflow_init", Browses: true, Core: true, Destructive: true, Orchestrates: true,
			Description: "Run script or steps on many URLs in parallel; wait returns the results.",
		}, initWorkflow),
		registry.New(registry.Spec{
			Name: "workflow_collect", Core: true, ReadOnly: true, Orchestrates: true, Description: "Wait for a run's results.",
		}, collect),
		registry.New(registry.Spec{
			Name: "workflow_collect_partial", ReadOnly: true, Orchestrates: true, Description: "Get the results after cursor as they finish.",
		}, collectPartial),
		registry.New(registry.Spec{Name: "workflow_status", ReadOnly: true, Orchestrates: true, Description: "Show a run's progress."}, workflowStatus),
		registry.New(registry.Spec{Name: "workflow_cleanup", Browses: true, Destructive: true, Orchestrates: true, Description: "Stop a run and close its tabs."}, cleanUp),
	}
}

const (
	// Clients give up on a call after a minute.
	longestWait = 50 * time.Second
	// Outside agents that have gone must not hold a run open for ever.
	outsideRunTimeout = 5 * time.Minute
	staleUpdates      = 5
)

func initWorkflow(ctx context.Context, call *registry.Call, a initArgs) (registry.Result, error) {
	spec, err := a.spec(call)
	if err != nil {
		return registry.Result{}, err
	}
	run, err := workflows.Start(ctx, call.Registry, call.Session, spec)
	if err != nil {
		return registry.Result{}, err
	}
	if run.Unrecorded != nil {
		call.Mention("cannotBeResumed", fault.From(run.Unrecorded).Message)
	}
	// Waiting for outside agents to finish would keep their tabs from them.
	if slices.ContainsFunc(spec.Jobs, func(job workflows.JobSpec) bool { return job.Plan == workflows.NoPlan }) {
		return handOver(ctx, run)
	}
	if !a.Wait {
		return registry.Result{Data: registry.Fields{"orchestrationId": run.ID, "status": "RUNNING", "pendingCount": len(spec.Jobs)}}, nil
	}
	return collectStarted(ctx, call, run)
}

func collectStarted(ctx context.Context, call *registry.Call, run workflows.Run) (registry.Result, error) {
	result, err := collect(ctx, call, collectArgs{inRun: inRun{run.ID}})
	if ctx.Err() != nil {
		// The client that cancelled never learnt the run's id.
		_ = run.Cancel(context.WithoutCancel(ctx))
	}
	return result, err
}

func (a initArgs) spec(call *registry.Call) (spec workflows.Spec, err error) {
	timeout := cmp.Or(milliseconds(a.WorkerTimeoutMs), workflows.DefaultJobTimeout)
	spec = workflows.Spec{
		Name: a.Name, Concurrency: a.Concurrency, PerHost: cmp.Or(a.PerHost, max(a.Concurrency, workflows.DefaultPerHost)),
		Retries: *cmp.Or(a.Retries, new(workflows.DefaultRetries)), Timeout: milliseconds(a.GlobalTimeoutMs),
		FailFast: a.FailFast, KeepTabs: a.KeepTabs, StaleUpdates: cmp.Or(a.MaxStaleIterations, staleUpdates),
	}
	if a.PerHostRate > 0 {
		spec.HostGap = time.Duration(float64(time.Second) / a.PerHostRate)
	}
	addPlan := func(w work, path string, otherwise int) (int, error) {
		p, err := w.plan(call, path, int(timeout.Milliseconds()))
		if p == nil || err != nil {
			return otherwise, err
		}
		spec.Plans = append(spec.Plans, p)
		return len(spec.Plans) - 1, nil
	}
	common, err := addPlan(work{a.Script, a.Steps, a.PlanID}, "", workflows.NoPlan)
	if err != nil {
		return spec, err
	}
	named := map[string]bool{}
	for i, w := range a.Workers {
		path := fmt.Sprintf("workers[%d]", i)
		job := workflows.JobSpec{
			Name: cmp.Or(w.Name, fmt.Sprint("w", i+1)), URL: w.URL, Task: w.Task, Timeout: timeout,
			Params: plan.Variables{}, CloneLogin: w.CloneLogin || a.CloneLogin,
		}
		job.Isolated = job.CloneLogin || w.ShareCookies != nil && !*w.ShareCookies
		maps.Copy(job.Params, a.Params)
		maps.Copy(job.Params, w.Params)
		if w.SuccessCriteria != "" {
			job.Task += " Done when: " + w.SuccessCriteria
		}
		if named[job.Name] {
			return spec, fault.New(fault.InvalidInput, "%s.name: two workers are named %q", path, job.Name)
		}
		named[job.Name] = true
		if _, err := page.Address(w.URL); err != nil {
			return spec, at(path+".url", err)
		}
		if job.Plan, err = addPlan(work{w.Script, w.Steps, w.PlanID}, path+".", common); err != nil {
			return spec, err
		}
		if job.Plan == workflows.NoPlan {
			spec.Timeout = cmp.Or(spec.Timeout, max(outsideRunTimeout, timeout))
		} else if err := spec.Plans[job.Plan].CheckParams(job.Params); err != nil {
			return spec, at(path, err)
		}
		spec.Jobs = append(spec.Jobs, job)
	}
	return spec, nil
}

func cleanUp(ctx context.Context, call *registry.Call, a cleanupArgs) (registry.Result, error) {
	run, err := a.find(ctx, call)
	if errors.Is(err, workflows.ErrNoRun) {
		return registry.Result{Data: registry.Fields{"status": "CLEANED", "closedTabs": 0}}, nil
	}
	if err == nil {
		err = run.Cancel(ctx)
	}
	if err != nil || a.KeepResults {
		return registry.Result{Data: registry.Fields{"orchestrationId": run.ID, "status": "CANCELLED"}}, err
	}
	closed, err := run.End(ctx)
	return registry.Result{Data: registry.Fields{"orchestrationId": run.ID, "status": "CLEANED", "closedTabs": closed}}, err
}
