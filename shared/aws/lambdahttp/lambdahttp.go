// Package lambdahttp serves an http.Handler from a Lambda behind an API Gateway
// REST proxy integration that streams its responses.
package lambdahttp

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"runtime/debug"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"selenium-flow/shared/api/httpjson"
	"selenium-flow/shared/aws/logs/calllog"
	"selenium-flow/shared/aws/logs/metrics"
	"selenium-flow/shared/fault"
)

// Handler is what lambda.Start takes.
type Handler func(context.Context, events.APIGatewayProxyRequest) (*events.APIGatewayProxyStreamingResponse, error)

// Adapt returns as soon as next has sent its status, and streams the rest. The
// stream ends only once next has returned, because Lambda freezes the process
// at that moment.
//
// The request's path leaves out the stage, which is in X-Forwarded-Prefix.
func Adapt(next http.Handler, log *slog.Logger) Handler {
	return func(ctx context.Context, event events.APIGatewayProxyRequest) (*events.APIGatewayProxyStreamingResponse, error) {
		calllog.Invoked(ctx)
		start := time.Now()
		r := request(ctx, event)
		w := newWriter(r.Method == http.MethodHead)
		go func() {
			var broken error
			defer func() { w.finish(broken) }()
			defer func() {
				if value := recover(); value != nil {
					// The value may hold anything, so only its type is logged.
					line := slog.NewRecord(time.Now(), slog.LevelError, "panic", 0)
					line.Add("request_id", calllog.RequestID(ctx), "type", fmt.Sprintf("%T", value), "stack", string(debug.Stack()))
					// The call wrote no line, and Lambda counts the invocation a success.
					metrics.Call(ctx, log, line, time.Since(start), true)
					broken = w.abort()
				}
			}()
			next.ServeHTTP(w, r)
		}()
		return <-w.response, nil
	}
}

// abort answers 500 if it still can. Otherwise it returns the error with which
// to break the stream, so that half an answer cannot pass for a whole one.
func (w *writer) abort() error {
	failure := fault.From(io.ErrUnexpectedEOF)
	if w.committed {
		return failure
	}
	clear(w.header)
	httpjson.Fail(w, failure)
	return nil
}

func request(ctx context.Context, event events.APIGatewayProxyRequest) *http.Request {
	header := http.Header{}
	for name, values := range merged(event.Headers, event.MultiValueHeaders) {
		for _, value := range values {
			header.Add(name, value)
		}
	}
	header.Set("X-Forwarded-Prefix", stage(event))
	host := header.Get("Host")
	if host == "" {
		host = event.RequestContext.DomainName
	}
	header.Del("Host")

	// The gateway leaves the path encoded, and decodes the query.
	target := &url.URL{Path: event.Path, RawQuery: merged(event.QueryStringParameters, event.MultiValueQueryStringParameters).Encode()}
	if decoded, err := url.PathUnescape(event.Path); err == nil {
		target.Path, target.RawPath = decoded, event.Path
	}

	var body io.Reader = strings.NewReader(event.Body)
	length := len(event.Body)
	if event.IsBase64Encoded {
		body = base64.NewDecoder(base64.StdEncoding, body)
		length = base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(event.Body, "=")))
	}
	r := &http.Request{
		Method: event.HTTPMethod, URL: target, RequestURI: target.RequestURI(),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: header, Host: host, RemoteAddr: event.RequestContext.Identity.SourceIP,
		Body: io.NopCloser(body), ContentLength: int64(length),
	}
	return r.WithContext(ctx)
}

// merged prefers the multi-value map, since the plain one keeps only the last
// of a repeated name.
func merged(single map[string]string, multi map[string][]string) url.Values {
	if len(multi) > 0 {
		return multi
	}
	values := url.Values{}
	for name, value := range single {
		values.Set(name, value)
	}
	return values
}

// stage is what the client's path has in front of ours: "/prod" on the
// gateway's own domain, and nothing on a custom one.
func stage(event events.APIGatewayProxyRequest) string {
	full, ours := strings.TrimSuffix(event.RequestContext.Path, "/"), strings.TrimSuffix(event.Path, "/")
	if prefix, ok := strings.CutSuffix(full, ours); ok {
		return prefix
	}
	return ""
}
