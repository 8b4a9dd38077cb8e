package wait

import (
	"context"
	"time"
)

// OutageLimit is how long work that rides out an outage waits for its end.
const OutageLimit = 30 * time.Second

type outageKey struct{}

// RideOutages makes the work under ctx wait for a service that is down, but not past until. Other work fails at once.
func RideOutages(ctx context.Context, until time.Time) context.Context {
	return context.WithValue(ctx, outageKey{}, until)
}

// FailAtOnce undoes RideOutages, for a loop that soon tries again anyway.
func FailAtOnce(ctx context.Context) context.Context { return RideOutages(ctx, time.Time{}) }

// Outage paces the tries of one piece of work. The zero value is ready.
type Outage struct{ began time.Time }

// Again follows a try that met an outage. It reports whether to try again, and if so has paused first.
func (o *Outage) Again(ctx context.Context) bool {
	if o.began.IsZero() {
		o.began = time.Now()
	}
	until, _ := ctx.Value(outageKey{}).(time.Time)
	lasted := time.Since(o.began)
	pause := min(50*time.Millisecond+lasted/4, time.Second)
	return lasted < OutageLimit && time.Until(until) > pause && Sleep(ctx, pause) == nil
}
