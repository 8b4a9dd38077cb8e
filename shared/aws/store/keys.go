package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"selenium-flow/shared/access/caller"
)

const keysPartition = "keys"

// Key is a scoped key. Times are in epoch milliseconds.
type Key struct {
	caller.Grant
	// Digest is the SHA-256 of its text, which is stored nowhere.
	Digest    string `json:"digest"`
	Created   int64  `json:"created"`
	CreatedBy string `json:"created_by"`
	// Lapses is 0 for a key that never expires.
	Lapses int64 `json:"lapses"`
	// Parent is the key with which this one was made. It ends when that does.
	Parent *KeyRef `json:"parent,omitempty"`
	// Tokens is set, in place of Digest, for a key that was granted to an OAuth client.
	Tokens *KeyTokens `json:"tokens,omitempty"`
}

// Expired reports whether its time is up.
func (k Key) Expired(now time.Time) bool { return k.Lapses != 0 && k.Lapses <= now.UnixMilli() }

// Principal is whoever calls with it.
func (k Key) Principal() *caller.Principal {
	p := &caller.Principal{Kind: caller.KindKey, Subject: &k.Key, Username: &k.Key, ID: k.ID, Created: k.Created, Grant: &k.Grant}
	if k.Lapses != 0 {
		p.Expires = time.UnixMilli(k.Lapses)
	}
	return p
}

// KeyRef names one key, and no later one of its name. The zero KeyRef names none.
type KeyRef struct {
	Name string `json:"name"`
	ID   string `json:"id"`
}

// RefOf is zero for the nil grant.
func RefOf(grant *caller.Grant) KeyRef {
	if grant == nil {
		return KeyRef{}
	}
	return KeyRef{grant.Key, grant.ID}
}

type keyItem struct {
	Key Key `json:"entry"`
}

// Key reads one key. One that is absent, or whose parent is, has no ID.
func (s *Store) Key(ctx context.Context, name string) (Key, error) {
	var found keyItem
	err := s.get(ctx, key(keysPartition, name), &found)
	if parent := found.Key.Parent; err == nil && parent != nil {
		if k, err := s.Key(ctx, parent.Name); err != nil || k.ID != parent.ID {
			return Key{}, err
		}
	}
	return found.Key, err
}

// Keys lists them by name, without those whose parent is gone.
func (s *Store) Keys(ctx context.Context) ([]Key, error) {
	items, err := query[keyItem](ctx, s, inTable(keysPartition))
	keys := make([]Key, len(items))
	ids := map[string]bool{}
	for i, one := range items {
		keys[i], ids[one.Key.ID] = one.Key, true
	}
	return slices.DeleteFunc(keys, func(k Key) bool { return k.Parent != nil && !ids[k.Parent.ID] }), err
}

// AddKey reports false if another has the name.
func (s *Store) AddKey(ctx context.Context, k Key) (bool, error) {
	return s.update(ctx, key(keysPartition, k.Key), change{
		set:  attrs{"v": format, "expires": expiry(Forever), "entry": k},
		when: absent("entry").Or(is("entry.id", k.ID)),
	})
}

// RemoveKey deletes the key, and not a later one of its name.
func (s *Store) RemoveKey(ctx context.Context, k Key) error {
	_, err := s.remove(ctx, key(keysPartition, k.Key), is("entry.id", k.ID))
	if err == nil {
		_, err = s.remove(ctx, browsersItem(k.ID), always)
	}
	return err
}

// KeyBrowsers lists the sessions in which a key may have a browser.
type KeyBrowsers struct {
	Revision string       `json:"revision"`
	Claims   []KeyBrowser `json:"claims"`
}

// KeyBrowser is one of those.
type KeyBrowser struct {
	SessionKey
	// Key names the one that opened it, which may have been made with the list's. The first release left it out.
	Key string `json:"key,omitempty"`
	// OpeningUntil is how long it counts with no browser on record, in epoch milliseconds.
	OpeningUntil int64 `json:"opening_until"`
}

// ofKey is the partition of what a key has.
func ofKey(id string) string { return "key#" + id }

func browsersItem(id string) item { return key(ofKey(id), "browsers") }

// KeyBrowsers reads a key's list.
func (s *Store) KeyBrowsers(ctx context.Context, id string) (list KeyBrowsers, err error) {
	err = s.get(ctx, browsersItem(id), &list)
	return list, err
}

// SwapKeyBrowsers stores a list, unless the stored one is no longer of the revision was.
func (s *Store) SwapKeyBrowsers(ctx context.Context, id, was string, list KeyBrowsers) (bool, error) {
	return s.update(ctx, browsersItem(id), change{
		set:  attrs{"v": format, "expires": expiry(time.Now().AddDate(1, 0, 0)), "revision": list.Revision, "claims": list.Claims},
		when: absent("revision").Or(isEither("revision", cmp.Or(was, list.Revision), list.Revision)),
	})
}
