package store

import (
	"context"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/browsing/tabs"
)

// SessionKey names a session.
type SessionKey struct{ Workspace, Session string }

// KeyOf is the session that a caller acts in.
func KeyOf(c caller.Caller) SessionKey { return SessionKey{c.Workspace, c.SessionName()} }

func (k SessionKey) item() item { return inWorkspace(k.Workspace, "session#"+k.Session) }

// Session is the record that every call reads and writes, so it stays small.
// One that was never opened, or has expired, reads as zero but for Generation.
type Session struct {
	Header
	// Generation rises with each open and end. It goes on from an expired item's,
	// so that a call from before the expiry cannot settle after it.
	Generation int64 `json:"generation"`
	// Amendments counts the changes to the settings of a browser that stayed open.
	Amendments int64 `json:"amendments"`
	State      State `json:"state"`
	// Queue holds the ids of the calls that want the turn; the first has it.
	Queue []string `json:"turns"`
	// Leases says, in epoch milliseconds, when each of those calls lapses.
	Leases map[string]int64 `json:"leases"`

	// These outlive a browser, and have writes of their own.
	SiteData *SiteData    `json:"site_data"`
	Secrets  TypedSecrets `json:"secrets"`
	Capture  *Capture     `json:"captured"`
	Control  *Control     `json:"control"`
	// HadPerson is set for good once one has taken control, and so may have signed in.
	HadPerson bool       `json:"had_person"`
	Moved     *MainMoved `json:"main_moved"`
	// Ahead is the queue as it was when a person asked for control.
	Ahead []string `json:"control_ahead"`
	// FlowsChanged is when the workspace's flows last changed, in epoch milliseconds, if that was since its first open.
	FlowsChanged int64 `json:"flows_changed"`
	// NotesChanged is the same for its notes.
	NotesChanged int64 `json:"notes_changed"`

	// Lapsed is set when an expired item that has any of those is still in the table.
	Lapsed bool `json:"-"`
	// LapsedSiteData is that item's site data, if it has no kept copy yet.
	LapsedSiteData *KeptSiteData `json:"-"`
}

// State is the part of a session that only an open, an end or the holder of the
// turn may change. Times are in epoch milliseconds.
type State struct {
	// Browser is nil before an open and after an end.
	Browser *Browser `json:"browser,omitempty"`
	// Ended describes the last browser, from its end until the next open.
	Ended   *Ended           `json:"ended,omitempty"`
	Options options.Resolved `json:"cascade"`
	// Holder is who opened it, and nil with auth off.
	Holder *caller.Principal `json:"holder,omitempty"`
	// Own is set if it is the one that its holder uses by default, whatever it is called.
	Own bool `json:"own,omitempty"`
	// Sub is set unless it is its workspace's main session. Another session's open may set it.
	Sub bool `json:"sub,omitempty"`
	// Seed is the object of a schedule's snapshot, which stands in until the session saves its own.
	Seed string `json:"seed,omitempty"`
	// Page is the last page, to which a new browser returns.
	Page string `json:"page,omitempty"`
	// Visits are the latest of the history, which so cost no write of their own.
	Visits Visits `json:"visits,omitempty"`
	// Journal is nil before the first action, and JournalChanged has a settle store it.
	Journal        *Journal `json:"journal,omitempty"`
	JournalChanged bool     `json:"-"`
	// VisitsChanged has a settle store them.
	VisitsChanged bool  `json:"-"`
	LastUsed      int64 `json:"last_used"`
	// WorkspaceTouched is when this session last refreshed its workspace's item.
	WorkspaceTouched int64 `json:"workspace_touched"`
}

// Ended is a browser that was ended. At is in epoch milliseconds.
type Ended struct {
	Browser Browser `json:"browser"`
	At      int64   `json:"at"`
	ByAdmin bool    `json:"by_admin,omitempty"`
}

// Browser is a session's browser on the Grid.
type Browser struct {
	// ID is the Grid's, and must reach no caller and no log.
	ID string `json:"id"`
	// Name, Version and Strategy (WebDriver's pageLoadStrategy) are as run.
	Name     string `json:"name"`
	Version  string `json:"version"`
	Strategy string `json:"strategy"`
	Started  int64  `json:"started"`
	// IdleLimit is the Grid's timeout in seconds, or 0 if it did not say.
	IdleLimit int        `json:"idle_limit,omitempty"`
	Width     int        `json:"width"`
	Height    int        `json:"height"`
	Tabs      tabs.State `json:"tabs"`
	// Node is the id of the fleet's node that it runs on, if the Grid is a fleet.
	Node string `json:"node,omitempty"`
	// NodeURL is that node's Grid, with its password. It must reach no caller and no log.
	NodeURL string `json:"node_url,omitempty"`
	// Headless is set if it is so because nobody said.
	Headless bool `json:"headless,omitempty"`
	// Reaped marks a browser that was ended for being idle. The next call reopens it.
	Reaped    bool      `json:"reaped,omitempty"`
	Downloads Downloads `json:"downloads"`
	// Capture is set if its console and network are captured.
	Capture bool `json:"capture,omitempty"`
	// Recording is the name that its video will have, if it is filmed.
	Recording string `json:"recording,omitempty"`
	// Unrestored is nil if it got all of the site data.
	Unrestored *Unrestored `json:"unrestored,omitempty"`
	// Profile names the one that a reopen restores in place of the site data, and
	// ProfileRevision is the save of it that the browser holds.
	Profile         string `json:"profile,omitempty"`
	ProfileRevision string `json:"profile_revision,omitempty"`
	// Profiles names all whose sign-ins it was given. Whatever is saved from it needs them.
	Profiles []string `json:"profiles,omitempty"`
	// LeftAt is the page, without its query, that a person took it to.
	LeftAt string `json:"left_at,omitempty"`
	// SecretTyped is set once a secret has been typed into it.
	SecretTyped bool `json:"secret_typed,omitempty"`
	// Logins are the origins whose HTTP challenges it answers.
	Logins []Login `json:"logins,omitempty"`
	// Entered has the values that a person entered and that came with its site data.
	Entered TypedSecrets `json:"entered,omitempty"`
	// Strangers wrote flows that have run in it without its holder's word.
	Strangers []caller.Rights `json:"strangers,omitempty"`
	// SecretsRevision is that of the stored secrets when it started.
	SecretsRevision int64 `json:"secrets_revision,omitempty"`
}

