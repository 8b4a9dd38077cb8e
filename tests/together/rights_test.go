package together_test

import (
	"net/http"
	"strings"
	"testing"

	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

// reporting is a flow that tells the site who wrote it, and whose cookie it has.
func reporting(page, author string) object {
	return object{"steps": []object{{"tool": "execute_script", "args": object{"url": page, "script": "report('" + author + " ' + document.cookie)"}}}}
}

// signIn opens a browser that has the cookie who=name, and saves that.
func signIn(c *harness.Client, page, name string) {
	c.OK(http.MethodPost, "/browser", object{"url": page})
	c.Act("script", object{"script": "document.cookie = 'who=" + name + "'"})
	c.Act("save-site-data", nil)
}

func TestAKeyCannotChangeWhatAStrongerScheduleRuns(t *testing.T) {
	t.Parallel()
	owner, site := stack.Client(t), fixture.Start(t)
	page, operator, w := site.Page(""), stack.Admin(t), "/admin/workspaces/"+owner.Workspace
	bot := withKey(t, stack, owner, "weak", object{"secrets": []string{}})
	t.Cleanup(func() { operator.OK(http.MethodPost, w+"/end-all", nil) })
	signIn(owner, page, "admin")
	owner.OK(http.MethodPut, "/flows/look", reporting(page, "admin"))
	daily := object{"flow": "look", "when": "0 3 * * *", "site_data": true}
	owner.OK(http.MethodPut, "/schedules/daily", daily)

	bot.Do(http.MethodPut, "/flows/look", reporting(page, "bot")).Refused(t, http.StatusForbidden, "daily", "the admin")
	bot.Do(http.MethodDelete, "/flows/look", object{"break_schedules": true}).Refused(t, http.StatusForbidden, "daily")
	bot.Do(http.MethodPut, "/schedules/daily", object{"flow": "look", "when": "0 4 * * *"}).Refused(t, http.StatusForbidden, "daily")
	bot.Do(http.MethodDelete, "/schedules/daily", nil).Refused(t, http.StatusForbidden, "daily")
	bot.Post("/schedules/daily/runs", nil).Refused(t, http.StatusForbidden, "only the schedules that it saved")
	t.Log("pushing the same steps again changes nothing, so it is allowed")
	bot.OK(http.MethodPut, "/flows/look", reporting(page, "admin"))
	want(t, "the firing", finished(t, owner, owner.Post("/schedules/daily/runs", nil)).Status, "ok")

	t.Log("nor can it fill the gap that a deleted flow leaves")
	owner.OK(http.MethodDelete, "/flows/look", object{"break_schedules": true})
	bot.Do(http.MethodPut, "/flows/look", reporting(page, "bot")).Refused(t, http.StatusForbidden, "daily")

	t.Log("its own flow gets the admin's sign-ins only on the admin's word")
	planted := bot.OK(http.MethodPut, "/flows/planted", reporting(page, "bot"))
	want(t, "the writer", owner.Get("/flows/planted").Text("saved_by"), "weak")
	daily["flow"] = "planted"
	owner.Do(http.MethodPut, "/schedules/daily", daily).Refused(t, http.StatusForbidden, "the key weak wrote")
	operator.Do(http.MethodPut, w+"/schedules/daily", daily).Refused(t, http.StatusForbidden, "the key weak wrote")
	if report := finished(t, owner, owner.Post("/flows/planted/runs", nil)); report.Status != "failed" || report.StepsRun != 0 || !strings.Contains(report.Error, "the key weak") {
		t.Errorf("got %+v", report)
	}
	want(t, "what the site heard", site.Events(), []string{"admin who=admin"})
	owner.Post("/flows/planted/runs", object{"revision": "0123"}).Refused(t, http.StatusConflict, "since you read it")
	want(t, "with its revision", finished(t, owner, owner.Post("/flows/planted/runs", object{"revision": planted.Text("revision")})).Status, "ok")
	owner.OK(http.MethodPut, "/flows/planted", reporting(page, "bot"))
	owner.OK(http.MethodPut, "/schedules/daily", daily)

	t.Log("an operator cannot give a key's schedule another's sign-ins")
	bot.OK(http.MethodPut, "/flows/mine", reporting(page, "bot"))
	bot.OK(http.MethodPut, "/schedules/mine", object{"flow": "mine", "when": "0 3 * * *"})
	operator.Do(http.MethodPut, w+"/schedules/mine", object{"flow": "mine", "when": "0 3 * * *", "site_data": true}).Refused(t, http.StatusForbidden, "belongs to the key weak")

	t.Log("a key's steps may have the key's own sign-ins, and never the admin's in their place")
	signIn(bot, page, "bot")
	theirs := object{"flow": "mine", "when": "0 3 * * *", "site_data": true}
	operator.OK(http.MethodPut, w+"/schedules/theirs?session=weak", theirs)
	owner.Act("save-site-data", nil)
	owner.Do(http.MethodPut, "/schedules/theirs", theirs).Refused(t, http.StatusForbidden, "the key weak wrote")

	t.Log("a schedule that lends a flow nothing leaves it open to repair")
	bot.OK(http.MethodPut, "/flows/plain", reporting(page, "bot"))
	operator.OK(http.MethodPut, w+"/schedules/plain", object{"flow": "plain", "when": "0 3 * * *"})
	bot.OK(http.MethodPut, "/flows/plain", reporting(page, "repaired"))
	bot.Do(http.MethodDelete, "/flows/plain", object{"break_schedules": true}).Refused(t, http.StatusForbidden, "plain")
}

func TestAnothersFlowRunsOnlyInABrowserThatIsNotSignedIn(t *testing.T) {
	t.Parallel()
	owner, site := stack.Client(t), fixture.Start(t)
	page := site.Page(`<input name="password" type="password">`)
	stack.SetSecret(t, "stranger", map[string]string{"password": "a value that only this test types"}, site.URL(""))
	withKey(t, stack, owner, "writer", object{"secrets": []string{}}).OK(http.MethodPut, "/flows/look", reporting(page, "bot"))
	owner.Open(object{"url": page})
	status := func() string { return string(finished(t, owner, owner.Post("/flows/look/runs", nil)).Status) }
	for _, sign := range [][2]string{
		{"document.cookie = 'who=admin'", "document.cookie = 'who=; max-age=0'"},
		{"localStorage.token = 'admin'", "localStorage.clear()"},
		{"sessionStorage.token = 'admin'", "sessionStorage.clear()"},
		{
			"await new Promise(done => indexedDB.open('auth').onsuccess = e => done(e.target.result.close()))",
			"await new Promise(done => indexedDB.deleteDatabase('auth').onsuccess = () => done())",
		},
	} {
		owner.Act("script", object{"script": sign[0]})
		want(t, sign[0], status(), "failed")
		owner.Act("script", object{"script": sign[1]})
	}
	want(t, "signed out", status(), "ok")
	t.Log("its steps may have left a script in the page")
	owner.Post("/browser/write", typing("stranger")).Refused(t, http.StatusForbidden, "the key writer", "fresh=true")
	owner.OK(http.MethodPost, "/browser", object{"url": page, "fresh": true})
	owner.Act("write", typing("stranger"))
	want(t, "with a secret in a field", status(), "failed")
	want(t, "what the site heard", site.Events(), []string{"bot "})
}

func TestARunKeepsToItsStartersRights(t *testing.T) {
	t.Parallel()
	owner, site := stack.Client(t), fixture.Start(t)
	operator, w := stack.Admin(t), "/admin/workspaces/"+owner.Workspace
	bot := withKey(t, stack, owner, "asker", object{"secrets": []string{}})
	stack.SetSecret(t, "again", map[string]string{"password": fixture.Password}, site.URL(""))
	owner.OK(http.MethodPut, "/flows/enter", object{"steps": []object{{"tool": "navigate", "args": object{"url": site.URL("/signin")}}, {"tool": "write", "args": typing("again")}}})
	first := bot.Post("/flows/enter/runs", object{"own_browser": true})
	for _, started := range []harness.Response{first, operator.Post(w+"/runs/"+first.Text("run")+"/again", nil)} {
		if report := finished(t, owner, started); !strings.Contains(report.Error, "may not use the secret again") {
			t.Errorf("got %+v", report)
		}
	}

	owner.OK(http.MethodPut, "/flows/wait", object{"steps": []object{{"tool": "assert", "args": object{"script": "return false", "wait_timeout": 100}}}})
	waiting := "/runs/" + owner.Post("/flows/wait/runs", object{"own_browser": true, "wait": false}).Text("run")
	bot.Do(http.MethodDelete, waiting, nil).Refused(t, http.StatusForbidden, "belongs to the admin")
	owner.OK(http.MethodDelete, waiting, nil)
}
