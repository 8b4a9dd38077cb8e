package smoke_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"selenium-flow/local/emulator"
	"selenium-flow/shared/aws/logs/metrics"
	"selenium-flow/shared/config/topology"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

// withMetrics starts a server whose functions have the variable that the stack sets.
func withMetrics(t *testing.T, level slog.Level) *harness.Stack {
	dir := t.TempDir()
	return stack.Another(t, func(o *emulator.Options) {
		for _, function := range topology.Functions("") {
			program := filepath.Join(function.Name, "bootstrap")
			launcher := fmt.Sprintf("#!/bin/sh\n%s=shop exec %q\n", metrics.EnvStack, filepath.Join(o.FunctionsDir, program))
			if err := os.Mkdir(filepath.Join(dir, function.Name), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(dir, program), []byte(launcher), 0o755); err != nil {
				t.Fatal(err)
			}
		}
		o.FunctionsDir, o.Settings.Values.LogLevel = dir, level
	})
}

type logLine map[string]any

var functionLine = regexp.MustCompile(`(?m)^\[(?:mcp|rest)\] (.*)\n`)

func linesOf(t *testing.T, s *harness.Stack) (lines []logLine) {
	t.Helper()
	for _, match := range functionLine.FindAllStringSubmatch(s.Log.String(), -1) {
		var line logLine
		if err := json.Unmarshal([]byte(match[1]), &line); err != nil {
			t.Fatalf("%v: %s", err, match[1])
		}
		if id, _ := line["request_id"].(string); id == "" {
			t.Fatalf("no request id: %s", match[1])
		}
		lines = append(lines, line)
	}
	return lines
}

// extract does what CloudWatch does with the lines, and holds them to its format.
// It returns each series' values, by "Name/Unit/Dimension=value...".
func extract(t *testing.T, lines []logLine) map[string][]float64 {
	t.Helper()
	series := map[string][]float64{}
	for _, line := range lines {
		// Maps, since the format's names are case-sensitive and a struct's are not.
		meta, ok := line["_aws"].(map[string]any)
		if !ok {
			continue
		}
		if age := time.Since(time.UnixMilli(int64(meta["Timestamp"].(float64)))); len(meta) != 2 || age.Abs() > time.Hour {
			t.Fatalf("bad metadata: %v", meta)
		}
		for _, d := range meta["CloudWatchMetrics"].([]any) {
			directive := d.(map[string]any)
			if len(directive) != 3 || directive["Namespace"] != "SeleniumFlow" {
				t.Fatalf("bad directive: %v", directive)
			}
			for _, set := range directive["Dimensions"].([]any) {
				var dimensions string
				for _, key := range set.([]any) {
					dimensions += "/" + key.(string) + "=" + line[key.(string)].(string)
				}
				for _, m := range directive["Metrics"].([]any) {
					name, unit := m.(map[string]any)["Name"].(string), m.(map[string]any)["Unit"].(string)
					key := name + "/" + unit + dimensions
					series[key] = append(series[key], line[name].(float64))
				}
			}
		}
	}
	return series
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

func TestMetricsAreWrittenAtAnyLogLevel(t *testing.T) {
	for _, level := range []slog.Level{slog.LevelInfo, slog.LevelError} {
		t.Run(level.String(), func(t *testing.T) {
			s := withMetrics(t, level)
			client := s.Client(t)
			client.Get("/health").Want(t, http.StatusOK)
			client.Get("/nowhere").Want(t, http.StatusNotFound)
			client.With("Authorization", "Bearer wrong").Get("/browser").Want(t, http.StatusUnauthorized)

			client.Post("/browser", nil).Want(t, http.StatusOK)
			client.Post("/browser/navigate", `{"url":"nonsense"}`).Want(t, http.StatusBadRequest)
			client.Post("/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"end_browser"}}`).Want(t, http.StatusOK)
			up := stack.Proxy.Down()
			client.Post("/browser", nil).Want(t, http.StatusServiceUnavailable)
			up()

			const calls, failures, latency, opens = "Calls/Count/Stack=shop", "Errors/Count/Stack=shop", "Latency/Milliseconds/Stack=shop", "OpenTime/Milliseconds/Stack=shop/Browser=chrome"
			var series map[string][]float64
			harness.Eventually(t, "the last call's metrics", func() bool {
				series = extract(t, linesOf(t, s))
				return sum(series[failures]) > 0 && len(series[calls]) >= 4
			})
			if got := slices.Sorted(maps.Keys(series)); !slices.Equal(got, []string{calls, failures, latency, opens}) {
				t.Fatalf("the series are %q", got)
			}
			if sum(series[calls]) != 4 || sum(series[failures]) != 1 || len(series[opens]) != 1 {
				t.Errorf("want 4 calls, 1 error and 1 open, got %v", series)
			}
			if open := series[opens][0]; open < 10 || open > slices.Max(series[latency]) {
				t.Errorf("the open took %v ms, in calls of %v ms", open, series[latency])
			}
			if logged := strings.Contains(s.Log.String(), `"tool":"end_browser"`); logged != (level == slog.LevelInfo) {
				t.Errorf("a success is logged: %t", logged)
			}
		})
	}
}

func TestAWarningHasItsCallsRequestIDAndTheLocalLogHasNoMetrics(t *testing.T) {
	s := stack.Another(t, nil)
	client := s.Client(t)
	defer client.Do(http.MethodDelete, "/browser", nil)
	client.Post("/browser", nil).Want(t, http.StatusOK)
	defer s.AWS().Inject(awsfault.Fault{Match: awsfault.Match{Update: "state.page"}, Effect: awsfault.Fail, Status: http.StatusBadRequest, Code: "ValidationException"}).Off()
	client.Post("/browser/navigate", map[string]string{"url": fixture.Start(t).URL("/page/one")}).Want(t, http.StatusOK)

	idOf := func(key, value string) any {
		for _, line := range linesOf(t, s) {
			if line[key] == value {
				return line["request_id"]
			}
		}
		return nil
	}
	harness.Eventually(t, "the call's line", func() bool { return idOf("tool", "navigate") != nil })
	if warning := idOf("level", "WARN"); warning != idOf("tool", "navigate") || warning == idOf("tool", "open_session") {
		t.Errorf("the warning's request id is %v", warning)
	}
	if series := extract(t, linesOf(t, s)); len(series) > 0 {
		t.Errorf("a local server wrote metrics: %v", series)
	}
}
