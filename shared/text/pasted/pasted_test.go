package pasted_test

import (
	"bytes"
	"slices"
	"testing"

	"selenium-flow/shared/text/pasted"
)

func FuzzFind(f *testing.F) {
	for _, seed := range []string{"```yaml\nsteps: []\n```", "{\n  // a\n}", "{\"a\": \"b\", // c\n}", "a:\n- b:\u00a0c", "script: |\n  // a\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		line, problem := pasted.Find(text)
		lines := slices.Collect(bytes.Lines(text))
		if (line == 0) != (problem == "") || line > len(lines) {
			t.Fatalf("line %d of %d: %q", line, len(lines), problem)
		}
		if line > 0 && !bytes.ContainsAny(lines[line-1], "`/\u00a0") {
			t.Errorf("%q is blamed: %s", lines[line-1], problem)
		}
		if fenced, _ := pasted.Find(slices.Concat(text, []byte("\n```"))); fenced == 0 {
			t.Error("a fence is missed")
		}
	})
}
