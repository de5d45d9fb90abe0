package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/cli"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/service"
	"github.com/openchrome/openchrome/internal/shell"
)

func profilesCommand() *cobra.Command {
	command := &cobra.Command{Use: "profiles", Short: "Keep browsers by name, each with its own logins"}
	var asJSON, yes bool
	list := &cobra.Command{Use: "list", Short: "List the profiles", Args: cobra.NoArgs, RunE: withSettings(config.NewLoader(),
		func(_ context.Context, s *config.Settings, _ []string) error { return shell.ListProfiles(s, asJSON) })}
	list.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	remove := &cobra.Command{Use: "remove NAME", Short: "Forget a profile, and delete its folder if that is in the data folder", Args: cobra.ExactArgs(1),
		RunE: withSettings(config.NewLoader(), func(ctx context.Context, s *config.Settings, args []string) error {
			return shell.RemoveProfile(s, args[0], yes, cli.Vacater(ctx))
		})}
	remove.Flags().BoolVar(&yes, "yes", false, "delete its logins")
	command.AddCommand(createProfileCommand(), list, remove, loginsCommand())
	return command
}

// withSettings runs work on the loaded settings. A mistake in those is one of usage.
func withSettings(loader *config.Loader, work func(context.Context, *config.Settings, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		settings, err := loader.Load()
		if err != nil {
			return err
		}
		err = work(command.Context(), settings, args)
		if _, reported := errors.AsType[cli.Exit](err); err == nil || reported {
			return err
		}
		return failure{errors.New(service.Plainly(err))}
	}
}

func createProfileCommand() *cobra.Command {
	loader := config.NewLoader()
	command := &cobra.Command{
		Use: "create NAME", Short: "Remember a browser, its data folder and how to reach it", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			name, err := loader.SaveProfile(args[0])
			if err == nil {
				fmt.Printf("Made the profile %s. Use it with --profile %[1]s.\n", name)
			}
			return err
		},
	}
	command.Flags().SortFlags = false
	command.Flags().AddFlagSet(loader.SourceFlags())
	return command
}

func loginsCommand() *cobra.Command {
	loader := config.NewLoader()
	var asJSON bool
	command := &cobra.Command{Use: "logins [NAME]", Short: "List the sites that a profile's browser is signed in to; the flags of serve apply", Args: cobra.MaximumNArgs(1)}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	addHidden(command, loader)
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) > 0 {
			_ = loader.Flags.Set("profile", args[0])
		}
		given := loader.Given()
		return withSettings(loader, func(ctx context.Context, s *config.Settings, _ []string) error {
			return cli.Logins(ctx, s, given, asJSON)
		})(command, args)
	}
	return command
}

func loginCommand() *cobra.Command {
	loader := config.NewLoader()
	command := &cobra.Command{
		Use: "login URL", Short: "Open a site in OpenChrome's profile, as an ordinary window, for you to sign in", Args: cobra.ExactArgs(1),
		RunE: withSettings(loader, func(ctx context.Context, s *config.Settings, args []string) error {
			address, err := page.Address(args[0])
			if err != nil {
				return err
			}
			return shell.Login(ctx, s, address, cli.Vacater(ctx))
		}),
	}
	addHidden(command, loader)
	command.Flag("profile").Hidden = false
	return command
}
