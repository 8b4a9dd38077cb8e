package run

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/wait"
)

const (
	// lease is how long a run whose process has died looks alive. It outlasts the
	// turn's, so that an owner which is only cut off has stopped acting by then.
	lease = 15 * time.Second
	// renewAfter spares a run of quick steps any write but theirs.
	renewAfter = 5 * time.Second
	// pollEvery bounds how late a long step hears of cancel_run.
	pollEvery = time.Second
	// claimWithin is how long the worker has before it is invoked again.
	claimWithin = 30 * time.Second
)

var (
	errTaken     = errors.New("another process has taken the run")
	errCancelled = errors.New("the run was cancelled")
)

// owner is one process's claim on a run. Its record is for one goroutine.
type owner struct {
	*Service
	record
	// lapsedAt is when the claim before this one was due.
	lapsedAt time.Time

	// mu orders the writes, and guards what follows.
	mu sync.Mutex
	// written is the last write that was sent, and renewed is when one last worked.
	written store.Run
	renewed time.Time
	// stop ends the work, once keepLease has started.
	stop context.CancelCauseFunc
}

type write func(context.Context, store.Run) (store.Run, bool, error)

// own makes this process the run's owner, by the write given, or returns errTaken.
func (s *Service) own(ctx context.Context, r record, by write) (*owner, error) {
	o := &owner{Service: s, record: r, lapsedAt: time.UnixMilli(r.item.Due), written: r.item, stop: func(error) {}}
	o.written.Epoch, o.written.Owner = r.item.Epoch+1, rand.Text()
	return o, o.put(ctx, by, true, lease)
}

// whyLapsed says what became of the last owner. Its lease still held if a stop was what ended it.
func (o *owner) whyLapsed() string {
	if left := o.lapsedAt.Sub(o.parts.StoppedAt); left > 0 && left <= lease+renewAfter {
		return "The server was stopped during the run."
	}
	return "The server's process died during the run."
}

// save stores the record, and renews the lease.
func (o *owner) save(ctx context.Context) error {
	return o.put(ctx, o.parts.Store.SaveRun, true, lease)
}

// release stores the record and gives the run up. It is due again after that long.
func (o *owner) release(ctx context.Context, due time.Duration) error {
	return o.put(ctx, o.parts.Store.SaveRun, false, due)
}

func (o *owner) put(ctx context.Context, by write, held bool, due time.Duration) error {
	body, err := registry.Encode(o.record)
	if err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.written.Body, o.written.Status, o.written.Open, o.written.Held = string(body), string(o.Status), o.item.Open, held
	stored, err := o.send(ctx, by, due)
	if err == nil {
		o.item = stored
	}
	return err
}

// send needs mu.
func (o *owner) send(ctx context.Context, by write, due time.Duration) (store.Run, error) {
	sent := o.parts.Now()
	o.written.Revision++
	o.written.Due = sent.Add(due).UnixMilli()
	stored, ours, err := by(ctx, o.written)
	if err != nil {
		return stored, err
	}
	if !ours {
		o.stop(errTaken)
		return stored, errTaken
	}
	if o.renewed = sent; stored.Cancel {
		o.stop(errCancelled)
	}
	return stored, nil
}

// keepLease renews the lease until done is called. The context ends when the run is
// cancelled or taken. Once done returns, nothing is left running.
func (o *owner) keepLease(ctx context.Context) (work context.Context, done func()) {
	work, o.stop = context.WithCancelCause(ctx)
	if o.item.Cancel {
		o.stop(errCancelled)
	}
	stopKeeping := wait.Go(wait.FailAtOnce(ctx), func(keeping context.Context) {
		for wait.Sleep(keeping, pollEvery) == nil {
			o.poll(keeping)
		}
	})
	return work, func() {
		stopKeeping()
		o.stop(nil)
	}
}

// poll lets a failure pass: the next step cannot begin without a write that works.
func (o *owner) poll(ctx context.Context) {
	if !o.mu.TryLock() {
		// A write is under way, which does as much.
		return
	}
	defer o.mu.Unlock()
	switch since := o.since(o.renewed); {
	case !o.written.Held || since < pollEvery:
	case since >= renewAfter:
		_, _ = o.send(ctx, o.parts.Store.SaveRun, lease)
	default:
		if stored, err := o.parts.Store.Run(ctx, o.written.Workspace, o.written.ID); err == nil && stored.Cancel {
			o.stop(errCancelled)
		}
	}
}
