package flows_test

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func TestStepsInTheCallersBrowser(t *testing.T) {
	t.Parallel()
	harness.OnEachBrowser(t, func(t *testing.T, browser string) {
		c := stack.Client(t)
		save(c, "early", visit("about:blank"))
		c.Post("/flows/early/runs", nil).Refused(t, http.StatusBadRequest, "open_session")
		want(t, "runs after a refusal", harness.Read[run.List](c, "/runs").Count, 0)

		c.Open(object{"browser": browser, "capture": true})
		for _, part := range []func(*testing.T, *fixture.Site, *harness.Client){parametersAndConditions, optionalSteps, evidence, secretsInARun, overMCP, outOfTime, writesPerStep} {
			part(t, fixture.Start(t), c)
		}
	})
}

func parametersAndConditions(t *testing.T, site *fixture.Site, c *harness.Client) {
	page := site.Page(`<title>Form</title><input id="f" onchange="report(value)"><p id="hidden" hidden>x</p>` + buttons)
	saveYAML(c, "/flows/form", `
parameters:
  properties: {page: {}, text: {}, patience: {default: "0"}, banner: {default: "#a"}}
  required: [page]
steps:
  - {tool: navigate, id: go, note: first, args: {url: "${page}"}}
  - {tool: write, args: {selector: {css: "#f"}, text: "${text} $${text}"}}
  - {tool: interact, if: {css: "${banner}"}, args: {action: click, selector: {css: "#a"}}}
  - {tool: interact, if: {css: "#hidden"}, args: {action: click, selector: {css: "#b"}}}
  - {tool: extract, onError: continue, args: {selector: {css: "#none"}, wait_timeout: "${patience}"}}
  - {tool: screenshot, return: true}
  - {tool: execute_script, return: true, args: {script: "return 'x'.repeat(40000).length + 'y'.repeat(40000)"}}
`).Want(t, http.StatusOK)
	c.Post("/flows/form/runs", object{"params": object{"typo": 1}}).Refused(t, http.StatusBadRequest, `"page"`, `"typo"`)

	report := wantStatus(t, start(t, c, "form", object{"params": object{"page": page, "text": `"${page}"`}}), run.OK)
	want(t, "what the site saw", site.Events(), []string{`"${page}" ${text}`, "a"})
	steps := report.Steps
	want(t, "the report", []any{report.StepsRun, report.URL, report.Title, report.Trigger, report.URI}, []any{7, page, "Form", "call", "run://runs/" + report.Run})
	want(t, "step 1", []string{steps[0].ID, steps[0].Note, steps[0].URL, steps[1].URL}, []string{"go", "first", page, ""})
	want(t, "a summary", steps[1].Summary, `write selector={"css":"#f"} text=<17 characters>`)
	want(t, "skipped", []bool{steps[2].Skipped, steps[3].Skipped, steps[3].OK}, []bool{false, true, true})
	want(t, "a failure that goes on", []any{steps[4].OK, steps[4].URL, steps[4].Result == nil}, []any{false, page, true})
	if bytes.Contains(steps[5].Result, []byte(`"image":"`)) || !strings.HasPrefix(fetch(t, steps[5].File.URL), "\x89PNG") {
		t.Errorf("the screenshot's step is %.300s", steps[5].Result)
	}
	want(t, "a large result, read again", ended(c, report.Run).Steps[6].Result, steps[6].Result)

	c.Post("/flows/form/runs", object{"params": object{"page": page, "patience": "soon"}}).Refused(t, http.StatusBadRequest, "step 5", "wait_timeout")
	report = wantStatus(t, start(t, c, "form", object{"verbose": true, "params": object{"page": page}}), run.OK)
	want(t, "an unsupplied reference", site.Events()[2], " ${text}")
	if report.Steps[0].Result == nil {
		t.Errorf("with verbose: %.2000v", report.Steps)
	}
}

func evidence(t *testing.T, site *fixture.Site, c *harness.Client) {
	save(c, "broken", visit(site.Page(buttons+`<script>console.error("no data")</script>`)),
		step("assert", object{"script": "return false", "wait_timeout": 0}), click("#a"))
	report := wantStatus(t, start(t, c, "broken", nil), run.Failed)
	failed := report.Steps[1]
	want(t, "how far it got", []any{report.StepsRun, report.StepsTotal, report.Hint.Arguments.Step, len(site.Events())}, []any{2, 3, "2", 0})
	if !strings.Contains(strings.Join(failed.PageErrors, "\n"), "no data") || !strings.HasPrefix(fetch(t, failed.Screenshot.URL), "\x89PNG") {
		t.Errorf("the failed step is %+v", failed)
	}
}

