package app

import (
	"context"
	"errors"
	"sync"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/assistant/toolcall"
	"selenium-flow/shared/aws/logs/calllog"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
)

// WorkerEvent is a run to go on with, a schedule's firing, or a call of the assistant's.
type WorkerEvent struct {
	Run    *run.Ref         `json:"run"`
	Firing *schedule.Firing `json:"firing"`
	toolcall.Event
	// Path is set in topology.WakeEvent, which asks for nothing.
	Path string `json:"path"`
}

// Worker gives the worker's handler. Only a call has an answer.
func (a *App) Worker() func(context.Context, WorkerEvent) (toolcall.Answer, error) {
	table := sync.OnceValue(func() *registry.Registry { return tools.ForAssistant(a.Services) })
	return func(ctx context.Context, event WorkerEvent) (toolcall.Answer, error) {
		calllog.Invoked(ctx)
		if event.Call != nil {
			ctx, done := a.Runs.UntilCancelled(ctx, run.Ref{Workspace: event.Call.Caller.Workspace, ID: event.Call.Turn})
			defer done()
			return toolcall.Serve(ctx, table(), *event.Call), nil
		}
		return toolcall.Answer{}, a.Work(ctx, event)
	}
}

// Work goes on with a run or a firing. It logs what failed, as Reconcile does.
func (a *App) Work(ctx context.Context, event WorkerEvent) (err error) {
	switch {
	case event.Run != nil:
		err = a.Runs.Work(ctx, *event.Run)
	case event.Firing != nil:
		err = a.Schedules.Fire(ctx, *event.Firing)
	case event.Path != "":
	default:
		return errors.New("the event names neither a run nor a firing")
	}
	if err == nil {
		return nil
	}
	a.Log.ErrorContext(ctx, "could not do the event's work", "trace", fault.Trace(err))
	return errors.New("the event's work was not done; the log says why")
}
