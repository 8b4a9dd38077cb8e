package together_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"selenium-flow/local/emulator"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/operator"
)

// roster is the workspace's sessions, with a star on the main one.
func roster(c *harness.Client) string {
	var names []string
	for _, s := range harness.Read[struct{ Sessions []session.Listed }](c, "/browser").Sessions {
		names = append(names, map[bool]string{true: "*"}[s.Main]+s.Name)
	}
	return strings.Join(names, " ")
}

func TestSessionsOfOneWorkspace(t *testing.T) {
	t.Parallel()
	site, own := fixture.Start(t), stack.Client(t)
	second, ada := own.With("Sf-Session", "second"), withKey(t, stack, own, "ada", nil)
	t.Cleanup(func() { second.Do(http.MethodDelete, "/browser", nil) })
	title := func(c *harness.Client, arguments object) string {
		arguments["script"] = "return document.title"
		return c.Act("script", arguments).Text("result")
	}

	first := own.Open(object{"url": site.URL("/page/one?token=abc"), "width": 700})
	own.Post("/browser/outline", object{"session": "second"}).Refused(t, http.StatusBadRequest, "no session named second")
	var opened session.Opened
	own.OK(http.MethodPost, "/browser", object{"session": "second", "url": site.URL("/page/two"), "capture": true}).Decode(t, &opened)
	want(t, "the opens", fmt.Sprint(first.Text("session"), first.Body["main"], " ", opened.Session, opened.Main, opened.Width), "admintrue secondfalse 1280")
	if len(opened.Others) != 1 || *opened.Others[0].URL != site.URL("/page/one") {
		t.Errorf("the others: %+v", opened.Others)
	}
	want(t, "the pages", []string{title(own, object{}), title(own, object{"session": "second"}), title(second, object{})}, []string{"one", "two", "two"})
	second.Post("/browser/outline", object{"session": "admin"}).Refused(t, http.StatusBadRequest, "pinned")

	t.Log("pointers lead to the session that the call acted in")
	failing := own.Act("navigate", object{"session": "second", "url": site.Page(`<title>two</title><script>console.error("broken")</script>`)})
	if !strings.Contains(string(failing.Raw), `session://second/console`) {
		t.Errorf("got %s", failing.Raw)
	}
	read, err := own.MCP(nil).ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "session://second/console"})
	if must(t, err); !strings.Contains(read.Contents[0].Text, "broken") {
		t.Errorf("got %s", read.Contents[0].Text)
	}

	own.Act("navigate", object{"session": "second", "url": site.URL("/download?text=theirs")})
	for _, answer := range []string{
		string(own.Act("wait-for-download", object{"session": "second"}).Raw), string(own.Act("save-site-data", object{"session": "second"}).Raw),
	} {
		if !strings.Contains(answer, `"uri":"session://second/`) || strings.Contains(answer, "session://downloads") || strings.Contains(answer, "workspace://") {
			t.Errorf("got %s", answer)
		}
	}

	t.Log("a session is its opener's")
	for _, call := range []string{"POST /browser", "DELETE /browser", "GET /browser", "POST /browser/outline", "GET /browser/console", "POST /browser/await-control", "GET /site-data"} {
		method, path, _ := strings.Cut(call, " ")
		ada.With("Sf-Session", "second").Do(method, path, nil).Refused(t, http.StatusForbidden, "belongs to admin")
	}

	withKey(t, stack, own, "bea", nil).Post("/browser", object{"session": "ada"}).Refused(t, http.StatusForbidden, "kept for the credential")

	t.Log("one idempotency key is a run in each session")
	own.OK(http.MethodPut, "/flows/f", object{"steps": []object{{"tool": "execute_script", "args": object{"script": "return 1"}}}})
	runIn := func(c *harness.Client) string {
		return c.With("Idempotency-Key", "k").OK(http.MethodPost, "/flows/f/runs", nil).Text("run")
	}
	if id := runIn(own); id == runIn(second) || id != runIn(own) {
		t.Error("the runs are mixed up")
	}

	t.Log("an open takes the place of a main session that has no browser")
	want(t, "at first", roster(own), "*admin second")
	own.OK(http.MethodDelete, "/browser", nil)
	ada.Open(object{"url": site.URL("/page/three")})
	want(t, "afterwards", roster(own), "*ada admin second")
	if reopened := own.OK(http.MethodPost, "/browser", nil); reopened.Body["main"] != false || !strings.Contains(string(reopened.Raw), `"main_moved":{"from":"admin","to":"ada"`) {
		t.Errorf("got %s", reopened.Raw)
	}
	want(t, "a second telling", own.Act("outline", nil).Body["main_moved"], nil)

	p := operator.Open(t, stack, stack, nil).SignIn()
	p.Go("/workspaces/" + own.Workspace + "/history")
	p.Reads("#sessions a[aria-current=true]", "ada main")
	p.Click("#sessions a:nth-child(3)")
	p.Click("#tabConsole")
	p.Sees("#captured", "broken")
	p.Photograph("sessions")
	p.Audit("light", "dark")
	p.Click("#endAll")
	p.Sees("dialog button[type=submit]", "End 3 browsers")
	p.Confirm()
	p.Until("one('#endAll').disabled")
	for _, c := range []*harness.Client{ada, second} {
		want(t, "live after End all", c.Get("/browser").Body["live"], any(false))
	}
}

func TestOnlyTheMainSessionLastsAsLongAsItsWorkspace(t *testing.T) {
	t.Parallel()
	c := stack.Another(t, func(o *emulator.Options) { o.Settings.Values.Session.SubTTL = 2 * time.Second }).Client(t)
	c.Open(nil)
	c.OK(http.MethodPost, "/browser", object{"session": "brief"})
	c.With("Sf-Session", "brief").OK(http.MethodDelete, "/browser", nil)
	harness.Eventually(t, "the second session to expire", func() bool { return roster(c) == "*admin" })
	c.Act("outline", nil)
}
