package store

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"golang.org/x/sync/errgroup"
)

func nameSet(name string) types.AttributeValue {
	return &types.AttributeValueMemberSS{Value: []string{name}}
}

// RegisterSession lists a session in its workspace, as the main one if there is none, and returns the entry.
func (s *Store) RegisterSession(ctx context.Context, k SessionKey) (w Workspace, err error) {
	_, err = s.apply(ctx, workspaceItem(k.Workspace), change{
		update: "SET #main = if_not_exists(#main, :name) ADD #sessions :session", condition: "attribute_exists(expires)",
		aliases: aliases{"#main": "main", "#sessions": "sessions"}, values: values{":name": text(k.Session), ":session": nameSet(k.Session)},
	}, &w)
	return w, err
}

// SwapMain makes a session the main one in place of another, and reports whether it is.
func (s *Store) SwapMain(ctx context.Context, k SessionKey, was string) (bool, error) {
	return s.apply(ctx, workspaceItem(k.Workspace), change{
		update: "SET #main = :name", condition: "#main IN (:was, :name)",
		aliases: aliases{"#main": "main"}, values: values{":name": text(k.Session), ":was": text(was)},
	}, nil)
}

// SetSub stores a session's Sub, and the expiry that goes with it.
func (s *Store) SetSub(ctx context.Context, k SessionKey, sub bool, expires time.Time) error {
	c := change{
		update: "SET #state.#sub = :sub, expires = :expires", condition: "attribute_exists(#state)",
		aliases: aliases{"#state": "state", "#sub": "sub"}, values: values{":sub": encode(sub), ":expires": expiry(expires)},
	}
	if !sub {
		c.update += " REMOVE main_moved"
	}
	_, err := s.apply(ctx, k.item(), c, nil)
	return err
}

// MainMoved says which session has taken the main one's place.
type MainMoved struct {
	From string `json:"from" scrub:"-"`
	To   string `json:"to" scrub:"-"`
	At   int64  `json:"at" doc:"Epoch milliseconds."`
}

// Demote makes the main session one of the rest, and leaves its expiry as it is.
func (s *Store) Demote(ctx context.Context, k SessionKey, moved MainMoved) error {
	_, err := s.apply(ctx, k.item(), change{
		update: "SET #state.#sub = :sub, main_moved = :moved", condition: "attribute_exists(#state)",
		aliases: aliases{"#state": "state", "#sub": "sub"}, values: values{":sub": encode(true), ":moved": encode(moved)},
	}, nil)
	return err
}

// ForgetMove is for when the session's caller has been told.
func (s *Store) ForgetMove(ctx context.Context, k SessionKey) error {
	_, err := s.apply(ctx, k.item(), change{update: "REMOVE main_moved", condition: "attribute_exists(main_moved)"}, nil)
	return err
}

// ExtendSession moves the expiry of a session that has not expired.
func (s *Store) ExtendSession(ctx context.Context, k SessionKey, expires time.Time) error {
	_, err := s.apply(ctx, k.item(), change{
		update: "SET expires = :expires", condition: "expires BETWEEN :now AND :expires",
		values: values{":expires": expiry(expires), ":now": number(time.Now().Unix() + 1)},
	}, nil)
	return err
}

// UnregisterSession takes a session that has expired off its workspace's entry.
func (s *Store) UnregisterSession(ctx context.Context, k SessionKey) error {
	_, err := s.apply(ctx, workspaceItem(k.Workspace), change{
		update: "DELETE #sessions :session", condition: "attribute_exists(expires)",
		aliases: aliases{"#sessions": "sessions"}, values: values{":session": nameSet(k.Session)},
	}, nil)
	return err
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
	members = make([]Member, len(w.Sessions))
	var reads errgroup.Group
	reads.SetLimit(16)
	for i, name := range w.Sessions {
		reads.Go(func() error {
			record, err := s.Session(ctx, SessionKey{w.Name, name})
			members[i] = Member{name, name == w.Main, record}
			return err
		})
	}
	if err := reads.Wait(); err != nil {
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
