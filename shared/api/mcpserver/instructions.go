package mcpserver

import (
	"context"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"selenium-flow/shared/api/guide"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
)

// addInstructions covers both handshakes: initialize, and server/discover from protocol 2026-07-28.
func addInstructions(hooks *server.Hooks, table *registry.Registry) {
	hooks.AddAfterInitialize(func(ctx context.Context, _ any, _ *mcp.InitializeRequest, result *mcp.InitializeResult) {
		result.Instructions = exchangeOf(ctx).instructions() + operatorsSkills(ctx, table)
	})
	hooks.AddAfterDiscover(func(ctx context.Context, _ any, _ *mcp.DiscoverRequest, result *mcp.DiscoverResult) {
		result.Instructions = exchangeOf(ctx).instructions() + operatorsSkills(ctx, table)
	})
}

// operatorsSkills names them, since most clients show a model no list of resources.
func operatorsSkills(ctx context.Context, table *registry.Registry) string {
	var names []string
	for _, r := range exchangeOf(ctx).instancesIfAtHand(ctx, table) {
		if strings.HasPrefix(r.URI, guide.OperatorsRoot) {
			names = append(names, r.Name)
		}
	}
	if names == nil {
		return ""
	}
	const mostBytes = 600
	return "\n\nThis server's operator has written skills too. Before a task, see whether one fits in " + guide.OperatorsIndex +
		" which describes: " + fault.Clip(strings.Join(names, ", "), mostBytes)
}

// instructions start with what would fail every call, since some clients cut them short.
func (x *exchange) instructions() string {
	switch {
	case x.refused != nil:
		return guide.Misconfigured + fault.From(x.refused).Text + "\n\n" + guide.Instructions
	case x.call.Caller.Workspace == "":
		return guide.NoWorkspace + "\n\n" + guide.Instructions
	}
	return guide.Instructions
}
