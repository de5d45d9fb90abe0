package server_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tiktoken-go/tokenizer"

	"github.com/openchrome/openchrome/mcp/tools"
	. "github.com/openchrome/openchrome/test/harness"
)

// listTools returns the names, and the o200k tokens of the list as it came over the wire.
func listTools(t *testing.T, s *Server) (names []string, tokens int) {
	t.Helper()
	response, err := s.MCP.GetTransport().SendRequest(t.Context(), transport.JSONRPCRequest{JSONRPC: "2.0", ID: mcp.NewRequestId("list"), Method: "tools/list"})
	if err != nil {
		t.Fatal(err)
	}
	var listed struct {
		Tools []struct {
			Name, Description string
			InputSchema       struct {
				Type       string
				Properties map[string]any
			}
			Annotations struct{ ReadOnlyHint, DestructiveHint *bool }
		}
	}
	if err := json.Unmarshal(response.Result, &listed); err != nil {
		t.Fatal(err)
	}
	for _, tool := range listed.Tools {
		if tool.Description == "" || tool.InputSchema.Type != "object" || tool.InputSchema.Properties == nil ||
			tool.Annotations.ReadOnlyHint == nil || tool.Annotations.DestructiveHint == nil {
			t.Errorf("%s is listed as %+v", tool.Name, tool)
		}
		names = append(names, tool.Name)
	}
	if union := regexp.MustCompile(`"(oneOf|anyOf|allOf)"`).Find(response.Result); union != nil {
		t.Errorf("a schema has %s", union)
	}
	codec, _ := tokenizer.Get(tokenizer.O200kBase)
	tokens, _ = codec.Count(string(response.Result))
	t.Logf("%d tools take %d tokens", len(names), tokens)
	return names, tokens
}

func TestWholeToolList(t *testing.T) {
	names, tokens := listTools(t, Start(t, Shell))
	// expand_tools and call_tool are listed with the core alone, files over HTTP alone, and four others only under their settings.
	if tokens > 6500 || len(names) != len(tools.All())-7 {
		t.Errorf("%d tools take %d tokens", len(names), tokens)
	}
}

func TestCoreToolList(t *testing.T) {
	site, s := NewSite(t), Start(t, Shell, "--tools", "core")
	names, tokens := listTools(t, s)
	want := "call_tool computer dialog expand_tools fill_form interact javascript_tool navigate read_page tabs_context wait_for workflow_collect workflow_init"
	if tokens > 2000 || strings.Join(names, " ") != want {
		t.Errorf("%v take %d tokens", names, tokens)
	}

	agent := s.Agent(t)
	agent.Must("tabs_create", Args{"url": site.Page("unlisted tools can be called")})
	agent.Must("call_tool", Args{"name": "tabs_close", "args": Args{"tabId": "t1"}}).Says(t, `"closed":["t1"]`)
	agent.Fails("invalid_input", "call_tool", Args{"name": "nothing"}).Says(t, "there is no tool")
	agent.Fails("invalid_input", "call_tool", Args{"name": "call_tool", "args": Args{"name": "tabs_context"}})

	changed := make(chan string, 1)
	s.MCP.OnNotification(func(n mcp.JSONRPCNotification) { changed <- n.Method })
	agent.Must("expand_tools", nil).Says(t, "tabs_close(tabId, tabIds:array, workerId)").Omits(t, "navigate(")
	Eventually(t, "the client is told", func() bool { return len(changed) > 0 })
	if names, _ = listTools(t, s); <-changed != "notifications/tools/list_changed" || !slices.Contains(names, "tabs_close") {
		t.Errorf("after expand_tools the list is %v", names)
	}
}