func secretsInARun(t *testing.T, site *fixture.Site, c *harness.Client) {
	value := "Kw93-hidden-" + c.Workspace
	stack.SetSecret(t, c.Workspace, map[string]string{"password": value}, site.URL(""))
	for markup, pictured := range map[string]bool{
		`<input type="password">`: true,
		`<input>`:                 false,
		`<input type="password" oninput="p.textContent = document.title = location.hash = value"><p id="p"></p>`: false,
	} {
		save(c, "secret", visit(site.Page(markup)), step("write", object{"selector": css("input"), "secret": object{"name": c.Workspace, "key": "password"}}),
			step("execute_script", object{"script": "throw new Error(document.querySelector('input').value)"}))
		answer := c.OK(http.MethodPost, "/flows/secret/runs", object{"verbose": true})
		report := wantStatus(t, decoded[run.Report](t, answer), run.Failed)
		failed := report.Steps[2]
		want(t, "a screenshot of "+markup, []bool{failed.Screenshot != nil, strings.Contains(failed.ScreenshotOmitted, "secret")}, []bool{pictured, !pictured})
		want(t, "url_redacted", report.URLRedacted, strings.Contains(markup, "hash"))
		if bytes.Contains(answer.Raw, []byte("Kw93")) || !strings.Contains(failed.Error, "[secret:") {
			t.Errorf("the report is %s", answer.Raw)
		}
	}
	stack.WantNowhere(t, "Kw93")
}

func overMCP(t *testing.T, site *fixture.Site, c *harness.Client) {
	opened := sync.OnceFunc(func() { site.Handle("/open", nothing) })
	session := c.MCP(&mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
		if strings.HasPrefix(r.Params.Message, "Step 2 of 2") {
			opened()
		}
	}})
	call := func(tool string, args object) (report run.Report) {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args, Meta: mcp.Meta{"progressToken": tool}})
		if err != nil || result.IsError {
			t.Fatalf("%s: %+v, %v", tool, result, err)
		}
		_ = json.Unmarshal([]byte(result.Content[0].(*mcp.TextContent).Text), &report) // Not every answer is a report.
		return report
	}
	call("save_flow", object{"name": "told", "steps": []object{visit(site.Page("")), gate()}})
	// Only the progress of its second step lets the run end.
	id := wantStatus(t, call("run_flow", object{"name": "told"}), run.OK).Run
	wantStatus(t, call("get_run", object{"run": id}), run.OK)
	wantStatus(t, call("cancel_run", object{"run": id}), run.OK)
	wantStatus(t, call("read_resource", object{"uri": "run://runs/" + id}), run.OK)
	wantStatus(t, call("run_flow", object{"name": "broken"}), run.Failed)
	call("save_schedule", object{"name": "s", "flow": "told", "when": "rate(1 day)"})
	call("delete_schedule", object{"name": "s"})
	call("delete_flow", object{"name": "told"})
}

func outOfTime(t *testing.T, site *fixture.Site, c *harness.Client) {
	c.OK(http.MethodPut, "/flows/slow", object{"timeout": 1, "steps": []object{visit(site.URL("/slow/1100")), visit(site.URL("/page/never"))}})
	report := wantStatus(t, start(t, c, "slow", nil), run.Failed)
	want(t, "past the timeout", []any{report.Steps[0].OK, site.Hits("/page/never"), strings.Contains(report.Error, "timeout")}, []any{true, 0, true})
}

// The page makes no request, which capture would store. Leases are renewed by the clock.
func writesPerStep(t *testing.T, site *fixture.Site, c *harness.Client) {
	steps := []object{visit(site.URL("/page/quiet"))}
	for range 9 {
		steps = append(steps, click("h1"))
	}
	save(c, "counted", steps...)
	calls := stack.AWS().Record(awsfault.Match{Function: "rest", Operation: "UpdateItem", Contains: c.Workspace})
	defer calls.Off()
	report := wantStatus(t, start(t, c, "counted", nil), run.OK)
	const fixed = 8
	if renewals := int(report.EndedAt.Sub(report.CreatedAt).Seconds() / 3); calls.Count() < len(steps) || calls.Count() > len(steps)+fixed+renewals {
		t.Errorf("%d steps made %d writes", len(steps), calls.Count())
	}
}
