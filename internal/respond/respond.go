// Package respond writes the HTTP replies that are not MCP's: JSON, and errors as {"error": text}.
package respond

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
)

// JSON answers with a value.
func JSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(registry.JSON(value), '\n'))
}

// Error answers with a message.
func Error(w http.ResponseWriter, status int, format string, args ...any) {
	JSON(w, status, registry.Fields{"error": fmt.Sprintf(format, args...)})
}

// Fault answers with an error from the tree, under the status that is nearest to its code.
func Fault(w http.ResponseWriter, err error) {
	f := fault.From(err)
	Error(w, Status(f), "%s", f.Message)
}

// Status is the one that is nearest to a fault's code.
func Status(f *fault.Fault) int {
	status := http.StatusServiceUnavailable
	switch f.Code {
	case fault.InvalidInput:
		status = http.StatusBadRequest
	case fault.NeedsPermission:
		status = http.StatusForbidden
	case fault.NoTab, fault.NoMatch:
		status = http.StatusNotFound
	case fault.NotActionable:
		status = http.StatusConflict
	case fault.Internal:
		status = http.StatusInternalServerError
	}
	return status
}

// Unread answers a request whose body could not be read.
func Unread(w http.ResponseWriter, err error) {
	w.Header().Set("Connection", "close") // or net/http would first wait for the rest
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		Error(w, http.StatusRequestEntityTooLarge, "the body is over the limit of %d bytes (--max-request-bytes)", tooLarge.Limit)
	} else if errors.Is(err, os.ErrDeadlineExceeded) {
		Error(w, http.StatusRequestTimeout, "the body did not arrive in time (--http-body-timeout)")
	} else {
		Error(w, http.StatusBadRequest, "the body could not be read: %v", err)
	}
}

// RetryAfter sets that header, in whole seconds and never too early.
func RetryAfter(w http.ResponseWriter, wait time.Duration) {
	w.Header().Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil(wait.Seconds())))))
}
