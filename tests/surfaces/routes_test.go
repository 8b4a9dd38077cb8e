package surfaces

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"

	"selenium-flow/local/emulator"
	"selenium-flow/shared/api/registry"
	"selenium-flow/tests/harness"
)

var opsRoutes = []string{"/health", "/started", "/ready", "/info"}

func TestEveryRouteButTheOpsOnesNeedsTheToken(t *testing.T) {
	routes := []registry.Route{{Method: http.MethodPost, Path: "/mcp"}, {Method: http.MethodGet, Path: "/mcp"}}
	for _, row := range table.Rows() {
		routes = append(routes, row.Route)
	}
	for _, resource := range table.Resources() {
		routes = append(routes, resource.Route)
	}
	c := stack.Client(t)
	for _, credential := range []string{"", "Bearer " + stack.Token() + "x"} {
		stranger := c.With("Authorization", credential)
		for _, route := range routes {
			if route == (registry.Route{}) {
				continue
			}
			got := stranger.Do(route.Method, strings.ReplaceAll(route.Path, "{action}", "click"), nil)
			if got.Status != http.StatusUnauthorized || string(got.Raw) != `{"error":"unauthorized"}`+"\n" {
				t.Errorf("%v: got %d %s", route, got.Status, got.Raw)
			}
		}
		for _, path := range append(opsRoutes, "/", "/openapi.json", "/openapi.yaml") {
			stranger.Get(path).Want(t, http.StatusOK)
		}
	}
	bare := c.With("Authorization", stack.Token())
	bare.Get("/browser").Want(t, http.StatusOK)
	bare.Post("/mcp", "{}").Want(t, http.StatusUnauthorized)
}

func TestWithAuthOffOtherSitesAreRefused(t *testing.T) {
	c := stack.Another(t, func(o *emulator.Options) { o.Settings.Values.Auth.Off = true }).Client(t)
	if got := c.Get("/browser").Want(t, http.StatusOK); got.Body["principal"] != nil {
		t.Errorf("got %s", got.Raw)
	}
	for _, foreign := range []*harness.Client{c.With("Origin", "http://localhost:3000"), c.With("Host", "rebound.example")} {
		foreign.Post("/browser", nil).Want(t, http.StatusForbidden)
		foreign.Post("/mcp", "{}").Want(t, http.StatusForbidden)
		foreign.Get("/info").Want(t, http.StatusForbidden)
	}
}

func TestUnderAStageAndAPrefix(t *testing.T) {
	s := stack.Another(t, func(o *emulator.Options) { o.Settings.Values.RoutePrefix = "/sf" })
	s.SetStage("prod")
	// A Client knows of no stage, and starts every path at the prefix.
	get := func(path string, status int) string {
		t.Helper()
		response, err := (&http.Client{Transport: &transport{header: s.ClientFor(t, "staged").Header}}).Get(s.URL() + path)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		var body bytes.Buffer
		if _, err := body.ReadFrom(response.Body); err != nil || response.StatusCode != status {
			t.Errorf("%s: got %d %s, %v", path, response.StatusCode, &body, err)
		}
		return body.String()
	}
	for _, path := range opsRoutes {
		get("/prod"+path, http.StatusOK)
		get("/prod/sf"+path, http.StatusOK)
	}
	get("/prod/sf/browser", http.StatusOK)
	get("/prod/browser", http.StatusNotFound)
	get("/prod/mcp", http.StatusNotFound)
	if got := get("/prod/sf/mcp", http.StatusMethodNotAllowed); !strings.Contains(got, "MCP endpoint") {
		t.Errorf("GET of the MCP endpoint gave %s", got)
	}
	if got, want := get("/prod/sf/openapi.json", http.StatusOK), `"servers":[{"url":"`+s.URL()+`/prod/sf"}]`; !strings.Contains(got, want) {
		t.Errorf("the document lacks %s: %.400s", want, got)
	}
}

