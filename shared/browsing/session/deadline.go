package session

import (
	"context"
	"errors"
	"time"

	"selenium-flow/shared/api/registry"
)

var errOutOfTime = errors.New("the call's time is up")

// inTime ends the call's work early enough to clean up and still answer in time.
func inTime(ctx context.Context, call registry.Call, cleanup time.Duration) (context.Context, context.CancelFunc) {
	return context.WithDeadlineCause(ctx, before(call.AnswerBy, cleanup), errOutOfTime)
}

// sooner is for a step that must leave some of ctx's time to the next.
func sooner(ctx context.Context, spare time.Duration) (context.Context, context.CancelFunc) {
	deadline, _ := ctx.Deadline()
	return context.WithDeadlineCause(ctx, before(deadline, spare), errOutOfTime)
}

// before keeps spare back from a deadline, but never more than a quarter of the time.
func before(deadline time.Time, spare time.Duration) time.Time {
	return deadline.Add(-min(spare, time.Until(deadline)/4))
}

// afterwards is for cleaning up, which must go on when the work was cancelled,
// but not past the time to answer.
func afterwards(ctx context.Context, call registry.Call) (context.Context, context.CancelFunc) {
	limit := min(8*time.Second, time.Until(before(call.AnswerBy, 50*time.Millisecond)))
	return context.WithTimeoutCause(context.WithoutCancel(ctx), limit, errOutOfTime)
}
