package emulator

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/local/emulator/lambda"
	"selenium-flow/shared/config/topology"
)

// expireEvery is how often items and objects past their time are deleted.
const expireEvery = time.Hour

// startClock invokes each scheduled function now and then at its rate, and deletes
// what has expired.
func (e *Emulator) startClock(log *slog.Logger) {
	ctx, stop := context.WithCancel(context.Background())
	e.onStop(stop)
	repeat := func(every time.Duration, what string, work func() error) {
		for ticks := time.Tick(every); ctx.Err() == nil; {
			if err := work(); err != nil && ctx.Err() == nil {
				log.Warn("scheduled work failed", "work", what, "reason", err)
			}
			select {
			case <-ticks:
			case <-ctx.Done():
			}
		}
	}
	for _, function := range topology.Functions("") {
		if function.Every > 0 {
			go repeat(function.Every, function.Name, func() error { return e.Trigger(function.Name) })
		}
	}
	go repeat(expireEvery, "expiry", func() error { return e.Expire(ctx, time.Now()) })
}

// Expire deletes the items and objects that AWS would have by that time.
func (e *Emulator) Expire(ctx context.Context, now time.Time) error {
	days := map[string]int{}
	for _, folder := range topology.Folders() {
		if life := folder.Days(e.settings); life > 0 {
			days[folder.Name+"/"] = life
		}
	}
	return e.cloud.Expire(ctx, now, days)
}

// Trigger invokes a function as its schedule does, and waits for it.
func (e *Emulator) Trigger(function string) error {
	event, err := json.Marshal(events.EventBridgeEvent{
		Version: "0", Source: "aws.events", DetailType: "Scheduled Event",
		AccountID: cloud.Account, Region: cloud.Region, Time: time.Now().UTC(), Detail: json.RawMessage("{}"),
	})
	if err != nil {
		return err
	}
	return lambda.Await(e.lambda.Function(function), event)
}
