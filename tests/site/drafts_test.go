package site_test

import (
	"net/http"
	"strings"
	"testing"

	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/operator"
)

const (
	inStorage = "return JSON.stringify([sessionStorage, localStorage]).includes(%s)"
	// warns asks the page's listeners, since a driven browser shows no such question.
	warns = "return !dispatchEvent(new Event('beforeunload', {cancelable: true}))"

	whoFlow = "parameters: {properties: {who: {type: string, default: ada}}}\nsteps:\n  - tool: screenshot\n"
)

func TestEveryEditorKeepsItsDraft(t *testing.T) {
	s := newScene(t, nil)
	s.saveFlow("a", "f", whoFlow)
	s.saveFlow("a", "other", flowOf("other"))
	s.admin.OK(http.MethodPut, ofA+"schedules/nightly", object{"flow": "f", "when": "@daily"})
	s.SetSecret(t, "shop", map[string]string{"password": "the shop's value"}, "https://example.com")
	p := s.page()

	editors := []struct{ name, route, open, field, text string }{
		{"flow", "/workspaces/a/flows/f", "#editFlow", "", flowOf("drafted")},
		{"new-flow", "/workspaces/a/flows", "#newFlow", "[name=name]", "only-a-name"},
		{"run", "/workspaces/a/flows/f", "#runFlow", "[name=param-who]", "grace"},
		{"config", "/workspaces/a/config", "#editConfig", "", "flows: {global: [drafted]}"},
		{"schedule", "/schedules", ".schedule .edit", "[name=param-who]", "clock"},
		{"new-schedule", "/schedules", "#newSchedule", "[name=name]", "weekly"},
		{"secret", "/secrets", ".secret .edit", "[name=description]", "for the shop"},
		{"key", "/keys", "#newKey", "[name=workspaces]", "billing-*"},
		{"setting", "/settings?q=session.width", ".setting .edit", "[name=value]", "777"},
	}
	reopen := func(i int) {
		t.Helper()
		e := editors[i]
		p.Go(e.route)
		p.Click(e.open)
		p.Sees("#restored", "Draft restored")
		if e.field == "" {
			p.Shows(e.text)
		} else {
			p.Holds("dialog "+e.field, e.text)
		}
	}

	t.Log("through Esc, a click outside and Back")
	for _, e := range editors {
		p.Go("/audit")
		p.Go(e.route)
		p.Click(e.open)
		if e.field == "" {
			p.Edit(e.text)
		} else {
			p.Write("dialog "+e.field, e.text)
		}
		p.Counts("#restored", 0)
		p.Press("Escape")
		p.ClickOutside()
		p.Sees("dialog [role=alert]", "This has changes")
		p.Back()
		p.Counts("dialog", 0)
	}

	t.Log("through a sign-in that lapses, and a reload")
	p.Fail("GET /admin/keys", http.StatusUnauthorized)
	p.Go("/keys")
	p.Sees("#loginForm", "no longer takes your token")
	p.Fail("GET /admin/keys", 0)
	p.SignIn().Reload()
	for i, e := range editors {
		reopen(i)
		p.Photograph("draft-" + e.name)
		p.Go("/audit")
	}

	t.Log("it is of that thing only, and a push leaves it alone")
	p.Go("/workspaces/a/flows/other")
	p.Counts(".draft", 2)
	p.Photograph("drafts")
	p.Audit("light")
	p.Click("#editFlow")
	p.Shows(flowOf("other"))
	p.Click("dialog .cancel")
	reopen(0)
	s.saveFlow("a", "f", "# theirs\n"+whoFlow)
	s.saveFlow("a", "pushed", flowOf("pushed"))
	p.Sees("#flowlist", "pushed")
	p.Shows(flowOf("drafted"))

	t.Log("it remembers the version that it started from")
	p.Reload()
	reopen(0)
	p.Submit()
	p.Sees("#theirs", "# theirs")
	want(t, "the flow", s.yamlOf("a", "f"), "# theirs\n"+whoFlow)

	t.Log("it outlasts its thing, and goes on a save")
	p.Go("/audit")
	s.admin.OK(http.MethodDelete, ofA+"schedules/nightly", nil)
	p.Go("/schedules")
	p.Click(".draft .resume[aria-label$=nightly]")
	p.Holds("[name=param-who]", "clock")
	p.Submit()
	p.Sees("#conflict", "deleted")
	s.admin.Get(ofA+"schedules/nightly").Want(t, http.StatusNotFound)
	p.Confirm()
	want(t, "the parameter", string(harness.Read[schedule.Schedule](s.admin, ofA+"schedules/nightly").Params["who"]), `"clock"`)
	p.Counts(".draft", 1)

	t.Log("it goes on Discard and on Cancel")
	p.Click(".draft .discard")
	p.Counts(".draft", 0)
	reopen(3)
	p.Click("#restored .discard")
	p.Until("editor()?.textContent.includes('billing, stable')")
	p.Go("/audit")
	reopen(7)
	p.Click("dialog .cancel")
	for _, text := range []string{"weekly", "[drafted]", "billing-*"} {
		want(t, text+" is stored", p.Run(inStorage, text), "false")
	}

	t.Log("a secret's value stays in memory alone")
	want(t, "a warning with nothing at stake", p.Run(warns), "false")
	reopen(6)
	p.Write("dialog .value", "a new, typed value")
	p.Go("/audit")
	reopen(6)
	p.Holds("dialog .value", "a new, typed value")
	p.Run("dispatchEvent(new Event('pagehide'))")
	want(t, "the value is stored, and the page warns", []string{p.Run(inStorage, "typed value"), p.Run(warns)}, []string{"false", "true"})
	p.Run("dispatchEvent(new Event('pageshow'))")
	p.Click("dialog .cancel")
	want(t, "a warning and a draft after Cancel", []string{p.Run(warns), p.Run(inStorage, "for the shop")}, []string{"false", "false"})

	t.Log("a tab that closes leaves its drafts to the next, beside another tab's, and Sign out clears them")
	p.Run(`const key = Object.keys(sessionStorage).find((key) => key.endsWith("session.width")), mine = sessionStorage[key];
		sessionStorage[key] = mine.replace('"777"', '"from another tab"');
		dispatchEvent(new Event("pagehide"));
		await pause(20);
		sessionStorage[key] = mine`)
	p.Run("dispatchEvent(new Event('pagehide')); for (const key of Object.keys(sessionStorage)) if (key !== 'sf-token') delete sessionStorage[key]")
	p.Reload()
	reopen(8)
	want(t, "the other tab's draft is stored", p.Run(inStorage, "from another tab"), "true")
	p.Go("/audit")
	p.Click("#signOut")
	p.Sees("dialog", "the setting session.width")
	p.Photograph("sign-out")
	p.Submit()
	p.Until("one('#token')")
	want(t, "drafts after signing out", p.Run(inStorage, "sf-draft"), "false")
}