func TestRepeatedNamesSurviveTheGateway(t *testing.T) {
	c := stack.ClientFor(t, "")
	if got := c.Get("/browser?workspace=a&workspace=b").Want(t, http.StatusBadRequest).Text("error"); !strings.Contains(got, "two different") {
		t.Errorf("got %s", got)
	}
	c.Get("/browser?session=a").Refused(t, http.StatusBadRequest, "names no workspace")
	c.With("X-Session-Key", "a").Get("/browser?workspace=b").Refused(t, http.StatusBadRequest, "Sf-Workspace")
	if got := c.Get("/browser?workspace=a").Want(t, http.StatusOK); got.Text("workspace") != "a" || got.Text("named_by") != "query" {
		t.Errorf("got %s", got.Raw)
	}
}

func TestReadyAsksTheHubAndShowsNoCredentials(t *testing.T) {
	withBrowser(t)
	harness.Eventually(t, "/ready to count the browser", func() bool {
		return stack.Client(t).Get("/ready").Want(t, http.StatusOK).Body["browsers"] == 1.0
	})

	proxy, err := harness.StartProxy(stack.Grid.URL())
	if err != nil {
		t.Fatal(err)
	}
	defer proxy.Close()
	proxy.Down()
	hub, err := url.Parse(proxy.URL())
	if err != nil {
		t.Fatal(err)
	}
	hub.User = url.UserPassword("user", "hunter2")
	s := stack.Another(t, func(o *emulator.Options) { o.Settings.Values.Grid.URL = hub.String() })
	c := s.Client(t)
	c.Get("/health").Want(t, http.StatusOK)
	ready, info := c.Get("/ready").Want(t, http.StatusServiceUnavailable), c.Get("/info").Want(t, http.StatusOK)
	harness.Eventually(t, "the log line", func() bool { return strings.Contains(s.Log.String(), `"status":503`) })
	if ready.Text("status") != "degraded" || ready.Text("error") == "" || strings.Contains(string(ready.Raw)+string(info.Raw)+s.Log.String(), "hunter2") {
		t.Errorf("got %s and %s", ready.Raw, info.Raw)
	}
}

func TestEveryToolAndItsRouteRefuseAlike(t *testing.T) {
	c := stack.Client(t)
	for _, row := range table.Rows() {
		if row.Route == (registry.Route{}) || row.HTTPOnly {
			continue
		}
		arguments, path := `{"no_such_argument":1}`, row.Route.Path
		for _, name := range row.Route.Wildcards() {
			arguments, path = `{"`+name+`":"click",`+arguments[1:], strings.Replace(path, "{"+name+"}", "click", 1)
		}
		route := c.Do(row.Route.Method, path, arguments).Want(t, http.StatusBadRequest)
		if tool := callTool(t, c, row.Name, arguments); !tool.IsError || tool.Content[0].Text != route.Text("error") || !strings.Contains(route.Text("error"), "no_such_argument") {
			t.Errorf("%s: the tool gave %+v and the route %s", row.Name, tool, route.Raw)
		}
	}
}

func TestAToolAndItsRouteGiveTheResultThatOpenAPIDescribes(t *testing.T) {
	c, document := withBrowser(t), loadOpenAPI(t, "/openapi.json")
	described := func(method, path string, got harness.Response) {
		t.Helper()
		schema := document.Paths.Find(path).GetOperation(method).Responses.Status(http.StatusOK).Value.Content.Get("application/json").Schema.Value
		if err := schema.VisitJSON(got.Want(t, http.StatusOK).Body, openapi3.EnableJSONSchema2020()); err != nil {
			t.Errorf("%s gave %.500s: %v", path, got.Raw, err)
		}
	}
	for _, call := range []struct{ tool, path, arguments string }{
		{"open_session", "/browser", `{}`},
		{"navigate", "/browser/navigate", `{"url":"about:blank"}`},
		{"execute_script", "/browser/script", `{"script":"document.body.innerHTML = '<input id=a aria-label=Name><p>x &lt; é</p>'; return [Number.MAX_SAFE_INTEGER, null]"}`},
		{"write", "/browser/write", `{"selector":"{\"css\":\"#a\"}","text":"é<","clear":"true"}`},
		{"extract", "/browser/extract", `{"selector":{"xpath":"//p"},"wait_timeout":"5"}`},
		{"outline", "/browser/outline", `{"limit":5.0}`},
		{"tab", "/browser/tab", `{"action":" LIST "}`},
	} {
		route, tool := c.Post(call.path, call.arguments), callTool(t, c, call.tool, call.arguments)
		described(http.MethodPost, call.path, route)
		var structured map[string]any
		if err := json.Unmarshal(tool.StructuredContent, &structured); err != nil {
			t.Fatalf("%s gave %+v", call.tool, tool)
		}
		if tool.Content[0].Text+"\n" != string(route.Raw) || !cmp.Equal(structured, route.Body) {
			t.Errorf("%s: the tool gave %s and the route %s", call.tool, tool.Content[0].Text, route.Raw)
		}
	}
	for _, path := range append(opsRoutes, "/browser") {
		described(http.MethodGet, path, c.Get(path))
	}

	route, tool := c.Post("/browser/screenshot", `{"selector":{"css":"p"},"save":false}`), callTool(t, c, "screenshot", `{"selector":{"css":"p"},"save":false}`)
	described(http.MethodPost, "/browser/screenshot", route)
	var fields map[string]any
	if len(tool.Content) != 2 || tool.StructuredContent != nil || json.Unmarshal([]byte(tool.Content[1].Text), &fields) != nil || fields["image"] != nil {
		t.Fatalf("screenshot gave %.500v", tool)
	}
	if fields["image"] = tool.Content[0].Data; !cmp.Equal(fields, route.Body) {
		t.Error(cmp.Diff(route.Body, fields))
	}
}

