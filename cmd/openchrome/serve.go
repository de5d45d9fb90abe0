package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/openchrome/openchrome/internal/app"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/daemon"
	"github.com/openchrome/openchrome/internal/logging"
	"github.com/openchrome/openchrome/internal/machine"
	"github.com/openchrome/openchrome/mcp"
)

func serveCommand() *cobra.Command {
	loader := config.NewLoader()
	command := &cobra.Command{
		Use: "serve", Short: "Serve the tools over MCP, on stdio or HTTP",
		Args: serveArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			flags := loader.Given()
			settings, err := loader.Load()
			if err != nil {
				return err
			}
			if err := serve(command.Context(), settings, flags); err != nil {
				return failure{err}
			}
			return nil
		},
	}
	command.Flags().SortFlags = false
	command.Flags().AddFlagSet(loader.Flags)
	// Client entries written for OpenChrome for Node carry these, and ask for what is the default here.
	for _, name := range []string{"all-tools", "visible"} {
		command.Flags().Bool(name, false, "")
		_ = command.Flags().MarkHidden(name)
	}
	return command
}

// serveArgs takes the port of --http, as pflag reads an optional value only after an equals sign.
func serveArgs(command *cobra.Command, args []string) error {
	if http := command.Flag("http"); len(args) == 1 && http.Value.String() == http.NoOptDefVal {
		return http.Value.Set(args[0])
	} else if len(args) > 0 {
		return fmt.Errorf("%s takes only flags, and was given %q", command.Name(), args)
	}
	return nil
}

func serve(ctx context.Context, settings *config.Settings, flags []string) (err error) {
	if settings.BrowserKey() != "" {
		return serveShared(ctx, settings, flags)
	}
	var ports *daemon.Server
	if settings.OpensPorts() {
		if ports, err = daemon.Open(settings, logging.New(settings.LogLevel)); err != nil {
			return err
		}
	}
	product, err := start(settings)
	if err != nil {
		return err
	}
	defer product.Stop()
	if ports == nil {
		return serveStdio(ctx, product)
	}
	ports.Attach(product, version())
	if !settings.ServesStdio() {
		return ports.Serve(ctx)
	}
	ctx, quit := context.WithCancel(ctx)
	stdio := make(chan error, 1)
	go func() {
		// An HTTP server outlives the client that started it. A health port does not.
		if stdio <- serveStdio(ctx, product); !settings.ServesHTTP() {
			quit()
		}
	}()
	err = ports.Serve(ctx)
	quit()
	return errors.Join(err, <-stdio)
}

func serveStdio(ctx context.Context, product *app.App) error {
	client := product.Connect()
	defer client.Leave()
	backend := mcp.InProcess(product.Registry, client)
	return mcp.ServeStdio(whileParentLives(ctx, product.Settings), product.Registry, backend, version(), os.Stdin, os.Stdout)
}

func whileParentLives(ctx context.Context, settings *config.Settings) context.Context {
	if !settings.WatchParent {
		return ctx
	}
	return machine.UntilParentDies(ctx, settings.WatchParentInterval)
}
