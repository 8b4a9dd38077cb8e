package schedule

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/wait"
)

const (
	// retryFor is how long after its time a firing may still reach step 1.
	retryFor = 15 * time.Minute
	// A save lasts no longer than a function, so a timer this old will never be named.
	abandonedAfter = 15 * time.Minute
	// startsWithin is how long a firing that was let run may have no run on record.
	startsWithin = 30 * time.Second
)

// firing is one occasion to run a schedule.
type firing struct {
	// key makes it one run, however often it is started.
	key    string
	at     time.Time
	missed bool
}

// firingAt leaves the timer out of the key, so that an old and a new one cannot both run a time.
func firingAt(schedule string, at time.Time) firing {
	return firing{key: fmt.Sprintf("schedule %s at %d", schedule, at.Unix()), at: at}
}

// firingNow keeps the idempotency keys of one owner's schedule from those of the next of its name.
func (s *Service) firingNow(record store.Schedule, idempotencyKey string) firing {
	return firing{key: fmt.Sprintf("schedule %s now%s %s", record.Name, record.Plan.Rights().ID, cmp.Or(idempotencyKey, rand.Text())), at: s.parts.Now()}
}

// Fire is the worker's answer to a timer. It waits out a store that is not answering.
func (s *Service) Fire(ctx context.Context, event Firing) error {
	at, err := time.Parse(time.RFC3339, event.At)
	if err != nil {
		return fmt.Errorf("read a firing's time: %w", err)
	}
	f := firingAt(event.Schedule, at)
	f.missed = s.since(at) > s.parts.Timers.MaxDelay
	for pause := time.Second; ; pause = min(2*pause, time.Minute) {
		err := s.fire(ctx, event, f)
		if !fault.Is(err, fault.Unavailable) || s.since(at) > retryFor {
			return err
		}
		if wait.Sleep(ctx, pause) != nil {
			return err
		}
	}
}

func (s *Service) fire(ctx context.Context, event Firing, f firing) error {
	record, err := s.parts.Store.Schedule(ctx, event.Workspace, event.Schedule)
	switch {
	case err != nil:
	case record.Plan.Timer == event.Timer:
		_, err = s.start(ctx, record, f)
	case f.at.Sub(time.UnixMilli(event.Timer.Made)) > abandonedAfter:
		s.parts.Timers.remove(ctx, event.Timer)
	}
	return err
}

// RunNow fires a schedule at once, paused or not. Calls with one idempotency key are one firing.
func (s *Service) RunNow(ctx context.Context, by caller.Caller, name string) (run.Summary, error) {
	record, err := s.existing(ctx, by.Workspace, name)
	if err == nil && !by.Rights().ActsFor(record.Plan.Rights()) {
		err = fault.New(fault.Forbidden, "That schedule runs with the rights of %s, and a credential may fire only the schedules that it saved. Use run_flow.", record.Plan.Rights())
	}
	if err != nil {
		return run.Summary{}, err
	}
	return s.start(ctx, record, s.firingNow(record, by.IdempotencyKey))
}

// Again fires the schedule of an earlier run, so that the new one has its site data and
// reaches its webhook. It is false if that schedule is gone, or now runs another flow.
func (s *Service) Again(ctx context.Context, by caller.Caller, earlier run.Card) (_ run.Summary, fired bool, err error) {
	record, err := s.firedBy(ctx, earlier.Origin)
	if d, _ := definitionOf(record.Plan); err != nil || d.Flow != earlier.Flow {
		return run.Summary{}, false, err
	}
	summary, err := s.start(ctx, record, s.firingNow(record, by.IdempotencyKey))
	return summary, true, err
}

// start gives a firing its one run, and makes that the schedule's last.
func (s *Service) start(ctx context.Context, record store.Schedule, f firing) (run.Summary, error) {
	summary, found, err := s.runs.Find(ctx, record.Workspace, f.key)
	if err == nil && !found {
		summary, err = s.newRun(ctx, record, f)
	}
	if err != nil {
		return summary, err
	}
	return summary, s.parts.Store.NoteRun(ctx, record, summary.Run, summary.ScheduledFor)
}

func (s *Service) newRun(ctx context.Context, record store.Schedule, f firing) (run.Summary, error) {
	d, err := definitionOf(record.Plan)
	if err != nil {
		return run.Summary{}, err
	}
	request := run.Firing{
		Workspace: record.Workspace, Flow: d.Flow, Key: f.key, Schedule: record.Name, ScheduledFor: f.at.UTC(),
		Settings: d.browser(), Record: d.Record, Profile: d.Profile, Owner: record.Plan.Owner, Grant: record.Plan.Grant, Approved: record.Plan.Approved, RetryUntil: f.at.Add(retryFor),
		KeepFiles: d.KeepFiles, Task: d.Task, Repairs: d.Repair && len(s.parts.Overrides.Known().Assistant.Models) > 0,
	}
	if d.KeepRows {
		request.RowsFile = record.Name + f.at.In(d.rule.Zone).Format("-2006-01-02-1504")
	}
	if request.Params, err = d.paramsAt(f.at); err != nil {
		return run.Summary{}, err
	}
	if f.missed && s.parts.Timers.MaxDelay >= retryFor {
		// Where nothing sleeps, only an outage makes a firing this late, and that is worth an alert.
		return s.runs.Record(ctx, request, run.Failed, "It could not start within 15 minutes of its time. POST /schedules/{name}/runs makes up for it.")
	}
	if f.missed {
		return s.runs.Record(ctx, request, run.Skipped, "Its time was missed: the server was asleep, off or overloaded. POST /schedules/{name}/runs makes up for it.")
	}
	switch free, err := s.claimFiring(ctx, record, f.key); {
	case err != nil:
		return run.Summary{}, err
	case !free:
		return s.runs.Record(ctx, request, run.Skipped, "The schedule's last run was still going. If that happens often, have it fire less often.")
	}
	return s.runs.Fire(ctx, request)
}

// claimFiring lets one firing of a schedule run at a time.
func (s *Service) claimFiring(ctx context.Context, record store.Schedule, key string) (bool, error) {
	if record.Going != "" && record.Going != key {
		last, found, err := s.runs.Find(ctx, record.Workspace, record.Going)
		if err == nil && found && !last.Status.Final() {
			last, err = s.runs.Peek(ctx, nil, record.Workspace, last.Run)
		}
		if err != nil || found && !last.Status.Final() || !found && s.since(time.UnixMilli(record.GoingSince)) < startsWithin {
			return false, err
		}
	}
	return s.parts.Store.ClaimFiring(ctx, record, key)
}
