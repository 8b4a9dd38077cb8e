package vault

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzDocument(f *testing.F) {
	for _, seed := range []string{`{"password": "x", "pin": 1234}`, "\ufeff[]", `{"a": {"b": null}, "": ""}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, document string) {
		if s := parseDocument("name", "place", document); s.Broken == "" && !json.Valid([]byte(strings.TrimPrefix(document, "\ufeff"))) {
			t.Errorf("%q is taken for %+v", document, s)
		}
	})
}
