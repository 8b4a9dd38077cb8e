// Package wait is the one loop behind every wait for a browser, a turn or a run, and
// the pauses that a context can end.
package wait

import (
	"context"
	"errors"
	"sync"
	"time"
)

// Most waits end at once or soon, so the pause between looks starts short.
const (
	firstPause = 10 * time.Millisecond
	lastPause  = 200 * time.Millisecond
)

// ErrPaused ends a wait between two looks, so that it can be taken up elsewhere.
var ErrPaused = errors.New("the wait was paused")

type pauseKey struct{}

// PauseWhen makes the waits under ctx end with ErrPaused once due reports true. It
// is asked between two looks, in the goroutine that waits, so unlike a deadline it
// never cuts a command short.
func PauseWhen(ctx context.Context, due func() bool) context.Context {
	return context.WithValue(ctx, pauseKey{}, due)
}

// Until calls look until it reports done, fails, or limit has passed. It looks at
// least once, and once more as the limit passes. If ctx ends first, that is the
// error.
func Until(ctx context.Context, limit time.Duration, look func() (done bool, err error)) (bool, error) {
	start := time.Now()
	for {
		if done, err := look(); done || err != nil {
			return err == nil, err
		}
		waited := time.Since(start)
		if waited >= limit {
			return false, nil
		}
		if due, ok := ctx.Value(pauseKey{}).(func() bool); ok && due() {
			return false, ErrPaused
		}
		if err := Sleep(ctx, min(firstPause+waited/4, lastPause, limit-waited)); err != nil {
			return false, err
		}
	}
}

// Sleep gives the cause if ctx ends before d has passed.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

// Go runs work in the background. stop ends its context, and returns once work has.
func Go(ctx context.Context, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	return func() {
		cancel()
		running.Wait()
	}
}
