package session

import (
	"cmp"
	"context"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/tabs"
	"selenium-flow/shared/fault"
)

// Ended is the answer to an end, whether or not a browser was open.
type Ended struct {
	Success   bool   `json:"success"`
	Workspace string `json:"workspace" scrub:"-"`
	Session   string `json:"session" scrub:"-"`
	Note      string `json:"note,omitempty" scrub:"-" doc:"Says that the Grid could not be told."`
	LostDownloads
}

// End ends the session's browser, and keeps its page and settings. It takes no
// turn: the calls that run or wait see the mark on the record, and stop.
func (s *Service) End(ctx context.Context, call registry.Call) (Ended, error) {
	key, err := keyOf(call)
	if err != nil {
		return Ended{}, err
	}
	ctx, cancel := inTime(ctx, call, time.Second)
	defer cancel()
	quit := true
	var lost LostDownloads
	record, err := s.directory.find(ctx, call, key)
	if err == nil && s.pool.nodes != nil && !foreign(call, record) {
		fault.Note(ctx, "could not give up the starting node", s.pool.nodes.Forgo(ctx, key))
	}
	if err = cmp.Or(err, mayUse(call, record), mayAct(call, record)); err == nil {
		lost = s.unkeptDownloads(ctx, call, key, record)
		_, quit, err = s.directory.end(ctx, call, key, record)
		if record.State.Live() {
			s.signIns.used(ctx, key, record)
		}
	}
	if err == nil && hidden(key) && record.SiteData != nil {
		discard(ctx, s.objects, record.SiteData.Object)
	}
	ended := Ended{Success: err == nil, Workspace: key.Workspace, Session: key.Session, LostDownloads: lost}
	if !quit {
		ended.Note = "The session is ended, but the Selenium Grid did not confirm that its browser has quit. The Grid reaps it once it has been idle."
	}
	return ended, err
}

// end reports whether the Grid has let the browser go, and returns the record as unbind does.
func (d *Directory) end(ctx context.Context, call registry.Call, key store.SessionKey, record store.Session) (_ store.Session, quit bool, err error) {
	record, browsers, err := d.unbind(ctx, call, key, record)
	quit = true
	for _, b := range browsers {
		quit = d.pool.quit(ctx, call, b) && quit
	}
	return record, quit, err
}

// unbind takes the browser off the record, which must come before its quit, so that no call
// takes that for a loss and reopens. It returns the browsers to quit, and the record as it
// then is, which may have the browser of an open that came since.
func (d *Directory) unbind(ctx context.Context, call registry.Call, key store.SessionKey, record store.Session) (_ store.Session, browsers []*store.Browser, err error) {
	// It goes round again if the call that has the turn has just reopened the browser.
	for generation := record.Generation; record.Generation == generation && record.State.Browser != nil; {
		state := record.State
		d.used(ctx, key, &state, nil)
		state.Ended = &store.Ended{Browser: *state.Browser, At: state.LastUsed, ByAdmin: call.Caller.Operator}
		state.Ended.Browser.Tabs, state.Ended.Browser.Downloads = tabs.State{}, store.Downloads{}
		record, err = d.store.End(ctx, key, state, d.expiryOf(state))
		// Even a mark that failed may have been applied, and then no later end would
		// know of this browser.
		browsers = append(browsers, state.Browser)
		if err != nil {
			break
		}
	}
	return record, browsers, err
}
