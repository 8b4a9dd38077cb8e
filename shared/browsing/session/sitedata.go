package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/profiles"
	"selenium-flow/shared/browsing/sitedata"
	"selenium-flow/shared/browsing/turn"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/web/pageurl"
)

// SiteDataNotice reports a restore or a forget.
type SiteDataNotice struct {
	SiteData *SiteDataReport `json:"site_data,omitempty" doc:"What a new browser was given of the saved sign-ins."`
}

// SiteDataReport has Forgotten, Expired, or the rest.
type SiteDataReport struct {
	Profile   string             `json:"profile,omitempty" scrub:"-"`
	Restored  []string           `json:"restored,omitzero" doc:"Hosts."`
	Skipped   []sitedata.Skipped `json:"skipped,omitzero"`
	URI       string             `json:"uri,omitempty" scrub:"-"`
	Forgotten *int               `json:"forgotten,omitempty" doc:"How many sites' data was deleted."`
	Expired   string             `json:"expired,omitempty" doc:"Says that the saved sign-ins have expired." scrub:"-"`
}

// SiteDataSummary is the snapshot's part of a Context.
type SiteDataSummary struct {
	SiteData *SavedSites `json:"site_data,omitempty"`
}

// SavedSites counts a snapshot's hosts.
type SavedSites struct {
	Sites int    `json:"sites"`
	URI   string `json:"uri" scrub:"-"`
}

func siteDataSummary(who caller.Caller, at *store.SiteData) SiteDataSummary {
	if at == nil {
		return SiteDataSummary{}
	}
	return SiteDataSummary{&SavedSites{at.Sites, who.URI(sitedata.URI)}}
}

// SavedData says what a save took, and holds no value.
type SavedData struct {
	Profile string             `json:"profile,omitempty" scrub:"-"`
	Needs   []string           `json:"needs,omitempty" scrub:"-" doc:"The profiles that the browser had. Using the save takes the right to use those."`
	Cookies int                `json:"cookies"`
	Sites   []string           `json:"sites" doc:"The origins whose storage was saved."`
	Skipped []sitedata.Skipped `json:"skipped"`
}

func savedData(snapshot sitedata.Snapshot, skipped []sitedata.Skipped) SavedData {
	saved := SavedData{Cookies: len(snapshot.Cookies), Sites: []string{}, Skipped: sitedata.SomeOf(skipped)}
	for _, storage := range snapshot.Origins {
		saved.Sites = append(saved.Sites, storage.Origin)
	}
	return saved
}

func (r *Running) insecure() bool {
	insecure := r.state.Options.Settings.Insecure
	return insecure != nil && *insecure
}

// readSnapshot is what the browser now holds, and of what it was given, whatever it cannot speak for.
func (r *Running) readSnapshot(ctx context.Context) (snapshot sitedata.Snapshot, skipped []sitedata.Skipped, err error) {
	origins, err := r.service.directory.origins(ctx, r.key)
	if err != nil {
		return snapshot, nil, err
	}
	// The page that this call left is not in the history yet, nor are those of a person who is still in control.
	recent := []string{r.state.Page}
	if r.record.Controlled() {
		recent = append(recent, r.record.Control.Trail.Visited...)
	}
	for _, page := range recent {
		if left := pageurl.Origin(page); left != "" && !slices.Contains(origins, left) {
			origins = slices.Insert(origins, 0, left)
		}
	}
	earlier, err := r.earlierSnapshot(ctx)
	if err != nil {
		return snapshot, nil, err
	}
	// A site that was restored may have left the history, or never have been in this one.
	for _, storage := range earlier.Origins {
		if !slices.Contains(origins, storage.Origin) {
			origins = append(origins, storage.Origin)
		}
	}
	barred := func(origin string) bool { return r.service.settings().Navigation.Refuses(origin) != "" }
	snapshot, skipped, err = r.browser.ReadSiteData(ctx, slices.DeleteFunc(origins, barred), earlier)
	if err != nil {
		return snapshot, nil, err
	}
	page, err := r.browser.Peek(ctx)
	if err != nil {
		return snapshot, nil, err
	}
	blind := sitedata.Blind{Current: pageurl.Origin(*cmp.Or(page.URL, new(""))), Barred: barred, Unrestored: r.state.Browser.Unrestored.Has}
	// A site that the cap has left out must not come back in part.
	earlier.Origins = slices.DeleteFunc(earlier.Origins, func(was sitedata.Storage) bool {
		return slices.Contains(skipped, sitedata.Skipped{Site: was.Origin, Reason: sitedata.OverCap})
	})
	skipped = slices.Concat(snapshot.Carry(earlier, blind, time.Now()), skipped, snapshot.Cap())
	r.call.Shield.Visit("", true)
	snapshot.Profiles = union(r.state.Browser.Profiles, earlier.Profiles)
	return snapshot, skipped, nil
}

