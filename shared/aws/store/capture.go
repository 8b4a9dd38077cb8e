package store

import (
	"context"

	"selenium-flow/shared/browsing/capture"
)

// Capture points at a session's captured events.
type Capture struct {
	Object string `json:"object"`
	// Until is when they expire, in epoch milliseconds.
	Until  int64          `json:"until"`
	Counts capture.Counts `json:"counts"`
}

// SwapCapture replaces the pointer that was read, and reports whether it still was
// the session's. Either may be nil.
func (s *Store) SwapCapture(ctx context.Context, k SessionKey, read, next *Capture) (bool, error) {
	unchanged := absent("captured.object")
	if read != nil {
		unchanged = is("captured.object", read.Object)
	}
	if next == nil {
		return s.update(ctx, k.item(), change{remove: []string{"captured"}, when: unchanged})
	}
	return s.update(ctx, k.item(), change{
		set:  attrs{"captured": next},
		when: exists("generation").And(unchanged.Or(is("captured.object", next.Object))),
	})
}
