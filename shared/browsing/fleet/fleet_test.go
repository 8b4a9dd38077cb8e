package fleet_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"selenium-flow/shared/aws/logs/metrics"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/fleet"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/harness"
)

const (
	chrome, firefox = 0, 1
	ample           = time.Minute
)

// opened gives a session a browser.
func (w *world) opened(name string, offer int) string {
	w.Helper()
	node, err := w.take(w.fleet(), session(name), offer, ample)
	w.must(err)
	w.bind(session(name), node)
	w.must(w.fleet().Keep(w.Context(), node.ID))
	return node.ID
}

func (w *world) awaitRunning(n int) {
	w.Helper()
	harness.Eventually(w, "the nodes to start", func() (all bool) {
		w.locked(func() { all = len(w.running) == n })
		return all
	})
}

func TestAnOpenReportsItsWait(t *testing.T) {
	w := newWorld(t, 1, noSpares)
	release := w.cluster.Hold()
	ctx, cancel := context.WithTimeout(t.Context(), ample)
	defer cancel()
	var told []string
	_, err := w.fleet().Take(ctx, session("a"), w.opts.Offers[firefox], func(message string) {
		if told = append(told, message); len(told) == 2 {
			release()
		}
	})
	w.must(err)
	if len(told) < 2 || told[0] != "Starting a node for firefox." || !strings.HasPrefix(told[1], "Waiting for a firefox node to start") || !strings.Contains(told[1], " s more") {
		t.Errorf("the progress was %q", told)
	}
}

func TestAReservedNodeIsNobodyElsesUntilItLapses(t *testing.T) {
	w := newWorld(t, 1, noSpares)
	release := w.cluster.Hold()
	if _, err := w.take(w.fleet(), session("a"), chrome, 3*time.Second); !errors.Is(err, metrics.ErrExpected) {
		t.Fatalf("got %v, want that the node is starting", err)
	}
	release()
	if _, err := w.take(w.fleet(), session("b"), chrome, ample); !fault.Is(err, fault.Unavailable) {
		t.Fatalf("got %v, want the limit", err)
	}
	w.pass(3 * time.Minute)
	if id := w.opened("b", chrome); id != w.cluster.Tasks()[0].ClientToken {
		t.Error("the lapsed node was not used")
	}
}

func TestANodeThatIsForgoneIsAnybodysAtOnce(t *testing.T) {
	w := newWorld(t, 1, noSpares)
	release := w.cluster.Hold()
	if _, err := w.take(w.fleet(), session("a"), chrome, 3*time.Second); !errors.Is(err, metrics.ErrExpected) {
		t.Fatalf("got %v, want that the node is starting", err)
	}
	release()
	w.must(w.fleet().Forgo(t.Context(), session("a")))
	if id := w.opened("b", chrome); id != w.cluster.Tasks()[0].ClientToken {
		t.Error("the node that was given up was not used")
	}
}

func TestAWarmNodeThatDiesIsCounted(t *testing.T) {
	var logged harness.Log
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewJSONHandler(&logged, nil)))
	t.Setenv(metrics.EnvStack, "test")
	w := newWorld(t, 1, map[string]int{"chrome": 1})
	w.settle(fleet.Census{Warm: 1})
	w.cluster.Kill(w.cluster.Tasks()[0].ARN, "CannotPullContainerError")
	w.pass(time.Minute)
	w.settle(fleet.Census{})
	w.pass(time.Minute)
	w.settle(fleet.Census{Warm: 1})
	if got := strings.Count(logged.String(), `"FailedNodes":1`); got != 1 {
		t.Errorf("counted %d failed nodes, want 1", got)
	}
}

