package run

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/wait"
)

// FollowUpFor is how long after a run's end its follow-up is tried.
const FollowUpFor = 24 * time.Hour

// finish frees the browser of a run that has its verdict, and makes that its status.
func (x *execution) finish(ctx context.Context) {
	if x.OwnBrowser {
		// Ending the browser takes time, and a process that died then would lose the verdict.
		err := x.save(ctx)
		logFailure(ctx, x.record, "could not store a run's verdict", err)
		if errors.Is(err, errTaken) {
			x.drop()
			return
		}
	}
	var offering sync.WaitGroup
	offers := x.FlowsNotice
	if !x.OwnBrowser && !x.URLRedacted && x.URL != "" {
		offering.Go(func() { offers = x.parts.Sessions.FlowsAt(ctx, x.item.Workspace, x.URL) })
		if x.turn != nil {
			x.NotesNotice = x.turn.NotesOnArrival(ctx)
		}
	}
	x.leaveSession(ctx)
	offering.Wait()
	x.FlowsNotice = offers
	if x.OwnBrowser {
		counted := len(x.FilesOmitted)
		x.keepDownloads(ctx)
		x.keepFiles(ctx)
		x.keepRows(ctx)
		x.keepSiteData(ctx)
		x.Warnings += len(x.FilesOmitted) - counted
		logFailure(ctx, x.record, "could not store what became of a run's downloads", x.save(ctx))
		x.endBrowser(ctx)
	}
	x.Status, x.Verdict, x.EndedAt = x.Verdict, "", x.now()
	slog.InfoContext(ctx, "run", "workspace", x.item.Workspace, "run", x.Run, "trigger", x.Trigger, "result", string(x.Status),
		"steps", x.StepsRun, "steps_failed", x.StepsFailed, "duration_ms", x.EndedAt.Sub(x.CreatedAt).Milliseconds())
	if !x.inWorker {
		x.leaveToWorker(ctx)
	} else if x.retryWrite(ctx, x.save) {
		x.followUp(ctx)
	}
}

func (x *execution) leaveSession(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, cleanUpWithin)
	defer cancel()
	switch {
	case x.turn != nil:
		x.turn.JournalRun(ctx, x.parts.Shield(x.call(time.Now().Add(cleanUpWithin))), x.Flow, slices.Sorted(maps.Keys(x.plan.Params)), x.journalError())
		// The step that met the browser's end may have been quicker than the news.
		if ended := x.turn.Settle(ctx); ended && x.Verdict == Failed {
			x.Verdict, x.Error = Cancelled, browserEnded
		}
	case x.Reservation != nil:
		x.parts.Sessions.Leave(ctx, x.call(x.by), *x.Reservation)
	}
}

// journalError is empty for a run that can be a step of another flow.
func (x *execution) journalError() string {
	switch {
	case x.Verdict != OK:
		return "The run ended as " + string(x.Verdict) + ". Its report is at " + x.URI + "."
	case x.ResumedFrom != "":
		return "It was only the rest of an earlier run. Its report is at " + x.URI + "."
	}
	return ""
}

func (o *owner) endBrowser(ctx context.Context) {
	_, err := o.parts.Sessions.End(ctx, o.call(time.Now().Add(cleanUpWithin)))
	logFailure(ctx, o.record, "could not end a run's browser", err)
	o.BrowserOpen = err != nil
}

// retryWrite repeats the write of a run's end, and reports whether it worked.
func (o *owner) retryWrite(ctx context.Context, write func(context.Context) error) bool {
	ctx, cancel := context.WithTimeout(ctx, cleanUpWithin)
	defer cancel()
	var err error
	_, _ = wait.Until(ctx, cleanUpWithin/4, func() (bool, error) {
		err = write(ctx)
		return err == nil || errors.Is(err, errTaken), nil
	})
	logFailure(ctx, o.record, "could not store a run's end", err)
	return err == nil
}

// leaveToWorker stores a run that has ended, and has the worker follow it up.
func (o *owner) leaveToWorker(ctx context.Context) {
	if o.retryWrite(ctx, func(ctx context.Context) error { return o.release(ctx, claimWithin) }) {
		o.invoke(ctx, o.record)
	}
}

// followUp does what is left after a run's end. If any of it fails, the run is due
// again after as long as it has been over, but within the hour.
func (o *owner) followUp(ctx context.Context) {
	if o.BrowserOpen {
		o.endBrowser(ctx)
	}
	o.count(ctx)
	if !o.Announced {
		logFailure(ctx, o.record, "could not dismiss a schedule's earlier failures", o.dismissRepaired(ctx))
		report, err := o.report(ctx, caller.Caller{Workspace: o.item.Workspace, Grant: o.Caller.Grant}, o.record, 0)
		if err == nil {
			err = errors.Join(o.askForRepair(ctx), o.parts.Schedules.Finished(ctx, Finished{Origin: o.origin(), Report: report}))
		}
		logFailure(ctx, o.record, "could not announce a run's end", err)
		o.Announced = err == nil
	}
	over := o.since(o.EndedAt)
	owed := o.BrowserOpen || !o.Announced
	if o.item.Open = owed && over < FollowUpFor; owed && !o.item.Open {
		slog.ErrorContext(ctx, "gave up following a run up", "workspace", o.item.Workspace, "run", o.Run)
	}
	err := o.release(ctx, min(max(over, retryAfter), time.Hour))
	logFailure(ctx, o.record, "could not close a run", err)
}
