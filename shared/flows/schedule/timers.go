package schedule

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/aws-sdk-go-v2/service/scheduler/types"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/diskfault"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/when"
)

// attemptTimeout is longer than the table's, because Scheduler tries the role before it answers.
const attemptTimeout = 5 * time.Second

// TimerConfig is where timers are made, and what they invoke.
type TimerConfig struct {
	Group, Role, Worker string
	// MaxDelay is how late a firing may arrive there and still run.
	MaxDelay time.Duration
}

// Timers makes and removes EventBridge Scheduler's schedules.
type Timers struct {
	TimerConfig
	client func() *scheduler.Client
}

// NewTimers builds its client when it is first needed.
func NewTimers(cloud aws.Config, config TimerConfig) *Timers {
	return &Timers{config, sync.OnceValue(func() *scheduler.Client {
		cloud.HTTPClient = awshttp.NewBuildableClient().WithTimeout(attemptTimeout)
		return scheduler.NewFromConfig(cloud)
	})}
}

// Event is what a timer sends the worker.
type Event struct {
	Firing *Firing `json:"firing"`
}

// Firing says which timer fired, and for what time.
type Firing struct {
	Workspace string      `json:"workspace"`
	Schedule  string      `json:"schedule"`
	Timer     store.Timer `json:"timer"`
	// At is in RFC 3339, and the same at every delivery.
	At string `json:"at"`
}

// newTimer has a name that was never used, within Scheduler's 64 characters.
func newTimer(record store.Schedule, now time.Time) store.Timer {
	return store.Timer{Name: fmt.Sprintf("%.20s.%.20s.%.20s", record.Workspace, record.Name, rand.Text()), Made: now.UnixMilli()}
}

// ensure makes a timer unless it is there or has nothing left to fire. A timer is never changed.
func (t *Timers) ensure(ctx context.Context, record store.Schedule, timer store.Timer, rule when.Rule, now time.Time) error {
	next, fires := rule.Next(now)
	if timer.Name == "" || !fires {
		return nil
	}
	// Scheduler finds its placeholder only if the brackets are not escaped.
	input, err := registry.Encode(Event{&Firing{record.Workspace, record.Name, timer, "<aws.scheduler.scheduled-time>"}})
	if err != nil {
		return err
	}
	in := &scheduler.CreateScheduleInput{
		GroupName: &t.Group, Name: &timer.Name,
		ScheduleExpression: &rule.Expression, ScheduleExpressionTimezone: new(rule.Zone.String()),
		FlexibleTimeWindow:    &types.FlexibleTimeWindow{Mode: types.FlexibleTimeWindowModeOff},
		ActionAfterCompletion: types.ActionAfterCompletionDelete,
		Target:                &types.Target{Arn: &t.Worker, RoleArn: &t.Role, Input: new(string(input))},
	}
	if rule.Every > 0 {
		in.StartDate = &next
	}
	_, err = t.client().CreateSchedule(ctx, in)
	if _, exists := errors.AsType[*types.ConflictException](err); exists || err == nil {
		return nil
	}
	return diskfault.Or(err, fault.New(fault.Unavailable,
		"The server's scheduler (EventBridge Scheduler) did not take the schedule, so nothing was changed. Try again shortly; the server's log has the cause.").Because(err))
}

// remove need not succeed: a timer that is left starts nothing, and is removed when it next fires.
func (t *Timers) remove(ctx context.Context, timer store.Timer) {
	if timer.Name == "" {
		return
	}
	_, err := t.client().DeleteSchedule(ctx, &scheduler.DeleteScheduleInput{GroupName: &t.Group, Name: &timer.Name})
	if _, gone := errors.AsType[*types.ResourceNotFoundException](err); err != nil && !gone {
		slog.WarnContext(ctx, "an unused timer is left", "trace", fault.Trace(err))
	}
}
