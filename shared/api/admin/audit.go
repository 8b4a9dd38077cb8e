package admin

import (
	"bytes"
	"context"
	"strings"

	"selenium-flow/shared/access/audit"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/text/names"
)

// auditAs is the action that a call is about to take. It is empty for one that will change nothing.
func (p Parts) auditAs(ctx context.Context, call registry.Call, action string, given registry.Arguments) string {
	switch {
	case action == "setting.change" && strings.TrimSpace(given.Text("value")) == "" && bytes.HasPrefix(given["value"], []byte(`"`)):
		return "setting.reset"
	case action == unaudited, p.alreadyDone(ctx, call, action, given):
		return unaudited
	}
	return action
}

// alreadyDone is for the actions whose answer is the same whether or not they changed
// anything. It is false if the state cannot be read, so that no change goes unrecorded.
func (p Parts) alreadyDone(ctx context.Context, call registry.Call, action string, given registry.Arguments) bool {
	workspace, invalid := names.Workspace(given.Text("key"))
	if invalid != nil {
		return false
	}
	ctx, cancel := context.WithDeadline(ctx, call.AnswerBy)
	defer cancel()
	call = p.callIn(call, workspace)
	switch action {
	case "schedule.pause", "schedule.resume":
		was, err := p.Schedules.Get(ctx, call.Caller, given.Text("name"))
		return err == nil && was.Enabled == (action == "schedule.resume")
	case "config.save", "config.delete":
		was, err := p.Library.Config(ctx, workspace)
		return err == nil && was.Text == given.Text("text")
	case "workspace.archive", "workspace.restore":
		was, err := p.Records.Workspace(ctx, workspace)
		return err == nil && was.Archived() == (action == "workspace.archive")
	case "run.cancel":
		was, err := p.Records.Run(ctx, workspace, strings.ToLower(strings.TrimSpace(given.Text("run"))))
		return err == nil && was.ID != "" && (was.Cancel || run.Status(was.Status).Final())
	case "browser.end", "control.take":
		was, err := p.Records.Session(ctx, store.SessionKey{Workspace: workspace, Session: call.Caller.SessionName()})
		if action == "control.take" {
			return err == nil && was.Controlled() && was.Control.Viewer == given.Text("viewer")
		}
		return err == nil && was.State.Browser == nil
	}
	return false
}

func (p Parts) auditRoutes() routes {
	return routes{reads: []registry.Resource{read("/audit", func(ctx context.Context, _ registry.Call, vars variables) (audit.Page, error) {
		_, after, limit, err := searchOf(vars)
		filter := audit.Filter{Action: vars["action"], Workspace: strings.TrimSpace(vars["workspace"]), Text: strings.TrimSpace(vars["q"])}
		if err == nil && len(filter.Action+filter.Workspace+filter.Text) > 600 {
			err = fault.New(fault.Invalid, "action, workspace and q are at most 600 bytes in all. Shorten them.")
		}
		if err != nil {
			return audit.Page{}, err
		}
		return p.Audit.Read(ctx, filter, after, limit)
	}, "action", "workspace", "q", "after", "limit")}}
}
