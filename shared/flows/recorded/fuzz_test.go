package recorded_test

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/browsing/journal"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/flow"
	"selenium-flow/shared/flows/recorded"
)

// With the value that was used, a recorded flow types just what was typed.
func FuzzBuild(f *testing.F) {
	for _, seed := range [][2]string{{"First title", "title"}, {"${a} $${b} $ a", "a"}, {"a b/c&d", "b/c&d"}, {"$x", "x"}, {"12", ""}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, typed, example string) {
		if !utf8.ValidString(typed) || !utf8.ValidString(example) || typed == "" || len(typed) > 1000 {
			return
		}
		page := "https://a.test/?q=" + url.QueryEscape(typed)
		entries := []journal.Entry{{N: 1, Tool: "write", From: page, URL: page, Acted: true, Args: registry.Arguments{"selector": json.RawMessage(`{"css": "#a"}`), "text": registry.Text(typed)}}}
		var given map[string]json.RawMessage
		if strings.TrimSpace(example) != "" {
			given = map[string]json.RawMessage{"p": registry.Text(example)}
		}
		built, err := recorded.Build(entries, recorded.Part{Parameters: given})
		if fault.Is(err, fault.Invalid) && given != nil {
			return
		}
		source, _ := registry.Encode(struct {
			Parameters json.RawMessage `json:"parameters,omitempty"`
			Steps      json.RawMessage `json:"steps"`
		}{built.Parameters, built.Steps})
		d, err := flow.FromJSON(source)
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		params, err := d.Bind(given)
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		if call := d.Data(params).Call(tools.StepRules(), d.Steps[len(d.Steps)-1]); call.Problem != "" || call.Args.Text("text") != typed {
			t.Errorf("%s types %s: %s", source, call.Args["text"], call.Problem)
		}
	})
}
