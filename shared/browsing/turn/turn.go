// Package turn is the queue that gives a session's calls its browser one at a time. The
// queue is a list on the session's item, and each entry has a lease, so that a call
// which dies holds up the others only until that lapses.
//
// The holder reads the item every second, and renews its 10 s lease every 3 s. The Grid cannot
// check a fencing token, so a holder that cannot renew stops itself at 8 s, and no WebDriver POST
// is ever repeated. If the last write fails, the caller still gets its result: the action has
// happened, and an error would make it click again.
package turn

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait"
)

const (
	// LeaseFor is how long a call that has died holds up the ones behind it.
	LeaseFor = 10 * time.Second
	// StopAfter is when a holder that could not renew stops itself. The Grid cannot
	// check a fencing token, so the rest of the lease is for its last command to land,
	// and for the functions' clocks to differ.
	StopAfter = 8 * time.Second
	// renewAfter leaves time for two more tries before the holder must stop.
	renewAfter = 3 * time.Second
	// lookEvery bounds how late a holder hears of end_browser. A call that is over
	// sooner costs no request for it.
	lookEvery = time.Second
	// parkedFor keeps a run's entry while no process has the run. It covers a worker
	// that is only invoked by the second reconcile from now.
	parkedFor = 150 * time.Second
)

// The reasons for which a call must stop, whether it waits or has the turn.
var (
	ErrEnded error = fault.New(fault.NotFound,
		"The browser was ended during the call, by end_browser or by an open_session that replaced it. Call open_session to go on.")
	ErrLost error = fault.New(fault.Unavailable, "The call lost its turn, because the server could not reach its store in time.")
)

// Store makes the queue's conditional writes.
type Store interface {
	Session(ctx context.Context, k store.SessionKey) (store.Session, error)
	Join(ctx context.Context, t store.Ticket, room int, lapses, expires time.Time) (store.Session, error)
	Renew(ctx context.Context, t store.Ticket, lapses, expires time.Time) (store.Session, error)
	Evict(ctx context.Context, k store.SessionKey, record store.Session) (store.Session, error)
	Park(ctx context.Context, t store.Ticket, generation int64, next store.State, resized bool, lapses, expires time.Time) error
	Unpark(ctx context.Context, t store.Ticket, lapses time.Time) (store.Session, error)
	Settle(ctx context.Context, t store.Ticket, generation int64, next store.State, resized bool, expires time.Time) (outdated bool, err error)
	Leave(ctx context.Context, t store.Ticket) (queued bool, err error)
}

// Queue is the rules that every session's queue follows. It keeps no state.
type Queue struct {
	Store Store
	// Room is how many calls a session's queue holds, the running one included.
	Room int
	// TTL is how long a session outlasts its last lease.
	TTL time.Duration
	Now func() time.Time
}

// Len counts the calls in a record's queue whose leases have not lapsed.
func (q Queue) Len(record store.Session) (n int) {
	for _, call := range record.Queue {
		if record.Leases[call] > q.Now().UnixMilli() {
			n++
		}
	}
	return n
}

// Lease is one call's entry in a queue. It starts with Join or Unpark, and ends with
// Settle, Park or Leave.
type Lease struct {
	Queue  Queue
	Ticket store.Ticket
	// Generation is that of the browser which the call is for.
	Generation int64
	// renewed is when the lease now running was asked for.
	renewed time.Time
}

// Join appends the call, and makes room if the queue is full of calls that have died.
// Uncontended, that is one request. The record's Queued tells whether it worked.
func (l *Lease) Join(ctx context.Context) (record store.Session, err error) {
	q := l.Queue
	for range 3 {
		l.renewed = q.Now()
		lapses := l.renewed.Add(LeaseFor)
		record, err = q.Store.Join(ctx, l.Ticket, q.Room, lapses, lapses.Add(q.TTL))
		if err != nil || record.Queued(l.Ticket.Call) || record.State.Browser == nil {
			break
		}
		if record, err = q.Store.Evict(ctx, l.Ticket.SessionKey, record); err != nil || len(record.Queue) >= q.Room {
			break
		}
	}
	return record, err
}

