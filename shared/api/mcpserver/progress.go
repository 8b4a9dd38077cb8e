package mcpserver

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"selenium-flow/shared/api/httpjson"
)

// keepAlive sends something at every heartbeat until stop is called: progress to
// a client that asked for it, and to any other, blank lines ahead of the result.
func (x *exchange) keepAlive(ctx context.Context, meta *mcp.Meta) (report func(message string), stop func()) {
	if meta == nil || meta.ProgressToken == nil {
		halt := httpjson.Whitespace(x, httpjson.HeartbeatInterval)
		return func(string) {}, func() { halt() }
	}
	var (
		mu    sync.Mutex
		count int
		last  = "Working"
		start = time.Now()
	)
	// send needs mu, which keeps the counts rising in the order that they are sent.
	send := func(message string) {
		count++
		// Progress is a courtesy: one that does not fit the queue is dropped.
		_ = server.ServerFromContext(ctx).SendNotificationToClient(ctx, string(mcp.MethodNotificationProgress),
			map[string]any{"progressToken": meta.ProgressToken, "progress": count, "message": message})
	}
	report = func(message string) {
		mu.Lock()
		defer mu.Unlock()
		last = message
		send(message)
	}
	return report, httpjson.StartHeartbeat(httpjson.HeartbeatInterval, func() {
		mu.Lock()
		defer mu.Unlock()
		send(fmt.Sprintf("%s (%.0f s)", last, time.Since(start).Seconds()))
	})
}
