package flows_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func TestRunsThatOutlastTheirRequest(t *testing.T) {
	t.Parallel()
	c := stack.Client(t)
	c.Open(nil)
	for _, part := range []func(*testing.T, *fixture.Site, *harness.Client){movesToTheWorker, repeats, cancelling, listing, twoLoadsInOneStep, endingTheBrowser} {
		site := fixture.Start(t)
		save(c, "gated", visit(site.Page(buttons)), click("#a"), gate(), click("#b"))
		part(t, site, c)
	}
}

func movesToTheWorker(t *testing.T, site *fixture.Site, c *harness.Client) {
	report := start(t, c.With("Sf-Answer-Within", "4"), "gated", nil)
	if report.Status.Final() || !strings.Contains(report.Note, "get_run") {
		t.Fatalf("got %+v", report)
	}
	reach(t, c, report.Run, 3)
	save(c, "gated", visit(site.URL("/page/edited")))
	c.With("Sf-Answer-Within", "2").Post("/browser/interact/click", object{"selector": css("#a")}).Want(t, http.StatusTooManyRequests)

	site.Handle("/open", nothing)
	want(t, "its steps", len(wantStatus(t, ended(c, report.Run), run.OK).Steps), 4)
	want(t, "what the site saw", []any{site.Events(), site.Hits("/page/edited")}, []any{[]string{"a", "b"}, 0})
	stack.Client(t).Get("/runs/"+report.Run).Refused(t, http.StatusNotFound, "no such run")
}

func repeats(t *testing.T, site *fixture.Site, c *harness.Client) {
	site.Handle("/open", nothing)
	ids := make([]string, 6)
	var callers sync.WaitGroup
	for i := range ids {
		callers.Go(func() {
			answer, _ := c.With("Idempotency-Key", "once").Try(t.Context(), http.MethodPost, "/flows/gated/runs", object{"wait": i%2 == 0})
			ids[i] = answer.Text("run")
		})
	}
	callers.Wait()
	last := wantStatus(t, start(t, c, "gated", object{"idempotency_key": "once"}), run.OK)
	want(t, "the runs", slices.Compact(ids), []string{last.Run})
	want(t, "what the site saw", site.Events(), []string{"a", "b"})
	c.Post("/flows/gated/runs", object{"idempotency_key": "once", "own_browser": true}).Refused(t, http.StatusBadRequest, last.URI)
}

func cancelling(t *testing.T, site *fixture.Site, c *harness.Client) {
	first := start(t, c, "gated", object{"wait": false})
	reach(t, c, first.Run, 3)
	behind := wantStatus(t, start(t, c, "gated", object{"wait": false}), run.Queued)
	for _, id := range []string{behind.Run, first.Run} {
		c.OK(http.MethodDelete, "/runs/"+id, nil)
		wantStatus(t, ended(c, id), run.Cancelled)
	}
	c.Act("interact/click", object{"selector": css("#a")})
	want(t, "what the site saw", site.Events(), []string{"a", "a"})
}

func listing(t *testing.T, _ *fixture.Site, c *harness.Client) {
	var statuses []run.Status
	harness.Eventually(t, "the listing", func() bool {
		return harness.Read[run.List](c, "/runs?flow=gated&status=cancelled").Count == 2
	})
	for before, more := "", true; more; more = before != "" {
		page := harness.Read[run.List](c, "/runs?limit=3&before="+before)
		for _, summary := range page.Runs {
			statuses = append(statuses, summary.Status)
		}
		before = page.Next
	}
	want(t, "newest first", statuses, []run.Status{run.Cancelled, run.Cancelled, run.OK, run.OK})
	c.Get("/runs?status=done").Refused(t, http.StatusBadRequest, "queued, running")
}

func twoLoadsInOneStep(t *testing.T, site *fixture.Site, c *harness.Client) {
	page := site.Page(`<img src="/slow/2500"><a href="/slow/2501">on</a>`)
	save(c, "slow", step("interact", object{"url": page, "action": "click", "selector": css("a")}))
	// The request has time for one of the loads, and a little more.
	c.OK(http.MethodPost, "/browser", object{"page_load_timeout": 3, "script_timeout": 3})
	wantStatus(t, ended(c, start(t, c.With("Sf-Answer-Within", "6"), "slow", nil).Run), run.OK)
	want(t, "loads", []int{site.Hits("/slow/2500"), site.Hits("/slow/2501")}, []int{1, 1})
}

func endingTheBrowser(t *testing.T, site *fixture.Site, c *harness.Client) {
	id := start(t, c, "gated", object{"wait": false}).Run
	reach(t, c, id, 3)
	c.OK(http.MethodDelete, "/browser", nil)
	wantStatus(t, ended(c, id), run.Cancelled)
	want(t, "what the site saw", site.Events(), []string{"a"})
}

// It counts the Grid's browsers, so it runs alone.
func TestABrowserOfTheRunsOwn(t *testing.T) {
	site, c, before := fixture.Start(t), stack.Client(t), stack.Grid.Sessions(t)
	saveYAML(c, "/flows/fetch", `
parameters: {properties: {text: {}, fine: {default: true}}}
steps:
  - {tool: navigate, args: {url: "`+site.Page(`<a href="/download?name=late.csv&pause=1000">x</a>`)+`"}}
  - {tool: navigate, args: {url: "`+site.URL("/download?text=${text}")+`"}}
  - {tool: wait_for_download, args: {name: report.csv}}
  - {tool: assert, args: {script: "return ${fine}", wait_timeout: 0}}
  - {tool: interact, args: {action: click, selector: {css: a}}}
`).Want(t, http.StatusOK)
	good := start(t, c, "fetch", object{"own_browser": true, "wait": false, "params": object{"text": "monday"}})
	bad := wantStatus(t, start(t, c, "fetch", object{"own_browser": true, "params": object{"text": "tuesday", "fine": false}}), run.Failed)
	good = wantStatus(t, ended(c, good.Run), run.OK)

	want(t, "the files, with one that was still coming", []int{len(good.Files), len(bad.Files)}, []int{2, 1})
	want(t, "each run's report.csv", []string{fetch(t, good.Steps[2].File.URL), fetch(t, bad.Files[0].URL)}, []string{"monday", "tuesday"})
	want(t, "its URI", bad.Files[0].URI, bad.URI+"/files/report.csv")
	want(t, "kept", c.OK(http.MethodPost, "/files/keep", object{"uri": bad.Files[0].URI}).Text("uri"), "workspace://files/report.csv")
	want(t, "the workspace's browser is live", c.OK(http.MethodGet, "/browser", nil).Body["live"], any(false))

	broken := stack.AWS().Inject(awsfault.Fault{Match: awsfault.Match{Operation: "PutObject", Contains: "report.csv"}, Effect: awsfault.Fail, Status: http.StatusForbidden, Code: "AccessDenied"})
	defer broken.Off()
	lost := wantStatus(t, start(t, c, "fetch", object{"own_browser": true}), run.Failed)
	want(t, "what was not kept", strings.HasPrefix(strings.Join(lost.FilesOmitted, ""), "report.csv was not kept"), true)
	harness.Eventually(t, "the browsers to end", func() bool { return slices.Equal(stack.Grid.Sessions(t), before) })
}
