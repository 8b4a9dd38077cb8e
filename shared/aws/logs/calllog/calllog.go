// Package calllog writes the one log line of a call. A line holds only names
// from the server's own table, a checked workspace name and numbers, so nothing
// that a caller or a page wrote can reach the log.
package calllog

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/aws/aws-lambda-go/lambdacontext"

	"selenium-flow/shared/aws/logs/metrics"
	"selenium-flow/shared/fault"
)

// Line is filled in as a call goes on.
type Line struct {
	// Tool is the tool's name, or that of the resource, route or MCP method.
	Tool      string
	Workspace string
	// Status is the HTTP status that the outcome has over REST, on any surface.
	Status int
	// Routine keeps a success below the info level: probes would drown the calls.
	Routine bool

	trace    string
	expected bool
	start    time.Time
}

// Begin starts the clock.
func Begin() *Line { return &Line{Status: http.StatusOK, start: time.Now()} }

// Fail records the call's error.
func (l *Line) Fail(err error) {
	l.Status = fault.From(err).Kind.Status()
	l.trace = fault.Trace(err)
	l.expected = errors.Is(err, metrics.ErrExpected)
}

// Write logs the line, with metrics if it is a caller's tool call or resource read.
func (l *Line) Write(ctx context.Context, log *slog.Logger) {
	level, took := slog.LevelInfo, time.Since(l.start)
	failed := l.Status >= http.StatusInternalServerError && !l.expected
	attrs := []slog.Attr{
		slog.String(requestIDKey, RequestID(ctx)),
		slog.String("tool", l.Tool),
		slog.String("workspace", l.Workspace),
		slog.Int("status", l.Status),
		slog.Float64("duration_ms", float64(took.Microseconds())/1000),
	}
	switch {
	case failed:
		level = slog.LevelError
		attrs = append(attrs, slog.String("trace", l.trace))
	case l.Status >= http.StatusBadRequest:
		level = slog.LevelWarn
	case l.Routine:
		level = slog.LevelDebug
	}
	// Strangers and probes must not be able to thin out the error rate.
	if l.Routine || l.Tool == "" || l.Status == http.StatusUnauthorized {
		log.LogAttrs(ctx, level, "call", attrs...)
		return
	}
	line := slog.NewRecord(time.Now(), level, "call", 0)
	line.AddAttrs(attrs...)
	metrics.Call(ctx, log, line, took, failed)
}

// RequestID is Lambda's id for the invocation, or "" outside one.
func RequestID(ctx context.Context) string {
	if invocation, ok := lambdacontext.FromContext(ctx); ok {
		return invocation.AwsRequestID
	}
	return ""
}
