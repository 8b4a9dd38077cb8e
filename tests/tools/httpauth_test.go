package tools

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"selenium-flow/shared/access/audit"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

// guard puts each /realm/{name} behind Basic authentication, and counts the passwords that it is sent.
func guard(site *fixture.Site) (right, wrong *atomic.Int32) {
	right, wrong = new(atomic.Int32), new(atomic.Int32)
	site.Handle("/realm/{name}/", func(w http.ResponseWriter, r *http.Request) {
		user, password, sent := r.BasicAuth()
		if user == "ada-lovelace" && password == fixture.Password {
			right.Add(1)
			fmt.Fprintf(w, "<title>inside %s</title><p>%s</p>", r.PathValue("name"), r.Header.Get("Authorization"))
			return
		}
		if sent {
			wrong.Add(1)
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="`+r.PathValue("name")+`"`)
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, "<title>Keep out</title>")
	})
	return right, wrong
}

func TestAChallengeSaysHowToSignIn(t *testing.T) {
	onBoth(t, func(u *user) {
		guard(u.site)
		u.visit(u.site.URL("/realm/a/")).has("status", 401, "dialog", nil).says("hint", "auth")
		u.show(`<a href="/realm/b/">in</a>`)
		u.click("a").has("status", 401, "dialog", nil).says("hint", "auth")
		u.show(`<a href="/realm/e/" target="_blank">in</a>`)
		u.click("a").has("dialog", nil).says("hint", "auth")
		if u.browser == "chrome" {
			// It holds these at a prompt that only an interception could close.
			return
		}
		u.show(`<iframe src="/realm/c/"></iframe><button onclick="fetch('/realm/d/').then((r) => report(r.status))">ask</button>`)
		u.click("button").has("dialog", nil)
		u.eventually("401")
	})
}

func TestNavigateWithAuth(t *testing.T) {
	onBoth(t, func(u *user) {
		other := fixture.Start(u)
		right, wrong := guard(u.site)
		rightElsewhere, wrongElsewhere := guard(other)
		good, bad, half := "staging-"+u.browser, "stale-"+u.browser, "half-"+u.browser
		stack.SetSecret(u, good, map[string]string{"user": "ada-lovelace", "password": fixture.Password}, u.site.URL(""))
		stack.SetSecret(u, bad, map[string]string{"user": "ada-lovelace", "password": "last year's password"}, u.site.URL(""))
		stack.SetSecret(u, half, map[string]string{"password": fixture.Password}, u.site.URL(""))
		u = u.withOwnBrowser(args{})
		inside := u.site.URL("/realm/a/")

		u.refused("navigate", args{"url": other.URL("/realm/a/"), "auth": good}, "not allowed")
		u.refused("navigate", args{"url": inside, "auth": half}, "no key user")
		u.refused("navigate", args{"url": inside, "auth": "nobody"}, "no secret named")
		u.refused("navigate", args{"url": inside, "auth": bad}, "refused the user and password", "401")
		u.visit(inside).has("status", 401)
		if wrong.Load() != 1 {
			u.Errorf("the wrong password was sent %d times", wrong.Load())
		}

		u.do("navigate", args{"url": inside, "auth": good}).has("status", 200, "title", "inside a", "hint", nil)
		u.do("extract", at("p")).has("text", "Basic [secret:"+good+"/password]")
		// The browser knows no password for these realms.
		u.show(`<a href="/realm/b/">b</a><a id="tab" href="/realm/t/" target="_blank">t</a><button onclick="fetch('/realm/c/').then((r) => report(r.status))">c</button>`)
		u.click("button")
		u.eventually("200")
		u.click("#tab").has("title", "inside t")
		u.do("tab", args{"action": "close"})
		u.click("a").has("title", "inside b")
		u.refused("navigate", args{"url": inside, "auth": bad}, "fresh=true")

		u.site.Handle("/away", func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, other.URL("/realm/a/"), http.StatusFound)
		})
		u.do("navigate", args{"url": u.site.URL("/away"), "auth": good}).has("status", 401)
		u.visit(crossOrigin(inside)).has("status", 401)
		if sent := rightElsewhere.Load() + wrongElsewhere.Load(); sent != 0 {
			u.Errorf("another origin was sent %d passwords", sent)
		}

		// Between calls nothing holds a request back.
		release := make(chan struct{})
		u.site.Handle("/later", func(http.ResponseWriter, *http.Request) { <-release })
		u.show(`<script>fetch("/later").then(() => fetch("/realm/a/")).then((r) => report(r.status))</script>`)
		close(release)
		u.eventually("200")

		log := stack.Admin(u).Do(http.MethodGet, "/admin/audit", nil).Want(u, http.StatusOK)
		if text := string(log.Raw); !strings.Contains(text, good+"/password") || strings.Contains(text, fixture.Password) || right.Load() == 0 {
			u.Errorf("the audit log is %.600s", text)
		}
	})
}

func TestAuthLastsNoLongerThanTheRightToItsSecret(t *testing.T) {
	onBoth(t, func(u *user) {
		right, _ := guard(u.site)
		mine, theirs, inside := "mine-"+u.browser, "theirs-"+u.browser, u.site.URL("/realm/a/")
		for _, name := range []string{mine, theirs} {
			stack.SetSecret(u, name, map[string]string{"user": "ada-lovelace", "password": fixture.Password}, u.site.URL(""))
		}
		key := stack.Key(u, args{"name": "auth-" + u.browser, "workspaces": "*", "secrets": []string{mine}})
		u = &user{T: u.T, browser: u.browser, server: stack, client: stack.Client(u).With("Authorization", key), site: u.site}
		u.open(args{})
		u.Cleanup(func() { u.client.Do(http.MethodDelete, "/browser", nil) })

		u.call("navigate", args{"url": inside, "auth": theirs}).Refused(u, http.StatusForbidden, "may not use the secret")
		if rows := harness.Read[audit.Page](stack.Admin(u), "/admin/audit?action=secret.refuse&q="+theirs).Rows; len(rows) != 1 || rows[0].Origin != u.site.URL("") {
			u.Errorf("the refusal is audited as %+v", rows)
		}
		u.visit(inside).has("status", 401)
		u.do("navigate", args{"url": inside, "auth": mine}).has("status", 200)
		sent := right.Load()
		stack.Admin(u).OK(http.MethodDelete, "/admin/secrets/"+mine, nil)
		u.call("navigate", args{"url": inside}).Refused(u, http.StatusForbidden, "no longer", "fresh=true")
		u.open(args{})
		u.visit(inside).has("status", 401)
		if right.Load() != sent {
			u.Error("the password of a deleted secret was sent")
		}
	})
}
