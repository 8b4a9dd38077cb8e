package settings

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the table in docs/settings.md")

const referencePath = "../../../docs/settings.md"

func readReference(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile(referencePath)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestReferenceIsCurrent(t *testing.T) {
	var table strings.Builder
	table.WriteString("| Key | Variable | Flag | Default | Meaning |\n|---|---|---|---|---|\n")
	for _, key := range Keys() {
		env, fallback := "`"+key.Env()+"`", "unset"
		if key.Default != "" {
			fallback = "`" + key.Default + "`"
		}
		fmt.Fprintf(&table, "| `%s` | %s | `--%s` | %s | %s |\n", key.Name, env, key.Flag(), fallback, key.Doc)
	}

	parts := regexp.MustCompile(`(?s)^(.*<!-- keys:[^\n]*\n)(.*)(<!-- end of keys -->.*)$`).FindStringSubmatch(readReference(t))
	switch {
	case parts == nil:
		t.Fatal("docs/settings.md has lost the comments round its table")
	case *update:
		if err := os.WriteFile(referencePath, []byte(parts[1]+table.String()+parts[3]), 0o644); err != nil {
			t.Fatal(err)
		}
	case parts[2] != table.String():
		t.Error("docs/settings.md is out of date: run go test ./shared/config/settings -update")
	}
}

func TestReferenceExampleIsAccepted(t *testing.T) {
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(readReference(t))[1]
	doc, err := fromFile(t, example)
	if err != nil || doc.Values.Port != 9000 {
		t.Errorf("port %d, error %v", doc.Values.Port, err)
	}
}
