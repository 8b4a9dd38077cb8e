package session

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"selenium-flow/shared/browser"
	"selenium-flow/shared/capability"
	"selenium-flow/shared/cascade"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/grid"
	"selenium-flow/shared/pageurl"
	"selenium-flow/shared/store"
)

// OpenRequest is what a caller asks of an open.
type OpenRequest struct {
	// URL is the first page; empty means the last one.
	URL string
	// Fresh forgets the last page, and never joins.
	Fresh bool
	// Forget restores no site data, and deletes it once the clean browser is open.
	Forget bool
	// Seed is the object of a snapshot to restore in place of the session's own.
	Seed string
	// Capture and Record are nil if the caller did not say, which joins either kind of browser.
	Capture, Record *bool
	Settings        cascade.Settings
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
	Settings       cascade.Settings `json:"settings" doc:"The settings that were set, by any layer."`
	Recording      bool             `json:"recording" doc:"Whether it is filmed. The video is in workspace://files/recordings once the browser has ended."`
	RecordingError string           `json:"recording_error,omitempty" scrub:"-" doc:"Why it is not, if you asked."`
	Others         []Listed         `json:"others,omitempty" doc:"The workspace's other sessions."`
	Capture        bool             `json:"capture" doc:"Whether the console and the network are captured."`
	Ignored        []string         `json:"ignored,omitempty" scrub:"-" doc:"Capabilities that lost to the server's own."`
	Joined         bool             `json:"joined,omitempty" doc:"The browser was open already, and was kept."`
	Note           string           `json:"note,omitempty" scrub:"-"`
	Outcome
}

func describe(key store.SessionKey, state store.State, outcome Outcome) Opened {
	b := state.Browser
	return Opened{
		Workspace: key.Workspace, Session: key.Session, Main: !state.Sub, Recording: b.Recording != "",
		Browser: b.Name, Version: b.Version, Width: b.Width, Height: b.Height,
		Settings: state.Cascade.Settings, Capture: b.Capture, Outcome: outcome,
	}
}

// Open keeps the session's browser if it is the one that the cascade asks for,
// and otherwise replaces it. It takes no turn.
func (s *Service) Open(ctx context.Context, call capability.Call, request OpenRequest) (Opened, error) {
	key, err := keyOf(call)
	if err != nil {
		return Opened{}, err
	}
	ctx, cancel := inTime(ctx, call, 3*time.Second)
	defer cancel()
	if _, err = s.parts.Tuning.Read(ctx); err == nil {
		err = browser.CheckHost(s.settings().Navigation, request.URL)
	}
	if err != nil {
		return Opened{}, err
	}
	opened, err := s.open(ctx, call, key, request)
	for errors.Is(err, errChanged) {
		opened, err = s.open(ctx, call, key, request)
	}
	if errors.Is(err, errOutOfTime) && !fault.Is(err, fault.Unavailable) {
		err = fault.New(fault.Unavailable,
			"The browser or its first page was still starting when the call's time was up, so none was kept. Try again, with a longer Sf-Answer-Within if the page is slow.")
	}
	return opened, err
}

// errChanged sends an open round again, to judge the record as it now is.
var errChanged = errors.New("the session changed under an open")

func (s *Service) open(ctx context.Context, call capability.Call, key store.SessionKey, request OpenRequest) (_ Opened, err error) {
	record, err := s.find(ctx, call, key)
	if err == nil && record.Lapsed {
		err = s.store.ClearLapsed(ctx, key)
		if err == nil && record.LapsedSiteData != "" {
			s.discard(ctx, record.LapsedSiteData)
		}
	}
	switch {
	case err != nil:
	case record.Exists():
		err = cmp.Or(mayUse(call, record), mayAct(call, record))
	case !hidden(key):
		err = s.prepareNew(ctx, call, key)
	}
	if err == nil {
		err = s.recallSecrets(ctx, call, record)
	}
	if err != nil {
		return Opened{}, err
	}
	resolved, err := cascade.Resolve(s.settings().Session.Defaults, call.Caller.Client, record.State.Cascade, request.Settings)
	if err == nil && *cmp.Or(request.Record, new(false)) {
		err = s.MayRecord(resolved.Settings)
	}
	if err != nil {
		return Opened{}, err
	}
	if b := record.State.Browser; b != nil && !b.Reaped && !request.Fresh && resolved.SameBrowser(record.State.Cascade) &&
		(request.Capture == nil || *request.Capture == b.Capture) && (request.Record == nil || *request.Record == (b.Recording != "")) {
		if opened, err := s.join(ctx, call, key, record, resolved, request.URL); grid.CodeOf(err) != grid.Gone {
			return opened, err
		}
	}
	// What no node offers must not cost the session the browser that it has.
	if _, err := s.offer(resolved, request.Settings.Version != nil); err != nil {
		return Opened{}, err
	}
	claimed, err := s.claimBrowser(ctx, call, key)
	if err != nil {
		return Opened{}, err
	}
	defer func() { claimed(err) }()
	if record, _, err = s.end(ctx, call, key, record); err != nil {
		return Opened{}, err
	}
	if record.State.Browser != nil {
		return overtaken(call, key, record)
	}
	return s.openNew(ctx, call, key, record, resolved, request)
}

