package daemon

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/openchrome/openchrome/internal/agent"
	"github.com/openchrome/openchrome/internal/events"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/llm"
	"github.com/openchrome/openchrome/internal/policy"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/respond"
)

const listedConversations = 100

func (s *Server) mountAgent() {
	shelf, aliases := agent.In(s.settings.Home), llm.Aliases{Home: s.settings.Home}
	s.forOperator("GET /api/conversations", func(*http.Request, Caller) (any, error) {
		return registry.Fields{"conversations": shelf.List(listedConversations)}, nil
	})
	s.forOperator("GET /api/conversations/{id}", func(r *http.Request, _ Caller) (any, error) { return shelf.Load(r.PathValue("id")) })
	s.forOperator("POST /api/conversations", s.order)
	s.forOperator("POST /api/conversations/{id}/messages", s.order)
	for action, do := range map[string]func(context.Context, string) (agent.Conversation, error){"wait": shelf.Wait, "stop": shelf.Stop, "handover": shelf.HandOver} {
		s.forOperator("POST /api/conversations/{id}/"+action, func(r *http.Request, _ Caller) (any, error) {
			c, err := do(r.Context(), r.PathValue("id"))
			return c.Summary, err
		})
	}
	s.forOperator("DELETE /api/conversations/{id}", func(r *http.Request, _ Caller) (any, error) { return struct{}{}, shelf.Delete(r.PathValue("id")) })

	s.forOperator("GET /api/models", func(*http.Request, Caller) (any, error) {
		models, err := aliases.List()
		shown := make([]any, len(models))
		for i, m := range models {
			hasKey := m.Key != ""
			m.Key = ""
			shown[i] = registry.Extend(m, registry.Fields{"hasKey": hasKey})
		}
		return registry.Fields{"models": shown}, err
	})
	s.forOperator("PUT /api/models/{alias}", func(r *http.Request, _ Caller) (any, error) {
		var m llm.Model
		if err := decode(r, &m); err != nil {
			return nil, err
		}
		m.Alias = r.PathValue("alias")
		return struct{}{}, aliases.Save(m)
	})
	s.forOperator("DELETE /api/models/{alias}", func(r *http.Request, _ Caller) (any, error) { return struct{}{}, aliases.Delete(r.PathValue("alias")) })
	s.Handle("GET /api/events", policy.Read, s.serveEvents)
}

// forOperator mounts a route that spends or shows what is the operator's own.
func (s *Server) forOperator(pattern string, handle func(*http.Request, Caller) (any, error)) {
	s.Handle(pattern, policy.Admin, func(w http.ResponseWriter, r *http.Request, who Caller) {
		if !who.Operator {
			respond.Error(w, http.StatusForbidden, "only the operator may use the agent and its models")
		} else if value, err := handle(r, who); err != nil {
			respond.Fault(w, err)
		} else {
			respond.JSON(w, http.StatusOK, value)
		}
	})
}

func (s *Server) order(r *http.Request, who Caller) (any, error) {
	var o agent.Order
	if err := decode(r, &o); err != nil {
		return nil, err
	} else if o.BaseURL != "" {
		return nil, fault.New(fault.InvalidInput, "give model, an alias, in place of baseUrl")
	}
	o.ID, o.Linger = cmp.Or(r.PathValue("id"), o.ID), true
	o.Sit = func(folder string) (*agent.Seat, error) {
		return &agent.Seat{Tools: s.Product.Registry, Client: s.Product.ConnectIn(folder, *who.Client.Access), Life: s.stopping}, nil
	}
	id, err := agent.In(s.settings.Home).Start(o)
	return registry.Fields{"id": id}, err
}

// A comment this often keeps a proxy from closing a quiet stream.
const heartbeat = 20 * time.Second

func (s *Server) serveEvents(w http.ResponseWriter, r *http.Request, who Caller) {
	changes := events.Watch(r.Context(), who.Client.Access.Home)
	w.Header().Set("Content-Type", "text/event-stream")
	for text := ": open\n\n"; ; {
		if _, err := fmt.Fprint(w, text); cmp.Or(err, http.NewResponseController(w).Flush()) != nil {
			return
		}
		select {
		case e, open := <-changes:
			if text = ""; !open {
				return
			} else if who.Operator || e.Topic != "conversations" {
				text = fmt.Sprintf("data: %s\n\n", registry.JSON(e))
			}
		case <-time.After(heartbeat):
			text = ":\n\n"
		case <-s.stopping.Done():
			return
		}
	}
}
