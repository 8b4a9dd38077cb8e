// Package live lets a person watch a browser, and take it over. Nothing here takes the
// session's turn, and nothing runs while nobody looks.
//
// Pictures come over a socket of their own, so they wait behind no command. They reach the page
// as a streamed answer, since a WebSocket message has at most 128 KB and each is paid for. A
// stream ends after 10 s, because Lambda is not told when its viewer leaves.
//
// Control is a lease on the session's item, so the write that joins the queue also tells a call
// that a person has the browser, and nothing has to notice a viewer who vanishes. What a person
// types into a field for a secret is sealed onto that item before the key is sent.
package live

import (
	"context"
	"crypto/rand"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/fault"
)

// Service serves the Live tab.
type Service struct {
	Sessions *session.Service
	Records  *store.Store
	Grid     *grid.Grid
	Settings settings.Live
	// CheckHost refuses an address that browsers are kept off.
	CheckHost func(ctx context.Context, address string) error
}

// watched is a session that has a browser.
type watched struct {
	key store.SessionKey
	store.Session
}

var errNoScreen = fault.New(fault.NotFound, "This session has no browser open, so there is nothing to watch.")

func (s Service) find(ctx context.Context, call registry.Call) (watched, error) {
	if !s.Settings.Enabled {
		return watched{}, fault.New(fault.NotFound, "Live view is off on this server. The setting live.enabled turns it on.")
	}
	key, record, err := s.Sessions.Watched(ctx, call)
	if err == nil && !record.State.Live() {
		err = errNoScreen
	}
	return watched{key, record}, err
}

func (w watched) browser() grid.Session {
	return grid.Session{ID: w.State.Browser.ID, Node: w.State.Browser.NodeURL, Browser: w.State.Browser.Name}
}

// agentsTab is the handle of the tab that the agent's next call would act in.
func (w watched) agentsTab() string {
	tabs := w.State.Browser.Tabs
	if tab := tabs.Find(tabs.Current); tab != nil {
		return tab.Handle
	}
	return ""
}

func (w watched) heldBy(viewer string) bool { return w.Controlled() && w.Control.Viewer == viewer }

// Viewer is what a page needs to watch. Times are in seconds.
type Viewer struct {
	ID string `json:"viewer"`
	// Heartbeat is how often to renew control, which lapses Grace after the last renewal.
	Heartbeat float64 `json:"heartbeat"`
	Grace     float64 `json:"grace"`
	// Away is how long control holds once its page has said that it is hidden.
	Away float64 `json:"away"`
}

// Admit names a new viewer, if the session has something to show.
func (s Service) Admit(ctx context.Context, call registry.Call) (Viewer, error) {
	_, err := s.find(ctx, call)
	return Viewer{rand.Text(), min(s.Settings.Grace/4, 5*time.Second).Seconds(), s.Settings.Grace.Seconds(), s.awayFor().Seconds()}, err
}
