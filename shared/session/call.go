package session

import (
	"context"
	"errors"
	"strings"
	"time"

	"selenium-flow/shared/browser"
	"selenium-flow/shared/capability"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/grid"
	"selenium-flow/shared/pageurl"
	"selenium-flow/shared/store"
)

// Outcome is what every page action reports beside its own fields.
type Outcome struct {
	browser.Page
	Reopened *Reopened `json:"reopened,omitempty" doc:"The browser had gone, and this call opened a new one."`
	SiteDataNotice
	CaptureNotice
	DownloadNotice
	FlowsNotice
	CompanyNotice
}

// Action is the part of a call that differs from tool to tool.
type Action func(context.Context, *Running) error

// Running is one call that drives a browser: it has the turn, or is opening it.
type Running struct {
	*turn
	// record is the session as the call found it, and state what the call will store.
	record  store.Session
	state   store.State
	driver  *grid.Driver
	browser *browser.Browser
	outcome Outcome
	// midRun is set for a step that counts on what earlier ones left in the browser.
	midRun bool

	capturing capturing
	// link belongs to the call, or to the run that it is a step of.
	link *grid.Link
}

// Browser is the call's hold on the browser.
func (r *Running) Browser() *browser.Browser { return r.browser }

// Call is who asked, and by when.
func (r *Running) Call() capability.Call { return r.call }

// Do takes the turn, attaches, goes to url if that is another page, acts, reads
// the page and settles. The arguments have been checked.
func (s *Service) Do(ctx context.Context, call capability.Call, url string, act Action) (Outcome, error) {
	if err := s.checkHost(ctx, call, url); err != nil {
		return Outcome{}, err
	}
	if held, ok := call.Held.(*Held); ok {
		return held.do(ctx, call, url, act)
	}
	key, err := keyOf(call)
	if err != nil {
		return Outcome{}, err
	}
	ctx, cancel := inTime(ctx, call, time.Second)
	defer cancel()
	t, record, err := s.takeTurn(ctx, call, key)
	if err != nil {
		return Outcome{}, err
	}

	r := &Running{turn: t, record: record, state: record.State, link: &grid.Link{}}
	defer r.link.Close()
	r.attach()
	defer r.detach()
	held, release := t.hold(ctx)
	defer release() // in case of a panic
	err = r.attempt(held, url, act)
	release()

	if outdated := r.settle(ctx); outdated {
		return Outcome{}, errEnded
	}
	return r.answer(err)
}

// attempt performs the call, and deals with what stopped it.
func (r *Running) attempt(ctx context.Context, url string, act Action) error {
	err := r.perform(ctx, url, act)
	err = r.browser.Rescued(ctx, &r.outcome.Page, err)
	if err != nil && ctx.Err() != nil {
		err = r.interrupted(err, context.Cause(ctx))
	}
	if grid.CodeOf(err) == grid.Gone {
		// A browser whose tab has crashed would look sound to the next call, and
		// fail it in the same way.
		r.quit(ctx, r.call, r.state.Browser)
	}
	return err
}

// answer adds to an error the notices that only a result would carry.
func (r *Running) answer(err error) (Outcome, error) {
	if err != nil && r.outcome.Reopened != nil {
		err = fault.Append(err, "%s", fault.Own(r.outcome.Reopened.Message))
	}
	return r.outcome, r.withPageErrors(err)
}

// attach takes hold of the state's browser, which updates its tabs in place.
func (r *Running) attach() {
	r.driver = r.grid.Attach(onGrid(r.state.Browser))
	r.browser = browser.New(r.driver, browser.Options{
		Tabs:     &r.state.Browser.Tabs,
		PageLoad: time.Duration(r.state.Cascade.Settings.PageLoadSeconds()) * time.Second,
		Script:   time.Duration(r.state.Cascade.Settings.ScriptSeconds()) * time.Second,
		Progress: r.call.Progress,
		Scrub:    r.call.Scrub,
		Visit:    r.call.Shield.Visit,
		Hosts:    r.settings().Navigation,
		Still:    r.guest,
	})
	if r.settings().Grid.FastPath {
		r.browser.Link, r.browser.Rescues = r.link, true
	}
}

func (r *Running) detach() {
	r.capturing.close()
	r.driver.Detach()
}

// finish reads where the call left the browser, and what it set off.
func (r *Running) finish(ctx context.Context) (err error) {
	r.outcome.Page, err = r.browser.Finish(ctx)
	if failed := r.collectCapture(ctx); failed != nil {
		err = failed
	}
	if err == nil {
		r.noticeDownloads(ctx)
		r.offerFlows(ctx)
		r.noticeCompany(ctx)
	}
	return err
}

