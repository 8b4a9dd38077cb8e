package names

import (
	"errors"
	"strings"
	"testing"
)

func FuzzFile(f *testing.F) {
	for _, seed := range []string{"report.csv", "../.a\\b\x00", strings.Repeat("é", 300) + ".txt", " ", "\xff."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fit := FitFile(text)
		if err := errors.Join(File(fit), File(Numbered(fit, 999))); err != nil || strings.ContainsAny(fit, `/\`) {
			t.Errorf("%q is mended to %q: %v", text, fit, err)
		}
	})
}

// A name goes into keys of the table and of the bucket.
func FuzzName(f *testing.F) {
	for _, seed := range []string{" Shop ", "a#b", "..", "run:1", "K"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, check := range []func(string) (string, error){Workspace, Session, Flow, Schedule, Secret, Key} {
			name, err := check(text)
			if again, _ := check(name); err == nil && (again != name || strings.ContainsAny(name, "#/ ") || strings.Trim(name, ".") == "") {
				t.Errorf("%q is the name %q, which is %q", text, name, again)
			}
		}
	})
}
