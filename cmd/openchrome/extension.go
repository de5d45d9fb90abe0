package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/openchrome/openchrome/cdp/bridge"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/shell"
)

func extensionCommand() *cobra.Command {
	command := &cobra.Command{Use: "extension", Short: "Install the browser extension, pair it, and choose among browsers"}
	changing := func(use, short string, words int, change func(*bridge.Pairs, string) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(words), RunE: withSettings(config.NewLoader(),
			func(_ context.Context, s *config.Settings, args []string) error {
				if change == nil {
					return shell.ChangePairs(s.Home, nil)
				}
				return shell.ChangePairs(s.Home, func(p *bridge.Pairs) error { return change(p, args[0]) })
			})}
	}
	var name string
	pair := changing("pair SECRET", "Let the browser whose popup shows this secret connect", 1, func(p *bridge.Pairs, secret string) error { return p.Add(name, secret) })
	pair.Flags().StringVar(&name, "name", "browser", "what to call it")
	loader := config.NewLoader()
	unpack := &cobra.Command{Use: "unpack", Short: "Write the extension's files, for the browser to load", Args: cobra.NoArgs,
		RunE: withSettings(loader, func(_ context.Context, s *config.Settings, _ []string) error { return shell.UnpackExtension(s) })}
	unpack.Flags().AddFlag(loader.Flags.Lookup("extension-port"))
	command.AddCommand(unpack, pair,
		changing("list", "List the paired browsers", 0, nil),
		changing("use NAME", "Have agents use this browser from now on", 1, (*bridge.Pairs).Choose),
		changing("unpair NAME", "Shut a browser out", 1, (*bridge.Pairs).Remove))
	return command
}
