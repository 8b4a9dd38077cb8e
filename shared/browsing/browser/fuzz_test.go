package browser

import (
	"testing"
)

func FuzzChord(f *testing.F) {
	for _, seed := range []string{"Control+A", "shift + +", "+", "Page_Down", "\xff+é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if chord, err := ParseChord(text); err == nil && (len(chord) == 0 || len(chord) > maxChord) {
			t.Errorf("%q is the keys %q", text, chord)
		}
	})
}
