package emulator

import (
	"context"
	"log/slog"
	"time"

	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/wait"
)

// startScheduler connects the schedules to the worker, and runs their clock unless it is stopped.
func (e *Emulator) startScheduler(stopped bool, log *slog.Logger) {
	schedules := e.cloud.Schedules()
	schedules.DeliverTo(e.lambda.Function(topology.Worker).Enqueue)
	if stopped {
		return
	}
	// A timer stands still while the machine sleeps, so this one is short.
	e.onStop(wait.Go(context.Background(), func(ctx context.Context) {
		for wait.Sleep(ctx, time.Second) == nil {
			if err := schedules.Tick(time.Now()); err != nil {
				log.Warn("a schedule could not fire", "reason", err)
			}
		}
	}))
}
