package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"strings"

	"github.com/openchrome/openchrome/internal/agent"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/events"
	"github.com/openchrome/openchrome/internal/llm"
	"github.com/openchrome/openchrome/internal/logging"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/service"
	"github.com/openchrome/openchrome/internal/shell"
)

// agentCommand is followed by a Delegation and the settings' flags.
const agentCommand = "agent"

// Delegation is `openchrome agent`.
type Delegation struct {
	// Action is "" to give the order, or else wait, stop or delete.
	Action           string
	Order            agent.Order
	Background, JSON bool
}

// Run has the service do it, which outlives this process.
func (d Delegation) Run(ctx context.Context, home string, flags []string) error {
	return inService(ctx, home, agentCommand, d, flags)
}

func (h *host) delegate(ctx context.Context, conn *service.Conn, d Delegation, settings *config.Settings) (err error) {
	shelf, o := agent.In(settings.Home), d.Order
	if d.Action == "delete" {
		return shelf.Delete(o.ID)
	}
	watching, stopWatching := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWatching()
	changes := events.Watch(watching, settings.Home)
	if d.Action == "" {
		o.Key = strings.TrimSpace(conn.Process.Getenv("OPENAI_API_KEY"))
		o.Sit = func(folder string) (*agent.Seat, error) { return h.seat(ctx, settings, folder) }
		if o.ID, err = shelf.Start(o); err != nil {
			return err
		} else if d.Background {
			fmt.Fprintln(conn.Stdout, o.ID)
			return nil
		}
	}
	told := make(chan struct{})
	go func() {
		defer close(told)
		for e := range changes {
			if news, ok := e.Data.(agent.News); ok && e.ID == o.ID && news.Message != nil && !d.JSON {
				showStep(conn.Stderr, news.Message)
			}
		}
	}()
	var c agent.Conversation
	if d.Action != "stop" {
		c, err = shelf.Wait(ctx, o.ID)
	}
	// Interrupting a wait leaves the task running.
	if d.Action == "stop" || d.Action == "" && ctx.Err() != nil {
		c, err = shelf.Stop(watching, o.ID)
	}
	stopWatching()
	if <-told; err != nil {
		return err
	}
	return ShowConversation(conn.Stdout, conn.Stderr, c.Summary, d.JSON, d.Action == "stop")
}

func (h *host) seat(ctx context.Context, settings *config.Settings, folder string) (*agent.Seat, error) {
	guest, err := h.server.Admit(ctx, "agent-"+rand.Text()[:8], settings, logging.New(settings.LogLevel))
	if err != nil {
		return nil, err
	}
	return &agent.Seat{
		Tools: guest.Registry, Client: guest.ConnectIn(folder, *guest.Registry.Access), Life: h.server.Life(),
		Leave: func() { guest.Leave(settings.ServiceIdleTimeout) },
	}, nil
}

func showStep(out io.Writer, e *agent.Entry) {
	for _, call := range e.Calls {
		fmt.Fprintf(out, "> %.160s\n", shell.OneLine(call.Name+" "+call.Args))
	}
	if e.Role == llm.Tool && e.Failed || e.Ours {
		fmt.Fprintf(out, "  ! %.160s\n", shell.OneLine(e.Text))
	}
}

// exitWaiting is the exit code of a conversation that needs the person.
const exitWaiting = 3

// ShowConversation prints the answer to out, and the rest to aside. Unless any status will do, its error is the exit code of one that is not done.
func ShowConversation(out, aside io.Writer, c agent.Summary, asJSON, anyStatus bool) error {
	if asJSON {
		fmt.Fprintf(out, "%s\n", registry.JSON(c))
	} else {
		about, cost := map[bool]string{true: "about "}[c.Usage.Estimated], ""
		if c.Usage.Cost > 0 {
			cost = fmt.Sprintf(", cost %.4f", c.Usage.Cost)
		}
		fmt.Fprintln(out, shell.Printable(cmp.Or(c.Answer, "It is still working.")))
		fmt.Fprintf(aside, "%s: %s, %s%d tokens in and %d out%s. Go on with: openchrome agent continue %s \"...\"\n",
			c.Status, counted(c.Usage.Turns, "turn"), about, c.Usage.InputTokens, c.Usage.OutputTokens, cost, c.ID)
	}
	switch {
	case anyStatus || c.Status == agent.Done:
		return nil
	case c.Status == agent.Waiting:
		return Exit(exitWaiting)
	}
	return Exit(exitFailure)
}
