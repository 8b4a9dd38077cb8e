package load_test

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/harness"
)

func succeed(t *testing.T, c *harness.Client, method, path string, body any) error {
	answer, err := c.Try(t.Context(), method, path, body)
	if err == nil && answer.Status != http.StatusOK {
		err = fmt.Errorf("%s %s for %s: %d %.300s", method, path, c.Workspace, answer.Status, answer.Raw)
	}
	return err
}

// No clock is read: a call that waited on another session would wait for ever.
func TestTwoHundredSessionsAtOnce(t *testing.T) {
	const sessions, blocked, later = 200, 3, 2
	waiters := settings.Defaults().Values.Session.MaxWaiters
	s, grid := onScriptedGrid(t)
	records := store.New(s.DB, s.Table)
	clients := make([]*harness.Client, sessions)
	for i := range clients {
		clients[i] = s.Client(t).With("Sf-Answer-Within", "300")
	}
	each := func(from int, work func(i int) error) {
		var group errgroup.Group
		group.SetLimit(20)
		for i := from; i < sessions; i++ {
			group.Go(func() error { return work(i) })
		}
		must(t, group.Wait())
	}
	// Each address has an origin of its own, and so a line of the history.
	sent := make([][]string, sessions)
	navigate := func(i int, path string) func() error {
		url := fmt.Sprintf("http://s%d-%d.localhost/%s", i, len(sent[i]), path)
		sent[i] = append(sent[i], url)
		return func() error { return succeed(t, clients[i], http.MethodPost, "/browser/navigate", object{"url": url}) }
	}
	each(0, func(i int) error {
		return succeed(t, clients[i], http.MethodPost, "/browser", object{"page_load_timeout": 280})
	})

	t.Log("every session is in the middle of a call, and a few have a full queue behind it")
	var short, long errgroup.Group
	openShort, openLong := grid.gate(t, "short"), grid.gate(t, "long")
	for i := range sessions {
		if i < blocked {
			long.Go(navigate(i, "long"))
		} else {
			short.Go(navigate(i, "short"))
		}
		harness.Eventually(t, "the call to arrive", func() bool { return grid.held() > i-10 })
	}
	harness.Eventually(t, "every call to arrive", func() bool { return grid.held() == sessions })
	for i := range blocked {
		for waiting := range waiters {
			long.Go(navigate(i, "queued"))
			harness.Eventually(t, "the call to queue", func() bool {
				record, err := records.Session(t.Context(), store.SessionKey{Workspace: clients[i].Workspace, Session: "admin"})
				return err == nil && len(record.Queue) == waiting+2
			})
		}
		clients[i].Post("/browser/navigate", object{"url": "about:blank"}).Want(t, http.StatusTooManyRequests)
	}
	clients[0].OK(http.MethodGet, "/health", nil)
	clients[0].OK(http.MethodPost, "/mcp", object{"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
	s.Admin(t).OK(http.MethodGet, "/admin/workspaces", nil)

	t.Log("the others go on, two calls at a time, while those queues stand")
	openShort()
	must(t, short.Wait())
	each(blocked, func(i int) error {
		var both errgroup.Group
		for range later {
			both.Go(navigate(i, "later"))
		}
		return both.Wait()
	})
	openLong()
	must(t, long.Wait())

	for i, c := range clients {
		visited := grid.visitsAfter(sent[i][0])
		if inOrder := slices.Equal(visited, sent[i]); !inOrder && (i < blocked || !slices.Equal(slices.Sorted(slices.Values(visited)), sent[i])) {
			t.Fatalf("session %d was sent to %q, and went to %q", i, sent[i], visited)
		}
		history := string(s.Admin(t).OK(http.MethodGet, "/admin/workspaces/"+c.Workspace+"/history", nil).Raw)
		record, err := records.Session(t.Context(), store.SessionKey{Workspace: c.Workspace, Session: "admin"})
		lost := slices.DeleteFunc(slices.Clone(visited), func(url string) bool { return strings.Contains(history, url) })
		if err != nil || len(lost)+len(record.Queue) > 0 || record.State.Page != visited[len(visited)-1] {
			t.Fatalf("session %d ended on %s with the queue %q, and its history lacks %q: %v", i, record.State.Page, record.Queue, lost, err)
		}
	}
	if grid.overlaps > 0 {
		t.Errorf("%d commands reached a browser in the middle of another call", grid.overlaps)
	}
}

// periodic is a read that a process makes every few seconds, whatever the call.
var periodic = regexp.MustCompile(`"pk":\{"S":"(secrets|settings)"`)

func TestTenTimesTheRecordsCostNoMoreRequests(t *testing.T) {
	s, _ := onScriptedGrid(t)
	c, flow := s.Client(t), object{"steps": []object{{"tool": "navigate", "args": object{"url": "http://localhost/"}}}}
	c.Open(nil)
	made := 0
	grow := func(to int) {
		for ; made < to; made++ {
			name := fmt.Sprintf("n%03d", made)
			s.ClientFor(t, name).OK(http.MethodPost, "/browser", nil)
			c.OK(http.MethodPut, "/flows/"+name, flow)
			c.OK(http.MethodPost, "/flows/"+name+"/runs", nil)
			harness.Fetch(t, http.MethodPut, c.OK(http.MethodPost, "/files/uploads", object{"filename": name}).Text("url"), nil, []byte(name)).Want(t, http.StatusOK)
			c.OK(http.MethodGet, "/files/files/"+name, nil)
		}
		harness.Eventually(t, "the index", func() bool { return len(harness.Read[run.List](c, "/runs?limit=200").Runs) >= to })
	}
	calls := map[string]any{
		"POST /browser/navigate": object{"url": "http://localhost/"}, "POST /flows/n000/runs": nil, "PUT /flows/n001": flow,
		"GET /browser": nil, "GET /flows": nil, "GET /flows/n000": nil, "GET /files": nil, "GET /files/files/n000": nil, "GET /runs?limit=5": nil,
		"GET /admin/workspaces?limit=5&prefix=n": nil, "GET /admin/runs?limit=5": nil, "GET /admin/workspaces/" + c.Workspace + "/files": nil,
	}
	// The least of several tries leaves out what is done only now and then.
	count := func() map[string]int {
		least := map[string]int{}
		for call, body := range calls {
			method, path, _ := strings.Cut(call, " ")
			client, function := c, "rest"
			if strings.HasPrefix(path, "/admin") {
				client, function = s.Admin(t), "admin"
			}
			least[call] = 1000
			for range 4 {
				recorded := s.AWS().Record(awsfault.Match{Function: function})
				client.OK(method, path, body)
				recorded.Off()
				least[call] = min(least[call], len(slices.DeleteFunc(recorded.Calls(), func(call cloud.Call) bool { return periodic.Match(call.Body) })))
			}
		}
		return least
	}
	grow(6)
	few := count()
	grow(60)
	if many := count(); !maps.Equal(few, many) || slices.Contains(slices.Collect(maps.Values(few)), 0) {
		t.Errorf("with 6 of each, the calls made\n%v\nrequests, and with 60\n%v", few, many)
	}
	t.Log(few)
}