// openNew gives a browser to a session that has none.
func (s *Service) openNew(ctx context.Context, call capability.Call, key store.SessionKey, record store.Session, resolved cascade.Resolved, request OpenRequest) (Opened, error) {
	started, err := s.launch(ctx, call, key, resolved, extras{
		passedVersion: request.Settings.Version != nil, capture: *cmp.Or(request.Capture, new(false)), record: *cmp.Or(request.Record, new(false)),
	})
	if err != nil {
		return Opened{}, err
	}
	state := store.State{Browser: started.Browser, Cascade: resolved, Seed: request.Seed, Holder: call.Caller.Principal}
	state.Own = !call.Caller.NamesSession() || isOwn(key.Session, record)
	r := &Running{turn: &turn{Service: s, call: call, ticket: store.Ticket{SessionKey: key}}, record: record, state: state}
	err = r.firstPage(ctx, request)
	pages := r.withoutSecrets(r.browser.Trail().Pages)
	if state = r.state; err == nil {
		s.used(ctx, key, &state, pages)
		// Once sent, the write may be applied, so its answer is worth the wait.
		binding, cancel := afterwards(ctx, call)
		defer cancel()
		record, err = s.store.Bind(binding, key, record.Generation, state, s.expiry())
	}
	if err != nil || record.State.BrowserID() != state.Browser.ID {
		s.quit(ctx, call, state.Browser)
		if err != nil {
			return Opened{}, err
		}
		return overtaken(call, key, record)
	}
	s.keepNode(ctx, call, state.Browser)
	s.visited(ctx, key, pages)
	r.storeCapture(ctx)
	if request.Forget {
		if err := r.forgetSiteData(ctx); err != nil {
			return Opened{}, err
		}
	}
	opened := describe(key, state, r.outcome)
	opened.Ignored, opened.RecordingError = started.ignored, started.recordingError
	s.placeIn(ctx, call, &opened, func() (store.Workspace, error) { return s.enrol(ctx, key) })
	return opened, nil
}

func (r *Running) firstPage(ctx context.Context, request OpenRequest) (err error) {
	r.attach()
	defer r.detach()
	defer func() { err = r.browser.Rescued(ctx, &r.outcome.Page, err) }()
	address, returning := request.URL, request.URL == "" && !request.Fresh
	if returning {
		address = r.record.State.Page
	}
	if err := r.start(ctx, address, !request.Forget); err != nil {
		if returning && fault.Is(err, fault.Invalid) {
			err = fault.Append(err, "That was the session's last page; pass url, or fresh=true, to start elsewhere.")
		}
		return err
	}
	return r.finish(ctx)
}

// overtaken answers an open that another one beat to the record.
func overtaken(call capability.Call, key store.SessionKey, record store.Session) (Opened, error) {
	if foreign(call, record) {
		return Opened{}, mayUse(call, record)
	}
	if record.State.Browser == nil {
		return Opened{}, errEnded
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
func (s *Service) join(ctx context.Context, call capability.Call, key store.SessionKey, record store.Session, resolved cascade.Resolved, url string) (Opened, error) {
	page, err := s.peek(ctx, call, record.State)
	if err == nil {
		// The call that has the turn may have typed a secret since the record was read.
		err = s.RecallSecrets(ctx, call)
	}
	if err != nil {
		return Opened{}, err
	}
	amended := !maps.Equal(resolved.SetBy, record.State.Cascade.SetBy)
	record.State.Cascade = resolved
	s.used(ctx, key, &record.State, nil)
	if ok, err := s.store.Rejoin(ctx, key, record, amended, s.expiryOf(record.State)); !ok {
		return Opened{}, cmp.Or(err, errChanged)
	}
	opened := describe(key, record.State, Outcome{Page: page, FlowsNotice: s.flowsSummary(ctx, key, record)})
	opened.Joined = true
	s.placeIn(ctx, call, &opened, func() (store.Workspace, error) {
		if record.State.Sub {
			return s.enrol(ctx, key)
		}
		return s.store.Workspace(ctx, key.Workspace)
	})
	if url != "" {
		opened.Outcome, err = s.Do(ctx, call, url, func(context.Context, *Running) error { return nil })
	}
	return opened, err
}

// peek reads the page beside whichever call has the turn. A browser that is too
// busy to answer is alive, and the record speaks for it.
func (s *Service) peek(ctx context.Context, call capability.Call, state store.State) (browser.Page, error) {
	driver := s.grid.Attach(onGrid(state.Browser))
	defer driver.Detach()
	b := browser.New(driver, browser.Options{Scrub: call.Scrub, Visit: call.Shield.Visit})
	brief, cancel := context.WithTimeout(ctx, min(2*time.Second, time.Until(call.AnswerBy)/3))
	defer cancel()
	page, err := b.Peek(brief)
	if err == nil && page.URL != nil && browser.CheckHost(s.settings().Navigation, *page.URL) != nil {
		return lastSeen(state), nil
	}
	err = s.ifLost(ctx, state.Browser, err)
	if err == nil || grid.CodeOf(err) == grid.Gone || fault.Is(err, fault.Unavailable) {
		return page, err
	}
	return lastSeen(state), nil
}
