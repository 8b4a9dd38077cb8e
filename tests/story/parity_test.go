package story_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"selenium-flow/shared/api/tools"
	"selenium-flow/tests/fixture"
)

func TestEveryToolAndItsRouteGiveTheSameResult(t *testing.T) {
	site := fixture.Start(t)
	page := site.Page(`<title>Parity</title><input id="field"><input id="file" type="file">
		<button id="ask" onclick="confirm('Sure?')">Ask</button>
		<div id="box" style="width:60px;height:40px;background:teal"></div><iframe src="/page/inner"></iframe>`)
	steps := []struct {
		tool string
		args object
	}{
		{"open_session", object{"width": 900, "height": 700, "capture": true}},
		{"navigate", object{"url": page}},
		{"screenshot", object{"selector": css("#box")}},
		{"outline", object{}},
		{"write", object{"selector": css("#field"), "text": "a <b> & c"}},
		{"fill_form", object{"fields": []object{{"selector": css("#field"), "value": "d < e"}}}},
		{"read_page", object{}},
		{"press_key", object{"key": "Backspace"}},
		{"execute_script", object{"script": "return {value: field.value, list: [1.5, null]}"}},
		{"assert", object{"script": "return true", "stable_for": 0.1}},
		{"upload_file", object{"selector": css("#file"), "text": "hello", "filename": "a.txt"}},
		{"drag", object{"selector": css("#box"), "by_x": 30}},
		{"interact", object{"action": "click", "selector": css("#ask")}},
		{"dialog", object{"action": "dismiss"}},
		{"frame", object{"index": 0}},
		{"extract", object{"selector": css("h1")}},
		{"extract_rows", object{"selector": css("h1"), "fields": object{"heading": object{}}}},
		{"resize", object{"width": 800}},
		{"tab", object{"action": "open", "url": site.URL("/page/second")}},
		{"await_control", object{}},
		{"network_body", object{"id": "2.1"}},
		{"print", object{"format": "html"}},
		{"save_site_data", object{}},
		{"wait_for_download", object{"name": "*.csv"}},
		{"keep_file", object{"uri": "session://downloads/report.csv"}},
		{"request_upload", object{"filename": "a.txt"}},
		{"save_flow", object{"name": "flow", "steps": []object{{"tool": "assert", "args": object{"script": "return true"}}}}},
		{"run_flow", object{"name": "flow"}},
		{"get_run", object{}},
		{"cancel_run", object{}},
		{"save_schedule", object{"name": "yearly", "flow": "flow", "when": "@yearly"}},
		{"run_schedule", object{"name": "yearly"}},
		{"delete_schedule", object{"name": "yearly"}},
		{"delete_flow", object{"name": "flow"}},
		{"save_note", object{"name": "shop/hours", "text": "Nine to five.", "sites": []string{"shop.example"}}},
		{"end_browser", object{}},
	}

	results := map[string]map[string]object{}
	for name, dial := range surfaces {
		client := workspace(t)
		call, hangUp := dial(t, client)
		results[name] = map[string]object{}
		var run any
		for _, step := range steps {
			switch step.tool {
			case "wait_for_download":
				call("navigate", object{"url": site.URL("/download")})
			case "get_run", "cancel_run":
				step.args["run"] = run
			}
			result := call(step.tool, step.args)
			if step.tool == "run_flow" {
				run = result["run"]
			}
			results[name][step.tool] = steady(t, result, client.Workspace)
		}
		hangUp()
	}
	if diff := cmp.Diff(results["rest"], results["mcp"]); diff != "" {
		t.Errorf("-rest +mcp:\n%s", diff)
	}
	for _, row := range tools.Registry(tools.Services{}).Rows() {
		if len(results["mcp"][row.Name]) == 0 && !row.HTTPOnly {
			t.Errorf("%s has no step here, or an empty result", row.Name)
		}
	}
}

// varying matches a result's times, signatures and ids.
var varying = regexp.MustCompile(`"(created|expires|duration_ms)":\d+|\d{4}-\d\d-\d\dT[\d:.]+Z|(exp=|X-Amz-|/uploads/|~)[^"]*|\b[0-9a-z]{19}\b|\b[A-Z2-7]{26}\b`)

// steady is a result without what differs between two workspaces that did the same.
func steady(t *testing.T, result object, workspace string) (same object) {
	encoded, _ := json.Marshal(result)
	text := varying.ReplaceAllStringFunc(strings.ReplaceAll(string(encoded), workspace, "own"), func(found string) string {
		if name, _, number := strings.Cut(found, `":`); number {
			return name + `":0`
		}
		return "varies"
	})
	if err := json.Unmarshal([]byte(text), &same); err != nil {
		t.Fatal(err)
	}
	return same
}
