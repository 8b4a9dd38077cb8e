package capture_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"selenium-flow/shared/browsing/capture"
)

var folding = capture.Folding{
	Scrub:  func(text string) string { return strings.ReplaceAll(text, "hush", "[hidden]") },
	Barred: func(address string) bool { return strings.Contains(address, "barred.test") },
}

func TestAFloodKeepsTheNewest(t *testing.T) {
	var events capture.Events
	for i := range 1200 {
		n := strconv.Itoa(i)
		events.Console = append(events.Console, capture.Entry{At: int64(i + 1), Level: "error", Text: n})
		events.Network = append(events.Network, capture.Event{Kind: capture.Sent, Key: n, URL: "https://a.test/" + n, Type: capture.Fetch})
	}
	var b capture.Buffer
	errors, _ := b.Fold(events, folding)
	all := capture.Query{Only: "all", Pages: 1}
	entries, requests := b.Console(all).Entries, b.Network(all).Requests
	if errors != 1200 || len(entries) != 1000 || len(requests) != 1000 || entries[0].Text != "1199" || requests[999].URL != "https://a.test/200" {
		t.Errorf("%d errors left %d entries and %d requests", errors, len(entries), len(requests))
	}
}

func TestWhatIsNeverStored(t *testing.T) {
	var b capture.Buffer
	b.Fold(capture.Events{
		// The secret straddles the cut.
		Console: []capture.Entry{{At: 1, Level: "info", Text: strings.Repeat("x", 4092) + "hush" + strings.Repeat("x", 99)}, {At: 2, Text: "payroll", Source: capture.Source{URL: "https://barred.test/"}}},
		Network: []capture.Event{
			{Kind: capture.Arrived, Loader: "1", URL: "https://a.test/?old-query"},
			{Kind: capture.Sent, Key: "a", URL: "https://a.test/x?old-query", Type: capture.XHR, Headers: map[string]string{"COOKIE": "crumb", "X-Echo": "hush"}},
			{Kind: capture.Arrived, Loader: "2", URL: "https://a.test/?new-query"},
		},
	}, folding)
	stored, _ := json.Marshal(b)
	for part, want := range map[string]bool{"old-query": false, "crumb": false, "payroll": false, "hus": false, "new-query": true, "a.test/x": true} {
		if strings.Contains(string(stored), part) != want {
			t.Errorf("want %q stored: %v", part, want)
		}
	}
}
