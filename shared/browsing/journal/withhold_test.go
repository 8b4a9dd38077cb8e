package journal

import (
	"encoding/json"
	"strings"
	"testing"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/browser"
)

func TestAWithheldValueIsNowhereInTheEntries(t *testing.T) {
	typing := func(n int, text string) Entry {
		field := browser.Selector{CSS: "#f"}
		selector, _ := registry.Encode(field)
		return Entry{N: n, Tool: "write", Args: registry.Arguments{"selector": selector, "text": registry.Text(text)}, Used: []browser.Used{{Selector: field}}}
	}
	entries := []Entry{typing(1, "DE89 3704"), typing(2, "tea"), {N: 3, Tool: "navigate", Args: registry.Arguments{"url": registry.Text("https://bank.test/?to=DE89+3704")}}, {N: 4, Tool: "fill_form", TooLarge: true}}
	Withhold(entries, []int{1})
	if all, _ := json.Marshal(entries); strings.Contains(string(all), "3704") || len(entries[0].Withheld) != 1 || entries[1].Args.Text("text") != "tea" {
		t.Errorf("the entries are %s", all)
	}
}
