package flows_test

import (
	"net/http"
	"strings"
	"testing"

	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

// A step that lacks an optional parameter fails only if it is not skipped.
func optionalSteps(t *testing.T, site *fixture.Site, c *harness.Client) {
	saveYAML(c, "/flows/optional", `
parameters: {properties: {page: {}, p: {}}}
steps:
  - {tool: interact, if: {css: "#none"}, args: {url: "${page}", action: click, selector: {text: "${p}"}}}
  - {tool: interact, if: {role: button, name: "${p}"}, args: {action: click, selector: {role: button, name: "${p}"}}}
  - {tool: navigate, if: {text: "${p}"}, args: {url: "${p}"}}
  - {tool: interact, if: {css: "#a"}, args: {action: click, selector: {css: "#${p}"}}}
`).Want(t, http.StatusOK)
	report := wantStatus(t, start(t, c, "optional", object{"params": object{"page": site.Page(buttons)}}), run.Failed)
	var skipped []bool
	for _, entry := range report.Steps {
		skipped = append(skipped, entry.Skipped)
	}
	want(t, "skipped", skipped, []bool{true, true, true, false})
	want(t, "what was pressed", len(site.Events()), 0)
	if last := report.Steps[len(report.Steps)-1]; !strings.Contains(last.Error, "cannot be empty") {
		t.Errorf("the step that was not skipped is %+v", last)
	}

	t.Log("such a step's page is scrubbed as any other's is")
	stack.SetSecret(t, c.Workspace, map[string]string{"password": "only a skipped step sees this"}, site.URL(""))
	saveYAML(c, "/flows/optional", `
parameters: {properties: {page: {}, p: {}}}
steps:
  - {tool: navigate, args: {url: "${page}"}}
  - {tool: write, args: {selector: {css: input}, secret: {name: "`+c.Workspace+`", key: password}}}
  - {tool: interact, if: {css: "#none"}, args: {action: click, selector: {text: "${p}"}}}
`).Want(t, http.StatusOK)
	report = wantStatus(t, start(t, c, "optional", object{"params": object{"page": site.Page(`<input oninput="document.title = value">`)}}), run.OK)
	want(t, "the title", report.Title, "[secret:"+c.Workspace+"/password]")
}
