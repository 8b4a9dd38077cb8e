// Package agent runs the assistant's turns: it asks a model, makes the calls that it may, and writes both into the chat.
package agent

import (
	"context"
	"errors"
	"log/slog"

	"github.com/aws/aws-sdk-go-v2/aws"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/aws/logs/calllog"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files/notes"
	"selenium-flow/shared/flows/run"
)

// Function is the assistant's Lambda.
type Function struct {
	Chats *chat.Service
	Notes *notes.Service
	// Table describes the tools, and has the skills. No tool of it runs here.
	Table *registry.Registry
	// Worker makes a call, and must never send one twice.
	Worker func(ctx context.Context, event, answer any) (answered bool, err error)
	Cloud  aws.Config
}

// Event is a turn to go on with, or a failure to look into. One with neither only wakes the function.
type Event struct {
	run.Event
	run.Failure
}

// Handle logs what failed, since Lambda would log the error as it is.
func (f *Function) Handle(ctx context.Context, event Event) (err error) {
	calllog.Invoked(ctx)
	switch {
	case event.Run != nil:
		err = f.work(ctx, *event.Run)
	case event.Failed != nil:
		err = f.Chats.StartRepair(ctx, *event.Failed)
	}
	if err == nil {
		return nil
	}
	slog.ErrorContext(ctx, "could not do the event's work", "trace", fault.Trace(err))
	return errors.New("the event's work was not done; the log says why")
}

func (f *Function) work(ctx context.Context, ref run.Ref) error {
	ended, err := f.Chats.Runs.WorkTurn(ctx, ref, func(ctx context.Context, owned run.OwnedTurn) (string, error) {
		return (&turn{Function: f, owned: owned}).work(ctx)
	})
	if err != nil || ended.Assistant == nil || !ended.Status.Final() {
		return err
	}
	if err = f.Chats.Settle(ctx, ref.Workspace, ended.Assistant.Chat); err == nil && ended.Assistant.Repair != "" {
		err = f.Chats.SettleRepair(ctx, ended.Assistant.Repair)
	}
	return err
}

// failure ends a turn, with a text for the operator.
func failure(format string, args ...any) error {
	return fault.New(fault.Invalid, format, args...).Because(run.ErrTurnFailed)
}

// lasting makes an error that another try would meet again end the turn.
func lasting(err error) error {
	if err == nil || errors.Is(err, chat.ErrChanged) || fault.From(err).Kind.Status() >= 500 {
		return err
	}
	return failure("%s", err)
}
