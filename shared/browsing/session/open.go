package session

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/browsing/turn"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files/notes"
	"selenium-flow/shared/web/pageurl"
)

// OpenRequest is what a caller asks of an open.
type OpenRequest struct {
	// URL is the first page; empty means the last one.
	URL string
	// Fresh forgets the last page, and never joins.
	Fresh bool
	// Forget restores no site data, and deletes it once the clean browser is open.
	Forget bool
	// Profile is restored in place of the session's site data.
	Profile string
	// Seed is the object of a snapshot to restore in place of the session's own.
	Seed string
	// Capture and Record are nil if the caller did not say, which joins either kind of browser.
	Capture, Record *bool
	Settings        options.Settings
}

// Opened describes a session's browser after an open.
type Opened struct {
	Workspace      string           `json:"workspace" scrub:"-"`
	Session        string           `json:"session" scrub:"-"`
	Main           bool             `json:"main" doc:"Whether this is the workspace's main session, as a lone one is."`
	Browser        string           `json:"browser" scrub:"-"`
	Version        string           `json:"version" scrub:"-" doc:"As run."`
	Width          int              `json:"width"`
	Height         int              `json:"height"`
	Settings       options.Settings `json:"settings" doc:"The settings that were set, by any layer."`
	Recording      bool             `json:"recording" doc:"Whether it is filmed. The video is in workspace://files/recordings once the browser has ended."`
	RecordingError string           `json:"recording_error,omitempty" scrub:"-" doc:"Why it is not, if you asked."`
	Others         []Listed         `json:"others,omitempty" doc:"The workspace's other sessions."`
	Capture        bool             `json:"capture" doc:"Whether the console and the network are captured."`
	Ignored        []string         `json:"ignored,omitempty" scrub:"-" doc:"Capabilities that lost to the server's own, and bad settings of the client's."`
	Joined         bool             `json:"joined,omitempty" doc:"The browser was open already, and was kept."`
	Replaced       *Replaced        `json:"replaced,omitempty" scrub:"-" doc:"Why the session's browser was not kept, and what went with it."`
	Note           string           `json:"note,omitempty" scrub:"-"`
	LostDownloads
	Outcome
}

func describe(key store.SessionKey, state store.State, outcome Outcome) Opened {
	b := state.Browser
	return Opened{
		Workspace: key.Workspace, Session: key.Session, Main: !state.Sub, Recording: b.Recording != "",
		Browser: b.Name, Version: b.Version, Width: b.Width, Height: b.Height,
		Settings: state.Options.Settings, Capture: b.Capture, Outcome: outcome,
	}
}

// Open keeps the session's browser unless the caller or its client asks for another.
// It takes no turn.
func (s *Service) Open(ctx context.Context, call registry.Call, request OpenRequest) (Opened, error) {
	key, err := keyOf(call)
	if err != nil {
		return Opened{}, err
	}
	ctx, cancel := inTime(ctx, call, 3*time.Second)
	defer cancel()
	if _, err = s.overrides.Read(ctx); err == nil {
		err = browser.CheckHost(s.settings().Navigation, request.URL)
	}
	if err != nil {
		return Opened{}, err
	}
	opened, err := s.open(ctx, call, key, request)
	for errors.Is(err, errChanged) {
		opened, err = s.open(ctx, call, key, request)
	}
	return opened, ifOutOfTime(err)
}

func ifOutOfTime(err error) error {
	if errors.Is(err, errOutOfTime) && !fault.Is(err, fault.Unavailable) {
		return fault.New(fault.Unavailable,
			"The browser or its first page was still starting when the call's time was up, so none was kept. Try again, with a longer Sf-Answer-Within if the page is slow.")
	}
	return err
}

// errChanged sends an open round again, to judge the record as it now is.
var errChanged = errors.New("the session changed under an open")

