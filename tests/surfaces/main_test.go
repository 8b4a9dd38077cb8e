// Package surfaces tests MCP and REST as clients meet them: through the
// emulator's gateway, in the real function programs.
//
// After changing a tool, run `go test ./tests/surfaces -run Golden -update` and
// read the difference in testdata and docs/tools.md.
package surfaces

import (
	"flag"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"selenium-flow/shared/api/tools"
	"selenium-flow/tests/harness"
)

var (
	update = flag.Bool("update", false, "rewrite the goldens and docs/tools.md")
	stack  *harness.Stack
	table  = tools.Registry(tools.Services{})
)

func TestMain(m *testing.M) { harness.Main(m, &stack, harness.Options{}) }

func golden(t *testing.T, path string, got []byte) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Errorf("%s is out of date; if the change is meant, run `go test ./tests/surfaces -run Golden -update`:\n%s", path, diff)
	}
}
