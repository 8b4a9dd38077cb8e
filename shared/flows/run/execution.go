package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/browsing/turn"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait"
)

const (
	// openWithin is one try at a browser of the run's own, which may need a new node.
	openWithin = 5 * time.Minute
	// retryAfter is the least time between two such tries.
	retryAfter = 30 * time.Second
	// cleanUpWithin is for the writes that end a process's part in a run.
	cleanUpWithin = 10 * time.Second
)

var (
	errTooLong = errors.New("the run has reached its limit")
	// errLater ends a try that failed before step 1, and may be made again.
	errLater = errors.New("the run will be tried again")
)

// execution is one process's part in a run.
type execution struct {
	*owner
	// plan is nil until it is read.
	plan *plan
	// levels has one for each frame, once the steps have begun. measured is how many entries there were when their size was last looked at.
	levels   []level
	measured int
	// foldedBefore is set if some had been left out by then.
	foldedBefore bool
	// turn is nil until the run is in its session's queue.
	turn *session.Turn
	// inRequest is set in the process that made the run, and inWorker in the worker.
	inRequest, inWorker bool
	// No step begins after pause, and a wait that has sent nothing stops then. That
	// leaves a step which has acted until by to finish.
	pause, by time.Time
	progress  func(string)
}

// advance takes the run as far as this process can, and leaves it ended or handed over.
func (x *execution) advance(ctx context.Context) {
	ctx = wait.RideOutages(ctx, x.by)
	work, done := x.keepLease(ctx)
	defer done()
	work, cancel := context.WithTimeoutCause(work, x.parts.Limits.MaxDuration-x.since(x.CreatedAt), errTooLong)
	defer cancel()

	err := x.proceed(work)
	if errors.Is(err, wait.ErrPaused) || errors.Is(err, errLater) {
		if err = x.handOver(ctx, errors.Is(err, errLater)); err == nil {
			return
		}
	}
	if errors.Is(err, errTaken) {
		x.drop()
		return
	}
	if err != nil {
		x.stopped(ctx, err)
	}
	x.finish(ctx)
}

// drop lets go of a run that is another process's.
func (x *execution) drop() {
	if x.turn != nil {
		x.turn.Drop()
	}
}

// proceed returns nil once the run has a verdict, and otherwise why it stopped.
func (x *execution) proceed(ctx context.Context) error {
	switch {
	case x.Verdict != "":
		return nil
	case x.dead():
		x.conclude(Interrupted, x.whyLapsed())
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !x.inRequest && !x.inWorker:
		x.conclude(Interrupted, "No worker took the run up. The operator should read the log of the worker function.")
		return nil
	case x.inRequest && x.OwnBrowser:
		return wait.ErrPaused
	}
	held, err := x.prepareThroughOutage(ctx)
	if err == nil && x.StartedAt.IsZero() {
		err = x.admitSteps(held)
	}
	switch {
	case err == nil:
		return x.stepsInTurn(ctx, held)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case x.StartedAt.IsZero() && x.now().Before(x.RetryUntil) && !fault.Is(err, fault.Invalid) && !fault.Is(err, fault.Forbidden) && (x.Profile == "" || !fault.Is(err, fault.NotFound)):
		x.Error = "Still trying to start: " + fault.From(err).Text
		return errLater
	}
	return err
}

// dead reports whether the last owner left the run where nobody can go on: in a
// step, or, in a run that 0.1.0 stored, with a plan that only it knew.
func (x *execution) dead() bool { return x.Acting || x.Plan == "" }

// prepare gets the plan, the browser and the turn, with whose loss its context ends.
func (x *execution) prepare(ctx context.Context) (_ context.Context, err error) {
	if x.plan == nil {
		if x.plan, err = x.readPlan(ctx, x.record); err != nil {
			return nil, err
		}
	}
	if x.Reservation == nil {
		if err := x.openBrowser(ctx); err != nil {
			return nil, err
		}
	}
	if x.turn, err = x.parts.Sessions.Queue(ctx, x.call(x.by), *x.Reservation); err != nil {
		return nil, err
	}
	if x.inWorker {
		left := time.Until(x.by)
		x.pause = x.by.Add(-min(3*x.Reservation.Longest+time.Minute, left*4/5))
	} else if time.Now().After(x.pause) {
		return nil, wait.ErrPaused
	}
	return x.turn.Await(ctx, x.pause, x.progress)
}

