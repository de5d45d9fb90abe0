package plan

import (
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
)

// Outcome is what running a plan found, whether or not it reached its end.
type Outcome struct {
	// Saved holds the values that steps were asked to keep.
	Saved Variables
	// Last is the reply of the last tool that succeeded. LastKept is set if its value is in Saved.
	Last     registry.Reply
	LastKept bool
	// Executed counts the tool calls made, and Handled the failures that a handler took.
	Executed, Handled int
	Fault             *fault.Fault
	Duration          time.Duration

	// recent are the last calls, and notable the last of those that the caller would want to hear of.
	recent, notable []Trace
	notables        int
}

// Trace is one tool call of a plan.
type Trace struct {
	Step   string         `json:"step"`
	Tool   string         `json:"tool"`
	Result jsontext.Value `json:"result,omitzero"`
	Cut    string         `json:"cut,omitempty"`
}

const (
	longestTrail = 20
	longestTrace = 600
)

// Value is what a job that ran the plan returns: the saved values or, if it saves none, the last step's.
func (o Outcome) Value() jsontext.Value {
	switch shown := o.Shown(); {
	case len(shown) > 0:
		return registry.JSON(shown)
	case o.Fault != nil || o.Executed == 0:
		return nil
	}
	return o.Last.Saved()
}

// Shown is Saved without the names that start with _, which are for later steps alone.
func (o Outcome) Shown() Variables {
	shown := maps.Clone(o.Saved)
	maps.DeleteFunc(shown, func(name string, _ jsontext.Value) bool { return strings.HasPrefix(name, "_") })
	return shown
}

// Trail is the calls worth showing, and how many earlier ones of that kind it leaves out.
// After a failure that is every call, as the caller must know what has been done.
func (o Outcome) Trail() (trail []Trace, earlier int) {
	if o.Fault != nil {
		return o.recent, o.Executed - len(o.recent)
	}
	return o.notable, o.notables - len(o.notable)
}

func (o *Outcome) trace(s Step, at string, spec registry.Spec, reply registry.Reply) {
	t, line := Trace{Step: at, Tool: s.Tool}, reply.Line()
	acted := spec.Acts || spec.Leaves
	notable := reply.Fault != nil || len(reply.Asides) > 0 || acted && !isRoutine(line) || !acted && !s.keepsValue()
	switch {
	case reply.Fault != nil:
		t.Result = registry.JSON(fault.New(reply.Fault.Code, "%.300s", reply.Fault.Message))
	case acted, !s.keepsValue() && len(line) <= longestTrace:
		t.Result = line
	case len(reply.Asides) > 0:
		t.Result = registry.JSON(reply.Asides)
	}
	if size := max(len(line), len(reply.View)); !acted && !s.keepsValue() && reply.Fault == nil && (t.Result == nil || reply.View != "") {
		t.Cut = fmt.Sprintf("%d bytes; saveAs would keep them", size)
	}
	o.recent = pushed(o.recent, t)
	if notable {
		o.notable, o.notables = pushed(o.notable, t), o.notables+1
	}
}

func pushed(trail []Trace, t Trace) []Trace {
	return append(trail[max(0, len(trail)+1-longestTrail):], t)
}

var routineKeys = []string{"hit", "filled", "url", "title", "tabId", "cursor", "focus"}

// isRoutine is true of the reply of an action or a load that went as expected.
func isRoutine(line jsontext.Value) bool {
	for key, value := range registry.Members(line) {
		routine := slices.Contains(routineKeys, key) || key == "outcome" && asText(value) == "SUCCESS" || key == "status" && string(value) < "400"
		if !routine {
			return false
		}
	}
	return true
}

// Withdraw takes the last call out of the trail, for a caller that shows its reply in full.
func (o *Outcome) Withdraw() {
	if n := len(o.notable); n > 0 && o.notable[n-1].Step == o.recent[len(o.recent)-1].Step {
		o.notable, o.notables = o.notable[:n-1], o.notables-1
	}
}
