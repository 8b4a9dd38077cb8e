package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/logs/metrics"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait/parallel"
)

// quota keeps a key to its number of open browsers.
type quota struct {
	store quotaStore
	pool  *pool
}

type quotaStore interface {
	KeyBrowsers(ctx context.Context, id string) (list store.KeyBrowsers, err error)
	Session(ctx context.Context, k store.SessionKey) (store.Session, error)
	SwapKeyBrowsers(ctx context.Context, id, was string, list store.KeyBrowsers) (bool, error)
}

// claim counts a browser that is about to start against the caller's key, and the key that made that. Once
// opened has been called, it counts only while the session's record has it.
func (q *quota) claim(ctx context.Context, call registry.Call, key store.SessionKey) (opened func(failure error), err error) {
	grant := call.Caller.Grant
	if grant == nil {
		return func(error) {}, nil
	}
	own, err := q.claimUnder(ctx, call, key, caller.Cap{Key: grant.Key, ID: grant.ID, MaxBrowsers: grant.MaxBrowsers})
	if err != nil || grant.Within == nil {
		return own, err
	}
	shared, err := q.claimUnder(ctx, call, key, *grant.Within)
	if err != nil {
		own(err)
	}
	return func(failure error) {
		own(failure)
		shared(failure)
	}, err
}

func (q *quota) claimUnder(ctx context.Context, call registry.Call, key store.SessionKey, limit caller.Cap) (opened func(failure error), err error) {
	opener := call.Caller.Grant.Key
	err = q.editClaims(ctx, limit.ID, func(claims []store.KeyBrowser) ([]store.KeyBrowser, error) {
		others, err := slices.DeleteFunc(claims, func(c store.KeyBrowser) bool { return c.SessionKey == key }), error(nil)
		if len(others) >= limit.MaxBrowsers {
			others, err = q.stillOpen(ctx, call, others)
		}
		if err == nil && len(others) >= limit.MaxBrowsers {
			err = busy("The key %s may have %d browsers open, and has. End one with end_browser, or wait for a run to finish.", limit.Key, limit.MaxBrowsers)
		}
		return append(others, store.KeyBrowser{SessionKey: key, Key: opener, OpeningUntil: call.AnswerBy.UnixMilli()}), err
	})
	return func(failure error) {
		ctx, cancel := afterwards(ctx, call)
		defer cancel()
		settled := store.KeyBrowser{SessionKey: key, Key: opener}
		if errors.Is(failure, metrics.ErrExpected) {
			settled.OpeningUntil = time.Now().Add(nodeKeptFor).UnixMilli()
		}
		fault.Note(ctx, "could not settle a key's claim", q.editClaims(ctx, limit.ID, func(claims []store.KeyBrowser) ([]store.KeyBrowser, error) {
			// Another open of the session may have replaced the claim, or lost it.
			switch i := slices.IndexFunc(claims, func(c store.KeyBrowser) bool { return c.SessionKey == key }); {
			case i < 0:
				claims = append(claims, settled)
			case claims[i].OpeningUntil == call.AnswerBy.UnixMilli():
				claims[i] = settled
			}
			return claims, nil
		}))
	}, err
}

// nodeKeptFor is how long the fleet holds a node that is starting for an open that has given up.
const nodeKeptFor = 2 * time.Minute

// editClaims goes round until it is not overtaken, or ctx ends.
func (q *quota) editClaims(ctx context.Context, id string, edit func([]store.KeyBrowser) ([]store.KeyBrowser, error)) error {
	for {
		list, err := q.store.KeyBrowsers(ctx, id)
		next := store.KeyBrowsers{Revision: rand.Text()}
		if err == nil {
			next.Claims, err = edit(list.Claims)
		}
		if err != nil {
			return err
		}
		if swapped, err := q.store.SwapKeyBrowsers(ctx, id, list.Revision, next); swapped || err != nil {
			return err
		}
	}
}

// ofKey may go by the name, since only the key that has it now opens browsers.
func ofKey(record store.Session, name string) bool {
	holder := record.State.Holder
	return holder != nil && holder.Kind == caller.KindKey && holder.Name() == name
}

// stillOpen leaves out the claims whose browsers have gone, or whose sessions' names have passed to another.
func (q *quota) stillOpen(ctx context.Context, call registry.Call, claims []store.KeyBrowser) ([]store.KeyBrowser, error) {
	statusOf := q.pool.grid.Statuses(ctx)
	stand, err := parallel.Map(16, claims, func(claim store.KeyBrowser) (bool, error) {
		if claim.OpeningUntil > time.Now().UnixMilli() {
			return true, nil
		}
		record, err := q.store.Session(ctx, claim.SessionKey)
		if !record.State.Live() || !hidden(claim.SessionKey) && !ofKey(record, cmp.Or(claim.Key, call.Caller.Grant.Key)) {
			return false, err
		}
		return q.pool.has(ctx, record.State.Browser, statusOf), err
	})
	var open []store.KeyBrowser
	for i, claim := range claims {
		if stand[i] {
			open = append(open, claim)
		}
	}
	return open, err
}
