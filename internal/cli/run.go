package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"

	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/logging"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/service"
	"github.com/openchrome/openchrome/internal/shell"
	"github.com/openchrome/openchrome/workflows"
)

// runCommand is followed by a sharedRun and the settings' flags.
const runCommand = "run"

type sharedRun struct {
	Spec   workflows.Spec `json:"spec"`
	Resume string         `json:"resume"`
	Width  int            `json:"width"`
}

// RunShared is `openchrome run` on a lasting profile, whose browser the service has.
func RunShared(ctx context.Context, home string, flags []string, o shell.RunOptions, spec workflows.Spec) error {
	return inService(ctx, home, runCommand, sharedRun{spec, o.Resume, shell.OwnConsole().Width}, flags)
}

// inService has the service run a command that takesRequest serves.
func inService(ctx context.Context, home, command string, request any, flags []string) error {
	wire, err := service.Connect(ctx, home, append([]string{command, string(registry.JSON(request))}, flags...))
	code := 0
	if err == nil {
		code, err = service.Forward(ctx, wire)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "openchrome:", err)
		code = exitFailure
	}
	return exit(code)
}

// takesRequest makes a handler of work, whose error is shown unless it is an Exit.
func takesRequest[R any](work func(context.Context, *service.Conn, R, *config.Settings) error) service.Handler {
	return func(ctx context.Context, conn *service.Conn) int {
		var request R
		settings, err := conn.Settings(conn.Args[2:])
		if err = cmp.Or(err, registry.Unmarshal([]byte(conn.Args[1]), &request)); err == nil {
			err = work(ctx, conn, request, settings)
		}
		if code, reported := errors.AsType[Exit](err); reported || err == nil {
			return int(code)
		}
		fmt.Fprintln(conn.Stderr, "openchrome:", shell.Printable(service.Plainly(err)))
		return exitFailure
	}
}

func (h *host) run(ctx context.Context, conn *service.Conn, r sharedRun, settings *config.Settings) error {
	settings.ServerMode = true
	guest, err := h.server.Admit(ctx, "run-"+rand.Text()[:8], settings, logging.To(conn.Stderr, settings.LogLevel))
	if err != nil {
		return err
	}
	defer guest.Leave(0)
	return shell.RunOptions{Resume: r.Resume}.Run(ctx, guest.App, r.Spec, shell.Console{Out: conn.Stdout, Err: conn.Stderr, Width: r.Width})
}
