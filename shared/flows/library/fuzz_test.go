package library

import (
	"testing"

	"selenium-flow/shared/fault"
)

func FuzzConfig(f *testing.F) {
	for _, seed := range []string{"flows:\n  global: [a, b]\n", "flows: {global: false}", "flows: &a [*a]", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parseConfig(text); err != nil && !fault.Is(err, fault.Invalid) {
			t.Errorf("%q is not the caller's fault: %v", text, err)
		}
	})
}
