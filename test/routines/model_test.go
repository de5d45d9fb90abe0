package routines_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// model is an OpenAI-compatible endpoint that gives its answers in turn, and then repeats the last.
type model struct {
	URL string

	mu       sync.Mutex
	script   []http.HandlerFunc
	requests []asked
}

type asked struct {
	Key, Body string
	Model     string
	Messages  []struct {
		Role       string
		Content    any
		ToolCalls  []struct{ ID string } `json:"tool_calls"`
		ToolCallID string                `json:"tool_call_id"`
	}
}

func newModel(t *testing.T, script ...http.HandlerFunc) *model {
	m := &model{script: script}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request := asked{Key: r.Header.Get("Authorization"), Body: string(body)}
		if err := json.Unmarshal(body, &request); err != nil || r.URL.Path != "/v1/chat/completions" {
			t.Errorf("%s: %v", r.URL, err)
		}
		// The API refuses a call that is not followed at once by its result.
		for i, message := range request.Messages {
			for j, call := range message.ToolCalls {
				if i+1+j >= len(request.Messages) || request.Messages[i+1+j].ToolCallID != call.ID {
					t.Errorf("the call %q has no result in %s", call.ID, body)
				}
			}
		}
		m.mu.Lock()
		answer := m.script[min(len(m.requests), len(m.script)-1)]
		m.requests = append(m.requests, request)
		m.mu.Unlock()
		answer(w, r)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.URL = server.URL + "/v1"
	return m
}

func (m *model) asked() []asked {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

type object = map[string]any

// streams sends each delta as a chunk. With no finish, the stream is cut.
func streams(finish string, deltas ...object) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		send := func(chunk object) { fmt.Fprintf(w, "data: %s\n\n", asJSON(chunk)) }
		for _, delta := range deltas {
			send(object{"id": "a", "choices": []object{{"index": 0, "delta": delta}}})
		}
		if finish != "" {
			send(object{"id": "a", "choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}})
			send(object{"id": "a", "choices": []object{}, "usage": object{"prompt_tokens": 1000, "completion_tokens": 100}})
			fmt.Fprint(w, "data: [DONE]\n\n")
		}
	}
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func says(text string) http.HandlerFunc {
	return streams("stop", object{"role": "assistant", "content": text[:1]}, object{"content": text[1:]})
}

// callDeltas has each call's arguments come in two pieces. pairs are names and arguments in turn.
func callDeltas(pairs ...string) (deltas []object) {
	for i := 0; i < len(pairs); i += 2 {
		args := pairs[i+1]
		deltas = append(deltas,
			object{"tool_calls": []object{{"index": i / 2, "id": fmt.Sprint("call", i), "type": "function", "function": object{"name": pairs[i], "arguments": args[:1]}}}},
			object{"tool_calls": []object{{"index": i / 2, "function": object{"arguments": args[1:]}}}})
	}
	return deltas
}

func calls(pairs ...string) http.HandlerFunc { return streams("tool_calls", callDeltas(pairs...)...) }

func refuses(status int, message string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After-Ms", "1")
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, asJSON(object{"error": object{"message": message}}))
	}
}

func hangs(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
