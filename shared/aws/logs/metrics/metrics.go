// Package metrics puts metrics on log lines, in CloudWatch's embedded metric
// format, so that reporting one costs no request.
//
// CloudWatch charges for each combination of a metric and its dimensions' values.
// So the only dimensions are the stack and the browser, and whatever else is on
// a line is for log queries.
package metrics

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"
)

const (
	// Namespace holds every metric.
	Namespace = "SeleniumFlow"
	// EnvStack holds the value of DimensionStack. Without it, no metric is written.
	EnvStack = "SF_METRICS_STACK"

	// DimensionStack is on every metric. It tells two deployments apart.
	DimensionStack = "Stack"
	// DimensionBrowser is on MetricOpenTime: chrome or firefox.
	DimensionBrowser = "Browser"
)

// The metrics.
const (
	// MetricCalls counts the tool calls and resource reads that had a valid token.
	MetricCalls = "Calls"
	// MetricErrors is 1 for a call that failed through no fault of its caller's,
	// and 0 for any other, so its average is the error rate.
	MetricErrors = "Errors"
	// MetricLatency is a call's time in milliseconds, waits included.
	MetricLatency = "Latency"
	// MetricOpenTime is how many milliseconds a new browser took to open.
	MetricOpenTime = "OpenTime"
	// MetricNodes is how many nodes there are, starting ones included.
	MetricNodes = "Nodes"
	// MetricBusyNodes is how many of those hold a browser, or are awaited by an open.
	MetricBusyNodes = "BusyNodes"
	// MetricFailedNodes counts the nodes that stopped, or never registered, before use.
	MetricFailedNodes = "FailedNodes"
)

// ErrExpected as a fault's cause keeps it out of MetricErrors: an open that is
// still waiting for its node answers 503, and nothing is wrong.
var ErrExpected = errors.New("an expected outcome")

// Call writes a call's log line with its metrics. If the log's level would drop
// that line, the metrics go on one of their own.
func Call(ctx context.Context, log *slog.Logger, line slog.Record, took time.Duration, failed bool) {
	failures := 0
	if failed {
		failures = 1
	}
	members := embed(nil, count(MetricCalls, 1), count(MetricErrors, failures), milliseconds(MetricLatency, took))
	if !log.Enabled(ctx, line.Level) {
		write(ctx, log, members)
		return
	}
	line.AddAttrs(members...)
	_ = log.Handler().Handle(ctx, line)
}

// OpenTime reports a browser that has opened, on the default logger.
func OpenTime(ctx context.Context, browser string, took time.Duration) {
	write(ctx, slog.Default(), embed([]slog.Attr{slog.String(DimensionBrowser, browser)}, milliseconds(MetricOpenTime, took)))
}

// Nodes reports the fleet's size, on the default logger.
func Nodes(ctx context.Context, total, busy int) {
	write(ctx, slog.Default(), embed(nil, count(MetricNodes, total), count(MetricBusyNodes, busy)))
}

// NodeFailed reports a node that was lost before it had a browser, on the default logger.
func NodeFailed(ctx context.Context) {
	write(ctx, slog.Default(), embed(nil, count(MetricFailedNodes, 1)))
}

// write goes straight to the handler, so that no log level can silence an alarm.
func write(ctx context.Context, log *slog.Logger, members []slog.Attr) {
	if len(members) == 0 {
		return
	}
	line := slog.NewRecord(time.Now(), slog.LevelInfo, "metrics", 0)
	line.AddAttrs(members...)
	_ = log.Handler().Handle(ctx, line)
}

// metadata is a line's _aws member, which says which of the others are metrics.
type metadata struct {
	Timestamp         int64
	CloudWatchMetrics []directive
}

type directive struct {
	Namespace  string
	Dimensions [][]string
	Metrics    []measure
}

type measure struct {
	Name  string
	Unit  string
	value float64
}

func count(name string, n int) measure { return measure{name, "Count", float64(n)} }

func milliseconds(name string, d time.Duration) measure {
	return measure{name, "Milliseconds", float64(d.Microseconds()) / 1000}
}

// embed returns the members that make a line carry the measures.
func embed(dimensions []slog.Attr, measures ...measure) []slog.Attr {
	stack := os.Getenv(EnvStack)
	if stack == "" {
		return nil
	}
	members := append([]slog.Attr{slog.String(DimensionStack, stack)}, dimensions...)
	var keys []string
	for _, dimension := range members {
		keys = append(keys, dimension.Key)
	}
	for _, m := range measures {
		members = append(members, slog.Float64(m.Name, m.value))
	}
	return append(members, slog.Any("_aws", metadata{
		Timestamp:         time.Now().UnixMilli(),
		CloudWatchMetrics: []directive{{Namespace, [][]string{keys}, measures}},
	}))
}
