package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/text/digest"
)

// InOwnSession runs a call that names no session in its caller's own. That has the name of
// the key or the user, unless another had the name first, and keeps it if the user is renamed.
func (s *Service) InOwnSession(ctx context.Context, call registry.Call, handler func(registry.Call) (any, error)) (any, error) {
	c := call.Caller
	if !sharesNames(c) || c.OwnSession != "" {
		return handler(call)
	}
	name, err := s.roster.ownNames.get(c), error(nil)
	if name == "" {
		if name, err = s.roster.findOwnName(ctx, call); err != nil {
			return nil, err
		}
	}
	call.Caller.OwnSession = name
	result, err := handler(call)
	if errors.Is(err, errForeign) {
		// Another may just have opened a session of that name. The refusal came before any action.
		if now, failure := s.roster.findOwnName(ctx, call); failure == nil && now != name {
			call.Caller.OwnSession = now
			return handler(call)
		}
	}
	return result, err
}

// sharesNames reports whether the call is for an own session whose usual name another may have.
// Nobody can take that of the server's token.
func sharesNames(c caller.Caller) bool {
	p := c.Principal
	return p != nil && (p.Kind == caller.KindKey || p.Kind == caller.KindOIDC) && c.Workspace != "" && !c.Operator && !c.NamesSession()
}

// isOwn reports whether the session of that name is the one that its holder uses by default.
func isOwn(name string, record store.Session) bool {
	return record.Exists() && (record.State.Own || name == record.State.Holder.Name())
}

// findOwnName gives the name that the caller's own session has, or will have once it is opened.
func (s *roster) findOwnName(ctx context.Context, call registry.Call) (string, error) {
	ctx, cancel := inTime(ctx, call, time.Second)
	defer cancel()
	c, usual := call.Caller, call.Caller.Principal.Name()
	c.OwnSession = ""
	var record store.Session
	var err error
	valid := c.CheckSession() == nil
	if valid {
		record, err = s.directory.find(ctx, call, store.KeyOf(c))
	}
	own := store.Member{Name: usual, Session: record}
	if err == nil && (foreign(call, record) || !isOwn(usual, record)) {
		own, err = s.ownAmongMembers(ctx, call)
	}
	switch {
	case err != nil:
		return "", err
	case own.Exists():
		s.ownNames.put(c, own.Name, time.Unix(own.Expires, 0))
		return own.Name, nil
	case !valid, record.Exists() && !foreign(call, record):
		return usual, nil
	case !record.Exists():
		if taken, err := s.reserved(ctx, c.Principal, usual); !taken {
			return usual, err
		}
	}
	// A workspace has only so many sessions, so one of these is free.
	for n := 0; ; n++ {
		name := otherName(c.Principal, n)
		if record, err := s.directory.find(ctx, call, store.SessionKey{Workspace: c.Workspace, Session: name}); err != nil || !foreign(call, record) {
			return name, err
		}
	}
}

// ownAmongMembers gives a Member that does not exist if the caller has no own session.
func (s *roster) ownAmongMembers(ctx context.Context, call registry.Call) (store.Member, error) {
	w, err := s.store.Workspace(ctx, call.Caller.Workspace)
	if err != nil {
		return store.Member{}, err
	}
	if p := call.Caller.Principal; p.Kind == caller.KindKey {
		// A key is never renamed.
		w.Sessions = slices.DeleteFunc(w.Sessions, func(name string) bool { return !strings.HasPrefix(name, otherNamePrefix(p)) })
	}
	members, _, err := s.store.Members(ctx, w)
	if i := slices.IndexFunc(members, func(m store.Member) bool { return !foreign(call, m.Session) && isOwn(m.Name, m.Session) }); i >= 0 {
		return members[i], nil
	}
	return store.Member{}, err
}

// otherName is for a principal whose own name is taken, such as ada-5f2c81.
func otherName(p *caller.Principal, attempt int) string {
	return otherNamePrefix(p) + digest.Hex(p.Identity() + "\n" + strconv.Itoa(attempt))[:6]
}

// otherNamePrefix leaves room for six digits in a name of 64 characters.
func otherNamePrefix(p *caller.Principal) string { return fmt.Sprintf("%.57s-", p.Name()) }

const (
	ownNameKeptFor = 5 * time.Minute
	maxOwnNames    = 2000
)

// ownNames spares a call the lookup. A session keeps its name and its holder until it
// expires, and every use checks the holder anyway.
type ownNames struct {
	mu    sync.Mutex
	known map[string]ownName
}

type ownName struct {
	name string
	// until is by the wall clock, since the monotonic one may stand still in a frozen Lambda.
	until int64
}

func ownNameKey(c caller.Caller) string { return c.Workspace + "\n" + c.Principal.Identity() }

func (o *ownNames) get(c caller.Caller) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if known := o.known[ownNameKey(c)]; known.until > time.Now().Unix() {
		return known.name
	}
	return ""
}

func (o *ownNames) put(c caller.Caller, name string, expires time.Time) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.known == nil || len(o.known) >= maxOwnNames {
		o.known = map[string]ownName{}
	}
	o.known[ownNameKey(c)] = ownName{name, min(expires.Unix(), time.Now().Add(ownNameKeptFor).Unix())}
}
