package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"selenium-flow/shared/api/guide"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
)

// WithGuide adds the skills, which only MCP serves.
func WithGuide(table *registry.Registry) *registry.Registry {
	return registry.New(table.Rows(), append(table.Resources(), guide.Resources()...))
}

func addPrompts(core *server.MCPServer, hooks *server.Hooks) {
	for _, prompt := range guide.Prompts() {
		described := mcp.Prompt{Name: prompt.Name, Title: prompt.Title, Description: prompt.Description}
		for _, a := range prompt.Arguments {
			described.Arguments = append(described.Arguments, mcp.PromptArgument{Name: a.Name, Description: a.Description, Required: a.Required})
		}
		core.AddPrompt(described, func(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			text := prompt.Description + "\n\n"
			for _, a := range prompt.Arguments {
				if value := strings.TrimSpace(request.Params.Arguments[a.Name]); value != "" {
					text += fmt.Sprintf("%s: %s\n", a.Name, value)
				} else if a.Required {
					return nil, server.NewHandlerError(readError{failure: fault.New(fault.Invalid, "%s needs %s. Fill it in.", prompt.Name, a.Name)})
				}
			}
			message := mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(text+"\n"+prompt.Steps))
			return mcp.NewGetPromptResult(prompt.Description, []mcp.PromptMessage{message}), nil
		})
	}
	hooks.AddAfterListPrompts(func(ctx context.Context, _ any, _ *mcp.ListPromptsRequest, result *mcp.ListPromptsResult) {
		if exchangeOf(ctx).hasGuide {
			result.Prompts = []mcp.Prompt{}
		}
	})
}
