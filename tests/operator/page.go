// Package operator works the admin site in a real browser. The browser is one of
// another stack's, so the site under test sees nothing of it.
package operator

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"selenium-flow/local/emulator"
	"selenium-flow/shared/browsing/capture"
	"selenium-flow/shared/files"
	"selenium-flow/tests/harness"
)

type object = map[string]any

// Serve starts a server that has the site, beside the stack that drives the browser.
func Serve(t testing.TB, driver *harness.Stack, configure func(*emulator.Options)) *harness.Stack {
	t.Helper()
	site := filepath.Dir(harness.InModule(t, "bin/site/index.html"))
	return driver.Another(t, func(o *emulator.Options) {
		o.SiteDir = site
		if configure != nil {
			configure(o)
		}
	})
}

// Page is the site in a browser.
type Page struct {
	*Relay
	Browser *harness.Client
	t       testing.TB
	server  *harness.Stack
	// submitted is when a dialog's verb was last pressed.
	submitted time.Time
}

// Phone has the arguments for a browser with a phone's screen.
var Phone = object{"capabilities": object{"goog:chromeOptions": object{
	"mobileEmulation": object{"deviceMetrics": object{"width": 390, "height": 800, "pixelRatio": 1, "touch": true}},
}}}

// Open shows the server's sign-in page. The test fails if the page logs an error, other
// than the browser's own note of a failed request.
func Open(t testing.TB, driver, server *harness.Stack, arguments object) *Page {
	t.Helper()
	p := &Page{Relay: startRelay(t, server), t: t, server: server}
	all := object{"url": p.URL + strings.TrimPrefix(server.APIURL(), server.URL()) + "/", "capture": true, "script_timeout": 45}
	maps.Copy(all, arguments)
	if arguments == nil && driver != server {
		p.Browser = borrow(t, driver, p.URL, all)
	} else {
		p.Browser = driver.Client(t)
		p.Browser.Open(all)
	}
	t.Cleanup(func() {
		for _, entry := range harness.Read[capture.Console](p.Browser, "/browser/console?level=error&pages=5").Entries {
			// While Chrome's network is captured, it may check a picture that it shows again as if that were fetched.
			if !strings.Contains(entry.Text, "Failed to load resource") && !strings.HasPrefix(entry.Text, "Connecting to 'data:image/") {
				t.Errorf("the page logged: %s", entry.Text)
			}
		}
	})
	return p
}

// SignIn types the admin token, and waits for the socket.
func (p *Page) SignIn() *Page {
	p.t.Helper()
	p.Write("#token", p.server.AdminToken())
	p.Click("#loginForm button[type=submit]")
	p.Sees("#connection", "Live")
	return p
}

// prelude is in scope of every script. The editor lives in a shadow root.
const prelude = `const all = (css) => [...document.querySelectorAll(css)], one = (css) => all(css)[0];
const text = (css) => all(css).map((e) => e.textContent.replace(/\s+/g, " ").trim()).join("|");
const editor = () => one(".editor")?.shadowRoot?.querySelector(".cm-content");
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
`

// Run runs a script, in which each %s is an argument as JSON, and gives its result as text.
func (p *Page) Run(script string, arguments ...any) string {
	p.t.Helper()
	for _, argument := range arguments {
		encoded, _ := json.Marshal(argument)
		before, after, _ := strings.Cut(script, "%s")
		script = before + strings.ReplaceAll(string(encoded), "%", `\u0025`) + after
	}
	result := p.Browser.Act("script", object{"script": prelude + script}).Body["result"]
	if result == nil {
		return ""
	}
	return fmt.Sprint(result)
}

// Until waits for an expression, written as for Run, to hold.
func (p *Page) Until(expression string, arguments ...any) {
	p.t.Helper()
	shown := p.Run(`for (const end = Date.now() + 30000; Date.now() < end; await pause(20)) if (`+expression+`) return "";
		return location.hash + "\n" + document.body.innerText.replace(/\n+/g, " | ").slice(0, 2500)`, arguments...)
	if shown != "" {
		p.t.Fatalf("gave up waiting for %s %q at %s", expression, arguments, shown)
	}
}

// Sees waits until the matches' text, with a bar between each two, holds a text.
func (p *Page) Sees(css, text string) {
	p.t.Helper()
	p.Until("one(%s) && text(%s).includes(%s)", css, css, text)
}

// Reads is Sees for the whole text.
func (p *Page) Reads(css, text string) {
	p.t.Helper()
	p.Until("text(%s) === %s", css, text)
}

// Counts waits for a number of matches.
func (p *Page) Counts(css string, n int) {
	p.t.Helper()
	p.Until("all(%s).length === %s", css, n)
}

// Stays fails the test if an expression is false at any moment of the next 400 ms.
func (p *Page) Stays(expression string, arguments ...any) {
	p.t.Helper()
	shown := p.Run(`for (const end = Date.now() + 400; Date.now() < end; await pause(10)) if (!(`+expression+`)) return location.hash + "\n" + document.body.innerText.replace(/\n+/g, " | ").slice(0, 2500)`, arguments...)
	if shown != "" {
		p.t.Fatalf("%s %q stopped holding at %s", expression, arguments, shown)
	}
}

// Go changes the address after the #, as Back or a typed link does.
func (p *Page) Go(route string) {
	p.t.Helper()
	p.Run("location.hash = %s; await pause(0)", route)
}

