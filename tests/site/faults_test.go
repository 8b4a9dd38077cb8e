package site_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"testing"

	"selenium-flow/tests/harness"
	"selenium-flow/tests/operator"
)

func TestSigningInAndLosingTheWay(t *testing.T) {
	s := newScene(t, nil)
	p := operator.Open(t, driver, s.Stack, nil)
	p.Write("#token", s.Token())
	p.Press("Enter")
	p.Sees("#loginForm [role=alert]", "not the admin token")
	p.SignIn()
	p.Sees("#connect", p.URL+"/mcp")
	want(t, "where the token is", p.Run("return [sessionStorage['sf-token'] === %s, JSON.stringify(localStorage).includes(%s)]", s.AdminToken(), s.AdminToken()), "[true false]")

	t.Log("the first load is small, and an idle page asks for nothing")
	size := 0
	for _, request := range append(p.Requests("GET /assets/"), "GET /") {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(harness.Fetch(t, http.MethodGet, s.URL()+request[4:], nil, nil).Want(t, http.StatusOK).Raw)
		_ = packer.Close()
		size += packed.Len()
	}
	if t.Log(size, "bytes"); size < 20_000 || size > 80_000 {
		t.Errorf("the first load is %d bytes gzipped", size)
	}
	p.Run("await pause(2000)")
	before := len(p.Requests(""))
	p.Run("await pause(2500)")
	want(t, "requests while idle", p.Requests("")[before:], []string{})

	t.Log("a dropped socket shows, and the page catches up")
	p.Fail("POST /admin/tickets", http.StatusServiceUnavailable)
	s.AWS().Sockets().DropAll()
	p.Reads("#connection", "Reconnecting")
	s.saveFlow("missed", "f", flowOf("saved in the gap"))
	p.Stays("!one('#workspaces .card')")
	p.Fail("POST /admin/tickets", 0)
	p.Reads("#connection, #workspaces .pill.name", "Live|missed")

	t.Log("what was opened while the server was down comes back by itself, be it data or a view's code")
	openWhileDown := func(route string) {
		p.SetDown(true)
		s.AWS().Sockets().DropAll()
		p.Reads("#connection", "Reconnecting")
		p.Go(route)
		p.Sees("main [role=alert]", "could not be loaded")
		p.SetDown(false)
	}
	openWhileDown("/runs")
	p.Sees("#attention", "Nothing has failed")
	p.Reads("#connection, main [role=alert]", "Live")
	loads := len(p.Requests("GET /admin/sign-in"))
	openWhileDown("/keys")
	harness.Eventually(t, "the page to load again", func() bool { return len(p.Requests("GET /admin/sign-in")) > loads })
	p.Sees("main", "No keys yet")

	t.Log("a failed load has a retry card, and a failed confirm stays open")
	p.Fail("GET /admin/workspaces/missed/flows", http.StatusInternalServerError)
	p.Go("/workspaces/missed/flows/f")
	p.Sees(".retry", "The relay refused it.")
	p.Fail("GET /admin/workspaces/missed/flows", 0)
	p.Click(".retry button")
	p.Fail("DELETE /admin/workspaces/missed/flows/f", http.StatusServiceUnavailable)
	p.Click("#deleteFlow")
	p.Submit()
	p.Sees("dialog [role=alert]", "The relay refused it.")

	t.Log("a dialog holds the focus, and gives it back")
	for range 3 {
		p.Press("Tab")
		p.Until("document.activeElement.closest('dialog')")
	}
	p.Press("Escape")
	p.Until("document.activeElement.id === 'deleteFlow'")

	t.Log("a passing failure is a toast")
	p.Fail("GET /admin/workspaces/missed/flows/f", http.StatusBadGateway)
	p.Click("#editFlow")
	p.Sees("#toasts", "The relay refused it.")

	t.Log("a 401 leads to the sign-in, and back to the view")
	p.Fail("GET /admin/workspaces/missed/flows/f", http.StatusUnauthorized)
	p.Click("#editFlow")
	p.Sees("#loginForm", "no longer takes your token")
	p.Fail("GET /admin/workspaces/missed/flows/f", 0)
	p.SignIn()
	p.Sees("#flow", "saved in the gap")

	t.Log("the keyboard moves among the tabs, and Back returns")
	p.Run("one('#tabFlows').focus()")
	p.Press("ArrowRight")
	p.Until("one('#paneNotes') && document.activeElement.ariaSelected === 'true'")
	p.Run("history.back()")
	p.Sees("#flow", "saved in the gap")
	p.Click("#signOut")
	p.Until("one('#token') && !sessionStorage['sf-token']")
}

func TestHostileTextStaysText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)><b class=injected>`
	s := newScene(t, nil)
	c := s.client("a")
	c.Open(object{"capture": true, "url": s.web.Page(fmt.Sprintf(`<script>document.title = localStorage[%q] = %[1]q; console.error(%[1]q); fetch("/" + %[1]q)</script>`, markup))})
	c.Act("save-site-data", nil)
	shoot(c, markup+" 100%#?")
	s.saveFlow("a", "f", fmt.Sprintf("description: %q\nsteps: [{tool: assert, note: %[1]q, args: {script: return false, message: %[1]q, wait_timeout: 0}}]", markup))
	ran := c.Post("/flows/f/runs", nil).Text("run")

	p := s.page()
	for _, route := range []string{"/", "/workspaces/a/files", "/workspaces/a/flows/f", "/workspaces/a/site-data/127.0.0.1", "/workspaces/a/console", "/runs", "/runs/a/" + ran} {
		p.Go(route)
		p.Sees("body", "onerror=alert(1)")
		p.Counts(".injected, img[src=x]", 0)
	}
	p.Go("/workspaces/a/files")
	p.Until("one('#screenshots img')?.naturalWidth > 0")
	p.Do("hover", shots)
	p.Click("button.keep")
	p.Sees("#kept .file .name", "100%#")

	// No browser can be sent to such an address, so the page is told of one.
	p.Run(`const real = fetch;
		window.fetch = async (...request) => new Response((await (await real(...request)).text()).replaceAll(%s, "javascript:alert(1)"))`, s.web.URL("/p1"))
	for _, route := range []string{"/", "/workspaces/a/history"} {
		p.Go(route)
		p.Sees("#workspaces, #history", "javascript:alert(1)")
		p.Counts("a[href^=javascript]", 0)
	}
}

func TestTwoEditorsGetAConflict(t *testing.T) {
	s := newScene(t, nil)
	s.saveFlow("a", "f", flowOf("first"))
	p := s.page()
	p.Go("/workspaces/a/flows/f")
	p.Click("#editFlow")
	p.Edit("# a comment\nsteps:\n  - tool: screenshot\n  - tool: nonsense\n")
	p.Sees(".problems", "line 4")
	p.Until("one('.editor').shadowRoot.querySelector('.cm-lint-marker-error')")
	p.Press("Escape", "Tab") // These leave the editor.
	p.Press("Escape")
	p.Sees("dialog [role=alert]", "This has changes")

	mine := "# a comment\n" + flowOf("mine")
	p.Edit(mine)
	s.saveFlow("a", "f", flowOf("theirs"))
	p.Submit()
	p.Sees("#theirs", "description: theirs")
	want(t, "after the conflict", s.yamlOf("a", "f"), flowOf("theirs"))
	p.Confirm()
	want(t, "after saving again", s.yamlOf("a", "f"), mine)
}
