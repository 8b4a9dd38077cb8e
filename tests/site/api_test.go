package site_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/access/audit"
	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/files"
	"selenium-flow/shared/flows/library"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/operator"
)

func TestOnlyTheAdminTokenIsTaken(t *testing.T) {
	s := newScene(t, nil)
	for _, route := range []string{"GET /workspaces", "GET /site", "GET /settings", "POST /tickets", "DELETE /workspaces/a/session", "PUT /workspaces/a/archived"} {
		method, path, _ := strings.Cut(route, " ")
		s.client("a").Do(method, "/admin"+path, nil).Want(t, http.StatusUnauthorized)
	}
	shown := string(s.admin.OK(http.MethodGet, "/admin/settings", nil).Raw)
	if strings.Contains(shown, s.Token()) || strings.Contains(shown, s.AdminToken()) {
		t.Error("the settings show a token")
	}
	s.admin.Do(http.MethodPut, "/admin/settings/auth.token", object{"value": "x"}).Refused(t, http.StatusBadRequest, "only these can be changed")
	s.admin.Get("/admin/workspaces?limit=101").Refused(t, http.StatusBadRequest, "1 to 100")
	s.admin.Get("/admin/workspaces/no%20name/session").Want(t, http.StatusBadRequest)
}

func TestATicketAdmitsOneSocketThatHearsNames(t *testing.T) {
	s := newScene(t, nil)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	dial := func(path string) (*websocket.Conn, int) {
		socket, answer, _ := websocket.Dial(ctx, s.URL()+path, nil) //nolint:bodyclose // Dial closes it.
		return socket, answer.StatusCode
	}
	ticket := s.admin.OK(http.MethodPost, "/admin/tickets", nil).Text("url")
	socket, first := dial(ticket)
	_, second := dial(ticket)
	_, made := dial(ticket + "x")
	_, none := dial("/@socket")
	want(t, "statuses", []int{first, second, made, none}, []int{101, 403, 403, 401})
	hear := func() string {
		_, message, err := socket.Read(ctx)
		if err != nil {
			t.Fatal(err)
		}
		return string(message)
	}
	_ = socket.Write(ctx, websocket.MessageText, []byte("ping"))
	want(t, "the answer", hear(), `{"type":"pong"}`)
	// Deleting what is not there makes no record, and the stream goes on.
	want(t, "the delete", store.New(s.DB, s.Table).RemoveViewer(ctx, "nobody"), nil)
	s.saveFlow("a", "f", flowOf("private"))
	for message := ""; !strings.Contains(message, `{"kind":"flows","workspace":"a"`); {
		if message = hear(); strings.Contains(message, "private") {
			t.Errorf("content was pushed: %s", message)
		}
	}
	_ = socket.Close(websocket.StatusNormalClosure, "")
	harness.Eventually(t, "the viewer to be forgotten", func() bool {
		viewers, err := store.New(s.DB, s.Table).Viewers(ctx)
		return err == nil && len(viewers) == 0
	})
	if _, issued, _ := strings.Cut(ticket, "="); strings.Contains(s.Log.String(), issued) {
		t.Error("the ticket was logged")
	}
}

func TestAPageOfWorkspacesCostsTheSameHoweverManyThereAre(t *testing.T) {
	s := newScene(t, nil)
	records, made := store.New(s.DB, s.Table), 0
	page := func(query string) (names []string, next string) {
		list := harness.Read[admin.Workspaces](s.admin, "/admin/workspaces?"+query)
		for _, row := range list.Workspaces {
			names = append(names, row.Key)
		}
		return names, list.Next
	}
	costWith := func(count int) int {
		for ; made < count; made++ {
			key := store.SessionKey{Workspace: fmt.Sprintf("w%03d", made), Session: "admin"}
			if err := records.TouchWorkspace(t.Context(), key, time.UnixMilli(int64(made+1)), store.Forever); err != nil {
				t.Fatal(err)
			}
		}
		harness.Eventually(t, "the index", func() bool {
			names, _ := page("limit=1")
			return len(names) == 1 && names[0] == fmt.Sprintf("w%03d", count-1)
		})
		calls := s.AWS().Record(awsfault.Match{Function: "admin", Service: cloud.DynamoDB})
		defer calls.Off()
		page("limit=10")
		return calls.Count()
	}
	few := costWith(10)
	want(t, "requests to the table", costWith(300), few)

	names, next := page("limit=2")
	older, _ := page("limit=2&after=" + url.QueryEscape(next))
	want(t, "by last use", append(names, older...), []string{"w299", "w298", "w297", "w296"})
	names, next = page("prefix=w12&limit=9")
	older, next = page("prefix=w12&after=" + next)
	want(t, "by name", []any{len(names), names[0], older, next}, []any{9, "w120", []string{"w129"}, ""})
	names, next = page("q=99+W&limit=2")
	older, next = page("q=99+W&after=" + next)
	want(t, "a search", []any{names, older, next}, []any{[]string{"w099", "w199"}, []string{"w299"}, ""})

	for _, name := range []string{"a-w150", "w150-b"} {
		s.saveFlow(name, "Nightly-report", flowOf("first"))
		s.admin.OK(http.MethodPut, "/admin/workspaces/"+name+"/schedules/early", object{"flow": "Nightly-report", "when": "rate(2 hours)", "enabled": false})
	}
	want(t, "suggestions", harness.Read[struct{ Names []string }](s.admin, "/admin/workspace-names?q=w150").Names, []string{"w150", "a-w150", "w150-b"})
	harness.Eventually(t, "a search of schedules", func() bool {
		found := harness.Read[admin.Schedules](s.admin, "/admin/schedules?q=nightly+0-B").Schedules
		return len(found) == 1 && found[0].Workspace == "w150-b"
	})
	want(t, "a search of the audit log", len(harness.Read[audit.Page](s.admin, "/admin/audit?workspace=0-B&q=SAVE+flow").Rows), 1)

	edited := time.Now().UnixMilli()
	if err := records.TouchWorkspace(t.Context(), store.SessionKey{Workspace: "a-w150", Session: "admin"}, time.UnixMilli(1), store.Forever); err != nil {
		t.Fatal(err)
	}
	s.saveFlow("a-w150", "Nightly-report", flowOf("second"))
	want(t, "an edit is a use", harness.Read[admin.Row](s.admin, "/admin/workspaces/a-w150/session").LastUsed >= edited, true)
}

