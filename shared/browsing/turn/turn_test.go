package turn_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/turn"
	"selenium-flow/shared/wait"
)

// poll is the longest that a waiter takes to see a change.
const poll = 200 * time.Millisecond

// item is one session's record, with the conditions of the store's writes. The store's
// own tests check those against DynamoDB.
type item struct {
	mu       sync.Mutex
	record   store.Session
	requests int
}

func newItem() *item {
	return &item{record: store.Session{State: store.State{Browser: &store.Browser{}}, Leases: map[string]int64{}}}
}

func (i *item) apply(change func(*store.Session)) store.Session {
	i.mu.Lock()
	defer i.mu.Unlock()
	change(&i.record)
	read := i.record
	read.Queue, read.Leases = slices.Clone(read.Queue), maps.Clone(read.Leases)
	return read
}

func (i *item) read() store.Session { return i.apply(func(*store.Session) {}) }

func remove(r *store.Session, call string) {
	r.Queue = slices.DeleteFunc(r.Queue, func(c string) bool { return c == call })
	delete(r.Leases, call)
}

// process is one function's view of the item.
type process struct {
	*item
	// skew is how far its clock is ahead.
	skew time.Duration
	// offlineFrom, unless zero, is when the store stops answering it.
	offlineFrom time.Time
}

func (p process) now() time.Time { return time.Now().Add(p.skew) }

func (p process) request(ctx context.Context, change func(*store.Session)) (store.Session, error) {
	if !p.offlineFrom.IsZero() && !time.Now().Before(p.offlineFrom) {
		<-ctx.Done()
		return store.Session{}, ctx.Err()
	}
	return p.apply(func(r *store.Session) {
		p.requests++
		change(r)
	}), nil
}

func (p process) Session(ctx context.Context, _ store.SessionKey) (store.Session, error) {
	return p.request(ctx, func(*store.Session) {})
}

func (p process) Join(ctx context.Context, t store.Ticket, room int, lapses, _ time.Time) (store.Session, error) {
	return p.request(ctx, func(r *store.Session) {
		if !r.Queued(t.Call) && len(r.Queue) < room {
			r.Queue, r.Leases[t.Call] = append(r.Queue, t.Call), lapses.UnixMilli()
		}
	})
}

func (p process) Renew(ctx context.Context, t store.Ticket, lapses, _ time.Time) (store.Session, error) {
	return p.request(ctx, func(r *store.Session) {
		if r.Queued(t.Call) {
			r.Leases[t.Call] = max(r.Leases[t.Call], lapses.UnixMilli())
		}
	})
}

func (p process) Unpark(ctx context.Context, t store.Ticket, lapses time.Time) (store.Session, error) {
	return p.request(ctx, func(r *store.Session) {
		if r.Queued(t.Call) {
			r.Leases[t.Call] = lapses.UnixMilli()
		}
	})
}

func (p process) Evict(ctx context.Context, _ store.SessionKey, record store.Session) (_ store.Session, err error) {
	for call, lapses := range record.Leases {
		if lapses <= p.now().UnixMilli() && err == nil {
			record, err = p.request(ctx, func(r *store.Session) {
				if r.Leases[call] == lapses {
					remove(r, call)
				}
			})
		}
	}
	return record, err
}

func (p process) Park(ctx context.Context, t store.Ticket, generation int64, next store.State, _ bool, lapses, _ time.Time) error {
	_, err := p.request(ctx, func(r *store.Session) {
		if slices.Index(r.Queue, t.Call) == 0 && r.Generation == generation {
			r.State, r.Leases[t.Call] = next, lapses.UnixMilli()
		}
	})
	return err
}

func (p process) Settle(ctx context.Context, t store.Ticket, generation int64, next store.State, _ bool, _ time.Time) (outdated bool, err error) {
	_, err = p.request(ctx, func(r *store.Session) {
		if slices.Index(r.Queue, t.Call) == 0 && r.Generation == generation {
			r.State = next
		} else {
			outdated = r.Queued(t.Call)
		}
		remove(r, t.Call)
	})
	return outdated, err
}

