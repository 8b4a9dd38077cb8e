package store

import (
	"context"
	"time"
)

// TypedSecrets holds a sealed copy of each value that has been typed in a session.
type TypedSecrets []string

// NoteTyped adds a sealed value to the session, and reports whether the call still
// has the turn, without which it may not.
func (s *Store) NoteTyped(ctx context.Context, t Ticket, generation int64, sealed string) (bool, error) {
	return s.update(ctx, t.item(), change{add: attrs{"secrets": stringSet(sealed)}, when: t.hasTurn(generation)})
}

// NoteEntered adds a sealed value that a person has entered. It needs no turn, and no
// control either, which may lapse between a key and the reading of its field.
func (s *Store) NoteEntered(ctx context.Context, k SessionKey, sealed string) error {
	return s.write(ctx, k.item(), change{add: attrs{"secrets": stringSet(sealed)}, when: exists("generation")})
}

// DropTyped takes sealed values off a session.
func (s *Store) DropTyped(ctx context.Context, k SessionKey, sealed TypedSecrets) error {
	return s.write(ctx, k.item(), change{discard: attrs{"secrets": stringSet(sealed...)}, when: exists("secrets")})
}

// SecretIndex names the secrets that the admin API has stored. Secrets Manager's
// own listing may be minutes behind. It holds no value, and never expires.
type SecretIndex struct {
	Names []string `json:"stored"`
	// Revision rises with each change to any of them.
	Revision int64 `json:"revision"`
}

func secretIndexItem() item { return key("secrets", "index") }

// SecretIndex reads the index.
func (s *Store) SecretIndex(ctx context.Context) (SecretIndex, error) {
	var index SecretIndex
	err := s.get(ctx, secretIndexItem(), &index)
	return index, err
}

// IndexSecret records that a secret has been written, or deleted. Sent twice, it
// only skips a revision.
func (s *Store) IndexSecret(ctx context.Context, name string, exists bool) error {
	c := change{set: attrs{"v": format}, add: attrs{"revision": 1}}
	if exists {
		c.add["stored"] = stringSet(name)
	} else {
		c.discard = attrs{"stored": stringSet(name)}
	}
	return s.write(ctx, secretIndexItem(), c)
}

func secretLockItem(name string) item { return key("secrets", "lock#"+name) }

// LockSecret gives a secret to one change, unless another has it. It returns the
// version that the last change wrote.
func (s *Store) LockSecret(ctx context.Context, name, holder string, until time.Time) (written string, locked bool, err error) {
	var record struct {
		Written string `json:"written"`
	}
	locked, err = s.update(ctx, secretLockItem(name), change{
		set:  attrs{"v": format, "holder": holder, "held_until": until.UnixMilli(), "expires": expiry(until.Add(time.Minute))},
		when: absent("holder").Or(is("holder", holder), atMost("held_until", time.Now().UnixMilli())),
		into: &record,
	})
	return record.Written, locked, err
}

// UnlockSecret ends a change. written is empty if there is no version now.
func (s *Store) UnlockSecret(ctx context.Context, name, holder, written string) error {
	return s.write(ctx, secretLockItem(name), change{set: attrs{"written": written}, remove: []string{"holder"}, when: is("holder", holder)})
}
