package store

import (
	"context"
	"fmt"
	"time"
)

// SessionsUsedSince lists the sessions of the workspaces that were refreshed since
// then. It reads the index, so it may miss the last moments.
func (s *Store) SessionsUsedSince(ctx context.Context, since time.Time) ([]SessionKey, error) {
	type workspace struct {
		Name     string   `json:"name"`
		Sessions []string `json:"sessions"`
	}
	workspaces, err := query[workspace](ctx, s, inIndex(inUse, listOrder.GreaterThanEqual(value(fmt.Sprintf("%015d", since.UnixMilli())))))
	var keys []SessionKey
	for _, w := range workspaces {
		for _, session := range w.Sessions {
			keys = append(keys, SessionKey{Workspace: w.Name, Session: session})
		}
	}
	return keys, err
}

// Reap marks the state's browser as ended for being idle, unless a call has used it
// since or is in its queue. It counts as an amendment, so that an open which has
// already looked at the browser cannot join it.
func (s *Store) Reap(ctx context.Context, k SessionKey, state State) (bool, error) {
	return s.update(ctx, k.item(), change{
		set: attrs{"state.browser.reaped": true, "amendments": plusOne("amendments")},
		when: is("state.browser.id", state.BrowserID()).And(
			is("state.last_used", state.LastUsed), attr("turns").Size().Equal(value(0)).Or(is("state.browser.reaped", true))),
	})
}
