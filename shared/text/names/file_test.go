package names_test

import (
	"strings"
	"testing"

	"selenium-flow/shared/text/names"
)

func TestAPagesNameIsMadeToFitAndCanBeNumbered(t *testing.T) {
	long := strings.Repeat("я", 300) + ".csv"
	for given, want := range map[string]string{"../a\\b\n.txt": "_a_b_.txt", "...": "file", "a b%+#'.csv": "a b%+#'.csv", long: long[:2*251] + ".csv"} {
		got := names.FitFile(given)
		numbered := names.Numbered(got, 12)
		if got != want || (names.File(given) == nil) != (given == want) || names.File(numbered) != nil || !strings.Contains(numbered, " (12)") {
			t.Errorf("%q gives %q and %q", given, got, numbered)
		}
	}
}
