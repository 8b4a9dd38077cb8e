package tools

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"selenium-flow/shared/capability"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/session"
)

var (
	// looking are the tools that still answer while a person has control.
	looking = []string{"read_page", "outline", "extract", "screenshot", "print", "network_body"}
	// inSession are those that take session beside the ones that can be steps.
	inSession = []string{"open_session", "end_browser", "await_control", "outline", "network_body", "run_flow", "keep_file"}
	// ofSession matches the URIs whose content is the caller's own session's.
	ofSession = regexp.MustCompile(`^(?:workspace://current$|workspace:/(/(?:console|network|site-data).*)|session:/(/downloads.*))`)
)

// uriIn is the URI of the same content in any session, or empty if it is the workspace's.
func uriIn(own string) string {
	if !ofSession.MatchString(own) {
		return ""
	}
	return ofSession.ReplaceAllString(own, "session://{session}$1$2")
}

// withSessions lets a group's tools and resources act in a session that the call names.
func withSessions(s *session.Service, g group) group {
	for i, resource := range g.resources {
		g.resources[i] = resource.Around(s.InOwnSession)
	}
	for i, row := range g.rows {
		row = row.Around(s.InOwnSession)
		g.rows[i] = row
		looks := slices.Contains(looking, row.Name)
		if row.Step || slices.Contains(inSession, row.Name) {
			g.rows[i] = row.Around(func(_ context.Context, call capability.Call, handler func(capability.Call) (any, error)) (any, error) {
				call.Looks = looks
				result, err := handler(call)
				return pointed(call, result), err
			}).InSession()
		}
	}
	for _, own := range g.resources {
		if uri := uriIn(own.URI); uri != "" {
			g.resources = append(g.resources, inNamedSession(own, uri))
		}
	}
	return g
}

func pointed(call capability.Call, result any) any {
	if !call.Caller.Elsewhere() {
		return result
	}
	return capability.Repoint(result, call.Caller.Point)
}

func inNamedSession(own capability.Resource, uri string) capability.Resource {
	named := own
	named.URI, named.Route = uri, capability.Route{}
	if named.Unlisted = uri != "session://{session}"; !named.Unlisted {
		named.Name, named.Description = "A session", "workspace://current for another of your sessions. Under it are console, network, site-data and downloads."
	}
	named.Read = func(ctx context.Context, call capability.Call, vars variables) (_ any, err error) {
		if call.Caller, err = call.Caller.In(vars["session"]); err != nil {
			return nil, err
		}
		result, err := own.Read(ctx, call, vars)
		if errors.Is(err, session.ErrNoSession) {
			err = fault.New(fault.NotFound, "%s", err)
		}
		return pointed(call, result), err
	}
	return named
}

// forFile is the call in the session whose download a URI names, if it names one.
func forFile(call capability.Call, session string) (_ capability.Call, err error) {
	if session != "" {
		call.Caller, err = call.Caller.In(session)
	}
	return call, err
}
