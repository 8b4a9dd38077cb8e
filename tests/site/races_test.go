package site_test

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"selenium-flow/local/emulator"
	"selenium-flow/shared/api/admin"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/operator"
)

const (
	ofA = "/admin/workspaces/a/"
	ofB = "/admin/workspaces/b/"

	shots = "#screenshots .file .name"
)

func TestRacesAmongFlows(t *testing.T) {
	s := newScene(t, nil)
	s.saveFlow("a", "same", flowOf("of a"))
	s.saveFlow("b", "same", flowOf("of b"))
	p := s.page()

	t.Log("a deep link opens the flow of its own workspace")
	late := p.Hold("GET "+ofA+"flows/same", 1)
	p.Go("/workspaces/a/flows/same")
	late.Await()
	p.Go("/workspaces/b/flows/same")
	p.Sees("#flow", "of b")
	late.Release()
	p.Stays("text('#flow').includes('of b')")

	t.Log("an Edit that lands after leaving opens nowhere")
	late = p.Hold("GET "+ofB+"flows/same", 1)
	p.Click("#editFlow")
	late.Await()
	p.Go("/workspaces/a/flows/same")
	p.Sees("#flow", "of a")
	late.Release()
	p.Stays("!one('dialog')")

	t.Log("a late list or flow never replaces a newer one, and the count holds meanwhile")
	list, flow, row := p.Hold("GET "+ofA+"flows", 1), p.Hold("GET "+ofA+"flows/same", 1), p.Hold("GET "+ofA+"session", 1)
	s.saveFlow("a", "same", flowOf("older"))
	list.Await()
	flow.Await()
	row.Await()
	p.Stays("text('#tabFlows .count') === '1'")
	s.saveFlow("a", "same", flowOf("newer"))
	list.Release()
	flow.Release()
	row.Release()
	p.Sees("#flow", "newer")
	p.Sees("#flowlist", "newer")
	p.Stays("!text('main').includes('older')")

	t.Log("nor do late secrets, even one that the operator's own read has overtaken")
	s.SetSecret(t, "first", map[string]string{"password": "the first value"}, "https://example.com")
	p.Go("/secrets")
	p.Reads(".secret h2", "first")
	late = p.Hold("GET /admin/secrets", 1)
	s.SetSecret(t, "second", map[string]string{"password": "the second value"}, "https://example.com")
	late.Await()
	p.Click(".secret .delete")
	p.Confirm()
	p.Reads(".secret h2", "second")
	late.Release()
	p.Stays("text('.secret h2') === 'second'")

	t.Log("names that join to one text stay apart")
	for workspace, name := range map[string]string{"ab": "c", "a": "bc"} {
		s.saveFlow(workspace, name, "steps: [{tool: write, args: {selector: {css: input}, secret: {name: second, key: password}}}]")
		s.admin.OK(http.MethodPut, "/admin/workspaces/"+workspace+"/schedules/"+name, object{"flow": name, "when": "@daily"})
	}
	p.Counts(".uses a", 2)
	p.Go("/schedules")
	p.Reads(".schedule h2", "bc|c")

	t.Log("a dialog that is cancelled while it works closes once, and so not the next one")
	late = p.Hold("DELETE "+ofA+"flows/same", 1)
	p.Go("/workspaces/a/flows/same")
	p.Click("#deleteFlow")
	p.Submit()
	late.Await()
	p.Click("dialog .cancel")
	p.Click("#newFlow")
	late.Release()
	p.Reads("#flowlist .nm", "bc")
	p.Stays("text('dialog[open] h2') === 'New flow'")
}

func TestAListThatOpensJustAfterAChangeCatchesUp(t *testing.T) {
	s := newScene(t, func(o *emulator.Options) { o.IndexLag = 1200 * time.Millisecond })
	p := s.page()
	p.Go("/workspaces/a/flows")
	s.saveFlow("a", "f", flowOf("first"))
	s.admin.OK(http.MethodPut, ofA+"schedules/nightly", object{"flow": "f", "when": "@daily"})
	// Notices come in order, so the schedule's has come and gone once this shows.
	s.saveFlow("a", "g", flowOf("second"))
	p.Sees("#flowlist", "second")
	p.Go("/schedules")
	p.Sees("#schedules", "nightly")
}

