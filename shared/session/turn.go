package session

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"selenium-flow/shared/capability"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/store"
	"selenium-flow/shared/wait"
)

const (
	// lease is how long a call that has died holds up the ones behind it.
	lease = 10 * time.Second
	// renewAfter leaves time for two more tries before the holder must stop.
	renewAfter = 3 * time.Second
	// stopAfter is when a holder that could not renew stops itself. The Grid cannot
	// check a fence, so the rest of the lease is for its last command to land, and
	// for the functions' clocks to differ.
	stopAfter = 8 * time.Second
	// lookEvery bounds how late a holder hears of end_browser. A call that is over
	// sooner costs no request for it.
	lookEvery = time.Second
)

var (
	errEnded = fault.New(fault.NotFound,
		"The browser was ended during the call, by end_browser or by an open_session that replaced it. Call open_session to go on.")
	errLostTurn = fault.New(fault.Unavailable, "The call lost its turn, because the server could not reach its store in time.")
)

func errNoBrowser(key store.SessionKey) error {
	return fault.New(fault.Invalid, "Workspace %s has no browser open in the session %s. Call open_session (POST /browser) first.", fault.Own(key.Workspace), fault.Own(key.Session))
}

func busy(text string, args ...any) error {
	refusal := fault.New(fault.Busy, text, args...)
	refusal.RetryAfter = 2 * time.Second
	return refusal
}

func (s *Service) errFull() error {
	return busy("This session already has %d calls waiting, so nothing was done. Call again once they have finished.", s.room-1)
}

// turn is one call's place in its session's queue.
type turn struct {
	*Service
	call       capability.Call
	ticket     store.Ticket
	generation int64
	// renewed is when the lease now running was asked for.
	renewed time.Time
	// guest is why the call may only look, if a person had control when it came.
	guest error
}

// takeTurn returns when the call is first in the queue, with the record as the
// call before it left it. Uncontended, that is one request.
func (s *Service) takeTurn(ctx context.Context, call capability.Call, key store.SessionKey) (*turn, store.Session, error) {
	t := &turn{Service: s, call: call, ticket: store.Ticket{SessionKey: key, Call: rand.Text()}}
	record, err := t.join(ctx)
	if err == nil {
		err = mayUse(call, record)
	}
	if t.guest = mayAct(call, record); err == nil && !call.Looks {
		err = t.guest
	}
	if err == nil && !record.Queued(t.ticket.Call) {
		if record.State.Browser == nil {
			return nil, store.Session{}, errNoBrowser(key)
		}
		return nil, store.Session{}, s.errFull()
	}
	if err == nil {
		t.generation = record.Generation
		record, err = t.await(ctx, record)
	}
	if err == nil {
		return t, record, nil
	}

	// Even a join that failed may have been applied.
	cleanup, cancel := afterwards(ctx, call)
	defer cancel()
	_, leaveErr := s.store.Leave(cleanup, t.ticket)
	fault.Note(ctx, "could not leave the queue", leaveErr)
	if record.State.Sub && len(record.Queue) == 1 {
		// Joining gave it the time of a main session, and a refusal is no use.
		expires := time.Until(s.expiryOf(record.State)) - time.Since(time.UnixMilli(record.State.LastUsed))
		fault.Note(ctx, "could not restore an expiry", s.store.Rank(cleanup, key, true, time.Now().Add(max(expires, lease))))
	}
	if errors.Is(err, errLostTurn) {
		err = fault.Append(err, "Nothing was done; call again.")
	}
	return nil, store.Session{}, s.unlessOrphaned(ctx, call, key, err)
}

// join makes room, if the queue is full of calls that have died.
func (t *turn) join(ctx context.Context) (record store.Session, err error) {
	for range 3 {
		t.renewed = time.Now()
		record, err = t.store.Join(ctx, t.ticket, t.room, t.renewed.Add(lease), t.expiry().Add(lease))
		if err != nil || record.Queued(t.ticket.Call) || record.State.Browser == nil {
			break
		}
		if record, err = t.store.Evict(ctx, t.ticket.SessionKey, record); err != nil || len(record.Queue) >= t.room {
			break
		}
	}
	return record, err
}

func (t *turn) await(ctx context.Context, record store.Session) (store.Session, error) {
	if record.State.Browser == nil {
		return record, errNoBrowser(t.ticket.SessionKey)
	}
	// A turn that came at the last moment could only be cut short, perhaps after acting.
	ctx, cancel := sooner(ctx, time.Second)
	defer cancel()
	told := 0
	_, err := wait.Until(ctx, math.MaxInt64, func() (done bool, err error) {
		if told > 0 {
			if record, err = t.refresh(ctx); err != nil {
				return false, err
			}
		}
		if record, err = t.store.Evict(ctx, t.ticket.SessionKey, record); err == nil {
			err = t.standing(record)
		}
		ahead := slices.Index(record.Queue, t.ticket.Call)
		if ahead > 0 && ahead != told {
			told = ahead
			t.call.Progress(fmt.Sprintf("Waiting for this session's earlier calls (%d ahead).", ahead))
		}
		return ahead == 0, err
	})
	if errors.Is(err, errOutOfTime) {
		err = busy("Earlier calls on this session were still running when this one's time was up, so nothing was done. Call again.")
	}
	return record, err
}

// refresh reads the record, and renews the lease when that is due.
func (t *turn) refresh(ctx context.Context) (store.Session, error) {
	now := time.Now()
	if now.Sub(t.renewed) < renewAfter {
		return t.store.Session(ctx, t.ticket.SessionKey)
	}
	record, err := t.store.Renew(ctx, t.ticket, now.Add(lease), t.expiry().Add(lease))
	if err == nil {
		t.renewed = now
	}
	return record, err
}

// standing is why the call must stop, if it must.
func (t *turn) standing(record store.Session) error {
	switch {
	case record.Generation != t.generation:
		return errEnded
	case !record.Queued(t.ticket.Call):
		return errLostTurn
	}
	return nil
}

// hold keeps the turn while the call works. The context ends when the browser is
// ended or the turn is about to be lost. Once release returns, nothing is left
// running, since the function may be frozen then.
func (t *turn) hold(ctx context.Context) (held context.Context, release func()) {
	held, cancel := context.WithCancelCause(ctx)
	left := func() time.Duration { return time.Until(t.renewed.Add(stopAfter)) }
	fence := time.AfterFunc(left(), func() { cancel(errLostTurn) })
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer fence.Stop()
		for {
			select {
			case <-held.Done():
				return
			case <-time.After(lookEvery):
			}
			if record, err := t.refresh(held); err == nil {
				fence.Reset(left())
				if err := t.standing(record); err != nil {
					cancel(err)
				}
			}
		}
	}()
	return held, func() {
		cancel(nil)
		<-done
	}
}
