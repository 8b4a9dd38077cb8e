package fleet_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"selenium-flow/shared/browsing/fleet"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/logs/metrics"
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
	id, err := w.take(w.fleet(), session(name), offer, ample)
	w.must(err)
	w.bind(session(name), id)
	w.must(w.fleet().Keep(w.Context(), id))
	return id
}

func (w *world) awaitListed(n int) {
	w.Helper()
	harness.Eventually(w, "the nodes to join", func() bool {
		listed, _ := w.Nodes(w.Context(), "")
		return len(listed) == n
	})
}

func TestAnOpenReportsItsWait(t *testing.T) {
	w := newWorld(t, 1, nil)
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
	if len(told) < 2 || told[0] != "Starting a node for firefox." || !strings.HasPrefix(told[1], "Waiting for a firefox node to start") {
		t.Errorf("the progress was %q", told)
	}
}

func TestAReservedNodeIsNobodyElsesUntilItLapses(t *testing.T) {
	w := newWorld(t, 1, nil)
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
	w := newWorld(t, 1, nil)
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
	w.settle(fleet.Census{Warm: 1})
	if got := strings.Count(logged.String(), `"FailedNodes":1`); got != 1 {
		t.Errorf("counted %d failed nodes, want 1", got)
	}
}

func TestAWaitingOpenRenewsItsReservation(t *testing.T) {
	w := newWorld(t, 1, nil)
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
	w := newWorld(t, 1, nil)
	_, err := w.take(w.fleet(), session("a"), chrome, 10*time.Minute)
	w.must(err)
	w.pass(10 * time.Minute)
	w.settle(fleet.Census{Busy: 1})
	w.pass(time.Minute)
	w.settle(fleet.Census{})
}

func TestATaskThatECSDoesNotKnow(t *testing.T) {
	w := newWorld(t, 1, nil)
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

func TestAHubThatIsDownOrNew(t *testing.T) {
	w := newWorld(t, 3, map[string]int{"chrome": 1})
	inUse := w.opened("a", firefox)
	w.pass(time.Hour)

	down := errors.New("down")
	w.onHub(func() { w.hubDown = down })
	if _, err := w.take(w.fleet(), session("b"), chrome, ample); !errors.Is(err, down) {
		t.Errorf("an open gave %v", err)
	}
	if census, err := w.fleet().Reconcile(t.Context()); !errors.Is(err, down) || *census != (fleet.Census{Busy: 1}) {
		t.Errorf("reconcile gave %+v, %v; want nothing started and nothing stopped", census, err)
	}

	w.onHub(func() {
		w.hubDown = nil
		delete(w.listed, inUse)
	})
	w.settle(fleet.Census{Warm: 1})
}

func TestATaskThatECSDoesNotListIsGoneOnlyIfTheHubAgrees(t *testing.T) {
	w := newLaggingWorld(t, 1, nil, time.Hour)
	id := w.opened("a", chrome)
	w.pass(10 * time.Minute)
	w.settle(fleet.Census{Busy: 1})

	w.onHub(func() { w.hubDown = errors.New("down") })
	if census, _ := w.fleet().Reconcile(t.Context()); census.Busy != 1 {
		t.Error("a browser in use was stopped while the hub could not be asked")
	}
	w.onHub(func() {
		w.hubDown = nil
		delete(w.listed, id)
	})
	w.settle(fleet.Census{})
}

func TestTheStackChanges(t *testing.T) {
	w := newWorld(t, 4, map[string]int{"chrome": 3})
	w.settle(fleet.Census{Warm: 3})
	w.awaitListed(3)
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
