package hosts

import (
	"regexp"
	"testing"
)

func FuzzPattern(f *testing.F) {
	for _, seed := range []string{"*.Example.com.", "[::ffff:10.0.0.7]", "0x7f.1", "bücher.example", "a..b"} {
		f.Add(seed)
	}
	safe := regexp.MustCompile(`^(\*\.)?[a-z0-9._:-]+$`)
	f.Fuzz(func(t *testing.T, text string) {
		pattern, err := Parse(text)
		if err != nil {
			return
		}
		host, _ := pattern.Host()
		if again, err := Parse(string(pattern)); err != nil || again != pattern || !safe.MatchString(string(pattern)) || !pattern.Matches(host) {
			t.Errorf("%q is %q, which is %q: %v", text, pattern, again, err)
		}
	})
}
