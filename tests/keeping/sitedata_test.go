package keeping_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/browsing/sitedata"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/web/hosts"
	"selenium-flow/shared/web/pageurl"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

type savedData struct{ Saved session.SavedData }

func TestSiteData(t *testing.T) {
	t.Parallel()
	harness.OnEachBrowser(t, func(t *testing.T, browser string) {
		first, second, worked, c := fixture.Start(t), fixture.Start(t), fixture.Start(t), stack.Client(t)
		first.Handle("/set", func(w http.ResponseWriter, _ *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "hidden", Value: "h", HttpOnly: true, SameSite: http.SameSiteStrictMode, Path: "/"})
			http.SetCookie(w, &http.Cookie{Name: "lasting", Value: "l", MaxAge: 3600, Path: "/"})
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			fmt.Fprint(w, `<script>localStorage.setItem("__proto__", "é\"🙂"); localStorage.big = "x".repeat(900000)</script>`)
		})
		first.Handle("/tell", func(w http.ResponseWriter, r *http.Request) {
			cookies := strings.Split(r.Header.Get("Cookie"), "; ")
			slices.Sort(cookies)
			fmt.Fprint(w, cookies)
		})
		worked.Handle("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, `onfetch = e => e.respondWith(new Response("<title>offline</title>", {headers: {"Content-Type": "text/html"}}))`)
		})
		elsewhere := strings.Replace(second.URL("/page/b"), "127.0.0.1", "localhost", 1)

		want(t, "with nothing saved", c.Open(object{"browser": browser, "url": worked.URL("/page/w")}).Body["site_data"], nil)
		script(c, `localStorage.early = "kept"; await navigator.serviceWorker.register("/worker.js"); await navigator.serviceWorker.ready`)
		c.Act("save-site-data", nil)
		c.Act("navigate", object{"url": first.URL("/set")})
		c.Act("script", object{"url": elsewhere, "script": `document.cookie = "other=o"; localStorage.b = "1"; sessionStorage.s = "2"`})
		answer := c.Act("save-site-data", nil)
		saved := decoded[savedData](t, answer).Saved
		want(t, "saved", []any{saved.Cookies, saved.Sites, answer.Body["opened"]}, []any{3, []string{pageurl.Origin(elsewhere), first.URL(""), worked.URL("")}, nil})

		listing := harness.Read[sitedata.Listing](c, "/site-data")
		want(t, "the sites", []any{listing.Sites[0].Site, listing.Sites[1].Cookies, listing.Sites[0].Storage[0].Session}, []any{"localhost", 2, 1})
		values := map[string]string{}
		for _, cookie := range harness.Read[sitedata.Site](c, "/site-data/127.0.0.1").Cookies {
			values[cookie.Name] = cookie.Value
		}
		want(t, "the cookies", values, map[string]string{"hidden": "•••", "lasting": "l"})
		c.Get("/site-data/example.com").Refused(t, http.StatusBadRequest, "/site-data")
		bucket := stack.AWS().Record(awsfault.Match{Service: cloud.S3, Contains: c.Workspace})
		script(c, "return 1")
		bucket.Off()
		want(t, "an ordinary call's reads of the jar", bucket.Count(), 0)

		record, err := store.New(stack.DB, stack.Table).Session(t.Context(), store.SessionKey{Workspace: c.Workspace, Session: "admin"})
		if err != nil {
			t.Fatal(err)
		}
		stack.Grid.Reap(t, record.State.BrowserID())
		reopened := c.Act("script", object{"script": "return [document.cookie, localStorage.b, sessionStorage.s].join()"})
		want(t, "after a reopen", reopened.Text("result"), "other=o,1,2")
		want(t, "the report", *decoded[session.SiteDataNotice](t, reopened).SiteData,
			session.SiteDataReport{Restored: []string{"127.0.0.1", "localhost"}, Skipped: []sitedata.Skipped{}, URI: sitedata.URI})
		const recall = `return [document.body.innerText, localStorage.getItem("__proto__"), localStorage.big?.length].join()`
		want(t, "the first site", c.Act("script", object{"url": first.URL("/tell"), "script": recall}).Text("result"), `[hidden=h lasting=l],é"🙂,900000`)
		want(t, "behind a service worker", c.Act("script", object{"url": worked.URL("/page/w"), "script": "return localStorage.early"}).Text("result"), "kept")
		want(t, "requests that the sites got for stand-ins", first.Hits(grid.StandInPath)+second.Hits(grid.StandInPath)+worked.Hits(grid.StandInPath), 0)

		script(c, `localStorage.more = "y".repeat(200000)`)
		saved = decoded[savedData](t, c.Act("save-site-data", nil)).Saved
		want(t, "past the cap", saved.Skipped[len(saved.Skipped)-1].Reason, sitedata.OverCap)
		want(t, "what fits", saved.Sites, []string{worked.URL("")})

		want(t, "a join", c.OK(http.MethodPost, "/browser", object{"restore_site_data": false}).Body["site_data"], nil)
		clean := c.OK(http.MethodPost, "/browser", object{"restore_site_data": false, "fresh": true, "url": first.URL("/tell")})
		want(t, "a forget", clean.Body["site_data"], any(object{"forgotten": 2.0}))
		want(t, "afterwards", []any{script(c, recall), len(harness.Read[sitedata.Listing](c, "/site-data").Sites)}, []any{"[],,", 0})
	})
}

