package admin

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/text/names"
)

func (p Parts) runRoutes() routes {
	return routes{
		reads: []registry.Resource{
			read("/runs", p.board, "workspace", "status", "before", "limit"),
			read("/activity", p.activity),
			readIn(p, "/runs/{run}", p.runDetail),
			readIn(p, "/runs/{run}/csv", p.outputAsCSV, "output"),
			readIn(p, "/runs/{run}/card", p.runCard),
		},
		changes: []registry.Row{
			change(http.MethodPost, workspacePath+"/flows/{name}/runs", unaudited, func(ctx context.Context, call registry.Call, in startArgs) (run.Report, error) {
				call.Caller.Client.Browser, call.Caller.Client.Device = in.Browser, in.Device
				return p.Runs.Start(ctx, p.callIn(call, in.Key), run.Request{Flow: in.Name, Revision: in.Revision, Params: in.Params, OwnBrowser: true, Profile: in.Profile, Key: call.Caller.IdempotencyKey})
			}),
			change(http.MethodDelete, workspacePath+"/runs/{run}", "run.cancel", func(ctx context.Context, call registry.Call, in oneRun) (run.Report, error) {
				return p.Runs.Cancel(ctx, p.callIn(call, in.Key), in.Run)
			}),
			change(http.MethodPut, workspacePath+"/runs/{run}/dismissed", "run.dismiss", func(ctx context.Context, _ registry.Call, in oneRun) (run.Card, error) {
				return p.Runs.Dismiss(ctx, in.Key, in.Run)
			}),
			change(http.MethodPost, workspacePath+"/runs/{run}/again", unaudited, p.runAgain),
			change(http.MethodPost, workspacePath+"/runs/{run}/resume", "run.resume", func(ctx context.Context, call registry.Call, in resumeArgs) (run.Summary, error) {
				report, err := p.Runs.Start(ctx, p.callIn(call, in.Key), run.Request{Resume: in.Run, FailedStep: in.FailedStep, Key: call.Caller.IdempotencyKey})
				return report.Summary, err
			}),
		},
	}
}

type startArgs struct {
	inWorkspace
	Name     string                     `json:"name" required:"true"`
	Params   map[string]json.RawMessage `json:"params"`
	Revision string                     `json:"revision" max:"64"`
	Profile  string                     `json:"profile"`
	Browser  *string                    `json:"browser" enum:"chrome,firefox"`
	Device   *string                    `json:"device" max:"64"`
}

type oneRun struct {
	inWorkspace
	Run string `json:"run" required:"true"`
}

type resumeArgs struct {
	oneRun
	FailedStep string `json:"failed_step" enum:"repeat,skip,repeat_item,skip_item"`
}

type board struct {
	Runs []Card `json:"runs"`
	Next string `json:"next,omitempty"`
}

func (p Parts) board(ctx context.Context, call registry.Call, vars variables) (board, error) {
	workspace := vars["workspace"]
	limit, err := limitOf(vars)
	if err == nil && workspace != "" {
		workspace, err = names.Workspace(workspace)
	}
	if err != nil {
		return board{}, err
	}
	found, err := p.Runs.Board(ctx, workspace, store.RunPage{Statuses: run.Statuses(vars["status"]), Before: vars["before"], Limit: limit})
	if err != nil {
		return board{}, err
	}
	cards, err := p.withParams(ctx, call, found.Runs...)
	return board{cards, found.Next}, err
}

func (p Parts) runAgain(ctx context.Context, call registry.Call, in oneRun) (run.Summary, error) {
	card, err := p.Runs.Card(ctx, in.Key, in.Run)
	if err != nil {
		return run.Summary{}, err
	}
	if summary, fired, err := p.Schedules.Again(ctx, p.callIn(call, in.Key).Caller, card); fired || err != nil {
		return summary, err
	}
	report, err := p.Runs.Again(ctx, p.callIn(call, in.Key), in.Run)
	return report.Summary, err
}

// Activity has the last 24 hours, oldest first.
type Activity struct {
	Hours [24]store.Hour `json:"hours"`
}

func (p Parts) activity(ctx context.Context, _ registry.Call, _ variables) (a Activity, err error) {
	first := time.Now().Truncate(time.Hour).Add(-23 * time.Hour)
	counted, err := p.Records.Hours(ctx, first)
	for i := range a.Hours {
		a.Hours[i].At = first.Add(time.Duration(i) * time.Hour).UnixMilli()
		for _, hour := range counted {
			if hour.At == a.Hours[i].At {
				a.Hours[i] = hour
			}
		}
	}
	return a, err
}
