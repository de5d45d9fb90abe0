package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/openchrome/openchrome/cdp/jar"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/logging"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/service"
)

// These are the service's halves of commands that a person runs.
const (
	vacateCommand = "vacate"
	loginsCommand = "logins"
)

// Vacater returns what has the local service let go of a profile, if it holds it.
func Vacater(ctx context.Context) func(*config.Settings) error {
	return func(s *config.Settings) error {
		wire, err := service.Reach(s.Home, []string{vacateCommand, s.BrowserKey()})
		if errors.Is(err, service.ErrNotRunning) {
			return nil
		} else if err != nil {
			return err
		}
		code, err := service.Forward(ctx, wire)
		return errors.Join(err, exit(code))
	}
}

func (h *host) vacate(ctx context.Context, conn *service.Conn) int {
	for _, b := range h.server.List() {
		if b.Settings.BrowserKey() == conn.Args[1] {
			return report(conn, b.Vacate(ctx))
		}
	}
	return 0
}

func report(conn *service.Conn, err error) int {
	if err == nil {
		return 0
	}
	fmt.Fprintln(conn.Stderr, "openchrome:", service.Plainly(err))
	return 1
}

// Logins prints the sites that a profile's browser is signed in to.
func Logins(ctx context.Context, s *config.Settings, flags []string, asJSON bool) error {
	if s.Profile != "" && !slices.Contains(config.Profiles(s.Home), s.Profile) {
		return fmt.Errorf("there is no profile %q", s.Profile)
	} else if s.Extension {
		return errors.New("cannot tell: the extension sees only the sites that you grant to an agent")
	}
	wire, err := service.Connect(ctx, s.Home, append([]string{loginsCommand, strconv.FormatBool(asJSON)}, flags...))
	if err != nil {
		return err
	}
	code, err := service.Forward(ctx, wire)
	return errors.Join(err, exit(code))
}

func (h *host) logins(ctx context.Context, conn *service.Conn) int {
	sites, err := h.askForLogins(ctx, conn)
	switch {
	case err != nil:
		f := fault.From(err)
		return report(conn, f.Reworded("cannot tell: %s", f.Message))
	case conn.Args[1] == "true":
		fmt.Fprintf(conn.Stdout, "%s\n", registry.JSON(sites))
		return 0
	case len(sites) == 0:
		fmt.Fprintln(conn.Stdout, "The browser has no cookies.")
	}
	for _, site := range sites {
		fmt.Fprintf(conn.Stdout, "%-11s  %s\n", map[bool]string{true: "signed in", false: "cannot tell"}[site.SignedIn], site.Site)
	}
	fmt.Fprintln(conn.Stderr, "This goes by the names of cookies. A site may have ended a session, or keep its login elsewhere.")
	return 0
}

func (h *host) askForLogins(ctx context.Context, conn *service.Conn) ([]jar.Login, error) {
	settings, err := conn.Settings(conn.Args[2:])
	if err != nil {
		return nil, err
	}
	guest, err := h.server.Admit(ctx, loginsCommand, settings, logging.To(conn.Stderr, settings.LogLevel))
	if err != nil {
		return nil, err
	}
	defer guest.Leave(0)
	return guest.Logins(ctx)
}
