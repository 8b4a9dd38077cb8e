// Package search is how every search of the admin site matches. site/src/lib/search.ts does the same in the page.
package search

import "strings"

// Matches reports whether each word of the query is somewhere in the texts, in any case.
func Matches(query string, texts ...string) bool {
	all := strings.ToLower(strings.Join(texts, " "))
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !strings.Contains(all, word) {
			return false
		}
	}
	return true
}
