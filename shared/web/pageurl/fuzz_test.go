package pageurl

import (
	"slices"
	"strings"
	"testing"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

func FuzzAddress(f *testing.F) {
	for _, seed := range []string{"https://u:p@Example.com:443/a/?q=1#/r", " about:blank", "http:\\\\a", "java\nscript:1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if Check(address) != nil {
			return
		}
		if bare := Bare(address); !Same(address, address) || strings.ContainsAny(bare, "?#") {
			t.Errorf("%q is %q when bare, and the same as itself: %t", address, bare, Same(address, address))
		}
		// What a browser would make of it.
		if parsed, err := whatwg.Parse(address); err == nil && !slices.Contains([]string{"http", "https", "about"}, parsed.Scheme()) {
			t.Errorf("%q passes", address)
		}
	})
}
