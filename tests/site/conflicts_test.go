package site_test

import (
	"net/http"
	"strings"
	"testing"

	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/tests/harness"
)

const (
	ofGlobal = "/admin/workspaces/global/"
	refusal  = "dialog .bad[role=alert]"
)

func TestConflictsOverFlowsAndConfigs(t *testing.T) {
	s := newScene(t, nil)
	s.saveFlow("a", "f", flowOf("first"))
	p := s.page()

	t.Log("a double click does not answer a conflict, and theirs can be chosen")
	p.Go("/workspaces/a/flows/f")
	p.Click("#editFlow")
	p.Edit(flowOf("mine"))
	s.saveFlow("a", "f", flowOf("theirs"))
	p.Submit()
	p.Sees("#theirs", "description: theirs")
	p.Run("one('dialog [type=submit]').dispatchEvent(new MouseEvent('click', {detail: 2, bubbles: true, cancelable: true}))")
	p.Photograph("conflict-flow")
	p.Audit("light")
	p.Click("#useTheirs")
	p.Shows(flowOf("theirs"))
	want(t, "the flow", s.yamlOf("a", "f"), flowOf("theirs"))

	t.Log("a flow that was shared meanwhile gets no private copy")
	p.Edit(flowOf("mine"))
	s.admin.OK(http.MethodPost, ofA+"flows/f/move", object{"to": "global"})
	p.Submit()
	p.Sees("#sharedNote", "now shared")
	p.Confirm()
	want(t, "what a sees", []any{s.yamlOf("global", "f"), s.admin.OK(http.MethodGet, ofA+"flows/f", nil).Body["shared"]}, []any{flowOf("mine"), true})

	t.Log("New never overwrites")
	s.saveFlow("a", "own", flowOf("own"))
	p.Click("#newFlow")
	p.Write("dialog [name=name]", "own")
	for range 2 {
		p.Submit()
		p.Sees(refusal, "already a flow of that name")
	}
	p.Click("dialog .cancel")
	want(t, "the flow of that name", s.yamlOf("a", "own"), flowOf("own"))

	t.Log("Delete, Share and Run are about the version that was shown")
	p.Go("/workspaces/a/flows/own")
	for _, button := range []string{"#deleteFlow", "#moveFlow", "#runFlow"} {
		p.Click(button)
		s.saveFlow("a", "own", flowOf("after "+button[1:]))
		p.Submit()
		p.Sees(refusal, "since it was shown")
		p.Photograph("stale-" + button[1:])
		p.Click("dialog .cancel")
		p.Sees("#flow", "after "+button[1:])
	}
	want(t, "whether it is shared, and the runs", []any{s.admin.OK(http.MethodGet, ofA+"flows/own", nil).Body["shared"], len(harness.Read[run.Board](s.admin, "/admin/runs").Runs)}, []any{false, 0})

	t.Log("one that was deleted comes back only when asked for")
	p.Click("#editFlow")
	p.Edit(flowOf("revived"))
	s.admin.OK(http.MethodDelete, ofA+"flows/own", nil)
	p.Submit()
	p.Sees("#conflict", "deleted")
	p.Photograph("conflict-deleted")
	want(t, "it is back", s.admin.Get(ofA+"flows/own").Text("yaml"), "")
	p.Confirm()
	want(t, "the flow", s.yamlOf("a", "own"), flowOf("revived"))

	t.Log("a config's conflict ends")
	config := func() string { return s.admin.OK(http.MethodGet, ofA+"config", nil).Text("text") }
	p.Click("#tabConfig")
	p.Click("#editConfig")
	p.Edit("flows: {global: [mine]}")
	s.admin.OK(http.MethodPut, ofA+"config", object{"text": "flows: {global: [theirs]}"})
	p.Submit()
	p.Sees("#theirs", "[theirs]")
	p.Photograph("conflict-config")
	want(t, "the config", config(), "flows: {global: [theirs]}")
	p.Confirm()
	want(t, "the config", config(), "flows: {global: [mine]}")
	p.Click("#removeConfig")
	s.admin.OK(http.MethodPut, ofA+"config", object{"text": "flows: {global: [later]}"})
	p.Submit()
	p.Sees(refusal, "since it was shown")
	p.Photograph("remove-config")
	want(t, "the config", config(), "flows: {global: [later]}")

	t.Log("a flow that it hides says so")
	p.Go("/workspaces/a/flows/f")
	p.Sees("#flowlist .hiddenFlow", "hidden by the config")
	p.Sees(".split .empty", "The config hides f")
	p.Photograph("hidden-flow")
}

