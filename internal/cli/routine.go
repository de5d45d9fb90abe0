package cli

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/logging"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/routine"
	"github.com/openchrome/openchrome/internal/service"
	"github.com/openchrome/openchrome/internal/shell"
	"github.com/openchrome/openchrome/workflows"
	"github.com/openchrome/openchrome/workflows/plan"
)

// routineCommand is followed by a Replay and the settings' flags.
const routineCommand = "routine"

// Replay is `openchrome routine run`.
type Replay struct {
	Name   string
	Params plan.Variables
	// Table is the text of the rows' file, if HasRows.
	Table          string
	HasRows        bool
	Concurrency    int
	Repair, Resume string
	Width          int
}

// Run has the service do it, in the browser that has the person's logins.
func (r Replay) Run(ctx context.Context, home string, flags []string) error {
	r.Width = shell.OwnConsole().Width
	return inService(ctx, home, routineCommand, r, flags)
}

func (h *host) replay(ctx context.Context, conn *service.Conn, r Replay, settings *config.Settings) error {
	var spec workflows.Spec
	var err error
	if r.HasRows {
		if spec, err = (routine.Shelf{Home: settings.Home}).Rows(r.Name, r.Table, r.Params, r.Concurrency, h.tools); err != nil {
			return err
		}
	}
	guest, err := h.server.Admit(ctx, "routine-"+rand.Text()[:8], settings, logging.To(conn.Stderr, settings.LogLevel))
	if err != nil {
		return err
	}
	defer guest.Leave(settings.ServiceIdleTimeout)
	if r.HasRows || r.Resume != "" {
		if err := guest.Registry.Access.Allow("routine_run"); err != nil {
			return err
		}
		o := shell.RunOptions{Resume: r.Resume, Command: "routine run"}
		return o.Run(ctx, guest.App, spec, shell.Console{Out: conn.Stdout, Err: conn.Stderr, Width: r.Width})
	}
	args := registry.Fields{"name": r.Name, "params": r.Params, "repair": r.Repair}
	reply := guest.Registry.Serve(ctx, guest.Connect(), registry.Caller{}, "routine_run", registry.JSON(args))
	fmt.Fprintln(conn.Stdout, without(reply.Line(), "tabId"))
	if reply.Fault != nil {
		return reply.Fault
	} else if reply.Asides["repairs"] != nil {
		fmt.Fprintln(conn.Stderr, "To keep the repair: openchrome routine accept", routine.Name(r.Name))
	}
	return nil
}
