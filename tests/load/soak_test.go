package load_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/local/emulator/cluster"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

var (
	soakFor = flag.Duration("soak", 0, "how long the soak lasts; it always injects each fault once")
	seed    = flag.Uint64("seed", 1, "chooses the soak's work and faults")
)

// soak is one run's shared state. A worker's calls may fail in any way, so each notes
// what it tried and what was acknowledged, and checks that at the end.
type soak struct {
	*testing.T
	site *fixture.Site
	// url outlasts the server.
	url string
	// started holds every browser, driver and node seen before a fault. An orphan is no longer our descendant.
	started []harness.Process
	// kills are all that may keep a run from ending ok.
	kills []*kill
}

// kill is one of a process or a browser, at some moment between two times.
type kill struct {
	from, to time.Time
	// processes is how many of a function's it ended. Each had at most one run.
	processes int
	// browser is the session of a node that it ended, and server is set if it ended everything.
	browser store.SessionKey
	server  bool
}

// excuses reports whether the kill is why a run did not end ok.
func (k *kill) excuses(workspace string, r run.Summary) bool {
	switch {
	case k.to.Before(r.CreatedAt) || k.from.After(r.EndedAt):
		return false
	case k.processes > 0 && r.Status == run.Interrupted && strings.Contains(r.Error, "process died"):
		k.processes--
		return true
	case r.OwnBrowser:
		return k.server || k.browser.Session == "run:"+r.Run
	}
	return k.server || k.browser.Workspace == workspace && !strings.HasPrefix(k.browser.Session, "run:")
}

// worker does one piece of work at each step.
type worker interface {
	// step reports whether it got something done.
	step(ctx context.Context, dice *rand.Rand) bool
	// check is called once the faults are over. It returns how much was acknowledged.
	check() int
}

func (s *soak) storeFault(fault awsfault.Fault) func(*rand.Rand) {
	return func(dice *rand.Rand) {
		fault.Skip = dice.IntN(4)
		on := stack.AWS().Inject(fault)
		time.Sleep(time.Duration(500+dice.IntN(1000)) * time.Millisecond)
		on.Off()
	}
}

func liveTasks() []cluster.Task {
	return slices.DeleteFunc(stack.Cluster().Tasks(), func(task cluster.Task) bool { return !task.Live })
}

// faults lists the light ones, and those after which browsers must start again.
func (s *soak) faults() (light, heavy []func(*rand.Rand)) {
	names := []string{"rest", "rest", "mcp", "worker"}
	if *soakFor > 0 {
		names = append(names, "assistant", "admin")
	}
	for _, name := range names {
		light = append(light, func(dice *rand.Rand) {
			// It waits for a process that is in the middle of something.
			for since := time.Now(); time.Since(since) < 2*time.Minute; time.Sleep(time.Duration(dice.IntN(10)) * time.Millisecond) {
				from := time.Now()
				if killed := stack.Function(name).KillBusy(); killed > 0 {
					s.kills = append(s.kills, &kill{from: from, to: time.Now(), processes: killed})
					return
				}
			}
			s.Fatalf("%s has had no work for two minutes", name)
		})
	}
	table, bucket := awsfault.Match{Service: cloud.DynamoDB}, awsfault.Match{Service: cloud.S3}
	light = append(light,
		s.storeFault(awsfault.Fault{Match: table, Effect: awsfault.Fail, Status: http.StatusBadRequest, Code: "ProvisionedThroughputExceededException"}),
		s.storeFault(awsfault.Fault{Match: bucket, Effect: awsfault.Fail, Status: http.StatusServiceUnavailable, Code: "SlowDown"}),
		s.storeFault(awsfault.Fault{Match: table, Effect: awsfault.DropAnswer, Times: 10}),
		s.storeFault(awsfault.Fault{Match: table, Effect: awsfault.DeliverTwice}),
		s.storeFault(awsfault.Fault{Match: table, Effect: awsfault.Late, Times: 3}),
	)
	return light, []func(*rand.Rand){s.killNode, s.killServer}
}

func (s *soak) killNode(dice *rand.Rand) {
	live := liveTasks()
	task, k := live[dice.IntN(len(live))].ARN, &kill{from: time.Now()}
	slots, err := store.New(stack.DB, stack.Table).Slots(s.Context(), maxNodes)
	must(s.T, err)
	for _, slot := range slots {
		if slot.Node.Task == task {
			k.browser = slot.Node.Holder()
		}
	}
	stack.Cluster().Kill(task, "Your Spot Task was interrupted.")
	k.to, s.kills = time.Now(), append(s.kills, k)
}

