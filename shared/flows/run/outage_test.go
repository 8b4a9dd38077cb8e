package run_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/inprocess"
)

const table, bucket = "DynamoDB", "S3"

// finished has the worker see to the run, and reports on it.
func finished(t *testing.T, w *inprocess.Workspace) run.Report {
	p := w.NewProcess()
	p.Work(t, w.TakeEvents())
	return inprocess.Must(p.Runs.Get(t.Context(), w.Call(time.Minute), stored(t, w, p).ID, 0, 0))
}

func TestARunWaitsOutAnOutage(t *testing.T) {
	for name, c := range map[string]struct {
		down        string
		from, lasts time.Duration
		// within is the request's time to answer. With 50 s, the run moves to the worker after step 1.
		within time.Duration
	}{
		"of the bucket, as it stores its plan":       {bucket, 0, 20 * time.Second, 15 * time.Minute},
		"of the table, as it is made":                {"UpdateItem", 0, 3 * time.Second, 15 * time.Minute},
		"of the table, between steps":                {table, 4500 * time.Millisecond, 2 * time.Second, 15 * time.Minute},
		"of the table, that outlasts its turn":       {table, 4500 * time.Millisecond, 25 * time.Second, 15 * time.Minute},
		"of the table, as it leaves its request":     {table, 4500 * time.Millisecond, 4 * time.Second, 50 * time.Second},
		"of the table, as it ends":                   {table, 6500 * time.Millisecond, 4 * time.Second, 15 * time.Minute},
		"of the table, past a request's last moment": {table, 4500 * time.Millisecond, 4 * time.Second, 52 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w, p := inprocess.New(t, 5*time.Second, time.Second, time.Second)
				open(t, w, p)
				cut := func() {
					if c.down == bucket {
						time.AfterFunc(c.lasts, w.RefuseBucket())
					} else {
						time.AfterFunc(c.lasts, p.Network.Refuse(c.down))
					}
				}
				began := time.Now()
				if c.from > 0 {
					time.AfterFunc(c.from, cut)
				} else {
					cut()
				}
				inprocess.Must(p.Runs.Start(t.Context(), w.Call(c.within), run.Request{Flow: inprocess.Flow, Wait: true}))
				report := finished(t, w)
				equal(t, "status, error and steps", []any{report.Status, report.Error, w.Steps()}, []any{run.OK, "", []int{1, 2, 3}})
				if took := time.Since(began); took < c.from+c.lasts || took <= 7*time.Second {
					t.Errorf("the run took %v, so it did not meet the outage", took)
				}
			})
		})
	}
}

func TestTheWorkerWaitsForItsPlan(t *testing.T) {
	for lasts, status := range map[time.Duration]run.Status{25 * time.Second: run.OK, time.Minute: run.Failed} {
		synctest.Test(t, func(t *testing.T) {
			w, p := inprocess.New(t, 0)
			open(t, w, p)
			inprocess.Must(p.Runs.Start(t.Context(), w.Call(time.Minute), run.Request{Flow: inprocess.Flow}))
			defer time.AfterFunc(lasts, w.RefuseBucket()).Stop()
			equal(t, "status", finished(t, w).Status, status)
		})
	}
}

func TestARunDoesNotGoOnInABrowserThatAnotherCallHasHad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, p := inprocess.New(t, 5*time.Second, 0)
		answer, other := start(t, w, p, 15*time.Minute), w.NewProcess()
		pass(4500 * time.Millisecond)
		up := p.Network.Refuse(table)
		pass(10 * time.Second)
		key := store.KeyOf(w.Caller)
		inprocess.Must(other.Table.Evict(t.Context(), key, inprocess.Must(other.Table.Session(t.Context(), key))))
		up()
		report := <-answer
		equal(t, "status, resume and steps", []any{report.Status, report.Resume, w.Steps()}, []any{run.Interrupted, &run.Resumption{}, []int{1}})
		if !strings.Contains(report.Error, "lost its turn") {
			t.Errorf("the error is %q", report.Error)
		}
	})
}

func TestAFlatFlowThatDiesInItsFirstRequestIsResumed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, p := inprocess.New(t, 0, time.Minute, 0)
		answer, other := start(t, w, p, 15*time.Minute), w.NewProcess()
		pass(time.Second)
		p.Network.Refuse("")
		pass(20 * time.Second)
		dead := finished(t, w)
		equal(t, "status and resume", []any{dead.Status, dead.Resume}, []any{run.Interrupted, &run.Resumption{MayHaveActed: true}})
		resumed := inprocess.Must(other.Runs.Start(t.Context(), w.Call(15*time.Minute), run.Request{Resume: dead.Run, FailedStep: run.SkipStep, Wait: true}))
		equal(t, "status and steps", []any{resumed.Status, w.Steps()}, []any{run.OK, []int{1, 2, 3}})
		p.Network.Refuse("nothing")
		<-answer
	})
}
