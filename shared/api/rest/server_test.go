package rest_test

import (
	"bytes"
	"mime/multipart"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/rest"
	"selenium-flow/shared/browsing/grid"
)

func TestCalls(t *testing.T) {
	const clicked = `{"action":"click","workspace":"w","within":240}`
	a := newAPI(t)
	for _, c := range []struct {
		line, body string
		status     int
		want       string
	}{
		{"POST /it/act/click?workspace=w", "", 200, clicked},
		{"POST //it/act/Click/?workspace=w", "\uFEFF{\"action\": \"click\", \"sleep\": \"0\"}\r\n", 200, clicked},
		{"POST /it/act/click?answer_within=600", "{}", 200, `"within":600`},
		{"DELETE /it", "", 200, "{}"},
		{"GET /it?workspace=w", "", 200, `"workspace":"w"`},
		{"GET /it?session=w", "", 400, "names no workspace"},
		{"GET /it/parts/a%2Fb%20c/", "", 200, `{"part":"a/b c"}`},
		{"GET /", "", 200, "<title>Selenium Flow</title>"},

		{"GET /it", "", 400, `{"error":"This request names no workspace.`},
		{"POST /it/act/click?workspace=..", "", 400, "1 to 64"},
		{"POST /it/act/click?answer_within=841", "", 400, "1 to 840"},
		{"POST /it/act/tap", "", 400, "action must be one of"},
		{"POST /it/act/click", `{"action":"busy"}`, 400, "different values for action"},
		{"POST /it/act/click", "sleep=1", 400, "not valid JSON"},
		{"POST /it/act/click", strings.Repeat(" ", registry.MaxBody), 200, "click"},
		{"POST /it/act/click", strings.Repeat(" ", registry.MaxBody+1), 413, "1 MiB"},
		{"POST /it/upload", strings.Repeat(" ", registry.MaxUploadBody+1), 413, "4 MiB"},
		{"POST /it/act/busy", "", 429, `{"error":"Busy <now>."}`},
		{"POST /it/act/crash", "", 500, `{"error":"The server failed unexpectedly.`},
		{"POST /it/act", "", 404, "/openapi.json lists the routes"},
		{"PUT /it", "", 405, "Use DELETE, GET, HEAD."},
	} {
		t.Run(c.line, func(t *testing.T) {
			want(t, a.send(c.line, c.body, "Content-Type: application/x-www-form-urlencoded"), c.status, c.want)
		})
	}
}

func TestErrorHeaders(t *testing.T) {
	a := newAPI(t)
	for _, c := range []struct{ line, credential, header, want string }{
		{"POST /it/act/busy", token, "Retry-After", "2"},
		{"GET /it/upload", token, "Allow", "POST"},
		{"GET /it", "wrong", "WWW-Authenticate", "Bearer"},
	} {
		if got := a.send(c.line, "", "Authorization: "+c.credential).Header().Get(c.header); got != c.want {
			t.Errorf("%s: %s is %q, want %q", c.line, c.header, got, c.want)
		}
	}
}

