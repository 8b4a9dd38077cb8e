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

func TestAWithheldValueIsHiddenWhereAPageMayHaveRepeatedIt(t *testing.T) {
	const login, hidden = "https://admin.test/admin/login", "[secret:new/secret]"
	for _, c := range []struct{ typed, shown, want string }{
		{"de89 3704", "DE89 3704", hidden},
		{"a b@c", "https://admin.test/?to=a%20b%40c", "https://admin.test/?to=" + hidden},
		{"admin", login, login},
		{"admin", "https://admin.other.test/", "https://admin.other.test/"},
		{"admin", "https://admin.test/admin/users/Admin", "https://admin.test/admin/users/" + hidden},
		{"https://admin.test/hook/1", "https://admin.test/hook/1", hidden},
	} {
		field := browser.Used{Selector: browser.Selector{CSS: "#admin"}}
		field.Was.Origin = "https://admin.test"
		selector, _ := registry.Encode(field.Selector)
		typing := func(n int) Entry {
			return Entry{N: n, Tool: "write", From: login, URL: login, Args: registry.Arguments{"selector": selector, "text": registry.Text(c.typed)}, Used: []browser.Used{field}}
		}
		result := browser.Used{Selector: browser.Selector{Text: c.typed}, Was: field.Was}
		entries := []Entry{
			{N: 1, Tool: "navigate", URL: login, Args: registry.Arguments{"url": registry.Text(login)}}, typing(2), typing(3),
			{N: 4, Tool: "interact", From: login, URL: c.shown, Args: registry.Arguments{"url": registry.Text(c.shown)}, Used: []browser.Used{result}},
		}
		Withhold(entries, []int{3})
		first, last := entries[1], entries[3]
		if entries[0].Args.Text("url") != login || first.From != login || first.Used[0].Selector != field.Selector || last.From != login || last.Used[0].Was.Origin != field.Was.Origin {
			t.Errorf("%s is hidden where no page has repeated it: %+v", c.typed, entries)
		}
		if first.Args.Has("text") || last.URL != c.want || last.Args.Text("url") != c.want || last.Used[0].Selector.Text != hidden {
			t.Errorf("%s, shown as %s, leaves %+v and %+v", c.typed, c.shown, first, last)
		}
	}
}
