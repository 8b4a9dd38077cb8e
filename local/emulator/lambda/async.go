package lambda

import (
	"errors"
	"fmt"
	"time"
)

// MaxAsyncEvent is Lambda's limit, in bytes, on an event that it queues.
const MaxAsyncEvent = 1 << 20

// ErrAsyncEventTooLarge refuses an event past MaxAsyncEvent.
var ErrAsyncEventTooLarge = errors.New("the event is larger than the 1 MB that Lambda queues")

const (
	// An event whose invocation fails is tried again after one minute, and after two more.
	asyncRetries = 2
	asyncBackoff = time.Minute
	// throttledPause is how long an event waits when the function has no process to spare.
	throttledPause = time.Second
)

// Enqueue is an asynchronous invocation. The queue is lost when the emulator stops.
func (f *Function) Enqueue(event []byte) error {
	if len(event) > MaxAsyncEvent {
		return ErrAsyncEventTooLarge
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	go f.deliver(event, asyncRetries)
	if f.twice {
		go f.deliver(event, asyncRetries)
	}
	return nil
}

func (f *Function) deliver(event []byte, retries int) {
	err := Await(f, event)
	f.mu.Lock()
	closed := f.closed
	f.mu.Unlock()
	switch {
	case err == nil || closed:
	case errors.Is(err, ErrThrottled):
		time.AfterFunc(throttledPause, func() { f.deliver(event, retries) })
	default:
		_, _ = fmt.Fprintf(f.service.cfg.Output, "[%s] an asynchronous invocation failed, with %d retries left: %v\n", f.spec.Name, retries, err)
		if retries > 0 {
			time.AfterFunc(time.Duration(asyncRetries-retries+1)*asyncBackoff, func() { f.deliver(event, retries-1) })
		}
	}
}
