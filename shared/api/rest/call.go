package rest

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/httpjson"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/logs/calllog"
)

const (
	// answerWithin is a call's time when the client asks for no other.
	answerWithin = 240 * time.Second
	// commitAfter lies between answerWithin and the gateway's idle limit of five
	// minutes, so only a client that asked for longer can lose its status.
	commitAfter = 270 * time.Second
)

func (s *Server) tool(row registry.Row) endpoint {
	wildcards := row.Route.Wildcards()
	return func(w http.ResponseWriter, r *http.Request, line *calllog.Line) error {
		line.Tool = row.Name
		call, err := s.admit(r, line, row.Public)
		if err != nil {
			return err
		}
		arguments, err := readArguments(r, row.Spec, wildcards)
		if err != nil {
			return err
		}
		takeRevision(r, row, arguments)
		return s.answer(w, r, line, func() (any, error) { return row.Run(r.Context(), call, arguments) })
	}
}

// takeRevision also reads a revision from If-Match or the query, since many clients cannot
// give a DELETE a body. One that was passed over would let a stale change through.
func takeRevision(r *http.Request, row registry.Row, arguments registry.Arguments) {
	revision := cmp.Or(strings.Trim(strings.TrimPrefix(r.Header.Get("If-Match"), "W/"), `"*`), r.URL.Query().Get("revision"))
	if revision != "" && !arguments.Has("revision") && row.InputSchema().Properties["revision"] != nil {
		arguments["revision"] = registry.Text(revision)
	}
}

func (s *Server) resource(resource registry.Resource) endpoint {
	wildcards := resource.Route.Wildcards()
	return func(w http.ResponseWriter, r *http.Request, line *calllog.Line) error {
		line.Tool = resource.URI
		line.Routine = resource.Public
		call, err := s.admit(r, line, resource.Public)
		if err != nil {
			return err
		}
		vars := map[string]string{}
		for _, name := range wildcards {
			vars[name] = r.PathValue(name)
		}
		query := r.URL.Query()
		for _, name := range resource.Query {
			if query.Has(name) {
				vars[name] = query.Get(name)
			}
		}
		if resource.YAML != "" && wantsYAML(r) {
			vars["format"] = "yaml"
			content, err := resource.Read(r.Context(), call, vars)
			if err != nil {
				return err
			}
			return writeYAML(w, content, resource.YAML)
		}
		return s.answer(w, r, line, func() (any, error) { return resource.Read(r.Context(), call, vars) })
	}
}

func (s *Server) admit(r *http.Request, line *calllog.Line, public bool) (call registry.Call, err error) {
	if public {
		return registry.Call{Caller: caller.Caller{BaseURL: caller.BaseURL(r)}, AnswerBy: time.Now().Add(answerWithin)}, nil
	}
	principal, err := s.options.Guard.Token(r)
	if err != nil {
		return call, err
	}
	read := caller.Read
	if s.options.Operator {
		read = caller.ReadOperator
	}
	if call.Caller, err = read(r, principal); err != nil {
		return call, err
	}
	line.Workspace = call.Caller.Workspace
	call.AnswerBy, err = caller.AnswerBy(r, cmp.Or(s.options.AnswerWithin, answerWithin))
	return call, err
}

// accepted is a result whose work may go on, at a route.
type accepted interface{ AcceptedAt() (route string) }

// Streamed is a result that is lines of JSON, each sent as it comes.
type Streamed func(ctx context.Context, send func(line any) error) error

func (produce Streamed) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	w.Header().Set("Cache-Control", "no-store")
	send := func(line any) error {
		return cmp.Or(json.NewEncoder(w).Encode(line), http.NewResponseController(w).Flush())
	}
	if err := produce(r.Context(), send); err != nil {
		_ = send(httpjson.FailureBody(err)) // The client may be what has gone.
	}
}

// answer sends the outcome of work. Work that outlasts commitAfter has had a 200
// sent for it, so its failure can show only in the body.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, line *calllog.Line, work func() (any, error)) error {
	stop := httpjson.Whitespace(w, commitAfter)
	result, err := work()
	committed := stop()
	if stream, ok := result.(Streamed); ok {
		stream.serve(w, r)
		return nil
	}

	var body json.RawMessage
	if err == nil {
		body, err = registry.Encode(result)
	}
	switch {
	case committed:
		if err != nil {
			line.Fail(err)
			body = httpjson.FailureBody(err)
		}
		_, _ = w.Write(append(body, '\n'))
	case err != nil:
		return err
	default:
		if pending, ok := result.(accepted); ok && pending.AcceptedAt() != "" {
			line.Status = http.StatusAccepted
			w.Header().Set("Location", s.baseURL(r)+pending.AcceptedAt())
		}
		httpjson.Write(w, line.Status, body)
	}
	return nil
}
