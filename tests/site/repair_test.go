package site_test

import (
	"net/http"
	"strings"
	"testing"

	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/harness"
)

func TestARunIsHealedDismissedAndRunAgain(t *testing.T) {
	s := newScene(t, nil)
	c := s.agent("shop")
	flow := `# Checked by Ada.
steps:
  - tool: interact   # The way in.
    args: {url: "` + s.web.URL("/signin") + `", action: hover, selector: {css: "#sign-in"}, wait_timeout: 0}
    was: {css: "#sign-in", role: button, name: Sign in, origin: "` + s.web.URL("") + `"}
  - {tool: extract, args: {selector: {css: "#gone"}, wait_timeout: 0}}
`
	s.saveFlow("shop", "look", flow)
	var failed run.Report
	c.Post("/flows/look/runs", nil).Decode(t, &failed)
	p := s.page()
	p.Go("/runs/shop/" + failed.Run)
	p.Click(".healed .accept")
	p.Sees(".healed", "Saved in the flow")
	want(t, "the flow", s.yamlOf("shop", "look"), strings.Replace(flow, `selector: {css: "#sign-in"}`, `selector: {role: "button", name: "Sign in"}`, 1))
	p.Sees("#timeline .notice.bad", "#gone")
	if told := p.Run("return text('#timeline .notice, #attention .error')"); strings.Contains(told, "outline") || strings.Contains(told, "wait_timeout") || !strings.Contains(failed.Error, "outline") {
		t.Errorf("an agent is told %q, and a person %q", failed.Error, told)
	}

	p.Counts("#attention .run", 1)
	p.Click("#dismissRun")
	p.Counts("#attention .run", 0)
	p.Reload()
	p.Sees("#done .run", "dismissed")
	p.Counts("#attention .run", 0)

	s.saveFlow("shop", "look", "parameters:\n  properties: {day: {type: string}, size: {type: integer, default: 3}}\n  required: [day, size]\nsteps:\n  - {tool: navigate, args: {url: '"+s.web.URL("/page/${day}-${size}")+"'}}\n")
	p.Click("#runAgain")
	p.Write("[name=param-day]", "monday")
	p.Submit()
	p.Reads("#runParams dd", "monday|3")
}

func TestASchedulesSuccessClearsItsFailures(t *testing.T) {
	s := newScene(t, nil)
	const route = "/admin/workspaces/shop/schedules/nightly"
	waiting := func() int {
		return len(harness.Read[run.Board](s.admin, "/admin/runs?status=failed&workspace=shop").Runs)
	}
	s.saveFlow("shop", "look", "parameters: {properties: {note: {type: string}}}\nsteps:\n  - {tool: extract, args: {selector: {css: '#gone'}, wait_timeout: 0}}\n")
	s.admin.OK(http.MethodPut, route, object{"flow": "look", "when": "rate(2 hours)", "enabled": false})
	s.admin.Post(route+"/runs", nil)
	s.SetSecret(t, "pin", map[string]string{"password": "plum-7-orchard"}, s.web.URL(""))
	id := s.admin.Post("/admin/workspaces/shop/flows/look/runs", object{"params": object{"note": "plum-7-orchard"}}).Text("run")
	harness.Eventually(t, "both failures", func() bool { return waiting() == 2 })
	for _, cards := range []string{"/admin/runs?workspace=shop", "/admin/workspaces/shop/runs/" + id + "/card", "/admin/workspaces/shop/runs/" + id} {
		want(t, cards+" hides a secret in a parameter", strings.Contains(string(s.admin.OK(http.MethodGet, cards, nil).Raw), `"note":"[secret:pin/password]"`), true)
	}
	s.saveFlow("other", "look", "parameters: {properties: {note: {type: string}}}\nsteps: [{tool: read_page}]\n")
	const noted = "/admin/workspaces/other/schedules/noted"
	s.admin.OK(http.MethodPut, noted, object{"flow": "look", "when": "@yearly", "params": object{"note": "plum-7-orchard"}})
	for _, read := range []string{noted, "/admin/schedules"} {
		harness.Eventually(t, read+" to hide it in the list, and not from the editor", func() bool {
			text := string(s.admin.Get(read).Raw)
			return strings.Contains(text, `"shown_params":{"note":"[secret:pin/password]"}`) && strings.Contains(text, `"params":{"note":"plum-7-orchard"}`)
		})
	}
	s.saveFlow("shop", "look", flowOf("mended"))
	s.admin.Post(route+"/runs", nil)
	harness.Eventually(t, "the schedule's failure to go", func() bool { return waiting() < 2 })
	left := harness.Read[run.Board](s.admin, "/admin/runs?status=failed&workspace=shop").Runs
	if len(left) != 1 || left[0].Schedule != "" {
		t.Errorf("these still need attention: %+v", left)
	}
}

func TestTheEditorHelpsAndProfilesAreManaged(t *testing.T) {
	s := newScene(t, nil)
	p := s.page()
	p.Go("/workspaces/global/flows")
	p.Click("#newFlow")
	p.Write("[name=name]", "shared")
	offers := func(text, option string) {
		t.Helper()
		p.Edit(text)
		p.Until(`(editor().dispatchEvent(new KeyboardEvent("keydown", {key: " ", code: "Space", ctrlKey: true, bubbles: true})), await pause(200),
			[...one(".editor").shadowRoot.querySelectorAll(".cm-completionLabel")].some((label) => label.textContent === %s))`, option)
	}
	offers("steps:\n  - tool: extract_r", "extract_rows")
	offers("steps:\n  - tool: interact\n    args: {selector: {css: 'a, b'}, action: dou", "double_click")
	offers("steps:\n  - tool: write\n    args:\n      selector:\n        lab", "label")
	p.Photograph("completion")
	p.Edit("steps:\n  - tool: screenshot\ntags: [a]\n")
	p.Write("#insertStep", "Press a key")
	p.Shows("steps:\n  - tool: screenshot\n  - tool: press_key\n    args: {key: \"Enter\"}\ntags: [a]\n")
	p.Run(`for (const {value} of [...one("#insertStep").options].slice(1, -1)) { one("#insertStep").value = value; one("#insertStep").dispatchEvent(new Event("change", {bubbles: true})) }`)
	p.Confirm()
	p.Click("#runFlow")
	p.Until("one('[name=workspace]')")
	p.Press("Escape")

	p.Go("/profiles")
	for _, again := range []bool{false, true} {
		p.Click("#importProfile")
		p.Run(`const chosen = new DataTransfer(); chosen.items.add(new File(["shop.example.com\tFALSE\t/\tTRUE\t4102488000\tsid\tcookie-value\n"], "cookies.txt"));
			one("[name=file]").files = chosen.files; one("[name=file]").dispatchEvent(new Event("change", {bubbles: true}))`)
		if p.Write("[name=name]", "shop"); again {
			p.Submit()
			p.Sees("dialog [role=alert]", "already a profile")
			p.Click("[name=replace]")
		}
		p.Confirm()
	}
	p.Click("#profiles .item")
	p.Sees("#profile tbody", "2100")
	want(t, "a value in the answer", strings.Contains(string(s.admin.OK(http.MethodGet, "/admin/profiles/shop", nil).Raw), "cookie-value"), false)
	p.Click("#deleteProfile")
	p.Confirm()
	p.Sees("main", "No profiles yet")
}
