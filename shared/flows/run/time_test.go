package run_test

import (
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/inprocess"
)

func TestMain(m *testing.M) { inprocess.Main(m) }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// open gives the caller's session a browser.
func open(t *testing.T, w *inprocess.Workspace, p *inprocess.Process) {
	defaults := inprocess.Must(options.Resolve(options.Settings{}, options.Settings{}, options.Resolved{}, options.Settings{}))
	state := store.State{Browser: &store.Browser{ID: "browser"}, Options: defaults}
	inprocess.Must(p.Table.Bind(t.Context(), store.KeyOf(w.Caller), 0, state, nil, time.Now().Add(time.Hour)))
}

// start runs the flow in the caller's session, and gives the request's answer when it comes.
func start(t *testing.T, w *inprocess.Workspace, p *inprocess.Process, within time.Duration) <-chan run.Report {
	open(t, w, p)
	answer := make(chan run.Report, 1)
	go func() {
		answer <- inprocess.Must(p.Runs.Start(t.Context(), w.Call(within), run.Request{Flow: inprocess.Flow, Wait: true}))
	}()
	return answer
}

// pass returns once all that was due in that time has been done.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// stored reads the workspace's one run, and sees to nothing.
func stored(t *testing.T, w *inprocess.Workspace, p *inprocess.Process) store.Run {
	t.Helper()
	runs := inprocess.Must(p.Table.Runs(t.Context(), w.Caller.Workspace, store.RunPage{Limit: 2}))
	if len(runs) != 1 {
		t.Fatalf("there are %d runs", len(runs))
	}
	return runs[0]
}

func TestALongStepKeepsItsLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, p := inprocess.New(t, 30*time.Second)
		answer, other := start(t, w, p, 15*time.Minute), w.NewProcess()
		for range 4 {
			pass(7 * time.Second)
			other.Reconcile(t)
			item := stored(t, w, other)
			equal(t, "status, holding and epoch", []any{item.Status, item.Held, item.Epoch}, []any{"running", true, int64(1)})
			if left := time.Until(time.UnixMilli(item.Due)); left < 10*time.Second || left > 15*time.Second {
				t.Errorf("the lease has %v left", left)
			}
		}
		equal(t, "status", (<-answer).Status, run.OK)
		equal(t, "steps", w.Steps(), []int{1})
	})
}

func TestALapsedLeaseInterruptsTheRunAndRepeatsNoStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, p := inprocess.New(t, 0, 20*time.Second, 0)
		answer, other := start(t, w, p, 15*time.Minute), w.NewProcess()
		pass(time.Second)
		p.Table.Down.Store(true)

		pass(13 * time.Second)
		other.Reconcile(t)
		equal(t, "status within the lease", stored(t, w, other).Status, "running")
		pass(time.Second)
		other.Reconcile(t)
		equal(t, "status once it has lapsed", stored(t, w, other).Status, "interrupted")

		// The first owner comes back, and the worker follows the run up.
		p.Table.Down.Store(false)
		other.Work(t, w.TakeEvents())
		<-answer
		report := inprocess.Must(other.Runs.Get(t.Context(), w.Call(time.Minute), stored(t, w, other).ID, 0, 0))
		equal(t, "status and entries", []any{report.Status, len(report.Steps)}, []any{run.Interrupted, 2})
		if !strings.Contains(report.Error, "At step 2") || !strings.Contains(report.Error, "may have taken effect, and was not repeated") {
			t.Errorf("the error is %q", report.Error)
		}
		equal(t, "steps", w.Steps(), []int{1, 2})
	})
}

func TestARunThatOutlastsItsRequestMovesToTheWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, p := inprocess.New(t, 5*time.Second, time.Second, time.Second)
		answer, worker := start(t, w, p, 50*time.Second), w.NewProcess()
		pass(6 * time.Second)
		item, events := stored(t, w, worker), w.TakeEvents()
		equal(t, "steps in the request", w.Steps(), []int{1})
		equal(t, "status and holding", []any{item.Status, item.Held}, []any{"running", false})
		equal(t, "events", events, []run.Ref{{Workspace: item.Workspace, ID: item.ID}})

		// Lambda may deliver an event twice, even while the first is at work.
		go worker.Work(t, events)
		pass(time.Second / 2)
		w.NewProcess().Work(t, events)
		equal(t, "status", (<-answer).Status, run.OK)
		synctest.Wait()
		worker.Work(t, events)
		equal(t, "steps", w.Steps(), []int{1, 2, 3})
		equal(t, "announcements", len(w.Announced()), 1)
	})
}

func TestAWorkerThatNeverComesIsInvokedAgainAndThenGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, p := inprocess.New(t, 0)
		inprocess.Must(p.Runs.Start(t.Context(), w.Call(time.Minute), run.Request{Flow: inprocess.Flow, OwnBrowser: true}))
		equal(t, "invocations at the start", len(w.TakeEvents()), 1)
		for _, c := range []struct {
			after       time.Duration
			invocations int
			status      string
		}{{29 * time.Second, 0, "queued"}, {time.Second, 1, "queued"}, {15 * time.Minute, 1, "queued"}, {time.Second, 1, "interrupted"}} {
			pass(c.after)
			p.Reconcile(t)
			equal(t, "invocations and status", []any{len(w.TakeEvents()), stored(t, w, p).Status}, []any{c.invocations, c.status})
		}
	})
}

// followUp has the worker see to a run that has ended, each time that it is due.
func followUp(t *testing.T, w *inprocess.Workspace, p *inprocess.Process, most int) {
	for range most {
		p.Work(t, w.TakeEvents())
		item := stored(t, w, p)
		if !item.Open {
			return
		}
		pass(time.Until(time.UnixMilli(item.Due)))
		p.Reconcile(t)
	}
}

func TestAFollowUpThatFailsBacksOffForADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, p := inprocess.New(t, 0)
		w.WebhookDown.Store(true)
		ended := (<-start(t, w, p, time.Minute)).EndedAt
		followUp(t, w, p, 50)

		var got []time.Duration
		for _, at := range w.Announced() {
			got = append(got, at.Sub(ended))
		}
		want := []time.Duration{0}
		for next := 30 * time.Second; want[len(want)-1] < 24*time.Hour; next += min(next, time.Hour) {
			want = append(want, next)
		}
		equal(t, "tries", got, want)
		equal(t, "open", stored(t, w, p).Open, false)
	})
}

func TestAFollowUpEndsOnceItWorks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, p := inprocess.New(t, 0)
		w.WebhookDown.Store(true)
		<-start(t, w, p, time.Minute)
		followUp(t, w, p, 3)
		w.WebhookDown.Store(false)
		followUp(t, w, p, 50)
		equal(t, "tries and open", []any{len(w.Announced()), stored(t, w, p).Open}, []any{4, false})
	})
}
