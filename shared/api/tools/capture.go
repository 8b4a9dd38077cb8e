package tools

import (
	"context"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/capture"
	"selenium-flow/shared/browsing/session"
)

func captureGroup(services Services) group {
	s := services.Sessions
	return group{rows: []registry.Row{networkBody(s)}, resources: []registry.Resource{console(s), network(s), request(s)}}
}

var captureOff = capture.View{How: capture.How}

func console(s *session.Service) registry.Resource {
	return registry.DefineResource(registry.Resource{
		URI: capture.ConsoleURI + "{?level,pages}", Name: "Console",
		Query: []string{"level", "pages"}, Route: get("/browser/console"),
		Description: "The page's console and uncaught errors, newest first; needs open_session(capture=true). level: all, error or warn. pages: the last 1 to 5.",
		Component:   "console",
		InSession:   true,
	}, inWorkspace(func(ctx context.Context, call registry.Call, vars variables) (capture.Console, error) {
		query, err := capture.ParseQuery(vars, "level", "error", "warn")
		if err != nil {
			return capture.Console{}, err
		}
		c, err := s.Captured(ctx, call)
		if err != nil || c.Buffer == nil {
			return capture.Console{View: captureOff}, err
		}
		view := c.Console(query)
		view.Capturing = c.Capturing()
		return view, nil
	}))
}

func network(s *session.Service) registry.Resource {
	return registry.DefineResource(registry.Resource{
		URI: capture.NetworkURI + "{?filter,pages}", Name: "Network",
		Query: []string{"filter", "pages"}, Route: get("/browser/network"),
		Description: "The page's requests, newest first; needs open_session(capture=true). filter: all, failed or xhr. pages: the last 1 to 5.",
		Component:   "network",
		InSession:   true,
	}, inWorkspace(func(ctx context.Context, call registry.Call, vars variables) (capture.Network, error) {
		query, err := capture.ParseQuery(vars, "filter", "failed", capture.XHR)
		if err != nil {
			return capture.Network{}, err
		}
		c, err := s.Captured(ctx, call)
		if err != nil || c.Buffer == nil {
			return capture.Network{View: captureOff}, err
		}
		view := c.Network(query)
		view.Capturing = c.Capturing()
		return view, nil
	}))
}

type requestView struct {
	capture.View
	*capture.Detail
}

func request(s *session.Service) registry.Resource {
	return registry.DefineResource(registry.Resource{
		URI: capture.NetworkURI + "/{id}", Name: "A request", Route: get("/browser/network/{id}"),
		Description: "One request with its headers. network_body gives its response.",
		Component:   "request",
		InSession:   true,
	}, inWorkspace(func(ctx context.Context, call registry.Call, vars variables) (requestView, error) {
		c, err := s.Captured(ctx, call)
		if err != nil || c.Buffer == nil {
			return requestView{View: captureOff}, err
		}
		found, err := c.Find(vars["id"])
		if err != nil {
			return requestView{}, err
		}
		return requestView{capture.View{Capture: true}, &capture.Detail{Request: found.Request, URI: call.Caller.URI(found.URI()), Headers: found.Headers}}, nil
	}))
}

type networkBodyArgs struct {
	ID string `json:"id" required:"true" max:"40" doc:"From workspace://network."`
}

func networkBody(s *session.Service) registry.Row {
	return registry.Define(registry.Spec{
		Name:        "network_body",
		Title:       "Read a response",
		Description: "The body of a captured request's response.",
		Route:       post("network-body"),
		Hints:       registry.Hints{ReadOnly: true, Idempotent: true},
		InSession:   true,
		Looks:       true,
	}, inWorkspace(func(ctx context.Context, call registry.Call, in networkBodyArgs) (session.Body, error) {
		return s.Body(ctx, call, in.ID)
	}))
}
