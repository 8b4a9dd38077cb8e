package admin

import (
	"context"
	"net/http"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
)

// Schedules is a page of them, by workspace and name.
type Schedules struct {
	Schedules []schedule.Schedule `json:"schedules"`
	Next      string              `json:"next,omitempty"`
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
			read("/schedules", func(ctx context.Context, _ registry.Call, vars variables) (page Schedules, err error) {
				prefix, after, limit, err := searchOf(vars)
				if err == nil {
					page.Schedules, page.Next, err = p.Schedules.Page(ctx, prefix, vars["q"], after, limit)
				}
				return page, err
			}, "prefix", "q", "after", "limit"),
			readSession(p, path, func(ctx context.Context, call registry.Call, vars variables) (schedule.Schedule, error) {
				return p.Schedules.Get(ctx, call.Caller, vars["name"])
			}),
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