func TestBodyCaps(t *testing.T) {
	c := withBrowser(t)
	script := `{"script":"//` + strings.Repeat("x", registry.MaxBody) + `"}`
	text := c.Post("/browser/script", script).Want(t, http.StatusRequestEntityTooLarge).Text("error")
	if tool := callTool(t, c, "execute_script", script); !tool.IsError || tool.Content[0].Text != text || !strings.Contains(text, "1 MiB") {
		t.Errorf("the tool gave %+v and the route %s", tool, text)
	}

	c.Post("/browser/script", `{"script":"document.body.innerHTML = '<input type=file>'"}`).Want(t, http.StatusOK)
	wantFile := func(size int) {
		t.Helper()
		got := c.Post("/browser/script", `{"script":"return document.querySelector('input').files[0].size"}`)
		if got.Body["result"] != float64(size) {
			t.Errorf("the page has %s, want a file of %d bytes", got.Raw, size)
		}
	}
	upload := func(size int) harness.Response {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		_ = form.WriteField("selector", `{"css":"input"}`)
		file, _ := form.CreateFormFile("content", "big.bin")
		_, _ = file.Write(bytes.Repeat([]byte{0xff}, size))
		_ = form.Close()
		return c.With("Content-Type", form.FormDataContentType()).Post("/browser/upload", body.Bytes())
	}
	upload(registry.MaxUpload).Want(t, http.StatusOK)
	if text := upload(registry.MaxUpload+1).Want(t, http.StatusRequestEntityTooLarge).Text("error"); !strings.Contains(text, "4 MiB") {
		t.Errorf("got %s", text)
	}
	wantFile(registry.MaxUpload)

	// The gateway encodes every body again, which leaves room for this much base64.
	const inline = 3_500_000
	content := base64.StdEncoding.EncodeToString(make([]byte, inline))
	if tool := callTool(t, c, "upload_file", `{"selector":{"css":"input"},"filename":"a.bin","content":"`+content+`"}`); tool.IsError {
		t.Errorf("got %+v", tool)
	}
	wantFile(inline)
}

func TestACallIsOneLogLineWithNoSecret(t *testing.T) {
	c := stack.Client(t)
	c.Post("/browser/write?note=hunter2", `{"text":"hunter2","selector":{"css":"hunter2"}}`).Want(t, http.StatusBadRequest)
	callTool(t, c, "execute_script", `{"script":"hunter2"}`)
	for _, tool := range []string{"write", "execute_script"} {
		line := `"tool":"` + tool + `","workspace":"` + c.Workspace + `","status":400`
		harness.Eventually(t, line, func() bool { return strings.Count(stack.Log.String(), line) == 1 })
	}
	for _, secret := range []string{"hunter2", stack.Token(), `"request_id":""`} {
		if strings.Contains(stack.Log.String(), secret) {
			t.Errorf("the log has %s", secret)
		}
	}
}
