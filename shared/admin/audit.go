package admin

import (
	"bytes"
	"context"
	"strings"

	"selenium-flow/shared/audit"
	"selenium-flow/shared/capability"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/names"
	"selenium-flow/shared/run"
	"selenium-flow/shared/store"
)

// actions gives the audit log's name for a route. W is a workspace's path.
var actions = map[string]string{
	"PUT /secrets/{name}": "secret.save", "DELETE /secrets/{name}": "secret.delete",
	"POST /keys": "key.create", "DELETE /keys/{name}": "key.revoke",
	"PUT /settings/{key}": "setting.change", "DELETE /settings/{key}": "setting.reset",
	"POST W/live/control": "control.take", "DELETE W/live/control": "control.return",
	"PUT W/flows/{name}": "flow.save", "DELETE W/flows/{name}": "flow.delete", "POST W/flows/{name}/move": "flow.move",
	"PUT W/schedules/{name}": "schedule.save", "DELETE W/schedules/{name}": "schedule.delete",
	"PUT W/schedules/{name}/paused": "schedule.pause", "DELETE W/schedules/{name}/paused": "schedule.resume",
	"PUT W/config": "config.save", "DELETE W/config": "config.delete",
	"DELETE W/session": "browser.end", "POST W/end-all": "browser.end-all",
	"PUT W/archived": "workspace.archive", "DELETE W/archived": "workspace.restore",
	"DELETE W/files/{name}": "file.delete", "DELETE W/history": "history.delete", "DELETE W/runs/{run}": "run.cancel",
	"DELETE W/site-data": "site-data.delete", "DELETE W/site-data/{site}": "site-data.delete",
}

var shortPaths = strings.NewReplacer("/admin"+one, "W", "/admin", "")

func (p Parts) audited(row capability.Row) capability.Row {
	action := actions[shortPaths.Replace(row.Name)]
	if action == "" {
		return row
	}
	return p.Audit.AroundChoice(row, func(ctx context.Context, call capability.Call, given capability.Arguments) string {
		switch {
		case action == "setting.change" && strings.TrimSpace(given.Text("value")) == "" && bytes.HasPrefix(given["value"], []byte(`"`)):
			return "setting.reset"
		case p.alreadyDone(ctx, call, action, given):
			return ""
		}
		return action
	})
}

// alreadyDone is for the actions whose answer is the same whether or not they changed
// anything. It is false if the state cannot be read, so that no change goes unrecorded.
func (p Parts) alreadyDone(ctx context.Context, call capability.Call, action string, given capability.Arguments) bool {
	workspace, invalid := names.Workspace(given.Text("key"))
	if invalid != nil {
		return false
	}
	ctx, cancel := context.WithDeadline(ctx, call.AnswerBy)
	defer cancel()
	call = p.as(call, workspace)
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
	return routes{reads: []capability.Resource{read("/audit", func(ctx context.Context, _ capability.Call, vars variables) (audit.Page, error) {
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
