package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/setup"
	"github.com/openchrome/openchrome/internal/shell"
)

func setupCommand() *cobra.Command {
	job := shell.Setup{Server: setup.Server{Check: checkServeFlags}}
	var names []string
	var scope, use string
	command := &cobra.Command{
		Use: "setup [--client NAME] [-- SERVE_FLAG...]", Short: "Add OpenChrome to an MCP client's config file",
		Long: "Add OpenChrome to an MCP client's config file, which is backed up first and keeps its other settings and comments.\n" +
			"Flags after -- are for serve. Without --, an entry that is already there keeps its flags.",
		DisableFlagsInUseLine: true,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if command.ArgsLenAtDash() == 0 {
				job.Server.Flags = append([]string{}, args...)
			} else if len(args) > 0 {
				return fmt.Errorf("setup was given %q; name a client with --client, and put flags for serve after --", args[0])
			}
			if err := checkServeFlags(args); err != nil {
				return fmt.Errorf("serve would refuse the flags after --: %w", err)
			}
			if job.InProject = strings.EqualFold(scope, "project"); !job.InProject && !strings.EqualFold(scope, "user") {
				return fmt.Errorf("scope is %q, and must be user or project", scope)
			}
			if job.Clients, err = clientsNamed(names, job.InProject); err != nil {
				return err
			}
			// A mistake in the settings would stop the server that the client starts.
			loader := config.NewLoader()
			if serve := serveCommand(); serve.ParseFlags(args) == nil && serve.Flags().Changed("extension-port") {
				_ = loader.Flags.Set("extension-port", serve.Flag("extension-port").Value.String())
			}
			if job.Settings, err = loader.Load(); err == nil && use != "" {
				job.Way, err = shell.WayNamed(use)
			}
			if err != nil {
				return err
			}
			return failed(job.Run())
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&names, "client", []string{"claude"}, strings.Join(setup.IDs(), ", ")+"; several may be given")
	flags.StringVarP(&scope, "scope", "s", "user", "user, or project for the file in the working folder")
	flags.StringVar(&use, "use", "", "which browser: profile for OpenChrome's own, or attach or extension for yours")
	flags.BoolVar(&job.DryRun, "dry-run", false, "say what would change, and write nothing")
	flags.BoolVar(&job.Remove, "remove", false, "take the entry out")
	_ = command.RegisterFlagCompletionFunc("client", cobra.FixedCompletions(setup.IDs(), cobra.ShellCompDirectiveNoFileComp))
	return command
}

func clientsNamed(names []string, inProject bool) ([]setup.Client, error) {
	if len(names) == 0 {
		return nil, errors.New("--client needs a name")
	}
	work, err := os.Getwd()
	clients := make([]setup.Client, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		if clients[i], err = setup.Named(names[i]); err == nil && inProject {
			clients[i], err = clients[i].InProject(work)
		}
	}
	return clients, err
}

// checkServeFlags stops at names and types. What a value means may depend on the client's folder and variables.
func checkServeFlags(flags []string) error {
	serve := serveCommand()
	if err := serve.ParseFlags(flags); err != nil {
		return err
	}
	return serve.ValidateArgs(serve.Flags().Args())
}
