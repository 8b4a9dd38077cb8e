package rest_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/rest"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
)

const token = "t0ken"

type actArguments struct {
	Action string `json:"action" required:"true" enum:"click,busy,crash"`
	Sleep  int    `json:"sleep"`
}

type acted struct {
	Action    string  `json:"action"`
	Workspace string  `json:"workspace"`
	Within    float64 `json:"within"`
}

func act(_ context.Context, call registry.Call, in actArguments) (acted, error) {
	within := time.Until(call.AnswerBy).Round(10 * time.Second).Seconds()
	time.Sleep(time.Duration(in.Sleep) * time.Second)
	switch in.Action {
	case "busy":
		return acted{}, &fault.Error{Kind: fault.Busy, Text: "Busy <now>.", RetryAfter: 1500 * time.Millisecond}
	case "crash":
		return acted{}, errors.New("an inner detail")
	}
	return acted{in.Action, call.Caller.Workspace, within}, nil
}

type upload struct {
	Content  string `json:"content,omitempty"`
	Filename string `json:"filename,omitempty"`
	Selector *struct {
		CSS string `json:"css"`
	} `json:"selector,omitempty"`
	Wait int `json:"wait,omitempty"`
}

func sample() *registry.Registry {
	return registry.New([]registry.Row{
		registry.Define(registry.Spec{Name: "act", Route: registry.Route{Method: "POST", Path: "/it/act/{action}"}}, act),
		registry.Define(registry.Spec{Name: "mcp_only"}, act),
		registry.Define(registry.Spec{Name: "end", Route: registry.Route{Method: "DELETE", Path: "/it"}},
			func(context.Context, registry.Call, struct{}) (struct{}, error) { return struct{}{}, nil }),
		registry.Define(registry.Spec{Name: "upload", Upload: "content", Route: registry.Route{Method: "POST", Path: "/it/upload"}},
			func(_ context.Context, _ registry.Call, in upload) (upload, error) { return in, nil }),
	}, []registry.Resource{
		registry.DefineResource(registry.Resource{URI: "it://all", Route: registry.Route{Method: "GET", Path: "/it"}},
			func(_ context.Context, call registry.Call, _ map[string]string) (acted, error) {
				return acted{Workspace: call.Caller.Workspace}, call.Caller.Named()
			}),
		registry.DefineResource(registry.Resource{URI: "it://parts/{part}", Route: registry.Route{Method: "GET", Path: "/it/parts/{part}"}},
			func(_ context.Context, _ registry.Call, vars map[string]string) (map[string]string, error) {
				return vars, nil
			}),
	})
}

// hub is a Grid whose answer a test sets. With hang, it never answers.
type hub struct {
	status grid.Status
	hang   bool
	asked  int
}

func (*hub) Address() string { return "http://hub:4444" }

func (h *hub) Status(ctx context.Context) (grid.Status, error) {
	h.asked++
	if h.hang {
		<-ctx.Done()
		return grid.Status{}, fault.New(fault.Unavailable, "The Grid is silent.")
	}
	return h.status, nil
}

type api struct {
	*rest.Server
	hub hub
	log bytes.Buffer
}

func newAPI(t testing.TB, changes ...func(*rest.Options)) *api {
	t.Helper()
	guard, err := auth.WithToken(token, nil)
	if err != nil {
		t.Fatal(err)
	}
	a := &api{}
	options := rest.Options{Registry: sample(), Guard: guard, Grid: &a.hub, Version: "1", Log: slog.New(slog.NewJSONHandler(&a.log, nil))}
	for _, change := range changes {
		change(&options)
	}
	a.Server = rest.New(options)
	return a
}

// send takes a line such as "POST /it", and headers as "Name: value".
func (a *api) send(line, body string, headers ...string) *httptest.ResponseRecorder {
	method, target, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, "http://localhost:8000"+target, strings.NewReader(body))
	r.Header.Set("Authorization", token)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	w := httptest.NewRecorder()
	a.ServeHTTP(w, r)
	return w
}

func want(t *testing.T, w *httptest.ResponseRecorder, status int, part string) {
	t.Helper()
	if w.Code != status || !strings.Contains(w.Body.String(), part) {
		t.Errorf("got %d %.400s\nwant %d %s", w.Code, w.Body, status, part)
	}
	if status != http.StatusOK && w.Header().Get("Content-Type") != "application/json" {
		t.Errorf("a %d came as %s", w.Code, w.Header().Get("Content-Type"))
	}
}
