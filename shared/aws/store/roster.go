package store

import (
	"context"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/wait/parallel"
)

// RegisterSession lists a session in its workspace, as the main one if there is none, and returns the entry.
func (s *Store) RegisterSession(ctx context.Context, k SessionKey) (w Workspace, err error) {
	err = s.write(ctx, workspaceItem(k.Workspace), change{
		set: attrs{"main": ifAbsent("main", k.Session)}, add: attrs{"sessions": stringSet(k.Session)},
		when: exists("expires"), into: &w,
	})
	return w, err
}

// SwapMain makes a session the main one in place of another, and reports whether it is.
func (s *Store) SwapMain(ctx context.Context, k SessionKey, was string) (bool, error) {
	return s.update(ctx, workspaceItem(k.Workspace), change{set: attrs{"main": k.Session}, when: isEither("main", was, k.Session)})
}

// SetSub stores a session's Sub, and the expiry that goes with it.
func (s *Store) SetSub(ctx context.Context, k SessionKey, sub bool, expires time.Time) error {
	c := change{set: attrs{"state.sub": sub, "expires": expiry(expires)}, when: exists("state")}
	if !sub {
		c.remove = []string{"main_moved"}
	}
	return s.write(ctx, k.item(), c)
}

// MainMoved says which session has taken the main one's place.
type MainMoved struct {
	From string `json:"from" scrub:"-"`
	To   string `json:"to" scrub:"-"`
	At   int64  `json:"at" doc:"Epoch milliseconds."`
}

// Demote makes the main session one of the rest, and leaves its expiry as it is.
func (s *Store) Demote(ctx context.Context, k SessionKey, moved MainMoved) error {
	return s.write(ctx, k.item(), change{set: attrs{"state.sub": true, "main_moved": moved}, when: exists("state")})
}

// ForgetMove is for when the session's caller has been told.
func (s *Store) ForgetMove(ctx context.Context, k SessionKey) error {
	return s.write(ctx, k.item(), change{remove: []string{"main_moved"}, when: exists("main_moved")})
}

// ExtendSession moves the expiry of a session that has not expired.
func (s *Store) ExtendSession(ctx context.Context, k SessionKey, expires time.Time) error {
	return s.write(ctx, k.item(), change{
		set:  attrs{"expires": expiry(expires)},
		when: attr("expires").Between(value(time.Now().Unix()+1), value(expiry(expires))),
	})
}

// UnregisterSession takes a session that has expired off its workspace's entry.
func (s *Store) UnregisterSession(ctx context.Context, k SessionKey) error {
	return s.write(ctx, workspaceItem(k.Workspace), change{discard: attrs{"sessions": stringSet(k.Session)}, when: exists("expires")})
}

// Member is one of a workspace's sessions.
type Member struct {
	Name string
	Main bool
	Session
}

// Members reads the sessions that an entry lists, the main one first and then by name.
// Those that have expired are apart.
func (s *Store) Members(ctx context.Context, w Workspace) (members []Member, expired []string, err error) {
	members, err = parallel.Map(16, w.Sessions, func(name string) (Member, error) {
		record, err := s.Session(ctx, SessionKey{w.Name, name})
		return Member{name, name == w.Main, record}, err
	})
	if err != nil {
		return nil, nil, err
	}
	members = slices.DeleteFunc(members, func(m Member) bool {
		if !m.Exists() {
			expired = append(expired, m.Name)
		}
		return !m.Exists()
	})
	rank := func(m Member) string {
		if m.Main {
			return ""
		}
		return m.Name
	}
	slices.SortFunc(members, func(a, b Member) int { return strings.Compare(rank(a), rank(b)) })
	return members, expired, nil
}
