package session

import (
	"cmp"
	"context"
	"errors"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/turn"
	"selenium-flow/shared/fault"
)

// Turn is the sole use of a session's browser: for one step by a call, and for many by a
// run. The session's state stays here until Park or Settle. It is for one goroutine.
type Turn struct {
	service *Service
	lease   *turn.Lease
	// release is nil until the turn has come.
	release func()
	// controlErr is why the steps may only look, if a person had control when the call came.
	controlErr error
	// inRun is set for a run's turn, and used once a step has reached the browser in it.
	inRun, used bool
	// from is the page that the first step found.
	from string
	// firstPage is the session's last page before that step.
	firstPage string

	// record is as the last step left it, and pages and resized are what the store has yet to hear of.
	record  store.Session
	pages   []string
	resized bool
}

// Await returns once a run has the turn, with a context that ends with turn.ErrEnded
// or turn.ErrLost if the run must stop. Past pause it gives wait.ErrPaused instead.
func (t *Turn) Await(ctx context.Context, pause time.Time, progress func(string)) (context.Context, error) {
	if err := t.await(ctx, pause, progress); err != nil {
		return nil, err
	}
	return t.hold(ctx), nil
}

func (t *Turn) await(ctx context.Context, pause time.Time, progress func(string)) (err error) {
	if t.record.State.Browser == nil {
		return errNoBrowser(t.lease.Ticket.SessionKey)
	}
	// A turn that came at the last moment could only be cut short, perhaps after acting.
	ctx, cancel := sooner(ctx, time.Second)
	defer cancel()
	if t.record, err = t.lease.Await(ctx, t.record, pause, progress); errors.Is(err, errOutOfTime) {
		return busy("Earlier calls on this session were still running when this one's time was up, so nothing was done. Call again.")
	}
	return err
}

func (t *Turn) hold(ctx context.Context) context.Context {
	ctx, t.release = t.lease.Hold(ctx)
	return ctx
}

// Regain is for a run whose context has ended with turn.ErrLost. It gives a new one, unless another call has evicted the run.
func (t *Turn) Regain(ctx context.Context) (context.Context, error) {
	t.release()
	record, err := t.lease.Unpark(ctx)
	if err = cmp.Or(err, t.lease.Check(record)); err != nil {
		return nil, err
	}
	return t.hold(ctx), nil
}

// Used reports whether a step has reached the browser, which later ones may count on.
func (t *Turn) Used() bool { return t.used }

// Do attaches to the browser, runs the step, and keeps what it has changed.
func (t *Turn) Do(ctx context.Context, call registry.Call, step Step) (StepResult, error) {
	ctx, cancel := inTime(ctx, call, time.Second)
	defer cancel()
	r := &Running{
		service: t.service, call: call, key: t.lease.Ticket.SessionKey, record: t.record, state: t.record.State, observers: observers(),
		lease: t.lease, controlErr: t.controlErr, inRun: t.inRun, mayReopen: !t.used,
	}
	r.attach()
	defer r.detach()
	result, err := r.run(ctx, step)

	pages, resized := r.recordTrail()
	if len(pages) > 0 {
		r.state.Page = pages[len(pages)-1]
	}
	r.addToJournal(ctx, err)
	if !t.used {
		t.from, t.firstPage = r.asKept(r.browser.Trail().From), t.record.State.Page
	}
	r.state.LastUsed = time.Now().UnixMilli()
	t.record, t.pages, t.resized, t.used = r.record, append(t.pages, pages...), t.resized || resized, t.used || r.answered || r.outcome.Reopened != nil
	t.record.State = r.state
	return result, err
}

// inspect is a step of the server's own, on the page where the browser is.
func (t *Turn) inspect(ctx context.Context, call registry.Call, act Action) (StepResult, error) {
	if err := t.service.checkHost(ctx, call, ""); err != nil {
		return StepResult{}, err
	}
	return t.Do(ctx, call, Step{Act: act})
}

// RecordVisits puts the pages that the steps have reached in the history.
func (t *Turn) RecordVisits(ctx context.Context) {
	d, key := t.service.directory, t.lease.Ticket.SessionKey
	d.visited(ctx, key, &t.record.State, t.pages)
	fault.Note(ctx, "could not record the history", d.store.RecordVisits(ctx, key, t.record.State.Visits, d.ttl))
	t.pages = nil
}

// Settle stores the session's state and leaves the queue. It reports whether the
// browser was ended meanwhile.
func (t *Turn) Settle(ctx context.Context) (ended bool) {
	if t.release == nil {
		t.lease.Leave(ctx)
		return false
	}
	t.wrapUp(ctx)
	ended, err := t.lease.Settle(ctx, t.record.State, t.resized, t.service.directory.expiryOf(t.record.State))
	fault.Note(ctx, "could not settle the call", err)
	t.service.signIns.used(ctx, t.lease.Ticket.SessionKey, t.record)
	return ended
}

// Park stores the session's state, and keeps the run's entry in the queue for another process.
func (t *Turn) Park(ctx context.Context) error {
	if t.release == nil {
		return t.lease.Park(ctx, nil, false)
	}
	t.wrapUp(ctx)
	return t.lease.Park(ctx, &t.record.State, t.resized)
}

// wrapUp stops renewing, and makes the writes that the turn must order. They must not starve the settle.
func (t *Turn) wrapUp(ctx context.Context) {
	t.release()
	ctx, cancel := sooner(ctx, 2*time.Second)
	defer cancel()
	t.service.directory.visited(ctx, t.lease.Ticket.SessionKey, &t.record.State, t.pages)
	t.service.directory.used(ctx, t.lease.Ticket.SessionKey, &t.record.State, t.pages)
}

// Drop stops keeping the turn and writes nothing, as for a run that another process has taken.
func (t *Turn) Drop() {
	if t.release != nil {
		t.release()
	}
}
