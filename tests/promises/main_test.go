// Package promises_test holds a release to the two promises at the top of docs/changelog.md.
package promises_test

import (
	"flag"
	"testing"

	"selenium-flow/tests/harness"
)

var (
	update = flag.Bool("update", false, "add what is new to testdata/names.txt")
	stack  *harness.Stack
)

func TestMain(m *testing.M) { harness.Main(m, &stack, harness.Options{}) }

type object = map[string]any

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
