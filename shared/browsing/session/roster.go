package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/web/pageurl"
)

// maxSessions is how many a workspace may have.
const maxSessions = 50

// roster knows which sessions a workspace has, which is main, and which is a caller's own.
type roster struct {
	store     rosterStore
	directory *Directory
	ownNames  ownNames
}

type rosterStore interface {
	DeleteHistory(ctx context.Context, k store.SessionKey) error
	Demote(ctx context.Context, k store.SessionKey, moved store.MainMoved) error
	RegisterSession(ctx context.Context, k store.SessionKey) (w store.Workspace, err error)
	Key(ctx context.Context, name string) (store.Key, error)
	Members(ctx context.Context, w store.Workspace) (members []store.Member, expired []string, err error)
	SetSub(ctx context.Context, k store.SessionKey, sub bool, expires time.Time) error
	Session(ctx context.Context, k store.SessionKey) (store.Session, error)
	SwapMain(ctx context.Context, k store.SessionKey, was string) (bool, error)
	UnregisterSession(ctx context.Context, k store.SessionKey) error
	Workspace(ctx context.Context, name string) (w store.Workspace, err error)
}

func foreign(call registry.Call, record store.Session) bool {
	return record.Exists() && !call.Caller.Operator && !record.HeldBy(call.Caller.Principal)
}

// ErrNoSession is the cause of the refusal of a session that was never opened, or has expired.
var ErrNoSession = errors.New("no such session")

// errForeign is the cause of the refusal of another's session.
var errForeign = errors.New("another's session")

// mayUse refuses another's session, and one that a call names and nobody has opened.
func mayUse(call registry.Call, record store.Session) error {
	switch c := call.Caller; {
	case foreign(call, record):
		return fault.New(fault.Forbidden, "The session %s belongs to %s. Pass another name as session, and open_session makes it yours.", fault.Own(c.SessionName()), fault.Own(record.State.Holder.Name())).Because(errForeign)
	case !record.Exists() && c.InOtherSession():
		return fault.New(fault.Invalid, "Workspace %s has no session named %s, or it has expired. open_session makes one, and workspace://current lists them.", fault.Own(c.Workspace), fault.Own(c.Session)).Because(ErrNoSession)
	}
	return nil
}

// reserved reports whether the name is kept for the own session of the server's token, or of a key, that p is not.
func (s *roster) reserved(ctx context.Context, p *caller.Principal, name string) (bool, error) {
	switch {
	case name == caller.KindAdmin:
		return !p.Owns(nil), nil
	case p == nil, p.Kind == caller.KindKey && name == p.Name():
		return false, nil
	}
	k, err := s.store.Key(ctx, name)
	return k.ID != "", err
}

// prepareNew refuses a session that the caller may not make, and removes what an earlier
// one of its name, which may have been another's, has left.
func (s *roster) prepareNew(ctx context.Context, call registry.Call, key store.SessionKey) error {
	taken, err := s.reserved(ctx, call.Caller.Principal, key.Session)
	if taken {
		return fault.New(fault.Forbidden, "The session %s is kept for the credential of that name. Pass another name as session.", fault.Own(key.Session))
	}
	if err == nil {
		err = s.makeRoom(ctx, call, key)
	}
	if err != nil {
		return err
	}
	return s.store.DeleteHistory(ctx, key)
}

// makeRoom refuses a new session in a workspace that is full. Orphans give way.
func (s *roster) makeRoom(ctx context.Context, call registry.Call, key store.SessionKey) error {
	w, err := s.store.Workspace(ctx, key.Workspace)
	if err != nil || len(w.Sessions) < maxSessions {
		return err
	}
	members, gone, err := s.store.Members(ctx, w)
	if err != nil {
		return err
	}
	for _, m := range members {
		if !foreign(call, m.Session) {
			continue
		}
		record, err := s.directory.find(ctx, call, store.SessionKey{Workspace: key.Workspace, Session: m.Name})
		if err != nil {
			return err
		}
		if !record.Exists() {
			gone = append(gone, m.Name)
		}
	}
	for _, name := range gone {
		fault.Note(ctx, "could not unlist a session", s.store.UnregisterSession(ctx, store.SessionKey{Workspace: key.Workspace, Session: name}))
	}
	if len(w.Sessions)-len(gone) >= maxSessions {
		return busy("A workspace has at most %d sessions. Use one of yours, or another workspace; an unused one expires after session.sub_ttl.", maxSessions)
	}
	return nil
}

