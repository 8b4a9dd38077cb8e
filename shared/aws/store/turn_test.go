package store_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/tests/awsfault"
)

func join(t *testing.T, k store.SessionKey, call string, lapses time.Time) (store.Ticket, store.Session) {
	ticket := store.Ticket{SessionKey: k, Call: call}
	return ticket, must(records.Join(t.Context(), ticket, 64, lapses, later()))
}

func TestJoiningNeedsABrowserAndRoomAndCountsOnce(t *testing.T) {
	_, record := join(t, newKey(), "a", later())
	equal(t, "with no session", record, store.Session{})

	k, _ := opened(t)
	for _, call := range []string{"a", "a", "b", "c", "b"} {
		record = must(records.Join(t.Context(), store.Ticket{SessionKey: k, Call: call}, 2, later(), later()))
	}
	equal(t, "queue", record.Queue, []string{"a", "b"})
}

func TestOnlyALeaseThatIsStillLapsedIsEvicted(t *testing.T) {
	k, _ := opened(t)
	ctx, past := t.Context(), time.Now().Add(-time.Second)
	dead, _ := join(t, k, "dead", past)
	slow, _ := join(t, k, "slow", past)
	join(t, k, "alive", later())
	_, read := join(t, k, "dead too", past)
	must(records.Renew(ctx, slow, later(), later()))
	// An older renewal arrives after the newer one.
	must(records.Renew(ctx, slow, past, later()))
	equal(t, "queue", must(records.Evict(ctx, k, read)).Queue, []string{"slow", "alive"})

	equal(t, "renewed", must(records.Renew(ctx, dead, later(), later())).Queued("dead"), false)
	equal(t, "rebound", must(records.Rebind(ctx, dead, 1, &store.Browser{ID: "second"})), false)
	equal(t, "outdated", must(records.Settle(ctx, dead, 1, stateWith("second"), false, later())), false)
	after := must(records.Session(ctx, k))
	equal(t, "what the evicted call left", []any{after.Queue, len(after.Leases), after.State.BrowserID()}, []any{[]string{"slow", "alive"}, 2, "first"})
}

func TestACallFromAnOlderGenerationOnlyLeaves(t *testing.T) {
	k, record := opened(t)
	ctx := t.Context()
	old, _ := join(t, k, "old", later())
	must(records.End(ctx, k, record.State, later()))
	must(records.Bind(ctx, k, 2, stateWith("second"), nil, later()))
	join(t, k, "new", later())

	equal(t, "rebound", must(records.Rebind(ctx, old, 1, &store.Browser{ID: "third"})), false)
	equal(t, "outdated", must(records.Settle(ctx, old, 1, record.State, false, later())), true)
	after := must(records.Session(ctx, k))
	equal(t, "what it left", []any{after.Queue, after.State}, []any{[]string{"new"}, stateWith("second")})
}

func TestAWholeQueueCanLeaveAtOnce(t *testing.T) {
	k, _ := opened(t)
	var tickets []store.Ticket
	for i := range 48 {
		ticket, _ := join(t, k, fmt.Sprint("call", i), later())
		tickets = append(tickets, ticket)
	}
	var calls sync.WaitGroup
	for _, ticket := range tickets {
		calls.Go(func() { equal(t, "was queued", must(records.Leave(t.Context(), ticket)), true) })
	}
	calls.Wait()
	equal(t, "calls left", len(must(records.Session(t.Context(), k)).Queue), 0)
}

// Each of 32 clients works, gives up or dies, as its seed says, while writes lose
// their answers or arrive twice. Those that work add one to a count in the record.
func TestTheQueueIsExclusiveAndInOrder(t *testing.T) {
	const clients, rounds = 32, 2
	for seed := range uint64(2) {
		k, _ := opened(t)
		ctx, faults := t.Context(), rand.New(rand.NewPCG(seed, clients))
		for range 40 {
			t.Cleanup(stores.Inject(awsfault.Fault{
				Match:  awsfault.Match{Operation: "UpdateItem", Contains: k.Workspace},
				Effect: []awsfault.Effect{awsfault.DropAnswer, awsfault.DeliverTwice}[faults.IntN(2)], Skip: faults.IntN(150), Times: 1,
			}).Off)
		}

		var holders atomic.Int32
		var mu sync.Mutex
		var ran []string
		ahead := map[string][]string{}
		work := func(ticket store.Ticket, record store.Session) {
			before := record.Queue[:slices.Index(record.Queue, ticket.Call)]
			for record.Queue[0] != ticket.Call {
				time.Sleep(time.Duration(slices.Index(record.Queue, ticket.Call)) * 5 * time.Millisecond)
				record = must(records.Evict(ctx, k, must(records.Renew(ctx, ticket, later(), later()))))
			}
			equal(t, "holders", holders.Add(1), 1)
			mu.Lock()
			ran, ahead[ticket.Call] = append(ran, ticket.Call), before
			mu.Unlock()
			record.State.LastUsed++
			time.Sleep(time.Millisecond)
			holders.Add(-1)
			equal(t, "outdated", must(records.Settle(ctx, ticket, 1, record.State, false, later())), false)
		}

		var all sync.WaitGroup
		for client := range uint64(clients) {
			all.Go(func() {
				choices := rand.New(rand.NewPCG(seed, client))
				for round := range rounds {
					switch call := fmt.Sprint(client, "-", round); choices.IntN(6) {
					case 0:
						join(t, k, call, time.Now())
					case 1:
						ticket, _ := join(t, k, call, later())
						must(records.Leave(ctx, ticket))
					default:
						work(join(t, k, call, later()))
					}
				}
			})
		}
		all.Wait()

		for i, call := range ran {
			for _, earlier := range ahead[call] {
				if slices.Contains(ran[i:], earlier) {
					t.Errorf("seed %d: %s ran before %s, which joined first", seed, call, earlier)
				}
			}
		}
		end := must(records.Evict(ctx, k, must(records.Session(ctx, k))))
		equal(t, "count, queue and leases", []int{int(end.State.LastUsed), len(end.Queue), len(end.Leases)}, []int{len(ran), 0, 0})
		if len(ran) < clients {
			t.Errorf("seed %d: only %d calls worked", seed, len(ran))
		}
	}
}
