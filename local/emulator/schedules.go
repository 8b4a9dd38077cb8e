package emulator

import (
	"log/slog"
	"time"

	"selenium-flow/shared/config/topology"
)

// startScheduler connects the schedules to the worker, and runs their clock unless it is stopped.
func (e *Emulator) startScheduler(stopped bool, log *slog.Logger) {
	schedules := e.cloud.Schedules()
	schedules.DeliverTo(e.lambda.Function(topology.Worker).Enqueue)
	if stopped {
		return
	}
	stop := make(chan struct{})
	e.onClose(func() error {
		stop <- struct{}{}
		return nil
	})
	go func() {
		// A timer stands still while the machine sleeps, so this one is short.
		for ticks := time.Tick(time.Second); ; {
			select {
			case <-stop:
				return
			case <-ticks:
				if err := schedules.Tick(time.Now()); err != nil {
					log.Warn("a schedule could not fire", "reason", err)
				}
			}
		}
	}()
}
