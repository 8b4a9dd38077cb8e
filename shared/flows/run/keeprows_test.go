package run_test

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files"
	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/inprocess"
)

// flakyFiles fails so many claims of a name.
type flakyFiles struct {
	files.Store
	failures int
}

func (f *flakyFiles) ClaimFile(ctx context.Context, folder store.Folder, file store.File, replaces string) (bool, error) {
	if f.failures--; f.failures >= 0 {
		return false, fault.New(fault.Unavailable, "It is down.")
	}
	return f.Store.ClaimFile(ctx, folder, file, replaces)
}

func TestRowsAreKeptOnceOrTheRunFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, p := inprocess.New(t, 0)
		kept := p.Runs.Files()
		flaky := &flakyFiles{Store: kept.Store}
		kept.Store = flaky
		listed := func(profiles ...string) (names []string) {
			reader := caller.Caller{Workspace: w.Caller.Workspace, Grant: &caller.Grant{Profiles: profiles}}
			for _, f := range inprocess.Must(kept.List(t.Context(), reader, files.Kept, "")).Files {
				names = append(names, f.Name)
			}
			slices.Sort(names)
			return names
		}
		for _, c := range []struct {
			what, id string
			failures int
			status   run.Status
			names    []string
		}{
			{"a long outage", "lost", 1000, run.Failed, nil},
			{"a short one", "first", 2, run.OK, []string{"daily.csv"}},
			{"another worker", "first", 0, run.OK, []string{"daily.csv"}},
			{"another run", "second", 0, run.OK, []string{"daily (1).csv", "daily.csv"}},
			{"another worker of that", "second", 0, run.OK, []string{"daily (1).csv", "daily.csv"}},
		} {
			flaky.failures = c.failures
			ended := inprocess.Must(p.Runs.KeepRows(t.Context(), w.Caller, c.id, `{"rows":[{"a":1}],"none":[]}`))
			equal(t, c.what, []any{ended.Status, ended.RowsKept, listed("crm")}, []any{c.status, c.status == run.OK, c.names})
		}
		equal(t, "what a key without the profile finds", listed("shop"), nil)
	})
}
