package lambda

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// PIDs lists the function's processes.
func (f *Function) PIDs() []int { return pids(f.instances()) }

// BusyPIDs lists the processes that have an event and have not finished answering.
func (f *Function) BusyPIDs() []int { return pids(f.busy()) }

// KillBusy kills the busy processes, as a crash would, and says how many it did.
func (f *Function) KillBusy() int { return f.kill(f.busy()) }

// KillAll kills every process, so that the next invocation starts cold.
func (f *Function) KillAll() int { return f.kill(f.instances()) }

// SetTimeout changes the timeout of later invocations, until restore is called.
func (f *Function) SetTimeout(timeout time.Duration) (restore func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.timeout = timeout
	return func() { f.SetTimeout(f.spec.Timeout) }
}

func (f *Function) instances() []*instance {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Collect(maps.Keys(f.all))
}

func (f *Function) busy() []*instance {
	return slices.DeleteFunc(f.instances(), func(in *instance) bool { return !in.busy.Load() })
}

func (f *Function) kill(instances []*instance) int {
	for _, in := range instances {
		in.process.Kill()
		f.forget(in)
	}
	return len(instances)
}

func pids(instances []*instance) []int {
	var ids []int
	for _, in := range instances {
		ids = append(ids, in.process.PID())
	}
	slices.Sort(ids)
	return ids
}

// Pause holds new invocations back until resume is called.
func (f *Function) Pause() (resume func()) {
	resumed := make(chan struct{})
	f.paused.Store(&resumed)
	return sync.OnceFunc(func() { close(resumed) })
}

// DeliverTwice has every asynchronous event delivered twice, until off is called.
func (f *Function) DeliverTwice() (off func()) {
	set := func(twice bool) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.twice = twice
	}
	set(true)
	return func() { set(false) }
}
