package keeping_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func TestTwoEditorsOfOneSecret(t *testing.T) {
	t.Parallel()
	operator, route := stack.Admin(t), "/admin/secrets/edited"
	listed := func() admin.Secret {
		all := harness.Read[admin.Secrets](operator, "/admin/secrets").Secrets
		if i := slices.IndexFunc(all, func(s admin.Secret) bool { return s.Name == "edited" }); i >= 0 {
			return all[i]
		}
		return admin.Secret{}
	}
	whole := func(field string, value any) object {
		return object{"keys": object{"password": "edited-value"}, "allowed_urls": []string{"https://A.example/login", "https://b.example:443"}, field: value}
	}
	stack.Key(t, object{"name": "lists-edited", "workspaces": "*", "secrets": []string{"edited"}})
	first := operator.OK(http.MethodPut, route, whole("create", true)).Text("revision")
	s := listed()
	want(t, "the listing", []any{s.Revision, s.AllowedURLs, s.KeysListing}, []any{first, []string{"https://a.example", "https://b.example"}, []string{"lists-edited"}})

	second := operator.OK(http.MethodPut, route, object{"allowed_urls": []string{"HTTPS://A.EXAMPLE./"}, "revision": first}).Text("revision")
	operator.Do(http.MethodPut, route, whole("revision", first)).Refused(t, http.StatusConflict, "has changed")
	operator.Do(http.MethodPut, route, whole("create", true)).Refused(t, http.StatusConflict, "exists already")
	operator.Do(http.MethodDelete, route, object{"revision": first}).Refused(t, http.StatusConflict, "has changed")
	want(t, "the origins", listed().AllowedURLs, []string{"https://a.example"})

	for _, deleted := range []bool{true, false} {
		want(t, "deleted", operator.OK(http.MethodDelete, route, object{"revision": second}).Body["deleted"], any(deleted))
	}
	operator.Do(http.MethodPut, route, whole("revision", second)).Refused(t, http.StatusConflict, "has been deleted")
	want(t, "revived", listed().Name, "")
	// The same values again are another secret.
	operator.OK(http.MethodPut, route, whole("create", true))
	operator.Do(http.MethodPut, route, whole("revision", first)).Refused(t, http.StatusConflict, "has changed")
}

func TestASecretThatIsOneOfOurWords(t *testing.T) {
	t.Parallel()
	own, site := stack.Another(t, nil), fixture.Start(t)
	c := own.ClientFor(t, "billing-2031")
	keys := map[string]string{}
	for _, word := range []string{"admin", "chrome", "click", "selector", "outline", "dialog", "t1", "monthly", "billing-2031"} {
		keys["k"+string(rune('a'+len(keys)))] = word
	}
	own.SetSecret(t, "wiki", keys, strings.ToUpper(site.URL("/login?next=1")))
	opened := c.Open(object{"url": site.Page(`<title>admin</title><input id="f"><button>click</button>`)})
	want(t, "the open", []string{opened.Text("session"), opened.Text("workspace"), opened.Text("browser"), opened.Text("title")},
		[]string{"admin", "billing-2031", "chrome", "[secret:wiki/ka]"})
	typeSecret(c, "#f", "wiki", "kc").Want(t, http.StatusOK)
	want(t, "the action", c.Act("interact/click", object{"selector": css("button"), "session": opened.Text("session")}).Text("action"), "click")
	for _, ours := range []harness.Response{c.Get("/browser"), c.Act("tab", nil), c.Get("/secrets")} {
		if text := strings.ReplaceAll(string(ours.Raw), `"title":"[secret:wiki/ka]"`, ""); strings.Contains(text, "[secret:") {
			t.Errorf("got %s", ours.Raw)
		}
	}
	c.Post("/browser/interact/click", object{"selector": css("b["), "wait_timeout": 0}).Refused(t, http.StatusBadRequest, "The selector is not valid", "get one from outline")
	c.Post("/browser/script", object{"script": "throw document.title"}).Refused(t, http.StatusBadRequest, "threw: [secret:wiki/ka].")
	c.Post("/browser/outline", object{"session": "monthly"}).Refused(t, http.StatusBadRequest, "Workspace billing-2031 has no session named monthly")

	steps := []object{
		{"tool": "interact", "args": object{"action": "click", "selector": css("button")}, "return": true},
		{"tool": "screenshot", "return": true},
		{"tool": "execute_script", "args": object{"script": "throw f.value + ' selector'"}},
	}
	c.OK(http.MethodPut, "/flows/monthly", object{"steps": steps})
	ran := c.OK(http.MethodPost, "/flows/monthly/runs", nil)
	report := decoded[run.Report](t, ran)
	want(t, "the error", report.Steps[2].Error, "The script threw: [secret:wiki/kc] [secret:wiki/kd]. Mend it and call again.")
	for _, ours := range []harness.Response{ran, c.Get("/runs/" + report.Run), c.Get("/runs"), c.Get("/flows"), c.Get("/flows/monthly")} {
		text := strings.NewReplacer(`"title":"[secret:wiki/ka]"`, "", report.Steps[2].Error, "").Replace(string(ours.Want(t, http.StatusOK).Raw))
		if strings.Contains(text, "[secret:") {
			t.Errorf("got %s", text)
		}
	}
	want(t, "a hint", c.Act("script", object{"script": "alert(document.title)"}).Text("hint"), "A dialog is open and blocks the page. Answer it with the dialog tool.")
}