func TestTabIndentsInAnEditor(t *testing.T) {
	s := newScene(t, nil)
	s.saveFlow("a", "f", flowOf("first"))
	p := s.page()
	p.Go("/workspaces/a/flows/f")
	p.Click("#editFlow")
	p.Edit("a: 1\nb: 2")
	p.Press("Tab", "Space")
	p.Shows("a: 1\n  b: 2 ")
	p.Press("Control+A", "Tab")
	p.Shows("  a: 1\n    b: 2 ")
	p.Press("Control+Z")
	p.Shows("a: 1\n  b: 2 ")
	p.Press("Shift+Tab")
	p.Shows("a: 1\nb: 2 ")

	t.Log("Esc, then Tab, leaves it, even with nothing changed, and Tab indents again on return")
	p.Edit(flowOf("first"))
	p.Press("Escape", "Tab")
	p.Until("one('dialog[open]') && document.activeElement.matches('dialog button')")
	p.Shows(flowOf("first"))
	p.Press("Shift+Tab")
	p.Until("editor().getRootNode().activeElement || editor().focus()")
	p.Press("Tab")
	p.Shows(flowOf("first") + "  ")
}

func TestWhatIsShownOnceStaysUntilDismissed(t *testing.T) {
	s := newScene(t, nil)
	s.admin.OK(http.MethodPut, "/admin/settings/webhooks.allow_hosts", object{"value": "hooks.example.com"})
	s.saveFlow("a", "f", whoFlow)
	s.admin.OK(http.MethodPut, ofA+"schedules/nightly", object{"flow": "f", "when": "@daily"})
	p := s.page()
	survives := func(late *operator.Hold, css string) string {
		t.Helper()
		p.Submit()
		late.Await()
		p.Click("dialog .cancel")
		p.Back()
		late.Release()
		p.Until("one(%s)", css)
		p.Press("Escape", "Escape")
		p.ClickOutside()
		p.Run("one('dialog').close()")
		p.Go("/grid")
		p.Until("one('dialog[open] ' + %s)", css)
		p.Photograph("once-" + css[1:])
		p.Audit("light")
		shown := p.Run("return text(%s)", css)
		want(t, "a warning, and storage", []string{p.Run(warns), p.Run(inStorage, shown)}, []string{"true", "false"})
		p.Click("dialog .done")
		p.Counts("dialog", 0)
		want(t, "a warning afterwards, and a draft", []string{p.Run(warns), p.Run(inStorage, "sf-draft")}, []string{"false", "false"})
		return shown
	}

	p.Go("/keys")
	p.Click("#newKey")
	p.Write("[name=name]", "bot")
	p.Write("[name=workspaces]", "a")
	key := survives(p.Hold("POST /admin/keys", 1), "#madeKey")
	s.client("a").With("Authorization", "Bearer "+key).OK(http.MethodGet, "/flows", nil)
	want(t, "keys", len(harness.Read[admin.Keys](s.admin, "/admin/keys").Keys), 1)

	p.Go("/schedules")
	p.Click(".schedule .edit")
	p.Holds("[name=param-who]", "")
	p.Write("[name=webhook]", "https://hooks.example.com/hook")
	secret := survives(p.Hold("PUT "+ofA+"schedules/nightly", 1), "#webhookSecret")
	again := s.admin.OK(http.MethodPut, ofA+"schedules/nightly", object{"flow": "f", "when": "@daily", "webhook": "https://hooks.example.com/hook"})
	if !strings.HasPrefix(secret, "whsec_") || again.Text("webhook_secret") != secret {
		t.Errorf("the page showed %q, and the schedule has %q", secret, again.Text("webhook_secret"))
	}

	t.Log("a draft stores no saved webhook's address, and its save keeps that")
	p.Go("/schedules")
	p.Click(".schedule .edit")
	p.Holds("[name=webhook]", "https://hooks.example.com/hook")
	p.Write("[name=param-who]", "clock")
	want(t, "the draft and the address are stored", []string{p.Run(inStorage, "clock"), p.Run(inStorage, "com/hook")}, []string{"true", "false"})
	p.Reload()
	p.Click(".schedule .edit")
	p.Holds("[name=param-who]", "clock")
	p.Confirm()
	saved := harness.Read[schedule.Schedule](s.admin, ofA+"schedules/nightly")
	want(t, "the schedule, and a draft", []string{saved.Webhook, string(saved.Params["who"]), p.Run(inStorage, "sf-draft")}, []string{"https://hooks.example.com/hook", `"clock"`, "false"})
}