// Reload loads the page anew, and waits for the socket.
func (p *Page) Reload() {
	p.t.Helper()
	p.Run("window.stale = true")
	p.Browser.Act("script", object{"script": "location.reload()"})
	p.Until("!window.stale && text('#connection') === 'Live'")
}

// Back is the browser's Back, within the page.
func (p *Page) Back() {
	p.t.Helper()
	p.Run("await new Promise((moved) => { addEventListener('hashchange', moved, {once: true}); history.back() })")
}

// ClickOutside presses the backdrop of the topmost dialog.
func (p *Page) ClickOutside() {
	p.t.Helper()
	p.Run(`for (const type of ["mousedown", "mouseup", "click"]) all("dialog[open]").at(-1).dispatchEvent(new MouseEvent(type, {bubbles: true, detail: 1}))`)
}

// Holds waits for a field to have a value.
func (p *Page) Holds(css, value string) {
	p.t.Helper()
	p.Until("one(%s)?.value === %s", css, value)
}

// Shows waits for the open editor to have a text.
func (p *Page) Shows(text string) {
	p.t.Helper()
	p.Until(`editor() && [...editor().children].map((line) => line.textContent).join("\n") === %s`, text)
}

// act fails the test at a press that went astray, and not at the wait for its effect.
func (p *Page) act(route, css string, arguments object) {
	p.t.Helper()
	arguments["selector"] = object{"css": css}
	if other, astray := p.Browser.Act(route, arguments).Body["received_by"]; astray {
		p.t.Fatalf("%s on %s reached %s", route, css, other)
	}
}

// Do is a pointer action.
func (p *Page) Do(action, css string) {
	p.t.Helper()
	p.act("interact/"+action, css, object{})
}

// Click presses an element with the pointer.
func (p *Page) Click(css string) {
	p.t.Helper()
	p.Do("click", css)
}

// Write replaces a field's text, or picks an option.
func (p *Page) Write(css, text string) {
	p.t.Helper()
	p.act("write", css, object{"text": text})
}

// Press presses keys in turn.
func (p *Page) Press(keys ...string) {
	p.t.Helper()
	for _, key := range keys {
		p.Browser.Act("press-key", object{"key": key})
	}
}

// Edit pastes over the text of the open editor.
func (p *Page) Edit(text string) {
	p.t.Helper()
	p.Until("editor()")
	p.Click(".editor")
	p.Press("Control+A")
	p.Run(`const clipboardData = new DataTransfer(); clipboardData.setData("text/plain", %s);
		editor().dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}))`, text)
}

// doubleClickTime is how soon a browser takes a second press in one place for a double click.
const doubleClickTime = 500 * time.Millisecond

// Submit presses the verb of the topmost dialog, never as the second click of two, which a dialog ignores.
func (p *Page) Submit() {
	p.t.Helper()
	time.Sleep(time.Until(p.submitted.Add(doubleClickTime)))
	p.Click("dialog[open] button[type=submit]")
	p.submitted = time.Now()
}

// Confirm is Submit for a dialog that then closes.
func (p *Page) Confirm() {
	p.t.Helper()
	p.Submit()
	p.Counts("dialog[open] form", 0)
}

// Audit fails the test for each serious finding of axe's in each theme.
func (p *Page) Audit(themes ...string) {
	p.t.Helper()
	findings := p.Run(`if (!window.axe) await new Promise((onload) => document.head.append(Object.assign(document.createElement("script"), {src: "/axe.js", onload})));
		const found = [], themes = %s, root = document.documentElement.dataset, was = root.theme;
		for (const theme of themes) {
			root.theme = theme;
			for (const animation of document.getAnimations()) if (animation.effect.getTiming().iterations < Infinity) animation.finish();
			// A theme changes only colours.
			const {violations} = await axe.run({resultTypes: ["violations"], preload: false, ...(theme === themes[0] ? {} : {runOnly: ["color-contrast", "link-in-text-block"]})});
			for (const {id, impact, nodes} of violations) if (["serious", "critical"].includes(impact)) found.push(theme + ", " + id + ": " + nodes[0].html + " " + nodes[0].failureSummary);
		}
		root.theme = was;
		return found.join("\n")`, themes)
	if findings != "" {
		p.t.Errorf("axe found:\n%s", findings)
	}
}

// Photograph saves the page as name.png in the folder SF_TEST_SCREENSHOTS, if that is set.
func (p *Page) Photograph(name string) {
	p.t.Helper()
	folder := os.Getenv("SF_TEST_SCREENSHOTS")
	if folder == "" {
		return
	}
	var shot struct{ File files.Entry }
	p.Run("await pause(400)")
	p.Browser.Act("screenshot", nil).Decode(p.t, &shot)
	picture := harness.Fetch(p.t, http.MethodGet, shot.File.URL, nil, nil).Want(p.t, http.StatusOK).Raw
	if err := os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o600); err != nil {
		p.t.Fatal(err)
	}
}

// OnScreen is a pointer action on the live picture, at shares of its width and height.
func (p *Page) OnScreen(action string, across, down float64) {
	p.t.Helper()
	var at object
	p.Until("one('#screen')?.naturalWidth > 0")
	point := p.Run(`const {width, height, parentElement: stage} = one('#screen'), x = Math.round(width * %s), y = Math.round(height * %s);
		stage.scrollTo(x - stage.clientWidth / 2, y - stage.clientHeight / 2);
		return JSON.stringify({x, y})`, across, down)
	if err := json.Unmarshal([]byte(point), &at); err != nil {
		p.t.Fatal(err)
	}
	p.act("interact/"+action, "#screen", object{"at": at})
}