// killServer stops the server in good order, and ends the next one with SIGKILL once that is at work.
func (s *soak) killServer(dice *rand.Rand) {
	stopped, killed := &kill{from: time.Now(), server: true}, &kill{server: true}
	stack.Kill(s.T, func() {
		stopped.to = time.Now()
		s.awaitClick(func() {})
		time.Sleep(time.Duration(dice.IntN(3000)) * time.Millisecond)
		s.noteProcesses()
		killed.from = time.Now()
	})
	killed.to, s.kills = time.Now(), append(s.kills, stopped, killed)
	stack.Function("worker").DeliverTwice()
	stack.Function("assistant").DeliverTwice()
}

func shuffled[T any](dice *rand.Rand, deck []T) []T {
	dice.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	return deck
}

// reconcile runs more often than on AWS. It may meet what a fault has left.
func reconcile() { _ = stack.Trigger("reconcile") }

func (s *soak) await(what string, done func() bool, meanwhile func()) {
	for since := time.Now(); !done(); time.Sleep(time.Second) {
		if meanwhile(); time.Since(since) > 3*time.Minute {
			s.Fatalf("waited three minutes for %s", what)
		}
	}
}

func (s *soak) awaitClick(meanwhile func()) {
	before := len(s.site.Events())
	s.await("a click", func() bool { return len(s.site.Events()) > before }, meanwhile)
}

func TestSoak(t *testing.T) {
	t.Log("seed", *seed)
	stack.Watch(t)
	s := &soak{T: t, site: fixture.Start(t), url: stack.URL()}
	workers := []worker{newClicker(s, "chrome"), newRunner(s, flatFlow, loopFlow), newKeeper(s)}
	if *soakFor > 0 {
		workers = append(workers, newClicker(s, "firefox"), newChatter(s))
		stack.Function("assistant").DeliverTwice()
	}
	stack.Function("worker").DeliverTwice()
	working, stop := context.WithCancel(t.Context())
	var group sync.WaitGroup
	defer group.Wait()
	defer stop()
	done := make([]atomic.Bool, len(workers))
	for i, w := range workers {
		group.Go(func() {
			for dice := rand.New(rand.NewPCG(*seed, uint64(i))); working.Err() == nil; time.Sleep(time.Duration(dice.IntN(200)) * time.Millisecond) {
				if w.step(t.Context(), dice) {
					done[i].Store(true)
				}
			}
		})
	}

	dice, injected := rand.New(rand.NewPCG(*seed, 100)), 0
	light, heavy := s.faults()
	for until := time.Now().Add(*soakFor); injected == 0 || time.Now().Before(until); {
		for _, fault := range shuffled(dice, slices.Concat(light, heavy)) {
			injected++
			s.awaitClick(reconcile)
			time.Sleep(time.Duration(dice.IntN(500)) * time.Millisecond)
			s.noteProcesses()
			fault(dice)
		}
		for i := range done {
			done[i].Store(false)
		}
		for i, w := range workers {
			s.await(fmt.Sprintf("%T to get something done", w), done[i].Load, reconcile)
		}
	}
	stop()
	group.Wait()

	for _, w := range workers {
		acknowledged := w.check()
		if t.Logf("%T: %d acknowledged, through %d faults", w, acknowledged, injected); acknowledged == 0 {
			t.Errorf("%T got nothing done", w)
		}
	}
	s.wantNoBrowser()
	wantNoOrphans(t, stack)
}

func (s *soak) wantNoBrowser() {
	// A node that an open gave up on is kept a while for its repeat.
	for since := time.Now(); len(liveTasks()) > 0; time.Sleep(time.Second) {
		must(s.T, stack.Trigger("reconcile"))
		if time.Since(since) > 7*time.Minute {
			s.Fatalf("these tasks are left: %+v", liveTasks())
		}
	}
	s.noteProcesses()
	harness.AwaitGone(s, s.started)
}

func (s *soak) noteProcesses() {
	live := harness.Processes(s)
	s.started = slices.DeleteFunc(s.started, func(p harness.Process) bool { return live[p.PID].Command != p.Command })
	for _, p := range harness.Descendants(s, os.Getpid()) {
		if ofNode.MatchString(p.Command) && !slices.Contains(s.started, p) {
			s.started = append(s.started, p)
		}
	}
}

var ofNode = regexp.MustCompile(` node --config |driver|headless|firefox`)
