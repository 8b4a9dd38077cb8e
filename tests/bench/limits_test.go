package bench_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

// A limit is tried at what it allows, and far past it.
type limit struct {
	name        string
	under, over int
	try         func(n int) harness.Response
}

func letters(n int) string { return strings.Repeat("a", n) }

func csvOf(columns, rows int) string {
	header := make([]string, columns)
	for i := range header {
		header[i] = fmt.Sprint("c", i)
	}
	return strings.Join(header, ",") + strings.Repeat("\nx"+strings.Repeat(",x", columns-1), rows)
}

// runWith runs a flow that takes rows, and does nothing with them.
func runWith(c *harness.Client, rows any) harness.Response {
	c.OK(http.MethodPut, "/flows/rows", object{
		"parameters": object{"properties": object{"rows": object{"type": "array", "items": object{"type": "object"}}}},
		"steps":      []object{{"tool": "extract", "args": object{"selector": object{"css": "#field"}}}},
	})
	return c.Post("/flows/rows/runs", object{"params": object{"rows": rows}})
}

func limits(c, operator *harness.Client, page string) []limit {
	act := func(route string, args func(n int) object) func(int) harness.Response {
		return func(n int) harness.Response { return c.Post("/browser/"+route, args(n)) }
	}
	save := func(document func(n int) object) func(int) harness.Response {
		return func(n int) harness.Response {
			whole := document(n)
			if whole["steps"] == nil {
				whole["steps"] = []object{{"tool": "screenshot"}}
			}
			return c.Do(http.MethodPut, "/flows/f", whole)
		}
	}
	yaml := func(text string) harness.Response {
		return c.With("Content-Type", "application/yaml").Do(http.MethodPut, "/flows/f", "steps: [{tool: screenshot}]\n"+text)
	}
	secret := func(keys, size, origins int) harness.Response {
		values, allowed := object{}, []string{}
		for i := range keys {
			values[fmt.Sprint("k", i)] = strings.Repeat("zq", size/2)
		}
		for i := range origins {
			allowed = append(allowed, fmt.Sprintf("https://h%d.localhost", i))
		}
		defer operator.Do(http.MethodDelete, "/admin/secrets/s", nil)
		return operator.Do(http.MethodPut, "/admin/secrets/s", object{"keys": values, "allowed_urls": allowed})
	}
	// grown acts after the page's #big has been filled.
	grown := func(fill, route string, args object) func(int) harness.Response {
		return func(n int) harness.Response {
			c.Act("script", object{"script": fmt.Sprintf(fill, n)})
			defer c.Act("script", object{"script": "big.replaceChildren(); big.style = ''"})
			return c.Post("/browser/"+route, args)
		}
	}
	field := object{"css": "#field"}
	return []limit{
		{"body", 1<<20 - 100, 9 << 20, act("script", func(n int) object { return object{"script": "//" + letters(n)} })},
		{"upload", 3 << 20, 7 << 20, act("upload", func(n int) object {
			return object{"selector": object{"css": "#file"}, "content": base64.StdEncoding.EncodeToString(make([]byte, n))}
		})},
		{"presigned", 256 << 20, 1 << 40, func(n int) harness.Response { return c.Post("/files/uploads", object{"filename": "a", "size": n}) }},
		{"file-name", 255, 500_000, func(n int) harness.Response { return c.Post("/files/uploads", object{"filename": letters(n)}) }},
		{"url", 16<<10 - 100, 900_000, act("navigate", func(n int) object { return object{"url": page + "#" + letters(n)} })},
		{"css", 10_000, 900_000, act("extract", func(n int) object { return object{"selector": object{"css": "#field,#" + letters(n-8)}} })},
		{"wait", 3600, 1 << 40, act("extract", func(n int) object { return object{"selector": field, "wait_timeout": n} })},
		{"fields", 200, 15_000, act("fill-form", func(n int) object {
			return object{"fields": slices.Repeat([]object{{"selector": field, "value": "a"}}, n)}
		})},
		{"outline", 1000, 1 << 30, act("outline", func(n int) object { return object{"limit": n} })},
		{"read", 1_000_000, 1 << 40, act("read-page", func(n int) object { return object{"max_bytes": n} })},
		{"keys", 6, 100_000, act("press-key", func(n int) object { return object{"key": strings.Repeat("a+", n-1) + "a"} })},
		{"window", 2000, 1 << 30, act("resize", func(n int) object { return object{"width": n} })},
		{"result", 4<<20 - 100, 100 << 20, act("script", func(n int) object { return object{"script": fmt.Sprintf("return 'a'.repeat(%d)", n)} })},
		{"extract", 2_900_000, 30_000_000, grown("big.hidden = true; big.textContent = 'a'.repeat(%d)", "extract", object{"selector": object{"css": "#big"}})},
		{"screenshot", 29_000, 5_000_000, grown("big.hidden = false; big.style.height = '%dpx'", "screenshot", object{"full_page": true})},
		{"capabilities", 16<<10 - 200, 900_000, func(n int) harness.Response {
			defer c.Do(http.MethodDelete, "/browser?session=other", nil)
			return c.Post("/browser", object{"session": "other", "capabilities": object{"se:name": letters(n)}})
		}},
		{"steps", 1000, 40_000, save(func(n int) object { return object{"steps": slices.Repeat([]object{{"tool": "screenshot"}}, n)} })},
		{"description", 4000, 900_000, save(func(n int) object { return object{"description": letters(n)} })},
		{"sites", 100, 50_000, save(func(n int) object { return object{"sites": slices.Repeat([]string{"example.com"}, n)} })},
		{"parameters", 32<<10 - 100, 900_000, save(func(n int) object {
			return object{"parameters": object{"properties": object{"p": object{"description": letters(n)}}}}
		})},
		{"flow-file", 1<<20 - 100, 9 << 20, func(n int) harness.Response { return yaml("#" + letters(n)) }},
		{"nesting", 25, 400_000, func(n int) harness.Response {
			return yaml("parameters: {properties: {p: {default: " + strings.Repeat("[", n) + strings.Repeat("]", n) + "}}}")
		}},
		{"aliases", 3, 30, func(n int) harness.Response {
			text := "parameters: {properties: {p: {default: [&a0 x"
			for i := range n {
				text += fmt.Sprintf(", &a%d [%s]", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
			}
			return yaml(text + "]}}}")
		}},
		{"references", 100, 200_000, save(func(n int) object {
			return object{"parameters": object{"properties": object{"p": object{}}}, "steps": []object{{"tool": "navigate", "args": object{"url": page + "#" + strings.Repeat("${p}", n)}}}}
		})},
		{"condition", 2000, 900_000, save(func(n int) object {
			return object{"steps": []object{{"tool": "screenshot", "when": `"` + letters(n-8) + `" != ""`}}}
		})},
		{"sheet-rows", 23_000, 130_000, func(n int) harness.Response { return runWith(c, csvOf(10, n)) }},
		{"sheet-columns", 200, 300_000, func(n int) harness.Response { return runWith(c, csvOf(n, 1)) }},
		{"run-request", 4<<20 - 200, 9 << 20, func(n int) harness.Response { return runWith(c, []object{{"c0": letters(n)}}) }},
		{"idempotency-key", 255, 900_000, func(n int) harness.Response { return c.Post("/flows/f/runs", object{"idempotency_key": letters(n)}) }},
		{"page-of-runs", 200, 1 << 30, func(n int) harness.Response { return c.Get(fmt.Sprint("/runs?limit=", n)) }},
		{"config", 16<<10 - 10, 900_000, func(n int) harness.Response {
			return operator.Do(http.MethodPut, "/admin/workspaces/"+c.Workspace+"/config", object{"text": "#" + letters(n)})
		}},
		{"secret-value", 16 << 10, 900_000, func(n int) harness.Response { return secret(1, n, 1) }},
		{"secret-keys", 50, 30_000, func(n int) harness.Response { return secret(n, 10, 1) }},
		{"secret-origins", 100, 30_000, func(n int) harness.Response { return secret(1, 10, n) }},
	}
}

// BenchmarkLimits fails if a limit refuses what it allows, takes what it does not, or
// passes the caps: 5 s for a refusal, and half of a deployed function's memory.
func BenchmarkLimits(b *testing.B) {
	const refuseWithin, mostMB = 5 * time.Second, 256
	page := fixture.Start(b).Page(`<input id="field"><input id="file" type="file"><div id="big"></div>`)
	client := open(b, "chrome", page)
	var slowest time.Duration
	var largest float64
	for _, l := range limits(client, stack.Admin(b), page) {
		var under, over harness.Response
		var refusal time.Duration
		function := "rest"
		if l.name == "config" || strings.HasPrefix(l.name, "secret") {
			function = "admin"
		}
		used := peakMB(b, stack.Function(function), func() {
			under = l.try(l.under)
			refusal = timed(func() { over = l.try(l.over) })
		})
		if under.Status != http.StatusOK || over.Status/100 != 4 || over.Text("error") == "" || refusal > refuseWithin || used > mostMB {
			b.Errorf("%s, in %.0f MB: %d gave %d %.150s\n%d gave %d %.150s after %v", l.name, used, l.under, under.Status, under.Text("error"), l.over, over.Status, over.Raw, refusal)
		}
		slowest, largest = max(slowest, refusal), max(largest, used)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(slowest.Milliseconds()), "slowest-refusal-ms")
	b.ReportMetric(largest, "largest-MB")
}
