package lambda

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"selenium-flow/local/emulator/process"
)

// initTimeout is longer than Lambda's 10 s, after which Lambda tries again.
const initTimeout = time.Minute

// instance is one process of a function.
type instance struct {
	function *Function
	// secret is part of its Runtime API address, so that no page can call that.
	secret  string
	process *process.Process
	// started is closed once process is set: the program may call in before that.
	started chan struct{}

	// ready holds a token while the process is frozen, waiting for work.
	ready chan struct{}
	work  chan *invocation
	// initFailure holds what the runtime reported, if it could not initialise.
	initFailure chan error
	// current is the invocation that it has been given, until it asks for the next.
	current atomic.Pointer[invocation]
	busy    atomic.Bool

	// initialised belongs to whoever acquired it, and retirement to Function.mu.
	initialised bool
	retirement  *time.Timer
}

type invocation struct {
	id       string
	event    []byte
	deadline time.Time
	response *io.PipeWriter
	answered atomic.Bool
	// over is closed when the process asks for its next event.
	over chan struct{}
}

func startInstance(f *Function) (*instance, error) {
	in := &instance{
		function: f, secret: rand.Text(), started: make(chan struct{}),
		ready: make(chan struct{}, 1), work: make(chan *invocation, 1), initFailure: make(chan error, 1),
	}
	cmd := exec.Command(f.spec.Program)
	cmd.Dir, cmd.Env = filepath.Dir(f.spec.Program), in.environment()
	f.service.instances.Store(in.secret, in)
	defer close(in.started)
	var err error
	in.process, err = process.Start(cmd, func(line string) {
		_, _ = io.WriteString(f.service.cfg.Output, "["+f.spec.Name+"] "+line+"\n")
	})
	if err != nil {
		f.service.instances.Delete(in.secret)
		return nil, err
	}
	return in, nil
}

func (in *instance) environment() []string {
	spec, service := in.function.spec, in.function.service
	env := []string{
		"AWS_LAMBDA_RUNTIME_API=" + service.Addr() + "/" + in.secret,
		"AWS_LAMBDA_FUNCTION_NAME=" + spec.Name,
		"AWS_LAMBDA_FUNCTION_VERSION=$LATEST",
		"AWS_LAMBDA_FUNCTION_MEMORY_SIZE=" + strconv.Itoa(spec.MemoryMB),
		"AWS_LAMBDA_INITIALIZATION_TYPE=on-demand",
		"AWS_LAMBDA_LOG_GROUP_NAME=/aws/lambda/" + spec.Name,
		"AWS_REGION=" + service.cfg.Region,
		"AWS_DEFAULT_REGION=" + service.cfg.Region,
		"AWS_ACCESS_KEY_ID=" + spec.AccessKeyID,
		"AWS_SECRET_ACCESS_KEY=" + spec.SecretAccessKey,
		"LAMBDA_TASK_ROOT=" + filepath.Dir(spec.Program),
		"_HANDLER=bootstrap",
		"LANG=en_US.UTF-8",
		"TZ=:UTC",
		"TMPDIR=" + service.cfg.TempDir,
	}
	for name, value := range spec.Env {
		env = append(env, name+"="+value)
	}
	return env
}

func (in *instance) awaitInit(ctx context.Context) error {
	var reason error
	select {
	case <-in.ready:
		in.initialised = true
		return nil
	case reason = <-in.initFailure:
	case <-in.process.Done():
		select {
		case reason = <-in.initFailure:
		default:
			reason = in.process.Reason()
		}
	case <-time.After(initTimeout):
		reason = fmt.Errorf("it did not ask for an event within %s", initTimeout)
	case <-ctx.Done():
		reason = context.Cause(ctx)
	}
	in.process.Kill()
	in.function.forget(in)
	return fmt.Errorf("function %s could not start: %w", in.function.spec.Name, reason)
}

// run hands a ready process an event, and watches it until it asks for the next.
func (in *instance) run(event []byte, response *io.PipeWriter, timeout time.Duration) {
	call := &invocation{
		id: rand.Text(), event: event, deadline: time.Now().Add(timeout),
		response: response, over: make(chan struct{}),
	}
	in.current.Store(call)
	in.busy.Store(true)
	in.process.Thaw()
	in.work <- call

	var failure error
	select {
	case <-call.over:
		if call.answered.Load() {
			return
		}
		failure = fmt.Errorf("function %s asked for another event without answering", in.function.spec.Name)
	case <-in.process.Done():
		failure = fmt.Errorf("function %s ended: %w", in.function.spec.Name, in.process.Exit())
	case <-time.After(timeout):
		failure = fmt.Errorf("%w after %s", ErrTimedOut, timeout)
	}
	in.process.Kill()
	in.function.forget(in)
	// This changes nothing if the response is already whole.
	response.CloseWithError(failure)
}

func (in *instance) ended() bool {
	select {
	case <-in.process.Done():
		return true
	default:
		return false
	}
}
