package sessions

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/localgrid"
	"selenium-flow/shared/aws/store"
	"selenium-flow/tests/harness"
)

func says(t *testing.T, r answer, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(string(r.Raw), phrase) {
			t.Errorf("the answer lacks %q: %s", phrase, r.Raw)
		}
	}
}

// survives checks that a refused open leaves the page as it was.
func (a agent) survives(arguments args, status int) {
	a.t.Helper()
	a.eval("window.unsaved = true")
	a.call("open_session", arguments).fails(a.t, status, "keeps the browser")
	equal(a.t, "the page's state", a.eval("return window.unsaved"), true)
}

func TestAnOpenEndsABrowserOnlyForOneThatWorks(t *testing.T) {
	a := onButton(t, another(t, nil))
	a.stack.Restart(t, func(o *emulator.Options) {
		defaults := &o.Settings.Values.Session.Defaults
		defaults.Width, defaults.Version = new(700), new("9999")
	})
	says(t, a.keeps(joins, nil).has(t, args{"width": 1280, "settings": args{}, "replaced": nil}), "width 700 in place of 1280")
	says(t, a.keeps(joins, args{"restore_site_data": false}), "no site data was deleted")

	a.survives(args{"fresh": true}, http.StatusServiceUnavailable)
	a.survives(args{"version": "7"}, http.StatusBadRequest)
	a.survives(args{"version": "latest", "capabilities": args{"goog:chromeOptions": args{"mobileEmulation": args{"deviceName": "none"}}}}, http.StatusBadRequest)
	a.survives(args{"version": "latest", "height": 600, "url": "http://nowhere.test/"}, http.StatusBadRequest)
	a.onlyBrowser()

	stack.Grid.Reap(t, a.browserID())
	equal(t, "the width after a reopen", a.eval("return outerWidth"), 1280)

	r := a.with("Sf-Window-Height", "600").keeps(replaces, args{"version": "latest", "script_timeout": 9})
	replaced, _ := r.Body["replaced"].(args)
	equal(t, "why", []any{replaced["cause"], replaced["changes"]}, []any{"settings", []args{
		{"setting": "width", "from": "1280", "to": "700", "set_by": "config"},
		{"setting": "height", "from": "900", "to": "600", "set_by": "client"},
		{"setting": "script_timeout", "from": "30", "to": "9", "set_by": "caller"},
	}})
	says(t, r, "anything typed are gone")
}

func TestOnAFullGridAnOpenTakesItsOwnBrowsersPlace(t *testing.T) {
	small, err := harness.StartGrid(t.Context(), localgrid.Options{MaxSessions: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = small.Close() })
	a := onButton(t, another(t, func(o *emulator.Options) { o.Settings.Values.Grid.URL = small.URL() }))
	a.survives(args{"version": "9999"}, http.StatusBadRequest)
	says(t, a.ok("open_session", args{"width": 800}).has(t, args{"width": 800}), `"cause":"settings"`)
	equal(t, "the Grid's browsers", small.Sessions(t), []string{a.browserID()})
}

func TestADriverThatFailsToStartIsTriedAgain(t *testing.T) {
	a := newAgent(t, stack)
	dies := func(times int) (off func()) {
		return stack.Proxy.Inject(harness.GridFault{Contains: "alwaysMatch", Times: times, Status: http.StatusInternalServerError, Body: driverError(
			"session not created", "Could not start a new session. Error while creating session with the driver service. Stopping driver service: Driver server process died prematurely.")})
	}
	off, requests := dies(0), gridRequests()
	a.call("open_session", args{"capabilities": userAgent("blameless")}).fails(t, http.StatusServiceUnavailable, "failed to start")
	off()
	equal(t, "tries", posts(requests(), "/session"), 3)

	defer dies(2)()
	a.ok("open_session", nil)
	a.onlyBrowser()
}

func TestWithNoKeepAliveABrowserThatMayBeFilmedIsStillEnded(t *testing.T) {
	a := onButton(t, another(t, func(o *emulator.Options) {
		o.Settings.Values.Session.KeepAlive, o.Settings.Values.Recording.Enabled = 0, true
	}))
	harness.Eventually(t, "the index to list the session", func() bool {
		listed, _ := store.New(a.stack.DB, a.stack.Table).SessionsUsedSince(t.Context(), time.Unix(0, 0))
		return len(listed) > 0
	})
	for _, idle := range []time.Duration{10 * time.Minute, 16 * time.Minute} {
		a.tamper("SET #s.last_used = :then", args{":then": time.Now().Add(-idle).UnixMilli()})
		if err := a.stack.Trigger("reconcile"); err != nil {
			t.Fatal(err)
		}
		equal(t, "live after "+idle.String(), a.record().State.Live(), idle < 15*time.Minute)
	}
	awaitEmptyGrid(t)
}
