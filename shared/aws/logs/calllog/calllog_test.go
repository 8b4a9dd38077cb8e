package calllog_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/lambdacontext"

	"selenium-flow/shared/aws/logs/calllog"
	"selenium-flow/shared/aws/logs/metrics"
	"selenium-flow/shared/fault"
)

func invocation(id string) context.Context {
	return lambdacontext.NewContext(context.Background(), &lambdacontext.LambdaContext{AwsRequestID: id})
}

func TestEveryLineHasItsRequestIDOnce(t *testing.T) {
	var out bytes.Buffer
	log := calllog.NewLogger(&out, slog.LevelInfo)
	calllog.Invoked(invocation("earlier"))
	ctx := invocation("now")

	log.InfoContext(context.WithoutCancel(ctx), "with a context")
	log.With("part", "store").WarnContext(ctx, "derived")
	calllog.Begin().Write(ctx, log)
	calllog.Invoked(ctx)
	log.Info("with no context")
	slog.NewLogLogger(log.Handler(), slog.LevelInfo).Print("from a library")

	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	if len(lines) != 5 {
		t.Fatalf("want 5 lines:\n%s", &out)
	}
	for _, line := range lines {
		if strings.Count(line, "request_id") != 1 || !strings.Contains(line, `"request_id":"now"`) {
			t.Errorf("want the id once in %s", line)
		}
	}
}

func TestWhatCountsAsAnError(t *testing.T) {
	t.Setenv(metrics.EnvStack, "test")
	unavailable := fault.New(fault.Unavailable, "")
	for name, c := range map[string]struct {
		err  error
		want string
	}{
		"a caller's mistake":      {fault.New(fault.Invalid, ""), `"Errors":0`},
		"a full queue":            {fault.New(fault.Busy, ""), `"Errors":0`},
		"a node that is starting": {fault.Append(unavailable.Because(metrics.ErrExpected), "More."), `"Errors":0`},
		"a Grid that is down":     {unavailable, `"Errors":1`},
		"a bug":                   {errors.New("bug"), `"Errors":1`},
	} {
		var out bytes.Buffer
		line := calllog.Begin()
		line.Tool = "navigate"
		line.Fail(c.err)
		line.Write(invocation("id"), calllog.NewLogger(&out, slog.LevelInfo))
		if !strings.Contains(out.String(), c.want) {
			t.Errorf("%s: want %s in %s", name, c.want, &out)
		}
	}
}

func BenchmarkLineWithMetrics(b *testing.B) {
	b.Setenv(metrics.EnvStack, "test")
	ctx, log := invocation("id"), calllog.NewLogger(io.Discard, slog.LevelInfo)
	for b.Loop() {
		line := calllog.Begin()
		line.Tool = "navigate"
		line.Write(ctx, log)
	}
}
