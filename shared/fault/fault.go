// Package fault is the one error type that reaches a caller, and the one table
// from its kinds to HTTP statuses. Any other error is masked.
package fault

import (
	"errors"
	"net/http"
	"time"
)

// Kind says whose problem an error is and whether a retry can help.
type Kind int

// The zero Kind is Internal, so an error that nobody classified is a 500.
const (
	Internal Kind = iota
	Invalid
	Unauthorized
	Forbidden
	NotFound
	WrongMethod
	CutShort
	Conflict
	TooLarge
	Busy
	Unavailable
)

var statuses = map[Kind]int{
	Internal:     http.StatusInternalServerError,
	Invalid:      http.StatusBadRequest,
	Unauthorized: http.StatusUnauthorized,
	Forbidden:    http.StatusForbidden,
	NotFound:     http.StatusNotFound,
	WrongMethod:  http.StatusMethodNotAllowed,
	// Not 408: browsers and HTTP libraries repeat a 408 on their own, and a call
	// that was cut short may already have acted.
	CutShort:    http.StatusBadRequest,
	Conflict:    http.StatusConflict,
	TooLarge:    http.StatusRequestEntityTooLarge,
	Busy:        http.StatusTooManyRequests,
	Unavailable: http.StatusServiceUnavailable,
}

// Status is the HTTP status of the kind.
func (k Kind) Status() int { return statuses[k] }

// Error is a failure with a text that is fit for the caller.
type Error struct {
	Kind Kind
	// Text names the cause and the next step.
	Text string
	// RetryAfter is how long to hold off; zero gives no advice.
	RetryAfter time.Duration
	// Schedules names, as workspace/name, those that a refused change would have broken.
	Schedules []string
	// Cause is for errors.Is and the log. It never reaches the caller.
	Cause error

	// phrase is Text, in its parts.
	phrase Phrase
}

// New makes an Error whose text is formatted as by Phrasef.
func New(kind Kind, format string, args ...any) *Error {
	phrase := Phrasef(format, args...)
	return &Error{Kind: kind, Text: phrase.String(), phrase: phrase}
}

// Because returns a copy of e that records its cause.
func (e *Error) Because(cause error) *Error {
	with := *e
	with.Cause = cause
	return &with
}

func (e *Error) Error() string { return e.Text }
func (e *Error) Unwrap() error { return e.Cause }

// From returns the Error in err's chain, or a generic one that hides err.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return New(Internal, "The server failed unexpectedly. Check the page before you repeat the call; the server's log has the cause.").Because(err)
}

// Is reports whether err would reach the caller as the given kind.
func Is(err error, kind Kind) bool { return err != nil && From(err).Kind == kind }

// Append returns err with a further sentence for the caller, formatted as by Phrasef.
func Append(err error, format string, args ...any) error {
	longer := *From(err)
	longer.phrase = Phrasef("%s %s", From(err), Phrasef(format, args...))
	longer.Text = longer.phrase.String()
	return &longer
}