func TestRacesAmongFiles(t *testing.T) {
	s := newScene(t, nil)
	a, b := s.agent("a"), s.agent("b")
	shoot(a, "7", "6", "5", "4", "3", "2", "1")
	shoot(b, "mine")
	s.download(a, "a.csv")
	p := s.page()
	p.Go("/workspaces/a/files")
	p.Counts(shots, 7)
	open := func(name string) {
		t.Helper()
		p.Click(".file .open[title='" + name + "']")
		p.Reads(".lightbox .name", name)
	}

	t.Log("the lightbox steps, and stops at the ends")
	open("1.png")
	p.Press("ArrowLeft", "ArrowRight", "ArrowRight")
	p.Reads(".lightbox :is(.name, .position)", "3.png|3 / 7")

	t.Log("Keep moves on in the refreshed list")
	p.Click(".lightbox .keep")
	p.Reads(".lightbox :is(.name, .position)", "4.png|3 / 6")
	p.Press("ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight")
	p.Until("one('.lightbox .next').disabled && text('.lightbox .position') === '6 / 6'")
	p.Press("Escape")

	t.Log("a viewer that is closed during Keep leaves the next one alone")
	late := p.Hold("POST "+ofA+"files/screenshots/1.png/keep", 1)
	open("1.png")
	p.Click(".lightbox .keep")
	late.Await()
	p.Press("Escape")
	open("5.png")
	late.Release()
	p.Sees("#toasts", "Kept 1.png")
	p.Stays("text('.lightbox .name') === '5.png'")
	p.Press("Escape")

	t.Log("Esc closes only the confirm above the lightbox, and arrows do nothing under it")
	open("1.png")
	p.Click(".lightbox .delete")
	p.Press("ArrowRight", "Escape")
	p.Counts("dialog[open]", 1)
	p.Stays("text('.lightbox .name') === '1.png'")
	p.Click(".lightbox .delete")
	p.Confirm()
	p.Reads(".lightbox :is(.name, .position)", "3.png|1 / 1")
	p.Press("Escape")
	want(t, "kept", listed(a, "/files"), []string{"3.png"})

	t.Log("Clear downloads waits out a load, whatever is pushed meanwhile")
	p.Until("!one('#downloads .clear').disabled")
	late = p.Hold("GET "+ofA+"folders/downloads", -1)
	a.Act("navigate", object{"url": s.web.URL("/page/one")})
	late.Await()
	a.Act("navigate", object{"url": s.web.URL("/page/two")})
	p.Sees("#summary", "/page/two")
	p.Stays("one('#downloads .clear').disabled")
	late.Release()
	p.Until("!one('#downloads .clear').disabled")

	t.Log("a fold's attribute, aria-expanded and height agree after quick presses")
	p.Do("double_click", "#screenshots .toggle")
	p.Click("#screenshots .toggle")
	const fold = "[one('#screenshots').dataset.open, one('#screenshots .toggle').ariaExpanded, one('#screenshotsBody').offsetHeight > 0].join() === %s"
	p.Until(fold, "false,false,false")
	p.Click("#screenshots .toggle")
	p.Until(fold, "true,true,true")

	t.Log("a listing that lands after leaving does not stall the next workspace, whose End browser waits for its own row")
	open("2.png")
	late = p.Hold("GET "+ofA+"folders/screenshots", -1)
	row := p.Hold("GET "+ofB+"session", -1)
	p.Click(".lightbox .keep")
	late.Await()
	p.Go("/workspaces/b/files")
	p.Reads(shots, "mine.png")
	late.Release()
	p.Stays("one('#endBrowser').disabled && !one('dialog') && text(%s) === 'mine.png'", shots)
	row.Release()
	p.Until("!one('#endBrowser').disabled && !one('.skeleton')")

	t.Log("a bulk confirm deletes what it listed, where it listed it")
	p.Go("/workspaces/a/files")
	p.Counts(shots, 4)
	p.Click("#screenshots .clear")
	p.Reads("dialog button[type=submit]", "Clear 4 screenshots")
	shoot(a, "unseen")
	late = p.Hold("DELETE "+ofA+"files/screenshots", 1)
	p.Submit()
	late.Await()
	p.Go("/workspaces/b/files")
	late.Release()
	p.Reads(shots, "mine.png")
	want(t, "what is left", [][]string{listed(a, "/files/screenshots"), listed(b, "/files/screenshots")}, [][]string{{"unseen.png"}, {"mine.png"}})

	t.Log("a reaped browser has no downloads to clear")
	s.Grid.Reap(t, *harness.Read[admin.Row](s.admin, ofA+"session").SessionID)
	p.Go("/workspaces/a/files")
	p.Sees("#downloads", "No browser is open")
	p.Until("one('#downloads .clear').disabled && text('#summary .state') === 'idle'")
	p.Click("#tabSession")
	p.Sees("#gridCard", "after lying idle")
}

func TestWithTheGridDownEverythingSaysUnknown(t *testing.T) {
	s, grid := watched(t)
	shoot(s.agent("a"), "before")
	up := grid.Down()
	defer up()
	p := s.page()
	p.Reads("#workspaces .state", "unknown")
	p.Click("#workspaces .pill.name")
	p.Reads("#summary .state", "unknown")
	p.Sees("#gridCard", "the Grid is not answering")
	p.Stays("!/reaped|idle/.test(text('main'))")
	p.Click("#tabFiles")
	p.Reads(shots, "before.png")
	p.Sees("#downloads", "Unknown")
	p.Go("/console")
	p.Reads("#gridFigures dd", "unknown|unknown|unknown")
	up()
	p.Go("/")
	p.Reads("#workspaces .state", "open")
}

// Nothing is put into the page as it is served, so no placeholder can be taken for one.
func TestThePageIsServedAsItWasBuilt(t *testing.T) {
	s := newScene(t, func(o *emulator.Options) {
		o.Settings.Values.RoutePrefix, o.Settings.Values.Site.FrameAncestors = "/tools/sf", []string{"https://*.example.com"}
	})
	built, err := os.ReadFile(harness.InModule(t, "bin/site/index.html"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/", "/tools/sf", "/tools/sf/admin"} {
		page := harness.Fetch(t, http.MethodGet, s.URL()+path, nil, nil).Want(t, http.StatusOK)
		want(t, path, string(page.Raw), string(built))
		if policy := page.Header.Get("Content-Security-Policy"); strings.Contains(policy, "unsafe") || !strings.HasSuffix(policy, "frame-ancestors https://*.example.com") {
			t.Errorf("the policy is %s", policy)
		}
	}
	shoot(s.agent("a"), "under a prefix")
	p := operator.Open(t, driver, s.Stack, nil).SignIn()
	p.Go("/workspaces/a/files")
	p.Until("one('#screenshots img')?.naturalWidth > 0")

	bare := driver.Another(t, nil)
	if page := harness.Fetch(t, http.MethodGet, bare.URL()+"/admin", nil, nil).Want(t, http.StatusOK); !strings.Contains(string(page.Raw), "<h1>Selenium Flow</h1>") {
		t.Errorf("with no build the page is %s", page.Raw)
	}
}
