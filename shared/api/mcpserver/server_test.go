package mcpserver_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-lambda-go/lambdacontext"

	"selenium-flow/shared/api/registry"
)

const modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`

func TestAResultIsStructuredAndTextAlike(t *testing.T) {
	const value = `{"big":12345678901234567890123,"huge":1e999}`
	got := newEndpoint(t).ask(t, "workspace=w", "\uFEFF"+toolCall("echo", `{"value":`+value+`}`), "Mcp-Session-Id: stale")
	want := `{"value":` + value + `,"workspace":"w"}`
	if got.text() != want || string(got.Result.StructuredContent) != want || got.Result.IsError {
		t.Errorf("got %s and %s", got.text(), got.Result.StructuredContent)
	}
}

func TestOnlyAnObjectWithNoImageIsStructured(t *testing.T) {
	e := newEndpoint(t)
	got := e.ask(t, "", rpc("tools/call", `{"name":"picture"}`)).Result
	if blocks := fmt.Sprint(got.Content); blocks != `[{image  iVBORw0K image/png} {text {"width":3}  }]` || got.StructuredContent != nil {
		t.Errorf("got %s and %s", blocks, got.StructuredContent)
	}
	if got := e.ask(t, "", toolCall("clock", "null")); got.text() != "50" || got.Result.StructuredContent != nil {
		t.Errorf("got %+v", got)
	}
}

func TestTheClientMayAskForTime(t *testing.T) {
	if got := newEndpoint(t).ask(t, "", toolCall("clock", "{}"), "Sf-Answer-Within: 600").text(); got != "600" {
		t.Errorf("the call had %s s", got)
	}
}

func TestFailuresAreToolErrors(t *testing.T) {
	e := newEndpoint(t)
	big := `"` + strings.Repeat("A", registry.MaxBody) + `"`
	for _, c := range []struct{ query, tool, arguments, want string }{
		{"", "echo", `{"fail":"fault"}`, "The page says hunter2."},
		{"", "echo", `{"fail":"error"}`, "The server failed unexpectedly."},
		{"", "echo", `{"fail":"panic"}`, "The server failed unexpectedly."},
		{"", "echo", `{"slep":1}`, "did you mean sleep?"},
		{"", "echo", `[1]`, "must be a JSON object"},
		{"", "echo", `{"value":{"a":` + big + `}}`, "1 MiB"},
		{"", "upload", `{"content":"` + strings.Repeat("A", registry.MaxUploadBody) + `"}`, "4 MiB"},
		{"workspace=a/b", "echo", `{}`, "1 to 64"},
		{"answer_within=900", "echo", `{}`, "1 to 840"},
	} {
		if got := e.ask(t, c.query, toolCall(c.tool, c.arguments)); !got.Result.IsError || !strings.Contains(got.text(), c.want) {
			t.Errorf("%s %.40s: got %.200s", c.query, c.arguments, got.text())
		}
	}
	if got := e.ask(t, "", toolCall("upload", `{"content":`+big+`}`)); got.Result.IsError {
		t.Errorf("an upload of 1 MiB: %s", got.text())
	}
}

func TestListing(t *testing.T) {
	e := newEndpoint(t)
	const own = "{echo} {picture} {upload} {clock}"
	for _, c := range []struct{ query, header, want string }{
		{"", "Sf-Resources: ", own + " {list_resources} {read_resource}"},
		{"workspace=a&workspace=b&answer_within=x", "Sf-Resources: ", own + " {list_resources} {read_resource}"},
		{"resources=on", "Sf-Resources: off", own + " {list_resources} {read_resource}"},
		{"resources=on", "Sf-Resources: ", own},
		{"", "Sf-Resources: ON", own},
		{"", "X-MCP-Resources: on", own},
	} {
		if got := fmt.Sprint(e.ask(t, c.query, rpc("tools/list", "{}"), c.header).Result.Tools); got != "["+c.want+"]" {
			t.Errorf("%q, %q: got %s", c.query, c.header, got)
		}
	}
	for method, want := range map[string]string{
		"tools/list":               `"annotations":{"readOnlyHint":false,"destructiveHint":false,"idempotentHint":true,"openWorldHint":true}`,
		"resources/list":           `"resources":[{"uri":"new://it","name":"it","mimeType":"application/json"}]`,
		"resources/templates/list": `"resourceTemplates":[{"uriTemplate":"new://it/{part}","name":"part","mimeType":"application/json"}]`,
		"initialize":               `"capabilities":{"prompts":{},"resources":{},"tools":{}}`,
	} {
		if got := e.serve(request("workspace=..&via=local", rpc(method, `{"protocolVersion":"2025-06-18"}`))).Body.String(); !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", method, got, want)
		}
	}
	want := `{"resources":[{"uri":"new://it","name":"it","description":"","mime_type":"application/json"},{"uri_template":"new://it/{part}","name":"part","description":""},{"uri":"skill://`
	if got := e.ask(t, "resources=on", toolCall("list_resources", "{}")); !strings.HasPrefix(string(got.Result.StructuredContent), want) {
		t.Errorf("list_resources gave %s", got.text())
	}
}

func TestAResourceReadsAlikeBothWays(t *testing.T) {
	e := newEndpoint(t)
	for _, c := range []struct {
		query, uri, want string
		code             int
	}{
		{"workspace=w", "new://it", `{"value":null,"workspace":"w"}`, 0},
		{"workspace=w", "new://it", `{"value":null,"workspace":"w"}`, 0},
		{"workspace=w", "new://it/a%20b", `{"part":"a b"}`, 0},
		{"", "new://it", "This request names no workspace.", -32602},
		{"workspace=global", "new://it", "That workspace name is reserved.", -32602},
		{"workspace=w", "new://other", "No resource has that URI.", -32002},
		{"workspace=w", "new://it/broken", "The server failed unexpectedly.", -32603},
	} {
		read := e.ask(t, c.query, rpc("resources/read", `{"uri":"`+c.uri+`"}`))
		got := read.Error.Message
		if contents := read.Result.Contents; len(contents) == 1 && contents[0].URI == c.uri && contents[0].MimeType == "application/json" {
			got = contents[0].Text
		}
		if !strings.HasPrefix(got, c.want) || read.Error.Code != c.code {
			t.Errorf("%s: got %+v", c.uri, read)
		}
		if tool := e.ask(t, c.query+"&resources=on", toolCall("read_resource", `{"uri":"`+c.uri+`"}`)); tool.text() != got || tool.Result.IsError != (c.code != 0) {
			t.Errorf("%s: read_resource gave %s, not %s", c.uri, tool.text(), got)
		}
	}
}

func TestWhatIsRefusedBeforeTheProtocol(t *testing.T) {
	e := newEndpoint(t)
	get := request("", "")
	get.Method = http.MethodGet
	for _, c := range []struct {
		request *http.Request
		status  int
		want    string
	}{
		{request("", rpc("ping", "{}"), "Authorization: "+token), 401, `{"error":"unauthorized"}`},
		{get, 405, "POST each message"},
		{request("", rpc("ping", `{"a":"`+strings.Repeat("a", registry.MaxBody)+`"}`)), 413, "1 MiB"},
		{request("", `{"jsonrpc":`), 400, "-32700"},
		{request("", "["+rpc("ping", "{}")+"]"), 400, "batch"},
	} {
		if w := e.serve(c.request); w.Code != c.status || !strings.Contains(w.Body.String(), c.want) {
			t.Errorf("got %d %s, want %d %s", w.Code, w.Body, c.status, c.want)
		}
	}
}

// Under synctest, a request that was held open would be reported as a deadlock.
func TestListeningHoldsNothingOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listen := rpc("subscriptions/listen", `{`+modernMeta+`,"notifications":{"toolsListChanged":true,"resourcesListChanged":true,"resourceSubscriptions":["new://it"]}}`)
		got := newEndpoint(t).serve(request("", listen, "Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: subscriptions/listen")).Body.String()
		if !strings.Contains(got, `"notifications":{}`) || !strings.Contains(got, `"result"`) {
			t.Errorf("got %s", got)
		}
	})
}

func TestNobodyCancelsAnothersCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEndpoint(t)
		done := make(chan *httptest.ResponseRecorder)
		go func() { done <- e.serve(request("workspace=a", toolCall("echo", `{"sleep":5}`))) }()
		synctest.Wait()
		if w := e.serve(request("workspace=b", `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)); w.Code != http.StatusAccepted {
			t.Errorf("the notification got %d", w.Code)
		}
		if got := (<-done).Body.String(); strings.Contains(got, "isError") {
			t.Errorf("got %s", got)
		}
	})
}

// timedWriter notes the second of each write.
type timedWriter struct {
	*httptest.ResponseRecorder
	start   time.Time
	seconds []float64
}

func (w *timedWriter) Write(p []byte) (int, error) {
	w.seconds = append(w.seconds, time.Since(w.start).Seconds())
	return w.ResponseRecorder.Write(p)
}

func TestALongCallIsNeverSilent(t *testing.T) {
	for _, c := range []struct{ meta, contentType, seconds, body string }{
		{`{}`, "application/json", "[10 20 25]", `^\n\n\{"jsonrpc".*hunter2.*\}\n$`},
		{`{"progressToken":7}`, "text/event-stream", "[0 10 20 25]",
			`(?s)"Sleeping","progress":1,"progressToken":7.*"Sleeping \(10 s\)","progress":2.*"progress":3.*data: \{"jsonrpc":"2.0","id":1,"result".*hunter2`},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := &timedWriter{ResponseRecorder: httptest.NewRecorder(), start: time.Now()}
			newEndpoint(t).ServeHTTP(w, request("", rpc("tools/call", `{"name":"echo","arguments":{"sleep":25,"fail":"fault"},"_meta":`+c.meta+`}`)))
			if fmt.Sprint(w.seconds) != c.seconds || w.Header().Get("Content-Type") != c.contentType || !regexp.MustCompile(c.body).Match(w.Body.Bytes()) {
				t.Errorf("%s: wrote at %v: %s", c.meta, w.seconds, w.Body)
			}
		})
	}
}

func TestTheLog(t *testing.T) {
	for body, want := range map[string]string{
		toolCall("echo", `{"value":{"a":"hunter2"}}`): `"level":"INFO","msg":"call","request_id":"r1","tool":"echo","workspace":"w","status":200,"duration_ms":0}`,
		toolCall("echo", `{"fail":"fault"}`):          `"level":"WARN","msg":"call","request_id":"r1","tool":"echo","workspace":"w","status":429,"duration_ms":0}`,
		toolCall("echo", `{"fail":"error"}`):          `"level":"ERROR","msg":"call","request_id":"r1","tool":"echo","workspace":"w","status":500,"duration_ms":0,"trace":"dial [url] refused"}`,
		toolCall("hunter2", `{}`):                     `"level":"WARN","msg":"call","request_id":"r1","tool":"mcp","workspace":"w","status":400,"duration_ms":0}`,
		`{"id":"hunter2","result":{"a":"hunter2"}}`:   `"level":"WARN","msg":"call","request_id":"r1","tool":"mcp","workspace":"w","status":400,"duration_ms":0}`,
	} {
		synctest.Test(t, func(t *testing.T) {
			e := newEndpoint(t)
			e.serve(request("workspace=w&key=hunter2", body).WithContext(lambdacontext.NewContext(t.Context(), &lambdacontext.LambdaContext{AwsRequestID: "r1"})))
			if _, got, _ := strings.Cut(e.log.String(), `",`); got != want+"\n" {
				t.Errorf("%s\n got %s\nwant %s", body, got, want)
			}
		})
	}
}

func BenchmarkCall(b *testing.B) {
	e := newEndpoint(b)
	for b.Loop() {
		e.serve(request("workspace=w", toolCall("echo", `{"value":{"css":"#go"}}`)))
		e.log.Reset()
	}
}
