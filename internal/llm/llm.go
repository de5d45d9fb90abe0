// Package llm is what the agent and routines know of a model: its alias, and one question and answer.
//
// The client library takes longer to compile than the rest of the program, so it is in the package openai, which only main imports.
package llm

import (
	"context"
	"encoding/json/jsontext"
)

// Role says whose a message is.
type Role string

// The roles.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one turn.
type Message struct {
	Role  Role   `json:"role"`
	Text  string `json:"text,omitempty"`
	Calls []Call `json:"calls,omitempty"`
	// CallID is that of the call which a Tool message answers.
	CallID string `json:"callId,omitempty"`
	// Image is a data: address, in a User message.
	Image string `json:"-"`
}

// Call is the model's wish to use a tool. Args may be anything that it wrote.
type Call struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Args string `json:"args"`
}

// Function is a tool as the model is told of it.
type Function struct {
	Name, Description string
	Schema            jsontext.Value
}

// Request asks for the next message.
type Request struct {
	Messages []Message
	Tools    []Function
	// Draft, if not nil, is given the answer's text so far. It starts again if the stream is cut.
	Draft func(string)
}

// Answer is the model's.
type Answer struct {
	Message
	// Finish is the API's finish_reason.
	Finish string
	Usage  Usage
}

// Usage is what has been spent.
type Usage struct {
	Turns        int `json:"turns"`
	InputTokens  int `json:"inputTokens"`
	OutputTokens int `json:"outputTokens"`
	// Cost is in the currency of the aliases' prices.
	Cost float64 `json:"cost"`
	// Estimated is set if the endpoint did not count some of the tokens.
	Estimated bool `json:"estimated,omitzero"`
}

// Add counts more.
func (u *Usage) Add(more Usage) {
	*u = Usage{u.Turns + more.Turns, u.InputTokens + more.InputTokens, u.OutputTokens + more.OutputTokens, u.Cost + more.Cost, u.Estimated || more.Estimated}
}

// Complete is set by the package openai. The Usage that it returns holds even with an error.
var Complete func(context.Context, Model, Request) (Answer, error)

// Ask returns the model's next message, with its cost.
func (m Model) Ask(ctx context.Context, r Request) (Answer, error) {
	answer, err := Complete(ctx, m, r)
	answer.Usage.Cost = (float64(answer.Usage.InputTokens)*m.InputPrice + float64(answer.Usage.OutputTokens)*m.OutputPrice) / 1e6
	return answer, err
}
