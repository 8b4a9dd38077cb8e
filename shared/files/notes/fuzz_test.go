package notes

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzName(f *testing.F) {
	for _, seed := range []string{" /Shop//Monthly  invoices/", "a/../b", "e\u0301 100%", "İ/ß\u200d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		name, err := cleanName(typed)
		if again, _ := cleanName(name); err == nil && (again != name || strings.Contains("/"+name+"/", "/../") || strings.ContainsAny(uriOf(name), " ?#")) {
			t.Errorf("%q is %q, which is %q at %s", typed, name, again, uriOf(name))
		}
	})
}

func FuzzSites(f *testing.F) {
	for _, seed := range []string{"https://u:p@www.Shop.example:8443/a?b,c, *.example.com", "::1; localhost:80\n10.0.0.1", "My Shop"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		sites, _ := cleanSites([]string{typed})
		for i, site := range storedSites(sites) {
			if site.String() != sites[i] || strings.ContainsAny(sites[i], "@/?# ") {
				t.Errorf("%q is stored as %q, which reads as %s", typed, sites[i], site)
			}
		}
	})
}

// A text is found by each of its own words.
func FuzzSearch(f *testing.F) {
	for _, seed := range []string{"Où sont les invoices?", "請求書 Straße 12", "the"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		terms := termsOf(text)
		counts := make([]float64, len(terms))
		if tally(counts, text, terms, 1); slices.Contains(counts, 0) || !utf8.ValidString(excerpt(text, terms)) {
			t.Errorf("%q has the terms %q %v times, and the excerpt %q", text, terms, counts, excerpt(text, terms))
		}
	})
}
