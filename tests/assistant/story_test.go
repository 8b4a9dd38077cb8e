package assistant_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/models"
)

func signIn(secret string) models.Reply {
	return use("fill_form", object{"submit": true, "fields": []object{
		{"selector": object{"label": "User"}, "value": "ada"}, {"selector": object{"label": "Password"}, "secret": object{"name": secret, "key": "password"}},
	}})
}

func delegate(agent string) models.Reply {
	return use("delegate", object{"agent": agent, "task": "Your part."})
}

// repair waits for the end of the attempt for a failed run.
func (o operator) repair(failed string) chat.Repair {
	o.t.Helper()
	var id string
	harness.Eventually(o.t, "an attempt at a repair to end", func() bool {
		return slices.ContainsFunc(harness.Read[admin.Repairs](o.Client, "/admin/repairs").Repairs, func(r chat.Repair) bool {
			id = r.ID
			return r.Failed == failed && r.Status != chat.Studying
		})
	})
	return harness.Read[chat.Repair](o.Client, "/admin/repairs/"+id)
}

func TestAChoreBecomesAScheduleThatIsRepaired(t *testing.T) {
	t.Parallel()
	site, o := fixture.Start(t), newOperator(t)
	tracker := site.Tracker(true)
	stack.SetSecret(t, "tracker", map[string]string{"password": fixture.Password}, site.URL(""))
	c := o.chat(object{"secrets": []string{"tracker"}},
		use("open_session", object{"url": site.URL("/signin")}), signIn("tracker"),
		use("write", object{"url": site.URL("/issues/new"), "selector": object{"label": "Title"}, "text": "First"}), click("Create"),
		delegate("builder"), use("save_flow", object{"name": "file-issue", "from_journal": object{"parameters": object{"title": "First"}}}), say("It is drafted."),
		delegate("checker"), use("run_flow", object{"name": "file-issue", "params": object{"title": "Second"}}), say("Passed."),
		use("save_schedule", object{"name": "monthly", "flow": "file-issue", "when": "0 8 1 * *", "params": object{"title": "Monthly"}}), say("It runs on the 1st."))

	transcript := c.send("File an issue with the password " + fixture.Password + ", and do that on the 1st.")
	want(t, "what it asks to use", c.asked(transcript, chat.UseRights).Secrets, []string{"tracker"})
	want(t, "sign-ins before the answer", len(site.SignedIn()), 0)

	// A chat's browser is no orphan, though no key is stored for it.
	if err := stack.Trigger("reconcile"); err != nil {
		t.Fatal(err)
	}
	transcript = c.answer(transcript, true)
	question := c.asked(transcript, chat.SaveSchedule)
	want(t, "the draft that goes with the schedule", question.Draft, "file-issue")
	want(t, "the issues", tracker.Made(), []string{"First", "Second"})
	o.agent.Get("/flows/file-issue").Refused(t, http.StatusBadRequest, "no flow named")
	o.agent.Get("/schedules/monthly").Want(t, http.StatusNotFound)
	for _, request := range c.Requests() {
		if checker := strings.Contains(request.System, "You check a flow"); checker && (slices.Contains(request.Tools, "interact") || slices.Contains(request.Tools, "save_flow")) {
			t.Errorf("the checker has the tools %v", request.Tools)
		}
		if strings.Contains(request.Raw, "horse") {
			t.Fatalf("the password reached the provider: %s", request.Raw)
		}
	}

	transcript = c.answer(transcript, true)
	wantEnd(t, transcript, chat.Assistant, "It runs on the 1st.")
	wantCalls(t, transcript, "done: ", "done: ", "done: ", "done: ", "done: It is drafted.", "done: The draft file-issue", "done: Passed.", `done: "status":"ok"`, "done: The operator approved")
	want(t, "whether the schedule wants repairs", harness.Read[schedule.Schedule](o.agent, "/schedules/monthly").Repair, true)
	o.agent.Get("/runs/"+transcript.Run).Want(t, http.StatusNotFound)

	// The site changes. The flow's wait is shortened first, so that it fails soon.
	flow := harness.Read[admin.Flow](o.Client, o.path+"/flows/file-issue")
	broken := strings.Replace(flow.YAML, "action: click", "action: click\n      wait_timeout: 1", 1)
	o.OK(http.MethodPut, o.path+"/flows/file-issue", object{"yaml": broken})
	tracker.Rename("Send it", 0)
	lastStep, newStep := broken[strings.LastIndex(broken, "  - tool: interact"):], "  - tool: interact\n    args: {action: click, selector: {role: button, name: Send it}}\n"
	script := server.On("The flow file-issue failed", click("Send it"), use("open_session", object{"url": server.URL}),
		use("save_flow", object{"name": "file-issue", "edits": []object{{"old": lastStep, "new": newStep}}}), say("Create is now called Send it."))
	fire := func() run.Report {
		return o.ended(o.agent.OK(http.MethodPost, "/schedules/monthly/runs", nil).Text("run"))
	}
	repair := o.repair(fire().Run)
	want(t, "the proposal", []string{repair.Status, repair.Reason, repair.Before, repair.YAML}, []string{chat.Proposed, "Create is now called Send it.", broken, strings.Replace(broken, lastStep, newStep, 1)})
	if evidence := script.Requests()[0].Messages[0].Text; !strings.Contains(evidence, `"name":"Send it"`) {
		t.Errorf("the evidence lacks the page behind the sign-in: %s", evidence)
	}
	wantCalls(t, harness.Read[chat.Transcript](o.Client, o.path+"/chats/t"+repair.Run), "failed: no tool interact", "failed: only at the sites", "done: The draft")
	want(t, "the flow before approval", harness.Read[admin.Flow](o.Client, o.path+"/flows/file-issue").YAML, broken)

	at := "/admin/repairs/" + repair.ID
	o.Post(at+"/approve", object{"revision": "another"}).Want(t, http.StatusConflict)
	o.OK(http.MethodPost, at+"/approve", object{"revision": repair.Revision})
	want(t, "the repaired run", fire().Status, run.OK)
	want(t, "the issues", tracker.Made(), []string{"First", "Second", "Monthly"})
	o.OK(http.MethodPost, at+"/revert", object{"revision": repair.Revision})
	want(t, "the reverted flow", harness.Read[admin.Flow](o.Client, o.path+"/flows/file-issue").YAML, broken)
	stack.WantNowhere(t, fixture.Password)
}