// enroll lists a session that has just been given a browser, and returns the workspace's
// entry. The session becomes the main one unless that has a live browser.
func (s *roster) enroll(ctx context.Context, key store.SessionKey) (store.Workspace, error) {
	w, err := s.store.RegisterSession(ctx, key)
	if err != nil || w.Main == key.Session || w.Main == "" {
		return w, err
	}
	main := store.SessionKey{Workspace: key.Workspace, Session: w.Main}
	record, err := s.store.Session(ctx, main)
	succeeded := false
	if err == nil && !record.State.Live() {
		succeeded, err = s.store.SwapMain(ctx, key, w.Main)
	}
	switch {
	case err != nil:
		return w, err
	case succeeded:
		// Until its next use it keeps the time that it had, and so its saved sign-ins.
		w.Main = key.Session
		return w, errors.Join(s.store.Demote(ctx, main, store.MainMoved{From: main.Session, To: key.Session, At: time.Now().UnixMilli()}), s.store.SetSub(ctx, key, false, s.directory.expiry()))
	}
	return w, s.store.SetSub(ctx, key, true, s.directory.expiryOf(store.State{Sub: true}))
}

// Listed is one of a workspace's sessions.
type Listed struct {
	Name     string  `json:"name" scrub:"-"`
	Main     bool    `json:"main"`
	Live     bool    `json:"live" doc:"Whether it has a browser on record."`
	LastUsed int64   `json:"last_used" doc:"Epoch milliseconds."`
	URL      *string `json:"url" doc:"Without its query, for any session but the call's. To a key or a user, null unless it is theirs."`
	URI      string  `json:"uri" scrub:"-"`
	Yours    bool    `json:"yours"`
}

// listed describes a workspace's sessions to a caller, without the orphans.
func (s *roster) listed(ctx context.Context, call registry.Call, w store.Workspace) ([]Listed, error) {
	members, _, err := s.store.Members(ctx, w)
	all := make([]Listed, 0, len(members))
	for _, m := range members {
		one := Listed{Name: m.Name, Main: m.Main, Live: m.State.Live(), LastUsed: m.State.LastUsed, URI: "session://" + m.Name, Yours: !foreign(call, m.Session)}
		if !one.Yours {
			orphan, err := s.directory.orphaned(ctx, m.Session)
			if err != nil {
				return nil, err
			}
			if orphan {
				continue
			}
		}
		switch page := m.State.Page; {
		case page == "":
		case one.Yours && m.Name == call.Caller.SessionName():
			one.URL = &page
		case one.Yours || call.Caller.Principal.Owns(nil):
			// Even a path may hold a token, so only the server's token sees another's.
			one.URL = new(pageurl.Bare(page))
		}
		all = append(all, one)
	}
	return all, err
}

// describeAmongOthers says where an opened session stands in its workspace. The open stands whatever
// becomes of this.
func (s *roster) describeAmongOthers(ctx context.Context, call registry.Call, opened *Opened, entry func() (store.Workspace, error)) {
	if call.Caller.Run != "" {
		return
	}
	if sharesNames(call.Caller) {
		s.ownNames.put(call.Caller, opened.Session, s.directory.expiryOf(store.State{Sub: true}))
	}
	w, err := entry()
	opened.Main = w.Main == "" || w.Main == opened.Session
	if w.Sessions = slices.DeleteFunc(w.Sessions, func(name string) bool { return name == opened.Session }); err == nil {
		opened.Others, err = s.listed(ctx, call, w)
	}
	fault.Note(ctx, "could not list the session in its workspace", err)
}
