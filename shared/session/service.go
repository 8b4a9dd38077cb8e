// Package session is the road that every call takes: it finds the caller's
// browser, takes the turn, runs the action and settles the record.
package session

import (
	"context"
	"time"

	"selenium-flow/shared/browser"
	"selenium-flow/shared/capability"
	"selenium-flow/shared/files"
	"selenium-flow/shared/grid"
	"selenium-flow/shared/library"
	"selenium-flow/shared/objects"
	"selenium-flow/shared/settings"
	"selenium-flow/shared/store"
	"selenium-flow/shared/tuning"
	"selenium-flow/shared/vault"
)

// Service keeps no state between calls, and is safe for concurrent use.
type Service struct {
	store *store.Store
	grid  *grid.Grid
	parts Parts
	ttl   time.Duration
	// nodes is nil when the Grid is not ours to scale.
	nodes Nodes
	// room is how many calls a session's queue holds, the running one included.
	room int

	ownNames ownNames
}

// NewService sends no request.
func NewService(st *store.Store, g *grid.Grid, cfg settings.Values) *Service {
	return &Service{
		store: st, grid: g, ttl: cfg.Workspace.TTL, room: cfg.Session.MaxWaiters + 1,
	}
}

// Parts are what a session's calls use beside the table and the Grid.
type Parts struct {
	Objects *objects.Bucket
	Files   *files.Service
	Vault   *vault.Service
	Library *library.Service
	Tuning  *tuning.Source
}

// Use must come before the first call.
func (s *Service) Use(parts Parts) { s.parts = parts }

// settings are as the call last read them.
func (s *Service) settings() *settings.Values { return s.parts.Tuning.Known() }

// checkHost also brings the settings up to date for the rest of the call.
func (s *Service) checkHost(ctx context.Context, call capability.Call, url string) error {
	ctx, cancel := inTime(ctx, call, time.Second)
	defer cancel()
	if err := s.parts.Tuning.Check(ctx); err != nil {
		return err
	}
	return browser.CheckHost(s.settings().Navigation, url)
}

func keyOf(call capability.Call) (store.SessionKey, error) {
	c := call.Caller
	if err := c.Named(); err != nil {
		return store.SessionKey{}, err
	}
	return store.KeyOf(c), c.CheckSession()
}

func (s *Service) expiry() time.Time { return time.Now().Add(s.ttl) }

// expiryOf is when a session that is used now expires.
func (s *Service) expiryOf(state store.State) time.Time {
	if state.Sub {
		return time.Now().Add(min(s.settings().Session.SubTTL, s.ttl))
	}
	return s.expiry()
}

func onGrid(b *store.Browser) grid.Session {
	return grid.Session{ID: b.ID, Browser: b.Name, Version: b.Version, Strategy: b.Strategy}
}
