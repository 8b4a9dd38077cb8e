package together_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"selenium-flow/local/emulator"
	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/api/mcpserver"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/config/overrides"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/files"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/operator"
)

// doors lists every way in, from the tables that the functions serve.
func doors() (all []string) {
	callers := mcpserver.WithGuide(tools.Registry(tools.Services{}))
	for _, table := range []*registry.Registry{
		callers, admin.Registry(admin.Parts{Overrides: overrides.New(nil, settings.Defaults())}),
		registry.New(new(files.Service).RecorderRoutes(), auth.Metadata(settings.Defaults().Values)),
	} {
		for _, row := range table.Rows() {
			all = append(all, row.Route.Method+" "+row.Route.Path)
		}
		for _, resource := range table.Resources() {
			all = append(all, resource.Route.Method+" "+resource.Route.Path)
		}
	}
	for _, row := range append(mcpserver.Tools(callers), tools.Show(callers)) {
		all = append(all, "TOOL "+row.Name)
	}
	for _, resource := range callers.Resources() {
		all = append(all, "READ "+resource.URI)
	}
	for _, function := range topology.Functions("") {
		for _, route := range function.Routes {
			all = append(all, "GET "+route)
		}
	}
	all = append(all, "GET /health", "GET /started", "GET /ready", "GET /info", "GET /openapi.json", "GET /openapi.yaml")
	return slices.DeleteFunc(all, func(door string) bool { return door == " " })
}

var variable = regexp.MustCompile(`\{[^}]*\}`)

func knock(c *harness.Client, door string) harness.Response {
	verb, name, _ := strings.Cut(door, " ")
	name = variable.ReplaceAllString(strings.Replace(name, "{proxy+}", "a/b/c", 1), "x")
	rpc := func(method string, params object) harness.Response {
		return c.Post("/mcp", object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	}
	if name == "/mcp" {
		verb, name = "TOOL", "outline"
	}
	switch verb {
	case "TOOL":
		return rpc("tools/call", object{"name": name, "arguments": object{}})
	case "READ":
		return rpc("resources/read", object{"uri": name})
	case http.MethodPost:
		return c.Post(name, object{"pass": "x", "size": 1})
	}
	return c.Do(verb, name, nil)
}

// TestEveryDoor holds each route, tool and URI to its line of testdata/doors.json.
func TestEveryDoor(t *testing.T) {
	t.Parallel()
	var table map[string][]string
	source, err := os.ReadFile("testdata/doors.json")
	must(t, err)
	must(t, json.Unmarshal(source, &table))
	listed, served := slices.Concat(slices.Collect(maps.Values(table))...), doors()
	for _, door := range served {
		if !slices.Contains(listed, door) {
			t.Errorf("%q is not in testdata/doors.json: list it under who may use it", door)
		}
	}
	for _, door := range listed {
		if !slices.Contains(served, door) {
			t.Errorf("%q is listed, and not served", door)
		}
	}

	issuer := startIssuer(t)
	s := operator.Serve(t, stack, func(o *emulator.Options) { o.Settings.Values.OIDC = issuer.settings() })
	c := s.ClientFor(t, "ours")
	expired := s.Key(t, object{"name": "old", "workspaces": "*", "expires_at": time.Now().Add(time.Hour).Format(time.RFC3339)})
	good, others := s.Key(t, object{"name": "good", "workspaces": "*"}), s.Key(t, object{"name": "other", "workspaces": "theirs*"})
	expire(t, s, "old")
	// What each credential gets at a caller's door and at the operator's. Zero is not tried.
	for _, try := range []struct {
		name, header     string
		caller, operator int
	}{
		{"nothing", "", 401, 401},
		{"a wrong token", "Bearer " + s.Token() + "x", 401, 401},
		{"a wrong key", "Bearer sfk_good_" + strings.Repeat("A", 26), 401, 401},
		{"an expired key", expired, 401, 401},
		{"an expired JWT", issuer.bearer(t, object{"exp": time.Now().Unix() - 1}), 401, 401},
		{"a key for another workspace", others, 403, 401},
		{"the callers' token", "Bearer " + s.Token(), 0, 401},
		{"a key", good, 0, 401},
		{"a caller's JWT", issuer.bearer(t, object{"roles": "agent"}), 0, 403},
		{"the operator's token", "Bearer " + s.AdminToken(), 401, 0},
	} {
		statuses := map[string]int{"caller": try.caller, "operator": try.operator, "anyone": 200, "a pass": 401, "a signed link": 403, "nothing there": 404}
		for who, some := range table {
			status, known := statuses[who]
			if !known {
				t.Fatalf("testdata/doors.json has the unknown group %q", who)
			}
			for _, door := range some {
				if status == 0 {
					break
				}
				got := knock(c.With("Authorization", try.header), door)
				// MCP says that the workspace is wrong in a result, which the model reads.
				if got.Body["jsonrpc"] != nil && strings.Contains(string(got.Raw), "The key other is only for workspaces named") {
					got.Status = http.StatusForbidden
				}
				if got.Status != status {
					t.Errorf("%s with %s: got %d, want %d: %.100s", door, try.name, got.Status, status, got.Raw)
				}
			}
		}
	}
}
