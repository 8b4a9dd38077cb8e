package schedule_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/tests/inprocess"
)

func TestMain(m *testing.M) { inprocess.Main(m) }

// scheduled is a workspace whose flow has a schedule. The test plays its timer.
type scheduled struct {
	*inprocess.Workspace
	*inprocess.Process
	t     *testing.T
	timer store.Timer
}

func newScheduled(t *testing.T) *scheduled {
	w, p := inprocess.New(t, 0)
	s := &scheduled{w, p, t, store.Timer{Name: "timer", Made: time.Now().UnixMilli()}}
	plan := store.Plan{Definition: `{"flow":"` + inprocess.Flow + `","when":"rate(1 minute)","timezone":"UTC","enabled":true}`, Timer: s.timer}
	if _, _, err := p.Table.SwapPlan(t.Context(), store.Schedule{Workspace: w.Caller.Workspace, Name: "often"}, plan); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *scheduled) deliver(at time.Time) error {
	return s.Schedules.Fire(s.t.Context(), schedule.Firing{Workspace: s.Caller.Workspace, Schedule: "often", Timer: s.timer, At: at.Format(time.RFC3339)})
}

func (s *scheduled) fire(at time.Time) {
	s.t.Helper()
	if err := s.deliver(at); err != nil {
		s.t.Fatal(err)
	}
}

// expect checks the status of every run, newest first, and the newest one's error. It returns the runs.
func (s *scheduled) expect(reason string, want ...run.Status) []run.Summary {
	s.t.Helper()
	runs := inprocess.Must(s.Runs.List(s.t.Context(), s.Call(time.Minute), store.RunPage{Limit: 10})).Runs
	if !slices.EqualFunc(runs, want, func(r run.Summary, status run.Status) bool { return r.Status == status }) ||
		len(runs) > 0 && !strings.Contains(runs[0].Error, reason) {
		s.t.Fatalf("got %+v, want %v with %q", runs, want, reason)
	}
	return runs
}

func TestAFiringThatIsDeliveredTwiceIsOneRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, at := newScheduled(t), time.Now()
		s.fire(at)
		// The last is too late to run, and must not be recorded as missed.
		for _, after := range []time.Duration{0, time.Minute, time.Hour} {
			time.Sleep(after)
			s.fire(at)
			s.expect("", run.Queued)
		}
		if events := s.TakeEvents(); len(events) != 1 {
			t.Errorf("the worker got %v", events)
		}
	})
}

func TestAFiringIsSkippedWhileTheLastRunGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScheduled(t)
		s.fire(time.Now())
		time.Sleep(time.Minute)
		s.fire(time.Now())
		first := s.expect("last run was still going", run.Skipped, run.Queued)[1]

		inprocess.Must(s.Runs.Cancel(t.Context(), s.Call(time.Minute), first.Run))
		time.Sleep(time.Minute)
		s.fire(time.Now())
		s.expect("", run.Queued, run.Skipped, run.Cancelled)
	})
}

func TestAFiringThatComesLate(t *testing.T) {
	for name, c := range map[string]struct {
		maxDelay, late time.Duration
		status         run.Status
		reason         string
	}{
		"runs within the delay":          {15 * time.Minute, 15 * time.Minute, run.Queued, ""},
		"fails after an outage":          {15 * time.Minute, 15*time.Minute + time.Second, run.Failed, "could not start within 15 minutes"},
		"is skipped where servers sleep": {time.Minute, time.Minute + time.Second, run.Skipped, "Its time was missed"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s, at := newScheduled(t), time.Now()
				s.MaxDelay = c.maxDelay
				s.Process = s.NewProcess()
				time.Sleep(c.late)
				s.fire(at)
				if got := s.expect(c.reason, c.status)[0].ScheduledFor; !got.Equal(at) {
					t.Errorf("it was scheduled for %v, not %v", got, at)
				}
			})
		})
	}
}

func TestAFiringWaitsForTheStoreFor15Minutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, at := newScheduled(t), time.Now()
		s.Table.Down.Store(true)
		err := s.deliver(at)
		if waited := time.Since(at); !fault.Is(err, fault.Unavailable) || waited < 15*time.Minute || waited > 16*time.Minute {
			t.Errorf("got %v after %v", err, waited)
		}
		s.expect("")

		time.AfterFunc(14*time.Minute, func() { s.Table.Down.Store(false) })
		s.fire(time.Now())
		s.expect("", run.Queued)
	})
}

func TestARunThatCannotStartIsTriedFor15Minutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScheduled(t)
		s.SiteDataDown.Store(true)
		s.fire(time.Now())
		for range 15 {
			s.Work(t, s.TakeEvents())
			s.expect("Still trying to start: It is down.", run.Queued)
			time.Sleep(time.Minute)
			s.Reconcile(t)
		}
		s.Work(t, s.TakeEvents())
		s.expect("No step was run. It is down.", run.Failed)
	})
}
