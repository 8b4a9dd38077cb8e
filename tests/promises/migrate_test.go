package promises_test

import (
	"net/http"
	"strings"
	"testing"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

// uploads has its URIs' scheme as SCHEME.
const uploads = `# Sends session://files/a.txt.
parameters:
  properties:
    page: {type: string}
    usual: {type: string, default: SCHEME://files/a.txt}
    given: {type: string}
steps:
  - {tool: upload_file, args: {url: '${page}', selector: {css: input}, file: "SCHEME://files/a.txt"}}
  - {tool: upload_file, args: {selector: {css: input}, file: '${usual}'}}
  - {tool: upload_file, args: {selector: {css: input}, file: '${given}'}}
`

func TestAStoredFlowAndScheduleWithOldURIsStillRun(t *testing.T) {
	c := stack.Client(t)
	c = c.With("Authorization", stack.Key(t, object{"name": "author", "workspaces": "*"}))
	source := strings.ReplaceAll(uploads, "SCHEME", "workspace")
	harness.Fetch(t, http.MethodPut, c.OK(http.MethodPost, "/files/uploads", object{"filename": "a.txt"}).Text("url"), nil, []byte("a")).Want(t, http.StatusOK)
	revision := c.With("Content-Type", "application/yaml").OK(http.MethodPut, "/flows/f", source).Text("revision")
	params := object{"page": fixture.Start(t).Page(`<input type="file">`), "given": "workspace://files/a.txt"}
	c.OK(http.MethodPut, "/schedules/s", object{"flow": "f", "params": params, "when": "rate(1 day)"})

	// The records become what 0.1.0 would have stored.
	ctx, records := t.Context(), store.New(stack.DB, stack.Table)
	old := strings.NewReplacer("workspace://", "session://").Replace
	item, err := records.Flow(ctx, c.Workspace, "f")
	must(t, err)
	must(t, objects.New(stack.AWS().SDKConfig(harness.TestFunction), cloud.Bucket).Put(ctx, item.Object, []byte(old(source))))
	item.Summary = old(item.Summary)
	_, err = records.PutFlow(ctx, c.Workspace, "f", item.Object, item)
	must(t, err)
	record, err := records.Schedule(ctx, c.Workspace, "s")
	must(t, err)
	plan := record.Plan
	plan.Definition = old(plan.Definition)
	_, _, err = records.SwapPlan(ctx, record, plan)
	must(t, err)

	id := c.OK(http.MethodPost, "/schedules/s/runs", nil).Text("run")
	if report := harness.Read[run.Report](c, "/runs/"+id+"?wait=100"); report.Status != run.OK {
		t.Errorf("the run gave %+v", report)
	}
	if read := string(c.Get("/flows/f?format=yaml").Raw); read != source {
		t.Errorf("the YAML reads as %s", read)
	}
	if read := c.Get("/flows/f"); read.Text("revision") != revision || read.Text("saved_by") != "author" {
		t.Errorf("the flow reads as %s", read.Raw)
	}
	listed, given := harness.Read[library.Listing](c, "/flows").Flows[0].Parameters, harness.Read[schedule.Schedule](c, "/schedules/s").Params["given"]
	if !strings.Contains(string(listed), "workspace://files/a.txt") || string(given) != `"workspace://files/a.txt"` {
		t.Errorf("the listing has %s, and the schedule %s", listed, given)
	}
}
