package metrics_test

import (
	"bytes"
	"log/slog"
	"regexp"
	"testing"

	"selenium-flow/shared/aws/logs/metrics"
)

func TestNodesAreReportedAboveTheLogLevel(t *testing.T) {
	t.Setenv(metrics.EnvStack, "shop")
	var out bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewJSONHandler(&out, &slog.HandlerOptions{Level: slog.LevelError})))

	metrics.Nodes(t.Context(), 3, 0)

	const want = `{"level":"INFO","msg":"metrics","Stack":"shop","Nodes":3,"BusyNodes":0,"_aws":{"CloudWatchMetrics":[{"Namespace":"SeleniumFlow",` +
		`"Dimensions":[["Stack"]],"Metrics":[{"Name":"Nodes","Unit":"Count"},{"Name":"BusyNodes","Unit":"Count"}]}]}}` + "\n"
	if got := regexp.MustCompile(`"time":"[^"]+",|"Timestamp":\d{13},`).ReplaceAllString(out.String(), ""); got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}
