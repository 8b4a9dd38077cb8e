// Package mcpserver serves the registry over MCP's streamable HTTP
// transport. It is stateless: any request stands alone, with or without an
// initialize before it, and none is held open for longer than its call.
package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/httpjson"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/logs/calllog"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/charset"
)

// Options are the parts of a Server.
type Options struct {
	Registry *registry.Registry
	// App is nil if there is none to offer.
	App   *App
	Guard auth.Guard
	// Challenge, unless nil, gives the WWW-Authenticate of a 401.
	Challenge func(baseURL string) string
	// AnswerWithin is a call's time when the client asks for no other.
	AnswerWithin time.Duration
	Version      string
	Log          *slog.Logger
}

// Server is the handler of the MCP endpoint.
type Server struct {
	options   Options
	transport *server.StreamableHTTPServer
}

// New builds everything that does not depend on the request.
func New(options Options) *Server {
	hooks := &server.Hooks{}
	core := server.NewMCPServer("selenium-flow", options.Version,
		server.WithTitle("Selenium Flow"),
		server.WithHooks(hooks),
		// With nothing to subscribe to, subscriptions/listen answers at once
		// instead of holding a Lambda for each client.
		server.WithToolCapabilities(false),
		server.WithResourceCapabilities(false, false),
		server.WithPromptCapabilities(false),
	)
	table := WithGuide(options.Registry)
	addInstructions(hooks, table)
	addTools(core, hooks, table, options.App)
	addResources(core, hooks, table)
	addPrompts(core, hooks)
	options.App.addPage(core)
	hooks.AddOnError(func(ctx context.Context, _ any, _ mcp.MCPMethod, _ any, _ error) {
		// A handler has recorded its own failure; any other is the request's.
		if line := exchangeOf(ctx).line; line.Status == http.StatusOK {
			line.Status = http.StatusBadRequest
		}
	})
	return &Server{
		options: options,
		transport: server.NewStreamableHTTPServer(core,
			server.WithStateLess(true),
			server.WithDisableStreaming(true),
			// Its lines quote what clients sent.
			server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)),
		),
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	line := calllog.Begin()
	line.Tool, line.Routine = "mcp", true
	if err := s.serve(w, r, line); err != nil {
		line.Fail(err)
		httpjson.Fail(w, err)
	}
	line.Write(r.Context(), s.options.Log)
}

// serve returns the errors that come before there is a message to answer.
func (s *Server) serve(w http.ResponseWriter, r *http.Request, line *calllog.Line) error {
	principal, err := s.options.Guard.Bearer(r)
	if fault.Is(err, fault.Unauthorized) && s.options.Challenge != nil {
		w.Header().Set("WWW-Authenticate", s.options.Challenge(caller.BaseURL(r)))
	}
	if err != nil {
		return err
	}
	if r.Method != http.MethodPost {
		// Clients try GET and DELETE as a matter of course, so this is not logged
		// as a failure.
		w.Header().Set("Allow", http.MethodPost)
		httpjson.Fail(w, fault.New(fault.WrongMethod, "This MCP endpoint keeps no stream and no session. POST each message, as the streamable HTTP transport does."))
		return nil
	}
	// Lambda delivers no more than this, so each tool can refuse in its own words.
	const maxMessage = 6 << 20
	body, err := httpjson.ReadBody(r, maxMessage, registry.Spec{}.TooLarge)
	if err != nil {
		return err
	}
	if body, err = charset.Decode(body); err != nil {
		return fault.New(fault.Invalid, "In the message, %v. Send JSON encoded as UTF-8.", err)
	}

	x := newExchange(w, r, principal, s.options.AnswerWithin, line)
	x.size = len(body)
	var m message
	if len(body) <= registry.MaxBody {
		x.noteApps(r, body)
	}
	switch readable := json.Unmarshal(body, &m) == nil; {
	case readable && m.Method == mcp.MethodToolsCall:
		x.arguments, m.Params.Arguments = m.Params.Arguments, nil
		if body, err = json.Marshal(m); err != nil {
			return err
		}
	case len(body) > registry.MaxBody:
		return registry.Spec{}.TooLarge()
	case bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")):
		return fault.New(fault.Invalid, "This server takes no JSON-RPC batch. POST one message at a time.")
	case m.Method == mcp.MethodNotificationCancelled:
		// With no sessions, a request id could be any caller's.
		w.WriteHeader(http.StatusAccepted)
		return nil
	}
	r.Header.Del(server.HeaderKeySessionID)
	s.transport.Handle(x, &server.HTTPRequest{
		Method: r.Method, URL: r.URL, Header: r.Header, Body: body,
		Context: context.WithValue(r.Context(), exchangeKey{}, x),
	})
	return nil
}

// message is a tools/call. Its arguments go round mcp-go, which would parse
// them several times over, into loose maps, before any limit had been checked.
type message struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  mcp.MCPMethod   `json:"method"`
	Params  struct {
		Name      string          `json:"name"`
		Meta      json.RawMessage `json:"_meta,omitempty"`
		Arguments json.RawMessage `json:"arguments,omitempty"`
	} `json:"params"`
}
