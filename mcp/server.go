package mcp

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/internal/registry"
)

// mcp-go runs at most 100 calls at once. Others wait in its queue, and are refused past that.
const (
	callsAtOnce = 100
	callsQueued = 10000
)

// Backend runs a client's calls, in this process or in the local service.
type Backend func(ctx context.Context, caller registry.Caller, tool string, args []byte) registry.Reply

// InProcess is the backend of a client of this process's tree.
func InProcess(tools *registry.Registry, client *actors.Client) Backend {
	return func(ctx context.Context, caller registry.Caller, tool string, args []byte) registry.Reply {
		return tools.Serve(ctx, client, caller, tool, args)
	}
}

// ServeStdio serves the registry's own client until its input ends or ctx does.
func ServeStdio(ctx context.Context, tools *registry.Registry, backend Backend, version string, in io.Reader, out io.Writer) error {
	stdio := server.NewStdioServer(newServer(tools, version))
	server.WithWorkerPoolSize(callsAtOnce)(stdio)
	server.WithQueueSize(callsQueued)(stdio)
	stdio.SetErrorLogger(tools.Log.StandardLogger(&hclog.StandardLoggerOptions{ForceLevel: hclog.Debug}))
	if err := stdio.Listen(withPeer(ctx, &peer{access: tools.Access, backend: backend, expanded: &atomic.Bool{}, alone: true}), in, out); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// newServer serves any number of clients. Each request's context says whose it is.
func newServer(tools *registry.Registry, version string) *server.MCPServer {
	hooks := &server.Hooks{}
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *protocol.ListToolsRequest, result *protocol.ListToolsResult) {
		p := peerOf(ctx)
		own := tools.For(p.access)
		result.Tools = slices.DeleteFunc(result.Tools, func(t protocol.Tool) bool { return !p.shows(own, t.Name) })
	})
	s := server.NewMCPServer("openchrome", version,
		server.WithToolCapabilities(true), server.WithInstructions(instructions), server.WithHooks(hooks), server.WithRecovery())

	serve := func(ctx context.Context, request protocol.CallToolRequest) (*protocol.CallToolResult, error) {
		args, ok := request.GetRawArguments().(json.RawMessage)
		if !ok {
			args = registry.JSON(request.GetRawArguments())
		}
		p := peerOf(ctx)
		name, args, err := unwrap(p.access, request.Params.Name, args)
		if err != nil {
			return toolResult(registry.Reply{Fault: err}), nil
		}
		caller := registry.Caller{Unnamed: p.session, Progress: progress(ctx, s, request), CanAsk: p.access.Owner && canElicit(ctx)}
		if caller.CanAsk {
			caller.Answer = answerIn(request)
		}
		reply := p.backend(ctx, caller, name, args)
		if reply.Question != nil {
			return elicit(reply.Question), nil
		}
		if name == expandTools && reply.Fault == nil && tools.Settings.Tools == "core" {
			p.expand(ctx, s)
		}
		if reply.Fault != nil && p.failed != nil {
			p.failed(reply.Fault)
		}
		return toolResult(reply), nil
	}
	var declared []server.ServerTool
	for _, tool := range tools.Tools {
		declared = append(declared, server.ServerTool{Tool: describe(tool), Handler: serve})
	}
	s.AddTools(declared...)
	addGuide(s)
	return s
}

func describe(tool *registry.Tool) protocol.Tool {
	described := protocol.NewToolWithRawSchema(tool.Name, tool.Description, tool.Schema())
	described.Annotations = protocol.ToolAnnotation{ReadOnlyHint: &tool.ReadOnly, DestructiveHint: &tool.Destructive}
	return described
}

func progress(ctx context.Context, s *server.MCPServer, request protocol.CallToolRequest) func(done, total int, message string) {
	meta := request.Params.Meta
	if meta == nil || meta.ProgressToken == nil {
		return nil
	}
	return func(done, total int, message string) {
		// A slow client loses a notification, not the call.
		_ = s.SendProgressNotificationToClient(ctx, protocol.NewProgressNotification(meta.ProgressToken, float64(done), new(float64(total)), &message))
	}
}

func toolResult(reply registry.Reply) *protocol.CallToolResult {
	result := &protocol.CallToolResult{IsError: reply.Fault != nil}
	result.Content = append(result.Content, protocol.NewTextContent(string(reply.Line())))
	if reply.View != "" {
		result.Content = append(result.Content, protocol.NewTextContent(reply.Text()))
	}
	for _, image := range reply.Images {
		result.Content = append(result.Content, protocol.NewImageContent(base64.StdEncoding.EncodeToString(image.Data), image.MIME))
	}
	if reply.Hint != "" {
		result.Content = append(result.Content, protocol.NewTextContent(reply.Hint))
	}
	return result
}
