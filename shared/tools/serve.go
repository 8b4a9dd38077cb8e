package tools

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"

	"selenium-flow/shared/capability"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/session"
)

// tool puts around a row all that happens between a surface and its handler. The row's Spec says what applies.
func (s Services) tool(row capability.Row) capability.Row {
	if row.InSession = row.InSession || row.Step; row.InSession {
		row = row.WithText("session")
	}
	handle := row.Handle
	row.Handle = func(ctx context.Context, call capability.Call, given capability.Arguments) (_ any, err error) {
		call = s.shield(call)
		call.Looks = row.Looks
		if row.InSession {
			if call, given, err = takeSession(call, given); err != nil {
				return nil, err
			}
		}
		result, err := s.Sessions.InOwnSession(ctx, call, func(call capability.Call) (any, error) { return handle(ctx, call, given) })
		if err == nil {
			s.Audit.Record(ctx, call.Caller, row.Audit, given, result)
		}
		return scrubbed(call, result, err)
	}
	return row
}

// step is tool for a flow's step, whose run has chosen the session.
func (s Services) step(row capability.Row) capability.Row {
	handle := row.Handle
	row.Handle = func(ctx context.Context, call capability.Call, given capability.Arguments) (any, error) {
		call = s.shield(call)
		result, err := handle(ctx, call, given)
		return scrubbed(call, result, err)
	}
	return row
}

// resource is tool for a resource, whose URI may name the session.
func (s Services) resource(r capability.Resource) capability.Resource {
	handle := r.Handle
	r.Handle = func(ctx context.Context, call capability.Call, vars variables) (any, error) {
		call, err := inSession(s.shield(call), vars["session"])
		if err != nil {
			return nil, err
		}
		result, err := s.Sessions.InOwnSession(ctx, call, func(call capability.Call) (any, error) { return handle(ctx, call, vars) })
		if vars["session"] != "" && errors.Is(err, session.ErrNoSession) {
			err = fault.New(fault.NotFound, "%s", err)
		}
		return scrubbed(call, result, err)
	}
	return r
}

// takeSession moves the argument session to the call.
func takeSession(call capability.Call, given capability.Arguments) (capability.Call, capability.Arguments, error) {
	if !given.Has("session") {
		return call, given, nil
	}
	// A number is a name too, and anything else fails the rule for names.
	name := cmp.Or(given.Text("session"), strings.Trim(string(given["session"]), `"`))
	call, err := inSession(call, strings.TrimSpace(name))
	given = maps.Clone(given)
	delete(given, "session")
	return call, given, err
}

// inSession is the call in the session of that name, or as it was if the name is empty.
func inSession(call capability.Call, name string) (_ capability.Call, err error) {
	if name != "" {
		call.Caller, err = call.Caller.In(name)
	}
	return call, err
}

// namedSession starts the URIs that name their session.
const namedSession = "session://{session}"

// inNamedSession is a session's resource at the URI that names the session.
func inNamedSession(r capability.Resource) capability.Resource {
	_, path, _ := strings.Cut(r.URI, "://")
	r.URI, r.Route, r.Unlisted = namedSession+"/"+path, capability.Route{}, true
	if path == "current" {
		r.URI, r.Unlisted = namedSession, false
		r.Name, r.Description = "A session", "workspace://current for another of your sessions. Under it are console, network, site-data and downloads."
	}
	return r
}