func (r *Running) perform(ctx context.Context, url string, act Action) error {
	if err := r.recallSecrets(ctx, r.call, r.record); err != nil {
		return err
	}
	err := grid.ErrGone
	if b := r.state.Browser; !b.Reaped {
		err = r.ifLost(ctx, b, r.browser.Begin(ctx))
	}
	if grid.CodeOf(err) == grid.Gone && !r.midRun {
		err = r.reopen(ctx)
	} else if err == nil {
		r.resumeCapture(ctx)
	}
	if err == nil {
		err = r.browser.GuardHosts(ctx)
	}
	if err == nil && url != "" {
		err = r.browser.GoTo(ctx, url)
	}
	if err == nil {
		err = act(ctx, r)
	}
	// After a refusal the browser is sound, and may be somewhere new.
	if err != nil && !fault.Is(err, fault.Invalid) && grid.CodeOf(err) != grid.NoWindow {
		return r.ifActed(err)
	}
	finishErr := r.finish(ctx)
	page := r.outcome.Page
	switch {
	case err == nil:
		return r.ifActed(finishErr)
	case len(page.Closed)+len(page.Opened) == 0:
		return err
	case len(page.Closed) > 0 && grid.CodeOf(err) == grid.NoWindow:
		return fault.New(fault.Conflict, "Tab %s closed during the call, and %s is now current. Calling again works.", fault.Own(strings.Join(page.Closed, ", ")), fault.Own(page.Tab))
	}
	return fault.Append(err, "Tabs opened or closed meanwhile, and %s is now current.", fault.Own(page.Tab))
}

const mayHaveActed = "The action may have taken effect, so read the page before you repeat it."

// ifActed keeps "try again" from making a caller click twice.
func (r *Running) ifActed(err error) error {
	if fault.Is(err, fault.Unavailable) && r.browser.Trail().Acted {
		return fault.Append(err, mayHaveActed)
	}
	return err
}

// interrupted explains a call whose context ended: what it was doing then, and
// whether it is safe to send again.
func (r *Running) interrupted(err, cause error) error {
	trail := r.browser.Trail()
	advice := fault.Own("Calling again is safe.")
	if trail.Acted {
		advice = mayHaveActed
	}
	switch {
	case errors.Is(cause, errEnded):
		return cause
	case errors.Is(cause, errLostTurn):
		return fault.Append(cause, "%s", advice)
	case fault.Is(err, fault.Unavailable):
		// The store, and a new browser that did not start in time, have their own texts.
		return err
	case trail.WaitingFor == "":
		return fault.New(fault.Unavailable,
			"The browser did not answer through the Selenium Grid before the call's time was up; its page may be busy. %s", advice)
	}
	return fault.New(fault.CutShort,
		"The wait for %s was cut short so that the call could answer in time. %s For longer, send Sf-Answer-Within or ?answer_within= (up to 840 s).",
		trail.WaitingFor, advice)
}

// settle records the call and gives up the turn. It reports whether the browser
// was ended meanwhile.
func (r *Running) settle(ctx context.Context) (outdated bool) {
	ctx, cancel := afterwards(ctx, r.call)
	defer cancel()
	pages, resized := r.traced()
	r.beforeSettling(ctx, &r.state, pages)
	outdated, err := r.store.Settle(ctx, r.ticket, r.generation, r.state, resized, r.expiryOf(r.state))
	fault.Note(ctx, "could not settle the call", err)
	r.siteDataUsed(ctx, r.ticket.SessionKey, r.record)
	return outdated
}

// traced puts a new size in the state, and lists the new pages that the call saw.
func (r *Running) traced() (pages []string, resized bool) {
	trail := r.browser.Trail()
	if size := trail.Window; size != nil {
		r.state.Browser.Width, r.state.Browser.Height = size.Width, size.Height
		r.state.Cascade = r.state.Cascade.Resized(size.Width, size.Height)
	}
	pages = r.withoutTyping(r.withoutSecrets(trail.Pages))
	// A new browser starts blank, which must not cost the session its last page.
	if len(pages) > 0 && (pages[0] == r.state.Page || pages[0] == pageurl.Blank && r.outcome.Reopened != nil) {
		pages = pages[1:]
	}
	return pages, trail.Window != nil
}

// beforeSettling makes the writes that the turn must order. They must not starve the settle.
func (t *turn) beforeSettling(ctx context.Context, state *store.State, pages []string) {
	ctx, cancel := sooner(ctx, 2*time.Second)
	defer cancel()
	t.visited(ctx, t.ticket.SessionKey, pages)
	t.used(ctx, t.ticket.SessionKey, state, pages)
}

func (s *Service) visited(ctx context.Context, key store.SessionKey, pages []string) {
	fault.Note(ctx, "could not record the history", s.store.RecordVisits(ctx, key, pages, s.ttl))
}

// touchEvery is how often a busy session refreshes its workspace's item.
const touchEvery = time.Minute

// used brings a state up to date for a call that saw the pages, and refreshes the
// workspace when that is due. The caller stores the state.
func (s *Service) used(ctx context.Context, key store.SessionKey, state *store.State, pages []string) {
	now := time.Now()
	state.LastUsed = now.UnixMilli()
	if len(pages) > 0 {
		state.Page = pages[len(pages)-1]
	}
	if now.Sub(time.UnixMilli(state.WorkspaceTouched)) >= touchEvery && !hidden(key) {
		// The extra time covers the calls until the next refresh.
		err := s.store.TouchWorkspace(ctx, key, now, s.expiry().Add(touchEvery))
		fault.Note(ctx, "could not refresh the workspace", err)
		if err == nil {
			state.WorkspaceTouched = now.UnixMilli()
		}
		if state.Sub {
			fault.Note(ctx, "could not prolong the main session", s.prolongMain(ctx, key.Workspace))
		}
	}
}
