// Package shell does the work of the commands that a person types, and shows it
// on a terminal or as JSON lines for a program.
package shell

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/openchrome/openchrome/internal/app"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/urllist"
	"github.com/openchrome/openchrome/workflows"
	"github.com/openchrome/openchrome/workflows/plan"
)

// RunOptions are those of `openchrome run`.
type RunOptions struct {
	// Resume names a run to go on with, in place of all the rest.
	Resume string
	// Command is the one that resumes, if that is not run.
	Command          string
	URLs             []string
	URLFile          string
	Script, PlanFile string
	Concurrency      int
	PerHost          int
	Retries          int
	Timeout          time.Duration
}

// Spec reads the files that the options name, and checks all of it before a browser is started.
func (o RunOptions) Spec(tools *registry.Registry) (workflows.Spec, error) {
	spec := workflows.Spec{Concurrency: o.Concurrency, PerHost: o.PerHost, Retries: o.Retries}
	if o.Concurrency < 0 || o.PerHost < 1 || o.Retries < 0 || o.Retries > 5 || o.Timeout < time.Millisecond {
		return spec, errors.New("--concurrency, --per-host and --timeout must be above 0, and --retries from 0 to 5")
	}
	if o.Resume != "" {
		if len(o.URLs) > 0 {
			return spec, errors.New("--resume takes no URLs: the run has its own")
		}
		return spec, nil
	}
	p, err := o.plan()
	if err == nil {
		err = p.Check(tools, "")
	}
	if err != nil {
		return spec, err
	}
	spec.Plans = []*plan.Plan{p}
	entries, err := o.entries()
	used := paramUse.FindAllSubmatch(registry.JSON(p), -1)
	for i, entry := range entries {
		job := workflows.JobSpec{Name: fmt.Sprint("w", i+1), URL: entry.URL, Timeout: o.Timeout, Params: plan.Variables{}}
		for name, value := range entry.Params {
			job.Params[name] = registry.JSON(value)
			// A column headed Name serves a script that says params.name.
			for _, use := range used {
				if _, exact := entry.Params[string(use[1])]; !exact && strings.EqualFold(name, string(use[1])) {
					job.Params[string(use[1])] = job.Params[name]
				}
			}
		}
		if err := p.CheckParams(job.Params); err != nil {
			return spec, fault.From(err).Then("give it as a column of the --urls table")
		}
		spec.Jobs = append(spec.Jobs, job)
	}
	return spec, err
}

var paramUse = regexp.MustCompile(`(?:params\.|\$\{)([\pL_][\pL\d_]*)`)

var readAsMarkdown = plan.Step{Tool: "read_page", Args: []byte(`{"mode":"markdown","maxTokens":0}`)}

func (o RunOptions) plan() (*plan.Plan, error) {
	switch {
	case o.Script == "" && o.PlanFile == "":
		return &plan.Plan{Steps: []plan.Step{readAsMarkdown}}, nil
	case o.Script != "":
		return plan.OfScript(o.Script, int(o.Timeout.Milliseconds())), nil
	}
	return plan.ReadFile(o.PlanFile)
}

func (o RunOptions) entries() (entries []urllist.Entry, err error) {
	if o.URLFile != "" {
		var text string
		if o.URLFile == "-" {
			text, err = files.Text(os.Stdin)
		} else {
			text, err = files.ReadText(o.URLFile)
		}
		if err == nil {
			entries, err = urllist.Parse(text)
		}
		if f := fault.From(err); f != nil {
			return nil, fmt.Errorf("--urls %s: %s", o.URLFile, f.Message)
		}
	}
	for _, address := range o.URLs {
		entries = append(entries, urllist.Entry{URL: address})
	}
	if len(entries) == 0 {
		return nil, errors.New("give at least one URL, or --urls FILE")
	}
	return entries, nil
}

// Run runs spec, or resumes the run that the options name, and shows each result as it finishes. Its error counts the jobs that failed.
func (o RunOptions) Run(ctx context.Context, product *app.App, spec workflows.Spec, console Console) error {
	// One clear message is better than the same one for every URL.
	if _, err := product.Browser(ctx); err != nil {
		return err
	}
	session, err := product.Connect().Session(ctx, "run")
	if err != nil {
		return err
	}
	var run workflows.Run
	if o.Resume == "" {
		run, err = workflows.Start(ctx, product.Registry, session, spec)
	} else {
		run, spec, err = workflows.Resume(ctx, product.Registry, session, o.Resume)
	}
	switch {
	case err != nil:
		return err
	case run.Unrecorded != nil:
		fmt.Fprintln(console.Err, "This run cannot be resumed:", fault.From(run.Unrecorded).Message)
	case len(spec.Jobs) > 1 && o.Resume == "":
		fmt.Fprintln(console.Err, "If this is interrupted, go on with: openchrome", cmp.Or(o.Command, "run"), "--resume", run.ID)
	}
	display := newDisplay(console, spec, bytes.Equal(spec.Plans[0].Steps[0].Args, readAsMarkdown.Args))
	s, err := run.Each(ctx, display.Show)
	display.Close()
	if err == nil && s.Failed > 0 {
		err = fmt.Errorf("%d of %d failed", s.Failed, s.Total)
	}
	return err
}
