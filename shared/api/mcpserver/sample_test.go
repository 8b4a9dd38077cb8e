package mcpserver_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/api/mcpserver"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
)

const token = "t0ken"

type echoArguments struct {
	Value map[string]json.RawMessage `json:"value"`
	Sleep int                        `json:"sleep"`
	Fail  string                     `json:"fail" enum:"fault,error,panic"`
}

type echoed struct {
	Value     map[string]json.RawMessage `json:"value"`
	Workspace string                     `json:"workspace"`
}

func echo(ctx context.Context, call registry.Call, in echoArguments) (echoed, error) {
	if in.Sleep > 0 {
		call.Progress("Sleeping")
		select {
		case <-time.After(time.Duration(in.Sleep) * time.Second):
		case <-ctx.Done():
			return echoed{}, ctx.Err()
		}
	}
	switch in.Fail {
	case "fault":
		return echoed{}, fault.New(fault.Busy, "The page says hunter2.")
	case "error":
		return echoed{}, errors.New("dial http://hub/session/0123456789abcdef0123456789abcdef: refused")
	case "panic":
		panic("hunter2")
	}
	return echoed{in.Value, call.Caller.Workspace}, nil
}

type picture struct {
	Image string `json:"image"`
	Width int    `json:"width"`
}

func (p picture) ImagePNG() string { return p.Image }

type upload struct {
	Content string `json:"content"`
}

func sample() *registry.Registry {
	return registry.New([]registry.Row{
		registry.Define(registry.Spec{Name: "echo", Title: "Echo", Hints: registry.Hints{Idempotent: true}}, echo),
		registry.Define(registry.Spec{Name: "picture"}, func(context.Context, registry.Call, struct{}) (picture, error) {
			return picture{"iVBORw0K", 3}, nil
		}),
		registry.Define(registry.Spec{Name: "upload", Upload: "content"}, func(_ context.Context, _ registry.Call, in upload) (int, error) {
			return len(in.Content), nil
		}),
		registry.Define(registry.Spec{Name: "clock"}, func(_ context.Context, call registry.Call, _ struct{}) (float64, error) {
			return time.Until(call.AnswerBy).Round(time.Second).Seconds(), nil
		}),
	}, []registry.Resource{
		registry.DefineResource(registry.Resource{URI: "new://it", Name: "it"},
			func(_ context.Context, call registry.Call, _ map[string]string) (echoed, error) {
				return echoed{Workspace: call.Caller.Workspace}, call.Caller.Named()
			}),
		registry.DefineResource(registry.Resource{URI: "new://it/{part}", Name: "part"},
			func(_ context.Context, _ registry.Call, vars map[string]string) (map[string]string, error) {
				if vars["part"] == "broken" {
					return nil, errors.New("hunter2")
				}
				return vars, nil
			}),
	})
}

type endpoint struct {
	*mcpserver.Server
	log bytes.Buffer
}

func newEndpoint(t testing.TB) *endpoint {
	t.Helper()
	guard, err := auth.WithToken(token, nil)
	if err != nil {
		t.Fatal(err)
	}
	e := &endpoint{}
	e.Server = mcpserver.New(mcpserver.Options{
		Registry: sample(), Guard: guard, AnswerWithin: 50 * time.Second, Version: "1",
		Log: slog.New(slog.NewJSONHandler(&e.log, nil)),
	})
	return e
}

// request takes headers as "Name: value".
func request(query, body string, headers ...string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/mcp?"+query, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer "+token)
	r.Header.Set("Content-Type", "application/json")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	return r
}

func (e *endpoint) serve(r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	e.ServeHTTP(w, r)
	return w
}

func rpc(method, params string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":` + params + `}`
}

func toolCall(name, arguments string) string {
	return rpc("tools/call", `{"name":"`+name+`","arguments":`+arguments+`}`)
}

type answer struct {
	Result struct {
		Content           []struct{ Type, Text, Data, MimeType string }
		StructuredContent json.RawMessage
		IsError           bool
		Tools             []struct{ Name string }
		Contents          []struct{ URI, MimeType, Text string }
	}
	Error struct {
		Code    int
		Message string
	}
}

func (e *endpoint) ask(t *testing.T, query, body string, headers ...string) answer {
	t.Helper()
	w := e.serve(request(query, body, headers...))
	var a answer
	if err := json.Unmarshal(w.Body.Bytes(), &a); err != nil {
		t.Fatalf("%d %.500s: %v", w.Code, w.Body, err)
	}
	return a
}

// text is a tool result's last block.
func (a answer) text() string {
	if len(a.Result.Content) == 0 {
		return "no content: " + a.Error.Message
	}
	return a.Result.Content[len(a.Result.Content)-1].Text
}
