package site_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/loopback"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/operator"
)

func TestShowIsListedOnlyForAClientThatRendersIt(t *testing.T) {
	s := newScene(t, nil)
	off := operator.Serve(t, driver, func(o *emulator.Options) { o.Settings.Values.MCP.Apps = false })
	renders := &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{Extensions: object{"io.modelcontextprotocol/ui": object{}}}}
	lists := func(session *mcp.ClientSession) bool {
		listed, err := session.ListTools(t.Context(), nil)
		return err != nil || listed.Tools[len(listed.Tools)-1].Name == "show"
	}
	want(t, "for such a client, another, with apps off, and with no build",
		[]bool{lists(s.client("a").MCP(renders)), lists(s.client("a").MCP(nil)), lists(off.Client(t).MCP(renders)), lists(driver.Client(t).MCP(renders))}, []bool{true, false, false, false})

	all := s.client("a").With("Content-Type", "application/json").OK(http.MethodPost, "/mcp?apps=on", object{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).Raw
	if t.Log(len(all), "bytes of tools"); len(all) > 32_000 || !bytes.Contains(all, []byte("ui://selenium-flow/component")) {
		t.Errorf("every tool takes %d bytes", len(all))
	}
	page, _ := os.ReadFile(harness.InModule(t, "bin/site/app.html"))
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(page)
	if _ = packer.Close(); packed.Len() > 110_000 {
		t.Errorf("the app is %d bytes gzipped", packed.Len())
	}
}

// chat opens a host page, on another origin than the server's, that speaks as a workspace.
func (s scene) chat(workspace string) *operator.Page {
	script := filepath.Join(s.t.TempDir(), "host.js")
	bundle := exec.Command(harness.InModule(s.t, "node_modules/.bin/esbuild"), harness.InModule(s.t, "site/test/host.ts"), "--bundle", "--format=esm", "--outfile="+script)
	if output, err := bundle.CombinedOutput(); err != nil {
		s.t.Fatalf("%v: %s", err, output)
	}
	server, _ := url.Parse(s.URL())
	s.web.Handle("/host.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, script) })
	s.web.Handle("/host", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,"><body><script type="module" src="/host.js"></script>`)
	})
	s.web.Handle("/mcp", (&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		loopback.Forward(r, server)
		r.Out.Header.Del("Origin")
		r.Out.Header.Set("Authorization", "Bearer "+s.Token())
		r.Out.Header.Set("Sf-Workspace", workspace)
	}}).ServeHTTP)
	return operator.Open(s.t, driver, s.Stack, object{"url": s.web.URL("/host")})
}

// theAppIsDrawn is a part of TestEveryView, for the sake of its data.
func theAppIsDrawn(t *testing.T, s scene) {
	s.t = t
	s.saveFlow("billing", "long", "steps:\n"+strings.Repeat("  - tool: screenshot\n", 8))
	p := s.chat("billing")
	outside := func(script string, arguments ...any) string {
		t.Helper()
		p.Browser.Act("frame", object{"action": "default"})
		p.Until("window.show")
		defer p.Browser.Act("frame", object{"index": 0})
		return p.Run(script, arguments...)
	}
	show := func(uri string) { outside("await show(%s)", uri) }
	press := func(name string) {
		p.Browser.Act("interact/click", object{"selector": object{"role": "link", "name": name}})
	}
	fits := func(name string) {
		t.Helper()
		p.Until("Math.abs(document.documentElement.scrollHeight - innerHeight) <= 1")
		p.Photograph("app-" + name)
	}

	show("workspace://current")
	p.Sees("#context", "1000×640")
	fits("context")
	press("Files")
	press("screenshots 3")
	p.Until("one('#folder img')?.naturalWidth > 0")
	fits("folder")
	p.Click(".file .open")
	p.Press("ArrowRight")
	p.Reads(".lightbox .position", "2 / 3")
	p.Counts(".keep, .delete", 0)
	p.Press("Escape")
	p.Click("#back")
	p.Reads("#files .name", "invoice-1042.pdf")
	want(t, "what the model was told", outside("return heard.map((note) => /\\w+:\\/\\/[\\w/]+/.exec(note))"), "[[workspace://files] [workspace://files/screenshots] [workspace://files]]")

	show("flow://flows")
	p.Sees("#flows", "2 parameters · 6 steps")
	fits("flows")
	press("long")
	p.Counts("#steps li", 6)
	p.Click("#fullscreen")
	p.Counts("#steps li", 8)
	outside("change({theme: 'dark'})")
	p.Until("getComputedStyle(document.documentElement).backgroundColor === 'rgb(14, 16, 20)'")
	fits("flow")
	outside("change(%s)", object{"styles": object{
		"variables": object{"--color-background-primary": "rgb(250, 240, 230)", "--color-text-primary": "rgb(40, 20, 0)", "--font-sans": "Hosted, serif"},
		"css":       object{"fonts": "@font-face { font-family: Hosted; src: local('DejaVu Serif') }"},
	}})
	p.Until("[...document.fonts].some((font) => font.family === 'Hosted')")
	want(t, "the host's styles", p.Run("const {backgroundColor, color, fontFamily} = getComputedStyle(one('.card')); return [backgroundColor, color, fontFamily].join('|')"), "rgb(250, 240, 230)|rgb(40, 20, 0)|Hosted, serif")
	p.Click("#back")
	s.admin.OK(http.MethodDelete, "/admin/workspaces/billing/flows/long", nil)
	press("long")
	p.Sees("[role=alert], #flows", "no flow named long")
	p.Counts("#flows", 1)

	for _, path := range [][]string{
		{"run://runs", "#runs .item", "#run", "#stock"}, {"workspace://site-data", "#sites .item", "#site", "cart"}, {"workspace://network", "#network .item", "#request", "Response headers"},
		{"workspace://journal", "", "#journal", "Ran the flow daily-orders"},
		{"workspace://console", "", "#console", "orders loaded"}, {"secret://secrets", "", "#secrets", "payroll"}, {"workspace://files/screenshots/totals.png", "", "#file:has(img)", "totals.png"},
		{"skill://selenium-flow/driving-a-browser/SKILL.md", "", "#document", "# Driving a browser"}, {"flow://schema", "", "#document", `"steps"`}, {"schedule://schedules", "", "[role=alert]", "Nothing draws"},
	} {
		if show(path[0]); path[1] != "" {
			p.Click(path[1])
		}
		p.Sees(path[2], path[3])
		fits(strings.Trim(path[2], "#[]"))
	}

	p.Browser.Act("navigate", object{"url": s.web.URL("/host?bare")})
	show("flow://flows")
	p.Until("one('#flows a') && !one('a[href]')")
}