func TestAWorkspaceWithOnlyAFlow(t *testing.T) {
	s := newScene(t, nil)
	s.saveFlow("a", "f", flowOf("one"))
	harness.Eventually(t, "the row", func() bool {
		return len(harness.Read[admin.Workspaces](s.admin, "/admin/workspaces").Workspaces) == 1
	})
	want(t, "files", harness.Read[struct{ Workspace admin.Row }](s.admin, ofA+"files").Workspace.FlowsCount, 1)
	want(t, "an end with no browser", s.admin.OK(http.MethodDelete, ofA+"session", nil).Body, object{"success": true, "key": "a", "session_id": nil})
	want(t, "a delete", s.admin.OK(http.MethodDelete, ofA+"flows/f", nil).Body, object{"deleted": true, "workspace": "a", "name": "f"})
	s.admin.Get("/admin/sessions").Want(t, http.StatusNotFound)
}

func TestAConfigLimitsTheSharedFlows(t *testing.T) {
	s := newScene(t, nil)
	for name, tags := range map[string]string{"both": "[billing, stable]", "half": "[billing]", "other": "[hr]", "bare": "[]"} {
		s.saveFlow("global", name, "tags: "+tags+"\n"+flowOf(name))
	}
	c := s.client("a")
	offered := func() (names []string) {
		for _, flow := range harness.Read[library.Listing](c, "/flows").Flows {
			names = append(names, flow.Name)
		}
		return names
	}
	set := func(text string) harness.Response {
		return s.admin.Do(http.MethodPut, ofA+"config", object{"text": text})
	}
	for text, names := range map[string][]string{
		"flows: {global: ['billing, stable', hr]}":         {"both", "other"},
		"\ufeffflows:\r\n\r\n  global:\r\n  - Billing\r\n": {"both", "half"},
		"# nothing yet\n":     {"bare", "both", "half", "other"},
		"flows: {global: []}": nil,
	} {
		want(t, "the stored text", set(text).Want(t, http.StatusOK).Text("text"), text)
		want(t, text, offered(), names)
	}
	set("flows: {global: [hr]}")
	c.Get("/flows/both").Refused(t, http.StatusBadRequest, "both is hidden by this workspace's config")
	c.Post("/flows/both/runs", nil).Refused(t, http.StatusBadRequest, "both is hidden by this workspace's config")
	set("flow: {}").Refused(t, http.StatusBadRequest, "line 1")
	s.admin.Do(http.MethodPut, ofA+"config", object{"text": "{}", "revision": "stale"}).Want(t, http.StatusConflict)
	s.admin.Do(http.MethodPut, "/admin/workspaces/global/config", object{"text": "{}"}).Want(t, http.StatusBadRequest)
	want(t, "after the refusals", offered(), []string{"other"})
}

func TestAHostListFromTheSiteReachesAnOpenBrowser(t *testing.T) {
	s := newScene(t, nil)
	c := s.agent("a")
	s.admin.OK(http.MethodPut, "/admin/settings/navigation.deny_hosts", object{"value": "localhost"})
	denied := object{"url": strings.Replace(s.web.URL("/page/denied"), "127.0.0.1", "localhost", 1)}
	// A warm process hears within seconds. Until it has, a workspace with no browser asks more cheaply.
	refuses := func(asker *harness.Client, route string) {
		harness.Eventually(t, "a refusal", func() bool { return strings.Contains(asker.Post(route, denied).Text("error"), "navigation.deny_hosts") })
	}
	refuses(s.client("b"), "/browser/outline")
	refuses(c, "/browser/navigate")
	s.Restart(t, nil)
	c.Post("/browser/navigate", denied).Refused(t, http.StatusBadRequest, "navigation.deny_hosts")
}