func (s *Service) open(ctx context.Context, call registry.Call, key store.SessionKey, request OpenRequest) (_ Opened, err error) {
	record, err := s.directory.find(ctx, call, key)
	if err == nil {
		err = s.signIns.clearLapsed(ctx, key, record)
	}
	switch {
	case err != nil:
	case record.Exists():
		err = cmp.Or(mayUse(call, record), mayAct(call, record))
	case !hidden(key):
		err = s.roster.prepareNew(ctx, call, key)
	}
	if err == nil {
		err = s.secrets.recall(ctx, call, record)
	}
	if err != nil {
		return Opened{}, err
	}
	resolved, err := options.Resolve(s.settings().Session.Defaults, call.Caller.Client, record.State.Options, request.Settings)
	if err != nil {
		return Opened{}, err
	}
	otherProfile, err := s.askedProfile(ctx, call, record.State.Browser, request.Profile, resolved.Settings)
	if err != nil {
		return Opened{}, err
	}
	old := &replacement{service: s, call: call, key: key, record: record}
	if b := record.State.Browser; b != nil {
		old.changes = append(changesOf(call, record.State, resolved, request), otherProfile...)
		switch {
		case b.Reaped:
			old.cause = "reaped"
		case request.Fresh:
			old.cause = "fresh"
		case options.Asked(old.changes):
			old.cause = "settings"
		default:
			opened, err := s.join(ctx, call, key, record, record.State.Options.Joined(resolved), request.URL)
			if grid.CodeOf(err) != grid.Gone {
				opened.Note = joinNote(old.changes, request)
				return opened, err
			}
			// A browser that crashed still holds its place on the Grid.
			s.pool.quit(ctx, call, b)
			old.cause = "lost"
		}
	}
	if *cmp.Or(request.Record, new(false)) {
		err = s.MayRecord(resolved.Settings)
	}
	if err == nil {
		_, err = s.pool.offer(resolved, request.Settings.Version != nil)
	}
	if err != nil {
		return Opened{}, err
	}
	claimed, err := s.quota.claim(ctx, call, key)
	if err != nil {
		return Opened{}, err
	}
	defer func() { claimed(err) }()
	return s.openNew(ctx, call, old, resolved, request)
}

// openNew starts a browser and, once that is at its first page, makes it the session's.
func (s *Service) openNew(ctx context.Context, call registry.Call, old *replacement, resolved options.Resolved, request OpenRequest) (Opened, error) {
	key, before := old.key, old.record
	if !before.Exists() && sharesNames(call.Caller) {
		if err := s.signIns.store.MoveOwnSiteData(ctx, call.Caller); err != nil {
			return Opened{}, err
		}
	}
	saved, err := s.signIns.store.FindSiteData(ctx, call.Caller, before)
	if err != nil {
		return Opened{}, err
	}
	started, err := s.launch(ctx, call, key, resolved, launchOptions{
		passedVersion: request.Settings.Version != nil, capture: *cmp.Or(request.Capture, new(false)), record: *cmp.Or(request.Record, new(false)),
		replacing: old,
	})
	if errors.Is(err, errChanged) {
		return Opened{}, err
	}
	if err != nil {
		return Opened{}, old.failed(ifOutOfTime(err))
	}
	r := &Running{
		service: s, call: call, key: key, record: before, observers: observers(),
		state: store.State{Browser: started.Browser, Options: resolved, Seed: request.Seed, Holder: call.Caller.Principal},
	}
	r.state.Browser.Profile = profileFor(request, before.State.Browser)
	r.state.Own = !call.Caller.NamesSession() || isOwn(key.Session, before)
	if saved != nil {
		r.record.SiteData = &saved.SiteData
	}
	if err := r.firstPage(ctx, request); err != nil {
		s.pool.quit(ctx, call, started.Browser)
		return Opened{}, old.failed(ifOutOfTime(err))
	}
	pages := r.withoutSecrets(r.browser.Trail().Pages)
	s.directory.used(ctx, key, &r.state, pages)
	record, err := r.bind(ctx, old, before.SiteData, pages)
	if err != nil || record.State.BrowserID() != started.ID {
		old.quitEnded(ctx)
		s.pool.quit(ctx, call, started.Browser)
		if err != nil {
			return Opened{}, err
		}
		return overtaken(call, key, record)
	}
	s.pool.keepNode(ctx, call, started.Browser)
	for _, write := range r.onBind {
		write(ctx)
	}
	if request.Forget {
		err = r.forgetSiteData(ctx, record.SiteData)
	} else {
		r.dropExpiredSiteData(ctx)
		s.signIns.used(ctx, key, record)
	}
	opened := describe(key, r.state, r.outcome)
	opened.Ignored, opened.RecordingError = started.ignored, started.recordingError
	opened.Replaced, opened.LostDownloads = old.notice(before.State.Browser, r), old.lost
	s.roster.describeAmongOthers(ctx, call, &opened, func() (store.Workspace, error) { return s.roster.enroll(ctx, key) })
	old.quitEnded(ctx)
	return opened, err
}

// bind puts the new browser on the record in the old one's place, unless another open
// has got there first. had is the session's site data when the open began.
func (r *Running) bind(ctx context.Context, old *replacement, had *store.SiteData, pages []string) (store.Session, error) {
	// Once sent, a write may be applied, so its answer is worth the wait.
	ctx, cancel := afterwards(ctx, r.call)
	defer cancel()
	if err := old.unbind(ctx); err != nil || old.record.State.Browser != nil || foreign(r.call, old.record) {
		return old.record, err
	}
	var kept *store.SiteData
	if had == nil {
		kept = r.record.SiteData
	}
	// The old browser may have saved while the new one started.
	if now := old.record.SiteData; now != nil && (had == nil || had.Object != now.Object) {
		r.state.Browser.Unrestored = &store.Unrestored{All: true}
	}
	r.state.Visits, r.state.Journal = old.record.State.Visits, old.record.State.Journal
	r.service.directory.visited(ctx, old.key, &r.state, pages)
	return r.service.store.Bind(ctx, old.key, old.record.Generation, r.state, kept, r.service.directory.expiry())
}