// form takes parts as {name, file name, content}.
func form(t *testing.T, parts ...[3]string) (body, header string) {
	t.Helper()
	var out bytes.Buffer
	writer := multipart.NewWriter(&out)
	for _, part := range parts {
		// An empty file name makes a plain field.
		w, err := writer.CreateFormFile(part[0], part[1])
		if err == nil {
			_, err = w.Write([]byte(part[2]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String(), "Content-Type: " + writer.FormDataContentType()
}

func TestMultipart(t *testing.T) {
	a := newAPI(t)
	file := [3]string{"content", "a b.bin", "\xff\x00\r\n"}
	for name, c := range map[string]struct {
		parts  [][3]string
		status int
		want   string
	}{
		"a file and fields": {[][3]string{file, {"selector", "", `{"css":"#f"}`}, {"wait", "", "3"}, {"filename", "", ""}},
			200, `{"content":"/wANCg==","filename":"a b.bin","selector":{"css":"#f"},"wait":3}`},
		"filename wins":    {[][3]string{file, {"filename", "", "b.txt"}}, 200, `"filename":"b.txt"`},
		"an empty file":    {[][3]string{{"content", "none.txt", ""}}, 200, `{"filename":"none.txt"}`},
		"the largest file": {[][3]string{{"content", "f", strings.Repeat("x", registry.MaxUpload)}}, 200, `"filename":"f"`},
		"a byte more":      {[][3]string{{"content", "f", strings.Repeat("x", registry.MaxUpload+1)}}, 413, "4 MiB"},
		"two files":        {[][3]string{file, file}, 400, "twice"},
		"the wrong part":   {[][3]string{{"file", "f", "x"}}, 400, "-F content=@path"},
		"an unknown field": {[][3]string{{"colour", "", "x"}}, 400, "is unknown"},
		"too many parts":   {make([][3]string, 100), 400, "64 parts"},
	} {
		t.Run(name, func(t *testing.T) {
			body, header := form(t, c.parts...)
			want(t, a.send("POST /it/upload", body, header), c.status, c.want)
		})
	}
	body, header := form(t, file)
	want(t, a.send("POST /it/upload", body[:len(body)-20], header), 400, "cut short")
	want(t, a.send("POST /it/upload", body, "Content-Type: multipart/form-data"), 400, "boundary")
	want(t, a.send("POST /it/act/click", body, header), 400, "takes no multipart form")
}

func TestOnlyACallNearTheIdleLimitLosesItsStatus(t *testing.T) {
	for _, c := range []struct {
		action, sleep string
		status        int
		body, logged  string
	}{
		{"busy", "269", 429, `{"error":"Busy <now>."}`, `"status":429`},
		{"busy", "295", 200, "\n\n\n" + `{"error":"Busy <now>."}`, `"status":429`},
		{"click", "275", 200, "\n" + `{"action":"click","workspace":"","within":840}`, `"status":200`},
	} {
		synctest.Test(t, func(t *testing.T) {
			a := newAPI(t)
			w := a.send("POST /it/act/"+c.action+"?answer_within=840", `{"sleep":`+c.sleep+`}`)
			if w.Code != c.status || w.Body.String() != c.body+"\n" || w.Flushed != (c.status == 200) || !strings.Contains(a.log.String(), c.logged) {
				t.Errorf("after %s s: got %d %q, and logged %s", c.sleep, w.Code, w.Body, &a.log)
			}
		})
	}
}

func TestThePrefix(t *testing.T) {
	a := newAPI(t, func(o *rest.Options) { o.RoutePrefix = "/sf" })
	want(t, a.send("DELETE /sf/it", ""), 200, "{}")
	want(t, a.send("DELETE /it", ""), 404, "MCP is at /sf/mcp")
	for _, prefix := range []string{"", "/sf"} {
		for path, body := range map[string]string{
			"/":        "<title>",
			"/health":  `{"status":"ok"}`,
			"/started": `{"status":"started"}`,
			"/ready":   `"status":"ok"`,
			"/info":    `{"name":"selenium-flow","version":"1","mount":"/sf","mcp":"/sf/mcp","grid":"http://hub:4444","workspaces":"dynamodb"}`,
		} {
			want(t, a.send("GET "+prefix+path, "", "Authorization: "), 200, body)
		}
	}
	want(t, a.send("GET /sf/openapi.json", "", "Authorization: ", "X-Forwarded-Prefix: /prod"), 200, `"servers":[{"url":"https://localhost:8000/prod/sf"}]`)

	a = newAPI(t, func(o *rest.Options) { o.RoutePrefix, o.PublicBaseURL = "/sf", "https://flow.test" })
	want(t, a.send("GET /sf/openapi.yaml", "", "Authorization: ", "X-Forwarded-Prefix: /prod"), 200, "- url: https://flow.test/sf\n")
}

func TestReady(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAPI(t)
		a.hub.status = grid.Status{Sessions: 2}
		const ok = `{"status":"ok","grid":"http://hub:4444","grid_ready":false,"browsers":2,"workspaces":"dynamodb"}`
		want(t, a.send("GET /ready", ""), 200, ok)

		a.hub.hang = true
		time.Sleep(time.Second)
		want(t, a.send("GET /ready", ""), 200, ok)
		time.Sleep(2 * time.Second)
		for range 2 {
			want(t, a.send("GET /ready", ""), 503, `{"status":"degraded","grid":"http://hub:4444","grid_ready":false,"browsers":null,"workspaces":"dynamodb","error":"The Grid is silent."}`)
		}
		want(t, a.send("GET /health", ""), 200, "ok")
		if a.hub.asked != 2 {
			t.Errorf("the hub was asked %d times, want 2", a.hub.asked)
		}
	})
}

func TestWithAuthOffEveryRouteRefusesOtherPages(t *testing.T) {
	a := newAPI(t, func(o *rest.Options) { o.Guard = auth.Off() })
	for _, line := range []string{"DELETE /it", "GET /info", "GET /openapi.json", "GET /"} {
		want(t, a.send(line, "", "Authorization: "), 200, "")
		want(t, a.send(line, "", "Origin: http://localhost:3000"), 403, "other origins")
	}
}

func TestTheLogHoldsNothingOfTheRequestButItsWorkspace(t *testing.T) {
	a := newAPI(t)
	a.send("POST /it/act/hunter2?workspace=w&key=hunter2", `{"hunter2":1}`)
	a.send("GET /it/parts/hunter2?workspace=w", "")
	a.send("GET /hunter2", "")
	a.send("GET /it?workspace=hunter2", "", "Authorization: hunter2")
	a.send("GET /health", "")
	log := a.log.String()
	if strings.Count(log, "\n") != 4 || strings.Contains(log, "hunter2") || strings.Contains(log, token) ||
		!strings.Contains(log, `"tool":"act","workspace":"w","status":400`) {
		t.Errorf("logged:\n%s", log)
	}
}

func BenchmarkCall(b *testing.B) {
	a := newAPI(b)
	for b.Loop() {
		a.send("POST /it/act/click?workspace=w", `{"sleep":0}`)
		a.log.Reset()
	}
}
