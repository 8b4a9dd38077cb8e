package site_test

import (
	"net/http"
	"strings"
	"testing"

	"selenium-flow/shared/flows/schedule"
	"selenium-flow/tests/harness"
)

func TestADialogSaysWhatGoes(t *testing.T) {
	s := newScene(t, nil)
	c := s.agent("a")
	s.download(c, "report.csv")
	s.download(c, "other.csv")
	p := s.page()
	says := func(name, button string, texts ...string) {
		t.Helper()
		p.Click(button)
		for _, text := range texts {
			p.Sees("dialog", text)
		}
		p.Photograph("goes-" + name)
	}
	cancel := func() { p.Click("dialog .cancel") }
	upload := func(name, text string) {
		p.Browser.Act("upload", object{"selector": object{"css": "#upload"}, "text": text, "filename": name})
	}

	t.Log("a file of the same name and size is no kept copy")
	p.Go("/workspaces/a/files")
	p.Counts("#downloads .file", 2)
	size := int(c.OK(http.MethodGet, "/files/downloads/report.csv", nil).Body["size"].(float64))
	upload("report.csv", strings.Repeat("#", size))
	p.Reads("#kept .file .name", "report.csv")
	says("clear", "#downloads .clear", "report.csv")
	p.Counts("dialog .names .pill", 0)
	cancel()
	says("archive", "#archive", "unsaved sign-ins go", "report.csv", "other.csv", "127.0.0.1")
	p.Audit("light")
	cancel()

	t.Log("Keep says what became of the earlier file, and then there is a copy")
	p.Do("hover", "#downloads .file:has([title='report.csv'])")
	p.Click("[aria-label='Keep report.csv']")
	p.Sees("#toasts", "The earlier file of that name is now report (1).csv")
	p.Photograph("kept")
	link := c.OK(http.MethodGet, "/files/files/report (1).csv", nil).Text("url")
	want(t, "the earlier file", string(harness.Fetch(t, http.MethodGet, link, nil, nil).Raw), strings.Repeat("#", size))
	p.Until("!one('#downloads .keep[aria-disabled]') && !one('#downloads .clear').disabled")
	says("clear-kept", "#downloads .clear")
	p.Reads("dialog .names li:has(.pill)", "report.csv has a kept copy")
	cancel()
	says("end", "#endBrowser", "other.csv")
	p.Stays("!text('#losses').includes('report.csv')")
	cancel()

	t.Log("an upload replaces nothing, and Delete spares a newer file that has taken the name")
	upload("other.csv", "first")
	p.Counts("#kept .file", 3)
	upload("other.csv", "second")
	p.Counts("#kept .file", 4)
	p.Do("hover", "#kept .file:has([title='other.csv'])")
	says("file", "[aria-label='Delete other.csv']", "for good")
	s.admin.OK(http.MethodPost, ofA+"files/downloads/other.csv/keep", nil)
	p.Submit()
	p.Sees(refusal, "a newer file")
	cancel()
	want(t, "kept files", len(listed(c, "/files")), 5)

	c.Act("script", object{"script": "document.cookie = 'id=1'"})
	c.Act("save-site-data", nil)
	s.admin.OK(http.MethodPut, "/admin/settings/webhooks.allow_hosts", object{"value": "hooks.example.com"})
	s.saveFlow("a", "f", "steps: [{tool: write, args: {selector: {css: input}, secret: {name: shop, key: password}}}]")
	s.SetSecret(t, "shop", map[string]string{"password": "the shop's value"}, "https://example.com")
	key := s.Key(t, object{"name": "invoices", "workspaces": "a", "secrets": []string{"shop"}})
	s.admin.OK(http.MethodPut, ofA+"schedules/nightly", object{"flow": "f", "when": "@daily", "site_data": true, "webhook": "https://hooks.example.com/hook"})
	p.Go("/workspaces/a/site-data/127.0.0.1")
	says("forget", "#forgetSite", "deleted for good", "signed out")
	c.Act("save-site-data", nil)
	p.Submit()
	p.Sees(refusal, "Nothing was done")
	cancel()
	s.admin.Do(http.MethodDelete, ofA+"site-data", object{"revision": "1"}).Refused(t, http.StatusConflict, "saved again")
	c.OK(http.MethodGet, "/site-data/127.0.0.1", nil)
	p.Go("/schedules")
	says("schedule", ".schedule .delete", "copy of the sign-ins goes", "webhook's key goes")
	p.Go("/secrets")
	says("secret", ".secret .delete", "a / f", "invoices")
	s.client("a").With("Authorization", key).OK(http.MethodPut, "/flows/theirs", object{"yaml": flowOf("a key's")})
	p.Go("/workspaces/a/flows/theirs")
	p.Sees("#savedBy", "invoices")
	says("share", "#moveFlow", "invoices wrote it")
	p.Go("/keys")
	says("key", ".key .revoke", "20 seconds", "links", "browsers", "schedules")
}

