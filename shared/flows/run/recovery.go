package run

import (
	"context"
	"errors"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/wait"
	"selenium-flow/shared/wait/parallel"
)

const (
	// lifeMargin is kept back from the worker's lifetime, for the end of the run.
	lifeMargin = 30 * time.Second
	// abandonAfter is how long past its due time a run may wait for the worker.
	abandonAfter  = 15 * time.Minute
	recoverAtOnce = 8
)

// Work is the worker's answer to an Event. ctx must have the function's deadline.
func (s *Service) Work(ctx context.Context, ref Ref) error {
	deadline, _ := ctx.Deadline()
	ctx = wait.RideOutages(ctx, deadline)
	r, err := s.read(ctx, ref.Workspace, ref.ID)
	if errors.Is(err, errNoRun) || err == nil && (!r.item.Open || r.withAssistant() || r.item.Held && !s.due(r.item)) {
		return nil
	}
	var o *owner
	if err == nil {
		o, err = s.own(ctx, r, s.parts.Store.ClaimRun)
	}
	switch {
	case errors.Is(err, errTaken):
		return nil
	case err != nil:
		return err
	case r.Status.Final():
		_, done := o.keepLease(ctx)
		defer done()
		o.followUp(ctx)
		return nil
	}
	x := &execution{owner: o, inWorker: true, by: deadline.Add(-min(lifeMargin, time.Until(deadline)/8)), progress: func(string) {}}
	x.advance(ctx)
	return nil
}

// Reconcile sees to every run that has waited too long for its process, or for one.
func (s *Service) Reconcile(ctx context.Context) error {
	open, err := s.parts.Store.OpenRuns(ctx)
	failures := parallel.Errors(recoverAtOnce, open, func(listed store.Run) error {
		if !s.due(listed) {
			return nil
		}
		// The index may lag.
		r, err := s.read(ctx, listed.Workspace, listed.ID)
		if err == nil && s.due(r.item) {
			s.recoverRun(ctx, r)
		} else if !errors.Is(err, errNoRun) {
			return err
		}
		return nil
	})
	return errors.Join(append(failures, err)...)
}

// recoverRun is for a run that no process is working on. It ends one that cannot go on,
// and otherwise invokes the worker. It returns the run as far as it knows it.
func (s *Service) recoverRun(ctx context.Context, r record) record {
	if r.withAssistant() {
		return s.recoverTurn(ctx, r)
	}
	over := r.Acting || r.Plan == "" || r.Verdict != "" || r.item.Cancel
	abandoned := s.since(time.UnixMilli(r.item.Due)) > abandonAfter
	// Only the worker has the time to keep the downloads of a browser that it ends.
	hasBrowser := r.OwnBrowser && r.Reservation != nil
	if r.Status.Final() || !abandoned && (!over || hasBrowser) {
		s.invoke(ctx, r)
		return r
	}
	o, err := s.own(ctx, r, s.parts.Store.ClaimRun)
	if err != nil {
		if !errors.Is(err, errTaken) {
			logFailure(ctx, r, "could not claim a run", err)
		}
		return r
	}
	x := &execution{owner: o, by: time.Now().Add(cleanUpWithin)}
	x.advance(ctx)
	return x.record
}
