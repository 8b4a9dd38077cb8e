package search

import "testing"

func TestEachWordIsFoundAnywhereInAnyCase(t *testing.T) {
	for query, found := range map[string]bool{"": true, "EU": true, " night  ling": true, "billing-eu nightly": true, "eunight": false, "eu weekly": false} {
		if Matches(query, "Billing-eu", "nightly") != found {
			t.Errorf("%q: want %v", query, found)
		}
	}
}
