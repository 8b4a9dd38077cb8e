package run

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/fault"
)

// Firing is a run that a schedule asks for.
type Firing struct {
	Workspace, Flow string
	// Key is the same in every delivery of one firing.
	Key          string
	Schedule     string
	ScheduledFor time.Time
	Params       map[string]json.RawMessage
	Settings     options.Settings
	Record       bool
	Profile      string
	// RowsFile, if set, starts the names under which the run's rows are kept in Files.
	RowsFile string
	// Owner saved the schedule, and Grant is set if that is a key.
	Owner *caller.Principal
	Grant *caller.Grant
	// Approved is a revision of the flow that may run signed in, whoever wrote it.
	Approved string
	// RetryUntil is how long a failure before step 1 leaves the run queued.
	RetryUntil time.Time
	// KeepFiles puts the run's files in Files.
	KeepFiles bool
	// Task, unless nil, is for the assistant, in place of Flow. Repairs has the assistant look into a flow's failure.
	Task    *Task
	Repairs bool
}

func (s *Service) draftFiring(f Firing, p *plan) record {
	r := s.draft(caller.Caller{Workspace: f.Workspace, Grant: f.Grant, Principal: &caller.Principal{Kind: caller.KindSchedule, Subject: &f.Schedule}}, p, true)
	r.Params, r.Settings, r.ScheduleOwner, r.Profile, r.RowsFile = keptParams(f.Params), &f.Settings, f.Owner, f.Profile, f.RowsFile
	r.Trigger, r.Schedule, r.ScheduledFor, r.RetryUntil = BySchedule, f.Schedule, f.ScheduledFor.UTC(), f.RetryUntil
	r.Repairs, r.KeepsFiles = f.Repairs, f.KeepFiles
	return r
}

// Fire leaves a run with a browser of its own to the worker. A flow that is gone,
// or that refuses the parameters, makes a failed run.
func (s *Service) Fire(ctx context.Context, f Firing) (Summary, error) {
	key := keyFor(BySchedule, f.Key)
	if first, found, err := s.find(ctx, f.Workspace, key); found || err != nil {
		return first.Summary, err
	}
	if f.Task != nil {
		return s.createTurn(ctx, s.draftFiring(f, &plan{Library: f.Workspace}), key, Turn{Title: f.Schedule}, f.Task)
	}
	p, err := s.plan(ctx, f.Workspace, f.Flow, f.Params)
	switch err = cmp.Or(s.parts.Keys.Check(ctx, f.Grant), err); {
	case err != nil && fault.From(err).Kind.Status() >= 500:
		return Summary{}, err
	case err != nil:
		return s.Record(ctx, f, Failed, err.Error())
	case p.Refusal != "":
		return s.Record(ctx, f, Failed, p.Refusal)
	}
	p.Settings, p.Record = f.Settings, f.Record
	p.runBy(caller.RightsOf(f.Owner, f.Grant), f.Approved)
	o, first, err := s.create(ctx, s.draftFiring(f, p), key, p, nil)
	if o == nil {
		return first.Summary, err
	}
	x := &execution{owner: o, plan: p, inRequest: true, by: time.Now().Add(cleanUpWithin), progress: func(string) {}}
	x.advance(ctx)
	return x.Summary, nil
}

// Record stores a firing as a run that has its final status from the start.
func (s *Service) Record(ctx context.Context, f Firing, status Status, reason string) (Summary, error) {
	r, err := s.createEnded(ctx, s.draftFiring(f, &plan{Flow: f.Flow, Library: f.Workspace}), keyFor(BySchedule, f.Key), status, reason)
	return r.Summary, err
}

// Find looks a firing's run up by its key, and starts nothing.
func (s *Service) Find(ctx context.Context, workspace, key string) (_ Summary, found bool, err error) {
	r, found, err := s.find(ctx, workspace, keyFor(BySchedule, key))
	return r.Summary, found, err
}

// Peek reads how a run stands, after seeing to one whose process has died.
func (s *Service) Peek(ctx context.Context, reader *caller.Grant, workspace, id string) (Summary, error) {
	r, err := s.read(ctx, workspace, id)
	if err == nil && !r.Status.Final() && s.due(r.item) {
		r = s.recoverRun(ctx, r)
	}
	return r.card().shownTo(reader), err
}
