// Package rest serves the registry as plain HTTP, beside the ops routes
// and the OpenAPI document.
package rest

import (
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/api/httpjson"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/logs/calllog"
	"selenium-flow/shared/fault"
)

// Options are the parts of a Server.
type Options struct {
	Registry *registry.Registry
	// Unlisted, unless nil, has routes that are not for callers, and so in no document.
	Unlisted *registry.Registry
	Guard    auth.Guard
	// Operator is set for the admin API.
	Operator bool
	// Grid is nil for a server that has the registry's routes alone.
	Grid Grid
	// AnswerWithin is a call's time when the client asks for no other. Zero means 240 s.
	AnswerWithin time.Duration
	// RoutePrefix is empty, or starts with a slash and does not end with one.
	RoutePrefix string
	// PublicBaseURL, if set, stands for the request's own origin and stage.
	PublicBaseURL string
	Version       string
	Log           *slog.Logger
}

// Server is the handler of every route but MCP's.
type Server struct {
	options Options
	mux     *http.ServeMux
	paths   map[string]methods
}

// endpoint answers a request, or returns the error to answer with.
type endpoint func(http.ResponseWriter, *http.Request, *calllog.Line) error

// methods holds the endpoints of one path.
type methods map[string]endpoint

// New builds the routes.
func New(options Options) *Server {
	s := &Server{options: options, mux: http.NewServeMux(), paths: map[string]methods{}}
	s.addAll(options.Registry)
	if options.Unlisted != nil {
		s.addAll(options.Unlisted)
	}
	if options.Grid != nil {
		s.addOps()
		s.addPages()
	}
	s.mux.Handle("/", s.logged(s.notFound))
	return s
}

func (s *Server) addAll(table *registry.Registry) {
	for _, row := range table.Rows() {
		if row.Route != (registry.Route{}) {
			s.add(row.Route.Method, s.options.RoutePrefix+row.Route.Pattern(), s.tool(row))
		}
	}
	for _, resource := range table.Resources() {
		if resource.Route != (registry.Route{}) {
			s.add(resource.Route.Method, s.options.RoutePrefix+resource.Route.Pattern(), s.resource(resource))
		}
		if strings.HasPrefix(resource.Route.Path, "/.well-known/") && s.options.RoutePrefix != "" {
			s.add(resource.Route.Method, resource.Route.Path, s.resource(resource))
		}
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A doubled or trailing slash is forgiven here. The mux would redirect, to a
	// path without the gateway's stage.
	if clean := path.Clean("/" + r.URL.Path); clean != r.URL.Path {
		r = r.Clone(r.Context())
		r.URL.Path, r.URL.RawPath = clean, path.Clean("/"+r.URL.RawPath)
	}
	s.mux.ServeHTTP(w, r)
}

func (s *Server) add(method, pattern string, serve endpoint) {
	if s.paths[pattern] == nil {
		s.paths[pattern] = methods{}
		s.mux.Handle(pattern, s.logged(s.paths[pattern].serve))
	}
	if s.paths[pattern][method] != nil {
		panic(fmt.Sprintf("rest: %s %s is defined twice", method, pattern))
	}
	s.paths[pattern][method] = serve
	if method == http.MethodGet {
		s.paths[pattern][http.MethodHead] = serve
	}
}

func (m methods) serve(w http.ResponseWriter, r *http.Request, line *calllog.Line) error {
	if serve := m[r.Method]; serve != nil {
		return serve(w, r, line)
	}
	allowed := strings.Join(slices.Sorted(maps.Keys(m)), ", ")
	w.Header().Set("Allow", allowed)
	return fault.New(fault.WrongMethod, "This route does not take that method. Use %s.", allowed)
}

func (s *Server) notFound(_ http.ResponseWriter, r *http.Request, _ *calllog.Line) error {
	prefix := s.options.RoutePrefix
	missing := fault.New(fault.NotFound, "There is no such route. %[1]s/openapi.json lists the routes, and MCP is at %[1]s/mcp.", prefix)
	// A guess at a tool's route is best answered with its neighbours.
	first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, prefix+"/"), "/")
	var near []string
	for _, row := range s.options.Registry.Rows() {
		if strings.HasPrefix(row.Route.Path, "/"+first+"/") && !slices.Contains(near, prefix+row.Route.Path) {
			near = append(near, prefix+row.Route.Path)
		}
	}
	if near == nil {
		return missing
	}
	return fault.Append(missing, "Near this one are: %s.", strings.Join(near, ", "))
}

func (s *Server) logged(serve endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		line := calllog.Begin()
		err := s.options.Guard.Anyone(r)
		if err == nil {
			err = serve(w, r, line)
		}
		if err != nil {
			line.Fail(err)
			httpjson.Fail(w, err)
		}
		line.Write(r.Context(), s.options.Log)
	}
}
