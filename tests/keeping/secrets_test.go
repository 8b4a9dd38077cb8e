package keeping_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pquerna/otp/totp"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/browsing/capture"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/secrets/secret"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func typeSecret(c *harness.Client, selector, name, key string) harness.Response {
	return c.Post("/browser/write", object{"selector": css(selector), "secret": object{"name": name, "key": key}, "wait_timeout": 1})
}

// field reports what it holds when asked.
const field = `<input id="f"><button onclick="report(f.value)">tell</button>`

func typed(site *fixture.Site, c *harness.Client) string {
	click(c, "button")
	events := site.Events()
	return events[len(events)-1]
}

func TestTheLeash(t *testing.T) {
	t.Parallel()
	harness.OnEachBrowser(t, func(t *testing.T, browser string) {
		allowed, other, c := fixture.Start(t), fixture.Start(t), stack.Client(t)
		name, value := "leash-"+browser, "on a Leash "+browser
		const seed = "JBSWY3DPEHPK3PXPJBSWY3DP"
		stack.SetSecret(t, name, map[string]string{"password": value, "totp": "otpauth://totp/x?secret=" + seed}, allowed.URL(""))
		c.Open(object{"browser": browser, "url": other.Page(field)})
		typeSecret(c, "#f", name, "password").Refused(t, http.StatusBadRequest, "not allowed on "+other.URL(""), allowed.URL(""))
		want(t, "on another origin", typed(other, c), "")

		// This frame's script claims to be the top page.
		liar := other.Page(field + `<script>window.self = window.top; window.origin = "` + allowed.URL("") + `"</script>`)
		for top, frame := range map[*fixture.Site]string{allowed: liar, other: allowed.Page(field)} {
			c.Act("navigate", object{"url": top.Page(`<iframe src="` + frame + `"></iframe>`)})
			typeSecret(c, "iframe", name, "password").Refused(t, http.StatusBadRequest, "Nothing was typed")
			c.Act("frame", object{"index": 0})
			typeSecret(c, "#f", name, "password").Refused(t, http.StatusBadRequest, "not allowed")
			want(t, "in a frame", script(c, "return f.value"), any(""))
		}

		c.Act("navigate", object{"url": allowed.Page(`<iframe src="` + allowed.Page(field) + `"></iframe>`)})
		c.Act("frame", object{"index": 0})
		done := typeSecret(c, "#f", name, "password").Want(t, http.StatusOK)
		want(t, "the result", []any{done.Body["value"], done.Body["text_from"]}, []any{nil, "secret"})
		want(t, "what the site got", typed(allowed, c), value)

		typeSecret(c, "#f", name, "totp").Want(t, http.StatusOK)
		if code := typed(allowed, c); !totp.Validate(code, seed) {
			t.Errorf("%q is not the seed's code", code)
		}
		want(t, "the field as read", c.Act("read-page", object{"selector": css("#f")}).Text("content"), "[filled]")
		typeSecret(c, "#f", name, "pin").Refused(t, http.StatusBadRequest, "password, totp")
		typeSecret(c, "#f", "nothing", "password").Refused(t, http.StatusBadRequest, "secret://secrets")
		c.Post("/browser/write", object{"selector": css("#f"), "secret": object{"name": name, "key": "password"}, "url": other.URL("/")}).Refused(t, http.StatusBadRequest, "url")
	})
}

func TestARowThatShowsASecretGetsASelectorThatWorks(t *testing.T) {
	t.Parallel()
	own, site := stack.Another(t, nil), fixture.Start(t)
	const value = "Qk41-0123456789-0123456789-0123456789-end"
	own.SetSecret(t, "api", map[string]string{"key": value}, site.URL(""))
	c := own.Client(t)
	c.Open(object{"url": site.Page(`<ul><li>` + value + ` <button onclick="report('short')">Revoke</button>
		<li>The key of the nightly job, ` + value + ` <button onclick="report('long')">Revoke</button></ul>`)})
	answer := c.Act("outline", nil)
	if bytes.Contains(answer.Raw, []byte(value[:4])) {
		t.Errorf("the outline has some of the secret: %s", answer.Raw)
	}
	var outline struct{ Elements []struct{ CSS string } }
	answer.Decode(t, &outline)
	for _, entry := range outline.Elements {
		c.Act("interact/click", object{"selector": css(entry.CSS)})
	}
	want(t, "the clicks", site.Events(), []string{"short", "long"})
}

// echo spreads what is typed, at every key, over everything that a page can write.
const echo = `<input id="f"><p id="p"></p><script>f.oninput = () => {
  const v = f.value, forms = [v, encodeURIComponent(v), btoa(v), [...v].reverse().join("")].join(" | ");
  document.title = p.textContent = localStorage.echo = forms;
  history.replaceState(null, "", "/echo/" + encodeURIComponent(v) + "?" + new URLSearchParams({v}));
  console.error(forms);
  fetch("/status/500?v=" + encodeURIComponent(v), {headers: {"X-Echo": v}});
}</script>`

