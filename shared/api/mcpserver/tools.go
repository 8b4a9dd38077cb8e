package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
)

// Tools lists every tool that MCP serves: the registry's rows, then the two
// that read its resources.
func Tools(table *registry.Registry) []registry.Row {
	own := slices.DeleteFunc(table.Rows(), func(row registry.Row) bool { return row.HTTPOnly })
	return slices.Concat(own, resourceTools(table))
}

func addTools(core *server.MCPServer, hooks *server.Hooks, table *registry.Registry, app *App) {
	rows := Tools(table)
	if app != nil {
		rows = append(rows, app.Tool(table))
	}
	isCore := map[string]bool{}
	for _, row := range rows {
		isCore[row.Name] = row.Core
		core.AddTool(mcp.Tool{Name: row.Name}, handler(row))
	}
	// Most processes are never asked for the list, so it is no part of a start.
	all := sync.OnceValue(func() (tools []mcp.Tool) {
		described := map[string]bool{}
		for i, row := range rows {
			if app != nil && i == len(rows)-1 {
				return append(tools, describeAppTool(row))
			}
			tools = append(tools, describe(row, described))
		}
		return tools
	})
	// A hook, because a tool filter would also refuse calls to what it hides.
	// It keeps the table's order too, which is the order in which to learn them.
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *mcp.ListToolsRequest, result *mcp.ListToolsResult) {
		x := exchangeOf(ctx)
		result.Tools = slices.DeleteFunc(slices.Clone(all()), func(tool mcp.Tool) bool {
			return x.coreOnly && !isCore[tool.Name] || tool.Meta != nil && !x.rendersApps ||
				x.readsResources && (tool.Name == "list_resources" || tool.Name == "read_resource")
		})
	})
}

// describe lists no output schema: every listed byte is read by a model on
// every turn, and the OpenAPI document has them. Nor does it repeat what an
// earlier tool has said of the same argument.
func describe(row registry.Row, described map[string]bool) mcp.Tool {
	input := row.BriefSchema()
	for name, argument := range input.Properties {
		if text := name + argument.Description; described[text] {
			argument.Description = ""
		} else {
			described[text] = true
		}
	}
	schema, err := json.Marshal(input)
	if err != nil {
		panic(fmt.Sprintf("the schema of %s: %v", row.Name, err))
	}
	return mcp.Tool{
		Name: row.Name, Title: row.Title, Description: row.Description, RawInputSchema: schema,
		Annotations: mcp.ToolAnnotation{
			ReadOnlyHint:    new(row.Hints.ReadOnly),
			DestructiveHint: new(row.Hints.Destructive),
			IdempotentHint:  new(row.Hints.Idempotent),
			OpenWorldHint:   new(!row.Hints.ClosedWorld),
		},
	}
}

func handler(row registry.Row) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		x := exchangeOf(ctx)
		x.line.Tool, x.line.Routine = row.Name, false
		result, err := x.run(ctx, row, request.Params.Meta)
		if err != nil {
			x.line.Fail(err)
			return mcp.NewToolResultError(fault.From(err).Text), nil
		}
		return result, nil
	}
}

func (x *exchange) run(ctx context.Context, row registry.Row, meta *mcp.Meta) (*mcp.CallToolResult, error) {
	if x.refused != nil {
		return nil, x.refused
	}
	if x.size > row.BodyCap() {
		return nil, row.TooLarge()
	}
	arguments, err := registry.ParseArguments(x.arguments)
	if err != nil {
		return nil, err
	}
	x.arguments = nil

	call := x.call
	var stop func()
	call.Progress, stop = x.keepAlive(ctx, meta)
	defer stop()
	result, err := row.Run(ctx, call, arguments)
	if err != nil {
		return nil, err
	}
	if picture, ok := result.(image); ok {
		return x.imageResult(picture)
	}
	switch blob, _ := result.(registry.Blob); {
	case blob.Text != nil:
		return mcp.NewToolResultText(x.standIn(*blob.Text)), nil
	case blob.Data != nil && slices.Contains(modelImages, blob.MIME):
		return &mcp.CallToolResult{Content: []mcp.Content{mcp.NewImageContent(x.standIn(blob.Data), blob.MIME)}}, nil
	}
	text, err := registry.Encode(result)
	if err != nil {
		return nil, err
	}
	answer := mcp.NewToolResultText(x.standIn(string(text)))
	// MCP allows only an object here; the text is complete without it.
	if text[0] == '{' {
		answer.StructuredContent = x.standIn(text)
	}
	return answer, nil
}

// modelImages are the pictures that models read.
var modelImages = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// image is a result whose field named image holds a PNG.
type image interface{ ImagePNG() (base64 string) }

// imageResult has no structured content, since several clients would show the
// model nothing else.
func (x *exchange) imageResult(result image) (*mcp.CallToolResult, error) {
	text, err := registry.Encode(withoutImage(result))
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return nil, err
	}
	delete(fields, "image")
	if text, err = registry.Encode(fields); err != nil {
		return nil, err
	}
	return &mcp.CallToolResult{Content: []mcp.Content{
		mcp.NewImageContent(x.standIn(result.ImagePNG()), "image/png"),
		mcp.NewTextContent(string(text)),
	}}, nil
}

// withoutImage blanks the image in a copy, so that megabytes are not encoded
// only to be dropped.
func withoutImage(result image) any {
	original := reflect.Indirect(reflect.ValueOf(result))
	blanked := reflect.New(original.Type()).Elem()
	blanked.Set(original)
	for field, value := range blanked.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == "image" {
			value.SetZero()
		}
	}
	return blanked.Interface()
}
