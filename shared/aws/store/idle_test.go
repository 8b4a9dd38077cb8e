package store_test

import (
	"slices"
	"testing"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/tests/harness"
)

func TestOnlyAnUnusedBrowserIsReaped(t *testing.T) {
	k, record := opened(t)
	ctx, ticket := t.Context(), store.Ticket{SessionKey: k, Call: "a"}
	equal(t, "another browser", must(records.Reap(ctx, k, stateWith("second"))), false)

	must(records.Join(ctx, ticket, 9, later(), later()))
	equal(t, "with a call in the queue", must(records.Reap(ctx, k, record.State)), false)
	used := record.State
	used.LastUsed++
	must(records.Settle(ctx, ticket, record.Generation, used, false, later()))
	equal(t, "used since it was read", must(records.Reap(ctx, k, record.State)), false)

	for range 2 {
		equal(t, "idle", must(records.Reap(ctx, k, used)), true)
	}
	equal(t, "marked", must(records.Session(ctx, k)).State.Browser.Reaped, true)
	equal(t, "joined by an open that looked before", must(records.Rejoin(ctx, k, record, false, later())), false)
}

func TestSessionsAreFoundByTheirWorkspacesLastUse(t *testing.T) {
	old, recent, ctx := newKey(), newKey(), t.Context()
	for k, used := range map[store.SessionKey]time.Time{old: time.Now().Add(-time.Hour), recent: time.Now()} {
		equal(t, "the refresh", records.TouchWorkspace(ctx, k, used, later()), nil)
	}
	since := func(ago time.Duration) []store.SessionKey {
		return must(records.SessionsUsedSince(ctx, time.Now().Add(-ago)))
	}
	harness.Eventually(t, "the index", func() bool {
		all := since(2 * time.Hour)
		return slices.Contains(all, old) && slices.Contains(all, recent)
	})
	found := since(time.Minute)
	equal(t, "old and recent", []bool{slices.Contains(found, old), slices.Contains(found, recent)}, []bool{false, true})
}