// SaveSiteData replaces the session's snapshot.
func (r *Running) SaveSiteData(ctx context.Context) (saved SavedData, err error) {
	if r.insecure() {
		return savedData(sitedata.Snapshot{}, []sitedata.Skipped{{Reason: "Nothing is saved from an insecure browser, whose pages could be anyone's. Open one with insecure=false."}}), nil
	}
	old := r.record.SiteData
	snapshot, skipped, err := r.readSnapshot(ctx)
	if err != nil {
		return saved, err
	}
	now := time.Now().UnixMilli()
	next := store.SiteData{ID: rand.Text(), Sites: len(snapshot.Hosts(nil)), Saved: now, Changed: now, Written: now, Used: now}
	if old != nil {
		next.ID, next.Changed = old.ID, max(now, old.Changed+1)
	}
	if next.Object, err = r.service.signIns.putSnapshot(ctx, r.call, snapshot, false); err != nil {
		return saved, err
	}
	switch set, err := r.service.signIns.store.SetSiteData(ctx, r.lease.Ticket, r.lease.Generation, next); {
	case err != nil:
		return saved, err
	case !set:
		discard(ctx, r.service.objects, next.Object)
		return saved, fault.Append(turn.ErrEnded, "Nothing was saved.")
	}
	// A reopen gets the last save.
	r.record.SiteData, r.state.Browser.Profile, r.state.Browser.ProfileRevision = &next, "", ""
	if !hidden(r.key) {
		if err := r.service.signIns.renew(ctx, r.key, r.state, &next); err != nil {
			return saved, err
		}
	}
	if old != nil {
		discard(ctx, r.service.objects, old.Object)
	}
	saved = savedData(snapshot, skipped)
	saved.Needs = snapshot.Profiles
	return saved, nil
}

// restorable is the session's snapshot, or else its seed, or nil.
func (r *Running) restorable() *store.SiteData {
	if r.record.SiteData == nil && r.state.Seed != "" {
		return &store.SiteData{Object: r.state.Seed}
	}
	return r.record.SiteData
}

// earlierSnapshot is empty if there is none that could ever be read again.
func (r *Running) earlierSnapshot(ctx context.Context) (snapshot sitedata.Snapshot, err error) {
	if r.state.Browser.Profile != "" {
		snapshot, err = r.earlierProfile(ctx)
	} else if at := r.restorable(); at != nil {
		snapshot, _, err = r.service.signIns.getSnapshot(ctx, r.call, *at)
	}
	if errors.Is(err, objects.ErrMissing) || fault.Is(err, fault.NotFound) || fault.Is(err, fault.Forbidden) {
		return sitedata.Snapshot{}, nil
	}
	return snapshot, err
}

