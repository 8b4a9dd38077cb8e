package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"selenium-flow/shared/caller"
	"selenium-flow/shared/capability"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/pageurl"
	"selenium-flow/shared/store"
)

// maxSessions is how many a workspace may have.
const maxSessions = 50

func foreign(call capability.Call, record store.Session) bool {
	return record.Exists() && !call.Caller.Operator && !record.HeldBy(call.Caller.Principal)
}

// ErrNoSession is the cause of the refusal of a session that was never opened, or has expired.
var ErrNoSession = errors.New("no such session")

// mayUse refuses another's session, and one that a call names and nobody has opened.
func mayUse(call capability.Call, record store.Session) error {
	switch c := call.Caller; {
	case foreign(call, record):
		return fault.New(fault.Forbidden, "The session %s belongs to %s. Pass another name as session, and open_session makes it yours.", c.SessionName(), record.State.Holder.Name())
	case !record.Exists() && c.Elsewhere():
		return fault.New(fault.Invalid, "Workspace %s has no session named %s, or it has expired. open_session makes one, and workspace://current lists them.", c.Workspace, c.Session).Because(ErrNoSession)
	}
	return nil
}

// mayName keeps the server's token and each key from finding its own session taken.
func (s *Service) mayName(ctx context.Context, call capability.Call, name string) error {
	p := call.Caller.Principal
	taken := name == caller.KindAdmin && !p.Owns(nil)
	if p != nil && name != p.Name() && !taken {
		k, err := s.store.Key(ctx, name)
		if err != nil {
			return err
		}
		taken = k.ID != ""
	}
	if taken {
		return fault.New(fault.Forbidden, "The session %s is kept for the credential of that name. Pass another name as session.", name)
	}
	return nil
}

// makeRoom refuses a new session in a workspace that is full.
func (s *Service) makeRoom(ctx context.Context, key store.SessionKey) error {
	w, err := s.store.Workspace(ctx, key.Workspace)
	if err != nil || len(w.Sessions) < maxSessions {
		return err
	}
	members, expired, err := s.store.Members(ctx, w)
	for _, name := range expired {
		fault.Note(ctx, "could not unlist a session", s.store.Unlist(ctx, store.SessionKey{Workspace: key.Workspace, Session: name}))
	}
	if len(members) >= maxSessions {
		return busy("A workspace has at most %d sessions. Use one of yours, or another workspace; an unused one expires after session.sub_ttl.", maxSessions)
	}
	return err
}

// enrol lists a session that has just been given a browser, and returns the workspace's
// entry. The session becomes the main one unless that has a live browser.
func (s *Service) enrol(ctx context.Context, key store.SessionKey) (store.Workspace, error) {
	w, err := s.store.Enrol(ctx, key)
	if err != nil || w.Main == key.Session || w.Main == "" {
		return w, err
	}
	main := store.SessionKey{Workspace: key.Workspace, Session: w.Main}
	record, err := s.store.Session(ctx, main)
	succeeded := false
	if err == nil && !record.State.Live() {
		succeeded, err = s.store.Succeed(ctx, key, w.Main)
	}
	switch {
	case err != nil:
		return w, err
	case succeeded:
		// Until its next use it keeps the time that it had, and so its saved sign-ins.
		w.Main = key.Session
		return w, errors.Join(s.store.Demote(ctx, main, store.MainMoved{From: main.Session, To: key.Session, At: time.Now().UnixMilli()}), s.store.Rank(ctx, key, false, s.expiry()))
	}
	return w, s.store.Rank(ctx, key, true, s.expiryOf(store.State{Sub: true}))
}

// prolongMain lets the main session live as long as its workspace.
func (s *Service) prolongMain(ctx context.Context, workspace string) error {
	w, err := s.store.Workspace(ctx, workspace)
	if err != nil || w.Main == "" {
		return err
	}
	return s.store.Prolong(ctx, store.SessionKey{Workspace: workspace, Session: w.Main}, s.expiry())
}

// Listed is one of a workspace's sessions.
type Listed struct {
	Name     string  `json:"name" scrub:"-"`
	Main     bool    `json:"main"`
	Live     bool    `json:"live" doc:"Whether it has a browser on record."`
	LastUsed int64   `json:"last_used" doc:"Epoch milliseconds."`
	URL      *string `json:"url" doc:"Without its query, for any session but the call's."`
	URI      string  `json:"uri" scrub:"-"`
	Yours    bool    `json:"yours"`
}

// listed describes a workspace's sessions to a caller.
func (s *Service) listed(ctx context.Context, call capability.Call, w store.Workspace) ([]Listed, error) {
	members, _, err := s.store.Members(ctx, w)
	all := make([]Listed, len(members))
	for i, m := range members {
		all[i] = Listed{Name: m.Name, Main: m.Main, Live: m.State.Live(), LastUsed: m.State.LastUsed, URI: "session://" + m.Name, Yours: !foreign(call, m.Session)}
		if page := m.State.Page; page != "" && m.Name == call.Caller.SessionName() {
			all[i].URL = &page
		} else if page != "" {
			all[i].URL = new(pageurl.Bare(page))
		}
	}
	return all, err
}

// placeIn says where an opened session stands in its workspace. The open stands whatever
// becomes of this.
func (s *Service) placeIn(ctx context.Context, call capability.Call, opened *Opened, entry func() (store.Workspace, error)) {
	if call.Caller.Run != "" {
		return
	}
	w, err := entry()
	opened.Main = w.Main == "" || w.Main == opened.Session
	if w.Sessions = slices.DeleteFunc(w.Sessions, func(name string) bool { return name == opened.Session }); err == nil {
		opened.Others, err = s.listed(ctx, call, w)
	}
	fault.Note(ctx, "could not list the session in its workspace", err)
}
