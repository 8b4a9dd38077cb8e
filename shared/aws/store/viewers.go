package store

import (
	"context"
	"slices"
	"time"

	"selenium-flow/shared/config/topology"
)

// Viewer is an open WebSocket of the admin site.
type Viewer struct {
	Header
	Connection string `json:"connection"`
	// Since is in epoch milliseconds.
	Since int64 `json:"since"`
}

func ticketItem(hash string) item { return key(topology.TicketPartitions+hash, "pass") }

// AddViewerTicket stores the hash of a ticket that admits one viewer until it expires.
func (s *Store) AddViewerTicket(ctx context.Context, hash string, expires time.Time) error {
	return s.write(ctx, ticketItem(hash), change{set: attrs{"v": format, "expires": expiry(expires)}})
}

// UseViewerTicket reports whether the ticket is good, and was used by no other connection.
func (s *Store) UseViewerTicket(ctx context.Context, hash, connection string) (bool, error) {
	return s.update(ctx, ticketItem(hash), change{
		set:  attrs{"used_by": connection},
		when: notExpired().And(absent("used_by").Or(is("used_by", connection))),
	})
}

// AddViewer lists a connection until it expires.
func (s *Store) AddViewer(ctx context.Context, connection string, expires time.Time) error {
	return s.write(ctx, key(topology.ViewersPartition, connection), change{
		set: attrs{"v": format, "connection": connection, "since": time.Now().UnixMilli(), "expires": expiry(expires)},
	})
}

// KeepViewer moves a viewer's expiry, and reports whether it was still listed.
func (s *Store) KeepViewer(ctx context.Context, connection string, expires time.Time) (bool, error) {
	return s.update(ctx, key(topology.ViewersPartition, connection), change{set: attrs{"expires": expiry(expires)}, when: notExpired()})
}

// RemoveViewer succeeds if there is none.
func (s *Store) RemoveViewer(ctx context.Context, connection string) error {
	_, err := s.remove(ctx, key(topology.ViewersPartition, connection), always)
	return err
}

// Viewers lists the connections that are not known to have ended.
func (s *Store) Viewers(ctx context.Context) ([]Viewer, error) {
	viewers, err := query[Viewer](ctx, s, inTable(topology.ViewersPartition))
	now := time.Now()
	return slices.DeleteFunc(viewers, func(v Viewer) bool { return v.expired(now) }), err
}