func (r *Running) firstPage(ctx context.Context, request OpenRequest) error {
	r.attach()
	defer r.detach()
	address, returning := request.URL, request.URL == "" && !request.Fresh
	// A page that hung the last browser would hang this one.
	if old := r.record.State.Browser; returning && (old == nil || !old.Tabs.Hung) {
		address = r.record.State.Page
	}
	if err := r.start(ctx, address, !request.Forget); err != nil {
		if returning && fault.Is(err, fault.Invalid) {
			err = fault.Append(err, "That was the session's last page; pass url, or fresh=true, to start elsewhere.")
		}
		return err
	}
	return r.finish(ctx, nil)
}

// overtaken answers an open that another one beat to the record.
func overtaken(call registry.Call, key store.SessionKey, record store.Session) (Opened, error) {
	if foreign(call, record) {
		return Opened{}, mayUse(call, record)
	}
	if record.State.Browser == nil {
		return Opened{}, turn.ErrEnded
	}
	opened := describe(key, record.State, Outcome{Page: lastSeen(record.State)})
	opened.Note = "Another open_session for this workspace finished first. This is its browser, with its settings and page."
	return opened, nil
}

// lastSeen is the page as the record has it.
func lastSeen(state store.State) browser.Page {
	page := browser.Page{URL: new(pageurl.Blank), Title: new("")}
	if state.Page != "" {
		page.URL = &state.Page
	}
	if tab := state.Browser.Tabs.Find(state.Browser.Tabs.Current); tab != nil {
		page.Title = &tab.Title
	}
	return page
}

// join keeps the live browser. Going to a page drives it, so that waits its turn.
func (s *Service) join(ctx context.Context, call registry.Call, key store.SessionKey, record store.Session, resolved options.Resolved, url string) (Opened, error) {
	page, err := s.peek(ctx, call, record.State)
	if err == nil {
		// The call that has the turn may have typed a secret since the record was read.
		err = s.RecallSecrets(ctx, call)
	}
	if err != nil {
		return Opened{}, err
	}
	amended := !maps.Equal(resolved.SetBy, record.State.Options.SetBy)
	record.State.Options = resolved
	s.directory.used(ctx, key, &record.State, nil)
	if ok, err := s.store.Rejoin(ctx, key, record, amended, s.directory.expiryOf(record.State)); !ok {
		return Opened{}, cmp.Or(err, errChanged)
	}
	s.signIns.used(ctx, key, record)
	opened := describe(key, record.State, Outcome{Page: page, FlowsNotice: s.FlowsAt(ctx, key.Workspace, record.State.Page)})
	opened.Joined = true
	s.roster.describeAmongOthers(ctx, call, &opened, func() (store.Workspace, error) {
		if record.State.Sub {
			return s.roster.enroll(ctx, key)
		}
		return s.store.Workspace(ctx, key.Workspace)
	})
	if url != "" {
		opened.Outcome, err = s.Do(ctx, call, url, func(context.Context, *Running) error { return nil })
	}
	// Whoever joins has just arrived, wherever the browser was.
	if err == nil && opened.URL != nil && opened.NotesHere == nil {
		opened.NotesNotice = s.notesAt(ctx, key.Workspace, notes.SiteOf(*opened.URL), max(record.NotesChanged, record.State.Browser.Started))
	}
	return opened, err
}

// peek reads the page beside whichever call has the turn. A browser that is too
// busy to answer is alive, and the record speaks for it.
func (s *Service) peek(ctx context.Context, call registry.Call, state store.State) (browser.Page, error) {
	driver := s.grid.Attach(onGrid(state.Browser))
	defer driver.Detach()
	b := browser.New(driver, browser.Options{Tabs: &state.Browser.Tabs, Scrub: call.Scrub, Visit: call.Shield.Visit})
	brief, cancel := context.WithTimeout(ctx, min(2*time.Second, time.Until(call.AnswerBy)/3))
	defer cancel()
	page, err := b.Peek(brief)
	if err == nil && page.URL != nil && browser.CheckHost(s.settings().Navigation, *page.URL) != nil {
		return lastSeen(state), nil
	}
	err = s.pool.ifLost(ctx, state.Browser, err)
	if err == nil || grid.CodeOf(err) == grid.Gone || fault.Is(err, fault.Unavailable) {
		return page, err
	}
	return lastSeen(state), nil
}
