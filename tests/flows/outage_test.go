package flows_test

import (
	"net/http"
	"strings"
	"testing"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func TestOnlyAStepThatHasSentNothingWaitsOutAnOutage(t *testing.T) {
	t.Parallel()
	proxy, err := harness.StartProxy(stack.Grid.URL())
	must(t, err)
	t.Cleanup(proxy.Close)
	own, site := stack.Another(t, func(o *emulator.Options) { o.Settings.Values.Grid.URL = proxy.URL() }), fixture.Start(t)
	c := own.Client(t)
	// The page sends the browser on, so a second visit would be a second load.
	site.Handle("/once", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, site.Page(buttons), http.StatusFound)
	})
	waits := gate()
	waits["args"].(object)["url"] = site.URL("/once")
	save(c, "waits", waits, click("#a"), step("screenshot", object{}), click("#b"))
	refusals := func() {
		t.Helper()
		before := proxy.Count()
		harness.Eventually(t, "the run to try again", func() bool { return proxy.Count() > before+6 })
	}

	// The Grid is down as a browser of the run's own is opened, and again while a step waits. Then the bucket is.
	up := proxy.Down()
	id := start(t, c, "waits", object{"own_browser": true, "wait": false}).Run
	refusals()
	up()
	harness.Eventually(t, "the wait", func() bool { return site.Hits("/open") > 0 })
	up = proxy.Down()
	refusals()
	own.AWS().Inject(awsfault.Fault{Match: awsfault.Match{Service: cloud.S3, Operation: "PutObject", Contains: "screenshot"}, Effect: awsfault.Fail, Times: 6})
	site.Handle("/open", nothing)
	up()
	report := wantStatus(t, ended(c, id), run.OK)
	want(t, "clicks, loads, entries and warnings", []any{site.Events(), site.Hits("/once"), len(report.Steps), report.Warnings}, []any{[]string{"a", "b"}, 1, 4, 0})

	// It is down as a request's run begins, for longer than the request can wait.
	c.Open(object{"url": site.Page(buttons)})
	defer c.OK(http.MethodDelete, "/browser", nil)
	save(c, "clicks", object{"for_each": []int{1}, "if": css("#a"), "steps": []object{click("#a")}})
	up = proxy.Down()
	id = start(t, c.With("Sf-Answer-Within", "5"), "clicks", nil).Run
	refusals()
	up()
	wantStatus(t, ended(c, id), run.OK)

	// The answer to a press, or to a load, is lost.
	sends := []object{click("#b"), visit(site.URL("/page/sent"))}
	for i, lost := range []string{"mouseReleased", "Page.navigate"} {
		save(c, "sends", sends[i])
		off := proxy.Inject(harness.GridFault{Contains: lost, DropAnswer: true, Times: 1})
		report = wantStatus(t, ended(c, start(t, c, "sends", nil).Run), run.Failed)
		off()
		want(t, report.Error, strings.Contains(report.Error, "Grid"), true)
	}
	want(t, "what the site saw", []any{site.Events(), site.Hits("/page/sent")}, []any{[]string{"a", "b", "a", "b"}, 1})
}
