package keeping_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/access/audit"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/profiles"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/browsing/storagestate"
	"selenium-flow/shared/files"
	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func cookiesTxt(value string) string { return "127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t" + value + "\r\n" }

// withProfiles is c as a new key with those rights.
func withProfiles(t *testing.T, c *harness.Client, name string, use, replace []string) *harness.Client {
	return c.With("Authorization", stack.Key(t, object{"name": name, "workspaces": "*", "profiles": use, "replace_profiles": replace}))
}

func profileNames(c *harness.Client) (names []string) {
	for _, p := range harness.Read[profiles.Listing](c, "/profiles").Profiles {
		names = append(names, p.Name)
	}
	return names
}

func TestAProfileIsACredential(t *testing.T) {
	t.Parallel()
	const value = "the-profiles-own-value"
	site, owner := fixture.Start(t), stack.Client(t)
	site.Handle("/who", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "[", r.Header.Get("Cookie"), "]") })
	const signedIn = "[sid=" + value + "]"
	who := func(c *harness.Client) string {
		return c.Act("script", object{"url": site.URL("/who"), "script": "return (await fetch('/who')).text()"}).Text("result")
	}
	plain := withProfiles(t, owner, "p-plain", nil, nil)
	writer := withProfiles(t, owner, "p-writer", nil, []string{"crm*"})
	user := withProfiles(t, owner, "p-user", []string{"crm", "crm-copy"}, []string{"crm-copy"})
	copier := withProfiles(t, owner, "p-copier", []string{"crm-copy"}, nil)

	for _, c := range []*harness.Client{plain, user} {
		c.Do(http.MethodPut, "/profiles/crm", cookiesTxt("x")).Refused(t, http.StatusForbidden, "crm")
		c.Do(http.MethodDelete, "/profiles/crm", nil).Refused(t, http.StatusForbidden, "crm")
	}
	writer.OK(http.MethodPut, "/profiles/crm", object{
		"cookies": []object{{"name": "sid", "value": value, "domain": "127.0.0.1"}},
		"origins": []object{{
			"origin": site.URL(""), "localStorage": []object{{"name": "token", "value": value}},
			"indexedDB": []object{{"name": "db", "version": 1, "stores": []object{{"name": "s", "records": []object{{"key": 0, "value": object{"a": value}}}}}}},
		}},
	})
	writer.Do(http.MethodPut, "/profiles/crm", "sid=x").Refused(t, http.StatusBadRequest, "line 1")
	for _, c := range []*harness.Client{plain, writer} {
		c.Post("/browser", object{"profile": "crm"}).Refused(t, http.StatusForbidden, "crm")
		want(t, "what a key with no right to use is told of", profileNames(c), nil)
	}
	owner.Post("/browser", object{"profile": "crm-none"}).Refused(t, http.StatusNotFound, profiles.URI)
	owner.Post("/browser", object{"profile": "crm", "insecure": true}).Refused(t, http.StatusBadRequest, "insecure")

	want(t, "the report", decoded[session.SiteDataNotice](t, user.Open(object{"profile": "crm"})).SiteData.Profile, "crm")
	want(t, "asked again", user.OK(http.MethodPost, "/browser", object{"profile": "crm"}).Body["joined"], any(true))
	want(t, "signed in", who(user), signedIn)
	record, err := store.New(stack.DB, stack.Table).Session(t.Context(), store.SessionKey{Workspace: owner.Workspace, Session: "p-user"})
	if err != nil {
		t.Fatal(err)
	}
	stack.Grid.Reap(t, record.State.BrowserID())
	want(t, "after a reopen", who(user), signedIn)
	want(t, "an imported record", script(user, answerOf+`return (await answer((await answer(indexedDB.open("db"))).transaction("s").objectStore("s").get(0))).a`), any(value))

	user.Post("/browser/save-site-data", object{"profile": "crm"}).Refused(t, http.StatusForbidden, "replace")
	want(t, "what a copy needs", decoded[savedData](t, user.Act("save-site-data", object{"profile": "crm-copy"})).Saved.Needs, []string{"crm"})
	copier.Post("/browser", object{"profile": "crm-copy"}).Refused(t, http.StatusForbidden, "may not use the profile crm.")
	want(t, "the lists", [][]string{profileNames(user), profileNames(copier)}, [][]string{{"crm", "crm-copy"}, nil})
	user.Act("save-site-data", nil)
	for _, view := range []harness.Response{
		user.Get("/site-data/127.0.0.1"), user.Get("/profiles"), stack.Admin(t).Get("/admin/workspaces/" + owner.Workspace + "/site-data?session=p-user"),
	} {
		if text := string(view.Want(t, http.StatusOK).Raw); strings.Contains(text, value) || !strings.Contains(text, "127.0.0.1") {
			t.Errorf("a view shows a value, or no site: %s", text)
		}
	}
	if record, err = store.New(stack.DB, stack.Table).Session(t.Context(), store.SessionKey{Workspace: owner.Workspace, Session: "p-user"}); err != nil {
		t.Fatal(err)
	}
	bucket := objects.New(stack.AWS().SDKConfig(harness.TestFunction), cloud.Bucket)
	profile, _ := store.New(stack.DB, stack.Table).Profile(t.Context(), "crm")
	for _, name := range []string{record.SiteData.Object, profile.Object} {
		if stored, err := bucket.Get(t.Context(), name); err != nil || strings.Contains(string(stored), value) {
			t.Errorf("%s is not encrypted: %v", name, err)
		}
	}
	user.OK(http.MethodPost, "/browser", object{"fresh": true})
	want(t, "from the session's own save", who(user), signedIn)
	user.OK(http.MethodDelete, "/browser", nil)

	const download = `Object.assign(document.createElement("a"), {href: "data:,rows", download: "rows.txt"}).click()`
	tell := object{"steps": []object{
		{"tool": "execute_script", "args": object{"url": site.URL("/who"), "script": "return document.title = document.body.innerText"}, "return": true},
		{"tool": "screenshot", "args": object{"filename": "seen.png"}},
		{"tool": "execute_script", "args": object{"script": download}},
		{"tool": "wait_for_download"},
		{"tool": "execute_script", "args": object{"script": "throw new Error(document.body.innerText)"}},
	}}
	user.OK(http.MethodPut, "/flows/tell", tell)
	plain.Post("/flows/tell/runs", object{"profile": "crm"}).Refused(t, http.StatusForbidden, "crm")
	plain.Do(http.MethodPut, "/schedules/mine", object{"flow": "tell", "when": "@yearly", "profile": "crm"}).Refused(t, http.StatusForbidden, "crm")
	user.OK(http.MethodPut, "/schedules/daily", object{"flow": "tell", "when": "@yearly", "profile": "crm"})
	fired := "/runs/" + user.OK(http.MethodPost, "/schedules/daily/runs", nil).Text("run") + "?wait=120"
	for c, sees := range map[*harness.Client]bool{user: true, plain: false} {
		for _, path := range []string{fired, "/runs", "/schedules/daily", "/schedules"} {
			if text := string(c.Get(path).Raw); !strings.Contains(text, `"status":"failed"`) || strings.Contains(text, signedIn) != sees {
				t.Errorf("%s, whose reader may see the page's words (%v): %s", path, sees, text)
			}
		}
	}
	report := harness.Read[run.Report](user, fired)
	if text := string(plain.Get(fired).Raw); strings.Contains(text, "sig=") || strings.Contains(text, "rows.txt") {
		t.Errorf("a report gives the run's files to a key without its profile: %s", text)
	}
	failedAt := report.Steps[len(report.Steps)-1].Screenshot
	for _, uri := range []string{report.Files[0].URI, failedAt.URI, report.Steps[1].File.URI} {
		plain.Post("/files/keep", object{"uri": uri}).Refused(t, http.StatusForbidden, "crm")
		kept := decoded[files.KeptFile](t, user.OK(http.MethodPost, "/files/keep", object{"uri": uri}))
		harness.Fetch(t, http.MethodGet, kept.URL, nil, nil).Want(t, http.StatusOK)
		plain.Get("/files/files/"+kept.Name).Refused(t, http.StatusForbidden, "crm")
	}
	want(t, "the kept files that each finds", []int{harness.Read[files.Overview](user, "/files").Count, harness.Read[files.Overview](plain, "/files").Count}, []int{3, 0})
	plain.Do(http.MethodPut, "/flows/tell", object{"steps": []object{{"tool": "read_page"}}}).Want(t, http.StatusForbidden)
	plain.Do(http.MethodDelete, "/schedules/daily", nil).Want(t, http.StatusForbidden)

	// Another's steps get neither the sign-in nor the right to replace it.
	plain.OK(http.MethodPut, "/flows/theirs", object{"steps": []object{{"tool": "save_site_data", "args": object{"profile": "crm"}}}})
	owner.Do(http.MethodPut, "/schedules/theirs", object{"flow": "theirs", "when": "@yearly", "profile": "crm"}).Refused(t, http.StatusForbidden, "p-plain")
	for steps, arguments := range []object{{"profile": "crm"}, {"own_browser": true}} {
		report := decoded[run.Report](t, owner.OK(http.MethodPost, "/flows/theirs/runs", arguments))
		want(t, "another's flow", []any{report.Status, report.StepsRun, strings.Contains(report.Error, "p-plain")}, []any{run.Failed, steps, true})
	}

	owner.Get("/admin/profiles/crm/export").Want(t, http.StatusUnauthorized)
	want(t, "the export", harness.Read[storagestate.State](stack.Admin(t), "/admin/profiles/crm/export").Cookies[0].Value, value)
	want(t, "deletes", []any{writer.OK(http.MethodDelete, "/profiles/crm", nil).Body["deleted"], writer.OK(http.MethodDelete, "/profiles/crm", nil).Body["deleted"]}, []any{true, false})
	if _, err := bucket.Get(t.Context(), profile.Object); err == nil {
		t.Error("a deleted profile's object stays")
	}
	var rows []string
	for _, row := range slices.Backward(harness.Read[audit.Page](stack.Admin(t), "/admin/audit?action=profile&q=crm").Rows) {
		rows = append(rows, row.Who+" "+strings.TrimPrefix(row.Action, "profile.")+" "+row.Target)
	}
	want(t, "the audit log", rows, []string{
		"p-writer save crm", "p-user use crm", "p-user use crm", "p-user save crm-copy", "p-user use crm", "daily use crm", "admin use crm", "admin export crm", "p-writer delete crm",
	})
}

