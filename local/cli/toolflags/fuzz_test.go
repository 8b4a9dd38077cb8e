package toolflags_test

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"selenium-flow/local/cli/toolflags"
	"selenium-flow/shared/api/tools"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"02134", "1.5,2:3", "a=b=c", `{"a": [1]}`, `[{"x": 1}]`, "Double-Click", " yes"} {
		f.Add(seed, "b=1")
	}
	rows := tools.Registry(tools.Services{}).Rows()
	f.Fuzz(func(t *testing.T, text, second string) {
		for _, row := range rows {
			for name, schema := range row.InputSchema().Properties {
				if both, err := toolflags.Parse(schema, text, second); err == nil && !json.Valid(both) {
					t.Fatalf("%s %s is %s", row.Name, name, both)
				}
				value, err := toolflags.Parse(schema, text)
				var read any
				if err == nil && !json.Valid(value) || schema.Type == "string" && schema.Enum == nil && utf8.ValidString(text) && (json.Unmarshal(value, &read) != nil || read != text) {
					t.Fatalf("%s %s is %s: %v", row.Name, name, value, err)
				}
			}
		}
	})
}
