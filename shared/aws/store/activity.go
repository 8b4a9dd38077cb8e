package store

import (
	"context"
	"time"
)

const activityPartition = "activity"

// Hour counts the runs that ended within one hour.
type Hour struct {
	// At is its start, in epoch milliseconds.
	At     int64 `json:"at"`
	Runs   int64 `json:"runs"`
	Failed int64 `json:"failed"`
	// TotalMS is the sum of their durations.
	TotalMS int64 `json:"total_ms"`
	// Tokens is what the assistant's runs used.
	Tokens int64 `json:"tokens"`
}

func hourKey(at time.Time) string { return at.UTC().Format("2006-01-02T15") }

// CountRun adds to an hour. A repeat counts twice only if another run came in between.
func (s *Store) CountRun(ctx context.Context, run string, add Hour) error {
	at := time.UnixMilli(add.At).Truncate(time.Hour)
	return s.write(ctx, key(activityPartition, hourKey(at)), change{
		set:  attrs{"v": format, "expires": expiry(at.Add(48 * time.Hour)), "at": at.UnixMilli(), "last_run": run},
		add:  attrs{"runs": add.Runs, "failed": add.Failed, "total_ms": add.TotalMS, "tokens": add.Tokens},
		when: absent("last_run").Or(attr("last_run").NotEqual(value(run))),
	})
}

// Hours lists the hours that had a run, from the one that holds since.
func (s *Store) Hours(ctx context.Context, since time.Time) ([]Hour, error) {
	return query[Hour](ctx, s, inTable(activityPartition, sortKey.GreaterThanEqual(value(hourKey(since)))))
}