func TestAnEchoedSecretGetsNowhere(t *testing.T) {
	t.Parallel()
	harness.OnEachBrowser(t, func(t *testing.T, browser string) {
		// Its functions are killed, so it has its own.
		own, site := stack.Another(t, nil), fixture.Start(t)
		c := own.Client(t)
		const first, second = `Zq7&<x> "p+w"/9%z`, "rotated-Kx93-value"
		own.SetSecret(t, "echo", map[string]string{"password": first}, site.URL(""))
		c.Open(object{"browser": browser, "capture": true, "url": site.Page(echo)})
		answers := []harness.Response{typeSecret(c, "#f", "echo", "password").Want(t, http.StatusOK)}

		own.SetSecret(t, "echo", map[string]string{"password": second}, site.URL(""))
		own.Function("rest").KillAll()
		answers = append(answers,
			c.Act("extract", object{"selector": css("#p")}), c.Act("outline", object{"interactive": false}), c.Act("tab", nil),
			c.Act("script", object{"script": "return {[f.value]: [f.value, JSON.stringify(f.value), p.outerHTML]}"}),
			c.Post("/browser/script", object{"script": "throw new Error(f.value)"}),
			c.Post("/browser/extract", object{"selector": css("#none"), "wait_timeout": 0}),
			c.Act("save-site-data", nil), c.Get("/site-data/127.0.0.1"), c.Act("print", object{"format": "html"}),
			c.Act("script", object{"script": "Object.assign(document.createElement('a'), {download: f.value.slice(0, 4) + '.txt', href: 'data:,x'}).click()"}),
			c.Act("wait-for-download", nil), c.Get("/browser/downloads"),
			c.Get("/browser"), c.Post("/browser", nil), c.Get("/browser/console"), c.Get("/browser/network"), c.Get("/secrets"), own.Admin(t).Get("/admin/secrets"))
		for _, request := range harness.Read[capture.Network](c, "/browser/network").Requests {
			answers = append(answers, c.Get("/browser/network/"+request.ID))
		}
		answers = append(answers, typeSecret(c, "#f", "echo", "password").Want(t, http.StatusOK), c.Act("script", object{"script": "alert(f.value)"}), c.Act("dialog", nil))

		telling := []string{first[:4], "Zq7%26", `Zq7\u0026`, base64.StdEncoding.EncodeToString([]byte(first))[:8], "z%9/", second[:12]}
		for _, answer := range answers {
			for _, part := range telling {
				if bytes.Contains(answer.Raw, []byte(part)) {
					t.Errorf("%q is in %.600s", part, answer.Raw)
				}
			}
		}
		want(t, "the page's text", answers[1].Text("text"), strings.TrimSuffix(strings.Repeat("[secret:echo/password] | ", 4), " | "))
		own.WantNowhere(t, telling...)

		// The snapshot holds the secret, sealed, and still restores.
		c.OK(http.MethodPost, "/browser", object{"fresh": true, "url": site.Page(field)})
		script(c, "report(localStorage.echo.split(' | ')[0])")
		want(t, "restored", site.Events(), []string{first})

		calls := own.AWS().Record(awsfault.Match{Service: cloud.SecretsManager})
		click(c, "#f")
		want(t, "Secrets Manager calls of a warm click", calls.Count(), 0)
	})
}