// Session reads a session.
func (s *Store) Session(ctx context.Context, k SessionKey) (Session, error) {
	var record Session
	err := s.get(ctx, k.item(), &record)
	return record.asOf(time.Now()), err
}

func (r Session) asOf(now time.Time) Session {
	if at := r.SiteData; at != nil && !at.Kept {
		at.Used = max(at.Used, r.State.LastUsed)
		if at.Changed == 0 && !r.expired(now) {
			// 0.1.0 saved it, to last as long as its session, which may be longer than retention.days.
			at.Used = now.UnixMilli()
		}
	}
	switch {
	case r.expired(now):
		lapsed := Session{Generation: r.Generation, Lapsed: r.SiteData != nil || r.Secrets != nil || r.Capture != nil || r.Moved != nil}
		if at := r.SiteData; at != nil && !at.Kept {
			lapsed.LapsedSiteData = &KeptSiteData{SiteData: *at, Holder: r.State.Holder}
		}
		return lapsed
	case !r.State.Options.Consistent():
		// Nobody can say what this browser was opened with; the Grid will reap it.
		r.State.Browser, r.State.Options = nil, options.Resolved{}
	}
	return r
}

// Exists reports whether the session was opened, and has not expired.
func (r Session) Exists() bool { return r.Expires != 0 }

// Live reports whether the record has a browser that was not reaped.
func (s State) Live() bool { return s.Browser != nil && !s.Browser.Reaped }

// BrowserID is "" when there is no browser.
func (s State) BrowserID() string {
	if s.Browser == nil {
		return ""
	}
	return s.Browser.ID
}

// Bind gives a session that had no browser at the given generation its new state, unless
// another open got there first, and the kept site data, unless that is nil or it has some.
// It returns the record as it then is, whose BrowserID tells.
func (s *Store) Bind(ctx context.Context, k SessionKey, generation int64, next State, kept *SiteData, expires time.Time) (Session, error) {
	c := change{
		set: attrs{
			"v": format, "state": next, "generation": generation + 1, "expires": expiry(expires), "amendments": 0,
			"turns": ifAbsent("turns", []string{}), "leases": ifAbsent("leases", map[string]int64{}),
		},
		when: absent("generation").Or(is("generation", generation)),
	}
	if kept != nil {
		c.set["site_data"] = ifAbsent("site_data", kept)
	}
	return s.updateOrRead(ctx, k, c)
}

// ClearLapsed removes from an expired item what Bind would bring back to life.
func (s *Store) ClearLapsed(ctx context.Context, k SessionKey) error {
	return s.write(ctx, k.item(), change{remove: []string{"site_data", "secrets", "captured", "main_moved"}, when: hasExpired()})
}

// recordUse starts the change with which every call ends: it stores when the
// state was used and slides the expiry.
func recordUse(state State, expires time.Time, when condition) change {
	return change{
		set:  attrs{"state.last_used": state.LastUsed, "state.workspace_touched": state.WorkspaceTouched, "expires": expiry(expires)},
		when: when,
	}
}

// End takes the state's browser off the session and raises the generation, if that
// browser is still the session's. It returns the record as it then is.
func (s *Store) End(ctx context.Context, k SessionKey, state State, expires time.Time) (Session, error) {
	c := recordUse(state, expires, is("state.browser.id", state.BrowserID()))
	c.set["state.ended"], c.set["generation"] = state.Ended, plusOne("generation")
	c.remove = []string{"state.browser"}
	return s.updateOrRead(ctx, k, c)
}

// Rejoin records an open that kept the live browser and, if amended, where its
// settings now come from. It takes no turn, so it reports false, and does nothing,
// if the browser or its settings have changed since the record was read.
func (s *Store) Rejoin(ctx context.Context, k SessionKey, record Session, amended bool, expires time.Time) (bool, error) {
	c := recordUse(record.State, expires, is("generation", record.Generation).And(is("amendments", record.Amendments)))
	if amended {
		c.set["state.cascade"], c.set["amendments"] = record.State.Options, plusOne("amendments")
	}
	return s.update(ctx, k.item(), c)
}

// updateOrRead returns the record after the change or, if its condition failed, as
// it stands. A change that was sent twice then reads as one that worked.
func (s *Store) updateOrRead(ctx context.Context, k SessionKey, c change) (Session, error) {
	var record Session
	c.into = &record
	if ok, err := s.update(ctx, k.item(), c); ok || err != nil {
		return record.asOf(time.Now()), err
	}
	return s.Session(ctx, k)
}
