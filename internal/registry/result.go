package registry

import (
	"bytes"
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strings"

	"github.com/openchrome/openchrome/internal/consent"
	"github.com/openchrome/openchrome/internal/fault"
)

// Result is what a tool returns.
type Result struct {
	// Data is the reply's first line: a struct, a map or Fields. Nil gives {}.
	Data any
	// View is page text or a list of changes, which follows unescaped.
	View   string
	Images []Image
	// Value is what a step's saveAs keeps. If nil, that is View or else Data.
	Value any
}

// Fields is Data for which a struct is not worth declaring.
type Fields = map[string]any

// Image is an encoded picture.
type Image struct {
	MIME string
	Data []byte
}

// Reply is how a call ended.
type Reply struct {
	Result
	Fault *fault.Fault
	// Asides are things that happened beside the call. They join the first line, of a failure too.
	Asides Fields
	// Hint is advice for a client, which comes last.
	Hint string
	// Question is for the client to put to its user. The call is then made again, with their answer.
	Question *consent.Question
}

// Line is the reply's first block: one line of compact JSON.
func (r Reply) Line() jsontext.Value {
	body := r.Data
	if r.Fault != nil {
		body = r.Fault
	}
	return Extend(body, r.Asides)
}

// Extend encodes an object, which may be nil, with more keys at its end.
func Extend(object any, more Fields) jsontext.Value {
	line := JSON(object)
	switch {
	case line.Kind() == 'n' || string(line) == "{}":
		return JSON(more)
	case len(more) == 0:
		return line
	}
	return bytes.Join([][]byte{line[:len(line)-1], JSON(more)[1:]}, []byte(","))
}

// Saved is the tool's value, as a step's saveAs keeps it.
func (r Reply) Saved() jsontext.Value {
	switch {
	case r.Value != nil:
		return JSON(r.Value)
	case r.View != "":
		return JSON(r.View)
	}
	return r.Line()
}

// Text is View as well-formed Unicode.
func (r Reply) Text() string { return strings.ToValidUTF8(r.View, "\uFFFD") }

// Pages and users produce broken Unicode, which becomes U+FFFD.
var jsonOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.Deterministic(true), jsonv1.FormatDurationAsNano(true))

// JSON encodes a value of ours. One that cannot be encoded is a bug, and says so in its place.
func JSON(value any) jsontext.Value {
	raw, err := json.Marshal(value, jsonOptions)
	if err != nil {
		return JSON(fault.From(err))
	}
	return raw
}

// Unmarshal decodes JSON.
func Unmarshal(raw []byte, into any) error { return json.Unmarshal(raw, into, jsonOptions) }