func TestAProfileOutlivesItsServersTokens(t *testing.T) {
	t.Parallel()
	own, site := stack.Another(t, func(*emulator.Options) {}), fixture.Start(t)
	c := own.Client(t)
	c.Open(object{"browser": "firefox", "url": site.URL("/signin")})
	c.Act("fill-form", object{"fields": []object{{"selector": css("[name=user]"), "value": "ada"}, {"selector": css("[name=password]"), "value": fixture.Password}}, "submit": true})
	c.Act("save-site-data", object{"profile": "shop"})
	want(t, "the session's own site data", c.Get("/site-data").Body["saved_at"], nil)
	c.OK(http.MethodPut, "/flows/title", object{"steps": []object{{"tool": "execute_script", "args": object{"url": site.URL("/account"), "script": "return document.title"}, "return": true}}})
	ran := c.OK(http.MethodPost, "/flows/title/runs", nil)
	seen := c.With("Authorization", own.Key(t, object{"name": "other", "workspaces": "*"})).Get("/runs/" + ran.Text("run"))
	want(t, "a run in the browser that saved it, to a key without it", []string{ran.Text("title"), seen.Text("status"), fmt.Sprint(seen.Body["title"])}, []string{"Account", "ok", "<nil>"})
	c.OK(http.MethodDelete, "/browser", nil)

	own.Restart(t, func(o *emulator.Options) { o.Settings.Values.Auth.LinkKey = "another link key, which is long enough" })
	c = own.Client(t)
	want(t, "in another workspace", c.Open(object{"profile": "shop", "url": site.URL("/account")}).Text("title"), "Account")
	c.OK(http.MethodPut, "/profiles/shop", cookiesTxt("nobody"))
	want(t, "once it is replaced", c.OK(http.MethodPost, "/browser", object{"profile": "shop", "url": site.URL("/account")}).Text("title"), "Sign in")
}

func TestAProfileIsReadWholeWhileItIsSaved(t *testing.T) {
	t.Parallel()
	c, admin := stack.Client(t), stack.Admin(t)
	file := func(n int) string {
		return cookiesTxt(fmt.Sprint(n)) + strings.Replace(cookiesTxt(fmt.Sprint(n)), "sid", "twin", 1)
	}
	c.OK(http.MethodPut, "/profiles/busy", file(0))
	var calls sync.WaitGroup
	for worker := range 4 {
		calls.Go(func() {
			for i := range 8 {
				if saved, err := c.Try(t.Context(), http.MethodPut, "/profiles/busy", file(worker*10+i)); err != nil || saved.Status != http.StatusOK {
					t.Errorf("a save: %v %s", err, saved.Raw)
				}
				got, err := admin.Try(t.Context(), http.MethodGet, "/admin/profiles/busy/export", nil)
				if cookies, _ := got.Body["cookies"].([]any); err != nil || len(cookies) != 2 || cookies[0].(object)["value"] != cookies[1].(object)["value"] {
					t.Errorf("a read: %v %s", err, got.Raw)
				}
			}
		})
	}
	calls.Wait()
}
