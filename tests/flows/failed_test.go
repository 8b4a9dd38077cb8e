package flows_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

// mayFail is a step that fails, and lets the run go on.
func mayFail() object {
	return object{"tool": "extract", "onError": "continue", "args": object{"selector": css("#none"), "wait_timeout": 0}}
}

func TestARunSaysWhatFailedAndWhatIsInDoubt(t *testing.T) {
	t.Parallel()
	site, c, posts := fixture.Start(t), stack.Client(t), make(chan []byte, 10)
	site.Handle("POST /hook", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posts <- body
	})
	site.Handle("/down", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Come back later", http.StatusServiceUnavailable)
	})
	page := site.Page(`<form action="/sent"><input required><button id="send">Send</button></form><form><input id="a"><input></form>`)
	save(c, "doubtful", visit(site.URL("/down")), mayFail(), visit(page), click("#send"),
		step("fill_form", object{"fields": []object{{"selector": css("#a"), "value": "x"}}, "submit": true}), mayFail())

	events := stack.AWS().Record(awsfault.Match{Service: cloud.Events})
	saved := saveSchedule(t, c, object{"flow": "doubtful", "when": "@Yearly", "timezone": " america/new york", "webhook": site.URL("/hook")})
	want(t, "the zone", saved.Timezone, "America/New_York")
	id := c.Post("/schedules/s/runs", nil).Text("run")
	report := wantStatus(t, ended(c, id), run.OK)
	want(t, "what reached the site", site.Hits("/sent"), 0)
	for said, text := range map[string]string{"503": report.Steps[0].Warning, "kept the form back": report.Steps[3].Hint, "no sign of being sent": report.Steps[4].Warning} {
		if !strings.Contains(text, said) {
			t.Errorf("no %q in %+v", said, report.Steps)
		}
	}

	harness.Eventually(t, "the webhook", func() bool { return len(posts) > 0 })
	var posted struct{ Report run.Summary }
	must(t, json.Unmarshal(<-posts, &posted))
	var announced run.Summary
	for _, call := range events.Calls() {
		if detail := cloud.EventsOf(call)[0].Detail; strings.Contains(detail, id) {
			must(t, json.Unmarshal([]byte(detail), &announced))
		}
	}
	for where, summary := range map[string]run.Summary{
		"report": report.Summary, "list": runsOf(t, c, 1)[0], "webhook": posted.Report, "event": announced,
		"schedule": harness.Read[schedule.Schedule](c, "/schedules/s").LastRun.Summary,
		"board":    harness.Read[run.Board](stack.Admin(t), "/admin/runs?workspace="+c.Workspace).Runs[0].Summary,
	} {
		want(t, "the counts in the "+where, []int{summary.StepsFailed, summary.Warnings}, []int{2, 2})
	}

	c.Open(nil)
	save(c, "hopeless", object{"tool": "press_key", "if": css("#none"), "args": object{"key": "Tab"}}, mayFail(), mayFail())
	report = wantStatus(t, ended(c, start(t, c, "hopeless", nil).Run), run.Failed)
	want(t, "with no step that worked", []any{report.StepsRun, report.StepsFailed, report.Hint.Arguments.Step}, []any{3, 2, "2"})
	want(t, "its error has the cause", strings.HasSuffix(report.Error, report.Steps[1].Error), true)
	save(c, "fine", visit(page))
	want(t, "with none that failed", strings.Contains(string(c.Post("/flows/fine/runs", nil).Raw), `"steps_failed":0`), true)
}

func TestAFlowSentAsUTF16IsKeptAsUTF8(t *testing.T) {
	t.Parallel()
	c := stack.Client(t)
	const source = "# Zoë 😀\r\ndescription: Größe\r\nsteps: [{tool: navigate, args: {url: about:blank}}]\r\n"
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		wide := func(text string) string {
			saved, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			must(t, err)
			return saved
		}
		c.OK(http.MethodPut, "/flows/f", wide(`{"description": "日本", "steps": [{"tool": "navigate", "args": {"url": "about:blank"}}]}`))
		want(t, "from JSON", c.Get("/flows/f").Text("description"), "日本")
		saveYAML(c, "/flows/f", wide(source)).Want(t, http.StatusOK)
		saveYAML(c, "/flows/f", wide(source)+"x").Refused(t, http.StatusBadRequest, "line 4, column 1")
		want(t, "the file", string(c.Get("/flows/f?format=yaml").Raw), source)
		want(t, "the editor's text", stack.Admin(t).Get("/admin/workspaces/"+c.Workspace+"/flows/f").Text("yaml"), source)
	}
	c.Do(http.MethodPut, "/flows/f", "{\"description\": \"caf\xe9\"}").Refused(t, http.StatusBadRequest, "column 21 is not UTF-8")
	c.Do(http.MethodPut, "/flows/f", `{"description": "\ud83d"}`).Refused(t, http.StatusBadRequest, "half of a character")
}
