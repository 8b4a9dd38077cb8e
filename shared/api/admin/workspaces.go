package admin

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/text/names"
	"selenium-flow/shared/wait/parallel"
)

// Workspaces is a page of rows.
type Workspaces struct {
	Workspaces []Row  `json:"workspaces"`
	Next       string `json:"next,omitempty"`
}

func (p Parts) workspaceRoutes() routes {
	return routes{
		reads: []registry.Resource{
			read("/workspaces", p.listWorkspaces, "prefix", "q", "after", "limit", "archived"),
			read("/workspace-names", p.workspaceNames, "prefix", "q"),
			readSession(p, "/session", func(ctx context.Context, call registry.Call, _ variables) (Row, error) { return p.rowOf(ctx, call) }),
			readIn(p, "/losses", p.losses),
			readIn(p, "/config", func(ctx context.Context, call registry.Call, _ variables) (library.ConfigView, error) {
				return p.Library.Config(ctx, call.Caller.Workspace)
			}),
		},
		changes: []registry.Row{
			changeSession(http.MethodDelete, workspacePath+"/session", "browser.end", p.endBrowser),
			changeSession(http.MethodPut, workspacePath+"/archived", "workspace.archive", p.archive(true)),
			changeSession(http.MethodDelete, workspacePath+"/archived", "workspace.restore", p.archive(false)),
			change(http.MethodPut, workspacePath+"/config", "config.save", func(ctx context.Context, call registry.Call, in configArgs) (library.ConfigView, error) {
				return p.Library.SetConfig(ctx, in.Key, in.Text, in.request(call))
			}),
			change(http.MethodDelete, workspacePath+"/config", "config.delete", func(ctx context.Context, call registry.Call, in configChange) (library.ConfigView, error) {
				return p.Library.SetConfig(ctx, in.Key, "", in.request(call))
			}),
		},
	}
}

type configChange struct {
	inWorkspace
	libraryChange
}

type configArgs struct {
	configChange
	Text string `json:"text" required:"true"`
}

func (p Parts) listWorkspaces(ctx context.Context, call registry.Call, vars variables) (list Workspaces, err error) {
	var page store.WorkspacePage
	if page.Prefix, page.After, page.Limit, err = searchOf(vars); err != nil {
		return list, err
	}
	page.Search = strings.TrimSpace(vars["q"])
	page.Archived, _ = strconv.ParseBool(vars["archived"])
	found, next, err := p.Records.Workspaces(ctx, page)
	if err != nil {
		return list, err
	}
	status := p.Grid.Statuses(ctx)
	rows, err := parallel.Map(8, found, func(w store.Workspace) (Row, error) {
		return p.row(ctx, call.Caller, store.SessionKey{Workspace: w.Name, Session: p.mainOf(w)}, status)
	})
	return Workspaces{rows, next}, err
}

type someNames struct {
	Names []string `json:"names"`
}

// namesSearched bounds the workspaces that are read to find a suggestion.
const namesSearched = 50_000

// workspaceNames suggests names. One that is just what was searched for comes first.
func (p Parts) workspaceNames(ctx context.Context, _ registry.Call, vars variables) (some someNames, err error) {
	var page store.WorkspacePage
	if page.Prefix, _, page.Limit, err = searchOf(vars); err != nil {
		return some, err
	}
	page.Search = strings.TrimSpace(vars["q"])
	var found []store.Workspace
	for range namesSearched / store.MaxSearched {
		if found, page.After, err = p.Records.Workspaces(ctx, page); err != nil || len(found) > 0 || page.After == "" {
			break
		}
	}
	some.Names = []string{}
	if _, invalid := names.Workspace(page.Search); invalid == nil && err == nil {
		var exact store.Workspace
		if exact, err = p.Records.Workspace(ctx, page.Search); exact.List != "" {
			some.Names = append(some.Names, exact.Name)
		}
	}
	for _, w := range found {
		if w.Name != page.Search {
			some.Names = append(some.Names, w.Name)
		}
	}
	return some, err
}

type endedBrowser struct {
	Success   bool    `json:"success"`
	Key       string  `json:"key"`
	SessionID *string `json:"session_id"`
	Note      string  `json:"note,omitempty"`
}

func (p Parts) endBrowser(ctx context.Context, call registry.Call, in inWorkspace) (endedBrowser, error) {
	record, err := p.Records.Session(ctx, store.SessionKey{Workspace: in.Key, Session: call.Caller.SessionName()})
	if err != nil {
		return endedBrowser{}, err
	}
	ended, err := p.Sessions.End(ctx, p.callIn(call, in.Key))
	return endedBrowser{ended.Success, in.Key, ifSet(record.State.BrowserID()), ended.Note}, err
}

// archive ends the browsers first, since nothing looks after one in the archive.
func (p Parts) archive(away bool) func(context.Context, registry.Call, inWorkspace) (Row, error) {
	return func(ctx context.Context, call registry.Call, in inWorkspace) (Row, error) {
		call = p.callIn(call, in.Key)
		if away {
			if _, err := p.endAll(ctx, call, in); err != nil {
				return Row{}, err
			}
		}
		switch exists, err := p.Records.Archive(ctx, in.Key, away); {
		case err != nil:
			return Row{}, err
		case !exists:
			return Row{}, fault.New(fault.NotFound, "There is no workspace named %s, or it has expired.", in.Key)
		}
		return p.rowOf(ctx, call)
	}
}
