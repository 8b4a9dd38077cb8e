package surfaces

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/loopback"
	"selenium-flow/local/setup"
	"selenium-flow/shared/api/mcpserver"
)

func TestTheOfficialSDKInEveryProtocolVersion(t *testing.T) {
	for _, version := range []string{oldest, "2025-06-18", "2025-11-25", modern} {
		t.Run(version, func(t *testing.T) {
			c, ctx := stack.Client(t), t.Context()
			// With this handler a modern client would subscribe, if it were invited to.
			session := connect(t, stack, &transport{header: c.Header}, version,
				&mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {}})
			if got := session.InitializeResult(); got.ServerInfo.Name != "selenium-flow" || !strings.Contains(got.Instructions, "open_session") {
				t.Errorf("the server introduced itself as %+v", got)
			}
			if list, err := session.ListTools(ctx, nil); err != nil || len(list.Tools) != len(mcpserver.Tools(table)) {
				t.Fatalf("listed %v, %v", list, err)
			}
			if list, err := session.ListResourceTemplates(ctx, nil); err != nil || len(list.ResourceTemplates) == 0 {
				t.Errorf("listed %v, %v", list, err)
			}

			if _, err := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: "workspace://nothing"}); err == nil || !strings.Contains(err.Error(), "workspace://current") {
				t.Errorf("an unknown URI gave %v", err)
			}
			for uri, part := range map[string]string{
				"session://current": "Write workspace://current", "session://current/live": "Write workspace://current",
				"session://files": "Write workspace://files", "session://files/a.txt": "Write workspace://files",
				"session://files/downloads": "under session://downloads", "session://site-data": "Write workspace://site-data",
				"session://console?level=error": "Write workspace://console", "session://network": "Write workspace://network",
				"skill://selenium-flow/SKILL.md": "No resource", "skill://selenium-flow/references/FILES.md": "No resource",
			} {
				if _, err := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri}); err == nil || !strings.Contains(err.Error(), part) {
					t.Errorf("%s gave %v", uri, err)
				}
			}
			for _, uri := range []string{"workspace://current", "workspace://current/live"} {
				read, err := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri})
				if err != nil || !strings.Contains(read.Contents[0].Text, `"workspace":"`+c.Workspace+`"`) {
					t.Errorf("%s: got %v, %v", uri, read, err)
				}
			}

			ended, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "end_browser"})
			if err != nil || ended.IsError || ended.StructuredContent.(map[string]any)["workspace"] != c.Workspace {
				t.Errorf("end_browser gave %+v, %v", ended, err)
			}
			refused, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "navigate", Arguments: map[string]any{"url": "about:blank"}})
			if err != nil || !refused.IsError || !strings.Contains(refused.Content[0].(*mcp.TextContent).Text, "open_session") {
				t.Errorf("navigate with no browser gave %+v, %v", refused, err)
			}
		})
	}
}

func TestABadNameReachesTheAgent(t *testing.T) {
	session := connect(t, stack, &transport{header: stack.ClientFor(t, "two words").Header}, modern, nil)
	if _, err := session.ListTools(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "open_session"})
	if err != nil || !result.IsError || !strings.Contains(result.Content[0].(*mcp.TextContent).Text, "A workspace name is") {
		t.Errorf("got %+v, %v", result, err)
	}
}

// Three calls wait for what never comes. The browser is ended only once each has
// shown a sign of life, so a gateway or an adapter that buffered would leave
// them to run out of time instead.
func TestALongCallStreamsBeforeItAnswers(t *testing.T) {
	c := withBrowser(t)
	var alive, finished sync.WaitGroup
	for _, client := range []struct {
		version       string
		wantsProgress bool
	}{{oldest, true}, {modern, true}, {modern, false}} {
		alive.Add(1)
		seen := sync.OnceFunc(alive.Done)
		via := &transport{header: c.Header}
		session := connect(t, stack, via, client.version, &mcp.ClientOptions{
			ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { seen() },
		})
		params := &mcp.CallToolParams{Name: "assert", Arguments: map[string]any{"script": "return false", "wait_timeout": 600}}
		if client.wantsProgress {
			params.SetProgressToken("p")
		} else {
			via.answered = seen
		}
		finished.Go(func() {
			defer seen()
			result, err := session.CallTool(t.Context(), params)
			if err != nil {
				t.Errorf("%+v: %v", client, err)
			} else if text := result.Content[0].(*mcp.TextContent).Text; !result.IsError || !strings.Contains(text, "ended") {
				t.Errorf("%+v: got %s", client, text)
			}
		})
	}
	alive.Wait()
	c.Do(http.MethodDelete, "/browser", nil).Want(t, http.StatusOK)
	finished.Wait()
}

func TestConformance(t *testing.T) {
	node, err := setup.NodeAtLeast(t.Context(), 22, os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	suite, err := filepath.Abs("../../node_modules/@modelcontextprotocol/conformance/dist/index.js")
	if err == nil {
		_, err = os.Stat(suite)
	}
	if err != nil {
		t.Fatalf("%v; run `npm ci`", err)
	}
	// The suite cannot send a token.
	open := stack.Another(t, func(o *emulator.Options) { o.Settings.Values.Auth.Off = true })
	for scenario, base := range map[string]string{
		"server-initialize": open.URL(), "ping": open.URL(), "tools-list": open.URL(), "resources-list": open.URL(),
		"dns-rebinding-protection": open.URL(),
		// Given no session id, this one stops with a warning before its first check.
		"server-sse-multiple-streams": withSessionID(t, open.URL()),
	} {
		t.Run(scenario, func(t *testing.T) {
			command := exec.CommandContext(t.Context(), node, suite, "server", "--url", base+"/mcp", "--scenario", scenario)
			command.Dir = t.TempDir()
			output, err := command.CombinedOutput()
			if err != nil || !regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed`).Match(output) {
				t.Errorf("%v:\n%s", err, output)
			}
		})
	}
}

// withSessionID is a proxy that adds a session id to the server's answers. The
// server issues none, and ignores any that it is sent.
func withSessionID(t *testing.T, server string) string {
	t.Helper()
	target, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { loopback.Forward(r, target) },
		ModifyResponse: func(r *http.Response) error {
			r.Header.Set("Mcp-Session-Id", "any")
			return nil
		},
	})
	t.Cleanup(proxy.Close)
	return proxy.URL
}