func (p process) Leave(ctx context.Context, t store.Ticket) (queued bool, err error) {
	_, err = p.request(ctx, func(r *store.Session) {
		queued = r.Queued(t.Call)
		remove(r, t.Call)
	})
	return queued, err
}

func (p process) lease(call string) *turn.Lease {
	return &turn.Lease{Queue: turn.Queue{Store: p, Room: 3, TTL: time.Hour, Now: p.now}, Ticket: store.Ticket{Call: call}}
}

func (p process) join(t *testing.T, call string) *turn.Lease {
	t.Helper()
	l := p.lease(call)
	if record, err := l.Join(t.Context()); err != nil || !record.Queued(call) {
		t.Fatalf("%s did not join %v: %v", call, record.Queue, err)
	}
	return l
}

// await says how long the call waited.
func (p process) await(t *testing.T, l *turn.Lease, pause time.Time) (time.Duration, error) {
	began := time.Now()
	_, err := l.Await(t.Context(), p.read(), pause, func(string) {})
	return time.Since(began), err
}

func settle(t *testing.T, l *turn.Lease, page string) (ended bool) {
	ended, err := l.Settle(t.Context(), store.State{Browser: &store.Browser{}, Page: page}, false, time.Time{})
	if err != nil {
		t.Error(err)
	}
	return ended
}

func wantAbout(t *testing.T, what string, got, want time.Duration) {
	t.Helper()
	if got < want || got > want+poll {
		t.Errorf("%s after %v, want %v", what, got, want)
	}
}

func TestAnUncontendedTurnIsTwoRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := process{item: newItem()}
		l := p.join(t, "a")
		if waited, err := p.await(t, l, time.Time{}); waited != 0 || err != nil {
			t.Fatalf("waited %v: %v", waited, err)
		}
		_, release := l.Hold(t.Context())
		time.Sleep(900 * time.Millisecond)
		release()
		settle(t, l, "a")
		if p.requests != 2 || len(p.record.Queue) != 0 {
			t.Errorf("%d requests left the queue %v", p.requests, p.record.Queue)
		}
	})
}

// Each call works for longer than a lease, so the holder and the waiters must all renew.
func TestCallsRunInOrderAndRenewWhileTheyWorkAndWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := process{item: newItem()}
		var calls sync.WaitGroup
		for _, name := range []string{"a", "b", "c"} {
			l := p.join(t, name)
			calls.Go(func() {
				record, err := l.Await(t.Context(), p.read(), time.Time{}, func(string) {})
				ctx, release := l.Hold(t.Context())
				time.Sleep(3 * turn.LeaseFor)
				if err != nil || ctx.Err() != nil {
					t.Errorf("%s stopped: %v, %v", name, err, context.Cause(ctx))
				}
				release()
				settle(t, l, record.State.Page+name)
			})
		}
		calls.Wait()
		if got := p.read().State.Page; got != "abc" {
			t.Errorf("the calls ran as %q", got)
		}
	})
}

func TestAFullQueueRefusesUntilItsCallsHaveDied(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := process{item: newItem()}
		for _, name := range []string{"a", "b", "c"} {
			p.join(t, name)
		}
		l := p.lease("d")
		if record, err := l.Join(t.Context()); err != nil || record.Queued("d") || l.Queue.Len(record) != 3 {
			t.Errorf("a full queue became %v: %v", record.Queue, err)
		}
		time.Sleep(turn.LeaseFor)
		if n := l.Queue.Len(p.read()); n != 0 {
			t.Errorf("%d dead calls count", n)
		}
		p.join(t, "d")
		if got := p.read().Queue; len(got) != 1 {
			t.Errorf("the queue is %v", got)
		}
	})
}

func TestADeadHolderIsEvictedAfterItsLeaseAndStoresNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := process{item: newItem()}
		dead := p.join(t, "dead")
		waited, err := p.await(t, p.join(t, "next"), time.Time{})
		wantAbout(t, "evicted", waited, turn.LeaseFor)
		settle(t, dead, "late")
		if record := p.read(); err != nil || record.State.Page != "" || !errors.Is(dead.Check(record), turn.ErrLost) {
			t.Errorf("the record is %+v: %v", record, err)
		}
	})
}

