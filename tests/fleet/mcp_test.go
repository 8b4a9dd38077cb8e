package fleet_test

import (
	"net/http"
	"strings"
	"testing"

	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/harness"
)

func TestAnOpenOverMCPReportsItsWait(t *testing.T) {
	s := begin(t)
	c := s.client().With("Accept", "application/json, text/event-stream")
	s.hold()
	await := later(s, c, "/mcp", object{
		"jsonrpc": "2.0", "id": 1, "method": "tools/call",
		"params": object{"name": "open_session", "arguments": object{}, "_meta": object{"progressToken": "p"}},
	})
	// The open asks ECS about its node just before it reports.
	asked := stack.AWS().Record(awsfault.Match{Function: "mcp", Operation: "DescribeTasks"})
	defer asked.Off()
	harness.Eventually(t, "the open to wait", func() bool { return asked.Count() > 1 })
	stack.Cluster().Kill(s.live()[0].ARN, "Out of memory")

	stream := string(await().Want(t, http.StatusOK).Raw)
	for _, want := range []string{"notifications/progress", "Waiting for a chrome node to start", "Out of memory", `"isError":true`} {
		if !strings.Contains(stream, want) {
			t.Errorf("the stream lacks %s: %s", want, stream)
		}
	}
	s.wantTasks(1, 0)
}
