package cli

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"strings"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/service"
	"github.com/openchrome/openchrome/internal/tasks"
)

const taskVariable = "OPENCHROME_TASK"

// host is the service's side of the commands.
type host struct {
	server   *service.Server
	desk     *tasks.Desk
	tools    *registry.Registry
	commands map[string]*command
}

// Handlers run the commands in the service.
func Handlers(server *service.Server, desk *tasks.Desk) map[string]service.Handler {
	h := &host{server, desk, &registry.Registry{Tools: server.Tools}, map[string]*command{}}
	handlers := map[string]service.Handler{
		runCommand: takesRequest(h.run), routineCommand: takesRequest(h.replay), agentCommand: takesRequest(h.delegate),
		vacateCommand: h.vacate, loginsCommand: h.logins,
	}
	for _, c := range allCommands() {
		h.commands[c.name()], handlers[c.name()] = c, h.handle
	}
	return handlers
}

// connection is one client's process. It runs one command at a time.
type connection struct {
	*host
	conn     *service.Conn
	readFile func(path string) (string, error)
	// named is the task of commands that name none, and task that of the command in hand.
	named string
	task  *tasks.Task
	// streaming is set while standard input holds requests.
	streaming bool
}

func (h *host) handle(ctx context.Context, conn *service.Conn) int {
	c := &connection{host: h, conn: conn, named: strings.TrimSpace(conn.Process.Getenv(taskVariable))}
	c.readFile = func(path string) (string, error) {
		if path == "-" && c.streaming {
			return "", usage("standard input holds the stream's requests")
		}
		text, err := files.Text(conn.Open(ctx, path))
		if err != nil {
			return "", usage("%s", fault.From(err).Message)
		}
		return text, nil
	}
	o := c.execute(ctx, conn.Args)
	if o.code() == exitUsage && conn.Outdated {
		fmt.Fprintf(conn.Stderr, "openchrome: this ran in a local service of another build (%s), which is in use\n", h.server.Version)
	}
	return o.print(conn.Stdout, conn.Stderr)
}

func (c *connection) execute(ctx context.Context, line []string) (o outcome) {
	in, err := c.parse(line)
	if c.task = nil; err == nil && !in.taskless {
		c.task, err = in.findTask(ctx)
	}
	switch {
	case err != nil:
		o = failed(err)
	case in.run != nil:
		o = in.run(ctx, in)
	default:
		o = in.callTool(ctx)
	}
	if c.task != nil {
		if o.Task = c.task.Name; in.on("snapshot") {
			in.addSnapshot(ctx, &o)
		}
		c.task.CountCommand(ctx)
	}
	o.asJSON = in == nil && slices.Contains(line, "--json") || in != nil && in.on("json")
	return o
}

func (c *connection) caller() tasks.Caller { return tasks.CallerOf(c.conn.PID, c.conn.Process) }

func (in *invocation) findTask(ctx context.Context) (*tasks.Task, error) {
	name := strings.TrimSpace(in.text("task"))
	if in.has("task") && name == "" { // as it is when a script's variable is unset
		return nil, usage("--task is empty")
	} else if name = cmp.Or(name, in.named); name != "" {
		return in.desk.Named(ctx, name)
	}
	return in.desk.Own(in.caller())
}

func (in *invocation) call(ctx context.Context, tool string, args map[string]jsontext.Value) registry.Reply {
	caller := registry.Caller{Hasty: in.on("no-wait"), Unseen: in.unseen}
	return in.task.Call(ctx, tasks.Request{Tool: tool, Args: args, Folder: in.conn.Process.Dir, Caller: caller})
}

func (in *invocation) callTool(ctx context.Context) outcome {
	if kind, extension := in.keepAs[0], in.keepAs[1]; kind != "" && in.args["path"] == nil {
		in.set("path", in.task.CapturePath(kind, extension))
	}
	o := in.outcomeOf(in.call(ctx, in.calls, in.args))
	if in.content && o.OK && in.args["path"] == nil {
		o.showContent()
	}
	return o
}

func (in *invocation) outcomeOf(reply registry.Reply) outcome {
	o := replied(reply)
	for _, image := range reply.Images {
		path, err := in.task.Keep(image)
		if err != nil {
			return failed(fault.New(fault.Internal, "the call was made, and its image could not be saved: %s", fault.From(err).Message))
		}
		o.Files = append(o.Files, path)
	}
	return o
}

// addSnapshot never fails the command, whose action has been done.
func (in *invocation) addSnapshot(ctx context.Context, o *outcome) {
	if !o.OK {
		return
	}
	args := map[string]jsontext.Value{}
	if in.has("tab") {
		args["tabId"] = registry.JSON(in.text("tab"))
	}
	reply := in.task.Call(ctx, tasks.Request{Tool: "read_page", Args: args, Folder: in.conn.Process.Dir})
	if o.Snapshot = new(snapshot{Data: reply.Line(), View: reply.Text()}); reply.Fault != nil {
		o.Snapshot = &snapshot{Error: reply.Line()}
	} else if in.calls != "read_page" && without(o.Data) != without(o.Data, "url") {
		o.View = "" // it was the page that followed, which would be printed twice
	}
}
