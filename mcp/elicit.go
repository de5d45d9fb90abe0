package mcp

import (
	"context"
	"slices"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/openchrome/openchrome/internal/consent"
	"github.com/openchrome/openchrome/internal/registry"
)

// A question goes to the person as the protocol's elicitation, which the client shows and its model does not see.
// mcp-go turns that into a request of our own for a client from before 2026-07-28.

const answerKey = "answer"

func canElicit(ctx context.Context) bool {
	var can *protocol.ElicitationCapability
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern && info.ClientCapabilities != nil {
		can = info.ClientCapabilities.Elicitation
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok && !server.IsModernRequest(ctx) {
		can = session.GetClientCapabilities().Elicitation
	}
	return can != nil && (can.Form != nil || can.URL == nil)
}

// elicit has no default, so that a client which accepts unasked has agreed to nothing.
func elicit(q *consent.Question) *protocol.CallToolResult {
	schema := registry.Fields{"type": "object", "required": []string{answerKey}, "properties": registry.Fields{
		answerKey: registry.Fields{"type": "string", "title": "Your answer", "enum": append(slices.Clone(q.Choices), "Deny")},
	}}
	return server.NewInputRequestBuilder(string(registry.JSON(q))).Elicit(answerKey, protocol.ElicitationParams{Message: q.Text, RequestedSchema: schema}).ToolResult()
}

// answerIn is nil unless the call is the second half of an elicitation. A question that was only dismissed stays open.
func answerIn(request protocol.CallToolRequest) *registry.Answer {
	var q consent.Question
	response := server.ElicitationResponse(request.Params.InputResponses, answerKey)
	if response == nil || registry.Unmarshal([]byte(request.Params.RequestState), &q) != nil {
		return nil
	}
	if response.Action == protocol.ElicitationResponseActionCancel {
		return &registry.Answer{}
	}
	answer := &registry.Answer{ID: q.ID, Choice: consent.Declined}
	var content map[string]string
	if registry.Unmarshal(registry.JSON(response.Content), &content) == nil && response.Action == protocol.ElicitationResponseActionAccept {
		answer.Choice = slices.Index(q.Choices, content[answerKey])
	}
	return answer
}
