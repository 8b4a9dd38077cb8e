package admin

import (
	"context"
	"encoding/json"
	"net/http"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
)

// Schedules is a page of them, by workspace and name.
type Schedules struct {
	Schedules []ListedSchedule `json:"schedules"`
	Next      string           `json:"next,omitempty"`
}

// ListedSchedule has its parameters twice: as written, for its editor, and with secrets hidden, for the list.
type ListedSchedule struct {
	schedule.Schedule
	ShownParams map[string]json.RawMessage `json:"shown_params,omitempty"`
}

func (p Parts) listed(ctx context.Context, call registry.Call, schedules ...schedule.Schedule) ([]ListedSchedule, error) {
	all, scrubbed := []ListedSchedule{}, p.paramScrubber(ctx, call)
	for _, one := range schedules {
		params, err := scrubbed(one.Workspace, one.Params)
		if err != nil {
			return nil, err
		}
		all = append(all, ListedSchedule{one, params})
	}
	return all, nil
}

func (p Parts) listSchedules(ctx context.Context, call registry.Call, vars variables) (Schedules, error) {
	prefix, after, limit, err := searchOf(vars)
	if err != nil {
		return Schedules{}, err
	}
	found, next, err := p.Schedules.Page(ctx, prefix, vars["q"], after, limit)
	if err != nil {
		return Schedules{}, err
	}
	all, err := p.listed(ctx, call, found...)
	return Schedules{all, next}, err
}

func (p Parts) getSchedule(ctx context.Context, call registry.Call, vars variables) (ListedSchedule, error) {
	one, err := p.Schedules.Get(ctx, call.Caller, vars["name"])
	if err != nil {
		return ListedSchedule{}, err
	}
	all, err := p.listed(ctx, call, one)
	if err != nil {
		return ListedSchedule{}, err
	}
	return all[0], nil
}

type oneSchedule struct {
	inWorkspace
	Name string `json:"name" required:"true"`
}

type scheduleChange struct {
	oneSchedule
	Revision string `json:"revision" max:"64"`
}

type putScheduleArgs struct {
	scheduleChange
	schedule.Definition
	// Create refuses to replace one.
	Create bool `json:"create"`
}

func (p Parts) scheduleRoutes() routes {
	const path = "/schedules/{name}"
	enable := func(enabled bool) func(context.Context, registry.Call, oneSchedule) (schedule.Schedule, error) {
		return func(ctx context.Context, call registry.Call, in oneSchedule) (schedule.Schedule, error) {
			return p.Schedules.Enable(ctx, p.callIn(call, in.Key).Caller, in.Name, enabled)
		}
	}
	return routes{
		reads: []registry.Resource{
			read("/schedules", p.listSchedules, "prefix", "q", "after", "limit"),
			readSession(p, path, p.getSchedule),
		},
		changes: []registry.Row{
			changeSession(http.MethodPut, workspacePath+path, "schedule.save", p.putSchedule),
			changeSession(http.MethodDelete, workspacePath+path, "schedule.delete", func(ctx context.Context, call registry.Call, in scheduleChange) (schedule.Deleted, error) {
				return p.Schedules.Delete(ctx, p.callIn(call, in.Key).Caller, in.Name, in.Revision)
			}),
			changeSession(http.MethodPut, workspacePath+path+"/paused", "schedule.pause", enable(false)),
			changeSession(http.MethodDelete, workspacePath+path+"/paused", "schedule.resume", enable(true)),
			changeSession(http.MethodPost, workspacePath+path+"/runs", unaudited, func(ctx context.Context, call registry.Call, in oneSchedule) (run.Summary, error) {
				return p.Schedules.RunNow(ctx, p.callIn(call, in.Key).Caller, in.Name)
			}),
		},
	}
}

func (p Parts) putSchedule(ctx context.Context, call registry.Call, in putScheduleArgs) (schedule.Saved, error) {
	if in.Create {
		in.Revision = library.NoRevision
	}
	return p.Schedules.Save(ctx, p.callIn(call, in.Key).Caller, in.Name, in.Definition, in.Revision)
}
