package service

import (
	"encoding/json/jsontext"

	"github.com/openchrome/openchrome/internal/consent"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/service/link"
)

// message passes between `serve` and the service. One field beside ID is set, or none to say that the service is ready.
type message struct {
	ID       int64     `json:"id"`
	Call     *call     `json:"call,omitzero"`
	Cancel   bool      `json:"cancel,omitzero"`
	Progress *progress `json:"progress,omitzero"`
	Reply    *reply    `json:"reply,omitzero"`
	// Left says that the client on stdio has gone.
	Left bool `json:"left,omitzero"`
	// Failure is why the service cannot start, or go on with, the `serve`.
	Failure string `json:"failure,omitzero"`
}

type call struct {
	Tool string `json:"tool"`
	// Args are bytes, as judging them is the registry's job.
	Args          []byte           `json:"args"`
	WantsProgress bool             `json:"wantsProgress,omitzero"`
	CanAsk        bool             `json:"canAsk,omitzero"`
	Answer        *registry.Answer `json:"answer,omitzero"`
}

type progress struct {
	Done    int    `json:"done"`
	Total   int    `json:"total"`
	Message string `json:"message"`
}

type reply struct {
	Line     jsontext.Value    `json:"line"`
	Failed   bool              `json:"failed,omitzero"`
	View     string            `json:"view,omitzero"`
	Images   []registry.Image  `json:"images,omitzero"`
	Hint     string            `json:"hint,omitzero"`
	Question *consent.Question `json:"question,omitzero"`
	// TabsOpened lets the client keep its tab ids apart from those of a later service.
	TabsOpened int64 `json:"tabsOpened"`
}

func (m message) send(wire *link.Wire) error { return wire.Send(link.Message, registry.JSON(m)) }

func packed(r registry.Reply, tabsOpened int64) *reply {
	return &reply{r.Line(), r.Fault != nil, r.View, r.Images, r.Hint, r.Question, tabsOpened}
}

func (r *reply) unpacked() registry.Reply {
	whole := registry.Reply{Data: r.Line, View: r.View, Images: r.Images, Hint: r.Hint, Question: r.Question}
	if !r.Failed {
		return whole
	}
	whole.Fault = &fault.Fault{}
	_ = registry.Unmarshal(r.Line, whole.Fault)
	// Decoding has lost the order of the evidence's keys, and the digits of long numbers.
	for key, value := range registry.Members(r.Line) {
		if _, isEvidence := whole.Fault.Evidence[key]; isEvidence {
			whole.Fault.Evidence[key] = value
		}
	}
	return whole
}
