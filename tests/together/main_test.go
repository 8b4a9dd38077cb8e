// Package together_test covers what lets people and agents share a server: sessions,
// credentials, the audit log, live view, takeover and recordings.
package together_test

import (
	"net/http"
	"reflect"
	"testing"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/localgrid"
	"selenium-flow/shared/access/audit"
	"selenium-flow/tests/harness"
)

// stack records, and serves the site.
var stack *harness.Stack

func TestMain(m *testing.M) {
	harness.Main(m, &stack, harness.Options{Grid: localgrid.Options{MaxSessions: 16}, Configure: func(o *emulator.Options) {
		o.Settings.Values.Recording.Enabled, o.SiteDir = true, "../../bin/site"
	}})
}

type object = map[string]any

func css(selector string) object { return object{"css": selector} }

func want[T any](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		t.Errorf("%s: got %+v, want %+v", what, got, wanted)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withKey is the client with a key of that name for its workspace. fields may be nil.
func withKey(t *testing.T, s *harness.Stack, c *harness.Client, name string, fields object) *harness.Client {
	t.Helper()
	all := object{"name": name, "workspaces": c.Workspace}
	for field, value := range fields {
		all[field] = value
	}
	return c.With("Authorization", s.Key(t, all))
}

// auditEntries lists the audit rows of a query, oldest first.
func auditEntries(t *testing.T, s *harness.Stack, query string) (lines []string) {
	t.Helper()
	var page audit.Page
	s.Admin(t).OK(http.MethodGet, "/admin/audit?limit=100&"+query, nil).Decode(t, &page)
	for _, d := range page.Rows {
		line := d.Who + " " + d.Action + " " + d.Target
		if d.Origin != "" {
			line += " " + d.Origin
		}
		lines = append([]string{line}, lines...)
	}
	return lines
}
