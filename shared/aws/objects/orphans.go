package objects

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
)

// gracePeriod is when no process can still be at a change: Lambda ends one after 15 minutes.
const gracePeriod = 20 * time.Minute

// OrphanStore is the part of the table that lists possibly orphaned objects.
type OrphanStore interface {
	AddOrphanCandidates(ctx context.Context, objects []string) (store.OrphanCandidates, error)
	OrphanCandidatesBefore(ctx context.Context, t time.Time) ([]store.OrphanCandidates, error)
	RemoveOrphanCandidates(ctx context.Context, candidates store.OrphanCandidates) error
	IsReferenced(ctx context.Context, object string) (bool, error)
}

// OrphanTracker keeps a change that is cut off from leaving an object for ever. Only the
// folders with no lifecycle rule need that. It is safe for concurrent use.
type OrphanTracker struct {
	Store   OrphanStore
	Objects *Bucket
}

// Lasts reports whether an object stays until it is deleted.
func Lasts(object string) bool {
	return slices.ContainsFunc(topology.Folders(), func(f topology.Folder) bool {
		return f.Expiry == topology.Never && strings.HasPrefix(object, f.Name+"/")
	})
}

// Track leaves it to Sweep to see whether the objects are still referenced. Empty keys are passed over.
func (t OrphanTracker) Track(ctx context.Context, keys ...string) (store.OrphanCandidates, error) {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !Lasts(key) })
	if len(keys) == 0 {
		return store.OrphanCandidates{}, nil
	}
	return t.Store.AddOrphanCandidates(ctx, keys)
}

// Change runs work, which writes, references or lets go of the objects, and then deletes
// those that it says are unused. If anything fails, Sweep finishes.
func (t OrphanTracker) Change(ctx context.Context, keys []string, work func() (unused []string, err error)) error {
	candidates, err := t.Track(ctx, keys...)
	if err != nil {
		return err
	}
	unused, err := work()
	if err != nil {
		return err
	}
	fault.Note(ctx, "an unused object is left for later", t.deleteUnused(ctx, candidates, unused))
	return nil
}

func (t OrphanTracker) deleteUnused(ctx context.Context, candidates store.OrphanCandidates, unused []string) error {
	for _, key := range unused {
		if key == "" {
			continue
		}
		if err := t.Objects.Delete(ctx, key); err != nil {
			return err
		}
	}
	if candidates.ID == "" {
		return nil
	}
	return t.Store.RemoveOrphanCandidates(ctx, candidates)
}

// Sweep deletes the objects that changes, over by now, have orphaned.
func (t OrphanTracker) Sweep(ctx context.Context, now time.Time) error {
	due, err := t.Store.OrphanCandidatesBefore(ctx, now.Add(-gracePeriod))
	failures := []error{err}
	for _, candidates := range due {
		if failures = append(failures, t.sweepOne(ctx, candidates)); ctx.Err() != nil {
			break
		}
	}
	return errors.Join(failures...)
}

func (t OrphanTracker) sweepOne(ctx context.Context, candidates store.OrphanCandidates) error {
	var unused []string
	for _, key := range candidates.Objects {
		referenced, err := t.Store.IsReferenced(ctx, key)
		if err != nil {
			return err
		}
		if !referenced {
			unused = append(unused, key)
		}
	}
	return t.deleteUnused(ctx, candidates, unused)
}
