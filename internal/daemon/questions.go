package daemon

import (
	"encoding/json/v2"
	"net/http"
	"slices"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/internal/consent"
	"github.com/openchrome/openchrome/internal/respond"
)

// questionsFor are those of the sessions. Only the operator, whose browser it is, sees or answers any.
func (s *Server) questionsFor(who Caller, sessions []*actors.Session) []consent.Question {
	if !who.Operator {
		return nil
	}
	open, _ := s.Product.Desk.Show()
	return slices.DeleteFunc(open, func(q consent.Question) bool {
		return !slices.ContainsFunc(sessions, func(session *actors.Session) bool { return session.ID() == q.Session })
	})
}

func (s *Server) answerQuestion(w http.ResponseWriter, r *http.Request, who Caller) {
	var answer struct {
		Choice *int `json:"choice"`
	}
	switch err := json.UnmarshalRead(r.Body, &answer); {
	case !who.Operator:
		respond.Error(w, http.StatusForbidden, "only the operator answers for their browser")
	case err != nil || answer.Choice == nil:
		respond.Error(w, http.StatusBadRequest, `the body must be {"choice": N}, with an index of the choices or -1 for no`)
	case !s.Product.Desk.Answer(r.PathValue("question"), *answer.Choice):
		respond.Error(w, http.StatusNotFound, "that question is not open, or has no such choice")
	default:
		w.WriteHeader(http.StatusNoContent)
	}
}
