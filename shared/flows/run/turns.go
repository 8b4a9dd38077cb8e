package run

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait"
)

// Turn is what a summary says of a run that the assistant works on, in place of a flow's steps.
type Turn struct {
	Chat     string `json:"chat" scrub:"-" doc:"The chat that has its transcript."`
	Title    string `json:"title" scrub:"again"`
	Repair   string `json:"repair,omitempty" scrub:"-" doc:"The repair that it is an attempt at."`
	Tokens   int64  `json:"tokens"`
	Attempts int    `json:"attempts" doc:"1, and one more for each request to the model that was sent again and each process that died."`
}

// Task is a prompt that runs with nobody to ask.
type Task struct {
	Prompt string `json:"prompt" required:"true" max:"8000"`
	Model  string `json:"model,omitempty" max:"200"`
	// Secrets and Profiles are those that it may use.
	Secrets  []string `json:"secrets,omitempty" max:"50"`
	Profiles []string `json:"profiles,omitempty" max:"50"`
}

// TurnRequest is a turn to start.
type TurnRequest struct {
	Workspace, Title, Trigger string
	// Chat is empty for work in the background, which gets a chat that is named after its run.
	Chat string
	// Key, unless empty, makes a repeat get the first one's run.
	Key  string
	Task *Task
	// Repair is the one that the turn is an attempt at, and Studies the failed run.
	Repair, Studies string
}

// BackgroundChat starts the id of a task's or a repair's chat.
const BackgroundChat = "t"

// StartTurn leaves a new run to the assistant.
func (s *Service) StartTurn(ctx context.Context, request TurnRequest) (Summary, error) {
	r := s.draft(caller.Caller{Workspace: request.Workspace}, &plan{Library: request.Workspace}, false)
	r.Trigger, r.Studies = request.Trigger, request.Studies
	return s.createTurn(ctx, r, keyFor(request.Trigger, request.Key), Turn{Chat: request.Chat, Title: request.Title, Repair: request.Repair}, request.Task)
}

func (s *Service) createTurn(ctx context.Context, r record, key idempotencyKey, turn Turn, task *Task) (Summary, error) {
	r.Assistant, r.Task, r.OwnBrowser, r.Tallied, turn.Attempts = &turn, task, false, true, 1
	if task != nil {
		r.EarlierProfiles = task.Profiles
	}
	o, first, err := s.create(ctx, r, key, nil, func(r *record) error {
		if turn.Chat == "" {
			turn.Chat = BackgroundChat + r.Run
		}
		return nil
	})
	if o == nil {
		return first.Summary, err
	}
	o.leaveToWorker(ctx)
	return o.Summary, nil
}

// withAssistant reports whether the assistant's function, and not the worker, must go on with the run.
func (r record) withAssistant() bool { return r.Assistant != nil && !r.Status.Final() }

// operatorsOwn reports whether the run is kept from the workspace's callers, as its chat is.
func (s Summary) operatorsOwn() bool { return s.Assistant != nil && s.Trigger != BySchedule }

// OwnedTurn is a turn that this process holds.
type OwnedTurn struct{ o *owner }

// Summary says how it stands.
func (t OwnedTurn) Summary() Summary { return t.o.Summary }

// Task is nil for a chat's turn and a repair.
func (t OwnedTurn) Task() *Task { return t.o.Task }

// Studies is the failed run that a repair is for.
func (t OwnedTurn) Studies() string { return t.o.Studies }

// Spend counts one request to a model: whether it gave a reply, whether it will be sent again, and its tokens.
// If that cannot be stored now, the next write has it.
func (t OwnedTurn) Spend(ctx context.Context, replied, again bool, tokens int) {
	o := t.o
	if o.Assistant.Tokens += int64(tokens); replied {
		o.StepsRun, o.StepsTotal = o.StepsRun+1, o.StepsRun+1
	} else if again {
		o.Assistant.Attempts++
	}
	if ctx.Err() == nil {
		logFailure(ctx, o.record, "could not store a turn's progress", o.save(ctx))
	}
}

// Cancelled reports whether that is why the work's context has ended.
func (OwnedTurn) Cancelled(work context.Context) bool {
	return errors.Is(context.Cause(work), errCancelled)
}

// Taken reports whether the work's context has ended because another process goes on with the turn.
func (OwnedTurn) Taken(work context.Context) bool { return errors.Is(context.Cause(work), errTaken) }

