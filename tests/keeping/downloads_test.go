package keeping_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/files"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

type withFile struct {
	File      files.Entry
	Downloads []session.StartedDownload
}

func TestFilesInABrowser(t *testing.T) {
	t.Parallel()
	harness.OnEachBrowser(t, func(t *testing.T, browser string) {
		site, c := fixture.Start(t), stack.Client(t)
		c.Get("/browser/downloads").Refused(t, http.StatusBadRequest, "open_session")
		want(t, "the older route", c.OK(http.MethodGet, "/files/downloads", nil).Body["browser"], any(false))
		c.Open(object{"browser": browser})
		for _, part := range []func(*testing.T, *fixture.Site, *harness.Client){startedDownloads, waits, keptDownloads, crossedKeeps, uploads, prints, harmlessLinks} {
			part(t, site, c)
		}

		link := harness.Read[files.Page](c, "/browser/downloads").Files[0].URL
		for _, id := range stack.Grid.Sessions(t) {
			if strings.Contains(link, id) {
				t.Errorf("the link %s holds the Grid's id", link)
			}
		}
		c.OK(http.MethodDelete, "/browser", nil)
		follow(t, link).Refused(t, http.StatusNotFound, "gone")
	})
}

func await(t *testing.T, c *harness.Client, name string) files.Entry {
	t.Helper()
	return decoded[withFile](t, c.Act("wait-for-download", object{"name": name})).File
}

func startedDownloads(t *testing.T, site *fixture.Site, c *harness.Client) {
	c.Act("navigate", object{"url": site.Page(`<a id="link" href="/download?name=link.csv">a</a>
<a id="attribute" download="attribute.txt" href="data:,text">b</a>
<a id="tab" target="_blank" href="/download?name=tab.csv">c</a>
<form action="/download"><input name="name" value="form.csv"><button id="form">d</button></form>
<button id="blob" onclick="Object.assign(document.createElement('a'), {download: 'blob.txt', href: window.URL.createObjectURL(new Blob(['x']))}).click()">e</button>
<button id="nothing">f</button>`)})
	for _, name := range []string{"link.csv", "attribute.txt", "tab.csv", "form.csv", "blob.txt"} {
		id, _, _ := strings.Cut(name, ".")
		if started := decoded[withFile](t, click(c, "#"+id)).Downloads; len(started) != 1 || started[0].URI != "session://downloads/"+name {
			t.Errorf("a click on #%s started %+v", id, started)
		}
		want(t, "the wait", await(t, c, "").Name, name)
	}
	want(t, "another click", len(decoded[withFile](t, click(c, "#nothing")).Downloads), 0)
	want(t, "navigating to one", len(decoded[withFile](t, c.Act("navigate", object{"url": site.URL("/download?name=direct.csv")})).Downloads), 1)
}

func waits(t *testing.T, site *fixture.Site, c *harness.Client) {
	get := func(query string) { c.Act("navigate", object{"url": site.URL("/download?" + query)}) }
	get("name=slow.csv&bytes=5000&pause=2500")
	if slices.Contains(namesIn(c, "/browser/downloads"), "slow.csv") {
		t.Error("an unfinished download is listed")
	}
	first := await(t, c, "SLOW*")
	want(t, "a slow download's size", first.Size, 5000)
	want(t, "the same wait again", await(t, c, "slow.csv").Name, first.Name)

	script(c, "return 1")
	c.Post("/browser/wait-for-download", object{"name": "slow.csv", "wait_timeout": 0}).Refused(t, http.StatusBadRequest, "slow.csv (given by an earlier wait)")
	get("name=slow.csv&text=second")
	want(t, "a second of that name", string(follow(t, await(t, c, "slow.csv").URL).Raw), "second")
}

func keptDownloads(t *testing.T, site *fixture.Site, c *harness.Client) {
	for _, name := range []string{"a+b#c'd&e;отчёт.csv", "a b 100%.csv", "large.zip", "large with spaces.zip"} {
		size := int64(70_000)
		if strings.HasPrefix(name, "large") {
			size = 7 << 20
		}
		c.Act("navigate", object{"url": site.URL(fmt.Sprintf("/download?bytes=%d&name=%s", size, url.QueryEscape(name)))})
		got := await(t, c, "")
		kept := decoded[files.KeptFile](t, c.OK(http.MethodPost, "/files/keep", object{"uri": got.URI}))
		again := decoded[files.KeptFile](t, c.OK(http.MethodPut, "/files/downloads/"+url.PathEscape(got.Name)+"/kept", nil))
		want(t, "the names", []string{kept.Name, again.Name, kept.From}, []string{got.Name, got.Name, got.URI})
		for _, link := range []string{got.URL, again.URL} {
			if served := follow(t, link).Want(t, http.StatusOK); !bytes.Equal(served.Raw, noise(size)) {
				t.Errorf("%s has %d bytes, which are not the download's", link, len(served.Raw))
			}
		}
	}
	c.Do(http.MethodPut, "/files/downloads/none.csv/kept", nil).Refused(t, http.StatusNotFound, "no such download")
}