func TestAWaitingOpenRenewsItsReservation(t *testing.T) {
	w := newWorld(t, 1, noSpares)
	release := w.cluster.Hold()
	taken := make(chan error)
	go func() {
		_, err := w.take(w.fleet(), session("a"), chrome, 14*time.Minute)
		taken <- err
	}()
	reserved := func() bool {
		slot, err := w.store.Slot(t.Context(), 0)
		return err == nil && slot.Node.Task != "" && slot.Node.Until > w.opts.Now().UnixMilli()
	}
	harness.Eventually(t, "the reservation", reserved)
	w.pass(4 * time.Minute)
	harness.Eventually(t, "its renewal", reserved)
	w.settle(fleet.Census{Busy: 1})
	release()
	w.must(<-taken)
}

func TestADeadWarmNodeIsReplacedUnseen(t *testing.T) {
	w := newWorld(t, 1, map[string]int{"chrome": 1})
	w.settle(fleet.Census{Warm: 1})
	w.cluster.Kill(w.cluster.Tasks()[0].ARN, "Spot")
	w.opened("a", chrome)
	w.settle(fleet.Census{Busy: 1})
}

func TestAnOpenThatDiesKeepsItsNodeOnlyUntilItsDeadline(t *testing.T) {
	w := newWorld(t, 1, noSpares)
	_, err := w.take(w.fleet(), session("a"), chrome, 10*time.Minute)
	w.must(err)
	w.pass(10 * time.Minute)
	w.settle(fleet.Census{Busy: 1})
	w.pass(time.Minute)
	w.settle(fleet.Census{})
}

func TestATaskThatECSDoesNotKnow(t *testing.T) {
	w := newWorld(t, 1, noSpares)
	id := w.opened("a", chrome)
	w.cloud.Inject(awsfault.Fault{
		Match: awsfault.Match{Operation: "StopTask"}, Effect: awsfault.Fail,
		Status: http.StatusBadRequest, Code: "InvalidParameterException", Message: "The referenced task was not found.",
	})
	if w.fleet().Release(t.Context(), id) == nil {
		t.Error("a new task, which ECS may only be slow to show, lost its slot")
	}
	w.cluster.Kill(w.cluster.Tasks()[0].ARN, "Long ago")
	w.pass(2 * time.Minute)
	w.settle(fleet.Census{})
}

func TestATaskThatECSDoesNotListIsGoneOnlyIfItIsSilentToo(t *testing.T) {
	w := newWorld(t, 1, noSpares)
	w.opened("a", chrome)
	w.cluster.Forget(w.cluster.Tasks()[0].ARN)
	w.pass(10 * time.Minute)
	w.settle(fleet.Census{Busy: 1})
	w.locked(func() { clear(w.running) })
	w.settle(fleet.Census{})
}

func TestASpareIsKeptOnlyWhileOpensKeepComing(t *testing.T) {
	w := newWorld(t, 3, nil)
	w.settle(fleet.Census{})
	for i, name := range []string{"a", "b"} {
		id := w.opened(name, firefox)
		w.must(w.fleet().Restock(t.Context()))
		if tasks := w.cluster.Tasks(); len(tasks) != i+2 || tasks[i].ClientToken != id || tasks[i+1].TaskDefinition != tasks[i].TaskDefinition {
			t.Fatalf("the open of %s took %s among %+v", name, id, tasks)
		}
		w.awaitRunning(i + 2)
		w.pass(9 * time.Minute)
		w.settle(fleet.Census{Busy: i + 1, Warm: 1})
	}
	w.pass(2 * time.Minute)
	w.settle(fleet.Census{Busy: 2})
}

