package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/shared/web/pageurl"
)

// What a chat asks about.
const (
	UseRights      = "use"
	SaveSchedule   = "save_schedule"
	DeleteSchedule = "delete_schedule"
	DeleteFlow     = "delete_flow"
	// ReplaceNote is a call that would overwrite a note which the chat did not write.
	ReplaceNote = "replace_note"
)

// Question is a call that waits for the operator. The turn ends with it, and the answer begins the next.
type Question struct {
	Kind string `json:"kind"`
	// Rights are those that it would use for the first time or, for a schedule, that each run would use.
	Rights
	// Name is that of the schedule, the flow or the note.
	Name string `json:"name,omitempty"`
	// Schedule is what would be saved, and Replaces is what has that name now.
	Schedule *schedule.Definition `json:"schedule,omitempty"`
	Replaces *schedule.Definition `json:"replaces,omitempty"`
	// Draft is a flow that would be approved with the schedule, and DraftRevision which text of it.
	Draft         string `json:"draft,omitempty"`
	DraftRevision string `json:"draft_revision,omitempty"`
	// Before is the text of the note.
	Before string `json:"before,omitempty"`
	// Revision is that of what would be replaced or deleted, when the question was asked.
	Revision string `json:"revision,omitempty"`
	// Answer is allowed, declined or empty.
	Answer string `json:"answer,omitempty"`
}

// The answers.
const (
	Allowed  = "allowed"
	Declined = "declined"
)

// AskToSchedule checks all that it can of a schedule that a model wants. Unless it said, one that is paused stays so.
func (s *Service) AskToSchedule(ctx context.Context, c Chat, name string, d schedule.Definition, saidEnabled bool) (*Question, error) {
	d.Flow, d.Profile = strings.TrimSpace(d.Flow), strings.TrimSpace(d.Profile)
	q := &Question{Kind: SaveSchedule, Name: strings.TrimSpace(name), Schedule: &d, Revision: library.NoRevision}
	f, draft, err := s.Flow(ctx, c, d.Flow)
	if err != nil {
		return nil, err
	}
	q.Rights, q.Draft, q.DraftRevision = needs(f.Program(), d.Profile).listed(), draft.Name, draft.Revision
	if err := c.Admit(q.Rights); err != nil {
		return nil, err
	}
	switch old, err := s.Schedules.Get(ctx, caller.Caller{Workspace: c.Workspace}, q.Name); {
	case err == nil:
		q.Replaces, q.Revision, d.Enabled = &old.Definition, old.Revision, d.Enabled && (saidEnabled || old.Enabled)
		if d.Webhook != "" && d.Webhook == pageurl.Origin(old.Webhook) {
			// That is all that a chat can read of it.
			d.Webhook = old.Webhook
		}
	case !fault.Is(err, fault.NotFound):
		return nil, err
	}
	return q, s.Schedules.Try(ctx, d, f)
}

// AskToDelete checks that there is such a flow or schedule.
func (s *Service) AskToDelete(ctx context.Context, c Chat, kind, name string) (*Question, error) {
	q := &Question{Kind: kind, Rights: Rights{}.listed()}
	if kind == DeleteSchedule {
		old, err := s.Schedules.Get(ctx, c.Caller(c.Rights), name)
		q.Name, q.Replaces, q.Revision = old.Name, &old.Definition, old.Revision
		return q, err
	}
	f, err := s.Library.Get(ctx, c.Workspace, name)
	if q.Name, q.Revision = f.Name, f.Revision; err == nil && f.Shared() {
		err = fault.New(fault.Forbidden, "The flow %s is shared with every workspace, so a chat cannot delete it.", f.Name)
	}
	return q, err
}

// Answer answers the question of entry n, and starts the turn that goes on from it. A change that is allowed is made here, as
// the operator, so that no model's process ever has the right. If it fails, the question stays open.
func (s *Service) Answer(ctx context.Context, operator registry.Call, id string, n int, allow bool) (Summary, error) {
	c, err := s.idle(ctx, operator.Caller.Workspace, id)
	if err != nil {
		return Summary{}, err
	}
	e, err := s.entry(ctx, c, n)
	switch {
	case err != nil:
		return Summary{}, err
	case c.Status != Asking || e.State != Asking:
		return Summary{}, fault.New(fault.Conflict, "That question is no longer open.")
	case !allow:
		e.Decline()
		return s.begin(ctx, c, e, nil)
	}
	q := e.Question
	switch e.State, q.Answer = Ready, Allowed; q.Kind {
	case UseRights:
		return s.begin(ctx, c, e, func(c *Chat) error {
			c.Allowed = Rights{with(c.Allowed.Secrets, q.Secrets...), with(c.Allowed.Profiles, q.Profiles...)}
			return c.Admit(q.Rights)
		})
	case ReplaceNote:
	default:
		e.State = Done
		if e.Text, err = s.carryOut(ctx, operator, c, *q); err != nil {
			return Summary{}, err
		}
	}
	return s.begin(ctx, c, e, nil)
}

// Decline ends an entry whose question was not allowed.
func (e *Entry) Decline() {
	e.State, e.Question.Answer = Failed, Declined
	e.Text = "The operator did not allow this, so nothing was done. Do not try another way to the same end."
}

// carryOut gives the call's result, for the model.
func (s *Service) carryOut(ctx context.Context, operator registry.Call, c Chat, q Question) (string, error) {
	switch q.Kind {
	case DeleteFlow:
		_, err := s.Library.Delete(ctx, c.Workspace, q.Name, library.Request{Revision: q.Revision})
		s.Audit.Record(ctx, operator.Caller, unlessFailed("flow.delete", err), named(c.Workspace, q.Name), nil)
		return "The operator agreed, and the flow is deleted.", err
	case DeleteSchedule:
		_, err := s.Schedules.Delete(ctx, operator.Caller, q.Name, q.Revision)
		s.Audit.Record(ctx, operator.Caller, unlessFailed("schedule.delete", err), named(c.Workspace, q.Name), nil)
		return "The operator agreed, and the schedule is deleted.", err
	}
	if err := c.Admit(q.Rights); err != nil {
		return "", err
	}
	if q.Draft != "" {
		if _, err := s.Approve(ctx, operator, c.ID, q.Draft, q.DraftRevision); err != nil {
			return "", err
		}
	}
	saved, err := s.Schedules.Save(ctx, operator.Caller, q.Name, *q.Schedule, q.Revision)
	s.Audit.Record(ctx, operator.Caller, unlessFailed("schedule.save", err), named(c.Workspace, q.Name), nil)
	if err == nil && saved.Enabled != q.Schedule.Enabled {
		// An operator's save leaves a pause alone.
		saved.Schedule, err = s.Schedules.Enable(ctx, operator.Caller, q.Name, q.Schedule.Enabled)
	}
	if err != nil && q.Draft != "" {
		return "", fault.Append(err, "The flow %s has been saved, and stays so if you decline the schedule.", q.Draft)
	}
	next, _ := json.Marshal(saved.Next) // They are times.
	return fmt.Sprintf("The operator approved. The flow %s and the schedule %s are saved. Its next runs: %s", saved.Flow, saved.Name, next), err
}

func unlessFailed(action string, err error) string {
	if err != nil {
		return ""
	}
	return action
}

func named(workspace, name string) registry.Arguments {
	return registry.Arguments{"key": registry.Text(workspace), "name": registry.Text(name)}
}
