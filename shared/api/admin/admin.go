// Package admin holds the routes of the operator's API. No tool reaches them.
package admin

import (
	"context"
	"net/http"
	"strings"
	"time"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/fleet"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/config/overrides"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/names"
)

// AnswerWithin is a call's time. CloudFront waits 30 s for an answer.
const AnswerWithin = 25 * time.Second

// Parts are what the routes call.
type Parts struct {
	tools.Services
	Records *store.Store
	Grid    *grid.Grid
	// Fleet is nil on a Grid that is not ours to scale.
	Fleet     *fleet.Fleet
	Overrides *overrides.Source
	Keys      *auth.Keys
	Chats     *chat.Service
	// SocketURL is where a page opens its WebSocket.
	SocketURL, Version string
}

// routes are some of the API: reads, and everything else.
type routes struct {
	reads   []registry.Resource
	changes []registry.Row
}

// Registry is the table of the routes.
func Registry(p Parts) *registry.Registry {
	var all routes
	for _, some := range []routes{
		p.siteRoutes(), p.workspaceRoutes(), p.fileRoutes(), p.flowRoutes(), p.visitRoutes(), p.captureRoutes(),
		p.runRoutes(), p.scheduleRoutes(), p.secretRoutes(), p.profileRoutes(), p.serverRoutes(), p.sessionRoutes(), p.keyRoutes(), p.auditRoutes(), p.liveRoutes(),
		p.startRoutes(), p.recordedRoutes(), p.noteRoutes(), p.skillRoutes(), p.chatRoutes(), p.assistantRoutes(),
	} {
		all.reads, all.changes = append(all.reads, some.reads...), append(all.changes, some.changes...)
	}
	for i, resource := range all.reads {
		all.reads[i] = p.serveRead(resource)
	}
	for i, row := range all.changes {
		all.changes[i] = p.serveChange(row)
	}
	return registry.New(all.changes, all.reads)
}

// serveChange does around a route's handler what its Spec asks for.
func (p Parts) serveChange(row registry.Row) registry.Row {
	handle := row.Handle
	row.Handle = func(ctx context.Context, call registry.Call, given registry.Arguments) (_ any, err error) {
		if row.InSession {
			if call, err = p.inMain(ctx, call, given.Text("key")); err != nil {
				return nil, err
			}
		}
		action := p.auditAs(ctx, call, row.Audit, given)
		result, err := handle(ctx, call, given)
		if err == nil {
			p.Audit.Record(ctx, call.Caller, action, given, result)
		}
		return result, err
	}
	return row
}

func (p Parts) serveRead(resource registry.Resource) registry.Resource {
	if handle := resource.Handle; resource.InSession {
		resource.Handle = func(ctx context.Context, call registry.Call, vars variables) (_ any, err error) {
			if call, err = p.inMain(ctx, call, vars["key"]); err != nil {
				return nil, err
			}
			return handle(ctx, call, vars)
		}
	}
	return resource
}

// workspacePath starts the paths of one workspace's routes.
const workspacePath = "/workspaces/{key}"

type variables = map[string]string

// inWorkspace is in the arguments of each change to one workspace.
type inWorkspace struct {
	Key string `json:"key" required:"true"`
}

func (w *inWorkspace) Validate() (err error) {
	w.Key, err = names.Workspace(w.Key)
	return err
}

// callIn makes the call one that the workspace's own callers could have made.
func (p Parts) callIn(call registry.Call, workspace string) registry.Call {
	call.Caller.Workspace, call.Caller.Pin, call.Caller.Operator = workspace, "", true
	return p.Vault.Shield(call)
}

// unaudited is the action of a change that the audit log leaves out.
const unaudited = ""

// change defines a route whose work ends in time to answer, and that is audited as the action.
func change[In, Out any](method, path, action string, handle func(context.Context, registry.Call, In) (Out, error)) registry.Row {
	spec := registry.Spec{Name: method + " /admin" + path, Route: registry.Route{Method: method, Path: "/admin" + path}, Audit: action}
	if strings.HasSuffix(path, "/flows/{name}") && method == http.MethodPut {
		spec.YAML = "yaml"
	}
	return registry.Define(spec, func(ctx context.Context, call registry.Call, in In) (Out, error) {
		ctx, cancel := context.WithDeadline(ctx, call.AnswerBy)
		defer cancel()
		return handle(ctx, call, in)
	})
}

// changeSession is change for one session: that of ?session=, or else the main one.
func changeSession[In, Out any](method, path, action string, handle func(context.Context, registry.Call, In) (Out, error)) registry.Row {
	row := change(method, path, action, handle)
	row.InSession = true
	return row
}

// read is change for a GET, which may have the query's variables that it names.
func read[Out any](path string, handle func(context.Context, registry.Call, variables) (Out, error), query ...string) registry.Resource {
	resource := registry.Resource{URI: "admin:/" + path, Query: query, Route: registry.Route{Method: http.MethodGet, Path: "/admin" + path}}
	return registry.DefineResource(resource, func(ctx context.Context, call registry.Call, vars variables) (Out, error) {
		ctx, cancel := context.WithDeadline(ctx, call.AnswerBy)
		defer cancel()
		return handle(ctx, call, vars)
	})
}

// readIn is read for one workspace, which the call then names.
func readIn[Out any](p Parts, path string, handle func(context.Context, registry.Call, variables) (Out, error), query ...string) registry.Resource {
	return read(workspacePath+path, func(ctx context.Context, call registry.Call, vars variables) (out Out, err error) {
		workspace, err := names.Workspace(vars["key"])
		if err != nil {
			return out, err
		}
		return handle(ctx, p.callIn(call, workspace), vars)
	}, query...)
}

// readSession is readIn for one session, as changeSession chooses it.
func readSession[Out any](p Parts, path string, handle func(context.Context, registry.Call, variables) (Out, error), query ...string) registry.Resource {
	resource := readIn(p, path, handle, query...)
	resource.InSession = true
	return resource
}

// The sizes of a page of workspaces, runs or schedules.
const (
	usualPage = 24
	maxPage   = 100
)

func limitOf(vars variables) (int, error) {
	return registry.IntVariable(vars, "limit", usualPage, 1, maxPage)
}

// searchOf reads the start of a name, and where a page begins.
func searchOf(vars variables) (prefix, after string, limit int, err error) {
	if len(vars["prefix"]) > 200 || len(vars["q"]) > 600 || len(vars["after"]) > 200 {
		return "", "", 0, fault.New(fault.Invalid, "prefix is the start of a name, q some words to find, and after the next of the page before. None is that long.")
	}
	limit, err = limitOf(vars)
	return strings.TrimSpace(vars["prefix"]), vars["after"], limit, err
}
