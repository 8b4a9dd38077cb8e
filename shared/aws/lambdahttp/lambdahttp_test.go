package lambdahttp_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"selenium-flow/shared/aws/lambdahttp"
	"selenium-flow/shared/aws/logs/metrics"
)

const delimiter = "\x00\x00\x00\x00\x00\x00\x00\x00"

func invoke(t *testing.T, event events.APIGatewayProxyRequest, log io.Writer, handler http.HandlerFunc) *events.APIGatewayProxyStreamingResponse {
	t.Helper()
	response, err := lambdahttp.Adapt(handler, slog.New(slog.NewJSONHandler(log, nil)))(t.Context(), event)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func wire(t *testing.T, stream io.Reader) string {
	t.Helper()
	all, err := io.ReadAll(stream)
	if err != nil {
		t.Fatal(err)
	}
	return string(all)
}

func TestTheRequest(t *testing.T) {
	for want, event := range map[string]events.APIGatewayProxyRequest{
		`POST api.test "/prod" "/a b/c/d" /a%20b/c%2Fd ["1" "x&y"] ["a" "b"] 4 "\xff\x00\r\n"`: {
			HTTPMethod: "POST", Path: "/a%20b/c%2Fd",
			RequestContext:                  events.APIGatewayProxyRequestContext{Path: "/prod/a%20b/c%2Fd"},
			Headers:                         map[string]string{"x-two": "b"},
			MultiValueHeaders:               map[string][]string{"host": {"api.test"}, "x-two": {"a", "b"}},
			MultiValueQueryStringParameters: map[string][]string{"q": {"1", "x&y"}},
			Body:                            base64.StdEncoding.EncodeToString([]byte("\xff\x00\r\n")), IsBase64Encoded: true,
		},
		`PUT own.test "" "/100%" /100%25 ["1"] ["b"] 2 "{}"`: {
			HTTPMethod: "PUT", Path: "/100%", Body: "{}",
			RequestContext:        events.APIGatewayProxyRequestContext{Path: "/100%", DomainName: "own.test"},
			Headers:               map[string]string{"x-two": "b", "X-Forwarded-Prefix": "/forged"},
			QueryStringParameters: map[string]string{"q": "1"},
		},
		`GET  "/prod" "/" / [] [] 0 ""`: {HTTPMethod: "GET", Path: "/", RequestContext: events.APIGatewayProxyRequestContext{Path: "/prod"}},
	} {
		_, got, _ := strings.Cut(wire(t, invoke(t, event, io.Discard, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			_, _ = fmt.Fprintf(w, "%s %s %q %q %s %q %q %d %q", r.Method, r.Host, r.Header.Get("X-Forwarded-Prefix"),
				r.URL.Path, r.URL.EscapedPath(), r.URL.Query()["q"], r.Header.Values("X-Two"), r.ContentLength, body)
		})), delimiter)
		if got != want {
			t.Errorf(" got %s\nwant %s", got, want)
		}
	}
}

func TestEveryAnswerHasAPrelude(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		`{"statusCode":200}`: func(http.ResponseWriter, *http.Request) {},
		`{"statusCode":202,"headers":{"Content-Length":"0"}}`: func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) },
		`{"statusCode":200,"headers":{"One":"1"},"multiValueHeaders":{"Two":["1","2"]}}`: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("One", "1")
			w.Header()["Two"] = []string{"1", "2"}
			_, _ = io.WriteString(w, "a body, which HEAD leaves out")
			w.WriteHeader(http.StatusTeapot)
		},
	} {
		if got := wire(t, invoke(t, events.APIGatewayProxyRequest{HTTPMethod: http.MethodHead}, io.Discard, handler)); got != want+delimiter {
			t.Errorf(" got %q\nwant %q", got, want+delimiter)
		}
	}
}

func TestItStreamsAndEndsOnlyAfterTheHandler(t *testing.T) {
	for name, end := range map[string]func(*testing.T, *events.APIGatewayProxyStreamingResponse){
		"read to the end": func(t *testing.T, response *events.APIGatewayProxyStreamingResponse) { wire(t, response.Body) },
		"closed early":    func(_ *testing.T, response *events.APIGatewayProxyStreamingResponse) { _ = response.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				response := invoke(t, events.APIGatewayProxyRequest{}, io.Discard, func(w http.ResponseWriter, _ *http.Request) {
					w.(http.Flusher).Flush()
					time.Sleep(time.Second)
					_, _ = io.WriteString(w, "first")
					_, _ = io.WriteString(w, "last")
					time.Sleep(time.Second)
				})
				if time.Since(start) != 0 {
					t.Error("Flush did not send the status")
				}
				if got := wire(t, io.LimitReader(response.Body, 5)); got != "first" || time.Since(start) != time.Second {
					t.Errorf("got %q after %v", got, time.Since(start))
				}
				if end(t, response); time.Since(start) != 2*time.Second {
					t.Errorf("the stream ended after %v, before the handler", time.Since(start))
				}
			})
		})
	}
}

func TestAPanic(t *testing.T) {
	t.Setenv(metrics.EnvStack, "test")
	var log bytes.Buffer
	got := wire(t, invoke(t, events.APIGatewayProxyRequest{}, &log, func(http.ResponseWriter, *http.Request) { panic("hunter2") }))
	if !strings.HasPrefix(got, `{"statusCode":500`) || !strings.Contains(got, delimiter+`{"error":"The server failed`) {
		t.Errorf("got %q", got)
	}
	if !strings.Contains(log.String(), "lambdahttp_test.go") || !strings.Contains(log.String(), "Errors") || strings.Contains(got+log.String(), "hunter2") {
		t.Errorf("logged %s", &log)
	}

	_, err := io.ReadAll(invoke(t, events.APIGatewayProxyRequest{}, io.Discard, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "half")
		panic("late")
	}))
	if err == nil {
		t.Error("half an answer ended as if it were whole")
	}
}
