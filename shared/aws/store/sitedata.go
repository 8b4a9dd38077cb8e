package store

import (
	"context"
	"slices"
	"strconv"
	"time"
)

// SiteData points at a session's snapshot.
type SiteData struct {
	Object string `json:"object"`
	Sites  int    `json:"sites"`
	// ID names its KeptSiteData, and stays from one save to the next.
	ID string `json:"id"`
	// Kept is set once that has been written.
	Kept bool `json:"kept"`
	// These are in epoch milliseconds. Saved is when a browser held it, Changed when it
	// was saved or edited, Written when its object was, and Used may be an hour behind.
	Saved   int64 `json:"saved"`
	Changed int64 `json:"changed"`
	Written int64 `json:"written"`
	Used    int64 `json:"used"`
}

// SiteDataUseEvery is how often use is recorded. Sign-ins last that much longer, to make up for it.
const SiteDataUseEvery = time.Hour

// Expiry is when it expires, unless it is used again.
func (d SiteData) Expiry(retention time.Duration) time.Time {
	return time.UnixMilli(d.Used).Add(retention + SiteDataUseEvery)
}

// SavedAt is Saved in epoch seconds, and nil if nothing is saved.
func (d *SiteData) SavedAt() *int64 {
	if d == nil {
		return nil
	}
	return new(d.Saved / 1000)
}

// Revision changes with each save, and is empty if nothing is saved.
func (d *SiteData) Revision() string {
	if d == nil {
		return ""
	}
	return strconv.FormatInt(d.Saved, 10)
}

// Unrestored is the part of the site data that a browser did not get, and whose absence
// from it therefore says nothing.
type Unrestored struct {
	All bool `json:"all,omitempty"`
	// Marks each stand for a cookie, or for an origin's storage.
	Marks []string `json:"marks,omitempty"`
}

// Has is false for the nil Unrestored.
func (u *Unrestored) Has(mark string) bool {
	return u != nil && (u.All || slices.Contains(u.Marks, mark))
}

// SetSiteData reports whether the call still has the turn, without which it may not.
func (s *Store) SetSiteData(ctx context.Context, t Ticket, generation int64, next SiteData) (bool, error) {
	return s.update(ctx, t.item(), change{set: attrs{"site_data": next}, when: t.hasTurn(generation)})
}

// ForgetSiteData takes a snapshot off a session, unless a later one has replaced it.
func (s *Store) ForgetSiteData(ctx context.Context, k SessionKey, found SiteData) error {
	return s.write(ctx, k.item(), change{remove: []string{"site_data"}, when: is("site_data.object", found.Object)})
}

// SwapSiteData replaces a snapshot, unless a save or an open has changed it since.
func (s *Store) SwapSiteData(ctx context.Context, k SessionKey, found, next SiteData) (bool, error) {
	return s.update(ctx, k.item(), siteDataSwap(found, next))
}

func siteDataSwap(found, next SiteData) change {
	return change{set: attrs{"site_data": next}, when: isEither("site_data.object", found.Object, next.Object)}
}