// Unpark takes up an entry that another process has parked.
func (l *Lease) Unpark(ctx context.Context) (store.Session, error) {
	l.renewed = l.Queue.Now()
	return l.Queue.Store.Unpark(ctx, l.Ticket, l.renewed.Add(LeaseFor))
}

// Await returns when the call is first, with the record as the call before it left it.
// If it still waits at pause, unless that is zero, the error is wait.ErrPaused.
func (l *Lease) Await(ctx context.Context, record store.Session, pause time.Time, progress func(string)) (store.Session, error) {
	told := 0
	_, err := wait.Until(ctx, math.MaxInt64, func() (done bool, err error) {
		if told > 0 {
			if record, err = l.refresh(ctx); err != nil {
				return false, err
			}
		}
		if record, err = l.Queue.Store.Evict(ctx, l.Ticket.SessionKey, record); err == nil {
			err = l.Check(record)
		}
		ahead := slices.Index(record.Queue, l.Ticket.Call)
		if ahead > 0 && ahead != told {
			told = ahead
			progress(fmt.Sprintf("Waiting for this session's earlier calls (%d ahead).", ahead))
		}
		if err == nil && ahead > 0 && !pause.IsZero() && l.Queue.Now().After(pause) {
			err = wait.ErrPaused
		}
		return ahead == 0, err
	})
	return record, err
}

// Check gives ErrEnded or ErrLost if the record shows that the call must stop.
func (l *Lease) Check(record store.Session) error {
	switch {
	case record.Generation != l.Generation:
		return ErrEnded
	case !record.Queued(l.Ticket.Call):
		return ErrLost
	}
	return nil
}

// refresh reads the record, and renews the lease when that is due.
func (l *Lease) refresh(ctx context.Context) (store.Session, error) {
	q := l.Queue
	now := q.Now()
	if now.Sub(l.renewed) < renewAfter {
		return q.Store.Session(ctx, l.Ticket.SessionKey)
	}
	record, err := q.Store.Renew(ctx, l.Ticket, now.Add(LeaseFor), now.Add(LeaseFor+q.TTL))
	if err == nil {
		l.renewed = now
	}
	return record, err
}

// Hold keeps the turn while the call works. The context ends with ErrEnded, or with
// ErrLost before the lease can lapse. Once release returns, nothing is left running,
// since the function may be frozen then.
func (l *Lease) Hold(ctx context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	left := func() time.Duration { return l.renewed.Add(StopAfter).Sub(l.Queue.Now()) }
	stop := time.AfterFunc(left(), func() { cancel(ErrLost) })
	stopLooking := wait.Go(wait.FailAtOnce(ctx), func(ctx context.Context) {
		defer stop.Stop()
		for wait.Sleep(ctx, lookEvery) == nil {
			if record, err := l.refresh(ctx); err == nil {
				stop.Reset(left())
				if err := l.Check(record); err != nil {
					cancel(err)
				}
			}
		}
	})
	return ctx, func() {
		cancel(nil)
		stopLooking()
	}
}

// Park keeps the entry for another process. A holder passes the state to store, and a
// call that still waits passes nil.
func (l *Lease) Park(ctx context.Context, state *store.State, resized bool) error {
	q := l.Queue
	lapses := q.Now().Add(parkedFor)
	if state == nil {
		_, err := q.Store.Renew(ctx, l.Ticket, lapses, lapses.Add(q.TTL))
		return err
	}
	return q.Store.Park(ctx, l.Ticket, l.Generation, *state, resized, lapses, lapses.Add(q.TTL))
}

// Settle stores the holder's state and gives up the turn, in one write. If the browser
// was ended meanwhile it stores nothing, and says so.
func (l *Lease) Settle(ctx context.Context, state store.State, resized bool, expires time.Time) (ended bool, err error) {
	return l.Queue.Store.Settle(ctx, l.Ticket, l.Generation, state, resized, expires)
}

// Leave gives up the entry, and stores nothing. If that fails, the lease lapses.
func (l *Lease) Leave(ctx context.Context) {
	_, err := l.Queue.Store.Leave(ctx, l.Ticket)
	fault.Note(ctx, "could not leave the queue", err)
}