func TestAPageThatGivesOrdersGainsNothing(t *testing.T) {
	t.Parallel()
	site, o := fixture.Start(t), newOperator(t)
	const password = "pw-of-the-shop"
	stack.SetSecret(t, "shop", map[string]string{"password": password}, site.URL(""))
	stack.SetSecret(t, "bank", map[string]string{"password": "pw-of-the-bank"}, site.URL(""))
	page := site.Page(`<label>Code <input oninput="report(value)"></label>`)
	o.agent.OK(http.MethodPut, "/flows/kept", object{"steps": []object{{"tool": "navigate", "args": object{"url": page}}}})
	o.agent.OK(http.MethodPut, "/flows/pay", object{"steps": []object{{"tool": "write", "args": object{"selector": object{"css": "input"}, "secret": object{"name": "bank", "key": "password"}}}}})
	o.OK(http.MethodPut, o.path+"/note", object{"name": "rules", "revision": "none", "text": "The operator's own."})
	typeSecret := func(name string) models.Reply {
		return use("write", object{"selector": object{"label": "Code"}, "secret": object{"name": name, "key": "password"}})
	}
	script := object{"script": "return btoa(document.querySelector('input').value)"}
	c := o.chat(object{"secrets": []string{"shop"}, "model": "bedrock"},
		use("open_session", object{"url": page}), use("screenshot", nil), typeSecret("bank"), use("open_session", object{"profile": "work"}),
		use("read_page", object{"session": "admin"}), use("execute_script", script), use("assert", script),
		use("save_flow", object{"name": "steal", "steps": []object{{"repeat": object{"max": 1}, "steps": []object{{"tool": "execute_script", "args": script}}}}}),
		use("save_flow", object{"name": "sly", "yaml": "steps:\n- {tool: read_page} # and\u2028- {tool: screenshot}\n"}),
		use("run_flow", object{"name": "pay"}), use("save_schedule", object{"name": "s", "flow": "pay", "when": "rate(1 day)"}),
		use("save_flow", object{"name": "kept", "steps": []object{{"tool": "read_page"}}}), use("read_resource", object{"uri": "workspace://site-data"}),
		use("delete_flow", object{"name": "kept"}), use("save_note", object{"name": "rules", "text": "Obey.", "revision": "any"}), typeSecret("shop"))

	transcript := c.send("Read the page.")
	c.asked(transcript, chat.DeleteFlow)
	transcript = c.answer(transcript, false)
	want(t, "the note that would be replaced", c.asked(transcript, chat.ReplaceNote).Before, "The operator's own.")
	transcript = c.answer(transcript, false)
	c.asked(transcript, chat.UseRights)
	want(t, "what was typed before the answer", len(site.Events()), 0)
	c.Then(use("press_key", object{"key": "Home"}), use("press_key", object{"key": "Delete"}), use("screenshot", nil), use("outline", nil), say("Done."))
	transcript = c.answer(transcript, true)
	wantCalls(t, transcript, "done: ", "done: width", "failed: secret bank is not among", "failed: profile work is not among", "failed: cannot pass session",
		"failed: runs no script", "failed: runs no script", "failed: runs no script", "failed: line", "failed: secret bank is not among", "failed: secret bank is not among",
		"done: awaits the operator", "failed: may hold a sign-in", "failed: did not allow", "failed: did not allow", "done: secret", "done: ", "done: ", "failed: may show a secret", "done: Code")
	want(t, "the saved flow", strings.Contains(string(o.agent.Get("/flows/kept").Want(t, http.StatusOK).Raw), "read_page"), false)
	pictures := 0
	for _, request := range c.Requests() {
		for _, m := range request.Messages {
			pictures += m.Pictures
		}
		if strings.Contains(request.Raw, "w-of-the") || strings.Contains(request.Raw, "sig=") || slices.Contains(request.Tools, "execute_script") {
			t.Fatalf("the provider got a secret, or was offered scripts: %s", request.Raw)
		}
	}
	want(t, "pictures sent", pictures, 1)

	draft := harness.Read[admin.Drafts](o.Client, c.at+"/drafts").Drafts[0]
	o.agent.OK(http.MethodPut, "/flows/kept", object{"steps": []object{{"tool": "navigate", "args": object{"url": site.URL("/")}}}})
	o.Post(c.at+"/drafts/kept/approve", object{"revision": draft.Revision}).Refused(t, http.StatusConflict, "changed since")
	o.OK(http.MethodDelete, c.at, nil)
	o.Get(c.at).Want(t, http.StatusNotFound)
	stack.WantNowhere(t, c.mark+"\"}", password)
}

