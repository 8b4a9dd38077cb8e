package flows_test

import (
	"net/http"
	"strings"
	"testing"

	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func resumed(t *testing.T, c *harness.Client, id string, request object) run.Report {
	t.Helper()
	answer := c.Post("/runs/"+id+"/resume", request)
	if answer.Status != http.StatusAccepted {
		answer.Want(t, http.StatusOK)
	}
	return ended(c, answer.Text("run"))
}

func TestAResumedRunDoublesNothing(t *testing.T) {
	t.Parallel()
	// No other test's cookies are in its stores.
	stack := stack.Another(t, nil)
	site, c := fixture.Start(t), stack.Client(t)
	tracker := site.Tracker(true)
	stack.SetSecret(t, "resumed", map[string]string{"password": fixture.Password}, site.URL(""))
	c = c.With("Authorization", stack.Key(t, object{"name": "resumer", "workspaces": "*", "secrets": []string{"resumed"}}))
	const each = `
parameters: {properties: {rows: {type: array}}}
steps:
  - {tool: navigate, args: {url: "SITE/signin"}}
  - {tool: fill_form, args: {submit: true, fields: [{selector: {label: User}, value: ada}, {selector: {label: Password}, secret: {name: resumed, key: password}}]}}
  - {id: long, tool: execute_script, args: {script: "return 'x'.repeat(5000)"}}
  - id: all
    for_each: ${rows}
    steps: [{id: one, flow: new-issue, params: {title: "${item}", urgent: true}}]
    collect: {link: "${steps.one.link}", long: "${steps.long.result}"}
outputs: {made: "${steps.all.rows}"}
`
	saveAt(t, c, site, "new-issue", newIssue)
	saveAt(t, c, site, "each", each)
	tracker.Rename("Submit", 2)
	failed := wantStatus(t, ended(c, start(t, c, "each", object{"own_browser": true, "params": object{"rows": []string{"a", "b", "c", "d"}}}).Run), run.Failed)
	want(t, "where it stopped", []any{failed.Resume, failed.Hint.Arguments.Flow, strings.Split(failed.Error, ":")[0]},
		[]any{&run.Resumption{InLoop: true}, "new-issue", "Step 4 failed in the flow new-issue at item 3 of 4"})
	want(t, "where its cookie is readable", stack.Holding(t, `"name":"account"`), nil)

	route := "/runs/" + failed.Run + "/resume"
	other := c.With("Authorization", stack.Key(t, object{"name": "not-the-resumer", "workspaces": "*"}))
	other.Post(route, nil).Refused(t, http.StatusForbidden, "the key resumer")
	c.Post(route, object{"params": object{"rows": []string{"e"}}}).Refused(t, http.StatusBadRequest, "keeps its params")
	mended := strings.Replace(newIssue, "name: Create", "name: Submit", 1)
	saveAt(t, other, site, "new-issue", mended)
	c.Post(route, nil).Refused(t, http.StatusForbidden, "not-the-resumer has since written the flow new-issue")
	saveAt(t, c, site, "new-issue", strings.Replace(mended, "label: Title", "css: input", 1))
	c.Post(route, nil).Refused(t, http.StatusConflict, "step 2 of the flow new-issue is done, and has since been edited")
	saveAt(t, c, site, "new-issue", mended)
	saveAt(t, c, site, "each", strings.Replace(each, "urgent: true", "urgent: false", 1))
	c.Post(route, nil).Refused(t, http.StatusConflict, "step 5 of the flow each had begun")
	saveAt(t, c, site, "each", "# A comment changes nothing."+each)

	report := wantStatus(t, resumed(t, c, failed.Run, object{"idempotency_key": "once"}), run.OK)
	want(t, "the issues, and the sign-ins", []any{tracker.Made(), site.SignedIn()}, []any{[]string{"a (urgent)", "b (urgent)", "c (urgent)", "d (urgent)"}, []string{"ada"}})
	want(t, "the rows of both runs", []int{strings.Count(string(report.Outputs), "/issues/"), strings.Count(string(report.Outputs), "x")}, []int{4, 20_000})
	want(t, "the links", []any{report.ResumedFrom, ended(c, failed.Run).Resume.ResumedAs, report.Warnings}, []any{failed.Run, report.Run, 0})
	want(t, "the same request again", resumed(t, c, failed.Run, object{"idempotency_key": "once"}).Run, report.Run)
	c.Post(route, nil).Refused(t, http.StatusConflict, "resumed once", report.Run)
}

func TestAStepThatMayHaveActedNeedsTheCallersWord(t *testing.T) {
	t.Parallel()
	site, c := fixture.Start(t), stack.Client(t)
	page := site.Page(buttons)
	c.Open(object{"url": page})
	loop := object{"for_each": []string{"1", "2"}, "steps": []object{
		click("#a"), step("execute_script", object{"script": "report(${item}); if (${item} == 1 && !window.mended) throw 'broken'"}), click("#b"),
	}}
	save(c, "acts", visit(page), loop)
	for choice, rest := range map[string]string{"repeat": "1 b a 2 b", "skip": "b a 2 b", "repeat_item": "a 1 b a 2 b", "skip_item": "a 2 b"} {
		failed := wantStatus(t, start(t, c, "acts", nil), run.Failed)
		c.Post("/runs/"+failed.Run+"/resume", nil).Refused(t, http.StatusConflict, "may have taken effect")
		// It is lost if the page is loaded again.
		c.Act("script", object{"script": "window.mended = true"})
		before := len(site.Events())
		wantStatus(t, start(t, c, "acts", object{"resume": failed.Run, "failed_step": choice}), run.OK)
		want(t, choice, strings.Join(site.Events()[before:], " "), rest)
	}

	failed := wantStatus(t, start(t, c, "acts", nil), run.Failed)
	loop["steps"] = []object{click("#a"), click("#a"), loop["steps"].([]object)[1], click("#b")}
	save(c, "acts", visit(page), loop)
	c.Post("/runs/"+failed.Run+"/resume", object{"failed_step": "skip"}).Refused(t, http.StatusConflict, "not clear which")
}

func TestAResumeEntersAgainOnlyWhatWasNotSent(t *testing.T) {
	t.Parallel()
	site, c := fixture.Start(t), stack.Client(t)
	c.Open(nil)
	page := site.Page(`<input id="title"><input type="checkbox" id="x"><input type="checkbox" id="y"><input type="checkbox" id="saved" onclick="report('saved')">
		<button id="send" onclick="report([document.getElementById('title').value, x.checked, y.checked].join())">Send</button>`)
	steps := []object{
		visit(page), step("write", object{"selector": css("#title"), "text": "kept"}), click("#saved"),
		{"for_each": []string{"x", "none", "y"}, "onError": "continue", "steps": []object{step("interact", object{"action": "click", "selector": css("#${item}"), "wait_timeout": 0})}},
		step("interact", object{"action": "click", "selector": css("#gone"), "wait_timeout": 0}),
	}
	save(c, "form", steps...)
	failed := wantStatus(t, start(t, c, "form", nil), run.Failed)
	c.Act("navigate", object{"url": site.URL("/page/elsewhere")})
	save(c, "form", append(steps[:4], click("#send"))...)
	report := wantStatus(t, resumed(t, c, failed.Run, nil), run.OK)
	want(t, "what was sent, and the earlier run's failed item", []any{site.Events(), report.ItemsFailed, report.FailedItems}, []any{[]string{"saved", "kept,true,true"}, 1, failed.FailedItems})
}

func TestAKilledLoopIsResumed(t *testing.T) {
	t.Parallel()
	own, site := stack.Another(t, nil), fixture.Start(t)
	c := own.Client(t)
	save(c, "killed", visit(site.Page(buttons)), object{"for_each": []int{1, 2, 3}, "steps": []object{
		step("execute_script", object{"script": "report(String(${item})); document.cookie ||= 'first=${item}'; if (${item} == 2) await fetch('/slow/20000')"}),
		step("execute_script", object{"script": "report(document.cookie)"}),
	}})
	id := start(t, c, "killed", object{"own_browser": true, "wait": false}).Run
	harness.Eventually(t, "the second item", func() bool { return site.Hits("/slow/20000") > 0 })
	own.Function("worker").KillBusy()
	killed := wantStatus(t, ended(c, id), run.Interrupted)
	want(t, "what a resume needs, and why", []any{killed.Resume, strings.Contains(killed.Error, "process died")}, []any{&run.Resumption{MayHaveActed: true, InLoop: true}, true})
	wantStatus(t, resumed(t, c, id, object{"failed_step": "skip"}), run.OK)
	want(t, "what the site saw", site.Events(), []string{"1", "first=1", "2", "first=1", "3", "first=1"})
}
