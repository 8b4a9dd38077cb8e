package flows_test

import (
	"net/http"
	"strings"
	"testing"

	"selenium-flow/shared/api/httpjson"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func TestAScheduleAnswersAConflict(t *testing.T) {
	t.Parallel()
	c := stack.Client(t)
	operator, path := stack.Admin(t), "/admin/workspaces/"+c.Workspace+"/schedules/daily"
	save(c, "look", step("screenshot", nil))
	at := func(hour, revision string) object {
		return object{"flow": "look", "when": "0 " + hour + " * * *", "revision": revision}
	}
	first := c.OK(http.MethodPut, "/schedules/daily", at("1", "none")).Text("revision")
	c.Do(http.MethodPut, "/schedules/daily", at("9", "none")).Refused(t, http.StatusConflict, "has a schedule of that name")
	second := operator.OK(http.MethodPut, path, at("2", first)).Text("revision")
	want(t, "a save that is sent again", operator.OK(http.MethodPut, path, at("2", first)).Text("revision"), second)
	operator.Do(http.MethodPut, path, at("9", first)).Refused(t, http.StatusConflict, "was changed")
	operator.Do(http.MethodDelete, path, object{"revision": first}).Refused(t, http.StatusConflict, "was changed")
	c.Do(http.MethodPut, "/schedules/daily", at("9", first)).Refused(t, http.StatusConflict, "was changed")

	t.Log("a caller's save would undo a pause, and an operator's would not")
	operator.OK(http.MethodPut, path+"/paused", nil)
	c.Do(http.MethodPut, "/schedules/daily", at("9", second)).Refused(t, http.StatusConflict, "was changed")
	third := operator.OK(http.MethodPut, path, at("3", second)).Text("revision")
	stored := harness.Read[schedule.Schedule](c, "/schedules/daily")
	want(t, "the schedule", []any{stored.When, stored.Enabled, stored.Revision}, []any{"0 3 * * *", false, third})

	operator.OK(http.MethodDelete, path, object{"revision": third})
	operator.Do(http.MethodPut, path, at("9", third)).Refused(t, http.StatusConflict, "was deleted")
	c.Do(http.MethodPut, "/schedules/daily", at("9", third)).Refused(t, http.StatusConflict, "was deleted")
	c.Get("/schedules/daily").Want(t, http.StatusNotFound)
}

// The tests that share flows have a server of their own, since every workspace sees those.
func TestChangesToALibrary(t *testing.T) {
	t.Parallel()
	s := stack.Another(t, allowWebhooks)
	operator := s.Admin(t)
	const shot = "steps: [{tool: screenshot}]\n"

	t.Run("a save after a move is a conflict", func(t *testing.T) {
		c, flow := s.ClientFor(t, "moved"), "/admin/workspaces/moved/flows/edited"
		read := saveYAML(c, "/flows/edited", shot).Want(t, http.StatusOK).Text("revision")
		operator.Post(flow+"/move", object{"to": "global", "revision": "0123"}).Refused(t, http.StatusConflict, "since you read it")
		operator.OK(http.MethodPost, flow+"/move", object{"to": "global", "revision": read})
		edit := object{"yaml": shot + "description: mine", "revision": read}
		c.Do(http.MethodPut, "/flows/edited", edit).Refused(t, http.StatusConflict, "moved")
		operator.Do(http.MethodPut, flow, edit).Refused(t, http.StatusConflict, "moved")
		edit["shared"] = false
		operator.Do(http.MethodPut, flow, edit).Refused(t, http.StatusConflict, "moved")
		edit["revision"] = "none"
		operator.Do(http.MethodPut, flow, edit).Refused(t, http.StatusConflict, "has a different flow")
		operator.Do(http.MethodDelete, flow, object{"revision": read}).Refused(t, http.StatusConflict, "since you read it")
		seen := c.Get("/flows/edited")
		want(t, "the flow that the workspace sees", []string{seen.Text("workspace"), seen.Text("description")}, []string{"global", ""})

		t.Log("one who read the shared flow still gets a copy")
		want(t, "the copy", c.OK(http.MethodPut, "/flows/edited", object{"yaml": shot + "description: mine", "revision": seen.Text("revision")}).Text("workspace"), "moved")
	})

	t.Run("the schedules that would break are named first", func(t *testing.T) {
		c, other, w := s.ClientFor(t, "reports"), s.ClientFor(t, "other"), "/admin/workspaces/reports"
		const daily = shot + "tags: [billing]\nparameters: {properties: {day: {}}}\n"
		saveYAML(c, "/flows/daily", daily).Want(t, http.StatusOK)
		nightly := object{"flow": "daily", "when": "0 3 * * *", "params": object{"day": "${run.date}"}}
		c.OK(http.MethodPut, "/schedules/nightly", nightly)
		refused := func(answer harness.Response, schedules ...string) {
			t.Helper()
			answer.Refused(t, http.StatusConflict, schedules...)
			want(t, "the schedules", decoded[httpjson.Failure](t, answer).Schedules, schedules)
			want(t, "the flow", string(c.OK(http.MethodGet, "/flows/daily?format=yaml", nil).Raw), daily)
		}
		refused(c.Do(http.MethodDelete, "/flows/daily", nil), "reports/nightly")
		refused(saveYAML(c, "/flows/daily", strings.Replace(daily, "day", "date", 1)), "reports/nightly")
		refused(saveYAML(c, "/flows/daily", shot+"parameters: {properties: {day: {}, shop: {}}, required: [shop]}"), "reports/nightly")
		refused(operator.Post(w+"/flows/daily/move", object{"to": "other"}), "reports/nightly")
		operator.OK(http.MethodPut, w+"/config", object{"text": "flows: {global: [hr]}"})
		refused(operator.Post(w+"/flows/daily/move", object{"to": "global"}), "reports/nightly")
		operator.OK(http.MethodDelete, w+"/config", nil)
		operator.OK(http.MethodPost, w+"/flows/daily/move", object{"to": "global"})

		other.OK(http.MethodPut, "/schedules/nightly", nightly)
		refused(operator.Do(http.MethodDelete, w+"/flows/daily", nil), "other/nightly", "reports/nightly")
		refused(operator.Post(w+"/flows/daily/move", object{"to": "reports"}), "other/nightly")
		refused(saveYAML(c, "/flows/daily", shot), "reports/nightly")
		refused(operator.Do(http.MethodPut, w+"/config", object{"text": "flows: {global: []}"}), "reports/nightly")

		operator.OK(http.MethodPut, w+"/config", object{"text": "flows: {global: []}", "break_schedules": true})
		c.Get("/flows/daily").Refused(t, http.StatusBadRequest, "hidden by this workspace's config")
		if hidden := harness.Read[struct{ Hidden []string }](operator, w+"/flows").Hidden; !strings.Contains(strings.Join(hidden, " "), "daily") {
			t.Errorf("the listing says that it hides %v", hidden)
		}
		if report := ended(c, c.Post("/schedules/nightly/runs", nil).Text("run")); !strings.Contains(report.Error, "hidden by this workspace's config") {
			t.Errorf("got %+v", report)
		}
	})

	t.Run("a weaker reader is not told a webhook's path", func(t *testing.T) {
		c := s.ClientFor(t, "hooks")
		save(c, "look", step("screenshot", nil))
		c.OK(http.MethodPut, "/schedules/daily", object{"flow": "look", "when": "0 3 * * *", "webhook": "http://127.0.0.1:9/hook/T0K3N"})
		want(t, "the owner's", c.Get("/schedules/daily").Text("webhook"), "http://127.0.0.1:9/hook/T0K3N")
		bot := c.With("Authorization", s.Key(t, object{"name": "reader", "workspaces": "hooks"}))
		want(t, "a key's", bot.Get("/schedules/daily").Text("webhook"), "http://127.0.0.1:9")
	})
}

func TestRunAgainRunsTheFlowThatTheRunShows(t *testing.T) {
	t.Parallel()
	c, site := stack.Client(t), fixture.Start(t)
	for _, name := range []string{"first", "second"} {
		save(c, name, visit(site.URL("/page/"+name)))
	}
	c.OK(http.MethodPut, "/schedules/daily", object{"flow": "first", "when": "0 3 * * *"})
	old := ended(c, c.Post("/schedules/daily/runs", nil).Text("run"))
	c.OK(http.MethodPut, "/schedules/daily", object{"flow": "second", "when": "0 3 * * *"})
	wantStatus(t, ended(c, stack.Admin(t).Post("/admin/workspaces/"+c.Workspace+"/runs/"+old.Run+"/again", nil).Text("run")), "ok")
	want(t, "the visits", []int{site.Hits("/page/first"), site.Hits("/page/second")}, []int{2, 0})
}
