// Package session is the road that every call takes to a browser: Service.Do takes the
// session's Turn, Turn.Do runs a Step between the observers, and Turn.Settle stores the
// record. It also opens and ends browsers, and keeps what outlives them.
//
// Each open and end raises the record's generation, and takes no turn. A call that sees another
// generation answers 404 and records nothing. An automatic reopen keeps the generation, so the
// calls behind it go on. An open binds its browser last, on condition that the generation has not
// moved, and the loser of a race quits its own.
//
// To keep a call to two requests, a process remembers a key for 20 s, the name of a credential's
// own session for 5 minutes, and a library's flows for a minute unless flows_changed is later.
package session

import (
	"context"
	"time"

	"selenium-flow/shared/access/audit"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/journal"
	"selenium-flow/shared/browsing/profiles"
	"selenium-flow/shared/browsing/turn"
	"selenium-flow/shared/config/overrides"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files"
	"selenium-flow/shared/files/notes"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/secrets/vault"
)

// Store is the table, as the parts of this package use it.
type Store interface {
	turn.Store
	serviceStore
	directoryStore
	rosterStore
	quotaStore
	secretsStore
	signInsStore
	capturesStore
}

// serviceStore has what an open, a reopen, a takeover and the keep-alive write.
type serviceStore interface {
	ForgetMove(ctx context.Context, k store.SessionKey) error
	NoteTold(ctx context.Context, k store.SessionKey, ended store.Control) error
	Bind(ctx context.Context, k store.SessionKey, generation int64, next store.State, kept *store.SiteData, expires time.Time) (store.Session, error)
	Evict(ctx context.Context, k store.SessionKey, record store.Session) (store.Session, error)
	ForgetControl(ctx context.Context, k store.SessionKey, ended store.Control) error
	ExtendSession(ctx context.Context, k store.SessionKey, expires time.Time) error
	SetSub(ctx context.Context, k store.SessionKey, sub bool, expires time.Time) error
	Reap(ctx context.Context, k store.SessionKey, state store.State) (bool, error)
	Rebind(ctx context.Context, t store.Ticket, generation int64, browser *store.Browser) (bool, error)
	Rejoin(ctx context.Context, k store.SessionKey, record store.Session, amended bool, expires time.Time) (bool, error)
	Session(ctx context.Context, k store.SessionKey) (store.Session, error)
	SessionsUsedSince(ctx context.Context, since time.Time) ([]store.SessionKey, error)
	SwapJournal(ctx context.Context, k store.SessionKey, viewer string, next *store.Journal) (bool, error)
	UnregisterSession(ctx context.Context, k store.SessionKey) error
	Workspace(ctx context.Context, name string) (w store.Workspace, err error)
}

// Parts are what sessions are made of.
type Parts struct {
	Store   Store
	Objects *objects.Bucket
	Grid    *grid.Grid
	// Nodes is nil when the Grid is not ours to scale.
	Nodes     Nodes
	Vault     *vault.Service
	Overrides *overrides.Source
	Audit     audit.Log
	Profiles  *profiles.Service
	Notes     *notes.Service
}

// Service keeps no state between calls, and is safe for concurrent use.
type Service struct {
	store     serviceStore
	objects   *objects.Bucket
	grid      *grid.Grid
	files     *files.Service
	library   *library.Service
	notes     *notes.Service
	overrides *overrides.Source
	audit     audit.Log
	// settings are as the call last read them.
	settings func() *settings.Values

	queue     turn.Queue
	directory *Directory
	roster    *roster
	pool      *pool
	quota     *quota
	secrets   *secrets
	signIns   *signIns
	captures  *captures
	book      journal.Book
}

// New sends no request.
func New(p Parts, files *files.Service, library *library.Service) *Service {
	d := NewDirectory(p)
	return &Service{
		store: p.Store, objects: p.Objects, grid: p.Grid, files: files, library: library, notes: p.Notes,
		overrides: p.Overrides, audit: p.Audit, settings: p.Overrides.Known,
		queue:     turn.Queue{Store: p.Store, Room: p.Overrides.Deployed().Values.Session.MaxWaiters + 1, TTL: d.ttl, Now: time.Now},
		directory: d, pool: d.pool, secrets: d.secrets, signIns: d.signIns,
		roster:   &roster{store: p.Store, directory: d},
		book:     journal.Book{Objects: p.Objects, Sealer: p.Vault.Sealer},
		quota:    &quota{store: p.Store, pool: &pool{grid: p.Grid, nodes: p.Nodes}},
		captures: &captures{store: p.Store, objects: p.Objects, settings: p.Overrides.Known},
	}
}

// discard deletes an object that nothing points at. The bucket's rules remove one that stays.
func discard(ctx context.Context, bucket *objects.Bucket, object string) {
	fault.Note(ctx, "could not delete an unused object", bucket.Delete(ctx, object))
}

func onGrid(b *store.Browser) grid.Session {
	return grid.Session{ID: b.ID, Node: b.NodeURL, Browser: b.Name, Version: b.Version, Strategy: b.Strategy, Captured: b.Capture}
}
