package store

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

// TypedSecrets holds a sealed copy of each value that has been typed in a session.
type TypedSecrets []string

func set(members ...string) types.AttributeValue {
	return &types.AttributeValueMemberSS{Value: members}
}

// NoteTyped adds a sealed value to the session, and reports whether the call still
// has the turn, without which it may not.
func (s *Store) NoteTyped(ctx context.Context, t Ticket, generation int64, sealed string) (bool, error) {
	return s.apply(ctx, t.item(), change{
		update: "ADD secrets :sealed", condition: "turns[0] = :call AND generation = :generation",
		values: values{":sealed": set(sealed), ":call": text(t.Call), ":generation": number(generation)},
	}, nil)
}

// NoteEntered adds a sealed value that a person has entered. It needs no turn, and no
// control either, which may lapse between a key and the reading of its field.
func (s *Store) NoteEntered(ctx context.Context, k SessionKey, sealed string) error {
	_, err := s.apply(ctx, k.item(), change{
		update: "ADD secrets :sealed", condition: "attribute_exists(generation)", values: values{":sealed": set(sealed)},
	}, nil)
	return err
}

// DropTyped takes sealed values off a session.
func (s *Store) DropTyped(ctx context.Context, k SessionKey, sealed TypedSecrets) error {
	_, err := s.apply(ctx, k.item(), change{
		update: "DELETE secrets :sealed", condition: "attribute_exists(secrets)", values: values{":sealed": set(sealed...)},
	}, nil)
	return err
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
	c := change{
		update: "SET v = :format ADD revision :one DELETE #stored :name", aliases: aliases{"#stored": "stored"},
		values: values{":format": number(format), ":one": number(1), ":name": set(name)},
	}
	if exists {
		c.update = "SET v = :format ADD revision :one, #stored :name"
	}
	_, err := s.apply(ctx, secretIndexItem(), c, nil)
	return err
}

func secretLockItem(name string) item { return key("secrets", "lock#"+name) }

// LockSecret gives a secret to one change, unless another has it. It returns the
// version that the last change wrote.
func (s *Store) LockSecret(ctx context.Context, name, holder string, until time.Time) (written string, locked bool, err error) {
	var record struct {
		Written string `json:"written"`
	}
	locked, err = s.apply(ctx, secretLockItem(name), change{
		update:    "SET v = :format, holder = :holder, held_until = :until, expires = :expires",
		condition: "attribute_not_exists(holder) OR holder = :holder OR held_until <= :now",
		values: values{
			":format": number(format), ":holder": text(holder), ":until": number(until.UnixMilli()),
			":expires": expiry(until.Add(time.Minute)), ":now": number(time.Now().UnixMilli()),
		},
	}, &record)
	return record.Written, locked, err
}

// UnlockSecret ends a change. written is empty if there is no version now.
func (s *Store) UnlockSecret(ctx context.Context, name, holder, written string) error {
	_, err := s.apply(ctx, secretLockItem(name), change{
		update: "SET written = :written REMOVE holder", condition: "holder = :holder",
		values: values{":holder": text(holder), ":written": text(written)},
	}, nil)
	return err
}
