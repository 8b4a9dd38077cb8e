// Package story_test follows the product's main job from the outside: sign in,
// go away, come back; over MCP with the official SDK, and over REST.
package story_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"selenium-flow/shared/api/tools"
	"selenium-flow/tests/harness"
)

var stack *harness.Stack

func TestMain(m *testing.M) { harness.Main(m, &stack, harness.Options{Proxy: true}) }

type object = map[string]any

func css(selector string) object { return object{"css": selector} }

// A surface calls a tool by name, and fails the test if the call fails.
type surface func(tool string, args object) object

// A dialer connects as the client's workspace.
type dialer func(t *testing.T, client *harness.Client) (call surface, hangUp func())

var surfaces = map[string]dialer{"mcp": overMCP, "rest": overREST}

func overREST(t *testing.T, client *harness.Client) (surface, func()) {
	return func(tool string, args object) object {
		t.Helper()
		for _, row := range tools.Registry(tools.Services{}).Rows() {
			if row.Name == tool {
				path := row.Route.Path
				for _, name := range row.Route.Wildcards() {
					path = strings.Replace(path, "{"+name+"}", args[name].(string), 1)
				}
				if tool == "get_run" {
					return client.OK(http.MethodGet, "/runs/"+args["run"].(string), nil).Body
				}
				return client.OK(row.Route.Method, path, args).Body
			}
		}
		t.Fatalf("no tool %s", tool)
		return nil
	}, func() {}
}

func overMCP(t *testing.T, client *harness.Client) (surface, func()) {
	t.Helper()
	session := client.MCP(nil)
	return func(tool string, args object) object {
		t.Helper()
		result, err := session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: args})
		if err != nil {
			t.Fatalf("%s: %v", tool, err)
		}
		// This reads the content blocks, as a model does.
		out := object{}
		for _, block := range result.Content {
			switch block := block.(type) {
			case *mcp.TextContent:
				if result.IsError || json.Unmarshal([]byte(block.Text), &out) != nil {
					t.Fatalf("%s: %s", tool, block.Text)
				}
			case *mcp.ImageContent:
				encoded, _ := json.Marshal(block.Data)
				out["image"] = strings.Trim(string(encoded), `"`)
			}
		}
		return out
	}, func() { _ = session.Close() }
}

// workspace is a client whose browser is ended with the test.
func workspace(t *testing.T) *harness.Client {
	client := stack.Client(t)
	t.Cleanup(func() { client.Do(http.MethodDelete, "/browser", nil).Want(t, http.StatusOK) })
	return client
}
