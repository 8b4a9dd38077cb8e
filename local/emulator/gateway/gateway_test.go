package gateway_test

import (
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"selenium-flow/local/emulator/gateway"
	"selenium-flow/local/emulator/lambda"
)

const nuls = "\x00\x00\x00\x00\x00\x00\x00\x00"

type function func(event []byte) (io.ReadCloser, error)

func (f function) Invoke(event []byte) (io.ReadCloser, error) { return f(event) }

func streaming(from io.Reader) function {
	return func([]byte) (io.ReadCloser, error) { return io.NopCloser(from), nil }
}

// echo answers with its event.
var echo = function(func(event []byte) (io.ReadCloser, error) {
	if len(event) > lambda.MaxEvent {
		return nil, lambda.ErrEventTooLarge
	}
	return io.NopCloser(strings.NewReader("{}" + nuls + string(event))), nil
})

func newGateway(f function) *gateway.Gateway {
	return gateway.New(gateway.Config{
		Routes: map[string]lambda.Invoker{"/": f, "/mcp": f, "/{proxy+}": f, "/files/{name+}": f},
		Log:    slog.New(slog.DiscardHandler),
	})
}

func serve(g *gateway.Gateway, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	g.ServeHTTP(w, r)
	return w
}

func get(target string) *http.Request { return httptest.NewRequest(http.MethodGet, target, nil) }