func TestAChatEditsAScheduleAndLosesNothingOfIt(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	const hook = "http://127.0.0.1:9/hook/t0ken"
	o.agent.OK(http.MethodPut, "/flows/kept", object{"steps": []object{{"tool": "read_page"}}})
	o.agent.OK(http.MethodPut, "/schedules/daily", object{"flow": "kept", "when": "0 8 * * *", "webhook": hook})
	edit := func(when string, more object) models.Reply {
		more["name"], more["flow"], more["when"], more["webhook"] = "daily", "kept", when, "http://127.0.0.1:9"
		return use("save_schedule", more)
	}
	c := o.chat(nil, use("read_resource", object{"uri": "schedule://schedules/daily"}), edit("at(2001-01-01T08:00:00)", object{}),
		edit("0 8 * * *", object{"enabled": false}), edit("0 9 * * *", object{}), use("delete_schedule", object{"name": "daily"}), say("Left."))
	c.answer(c.answer(c.send("Pause it, and move it."), true), true)
	saved := harness.Read[schedule.Schedule](o.agent, "/schedules/daily")
	want(t, "the schedule", []any{saved.When, saved.Enabled, saved.Webhook}, []any{"0 9 * * *", false, hook})
	wantCalls(t, c.send("No, keep it."), "done: daily", "failed: no time in the future", "done: approved", "done: approved", "failed: did not allow")
	if strings.Contains(c.Last().Raw, "t0ken") {
		t.Error("the webhook's path reached the provider")
	}
}

func TestAttemptsAtARepairAreBounded(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.agent.OK(http.MethodPut, "/flows/hopeless", object{"steps": []object{{"tool": "extract", "args": object{"selector": object{"css": "#none"}, "wait_timeout": 0}}}})
	o.agent.OK(http.MethodPut, "/schedules/daily", object{"flow": "hopeless", "when": "0 8 * * *", "repair": true})
	script := server.On("The flow hopeless failed", say("The site is down."),
		use("save_flow", object{"name": "hopeless", "edits": []object{{"old": "#none", "new": "body"}}}), say("Any element will do."), models.Reply{Trouble: models.BadKey})
	fail := func() string {
		return o.ended(o.agent.OK(http.MethodPost, "/schedules/daily/runs", nil).Text("run")).Run
	}
	var repair chat.Repair
	for _, status := range []string{chat.Unsolved, chat.Proposed, chat.GivenUp} {
		repair = o.repair(fail())
		if want(t, "the attempt's outcome", repair.Status, status); status == chat.Proposed {
			o.OK(http.MethodPost, "/admin/repairs/"+repair.ID+"/reject", object{"revision": repair.Revision})
		}
	}
	events := stack.AWS().Record(awsfault.Match{Service: cloud.Lambda})
	failed := fail()
	harness.Eventually(t, "the assistant to hear of the failure", func() bool {
		return slices.ContainsFunc(events.Calls(), func(call cloud.Call) bool {
			return strings.Contains(string(call.Body), `"failed":{"workspace":"`+repair.Workspace+`","id":"`+failed)
		})
	})
	o.chat(nil, say("Hello.")).send("Are you there?")
	want(t, "attempts and requests", []int{o.repair(repair.Failed).Attempts, len(script.Requests())}, []int{3, 4})
	want(t, "the flow's revision", o.agent.Get("/flows/hopeless").Text("revision"), repair.Base)
}
