package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"regexp"
	"slices"
	"sync"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/digest"
)

const (
	// KeyPrefix starts every key. Its name, an underscore and 128 random bits follow.
	KeyPrefix = "sfk_"
	// TrustKeyFor is how long a process goes on admitting a key that has been revoked.
	TrustKeyFor = 20 * time.Second
	maxKeys     = 500
	// maxChildren keeps one key's holder from using up maxKeys.
	maxChildren = 10
)

// Store is the part of the table that holds keys.
type Store interface {
	Key(ctx context.Context, name string) (store.Key, error)
	Keys(ctx context.Context) ([]store.Key, error)
	AddKey(ctx context.Context, k store.Key) (bool, error)
	RemoveKey(ctx context.Context, k store.Key) error
}

// Keys makes, checks and revokes scoped keys. It is safe for concurrent use.
type Keys struct {
	records Store
	// seen has a cachedKey for each name.
	seen sync.Map
}

type cachedKey struct {
	key store.Key
	// until is by the wall clock, since the monotonic one may stand still in a frozen Lambda.
	until int64
}

// NewKeys sends no request.
func NewKeys(records Store) *Keys { return &Keys{records: records} }

// Create stores a key, and returns its text, which cannot be had again.
func (s *Keys) Create(ctx context.Context, k store.Key) (_ store.Key, text string, err error) {
	text = KeyPrefix + k.Key + "_" + rand.Text()
	k.Digest = digest.Hex(text)
	k, err = s.Add(ctx, k)
	return k, text, err
}

// Add stores a key that has its Digest or its Tokens.
func (s *Keys) Add(ctx context.Context, k store.Key) (store.Key, error) {
	if err := s.CheckRoom(ctx, k.Parent); err != nil {
		return k, err
	}
	k.ID, k.Created = rand.Text(), time.Now().UnixMilli()
	added, err := s.records.AddKey(ctx, k)
	if err == nil && !added {
		err = fault.New(fault.Conflict, "There is a key named %s. Choose another name, or revoke that one first.", k.Key)
	}
	if err == nil && k.Parent != nil {
		// Others may have been added at the same moment.
		if err = s.checkRoom(ctx, k.Parent, k.ID); err != nil {
			err = errors.Join(err, s.records.RemoveKey(ctx, k))
		}
	}
	return k, err
}

// CheckRoom refuses one more key, if the server or the parent has all that it may. parent may be nil.
func (s *Keys) CheckRoom(ctx context.Context, parent *store.KeyRef) error {
	return s.checkRoom(ctx, parent, "")
}

// checkRoom does not count the key of that id, and deletes the OAuth grants that have expired.
func (s *Keys) checkRoom(ctx context.Context, parent *store.KeyRef, id string) error {
	others, err := s.records.Keys(ctx)
	others = slices.DeleteFunc(others, func(k store.Key) bool {
		return k.ID == id || k.Tokens != nil && k.Expired(time.Now()) && s.records.RemoveKey(ctx, k) == nil
	})
	switch {
	case err != nil:
		return err
	case len(others) >= maxKeys:
		return fault.New(fault.Invalid, "The server holds at most %d keys. Revoke one first.", maxKeys)
	case parent != nil && len(ChildrenOf(parent.ID, others)) >= maxChildren:
		return fault.New(fault.Invalid, "A key connects at most %d clients. Ask the operator to revoke one of those of %s.", maxChildren, parent.Name)
	}
	return nil
}

// ChildrenOf picks the keys that were made with the key of that id.
func ChildrenOf(id string, all []store.Key) []store.Key {
	return slices.DeleteFunc(slices.Clone(all), func(k store.Key) bool { return k.Parent == nil || k.Parent.ID != id })
}

// Revoke reports whether there was such a key.
func (s *Keys) Revoke(ctx context.Context, name string) (bool, error) {
	k, err := s.records.Key(ctx, name)
	if err != nil || k.ID == "" {
		return false, err
	}
	defer s.seen.Delete(name)
	return true, s.records.RemoveKey(ctx, k)
}

// find returns the key of that name if it is the one meant and has not expired.
func (s *Keys) find(ctx context.Context, name string, meant func(store.Key) bool) (_ *store.Key, err error) {
	now := time.Now()
	cached, _ := s.seen.Load(name)
	entry, _ := cached.(cachedKey)
	if entry.until <= now.UnixMilli() || !meant(entry.key) {
		entry.until = now.Add(TrustKeyFor).UnixMilli()
		if entry.key, err = s.records.Key(ctx, name); err != nil || !meant(entry.key) {
			return nil, err
		}
		s.seen.Store(name, entry)
	}
	if entry.key.Expired(now) {
		return nil, nil
	}
	return &entry.key, nil
}

var keyPattern = regexp.MustCompile(`^` + KeyPrefix + `([A-Za-z0-9._-]{1,64})_[A-Z2-7]{26}$`)

// Admit returns the principal of a key's text, or nil if it is no good key.
func (s *Keys) Admit(ctx context.Context, text string) (*caller.Principal, error) {
	parts := keyPattern.FindStringSubmatch(text)
	if parts == nil {
		return nil, nil
	}
	given := []byte(digest.Hex(text))
	k, err := s.find(ctx, parts[1], func(k store.Key) bool { return subtle.ConstantTimeCompare(given, []byte(k.Digest)) == 1 })
	if k == nil {
		return nil, err
	}
	return k.Principal(), nil
}

// Check refuses work that goes on for a key which has since been revoked, or has expired.
func (s *Keys) Check(ctx context.Context, grant *caller.Grant) error {
	if grant == nil || grant.Chat {
		return nil
	}
	found, err := s.find(ctx, grant.Key, func(k store.Key) bool { return k.ID == grant.ID })
	if found == nil && err == nil {
		return fault.New(fault.Forbidden, "The key %s has been revoked or has expired. Start the run, or save its schedule, with another credential.", grant.Key)
	}
	return err
}
