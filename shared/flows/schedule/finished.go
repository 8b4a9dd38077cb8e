package schedule

import (
	"context"
	"errors"
	"fmt"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/wait"
)

const (
	// quickAttempts are made a second apart, before the run's own slower retries.
	quickAttempts = 3
	deliverFor    = run.FollowUpFor
)

// detail is a finished run's event. It holds nothing from a page, and no link.
type detail struct {
	Stack        string     `json:"stack"`
	Workspace    string     `json:"workspace"`
	Run          string     `json:"run"`
	URI          string     `json:"uri"`
	Flow         string     `json:"flow"`
	Status       run.Status `json:"status"`
	Trigger      string     `json:"trigger"`
	Schedule     string     `json:"schedule,omitempty"`
	ScheduledFor time.Time  `json:"scheduled_for,omitzero"`
	EndedAt      time.Time  `json:"ended_at"`
	StepsRun     int        `json:"steps_run"`
	StepsFailed  int        `json:"steps_failed"`
	StepsTotal   int        `json:"steps_total"`
	Warnings     int        `json:"warnings"`
}

// payload is the body of a webhook's POST.
type payload struct {
	Type      string     `json:"type"`
	Workspace string     `json:"workspace"`
	Schedule  string     `json:"schedule"`
	Report    run.Report `json:"report"`
}

// Finished announces any run on the bus, and posts a schedule's to its webhook as
// that now is. After an error it is called again, and does only what is left.
func (s *Repository) Finished(ctx context.Context, f run.Finished) error {
	if f.Report.Schedule == "" {
		return s.announce(ctx, f)
	}
	record, err := s.firedBy(ctx, f.Origin)
	if err != nil {
		return err
	}
	d, err := definitionOf(record.Plan)
	if err != nil {
		return err
	}
	state, err := s.parts.Store.Delivery(ctx, f.Workspace, f.Report.Run)
	if err != nil {
		return err
	}
	var unannounced, undelivered error
	if !state.Announced {
		unannounced = s.announce(ctx, f)
		state.Announced = unannounced == nil
	}
	if d.Webhook == "" {
		return unannounced
	}
	if !state.Delivered {
		undelivered = s.post(ctx, webhookMessage{URL: d.Webhook, Secret: record.Plan.WebhookSecret, ID: f.Report.Run}, f, &state)
	}
	expires := f.Report.EndedAt.AddDate(0, 0, s.parts.Overrides.Known().Files.RetentionDays)
	return errors.Join(unannounced, undelivered, s.parts.Store.SetDelivery(ctx, f.Workspace, f.Report.Run, state, expires))
}

func (s *Repository) announce(ctx context.Context, f run.Finished) error {
	r := f.Report
	return s.parts.Bus.Put(ctx, topology.EventRunFinished, detail{
		Stack: s.parts.Overrides.Known().Stack.Name, Workspace: f.Workspace, Run: r.Run, URI: r.URI, Flow: r.Flow, Status: r.Status,
		Trigger: r.Trigger, Schedule: r.Schedule, ScheduledFor: r.ScheduledFor, EndedAt: r.EndedAt,
		StepsRun: r.StepsRun, StepsFailed: r.StepsFailed, StepsTotal: r.StepsTotal, Warnings: r.Warnings,
	})
}

func (s *Repository) post(ctx context.Context, m webhookMessage, f run.Finished, state *store.Delivery) (err error) {
	if _, err := s.parts.Overrides.Read(ctx); err != nil {
		return err
	}
	if m.Body, err = registry.Encode(payload{"run.finished", f.Workspace, f.Report.Schedule, f.Report}); err != nil {
		return err
	}
	for {
		state.Attempts++
		if err = s.webhooks().Send(ctx, m); err == nil {
			state.Delivered, state.Problem = true, ""
			return nil
		}
		state.Problem = fmt.Sprintf("The webhook failed: %v.", err)
		if state.Attempts >= quickAttempts || ctx.Err() != nil {
			return fmt.Errorf("the webhook failed: %w", err)
		}
		_ = wait.Sleep(ctx, time.Second) // If ctx has ended, the next attempt says so.
	}
}

// Delivery says whether a run's report has reached the webhook.
type Delivery struct {
	Status   string `json:"status" doc:"delivered, retrying or failed."`
	Attempts int    `json:"attempts"`
	Error    string `json:"error,omitempty"`
}

// delivery is nil before the first attempt.
func (s *Repository) delivery(ctx context.Context, workspace string, r run.Summary) (*Delivery, error) {
	state, err := s.parts.Store.Delivery(ctx, workspace, r.Run)
	if err != nil || state.Attempts == 0 {
		return nil, err
	}
	shown := &Delivery{Status: "retrying", Attempts: state.Attempts, Error: state.Problem}
	if state.Delivered {
		shown.Status = "delivered"
	} else if s.since(r.EndedAt) > deliverFor {
		shown.Status = "failed"
	}
	return shown, nil
}