func TestANodeThatKeepsFailingBacksOff(t *testing.T) {
	w := newWorld(t, 1, map[string]int{"chrome": 1})
	w.broken.Store(true)
	for range 60 {
		_, err := w.fleet().Reconcile(t.Context())
		w.must(err)
		harness.Eventually(t, "the task to fail", func() bool { return len(w.live()) == 0 })
		w.pass(time.Minute)
	}
	if pulls := len(w.cluster.Tasks()); pulls != 6 {
		t.Errorf("the image was pulled %d times in an hour", pulls)
	}

	_, failed := w.take(w.fleet(), session("a"), chrome, ample)
	_, paused := w.take(w.fleet(), session("a"), chrome, ample)
	if f := fault.From(paused); !strings.Contains(failed.Error(), "no such image") || !strings.Contains(f.Text, "no such image") || f.RetryAfter < time.Minute || len(w.cluster.Tasks()) != 7 {
		t.Errorf("two opens gave %v and %v", failed, paused)
	}
	w.broken.Store(false)
	w.pass(5 * time.Minute)
	w.must(w.fleet().Release(t.Context(), w.opened("a", chrome)))
	w.settle(fleet.Census{Warm: 1})
}

func TestABurstFillsEveryShardAndNoMore(t *testing.T) {
	const most = 2*store.ShardSize + 3
	w := newWorld(t, most, noSpares)
	var won atomic.Int32
	var opens sync.WaitGroup
	for i := range most + 10 {
		opens.Go(func() {
			if _, err := w.take(w.fleet(), session(fmt.Sprint(i)), chrome, 10*time.Minute); err == nil {
				won.Add(1)
			} else if !errors.Is(err, topology.ErrFleetFull) {
				t.Error(err)
			}
		})
	}
	if opens.Wait(); won.Load() != most || w.cluster.Peak() != most {
		t.Errorf("%d opens won a node, and %d tasks ran at once", won.Load(), w.cluster.Peak())
	}

	// The nodes beyond a lower limit are still counted, and looked after.
	w.opts.Max = 2
	w.must(w.fleet().Release(t.Context(), w.slot(0).Node.ID))
	if _, err := w.take(w.fleet(), session("late"), chrome, ample); !errors.Is(err, topology.ErrFleetFull) {
		t.Errorf("got %v, want the limit", err)
	}
	w.pass(time.Hour)
	w.settle(fleet.Census{})
	w.opened("late", chrome)
}

func (w *world) slot(n int) store.Slot {
	slot, err := w.store.Slot(w.Context(), n)
	w.must(err)
	return slot
}

// The first release's nodes have no address, and lost their hub with the upgrade.
func TestTheNodesOfAHubAreStopped(t *testing.T) {
	w := newWorld(t, 2, noSpares)
	for n, phase := range []store.Phase{store.Waiting, store.Bound} {
		old := store.Node{ID: fmt.Sprint("OLD", n), Phase: phase, TaskDefinition: "earlier", Task: "arn", Workspace: "a", Session: "admin"}
		_, _, err := w.store.SwapSlot(t.Context(), w.slot(n), old)
		w.must(err)
	}
	w.bind(session("a"), topology.Node{ID: "OLD1"})
	w.settle(fleet.Census{})
}

func TestTheStackChanges(t *testing.T) {
	w := newWorld(t, 4, map[string]int{"chrome": 3})
	w.settle(fleet.Census{Warm: 3})
	w.awaitRunning(3)
	w.opened("a", chrome)
	w.opened("b", chrome)

	// A lower limit stops no browser, and admits none.
	w.opts.Max, w.opts.Warm = 1, map[string]int{"firefox": 1}
	w.settle(fleet.Census{Busy: 2})
	w.must(w.fleet().Release(t.Context(), w.unbind(session("a"))))
	if _, err := w.take(w.fleet(), session("c"), chrome, ample); !fault.Is(err, fault.Unavailable) {
		t.Fatalf("got %v, want the limit", err)
	}
	w.unbind(session("b"))

	// A task whose answer was lost is found, although its request can no longer be repeated.
	lost := w.cloud.Inject(awsfault.Fault{Match: awsfault.Match{Operation: "RunTask"}, Effect: awsfault.DropAnswer})
	if _, err := w.fleet().Reconcile(t.Context()); err == nil {
		t.Error("reconcile did not report the lost answer")
	}
	lost.Off()
	w.opts.Spot = true
	w.settle(fleet.Census{Warm: 1})
}
