package agent

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json/jsontext"
	"strings"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/llm"
	"github.com/openchrome/openchrome/internal/registry"
)

const lookTool, askTool = "look", "ask_person"

// functions are the core tools, through which it reaches the rest, and two of its own.
func (r *run) functions() []llm.Function {
	functions := []llm.Function{
		{Name: lookTool, Description: "See a tab, with refs drawn on its controls.", Schema: []byte(`{"type":"object","properties":{"tabId":{"type":"string"}}}`)},
		{Name: askTool, Description: "Wait for the user's answer. With tabId, that tab is shown to them first.",
			Schema: []byte(`{"type":"object","properties":{"question":{"type":"string"},"tabId":{"type":"string"}},"required":["question"]}`)},
	}
	tools := r.seat.Tools.For(r.seat.Client.Access)
	for _, tool := range tools.Tools {
		if tool.Core && tools.Offers(tool) {
			functions = append(functions, llm.Function{Name: tool.Name, Description: tool.Description, Schema: tool.Schema()})
		}
	}
	return functions
}

// use makes a call. A mistake in it is the model's to hear of, and ended is set only if the person is to be asked.
func (r *run) use(ctx context.Context, call llm.Call) (result Entry, ended error) {
	args := jsontext.Value(cmp.Or(strings.TrimSpace(call.Args), "{}"))
	var given struct {
		TabID    string         `json:"tabId"`
		Question string         `json:"question"`
		Name     string         `json:"name"`
		Args     jsontext.Value `json:"args"`
	}
	var reply registry.Reply
	switch _ = registry.Unmarshal(args, &given); {
	case !args.IsValid() || args.Kind() != '{':
		reply.Fault = fault.New(fault.InvalidInput, "the arguments are not one JSON object: %.200s", args).Then("make the call again")
	case call.Name == askTool:
		ended = ending{Waiting, cmp.Or(given.Question, "It needs you.")}
		if reply.Data = (registry.Fields{"asked": true}); given.TabID != "" {
			if reply.Fault = fault.From(r.seat.show(ctx, given.TabID)); reply.Fault != nil {
				ended = ending{Waiting, ended.Error() + "\n(The tab could not be shown: " + reply.Fault.Message + ".)"}
			}
		}
	case call.Name == lookTool:
		reply = r.seat.call(ctx, "computer", registry.Extend(args, registry.Fields{"action": "screenshot", "annotate": true}))
	case call.Name == "call_tool":
		_ = registry.Unmarshal(given.Args, &struct {
			TabID *string `json:"tabId"`
		}{&given.TabID})
		reply = r.seat.call(ctx, given.Name, given.Args)
	default:
		reply = r.seat.call(ctx, call.Name, args)
	}
	line := reply.Line()
	_ = registry.Unmarshal(line, &given)
	r.Tab = cmp.Or(given.TabID, r.Tab)
	result = Entry{Message: llm.Message{Role: llm.Tool, CallID: call.ID, Text: strings.TrimSpace(string(line) + "\n" + reply.Hint)}, View: reply.Text(), Failed: reply.Fault != nil}
	for _, image := range reply.Images {
		result.Image = "data:" + image.MIME + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
	}
	return result, ended
}
