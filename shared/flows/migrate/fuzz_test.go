package migrate_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"selenium-flow/shared/flows/flow"
	"selenium-flow/shared/flows/migrate"
)

func FuzzMigrate(f *testing.F) {
	f.Add([]byte("# session://files\nparameters: {properties: {p: {default: &a session://files/a}}}\nsteps: [{tool: upload_file, args: {file: *a}}]"))
	f.Add([]byte(`{"steps": [{"tool": "upload_file", "args": {"file": "session:\/\/files\/a", "text": "\"session://files/"}}]}`))
	unschemed := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("workspace:"), []byte("session:")) }
	f.Fuzz(func(t *testing.T, source []byte) {
		for _, migrated := range [][]byte{migrate.Flow(source), migrate.JSON(source)} {
			_, before := flow.Parse(source)
			_, after := flow.Parse(migrated)
			switch {
			case !bytes.Equal(unschemed(migrated), unschemed(source)):
				t.Errorf("more than a scheme has changed in %q", migrated)
			case json.Valid(source) != json.Valid(migrated), before == nil && after != nil && !bytes.Contains(source, []byte("workspace:")):
				t.Errorf("%q no longer opens: %v", migrated, after)
			}
		}
	})
}
