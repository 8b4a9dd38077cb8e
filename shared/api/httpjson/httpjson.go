// Package httpjson writes JSON answers, and the one shape that an error has.
package httpjson

import (
	"encoding/json"
	"math"
	"net/http"
	"strconv"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
)

// Failure is the body of every error.
type Failure struct {
	Error     string   `json:"error" doc:"The cause, and what to do next."`
	Schedules []string `json:"schedules,omitempty" doc:"Those that the change would break, as workspace/name."`
}

// Begin sends the status and headers of a JSON answer.
func Begin(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
}

// Write sends a whole answer. A client that has left is nobody's to tell, so a
// failed write is not reported.
func Write(w http.ResponseWriter, status int, body json.RawMessage) {
	Begin(w, status)
	_, _ = w.Write(append(body, '\n'))
}

// Fail sends err with its status. An error that is not a fault is masked.
func Fail(w http.ResponseWriter, err error) {
	failure := fault.From(err)
	if failure.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(failure.RetryAfter.Seconds()))))
	}
	if failure.Kind == fault.Unauthorized && w.Header().Get("WWW-Authenticate") == "" {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	Write(w, failure.Kind.Status(), FailureBody(failure))
}

// FailureBody is err as a Failure.
func FailureBody(err error) json.RawMessage {
	failure := fault.From(err)
	body, _ := registry.Encode(Failure{failure.Text, failure.Schedules})
	return body
}
