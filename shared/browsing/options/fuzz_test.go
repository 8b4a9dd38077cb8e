package options

import (
	"math"
	"testing"
)

func FuzzEmulation(f *testing.F) {
	for _, seed := range []string{"iphone 15", "EN_gb", "zh-Hant-TW", "new york", "europe/berlin", "Dark", " 52.52, -13.4", "NaN,0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name := range new(Settings).emulated() {
			usual, err := spelling(name, text)
			if again, _ := spelling(name, usual); err == nil && (usual == "" || again != usual) {
				t.Errorf("the %s %q is %q, which is %q", name, text, usual, again)
			}
		}
		if g, err := parseGeolocation(text); err == nil && !(math.Abs(*g.Latitude) <= 90 && math.Abs(*g.Longitude) <= 180) {
			t.Errorf("%q is a place", text)
		}
	})
}
