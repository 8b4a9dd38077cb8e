package notes

import (
	"slices"
	"strings"
	"testing"

	"selenium-flow/shared/aws/store"
)

func TestNamesAsTheyAreTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"shop/invoices":                   "shop/invoices",
		" /Shop /  Monthly\tinvoices/ \n": "Shop/Monthly invoices",
		"a//b":                            "a/b",
		"cafe\u0301/100% sure?":           "café/100% sure?",
		"a\u00a0b":                        "a b",
		"می\u200cخواهم":                   "می\u200cخواهم",
		strings.Repeat("é", maxName):      strings.Repeat("é", maxName),
		strings.Repeat("a", maxName+1):    "",
		strings.Repeat("a/", maxDepth+1):  "",
		" / ":                             "",
		"a/../b":                          "",
		"a\u202eb":                        "",
		"a\x00":                           "",
	} {
		if got, err := cleanName(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
	if keyOf("ΟΔΌΣ/Été") != keyOf("οδός/éTÉ") {
		t.Error("letter case makes two keys")
	}
}

func TestSitesAsTheyAreTyped(t *testing.T) {
	for typed, want := range map[string]string{
		" Shop.Example.COM ":                              "shop.example.com",
		"HTTPS://ada:pw@WWW.example.com:443/a?b=c#d":      "example.com",
		"www.example.com/orders?ids=1,2":                  "example.com",
		"example.com/out?to=https://other.example":        "example.com",
		"*.Example.com":                                   "*.example.com",
		"https://*.example.com/":                          "*.example.com",
		"a.example, b.example;c.example\nwww.a.example.":  "a.example b.example c.example",
		"https://a.example/,b.example":                    "a.example b.example",
		"https://a.example/x,https://b.example localhost": "a.example b.example localhost",
		"a.example, wiki":                                 "a.example wiki",
		"localhost:3000":                                  "localhost:3000",
		"http://[::1]:8080/":                              "[::1]:8080",
		"::1":                                             "[::1]",
		"münchen.example":                                 "xn--mnchen-3ya.example",
		"www.com":                                         "www.com",
		" ":                                               "",
		"My Shop":                                         "refused",
		"a.example, My Shop":                              "refused",
		"*":                                               "refused",
		"file:///etc/hosts":                               "refused",
	} {
		sites, err := cleanSites([]string{typed})
		got := strings.Join(sites, " ")
		if err != nil {
			got = "refused"
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestWhichPagesASiteCovers(t *testing.T) {
	for _, c := range []struct {
		site, page string
		want       bool
	}{
		{"example.com", "https://www.example.com/a", true},
		{"www.example.com", "http://EXAMPLE.com:8080", true},
		{"example.com", "https://shop.example.com", false},
		{"example.com", "https://example.com.other.example", false},
		{"*.example.com", "https://a.b.example.com", true},
		{"*.example.com", "https://example.com", true},
		{"*.example.com", "https://notexample.com", false},
		{"localhost:3000", "http://localhost:3000/", true},
		{"localhost:3000", "http://localhost:4000/", false},
		{"::1", "http://[::1]:80/", true},
		{"example.com", "about:blank", false},
	} {
		if got := anyCovers(storedSites(Hosts([]string{c.site})), SiteOf(c.page)); got != c.want {
			t.Errorf("%s on %s: got %v", c.site, c.page, got)
		}
	}
}

func TestRanking(t *testing.T) {
	note := func(name, text string, sites ...string) store.Note {
		return store.Note{NoteSummary: store.NoteSummary{Name: name, Sites: sites}, Text: text}
	}
	all := []store.Note{
		note("diary", strings.Repeat("We looked at the shop and did other things. ", 200)+"One invoice was late."),
		note("tax", "The VAT number goes on each invoice."),
		note("shop/invoices", "They are under Account, then Billing.", "northwind.example"),
		note("returns", "Ask first.\n# Refunds\nThey take a week, by our policies."),
		note("support", "Ask about refunds.\nThey take a week, or two."),
		note("café", "Straße 5. 請求書はここです。"),
	}
	for query, want := range map[string]string{
		"invoice":                       "shop/invoices tax diary",
		"INVOICING":                     "shop/invoices tax diary",
		"invoice vat":                   "tax shop/invoices diary",
		"where is the VAT number?":      "tax",
		"refund":                        "returns support",
		"bill":                          "shop/invoices",
		"acc":                           "shop/invoices",
		"policy":                        "returns",
		"https://www.northwind.example": "shop/invoices",
		"cafe strasse":                  "café",
		"請求書":                           "café",
		"zebra":                         "",
		"?!":                            "",
	} {
		var got []string
		for _, n := range rank(slices.Clone(all), termsOf(query)) {
			got = append(got, n.Name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}

func TestAnExcerptShowsTheMatch(t *testing.T) {
	for text, want := range map[string]string{
		"An invoice.\n- A late invoice.\nLate.":       "A late invoice.",
		"\n# First\nSecond":                           "First",
		strings.Repeat("word ", 100) + "late invoice": "…" + strings.Repeat("word ", 11) + "late invoice",
		strings.Repeat("請", 100) + "-late":            "…" + strings.Repeat("請", 19) + "-late",
	} {
		if got := excerpt(text, termsOf("late invoices")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