// The first keep's claim is made, and its answer lost. Before it is sent again, a second keep replaces the file.
func crossedKeeps(t *testing.T, site *fixture.Site, c *harness.Client) {
	c.Act("navigate", object{"url": site.URL("/download?name=crossed.csv&text=whole")})
	keep := object{"uri": await(t, c, "crossed.csv").URI}
	claim := awsfault.Match{Operation: "UpdateItem", Contains: `"files#` + c.Workspace + `#`}
	lost := stack.AWS().Inject(awsfault.Fault{Match: claim, Effect: awsfault.DropAnswer, Times: 1})
	defer lost.Off()
	resent := stack.AWS().Inject(awsfault.Fault{Match: claim, Effect: awsfault.Late, Times: 1})
	defer resent.Off()
	var first sync.WaitGroup
	first.Go(func() { _, _ = c.Try(t.Context(), http.MethodPost, "/files/keep", keep) })
	harness.Eventually(t, "the claim to be sent again", func() bool { return lost.Count()+resent.Count() == 2 })
	c.OK(http.MethodPost, "/files/keep", keep)
	resent.Off()
	first.Wait()
	want(t, "the kept file", string(follow(t, harness.Read[files.Entry](c, "/files/files/crossed.csv").URL).Raw), "whole")
}

func uploads(t *testing.T, site *fixture.Site, c *harness.Client) {
	received := make(chan string, 1)
	site.Handle("POST /receive", func(_ http.ResponseWriter, r *http.Request) {
		file, header, err := r.FormFile("file")
		if err != nil {
			received <- err.Error()
			return
		}
		content, _ := io.ReadAll(file)
		received <- fmt.Sprint(header.Filename, " ", bytes.Equal(content, noise(header.Size)), " ", header.Size)
	})
	page := site.Page(`<form><input type="file" name="file" onchange="fetch('/receive', {method: 'POST', body: new FormData(form)})"></form>`)
	for uri, wanted := range map[string]string{
		put(t, c, "a b+c% #отчёт.bin", noise(1000)).URI: "a b+c% #отчёт.bin true 1000",
		"workspace://files/large with spaces.zip":       "large with spaces.zip true 7340032",
		"workspace://files/downloads/slow.csv":          "slow.csv true 5000",
	} {
		c.Act("upload", object{"url": page, "selector": css("input"), "file": uri})
		want(t, "what the site got", <-received, wanted)
	}
	c.Post("/browser/upload", object{"url": site.URL("/page/never"), "selector": css("input"), "file": "workspace://files/none"}).Refused(t, http.StatusNotFound, "no such file")
	want(t, "visits for a file that is not there", site.Hits("/page/never"), 0)
}

func prints(t *testing.T, site *fixture.Site, c *harness.Client) {
	page := site.Page(`<p id="p"></p><script>p.textContent = "made " + "läter"</script>`)
	pdf := decoded[withFile](t, c.Act("print", object{"url": page, "landscape": true})).File
	markup := decoded[withFile](t, c.Act("print", object{"format": "html", "filename": "now"})).File
	want(t, "the URIs", []string{pdf.URI, markup.URI}, []string{"workspace://files/page.pdf", "workspace://files/now.html"})
	if !bytes.HasPrefix(follow(t, pdf.URL).Raw, []byte("%PDF")) || !bytes.Contains(follow(t, markup.URL).Raw, []byte("made läter")) {
		t.Error("a print does not hold the page")
	}

	shot := c.Act("screenshot", nil)
	c.Act("screenshot", object{"save": false})
	c.Act("screenshot", nil)
	want(t, "the screenshots", namesIn(c, "/files/screenshots"), []string{"screenshot (1).png", "screenshot.png"})
	session := c.MCP(nil)
	read := func(uri string) mcp.Content {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "read_resource", Arguments: object{"uri": uri}})
		if err != nil || result.IsError {
			t.Fatalf("reading %s: %+v, %v", uri, result, err)
		}
		return result.Content[0]
	}
	want(t, "a picture over MCP", base64.StdEncoding.EncodeToString(read("workspace://files/screenshots/screenshot.png").(*mcp.ImageContent).Data), shot.Text("image"))
	for uri, part := range map[string]string{pdf.URI: `"binary":true`, markup.URI: "made läter", "workspace://files": `"name":"screenshots"`} {
		if text := read(uri).(*mcp.TextContent).Text; !strings.Contains(text, part) {
			t.Errorf("%s lacks %s: %.300s", uri, part, text)
		}
	}
}

func harmlessLinks(t *testing.T, site *fixture.Site, c *harness.Client) {
	attack := `<script>document.querySelector("#mark").textContent = "ran"</script>`
	for name, content := range map[string]string{
		"evil.html": `<p id="mark">safe</p>` + attack,
		"evil.svg":  `<svg xmlns="http://www.w3.org/2000/svg"><text id="mark" y="20">safe</text>` + attack + `</svg>`,
	} {
		put(t, c, name, []byte(content))
		link := harness.Read[files.Entry](c, "/files/files/"+name).URL
		want(t, name+" in a browser", c.Act("extract", object{"url": link, "selector": css("#mark")}).Text("html"), "safe")
	}
	put(t, c, "large.html", append([]byte(attack), noise(7<<20)...))
	served := follow(t, harness.Read[files.Entry](c, "/files/files/large.html").URL)
	if disposition := served.Header.Get("Content-Disposition"); !strings.HasPrefix(disposition, "attachment") {
		t.Errorf("a large page comes from the bucket as %q", disposition)
	}
	c.Act("navigate", object{"url": site.URL("/page/done")})
}