func TestConflictsOverSchedulesSecretsAndSettings(t *testing.T) {
	s := newScene(t, nil)
	s.saveFlow("a", "f", whoFlow)
	nightly := func(when string) {
		s.admin.OK(http.MethodPut, ofA+"schedules/nightly", object{"flow": "f", "when": when})
	}
	stored := func() []string {
		now := harness.Read[schedule.Schedule](s.admin, ofA+"schedules/nightly")
		return []string{now.When, string(now.Params["who"])}
	}
	nightly("0 8 * * *")
	p := s.page()

	t.Log("a schedule takes my change, and keeps theirs")
	p.Go("/schedules")
	p.Click(".schedule .edit")
	p.Write("[name=param-who]", "mine")
	nightly("30 9 * * *")
	p.Submit()
	p.Sees("#theirs", "Every day at 09:30")
	p.Photograph("conflict-schedule")
	want(t, "the schedule", stored(), []string{"30 9 * * *", ""})
	p.Confirm()
	want(t, "the schedule", stored(), []string{"30 9 * * *", `"mine"`})

	p.Click("#newSchedule")
	p.Write("[name=workspace]", "a")
	p.Write("[name=name]", "nightly")
	p.Sees("[name=flow]", "f")
	p.Write("[name=flow]", "f")
	p.Submit()
	p.Sees(refusal, "already a schedule of that name")
	p.Click("dialog .cancel")
	want(t, "the schedule", stored(), []string{"30 9 * * *", `"mine"`})

	p.Click(".schedule .delete")
	nightly("0 10 * * *")
	p.Sees(".schedule .words", "10:00")
	p.Submit()
	p.Sees(refusal, "since it was shown")
	want(t, "the schedule", stored(), []string{"0 10 * * *", ""})

	t.Log("a secret gets back no origin that they removed, and loses no key that they added")
	s.SetSecret(t, "shop", map[string]string{"password": "the shop's value"}, "https://one.example", "https://two.example")
	shop := func() []any {
		now := harness.Read[admin.Secrets](s.admin, "/admin/secrets").Secrets[0]
		return []any{now.Description, strings.Join(now.AllowedURLs, " "), strings.Join(now.Keys, " ")}
	}
	p.Go("/secrets")
	p.Click(".secret .edit")
	p.Write("dialog [name=description]", "mine")
	p.Write("dialog [name=origins]", "https://TWO.example:443/login https://one.example")
	p.Stays("!one('dialog .value').required")
	p.Write("dialog .value", "a rotated value")
	s.admin.OK(http.MethodPut, "/admin/secrets/shop", object{"allowed_urls": []string{"https://one.example"}, "keys": object{"user": "someone else"}})
	p.Submit()
	p.Sees("#theirs", "password, user")
	p.Holds("dialog .value", "a rotated value")
	p.Photograph("conflict-secret")
	want(t, "the secret", shop(), []any{"", "https://one.example", "password user"})
	p.Confirm()
	want(t, "the secret", shop(), []any{"mine", "https://one.example", "password user"})

	p.Click("#newSecret")
	p.Write("dialog [name=name]", "shop")
	p.Write("dialog [name=origins]", "https://three.example")
	p.Write("dialog .value", "another value")
	p.Submit()
	p.Sees(refusal, "already a secret of that name")
	p.Click("dialog .cancel")

	p.Click(".secret .delete")
	s.admin.OK(http.MethodPut, "/admin/secrets/shop", object{"description": "theirs"})
	p.Submit()
	p.Sees(refusal, "since it was shown")
	p.Click("dialog .cancel")
	want(t, "the secret", shop(), []any{"theirs", "https://one.example", "password user"})

	p.Sees(".secret", "theirs")
	p.Click(".secret .edit")
	p.Write("dialog [name=description]", "revived")
	s.admin.OK(http.MethodDelete, "/admin/secrets/shop", nil)
	p.Submit()
	p.Sees("#conflict", "deleted")
	p.Counts("dialog .value:required", 2)
	want(t, "secrets", len(harness.Read[admin.Secrets](s.admin, "/admin/secrets").Secrets), 0)

	t.Log("a setting")
	width := func(value string) {
		s.admin.OK(http.MethodPut, "/admin/settings/session.width", object{"value": value})
	}
	p.Go("/settings?q=session.width")
	p.Click(".setting .edit")
	p.Write("dialog [name=value]", "777")
	width("888")
	p.Submit()
	p.Reads("#theirs, .setting .value", "888|888")
	p.Photograph("conflict-setting")
	p.Confirm()
	p.Reads(".setting .value", "777")
	p.Click(".setting .reset")
	p.Photograph("reset")
	width("999")
	p.Submit()
	p.Sees(refusal, "since it was shown")
	p.Reload()
	p.Reads(".setting .value", "999")
}

func TestSchedulesThatWouldBreakAreNamedFirst(t *testing.T) {
	s := newScene(t, nil)
	s.saveFlow("a", "f", whoFlow)
	s.saveFlow("global", "g", whoFlow)
	put := func(route, flow string) {
		s.admin.OK(http.MethodPut, route, object{"flow": flow, "when": "@daily", "params": object{"who": "clock"}})
	}
	put(ofA+"schedules/own", "f")
	put(ofA+"schedules/shared", "g")
	p := s.page()

	t.Log("a parameter is renamed, and one more schedule comes before the answer")
	p.Go("/workspaces/a/flows/f")
	p.Click("#editFlow")
	renamed := strings.Replace(whoFlow, "who", "whom", 1)
	p.Edit(renamed)
	p.Submit()
	p.Sees("#breaks", "a/own")
	p.Photograph("breaks")
	put(ofA+"schedules/later", "f")
	p.Submit()
	p.Sees("#breaks", "a/later")
	want(t, "the flow", s.yamlOf("a", "f"), whoFlow)
	p.Confirm()
	want(t, "the flow", s.yamlOf("a", "f"), renamed)

	t.Log("a config hides one")
	p.Click("#tabConfig")
	p.Click("#editConfig")
	p.Edit("flows: {global: []}")
	p.Submit()
	p.Sees("#breaks", "a/shared")
	p.Click("dialog .cancel")
	want(t, "the config", s.admin.OK(http.MethodGet, ofA+"config", nil).Text("text"), "")

	t.Log("it is unshared, or deleted")
	p.Go("/workspaces/b/flows/g")
	p.Click("#moveFlow")
	p.Submit()
	p.Sees("#breaks", "a/shared")
	p.Click("dialog .cancel")
	p.Click("#deleteFlow")
	p.Sees("#users", "a/shared")
	p.Photograph("delete-flow")
	s.admin.OK(http.MethodGet, ofGlobal+"flows/g", nil)
	p.Confirm()
	want(t, "the shared flow", s.admin.Get(ofGlobal+"flows/g").Text("yaml"), "")
}