func TestAThousandScreenshotsLoadOnlyWhenSeen(t *testing.T) {
	s := newScene(t, nil)
	operator.FillFolder(t, s.Stack, "a", 1000)
	p := s.page()
	p.Go("/workspaces/a/files")
	p.Counts(shots, 1000)
	p.Run("await pause(300); scrollTo(0, document.body.scrollHeight); await pause(300)")
	if asked := len(p.Requests("GET /screenshots/")); asked < 10 || asked > 150 {
		t.Errorf("the page asked for %d pictures", asked)
	}
}

func TestAChangeToAnOwnFlowNeverLandsOnTheSharedOne(t *testing.T) {
	s := newScene(t, nil)
	s.saveFlow("a", "login", flowOf("own"))
	s.saveFlow("global", "login", flowOf("shared"))
	for _, deleted := range []bool{true, false} {
		want(t, "deleted", s.admin.OK(http.MethodDelete, ofA+"flows/login", object{"shared": false}).Body["deleted"], any(deleted))
	}
	s.admin.Post(ofA+"flows/login/move", object{"to": "b", "shared": false}).Want(t, http.StatusConflict)
	s.admin.OK(http.MethodPut, ofA+"flows/login", object{"yaml": flowOf("again"), "shared": false})
	want(t, "the shared flow", s.client("b").OK(http.MethodGet, "/flows/login", nil).Text("description"), "shared")
}

func TestTheOperatorsChangesSpareWhatTheyDidNotSee(t *testing.T) {
	s := newScene(t, func(o *emulator.Options) {
		o.Settings.Values.Session.Defaults.Capabilities = options.Capabilities{"vendor:key": []byte(`"a password"`)}
	})
	c := s.agent("a")
	if row := string(s.admin.OK(http.MethodGet, ofA+"session", nil).Raw); !strings.Contains(row, "vendor:key") || strings.Contains(row, "a password") {
		t.Errorf("the row is %s", row)
	}

	s.download(c, "seen.csv")
	seen := harness.Read[files.Listing](s.admin, ofA+"folders/downloads").Files[0].Created
	s.download(c, "unseen.csv")
	s.admin.Do(http.MethodDelete, ofA+"files/downloads", object{"up_to": seen}).Refused(t, http.StatusConflict, "another download")
	want(t, "the downloads", len(listed(c, "/files/downloads")), 2)

	s.saveFlow("a", "f", flowOf("one"))
	copyOf := func() string {
		record, err := store.New(s.DB, s.Table).Schedule(t.Context(), "a", "s")
		want(t, "the read", err, nil)
		return record.Plan.SiteData
	}
	c.Act("save-site-data", nil)
	c.OK(http.MethodPut, "/schedules/s", object{"flow": "f", "when": "@daily", "site_data": true, "enabled": false})
	before := copyOf()
	c.Act("script", object{"script": "document.cookie = 'account=another'"})
	c.Act("save-site-data", nil)
	edited := s.admin.OK(http.MethodPut, ofA+"schedules/s", object{"flow": "f", "when": "@hourly", "site_data": true, "enabled": true}).Body
	want(t, "after an edit", []any{edited["when"], edited["enabled"], copyOf(), before != ""}, []any{"@hourly", false, before, true})
}

func TestABusyServerCostsAnOpenPageLittle(t *testing.T) {
	s := newScene(t, nil)
	p, records := s.page(), store.New(s.DB, s.Table)
	// The page's allowance is for a time, so the changes reach it together however long they take to make.
	resume := s.Function(topology.Publish).Pause()
	defer resume()
	for i := range 200 {
		key := store.SessionKey{Workspace: fmt.Sprintf("w%03d", i), Session: "admin"}
		if err := records.TouchWorkspace(t.Context(), key, time.UnixMilli(int64(i+1)*60_000), store.Forever); err != nil {
			t.Fatal(err)
		}
	}
	resume()
	p.Until("text('#workspaces .pill.name').startsWith('w199|w198') && all('#workspaces .card').length === 24")
	if reads := len(p.Requests("GET /admin/workspaces")); reads > 70 {
		t.Errorf("200 changes caused %d reads", reads)
	}

	// With these, w199 is past what one request searches.
	defer s.Function(topology.Publish).Pause()()
	for i := range store.MaxSearched - 199 {
		if err := records.KeepWorkspace(t.Context(), fmt.Sprint("a", i)); err != nil {
			t.Fatal(err)
		}
	}
	want(t, "a suggestion", harness.Read[struct{ Names []string }](s.admin, "/admin/workspace-names?q=199+w").Names, []string{"w199"})
	p.Reload()
	p.Go("/?q=w199")
	p.Reads("#workspaces .pill.name", "w199")
}
