// Package chat keeps the assistant's chats: their transcripts, their drafts, and what waits for a person.
//
// A transcript is all the state that a turn has. Each entry is written on condition that it has not changed, and a call
// is marked as begun before it is made, so any process can go on from it, and none repeats an action.
package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"selenium-flow/shared/access/audit"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/profiles"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/shared/secrets/vault"
)

// Service keeps nothing between calls, and is safe for concurrent use.
type Service struct {
	Store     Store
	Settings  settings.Values
	Vault     *vault.Service
	Profiles  *profiles.Service
	Library   *library.Service
	Runs      *run.Service
	Schedules *schedule.Service
	Audit     audit.Log
	// StepRules gives the rows against which a flow is checked.
	StepRules func() *registry.Registry
}

// Store is the part of the table that holds chats.
type Store interface {
	Document(ctx context.Context, at store.DocumentKey) (store.Document, error)
	Documents(ctx context.Context, prefix store.DocumentKey, from string, maxBytes int) ([]store.Document, error)
	LastDocument(ctx context.Context, prefix store.DocumentKey) (store.Document, error)
	SwapDocument(ctx context.Context, d store.Document) (store.Document, bool, error)
	RemoveDocument(ctx context.Context, at store.DocumentKey) error
	KeepWorkspace(ctx context.Context, workspace string) error
}

// ErrChanged is the refusal of a write to something that has changed since it was read.
var ErrChanged = fault.New(fault.Conflict, "That changed at the same moment, so nothing was done. Look at it again.")

// attempts bounds a write that keeps losing to other writers.
const attempts = 8

// stored is in each record. It has where that was read, and at which revision.
type stored struct {
	document store.Document
	size     int
}

func (s *stored) place() *stored { return s }

func (s stored) exists() bool { return s.document.Revision != "" }

type record[T any] interface {
	*T
	place() *stored
}

func decode[T any, P record[T]](d store.Document) (one T, err error) {
	if d.Body != "" {
		if err := json.Unmarshal([]byte(d.Body), &one); err != nil {
			return one, fmt.Errorf("decode a %T: %w", one, err)
		}
	}
	size := len(d.Body)
	d.Body = ""
	*P(&one).place() = stored{d, size}
	return one, nil
}

func read[T any, P record[T]](ctx context.Context, s *Service, at store.DocumentKey) (one T, _ error) {
	d, err := s.Store.Document(ctx, at)
	if err != nil {
		return one, err
	}
	return decode[T, P](d)
}

func list[T any, P record[T]](ctx context.Context, s *Service, prefix store.DocumentKey) ([]T, error) {
	return decodeAll[T, P](s.Store.Documents(ctx, prefix, "", 0))
}

func decodeAll[T any, P record[T]](documents []store.Document, err error) ([]T, error) {
	all := make([]T, len(documents))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = decode[T, P](documents[i])
	}
	return all, err
}

// write stores a record, or returns ErrChanged.
func (s *Service) write(ctx context.Context, one interface{ place() *stored }) error {
	body, err := registry.Encode(one)
	if err != nil {
		return err
	}
	next := one.place().document
	next.Body = string(body)
	next, swapped, err := s.Store.SwapDocument(ctx, next)
	switch {
	case err != nil:
		return err
	case !swapped:
		return ErrChanged
	}
	one.place().document.Revision, one.place().size = next.Revision, len(body)
	return nil
}

// with adds to a list of names that has each once.
func with(names []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, more))))
}
