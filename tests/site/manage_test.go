package site_test

import (
	"net/http"
	"strings"
	"testing"

	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func TestManagingAWorkspace(t *testing.T) {
	s := newScene(t, nil)
	p := s.page()
	p.Sees("#connect", "mcpServers")
	c := s.client("a")
	c.Open(object{"capture": true, "url": strings.Replace(s.web.URL("/page/first"), "127.0.0.1", "localhost", 1)})
	c.Act("navigate", object{"url": s.web.Page(`<script>document.cookie = "id=1"; fetch("/page/body").then(r => r.text()); setInterval(() => console.log("tick"), 500)</script>`)})
	c.Act("save-site-data", nil)
	p.Reads("#workspaces :is(.pill.name, .state)", "a|open")
	p.Click("#workspaces .pill.name")

	t.Log("a live console grows with no call")
	p.Click("#tabConsole")
	p.Click("#live")
	p.Until("all('#captured li').length > (window.before ??= all('#captured li').length) + 1")
	p.Click("#tabNetwork")
	p.Click("#only-xhr")
	p.Counts("#captured li", 1)
	p.Click("#captured .item")
	p.Click("#readBody")
	p.Sees("#body", "<h1>body</h1>")
	p.Press("Escape")

	t.Log("an upload is kept, and a cleared download is gone")
	p.Click("#tabFiles")
	p.Browser.Act("upload", object{"selector": object{"css": "#upload"}, "text": "a,b", "filename": "prices & more.csv"})
	p.Reads("#kept .file .name", "prices & more.csv")
	link := c.OK(http.MethodGet, "/files/files/prices & more.csv", nil).Text("url")
	want(t, "the upload", string(harness.Fetch(t, http.MethodGet, link, nil, nil).Raw), "a,b")
	s.download(c, "report.csv")
	p.Do("hover", "#downloads .file")
	p.Do("double_click", "#downloads .keep")
	p.Counts("#kept .file", 2)
	want(t, "requests for a double click", len(p.Requests("POST "+ofA+"files/")), 1)
	p.Until("!one('#downloads .keep[aria-disabled]') && !one('#downloads .clear').disabled")
	p.Click("#downloads .clear")
	p.Sees("dialog .names", "has a kept copy")
	p.Confirm()
	want(t, "the downloads", listed(c, "/files/downloads"), []string{})

	p.Click("#tabHistory")
	p.Click("#clearHistory")
	p.Confirm()
	p.Reads("#history strong, #tabHistory .count", "1|127.0.0.1")
	p.Click("#history a:has(.pill)")
	p.Click("#forgetSite")
	p.Confirm()
	p.Reads("#tabSiteData .count", "0")
	c.Get("/site-data/127.0.0.1").Refused(t, http.StatusBadRequest, "Nothing is saved")

	p.Click("#tabConfig")
	p.Click("#editConfig")
	p.Edit("flows:\n  globl: []\n")
	p.Submit()
	p.Sees("dialog [role=alert]", "line 2")
	p.Edit("flows:\n  global: []\n")
	p.Confirm()
	p.Sees("#config", "no shared flow")
	p.Click("#removeConfig")
	p.Confirm()
	p.Sees("#config", "every shared flow")

	id := *harness.Read[admin.Row](s.admin, ofA+"session").SessionID
	p.Click("#tabSession")
	p.Click("#endBrowser")
	p.Confirm()
	p.Sees("#gridCard", "by an operator")
	p.Reads("#announced", "a is idle")
	s.Grid.Do(t, http.MethodGet, "/session/"+id+"/url", nil).Want(t, http.StatusNotFound)

	p.Click("#archive")
	p.Confirm()
	p.Go("/")
	p.Sees("main", "Every workspace is archived")
	p.Click("#archived")
	p.Click("#workspaces .pill.name")
	p.Click("#restore")
	p.Until("one('#archive')")
	p.Go("/")
	p.Reads("#workspaces .pill.name", "a")
}

func TestWritingRunningAndSchedulingAFlow(t *testing.T) {
	s := newScene(t, nil)
	c, p := s.client("a"), s.page()
	p.Go("/workspaces/a/flows")
	p.Click("#newFlow")
	p.Write("dialog [name=name]", "greet")
	p.Edit(`parameters:
  properties: {who: {type: string}, times: {type: integer, default: 1}}
  required: [who]
steps:
  - {tool: navigate, args: {url: "` + s.web.URL("/page/${who}-${times}") + `"}}
  - {tool: assert, args: {script: "return (await fetch('/open')).ok", wait_timeout: 100}}
`)
	p.Confirm()
	p.Click("#runFlow")
	p.Write("[name=param-who]", "ada")
	p.Write("[name=param-times]", "3")
	p.Do("double_click", "dialog button[type=submit]")
	p.Sees("#timeline", "under way")
	p.Counts("#running .run", 1)
	p.Click("#cancelRun")
	p.Confirm()
	p.Reads("#run .state, #done .state", "cancelled|cancelled")

	s.web.Handle("/open", func(http.ResponseWriter, *http.Request) {})
	p.Do("double_click", "#runAgain")
	p.Reads("#done .state", "ok|cancelled")
	want(t, "visits and runs", []int{s.web.Hits("/page/ada-3"), len(harness.Read[run.Board](s.admin, "/admin/runs").Runs)}, []int{2, 2})
	p.Go("/")
	p.Sees("#activity figure:first-child strong", "2")

	p.Go("/schedules")
	p.Click("#newSchedule")
	p.Write("[name=workspace]", "a")
	p.Write("[name=name]", "weekly")
	p.Sees("[name=flow]", "greet")
	p.Write("[name=flow]", "greet")
	p.Write("[name=param-who]", "clock")
	p.Write("[name=repeat]", "Weekly")
	p.Click(".days [value=THU]")
	p.Write("[name=time]", "17:45")
	p.Write("[name=timezone]", "Asia/Tokyo")
	p.Sees("#inWords", "Monday and Thursday")
	p.Confirm()
	p.Sees(".schedule .next", "8:45")
	p.Click(".schedule .runNow")
	p.Reads(".schedule .last .state", "ok")
	p.Click(".schedule .pause")
	p.Sees(".schedule", "paused")
	saved := harness.Read[schedule.Schedule](c, "/schedules/weekly")
	want(t, "the schedule", []any{saved.When, saved.Timezone, len(saved.Next), s.web.Hits("/page/clock-1")}, []any{"45 17 * * MON,THU", "Asia/Tokyo", 0, 1})
	p.Click(".schedule .edit")
	p.Write("[name=param-who]", "edited")
	p.Confirm()
	p.Click(".schedule .pause")
	p.Sees(".schedule .next", "8:45")
	p.Click(".schedule .delete")
	p.Confirm()
	c.Get("/schedules/weekly").Want(t, http.StatusNotFound)

	p.Go("/workspaces/a/flows/greet")
	p.Click("#moveFlow")
	p.Confirm()
	p.Until("one('#flowlist [aria-label=Shared]')")
	s.client("b").OK(http.MethodGet, "/flows/greet", nil)
}

func TestChangingSecretsAndSettings(t *testing.T) {
	s := newScene(t, nil)
	p := s.page()
	p.Go("/settings?q=session.width")
	p.Click(".setting .edit")
	p.Write("dialog [name=value]", "wide")
	p.Submit()
	p.Sees("dialog [role=alert]", "Bad value for session.width")
	p.Write("dialog [name=value]", "777")
	p.Confirm()
	p.Reads(".setting :is(.value, .source)", "777|site")
	c := s.client("a")
	c.Open(object{"url": s.web.URL("/signin")})
	want(t, "the window", c.Act("script", object{"script": "return outerWidth"}).Body["result"], 777.0)
	p.Click(".setting .reset")
	p.Sees("dialog pre", "777")
	p.Confirm()
	p.Reads(".setting :is(.value, .source)", "the browser's own|default")

	p.Go("/secrets")
	p.Click("#newSecret")
	p.Write("dialog [name=name]", "shop")
	p.Write("dialog [name=origins]", s.web.URL(""))
	p.Write("dialog .value", "an outdated password")
	p.Confirm()
	p.Click(".secret .edit")
	want(t, "the form's value", p.Run("return one('dialog .value').value"), "")
	p.Write("dialog .value", fixture.Password)
	p.Confirm()
	c.Act("write", object{"selector": object{"css": "[name=password]"}, "secret": object{"name": "shop", "key": "password"}, "submit": true})
	want(t, "sign-ins", len(s.web.SignedIn()), 1)
	if listing := string(s.admin.OK(http.MethodGet, "/admin/secrets", nil).Raw); strings.Contains(listing+s.Log.String(), "horse") {
		t.Error("the value came back")
	}
}