func TestARunSendsWhatWasTypedAndShowsWhatFailed(t *testing.T) {
	s := newScene(t, nil)
	s.saveFlow("a", "f", `parameters:
  properties: {zip: {type: string}, id: {type: integer}, size: {enum: [1, 2]}, note: {type: string, default: none}}
steps:
  - {tool: navigate, args: {url: "`+s.web.URL("/page/${zip}-${id}-${size}-${note}")+`"}}
  - {tool: extract, onError: continue, args: {selector: {css: "#absent"}, wait_timeout: 0}}
  - {tool: navigate, args: {url: "`+s.web.URL("/status/404")+`"}}
`)
	p := s.page()
	p.Go("/workspaces/a/flows/f")
	p.Click("#runFlow")
	p.Write("[name=param-zip]", "02134")
	p.Write("[name=param-size]", "2")
	p.Write("[name=param-id]", "007")
	p.Submit()
	p.Sees(refusal, "no zero in front")
	p.Write("[name=param-id]", "9007199254740993")
	p.Submit()
	p.Reads("#run :is(.state, .failures)", "ok|1 step failed")
	want(t, "visits", s.web.Hits("/page/02134-9007199254740993-2-none"), 1)
	p.Sees("#timeline li:last-child :is(.warning, .hint)", "404")
	p.Photograph("steps-failed")
	p.Press("Escape")
	p.Reads("#done .failures", "1 step failed")
	p.Photograph("steps-failed-board")

	t.Log("an edit of a schedule keeps the digits of a number that it does not touch")
	s.admin.OK(http.MethodPut, ofA+"schedules/nightly", object{"flow": "f", "when": "@daily", "params": object{"id": int64(9007199254740995), "note": "two\nlines"}})
	p.Go("/schedules")
	p.Click(".schedule .edit")
	p.Holds("[name=param-id]", "9007199254740995")
	p.Holds("[name=param-note]", "two\nlines")
	p.Write("[name=param-zip]", "1.10")
	p.Reload()
	p.Click(".schedule .edit")
	p.Holds("[name=param-zip]", "1.10")
	p.Write("[name=param-note]", "one")
	p.Confirm()
	params := harness.Read[schedule.Schedule](s.admin, ofA+"schedules/nightly").Params
	want(t, "the parameters", []any{string(params["id"]), string(params["zip"]), len(params)}, []any{"9007199254740995", `"1.10"`, 3})
	p.Click(".schedule .runNow")
	p.Reads(".schedule .last :is(.state, .failures)", "ok|1 step failed")
	p.Photograph("steps-failed-schedule")
	p.Go("/")
	p.Counts("#workspaces .runs .warn[title='ok (1 step failed)']", 2)
	p.Photograph("steps-failed-workspace")

	app := s.chat("a")
	app.Until("window.show")
	app.Run("await show('run://runs')")
	app.Browser.Act("frame", object{"index": 0})
	app.Reads("#runs .failures", "1 step failed|1 step failed")
	app.Click("#runs .item")
	app.Reads("#run .failures", "1 step failed")
	app.Photograph("steps-failed-app")
}
