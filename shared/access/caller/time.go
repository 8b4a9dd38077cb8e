package caller

import (
	"net/http"
	"strconv"
	"time"

	"selenium-flow/shared/fault"
)

// MaxAnswerWithin is the longest that a client may ask a call to take.
const MaxAnswerWithin = 840 * time.Second

// deadlineMargin is kept back from the function's own deadline, so that a call
// which ran out of time can still settle and say so.
const deadlineMargin = 10 * time.Second

var answerWithin = Option{"answer_within", []string{"Sf-Answer-Within"}}

// AnswerBy returns when a call that starts now must have answered: after the
// time that the request asks for, else after usual, and always before the
// deadline of the request's context.
func AnswerBy(r *http.Request, usual time.Duration) (time.Time, error) {
	within := usual
	if asked := answerWithin.Value(r); asked != "" {
		seconds, err := strconv.ParseFloat(asked, 64)
		if inRange := seconds >= 1 && seconds <= MaxAnswerWithin.Seconds(); err != nil || !inRange {
			return time.Time{}, fault.New(fault.Invalid,
				"Sf-Answer-Within and ?answer_within= take a number of seconds from 1 to %.0f. Correct the value or leave it out.", MaxAnswerWithin.Seconds())
		}
		within = time.Duration(seconds * float64(time.Second))
	}
	now := time.Now()
	if deadline, ok := r.Context().Deadline(); ok {
		left := deadline.Sub(now)
		within = min(within, left-min(deadlineMargin, left/2))
	}
	return now.Add(within), nil
}
