package doctor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/openchrome/openchrome/cdp/socket"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/service"
)

// AskPort asks the browser that listens on a port of this machine.
func AskPort(ctx context.Context, port uint16) (socket.About, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	about, err := socket.Dialer{}.Ask(ctx, socket.PortAddress(int(port)))
	if status, answered := errors.AsType[socket.Refusal](err); answered {
		return about, fmt.Errorf("the program on port %d is not a browser's debugging port (status %d)", port, int(status))
	} else if err != nil {
		return about, fmt.Errorf("no browser answers on port %d (%w). A browser that OpenChrome launches has no port: `openchrome doctor` checks that one", port, err)
	}
	return about, nil
}

// connection opens a blank tab as a client would, through the local service, which may already hold the one connection that there can be.
func connection(ctx context.Context, s *config.Settings, flags []string, report Report) {
	client, err := service.NewRemote(ctx, s.Home, append(flags, "--transport=stdio", "--health-endpoint=false"))
	if err != nil {
		report.failed("connection", err, "")
		return
	}
	defer client.Close(s.ShutdownTimeout)
	if reply := client.Serve(ctx, registry.Caller{}, "navigate", []byte(`{"url":"about:blank"}`)); reply.Fault != nil {
		report.failed("connection", reply.Fault, "")
		return
	}
	report.ok("connection", "%s opened a tab", s.Place())
}
