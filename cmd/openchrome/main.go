// Command openchrome lets AI agents drive a real Chrome, over MCP or from a shell.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/openchrome/openchrome/internal/app"
	"github.com/openchrome/openchrome/internal/cli"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/logging"
	_ "github.com/openchrome/openchrome/internal/service/early" // runs a shell command before the rest is initialised
	"github.com/openchrome/openchrome/mcp/tools"
)

// failure is an error in doing the work, as against one in how it was asked for.
type failure struct{ error }

const (
	exitFailure = 1
	exitUsage   = 2
)

func main() {
	// The heap is a few megabytes, so collecting sooner costs little, and keeps the server small.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	// With SIGPIPE caught, a reader that leaves is a write error and the browser is still cleared up.
	// It must not stop the program, since a write to any client that has gone raises it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	stopping := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		stopping = append(stopping, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), stopping...)
	root := &cobra.Command{
		Use: "openchrome", Short: "Let AI agents drive a real Chrome, over MCP or from a shell",
		Version: version(), SilenceUsage: true, SilenceErrors: true,
	}
	root.AddCommand(serveCommand(), runCommand(), adminCommand(), serviceCommand(), sessionsCommand(), skillsCommand())
	root.AddCommand(setupCommand(), doctorCommand(), checkCommand(), installBrowserCommand(), appCommand())
	root.AddCommand(profilesCommand(), loginCommand(), extensionCommand(), routineCommand(), agentCommand())
	// Building a command for every tool would slow the start of those above.
	if found, _, _ := root.Find(os.Args[1:]); found == root {
		cli.AddCommands(root, tools.All())
	}
	err := root.ExecuteContext(ctx)
	stop()
	if code, reported := errors.AsType[cli.Exit](err); reported {
		os.Exit(int(code))
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "openchrome:", err)
		if errors.As(err, &failure{}) {
			os.Exit(exitFailure)
		}
		os.Exit(exitUsage)
	}
}

// release is set by `make dist`.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}

func start(settings *config.Settings) (*app.App, error) {
	return app.Start(app.Options{Settings: settings, Log: logging.New(settings.LogLevel), Tools: tools.All()})
}