func eventOf(t *testing.T, g *gateway.Gateway, r *http.Request) (event events.APIGatewayProxyRequest) {
	t.Helper()
	if err := json.Unmarshal(serve(g, r).Body.Bytes(), &event); err != nil {
		t.Fatal(err)
	}
	return event
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func TestEventShape(t *testing.T) {
	r := httptest.NewRequest(http.MethodPost, "http://api.test/a%20b/c%2Fd?x=1+2&x=%26&y=3;z=4", strings.NewReader("\xff\x00"))
	r.Header["Accept"] = []string{"one", "two"}
	r.Header.Set("Connection", "keep-alive")
	event := eventOf(t, newGateway(echo), r)
	same(t, "path", event.Path, "/a%20b/c%2Fd")
	same(t, "query", event.MultiValueQueryStringParameters, map[string][]string{"x": {"1 2", "&"}, "y": {"3"}, "z": {"4"}})
	same(t, "last of a query", event.QueryStringParameters["x"], "&")
	same(t, "headers", event.MultiValueHeaders, map[string][]string{
		"Accept": {"one", "two"}, "Host": {"api.test"}, "X-Forwarded-For": {"192.0.2.1"}, "X-Forwarded-Proto": {"http"},
	})
	same(t, "last of a header", event.Headers["Accept"], "two")
	same(t, "body", []any{event.HTTPMethod, event.Body, event.IsBase64Encoded}, []any{"POST", "/wA=", true})

	bare := serve(newGateway(echo), get("/")).Body.String()
	for _, field := range []string{`"body":null`, `"isBase64Encoded":false`, `"queryStringParameters":null`, `"pathParameters":null`} {
		if !strings.Contains(bare, field) {
			t.Errorf("a bare request's event lacks %s: %s", field, bare)
		}
	}
}

func TestRoutesAndStage(t *testing.T) {
	g := newGateway(echo)
	for path, resource := range map[string]string{
		"/": "/", "/mcp": "/mcp", "/mcp/": "/mcp", "/mcp/x": "/{proxy+}", "/files": "/{proxy+}", "/files/a/b": "/files/{name+}",
	} {
		same(t, path, eventOf(t, g, get(path)).Resource, resource)
	}
	g.SetStage("prod")
	event := eventOf(t, g, get("/prod/files/a/b"))
	same(t, "staged", []string{event.Path, event.RequestContext.Path, event.RequestContext.Stage, event.PathParameters["name"]},
		[]string{"/files/a/b", "/prod/files/a/b", "prod", "a/b"})
	for path, status := range map[string]int{"/prod": 200, "/mcp": 403, "/production": 403} {
		same(t, path, serve(g, get(path)).Code, status)
	}
}

func TestRefusals(t *testing.T) {
	post := func(size int) *http.Request {
		return httptest.NewRequest(http.MethodPost, "/", strings.NewReader(strings.Repeat("x", size)))
	}
	headed := func(size int) *http.Request {
		r := get("/")
		r.Header.Set("A", strings.Repeat("x", size))
		return r
	}
	for _, c := range []struct {
		request *http.Request
		status  int
		says    string
	}{
		{post(4 << 20), 200, ""},
		{post(5 << 20), 413, "6 MB"},
		{post(10<<20 + 1), 413, "10 MB"},
		{headed(10000), 200, ""},
		{headed(10240), 431, "10240"},
		{get("/?a=%zz"), 400, "percent-encode"},
		{get("/?a=b|c"), 400, "percent-encode"},
	} {
		w := serve(newGateway(echo), c.request)
		var body struct{ Error string }
		if err := json.Unmarshal(w.Body.Bytes(), &body); err != nil || w.Code != c.status || !strings.Contains(body.Error, c.says) {
			t.Errorf("got %d %q (%v), want %d saying %q", w.Code, body.Error, err, c.status, c.says)
		}
	}
}

func TestPreludeBecomesTheHead(t *testing.T) {
	stream := `{"statusCode":401,"headers":{"www-authenticate":"Bearer","A":"2","Via":"x"},"multiValueHeaders":{"A":["1","2"]},"cookies":["c=1"]}` + nuls + "\x00body"
	w := serve(newGateway(streaming(iotest.OneByteReader(strings.NewReader(stream)))), get("/"))
	same(t, "status and body", []any{w.Code, w.Body.String()}, []any{401, "\x00body"})
	same(t, "headers", w.Header(), http.Header{
		"A": {"1", "2"}, "X-Amzn-Remapped-Www-Authenticate": {"Bearer"}, "Set-Cookie": {"c=1"}, "Content-Type": {"application/json"},
	})
}

func TestFailuresBeforeTheHead(t *testing.T) {
	for name, c := range map[string]struct {
		function function
		status   int
	}{
		"throttled":    {func([]byte) (io.ReadCloser, error) { return nil, lambda.ErrThrottled }, 500},
		"timed out":    {streaming(iotest.ErrReader(lambda.ErrTimedOut)), 502},
		"no delimiter": {streaming(strings.NewReader(`{"statusCode":200}`)), 500},
		"not JSON":     {streaming(strings.NewReader("hello" + nuls)), 500},
		"long prelude": {streaming(strings.NewReader("{}" + strings.Repeat(" ", 16<<10) + nuls)), 500},
	} {
		w := serve(newGateway(c.function), get("/"))
		same(t, name, []any{w.Code, w.Body.String()}, []any{c.status, `{"message":"Internal server error"}` + "\n"})
	}
}

func TestBytesArriveAtOnceAndAFailureCutsThem(t *testing.T) {
	stream, response := io.Pipe()
	server := httptest.NewServer(newGateway(func([]byte) (io.ReadCloser, error) { return stream, nil }))
	defer server.Close()
	go func() { _, _ = io.WriteString(response, "{}"+nuls) }()
	answer, err := http.Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = answer.Body.Close() }()
	_, _ = io.WriteString(response, "first")
	if _, err := io.ReadFull(answer.Body, make([]byte, len("first"))); err != nil {
		t.Fatal(err)
	}
	response.CloseWithError(lambda.ErrTimedOut)
	if _, err := io.ReadAll(answer.Body); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v, want a cut connection", err)
	}
}

func TestTimeLimits(t *testing.T) {
	for name, c := range map[string]struct {
		head       string
		heartbeats int
		after      time.Duration
		status     int
	}{
		"silent":       {"", 0, 5 * time.Minute, 504},
		"falls silent": {"{}" + nuls, 1, 9 * time.Minute, 200},
		"never ends":   {"{}" + nuls, 4, 15 * time.Minute, 200},
	} {
		synctest.Test(t, func(t *testing.T) {
			stream, response := io.Pipe()
			time.AfterFunc(0, func() { _, _ = io.WriteString(response, c.head) })
			for beat := range c.heartbeats {
				time.AfterFunc(time.Duration(beat+1)*4*time.Minute, func() { _, _ = io.WriteString(response, ".") })
			}
			w, began := httptest.NewRecorder(), time.Now()
			defer func() {
				cut := recover() != nil
				same(t, name, []any{time.Since(began), w.Code, cut}, []any{c.after, c.status, c.status == 200})
			}()
			newGateway(func([]byte) (io.ReadCloser, error) { return stream, nil }).ServeHTTP(w, get("/"))
		})
	}
}