// UntilCancelled gives a context that ends when a run is cancelled, and that has ended if it has been.
func (s *Service) UntilCancelled(ctx context.Context, ref Ref) (_ context.Context, done func()) {
	if ref.ID == "" {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	look := func(ctx context.Context) {
		if item, err := s.parts.Store.Run(ctx, ref.Workspace, ref.ID); err == nil && item.Cancel {
			cancel()
		}
	}
	look(ctx)
	stop := wait.Go(ctx, func(watching context.Context) {
		for wait.Sleep(watching, pollEvery) == nil {
			look(watching)
		}
	})
	return ctx, func() {
		stop()
		cancel()
	}
}

// maxDeaths ends a turn that keeps killing its process, as by its use of memory.
const maxDeaths = 5

// ErrTurnFailed is the cause of an error that ends a turn. Its text is for the operator.
var ErrTurnFailed = errors.New("the turn failed")

// WorkTurn is the assistant's answer to an Event. work's context ends when the run is cancelled or taken.
// If work returns any error but one caused by ErrTurnFailed, it is called again in another invocation.
func (s *Service) WorkTurn(ctx context.Context, ref Ref, work func(context.Context, OwnedTurn) (answer string, _ error)) (Summary, error) {
	r, err := s.read(ctx, ref.Workspace, ref.ID)
	if errors.Is(err, errNoRun) || err == nil && (!r.withAssistant() || r.item.Held && !s.due(r.item)) {
		return r.Summary, nil
	}
	if err != nil {
		return Summary{}, err
	}
	if r.item.Held {
		r.Deaths, r.Assistant.Attempts = r.Deaths+1, r.Assistant.Attempts+1
	}
	if r.Status == Queued {
		r.Status, r.StartedAt = Running, s.now()
	}
	o, err := s.own(ctx, r, s.parts.Store.ClaimRun)
	if errors.Is(err, errTaken) {
		return Summary{}, nil
	} else if err != nil {
		return Summary{}, err
	}
	if o.Deaths >= maxDeaths {
		o.endTurn(ctx, Interrupted, "The assistant's process kept dying. The operator should read the log of the assistant function.")
		return o.Summary, nil
	}
	held, done := o.keepLease(ctx)
	defer done()
	answer, err := work(held, OwnedTurn{o})
	switch cause := context.Cause(held); {
	case errors.Is(cause, errTaken):
	case err == nil:
		o.keepAnswer(answer)
		o.endTurn(ctx, OK, "")
	case errors.Is(cause, errCancelled):
		o.endTurn(ctx, Cancelled, turnStopped)
	case errors.Is(err, ErrTurnFailed):
		o.endTurn(ctx, Failed, errorText(err))
	case errors.Is(err, wait.ErrPaused):
		o.leaveToWorker(ctx)
	default:
		// The lease lapses, and that counts as a death.
		logFailure(ctx, o.record, "a turn was cut off", err)
	}
	return o.Summary, nil
}

const (
	turnStopped = "Stopped. What was already done stays done."
	maxAnswer   = 16 << 10
)

// keepAnswer makes a task's last message its output, which a webhook gets.
func (o *owner) keepAnswer(answer string) {
	if o.Task != nil {
		o.Outputs.JSON, _ = registry.Encode(map[string]string{"answer": fault.Clip(answer, maxAnswer)}) // It is text.
	}
}

func (o *owner) endTurn(ctx context.Context, status Status, why string) {
	o.Status, o.Error, o.EndedAt = status, why, o.now()
	slog.InfoContext(ctx, "run", "workspace", o.item.Workspace, "run", o.Run, "trigger", o.Trigger, "result", string(status),
		"steps", o.StepsRun, "tokens", o.Assistant.Tokens, "duration_ms", o.EndedAt.Sub(o.CreatedAt).Milliseconds())
	o.leaveToWorker(ctx)
}

// recoverTurn is recoverRun for a turn. Any process can go on with one, from its transcript.
func (s *Service) recoverTurn(ctx context.Context, r record) record {
	if !r.item.Cancel && s.since(time.UnixMilli(r.item.Due)) <= abandonAfter {
		s.invoke(ctx, r)
		return r
	}
	o, err := s.own(ctx, r, s.parts.Store.ClaimRun)
	switch {
	case err != nil:
		return r
	case r.item.Cancel:
		o.endTurn(ctx, Cancelled, turnStopped)
	default:
		o.endTurn(ctx, Interrupted, "The server was stopped, or the assistant's function did not start. Nothing was repeated.")
	}
	return o.record
}

// Failure asks the assistant to look into a failed run of a schedule that wants repairs. It is safe to deliver twice.
type Failure struct {
	Failed *Ref `json:"failed"`
}

func (o *owner) askForRepair(ctx context.Context) error {
	if !o.Repairs || o.Status != Failed || o.FailedStep == 0 {
		return nil
	}
	return o.parts.Assistant.Send(ctx, Failure{&Ref{Workspace: o.item.Workspace, ID: o.Run}})
}

// Evidence is what a repair has to go on. Its texts have been scrubbed.
type Evidence struct {
	Report Report
	// Page is the outline of the page as the failed step left it, if that could be read.
	Page string
}

// Evidence reads a failed run.
func (s *Service) Evidence(ctx context.Context, ref Ref) (e Evidence, err error) {
	r, err := s.read(ctx, ref.Workspace, ref.ID)
	if err == nil {
		// It needs no link to a file.
		r.HasFiles, r.Reservation = false, nil
		e.Report, err = s.report(ctx, caller.Caller{Workspace: ref.Workspace, Operator: true}, r, 0)
	}
	if err != nil {
		return e, err
	}
	page, err := s.load(ctx, r.FailedPage)
	e.Page = string(page)
	return e, err
}

func (r record) hour() store.Hour {
	hour := store.Hour{At: r.EndedAt.UnixMilli(), Runs: 1, TotalMS: r.EndedAt.Sub(r.CreatedAt).Milliseconds()}
	if r.Status == Failed || r.Status == Interrupted {
		hour.Failed = 1
	}
	if r.Assistant != nil {
		hour.Tokens = r.Assistant.Tokens
	}
	return hour
}

// Outcome is for whoever holds a report as the result of any tool.
func (r Report) Outcome() (id string, status Status) { return r.Run, r.Status }