func TestAnInsecureBrowserGetsAndGivesNoSiteData(t *testing.T) {
	t.Parallel()
	site, c := fixture.Start(t), stack.Client(t)
	c.Open(object{"url": site.Page(`<script>if (!location.hash) document.cookie = "a=1"</script>`)})
	c.Act("save-site-data", object{"url": site.URL("/page/a")})
	report := decoded[session.SiteDataNotice](t, c.OK(http.MethodPost, "/browser", object{"insecure": true})).SiteData
	want(t, "restored", []any{len(report.Restored), len(report.Skipped), script(c, "return document.cookie")}, []any{0, 1, ""})
	want(t, "skipped on a save", len(decoded[savedData](t, c.Act("save-site-data", nil)).Saved.Skipped), 1)
	want(t, "what stays", harness.Read[sitedata.Listing](c, "/site-data").Sites[0].Cookies, 1)
}

func TestBarredHosts(t *testing.T) {
	t.Parallel()
	own := stack.Another(t, func(o *emulator.Options) {
		o.Settings.Values.Navigation = settings.Navigation{AllowHosts: hosts.List{"127.0.0.1", "*.localhost"}, DenyHosts: hosts.List{"localhost"}}
	})
	harness.OnEachBrowser(t, func(t *testing.T, browser string) {
		site, c := fixture.Start(t), own.Client(t)
		barred := strings.Replace(site.URL("/page/barred"), "127.0.0.1", "LOCALHOST", 1)
		site.Handle("/redirect", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, barred, http.StatusFound) })
		c.Post("/browser", object{"url": barred}).Refused(t, http.StatusBadRequest, "navigation.deny_hosts")
		page := site.Page(`<a href="` + barred + `">go</a>`)
		c.Open(object{"browser": browser, "url": page})
		c.Post("/browser/navigate", object{"url": "http://127.0.0.2:1/"}).Refused(t, http.StatusBadRequest, "navigation.allow_hosts")
		c.Post("/browser/tab", object{"action": "open", "url": barred}).Refused(t, http.StatusBadRequest, "navigation.deny_hosts")
		want(t, "requests for an address that was named", site.Hits("/page/barred"), 0)

		c.Post("/browser/interact/click", object{"url": page, "selector": css("a")}).Refused(t, http.StatusBadRequest, "navigation.deny_hosts", "blank")
		want(t, "after a link", script(c, "return location.href"), any("about:blank"))
		c.Post("/browser/navigate", object{"url": site.URL("/redirect")}).Refused(t, http.StatusBadRequest, "navigation.deny_hosts")
		c.Act("navigate", object{"url": site.Page(`<iframe src="` + barred + `"></iframe>`)})
		c.Post("/browser/frame", object{"index": 0}).Refused(t, http.StatusBadRequest, "navigation.deny_hosts")
		want(t, "after a frame", script(c, "return top === window"), any(true))
	})
}