// restoreSiteData fills a new browser before its first page. It fails an open only for a profile,
// and for a seed that may work on another try, since the run would save a signed-out one over it.
func (r *Running) restoreSiteData(ctx context.Context) error {
	at, b := r.restorable(), r.state.Browser
	b.Unrestored = nil
	if at == nil && b.Profile == "" {
		return nil
	}
	if b.Profile == "" && at == r.record.SiteData && r.service.signIns.expired(*at) {
		r.outcome.SiteData = &SiteDataReport{Expired: fmt.Sprintf(
			"The saved sign-ins have expired: they were last used on %s, and last %d days from then (retention.days). Sign in and call save_site_data again.",
			time.UnixMilli(at.Used).UTC().Format(time.DateOnly), r.service.settings().Files.RetentionDays)}
		return nil
	}
	report := &SiteDataReport{Restored: []string{}, URI: r.call.Caller.URI(sitedata.URI)}
	if r.outcome.SiteData = report; b.Profile != "" {
		report.Profile, report.URI = b.Profile, profiles.URI
	}
	if r.insecure() {
		report.Skipped = []sitedata.Skipped{{Reason: "An insecure browser gets no site data. What is saved stays, for the next one that is not."}}
		return nil
	}
	// The first page must have its share of the time.
	deadline, _ := ctx.Deadline()
	ctx, cancel := context.WithTimeout(ctx, time.Until(deadline)*2/3)
	defer cancel()
	var snapshot sitedata.Snapshot
	var err error
	if b.Profile != "" {
		snapshot, b.Entered, err = r.profileToRestore(ctx)
	} else if snapshot, b.Entered, err = r.service.signIns.getSnapshot(ctx, r.call, *at); err == nil && snapshot.Empty() {
		r.outcome.SiteData = nil
		return nil
	}
	if b.Profiles = union(b.Profiles, snapshot.Profiles); err == nil {
		err = r.service.signIns.profiles.NoteUse(ctx, r.call.Caller, snapshot.Profiles)
	}
	if err == nil {
		err = r.service.files.RestrictRecording(ctx, r.call.Caller, b)
	}
	if err == nil {
		snapshot, report.Skipped, err = r.browser.RestoreSiteData(ctx, snapshot)
		report.Restored = snapshot.Hosts(nil)
	}
	if opening := r.lease == nil; opening && b.Profile != "" && err != nil {
		return fault.Append(err, "So no browser was given the profile %s. open_session(fresh=true) gives one without it.", fault.Own(b.Profile))
	}
	if r.state.Seed != "" && fault.Is(err, fault.Unavailable) {
		return err
	}
	if err != nil {
		b.ProfileRevision = ""
		fault.Note(ctx, "could not restore the site data", err)
		report.Skipped = append(report.Skipped, sitedata.Skipped{Reason: "Not all of it could be restored. " + fault.From(err).Scrubbed(r.call.Scrub).Text})
	}
	b.Unrestored = unrestored(report.Skipped)
	report.Skipped = sitedata.SomeOf(report.Skipped)
	return nil
}

// maxUnrestored keeps the session's item small.
const maxUnrestored = 64

func unrestored(skipped []sitedata.Skipped) *store.Unrestored {
	if len(skipped) == 0 {
		return nil
	}
	var marks []string
	for _, s := range skipped {
		marks = append(marks, s.Mark())
	}
	if len(marks) > maxUnrestored || slices.Contains(marks, "") {
		return &store.Unrestored{All: true}
	}
	return &store.Unrestored{Marks: marks}
}

// dropExpiredSiteData follows the start of a browser that stays, so that the caller is told once.
func (r *Running) dropExpiredSiteData(ctx context.Context) {
	if report := r.outcome.SiteData; report != nil && report.Expired != "" {
		fault.Note(ctx, "could not delete expired site data", r.service.signIns.drop(ctx, r.key, *r.record.SiteData))
		r.record.SiteData = nil
	}
}

// forgetSiteData deletes the caller's snapshot, once the clean browser is bound.
func (r *Running) forgetSiteData(ctx context.Context, found *store.SiteData) error {
	if found == nil {
		return nil
	}
	ctx, cancel := afterwards(ctx, r.call)
	defer cancel()
	if err := r.service.signIns.drop(ctx, r.key, *found); err != nil {
		return fault.Append(err, "The clean browser is open, but the site data is not deleted. Repeat the call with fresh=true.")
	}
	r.outcome.SiteData = &SiteDataReport{Forgotten: &found.Sites}
	return nil
}

// lostWithBrowser ends the notice of a reopen, or of an open that replaced a browser.
func (r *Running) lostWithBrowser() string {
	const rest = "other tabs, downloads and anything typed are gone."
	switch report := r.outcome.SiteData; {
	case report != nil && len(report.Restored) > 0:
		return "Saved sign-ins were restored; unsaved ones, " + rest
	case report != nil && report.Expired != "":
		return "The saved sign-ins have expired; unsaved ones, " + rest
	}
	return "Sign-ins, " + rest
}
