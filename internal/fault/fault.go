package fault

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Code names a kind of failure. Codes are part of the public interface.
type Code string

// The codes. docs/faults.md says when each is given.
const (
	InvalidInput          Code = "invalid_input"
	InvalidOrigin         Code = "invalid_origin"
	NoTab                 Code = "no_tab"
	NoTask                Code = "no_task"
	NoMatch               Code = "no_match"
	Ambiguous             Code = "ambiguous"
	StaleRef              Code = "stale_ref"
	NotActionable         Code = "not_actionable"
	ValueRejected         Code = "value_rejected"
	DialogOpen            Code = "dialog_open"
	Timeout               Code = "timeout"
	NavigationFailed      Code = "navigation_failed"
	ScriptError           Code = "script_error"
	AssertionFailed       Code = "assertion_failed"
	BlockedOrigin         Code = "blocked_origin"
	NeedsPermission       Code = "needs_permission"
	NeedsHuman            Code = "needs_human"
	BreakerOpen           Code = "breaker_open"
	RateLimited           Code = "rate_limited"
	TooLarge              Code = "too_large"
	TabCrashed            Code = "tab_crashed"
	BrowserLost           Code = "browser_lost"
	ExtensionDisconnected Code = "extension_disconnected"
	ModelFailed           Code = "model_failed"
	Unsupported           Code = "unsupported"
	Cancelled             Code = "cancelled"
	Interrupted           Code = "interrupted"
	Internal              Code = "internal"
)

// Fault says what went wrong and what the caller can do about it. It is never
// changed once made, so it may be shared; the methods return copies.
type Fault struct {
	Code    Code   `json:"error"`
	Message string `json:"message"`
	Next    string `json:"next,omitempty"`
	// Evidence, such as candidates, sits beside the three keys above in JSON.
	Evidence map[string]any `json:",embed"`
	// Kind narrows the code for our own use: an obstacle, a script's error class or Chrome's net::ERR name.
	Kind string `json:"-"`

	cause error
}

// New formats a fault as fmt.Errorf would, so %w keeps a cause.
func New(code Code, format string, args ...any) *Fault {
	err := fmt.Errorf(format, args...)
	return &Fault{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

// Then sets what the caller should do next.
func (f Fault) Then(format string, args ...any) *Fault {
	f.Next = fmt.Sprintf(format, args...)
	return &f
}

// Of sets the kind.
func (f Fault) Of(kind string) *Fault {
	f.Kind = kind
	return &f
}

// With adds evidence under key.
func (f Fault) With(key string, value any) *Fault {
	evidence := map[string]any{}
	maps.Copy(evidence, f.Evidence)
	evidence[key] = value
	f.Evidence = evidence
	return &f
}

// Reworded formats a new message and keeps the rest.
func (f Fault) Reworded(format string, args ...any) *Fault {
	f.Message = fmt.Sprintf(format, args...)
	return &f
}

// CausedBy marks the fault for errors.Is.
func (f Fault) CausedBy(cause error) *Fault {
	f.cause = cause
	return &f
}

func (f *Fault) Error() string {
	if f.Next == "" {
		return fmt.Sprintf("%s: %s", f.Code, f.Message)
	}
	return fmt.Sprintf("%s: %s. Next: %s", f.Code, f.Message, f.Next)
}

func (f *Fault) Unwrap() error { return f.cause }

// From turns any error into a fault; nil stays nil.
func From(err error) *Fault {
	if err == nil {
		return nil
	}
	if f, ok := errors.AsType[*Fault](err); ok {
		return f
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return New(Timeout, "the call ran out of time").Then("read the page to see how far it got")
	case errors.Is(err, context.Canceled):
		return New(Cancelled, "the call was cancelled")
	}
	return New(Internal, "%w", err)
}

// Is reports whether err is a fault with one of the codes.
func Is(err error, codes ...Code) bool {
	return err != nil && slices.Contains(codes, From(err).Code)
}
