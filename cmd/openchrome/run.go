package main

import (
	"github.com/spf13/cobra"

	"github.com/openchrome/openchrome/internal/cli"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/shell"
	"github.com/openchrome/openchrome/mcp/tools"
	"github.com/openchrome/openchrome/workflows"
)

func runCommand() *cobra.Command {
	var o shell.RunOptions
	loader := config.NewLoader()
	command := &cobra.Command{
		Use:   "run [--script JS | --plan FILE] [--urls FILE] [URL...]",
		Short: "Read many pages in parallel, on a throwaway profile",
		Long: "Read many pages in parallel, on a throwaway profile. With no script or plan, each page is printed as Markdown.\n" +
			"The output is a table on a terminal, and otherwise one JSON line a URL. The exit code is 1 if any URL failed.\n" +
			"The flags of serve apply here too.",
		DisableFlagsInUseLine: true,
		RunE: func(command *cobra.Command, urls []string) error {
			given := loader.Given()
			settings, err := loader.Load()
			if err != nil {
				return err
			}
			settings.ServerMode, o.URLs = true, urls
			spec, err := o.Spec(&registry.Registry{Tools: tools.All()})
			if err != nil {
				return err
			}
			if settings.BrowserKey() != "" {
				return cli.RunShared(command.Context(), settings.Home, given, o, spec)
			}
			product, err := start(settings)
			if err != nil {
				return failure{err}
			}
			defer product.Stop()
			if err := o.Run(command.Context(), product, spec, shell.OwnConsole()); err != nil {
				return failure{err}
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.Script, "script", "", "JavaScript to run in each page; its value is the result")
	flags.StringVar(&o.PlanFile, "plan", "", "a plan file to run in each page")
	flags.StringVar(&o.URLFile, "urls", "", "a file of URLs, one a line or a CSV with a url column; - is standard input")
	flags.IntVar(&o.Concurrency, "concurrency", 0, "pages at once (default: what memory allows, up to 50)")
	flags.IntVar(&o.PerHost, "per-host", workflows.DefaultPerHost, "pages at once on one host")
	flags.IntVar(&o.Retries, "retries", workflows.DefaultRetries, "further tries of a page that did not load")
	flags.DurationVar(&o.Timeout, "timeout", workflows.DefaultJobTimeout, "time for one page")
	flags.StringVar(&o.Resume, "resume", "", "finish the run with this id, without repeating a job that finished or may have acted")
	command.MarkFlagsMutuallyExclusive("script", "plan", "resume")
	for _, ownSetting := range []string{"urls", "concurrency", "per-host", "retries", "timeout"} {
		command.MarkFlagsMutuallyExclusive("resume", ownSetting)
	}
	addHidden(command, loader)
	return command
}
