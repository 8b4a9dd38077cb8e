package lambda

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// lingerGrace is how long an invocation waits for a process that has answered to
// ask for more, before it looks for another.
const lingerGrace = time.Second

// Invoker takes an event and streams a response, as a Function does.
type Invoker interface {
	Invoke(event []byte) (io.ReadCloser, error)
}

// Await invokes a function and reads its response to the end, which is where a failure shows.
func Await(f Invoker, event []byte) error {
	response, err := f.Invoke(event)
	if err != nil {
		return err
	}
	defer func() { _ = response.Close() }()
	_, err = io.Copy(io.Discard, response)
	return err
}

// Function is one function's pool of processes.
type Function struct {
	// paused, once set, is closed when invocations may go on.
	paused atomic.Pointer[chan struct{}]

	service *Service
	spec    Spec

	mu      sync.Mutex
	timeout time.Duration
	all     map[*instance]struct{}
	// idle is a stack, so that the fewest processes stay warm.
	idle   []*instance
	closed bool
	// twice has every asynchronous event delivered twice.
	twice bool
}

// Invoke runs the function and streams its response. An error from Invoke means
// that Lambda refused the event; one from the stream, that the function failed.
// Closing the stream neither stops the function nor tells it.
func (f *Function) Invoke(event []byte) (io.ReadCloser, error) {
	if resumed := f.paused.Load(); resumed != nil {
		<-*resumed
	}
	if len(event) > MaxEvent {
		return nil, ErrEventTooLarge
	}
	in, err := f.acquire()
	if err != nil {
		return nil, err
	}
	stream, response := io.Pipe()
	go func() {
		in, err := f.awaitReady(context.Background(), in)
		if err != nil {
			response.CloseWithError(err)
			return
		}
		f.mu.Lock()
		timeout := f.timeout
		f.mu.Unlock()
		in.run(event, response, timeout)
	}()
	return stream, nil
}

// Warm makes sure that a process is ready, or says why none can start.
func (f *Function) Warm(ctx context.Context) error {
	in, err := f.acquire()
	if err == nil {
		in, err = f.awaitReady(ctx, in)
	}
	if err != nil {
		return err
	}
	in.ready <- struct{}{}
	f.release(in)
	return nil
}

// acquire takes a warm process, or starts one.
func (f *Function) acquire() (*instance, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return nil, errClosed
	}
	if last := len(f.idle) - 1; last >= 0 {
		in := f.idle[last]
		f.idle = f.idle[:last]
		in.retirement.Stop()
		return in, nil
	}
	if len(f.all) >= f.service.cfg.Concurrency {
		return nil, ErrThrottled
	}
	in, err := startInstance(f)
	if err != nil {
		return nil, fmt.Errorf("function %s could not start: %w", f.spec.Name, err)
	}
	f.all[in] = struct{}{}
	go func() {
		<-in.process.Done()
		f.forget(in)
	}()
	return in, nil
}

// awaitReady waits until in asks for an event. It takes another process in place
// of a used one that has ended or is slow to ask.
func (f *Function) awaitReady(ctx context.Context, in *instance) (*instance, error) {
	if !in.initialised {
		return in, in.awaitInit(ctx)
	}
	select {
	case <-in.ready:
		if !in.ended() {
			return in, nil
		}
		f.forget(in)
	case <-in.process.Done():
		f.forget(in)
	case <-time.After(lingerGrace):
		go func() {
			select {
			case <-in.ready:
				in.ready <- struct{}{}
				f.release(in)
			case <-in.process.Done():
			}
		}()
	}
	other, err := f.acquire()
	if err != nil {
		return nil, err
	}
	return f.awaitReady(ctx, other)
}

// release offers a process to the next invocation.
func (f *Function) release(in *instance) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, alive := f.all[in]; !alive {
		return
	}
	f.idle = append(f.idle, in)
	in.retirement = time.AfterFunc(f.service.cfg.IdleFor, func() {
		f.mu.Lock()
		unused := f.takeIdle(in)
		f.mu.Unlock()
		if unused {
			in.process.Kill()
		}
	})
}

// forget drops a process that has ended.
func (f *Function) forget(in *instance) {
	f.service.instances.Delete(in.secret)
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.all, in)
	f.takeIdle(in)
}

// takeIdle removes in from the stack, if it is there. The caller holds mu.
func (f *Function) takeIdle(in *instance) bool {
	at := slices.Index(f.idle, in)
	if at < 0 {
		return false
	}
	f.idle = slices.Delete(f.idle, at, at+1)
	in.retirement.Stop()
	return true
}

func (f *Function) close() {
	f.mu.Lock()
	f.closed = true
	f.mu.Unlock()
	f.KillAll()
}