func (x *execution) openBrowser(ctx context.Context) error {
	request := session.OpenRequest{Settings: x.plan.Settings, Record: &x.plan.Record, Profile: x.Profile}
	if err := x.parts.Keys.Check(ctx, x.Caller.Grant); err != nil {
		return err
	}
	if x.Seed != "" {
		request.Seed, request.Profile = x.Seed, ""
	} else if x.Schedule != "" {
		var err error
		if request.Seed, err = x.parts.Schedules.SiteData(ctx, x.origin()); err != nil {
			return err
		}
	}
	call := x.parts.Shield(x.call(time.Now().Add(min(openWithin, time.Until(x.by)))))
	opened, err := x.parts.Sessions.Open(ctx, call, request)
	opened.Outcome = call.Shield.Scrubber().Result(opened.Outcome).(session.Outcome)
	if err != nil {
		return call.Shield.Scrubber().Error(err)
	}
	x.mergeNotices(opened.Outcome)
	reserved, err := x.parts.Sessions.Admit(ctx, call, x.Run)
	if err == nil {
		x.Reservation = &reserved
	}
	return err
}

// handOver leaves the run, with its entry in the queue, to the worker.
func (x *execution) handOver(ctx context.Context, later bool) error {
	ctx, cancel := context.WithTimeout(ctx, cleanUpWithin)
	defer cancel()
	if x.turn != nil {
		if err := x.turn.Park(ctx); err != nil {
			return err
		}
		x.Reservation.Parked, x.Reservation.Used = true, x.turn.Used()
	}
	if later {
		err := x.release(ctx, retryAfter)
		logFailure(ctx, x.record, "could not put a run off", err)
		return nil
	}
	// A release that was sent twice fails if the worker has claimed the run in between.
	// After any other failure it may still have been applied, so only the worker can
	// tell whether the run goes on.
	if err := x.release(ctx, claimWithin); !errors.Is(err, errTaken) {
		logFailure(ctx, x.record, "could not hand a run over", err)
		x.invoke(ctx, x.record)
	}
	return nil
}

// stopped gives the verdict on a run that something other than a step's failure ended.
func (x *execution) stopped(ctx context.Context, cause error) {
	switch {
	case errors.Is(cause, errCancelled):
		x.conclude(Cancelled, "The run was cancelled.")
	case errors.Is(cause, turn.ErrEnded):
		x.conclude(Cancelled, browserEnded)
	case errors.Is(cause, errTooLong):
		x.conclude(Failed, fmt.Sprintf("The run reached the server's limit of %.0f s (runs.max_duration).", x.parts.Limits.MaxDuration.Seconds()))
	case errors.Is(cause, turn.ErrLost):
		x.conclude(Interrupted, "The run lost its turn in the browser, because the server could not keep it in time.")
	case x.StartedAt.IsZero():
		logFailure(ctx, x.record, "a run could not start", cause)
		x.conclude(Failed, "No step was run. "+fault.From(cause).Text)
	default:
		logFailure(ctx, x.record, "a run was interrupted", cause)
		x.conclude(Interrupted, "The server could not record the run's progress, so it stopped.")
	}
}

const browserEnded = "The browser was ended, by end_browser or by an open_session that replaced it."

// conclude gives the verdict, and an entry to a step that it cuts off.
func (x *execution) conclude(verdict Status, why string) {
	if x.Current != nil {
		entry := Entry{Heading: *x.Current, Error: why + " This step was only waiting.", DurationMS: x.since(x.StepStartedAt).Milliseconds()}
		if x.Acting {
			entry.Error = why + " This step may have taken effect, and was not repeated."
		}
		x.Verdict, x.MayHaveActed = verdict, x.Acting
		x.add(entry)
		why = fmt.Sprintf("At step %d%s: %s", entry.N, entry.Where(), entry.Error)
	}
	x.Verdict, x.Error = verdict, why
}
