package sessions

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/tools"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

type args = map[string]any

func css(selector string) args { return args{"css": selector} }

// button is a page that reports each click on it.
const button = `<title>button</title><button onclick="report('click')">Go</button>`

var click = args{"action": "click", "selector": css("button")}

// agent is one workspace's caller, with a site of its own.
type agent struct {
	*harness.Client
	t     *testing.T
	stack *harness.Stack
	site  *fixture.Site
	mcp   bool
	// query goes on each request's URL.
	query string
}

// newAgent ends its browser when the test ends.
func newAgent(t *testing.T, s *harness.Stack) agent {
	t.Helper()
	a := agent{Client: s.Client(t), t: t, stack: s, site: fixture.Start(t)}
	t.Cleanup(func() { a.ok("end_browser", nil) })
	return a
}

// onButton is an agent whose Chrome shows the button page.
func onButton(t *testing.T, s *harness.Stack) agent {
	t.Helper()
	a := newAgent(t, s)
	a.ok("open_session", args{"url": a.site.Page(button) + query})
	return a
}

// in is the agent for a subtest.
func (a agent) in(t *testing.T) agent { a.t = t; return a }

func (a agent) overMCP() agent { a.mcp = true; return a }

// alternate takes REST and MCP by turns, which are separate programs.
func (a agent) alternate(i int) agent { a.mcp = i%2 == 1; return a }

func (a agent) with(header, value string) agent { a.Client = a.With(header, value); return a }

func (a agent) within(seconds int) agent { return a.with("Sf-Answer-Within", fmt.Sprint(seconds)) }

// isError stands for the status of an MCP tool result that has that flag.
const isError = -1

// answer reads alike from both surfaces.
type answer struct {
	harness.Response
	sent, came time.Time
}

func (r answer) took() time.Duration { return r.came.Sub(r.sent) }

// fails checks the status, and that the text has each of the phrases.
func (r answer) fails(t *testing.T, status int, phrases ...string) answer {
	t.Helper()
	if r.Status != isError {
		r.Want(t, status)
	}
	for _, phrase := range phrases {
		if !strings.Contains(r.Text("error"), phrase) {
			t.Errorf("the error lacks %q: %s", phrase, r.Text("error"))
		}
	}
	return r
}

// has compares fields as JSON. Nil stands for null or absent.
func (r answer) has(t *testing.T, want args) answer {
	t.Helper()
	for field, value := range want {
		equal(t, field, r.Body[field], value)
	}
	return r
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	gotJSON, _ := json.Marshal(got)
	wantJSON, _ := json.Marshal(want)
	if string(gotJSON) != string(wantJSON) {
		t.Errorf("%s: got %s, want %s", what, gotJSON, wantJSON)
	}
}

var rows = tools.Registry(tools.Services{}).Rows()

// call runs a tool, from any goroutine. No answer at all has the status 0.
func (a agent) call(tool string, arguments args) answer {
	if a.mcp {
		return a.callMCP(tool, arguments)
	}
	route := rows[slices.IndexFunc(rows, func(row registry.Row) bool { return row.Name == tool })].Route
	body := args{}
	maps.Copy(body, arguments)
	if start, found := strings.CutSuffix(route.Path, "{action}"); found {
		route.Path = start + fmt.Sprint(body["action"])
		delete(body, "action")
	}
	return a.send(route.Method, route.Path, body)
}

func (a agent) callMCP(tool string, arguments args) answer {
	r := a.rpc("tools/call", args{"name": tool, "arguments": arguments})
	var message struct {
		Result struct {
			Content []struct{ Text string }
			IsError bool
		}
	}
	if json.Unmarshal(r.Raw, &message) != nil || len(message.Result.Content) == 0 {
		if r.Status == http.StatusOK {
			r.Status = 0
		}
		return r
	}
	text := message.Result.Content[0].Text
	r.Raw, r.Body = []byte(text), nil
	if message.Result.IsError {
		r.Status, r.Body = isError, args{"error": text}
	} else {
		_ = json.Unmarshal(r.Raw, &r.Body)
	}
	return r
}

func (a agent) rpc(method string, params args) answer {
	return a.send(http.MethodPost, "/mcp", args{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
}

func (a agent) send(method, path string, body any) answer {
	sent := time.Now()
	response, err := a.Try(context.Background(), method, path+a.query, body)
	if err != nil {
		response = harness.Response{Raw: []byte(err.Error())}
	}
	fmt.Fprintf(&seen.answers, "%s\n", response.Raw)
	return answer{response, sent, time.Now()}
}

func (a agent) ok(tool string, arguments args) answer {
	a.t.Helper()
	r := a.call(tool, arguments)
	r.Want(a.t, http.StatusOK)
	return r
}

func (a agent) eval(script string) any {
	a.t.Helper()
	return a.ok("execute_script", args{"script": script}).Body["result"]
}

func (a agent) current() answer {
	a.t.Helper()
	r := a.send(http.MethodGet, "/browser", nil)
	r.Want(a.t, http.StatusOK)
	return r
}

// start runs a tool in the background.
func (a agent) start(tool string, arguments args) <-chan answer {
	done := make(chan answer, 1)
	go func() { done <- a.call(tool, arguments) }()
	return done
}

// enqueue starts a call, and returns once it is in the queue.
func (a agent) enqueue(tool string, arguments args) <-chan answer {
	a.t.Helper()
	before := a.record().Queue
	done := a.start(tool, arguments)
	harness.Eventually(a.t, "the call to join the queue", func() bool {
		return slices.ContainsFunc(a.record().Queue, func(call string) bool { return !slices.Contains(before, call) })
	})
	return done
}

var gates atomic.Int64

// hold returns once a call has the turn, which it keeps until release.
func (a agent) hold() (done <-chan answer, release func()) {
	a.t.Helper()
	var open atomic.Bool
	path := fmt.Sprintf("/gate%d", gates.Add(1))
	a.site.Handle(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, open.Load()) })
	done = a.start("assert", args{"wait_timeout": 120, "script": `return (await fetch("` + path + `")).json()`})
	a.awaitHit(path)
	return done, func() { open.Store(true) }
}

func (a agent) awaitHit(path string) {
	a.t.Helper()
	harness.Eventually(a.t, "the browser to ask for "+path, func() bool { return a.site.Hits(path) > 0 })
}

// clicked checks how many clicks the site has heard of, and nothing else.
func (a agent) clicked(times int) {
	a.t.Helper()
	if got := a.site.Events(); !slices.Equal(got, slices.Repeat([]string{"click"}, times)) {
		a.t.Errorf("the page reported %q, want %d clicks", got, times)
	}
}
