package surfaces

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"selenium-flow/shared/api/guide"
	"selenium-flow/shared/api/mcpserver"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/flows/flow"
	"selenium-flow/tests/harness"
)

var (
	namedCall = regexp.MustCompile("`(\\w+)\\(([\\w, ]*)\\)`")
	namedURI  = regexp.MustCompile(`\b(skill|workspace|session|flow|run|secret|schedule|note)://[\w/.-]*\w`)
	namedWord = regexp.MustCompile("`([a-z_]+|[a-z]+\\.[a-z_]+)`")
	example   = regexp.MustCompile("(?s)```json\n(.*?)```")
)

func TestTheGuidanceNamesOnlyWhatExists(t *testing.T) {
	session := stack.Client(t).MCP(nil)
	read := func(uri string) string {
		result, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		if err != nil {
			t.Fatalf("%s: %v", uri, err)
		}
		return result.Contents[0].Text
	}
	texts := []string{session.InitializeResult().Instructions}
	for name, arguments := range map[string]map[string]string{"build_flow": {"task": "t", "url": "u"}, "repair_flow": {"flow": "f"}} {
		prompt, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name, Arguments: arguments})
		if _, refused := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name}); err != nil || refused == nil {
			t.Fatal(name, err, refused)
		}
		texts = append(texts, prompt.Messages[0].Content.(*mcp.TextContent).Text)
	}
	for _, page := range guide.Resources() {
		texts = append(texts, read(page.URI))
	}

	table := mcpserver.WithGuide(tools.Registry(tools.Services{}))
	rows := append(mcpserver.Tools(table), tools.Show(table))
	// A word in code is a tool, a setting, or in some schema.
	schemas := []any{flow.Schema(table), "totp"}
	for _, row := range rows {
		texts, schemas = append(texts, row.Description), append(schemas, row.Name, row.InputSchema(), row.ResultSchema())
	}
	for _, resource := range table.Resources() {
		schemas = append(schemas, resource.ResultSchema())
	}
	for _, key := range settings.Keys() {
		schemas = append(schemas, key.Name)
	}
	words, err := json.Marshal(schemas)
	if err != nil {
		t.Fatal(err)
	}
	all := strings.Join(texts, "\n")
	calls := namedCall.FindAllStringSubmatch(all, -1)
	if len(calls) < 60 {
		t.Errorf("only %d calls were found", len(calls))
	}
	for _, call := range calls {
		i := slices.IndexFunc(rows, func(row registry.Row) bool { return row.Name == call[1] })
		if i < 0 || slices.ContainsFunc(strings.Fields(strings.ReplaceAll(call[2], ",", "")), func(name string) bool { return rows[i].InputSchema().Properties[name] == nil }) {
			t.Errorf("there is no %s", call[0])
		}
	}
	for _, uri := range namedURI.FindAllString(all, -1) {
		if _, _, err := table.Resolve(uri); err != nil {
			t.Errorf("there is no %s", uri)
		}
	}
	for _, word := range namedWord.FindAllStringSubmatch(all, -1) {
		if word[1] != "a.b_c" && !strings.Contains(string(words), `"`+word[1]+`"`) {
			t.Errorf("nothing is called %s", word[1])
		}
	}
	saved, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "save_flow", Arguments: json.RawMessage(example.FindStringSubmatch(all)[1])})
	if err != nil || saved.IsError {
		t.Errorf("the example: %v, %+v", err, saved.Content[0])
	}
}

func TestAClientCanAskForLess(t *testing.T) {
	client := stack.Client(t).With("Content-Type", "application/json")
	list := func(c *harness.Client, route, method string) string {
		return string(c.OK(http.MethodPost, route, map[string]any{"jsonrpc": "2.0", "id": 1, "method": method}).Raw)
	}
	core := list(client, "/mcp?tools=core", "tools/list")
	if t.Log(len(core), "bytes"); len(core) > 12_000 || core != list(client.With("Sf-Tools", "Core"), "/mcp", "tools/list") || !strings.Contains(core, `"fill_form"`) || strings.Contains(core, `"save_flow"`) {
		t.Errorf("the core tools take %d bytes: %.300s", len(core), core)
	}
	for method, part := range map[string]string{"resources/list": guide.First, "prompts/list": "build_flow"} {
		if !strings.Contains(list(client, "/mcp", method), part) || strings.Contains(list(client, "/mcp?via=local", method), part) {
			t.Errorf("%s is listed wrongly", part)
		}
	}
}
