// Package flows_test covers saved flows, their runs and their schedules.
package flows_test

import (
	"net/http"
	"reflect"
	"testing"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/localgrid"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/web/hosts"
	"selenium-flow/tests/harness"
)

var stack *harness.Stack

func TestMain(m *testing.M) {
	harness.Main(m, &stack, harness.Options{Configure: allowWebhooks, Grid: localgrid.Options{MaxSessions: 16}})
}

func allowWebhooks(o *emulator.Options) {
	o.Settings.Values.Webhooks.AllowHosts = hosts.List{"127.0.0.1"}
}

type object = map[string]any

func css(selector string) object { return object{"css": selector} }

func step(tool string, args object) object { return object{"tool": tool, "args": args} }

func visit(url string) object { return step("navigate", object{"url": url}) }

func click(selector string) object {
	return step("interact", object{"action": "click", "selector": css(selector)})
}

// buttons reports each click by its button's id.
const buttons = `<button id="a">a</button><button id="b">b</button><script>onclick = e => report(e.target.id)</script>`

// gate is a step that waits until the fixture serves /open.
func gate() object {
	return step("assert", object{"script": "return (await fetch('/open')).ok", "wait_timeout": 100})
}

func nothing(http.ResponseWriter, *http.Request) {}

func save(c *harness.Client, name string, steps ...object) {
	c.OK(http.MethodPut, "/flows/"+name, object{"steps": steps})
}

func saveYAML(c *harness.Client, route, source string) harness.Response {
	return c.With("Content-Type", "application/yaml").Do(http.MethodPut, route, source)
}

func start(t *testing.T, c *harness.Client, name string, request object) run.Report {
	t.Helper()
	answer := c.Post("/flows/"+name+"/runs", request)
	report := decoded[run.Report](t, answer)
	if report.Status.Final() {
		answer.Want(t, http.StatusOK)
	} else {
		answer.Want(t, http.StatusAccepted)
	}
	return report
}

func ended(c *harness.Client, id string) run.Report {
	return harness.Read[run.Report](c, "/runs/"+id+"?wait=100")
}

// reach waits until a run has begun a step.
func reach(t *testing.T, c *harness.Client, id string, n int) {
	t.Helper()
	harness.Eventually(t, "the run to reach its step", func() bool {
		report := harness.Read[run.Report](c, "/runs/"+id)
		if report.Status.Final() {
			t.Fatalf("the run ended before step %d: %+v", n, report)
		}
		return report.Current != nil && report.Current.N == n
	})
}

func wantStatus(t *testing.T, report run.Report, status run.Status) run.Report {
	t.Helper()
	if report.Status != status {
		t.Fatalf("got %s, want %s: %+v", report.Status, status, report)
	}
	return report
}

func want[T any](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		t.Errorf("%s: got %+v, want %+v", what, got, wanted)
	}
}

func decoded[T any](t *testing.T, r harness.Response) (value T) {
	t.Helper()
	r.Decode(t, &value)
	return value
}

func fetch(t *testing.T, link string) string {
	t.Helper()
	return string(harness.Fetch(t, http.MethodGet, link, nil, nil).Want(t, http.StatusOK).Raw)
}
