package settings

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func FuzzFile(f *testing.F) {
	for _, seed := range []string{"port: 1\nsession:\n  width: 800\n", "\ufeffstack.browsers: [chrome]\r\n", "a: &a [*a]", "assistant.models: [{provider: openai, model: m, context: 8000}]", "secrets:\n  entries:\n    s: {keys: {k: v}}\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "flow.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		document, err := Resolve(func(string) string { return "" }, map[string]string{"config-file": path})
		if err != nil {
			return
		}
		// The functions get it as JSON.
		encoded, err := json.Marshal(document)
		if err = errors.Join(err, os.WriteFile(path, encoded, 0o600)); err == nil {
			_, err = Read(path)
		}
		if err != nil {
			t.Errorf("%q resolves to what a function cannot read: %v", text, err)
		}
	})
}
