package scrub

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzScrub(f *testing.F) {
	f.Add("hunter2&co", "a ", "%26 \\u00")
	f.Add("aaaaaaab", "aaaa", "&#x")
	marker := Marker("s", "k")
	f.Fuzz(func(t *testing.T, value, before, after string) {
		if len(value) < 8 || !utf8.ValidString(value) || strings.ContainsAny(value, "[]") || strings.Contains(marker, value) {
			return
		}
		scrubber := Scrubber{NewSet([]Value{{Marker: marker, Text: value}})}
		if clean := scrubber.Text(before + value + after); strings.Contains(clean, value) {
			t.Errorf("%q is in %q", value, clean)
		}
		encoded, _ := json.Marshal(map[string]string{before: value + after})
		if clean := scrubber.JSON(encoded); !json.Valid(clean) {
			t.Errorf("%s became %s", encoded, clean)
		}
	})
}
