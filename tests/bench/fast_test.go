package bench_test

import (
	"net/http"
	"testing"
	"time"

	"selenium-flow/shared/browsing/grid"
	"selenium-flow/tests/fixture"
)

// BenchmarkFastPath takes turns, on one Chrome, between a call through the stack and a
// bare WebDriver find and act sent straight to the Grid.
func BenchmarkFastPath(b *testing.B) {
	const warmUp, rounds, text = 100, 150, "Twenty letters, here"
	useGrid(b, stack.Grid.URL(), true)
	client := open(b, "chrome", fixture.Start(b).Page(counter+`<input id="plain"><input id="heard" onkeydown="0">`))
	session := "/session/" + stack.Grid.Sessions(b)[0]
	bare := func(css, command string) {
		var found struct{ Value grid.Element }
		stack.Grid.Do(b, http.MethodPost, session+"/element", object{"using": "css selector", "value": css}).Decode(b, &found)
		stack.Grid.Do(b, http.MethodPost, session+"/element/"+found.Value.ID+command, object{"text": text}).Want(b, http.StatusOK)
	}
	for _, id := range []string{"go", "plain", "heard"} {
		b.Run(id, func(b *testing.B) {
			tool, command, args := "write", "/value", object{"selector": object{"css": "#" + id}, "text": text}
			if id == "go" {
				tool, command, args = "interact", "/click", object{"selector": args["selector"], "action": "click"}
			}
			var through, direct []time.Duration
			for range warmUp + rounds {
				direct = append(direct, timed(func() { bare("#"+id, command) }))
				through = append(through, timed(func() { call(b, client, "mcp", tool, "", args) }))
			}
			if id != "go" && client.Act("script", object{"script": "return " + id + ".value"}).Text("result") != text {
				b.Fatal("the field holds another text")
			}
			compare(b, client, 2*(warmUp+rounds), through[warmUp:], direct[warmUp:])
		})
	}
}

func BenchmarkReadPage(b *testing.B) {
	useGrid(b, stack.Grid.URL(), true)
	client := open(b, "chrome", fixture.Start(b).URL("/orders"))
	for name, args := range map[string]object{"first": {}, "find": {"find": "ORD-0417"}} {
		b.Run(name, func(b *testing.B) { median(b, 40, func() { call(b, client, "mcp", "read_page", "", args) }) })
	}
}
