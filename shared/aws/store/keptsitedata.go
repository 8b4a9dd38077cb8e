package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"selenium-flow/shared/access/caller"
)

// KeptSiteData is a copy of a session's SiteData that outlives the session. Each
// credential that has held the session's name may have one.
type KeptSiteData struct {
	SiteData SiteData          `json:"site_data"`
	Holder   *caller.Principal `json:"holder"`
}

// HeldBy reports whether the principal saved it.
func (k KeptSiteData) HeldBy(p *caller.Principal) bool {
	return Session{State: State{Holder: k.Holder}, SiteData: &k.SiteData}.HeldBy(p)
}

func (k SessionKey) keptSiteDataPrefix() string { return "site-data#" + k.Session + "#" }

func (k SessionKey) keptSiteDataItem(of SiteData) item {
	return inWorkspace(k.Workspace, k.keptSiteDataPrefix()+of.ID)
}

// FindSiteData gives the site data of a session that the caller may use, or else the caller's
// kept copy, expired or not, or nil. An operator gets the one that was used last.
func (s *Store) FindSiteData(ctx context.Context, by caller.Caller, record Session) (*KeptSiteData, error) {
	if record.SiteData != nil {
		return &KeptSiteData{SiteData: *record.SiteData, Holder: record.State.Holder}, nil
	}
	if by.Run != "" || by.Operator && record.Exists() {
		return nil, nil
	}
	kept, err := query[KeptSiteData](ctx, s, startingWith(by.Workspace, KeyOf(by).keptSiteDataPrefix()))
	if record.LapsedSiteData != nil {
		kept = append(kept, *record.LapsedSiteData)
	}
	kept = slices.DeleteFunc(kept, func(k KeptSiteData) bool { return !by.Operator && !k.HeldBy(by.Principal) })
	if err != nil || len(kept) == 0 {
		return nil, err
	}
	return new(slices.MaxFunc(kept, func(a, b KeptSiteData) int { return cmp.Compare(a.SiteData.Used, b.SiteData.Used) })), nil
}

// WithSiteData gives a session's record the site data that lasts, and its holder, whether
// or not the session has expired. It is for reading.
func (s *Store) WithSiteData(ctx context.Context, by caller.Caller, record Session, retention time.Duration) (Session, error) {
	if !record.Exists() {
		kept, err := s.FindSiteData(ctx, by, record)
		if kept == nil {
			return record, err
		}
		record.SiteData, record.State.Holder = &kept.SiteData, kept.Holder
	}
	if at := record.SiteData; at != nil && time.Now().After(at.Expiry(retention)) {
		record.SiteData = nil
	}
	return record, nil
}

// KeepSiteData writes the copy, unless that has a later snapshot.
func (s *Store) KeepSiteData(ctx context.Context, k SessionKey, kept KeptSiteData, expires time.Time) error {
	return s.write(ctx, k.keptSiteDataItem(kept.SiteData), change{
		set:  attrs{"v": format, "site_data": kept.SiteData, "holder": kept.Holder, "expires": expiry(expires)},
		when: absent("site_data").Or(atMost("site_data.changed", kept.SiteData.Changed)),
	})
}

// SwapKeptSiteData is SwapSiteData for a session that has expired.
func (s *Store) SwapKeptSiteData(ctx context.Context, k SessionKey, found, next SiteData) (bool, error) {
	return s.update(ctx, k.keptSiteDataItem(found), siteDataSwap(found, next))
}

// ForgetKeptSiteData removes the copy, unless that has a later snapshot.
func (s *Store) ForgetKeptSiteData(ctx context.Context, k SessionKey, found SiteData) error {
	_, err := s.remove(ctx, k.keptSiteDataItem(found), atMost("site_data.changed", found.Changed))
	return err
}

// A key's or a user's own session may have another name each time that it is made.
func ownSiteDataItem(workspace string, holder *caller.Principal) item {
	return inWorkspace(workspace, fmt.Sprintf("own-site-data#%x", sha256.Sum256([]byte(holder.Identity()))))
}

// NoteOwnSiteData records that the site data of the holder's own session is kept under k.
func (s *Store) NoteOwnSiteData(ctx context.Context, k SessionKey, holder *caller.Principal, expires time.Time) error {
	return s.write(ctx, ownSiteDataItem(k.Workspace, holder), change{set: attrs{"v": format, "session": k.Session, "expires": expiry(expires)}})
}

// MoveOwnSiteData brings what was kept of the caller's last own session under the name of its next.
func (s *Store) MoveOwnSiteData(ctx context.Context, by caller.Caller) error {
	var noted struct {
		Header
		Session string `json:"session"`
	}
	to := KeyOf(by)
	if err := s.get(ctx, ownSiteDataItem(by.Workspace, by.Principal), &noted); err != nil || noted.Session == "" || noted.Session == to.Session {
		return err
	}
	by.Session = noted.Session
	record, err := s.Session(ctx, KeyOf(by))
	if err != nil || record.Exists() && record.HeldBy(by.Principal) {
		return err
	}
	kept, err := s.FindSiteData(ctx, by, Session{})
	if kept == nil {
		return err
	}
	expires := time.Unix(noted.Expires, 0)
	if err = s.KeepSiteData(ctx, to, *kept, expires); err == nil {
		err = s.ForgetKeptSiteData(ctx, KeyOf(by), kept.SiteData)
	}
	if err != nil {
		return err
	}
	return s.NoteOwnSiteData(ctx, to, by.Principal, expires)
}
