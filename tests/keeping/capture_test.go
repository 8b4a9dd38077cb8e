package keeping_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"selenium-flow/shared/browsing/capture"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func texts(c *harness.Client, query string) []string {
	all := []string{}
	for _, entry := range harness.Read[capture.Console](c, "/browser/console"+query).Entries {
		all = append(all, entry.Level+" "+strings.TrimPrefix(entry.Text, "Uncaught "))
	}
	return all
}

func TestCapture(t *testing.T) {
	t.Parallel()
	harness.OnEachBrowser(t, func(t *testing.T, browser string) {
		site, c := fixture.Start(t), stack.Client(t)
		site.Handle("/api", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("X-Trace", "abc")
			w.WriteHeader(http.StatusBadGateway)
			fmt.Fprint(w, `{"why":"upstream"}`)
		})
		site.Handle("/ok.js", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/javascript") })
		release := make(chan struct{})
		site.Handle("/later", func(http.ResponseWriter, *http.Request) { <-release })
		off := c.OK(http.MethodGet, "/browser/console", nil)
		want(t, "with capture off", []any{off.Body["capture"], len(off.Body), off.Text("how")}, []any{false, 2, capture.How})

		page := site.Page(`<script src="/ok.js"></script><script>console.log("one", 2); console.debug("noise"); console.warn('"careful"')</script>
<button onclick="fetch('/api?token=t', {headers: {Authorization: 'Bearer x'}}).then(r => r.text()); throw new Error('boom')">go</button>`)
		opened := c.Open(object{"browser": browser, "capture": true, "url": page + "?q=1"})
		want(t, "the open", []any{opened.Body["capture"], opened.Body["page"]}, []any{true, nil})
		want(t, "the click", *decoded[session.CaptureNotice](t, click(c, "button")).PageErrors, session.PageErrors{Errors: 1, FailedRequests: 1, See: "workspace://console?level=error"})
		want(t, "the next call", c.Act("script", object{"script": "return 1"}).Body["page"], nil)
		want(t, "the console", texts(c, ""), []string{"error Error: boom", `warn "careful"`, "info one 2"})
		want(t, "errors", texts(c, "?level=ERROR"), []string{"error Error: boom"})
		c.Get("/browser/console?level=info").Refused(t, http.StatusBadRequest, "all, error, warn")
		c.Get("/browser/network?pages=6").Refused(t, http.StatusBadRequest, "1 to 5")

		network := harness.Read[capture.Network](c, "/browser/network")
		if network.Count != 2 || network.NotKept["static"] != 1 || !network.Capturing || !network.Requests[1].Navigation {
			t.Fatalf("the requests: %+v %+v", network.Extent, network.Requests)
		}
		failed := harness.Read[capture.Detail](c, "/browser/network/"+network.Requests[0].ID)
		want(t, "the failed request", []any{failed.URL, *failed.Status, failed.Failed, failed.Type, failed.Context, failed.Headers.Request["authorization"], failed.Response["x-trace"]},
			[]any{site.URL("/api?token=t"), 502, true, "fetch", "t1", "•••", "abc"})
		want(t, "its body", c.Act("network-body", object{"id": failed.ID}).Text("text"), `{"why":"upstream"}`)
		c.Post("/browser/network-body", object{"id": "9.9"}).Refused(t, http.StatusBadRequest, "workspace://network")

		script(c, `fetch("/later").then(async () => {
  for (let i = 0; i < 300; i++) console.log("between", i);
  await (await fetch("/status/404")).text(); report("done");
})`)
		close(release)
		harness.Eventually(t, "the page", func() bool { return len(site.Events()) == 1 })
		want(t, "entries after what came between calls", len(texts(c, "")), 303)
		want(t, "a request between calls", harness.Read[capture.Network](c, "/browser/network?filter=failed").Requests[0].URL, site.URL("/status/404"))

		script(c, `console.log("cart", {id: 7, items: ["tea", {n: null}], ok: true}, new Map([["a", NaN]])); for (const n of [1, 2]) console.warn([n])`)
		want(t, "logged objects", texts(c, "")[:3], []string{"warn [2]", "warn [1]", `info cart {"id": 7, "items": ["tea", {"n": null}], "ok": true} {"a": NaN}`})

		c.Act("script", object{"url": site.URL("/page/next"), "script": `for (let i = 0; i < 1100; i++) console.log("x".repeat(i === 1099 ? 9000 : 1))`})
		console := harness.Read[capture.Console](c, "/browser/console")
		want(t, "past the limits", []int{console.Count, console.Dropped, len(console.Entries[0].Text), len(console.Pages)}, []int{1000, 100, 4096 + len("…"), 1})
		if older := c.OK(http.MethodGet, "/browser/network?pages=2", nil); bytes.Contains(older.Raw, []byte("?")) || !bytes.Contains(older.Raw, []byte("/api")) {
			t.Errorf("an older page's requests: %s", older.Raw)
		}

		want(t, "an open that does not say", c.OK(http.MethodPost, "/browser", nil).Body["joined"], any(true))
		c.OK(http.MethodDelete, "/browser", nil)
		want(t, "after the end", harness.Read[capture.Console](c, "/browser/console").Count, 1000)
		c.Post("/browser/network-body", object{"id": failed.ID}).Want(t, http.StatusNotFound)
		c.OK(http.MethodPost, "/browser", object{"browser": "chrome"})
		c.OK(http.MethodDelete, "/browser", nil)
		want(t, "after an open without it", c.OK(http.MethodGet, "/browser/console", nil).Body["capture"], any(false))
	})
}