func TestAHolderThatCannotRenewStopsBeforeTheNextCallStarts(t *testing.T) {
	const skew = 1500 * time.Millisecond
	for name, c := range map[string]struct{ holder, waiter, offline, renewed time.Duration }{
		"at once":                  {offline: time.Millisecond},
		"after two renewals":       {offline: 7 * time.Second, renewed: 6 * time.Second},
		"the holder's clock slow":  {holder: -skew, offline: time.Millisecond},
		"the holder's clock fast":  {holder: skew, offline: time.Millisecond},
		"the waiter's clock fast":  {waiter: skew, offline: time.Millisecond},
		"both clocks an hour slow": {holder: -time.Hour, waiter: -time.Hour, offline: time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				session, began := newItem(), time.Now()
				holder, waiter := process{session, c.holder, began.Add(c.offline)}, process{item: session, skew: c.waiter}
				ctx, release := holder.join(t, "holder").Hold(t.Context())
				defer release()
				stopped := make(chan time.Duration, 1)
				context.AfterFunc(ctx, func() { stopped <- time.Since(began) })

				waited, err := waiter.await(t, waiter.join(t, "waiter"), time.Time{})
				if cause := context.Cause(ctx); err != nil || !errors.Is(cause, turn.ErrLost) {
					t.Fatalf("the waiter got %v, and the holder %v", err, cause)
				}
				wantAbout(t, "stopped", <-stopped, c.renewed+turn.StopAfter)
				wantAbout(t, "evicted", waited, c.renewed+turn.LeaseFor+c.holder-c.waiter)
			})
		})
	}
}

func TestAnEndStopsTheHolderAndItsWaiters(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, began := process{item: newItem()}, time.Now()
		holder := p.join(t, "holder")
		ctx, release := holder.Hold(t.Context())
		time.AfterFunc(4500*time.Millisecond, func() { p.apply(func(r *store.Session) { r.Generation++ }) })

		waiter := p.join(t, "waiter")
		_, err := p.await(t, waiter, time.Time{})
		waiter.Leave(t.Context())
		<-ctx.Done()
		wantAbout(t, "the holder heard", time.Since(began), 5*time.Second)
		if cause := context.Cause(ctx); !errors.Is(err, turn.ErrEnded) || !errors.Is(cause, turn.ErrEnded) {
			t.Errorf("the waiter got %v, and the holder %v", err, cause)
		}
		release()
		if ended := settle(t, holder, "late"); !ended || p.record.State.Page != "" || len(p.record.Queue) != 0 {
			t.Errorf("ended is %v, and the record %+v", ended, p.record)
		}
	})
}

func TestAParkedTurnOutlastsALeaseUntilItIsTakenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := process{item: newItem()}
		if err := p.join(t, "run").Park(t.Context(), &store.State{Browser: &store.Browser{}, Page: "parked"}, false); err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(2*time.Minute, func() {
			worker := p.lease("run")
			if record, err := worker.Unpark(t.Context()); err != nil || worker.Check(record) != nil || record.State.Page != "parked" {
				t.Errorf("the worker found %+v: %v", record, err)
			}
		})
		// The worker dies, and its lease is an ordinary one again.
		waited, err := p.await(t, p.join(t, "call"), time.Time{})
		wantAbout(t, "evicted", waited, 2*time.Minute+turn.LeaseFor)
		if err != nil {
			t.Error(err)
		}
	})
}

func TestAWaiterThatIsPausedAndParkedKeepsItsPosition(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := process{item: newItem()}
		_, release := p.join(t, "holder").Hold(t.Context())
		defer release()
		run := p.join(t, "run")
		waited, err := p.await(t, run, time.Now().Add(5*time.Second))
		wantAbout(t, "paused", waited, 5*time.Second)
		if !errors.Is(err, wait.ErrPaused) || run.Park(t.Context(), nil, false) != nil {
			t.Fatal(err)
		}
		_, _ = p.await(t, p.join(t, "later"), time.Now().Add(time.Minute))
		if got := p.read().Queue; !slices.Equal(got, []string{"holder", "run", "later"}) {
			t.Errorf("the queue is %v", got)
		}
	})
}