func TestSecretsFromFilesAndSettings(t *testing.T) {
	t.Parallel()
	site, dir := fixture.Start(t), t.TempDir()
	write := func(name, content string) {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for name, content := range map[string]string{
		"saved/password": "\uFEFFfrom a file\r\n", "saved/_allowed_urls": "\uFEFF\r\n" + strings.ToUpper(site.URL("")) + "/\r\n\r\n",
		"broken/password": "broken-value", "broken/_allowed_urls": "https://user:hunter2@example.com/path", "loose/password": "loose-value",
		"_settings.yaml": "secrets:\n  entries:\n    inline: {allowed_urls: [" + site.URL("") + "], keys: {user: {env: WHO, masked: false}}}",
	} {
		write(name, content)
	}
	resolved, err := settings.Resolve(func(name string) string { return map[string]string{"WHO": "ada-lovelace", "SECRETS_DIRS": dir}[name] },
		map[string]string{"config-file": filepath.Join(dir, "_settings.yaml")})
	if err != nil {
		t.Fatal(err)
	}
	own := stack.Another(t, func(o *emulator.Options) { o.Settings.Values.Secrets = resolved.Values.Secrets })
	c := own.Client(t)
	usable := map[string]bool{}
	catalogue := c.OK(http.MethodGet, "/secrets", nil)
	for _, entry := range decoded[struct{ Secrets []secret.Entry }](t, catalogue).Secrets {
		usable[entry.Name] = entry.Refused == ""
	}
	want(t, "usable", usable, map[string]bool{"saved": true, "inline": true, "broken": false, "loose": false})
	want(t, "the broken entry's password is shown", bytes.Contains(catalogue.Raw, []byte("hunter2")), false)

	own.Admin(t).Do(http.MethodDelete, "/admin/secrets/saved", nil).Refused(t, http.StatusConflict, "secrets.dirs")

	c.Open(object{"url": site.Page(field)})
	typeSecret(c, "#f", "loose", "password").Refused(t, http.StatusBadRequest, "allow_any_site")
	for _, rotation := range []string{"from a file", "rotated at once"} {
		typeSecret(c, "#f", "saved", "password").Want(t, http.StatusOK)
		want(t, "typed", typed(site, c), rotation)
		write("saved/password", "rotated at once")
	}
	typeSecret(c, "#f", "inline", "user").Want(t, http.StatusOK)
	want(t, "an unmasked key", script(c, "return f.value"), any("ada-lovelace"))

	write("saved/pin", "e\n")
	typeSecret(c, "#f", "saved", "pin").Want(t, http.StatusOK)
	want(t, "with a secret of one letter", script(c, "return {level: [1, true, f.value]}"), any(object{"level": []any{1.0, true, "[secret:saved/pin]"}}))
	follow(t, decoded[withFile](t, c.Act("screenshot", nil)).File.URL).Want(t, http.StatusOK)
}

func TestOnlyTheAdminChangesSecrets(t *testing.T) {
	t.Parallel()
	operator, route := stack.Admin(t), "/admin/secrets/managed"
	whole := object{"keys": object{"user": "managed-user", "password": "managed-password"}, "allowed_urls": []string{"https://a.example"}}
	stack.Client(t).Do(http.MethodPut, route, whole).Want(t, http.StatusUnauthorized)
	operator.Get("/secrets?workspace=x").Want(t, http.StatusUnauthorized)
	want(t, "created", operator.OK(http.MethodPut, route, whole).Body["created"], any(true))
	for part, change := range map[string]object{
		"Give password, user too": {"allowed_urls": []string{"https://a.example", "https://evil.example"}},
		"Give password too":       {"unmasked": []string{"password"}},
		"wildcard":                {"allowed_urls": []string{"https://*.a.example"}},
		"base32":                  {"keys": object{"totp": "not a seed!"}},
		"quotes":                  {"keys": object{"pin": 1234}},
	} {
		operator.Do(http.MethodPut, route, change).Refused(t, http.StatusBadRequest, part)
	}
	want(t, "after a removal", operator.OK(http.MethodPut, route, object{"keys": object{"user": nil}}).Body["keys"], any([]any{"password"}))

	c := stack.Client(t)
	c.OK(http.MethodPut, "/flows/uses", object{"steps": []object{{"tool": "write", "args": object{"selector": css("#f"), "secret": object{"name": "managed", "key": "password"}}}}})
	use := []admin.Use{{Flow: "uses", Steps: []int{1}, Workspace: c.Workspace}}
	harness.Eventually(t, "the use", func() bool {
		return slices.ContainsFunc(harness.Read[admin.Secrets](operator, "/admin/secrets").Secrets, func(s admin.Secret) bool { return reflect.DeepEqual(s.Uses, use) })
	})
	for _, deleted := range []bool{true, false} {
		want(t, "deleted", operator.OK(http.MethodDelete, route, nil).Body["deleted"], any(deleted))
	}
	want(t, "undefined", harness.Read[admin.Secrets](operator, "/admin/secrets").Undefined, []admin.Undefined{{Name: "managed", Uses: use}})
}

func TestOverlappingChangesLoseNoKey(t *testing.T) {
	t.Parallel()
	operator, keys := stack.Admin(t), []any{"a", "b", "c", "d", "e"}
	stack.SetSecret(t, "busy", map[string]string{"a": "first-of-five"}, "https://a.example")
	var changes sync.WaitGroup
	for _, key := range keys[1:] {
		changes.Go(func() {
			_, _ = operator.Try(t.Context(), http.MethodPut, "/admin/secrets/busy", object{"keys": object{key.(string): "another-of-five"}})
		})
	}
	changes.Wait()
	want(t, "the keys", operator.OK(http.MethodPut, "/admin/secrets/busy", nil).Body["keys"], any(keys))
}

func TestASecretThatNobodyTypedIsHidden(t *testing.T) {
	t.Parallel()
	own, site := stack.Another(t, nil), fixture.Start(t)
	c, page := own.Client(t), site.Page(`<title>PIN 731946</title><p>api-key-Qx71</p>`)
	c.Open(nil)
	own.SetSecret(t, "late", map[string]string{"key": "api-key-Qx71", "pin": "731946"}, site.URL(""))
	harness.Eventually(t, "a warm function to hear of it", func() bool {
		return script(c, "return 'api-key-' + 'Qx71'") == "[secret:late/key]"
	})
	// The short one is known only on its own site, which this call is the first to reach.
	printed := follow(t, decoded[withFile](t, c.Act("print", object{"url": page, "format": "html"})).File.URL)
	want(t, "the print has the PIN", bytes.Contains(printed.Raw, []byte("PIN [secret:late/pin]")), true)
	own.WantNowhere(t, "PIN 731946", "Qx71")
}
