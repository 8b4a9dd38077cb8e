package together_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/files"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/web/hosts"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

// expire moves a key's expiry into the past.
func expire(t *testing.T, s *harness.Stack, name string) {
	t.Helper()
	records := store.New(dynamodb.NewFromConfig(s.AWS().SDKConfig("test")), cloud.Table)
	k, err := records.Key(t.Context(), name)
	must(t, err)
	k.Lapses = time.Now().UnixMilli()
	_, err = records.AddKey(t.Context(), k)
	must(t, err)
}

// accountSite signs a browser in at /as/NAME. /whoami has the cookie that the server got as its title.
func accountSite(t *testing.T) *fixture.Site {
	site := fixture.Start(t)
	site.Handle("/as/{name}", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "account", Value: r.PathValue("name"), Path: "/"})
		_, _ = io.WriteString(w, `<!doctype html><title>in</title><script>console.error("of the first")</script>`)
	})
	site.Handle("/whoami", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html><title>["+r.Header.Get("Cookie")+"]</title>")
	})
	return site
}

// attached names the workspace's sessions that have browsers.
func attached(t *testing.T, s *harness.Stack, workspace string) (names []string) {
	for _, m := range harness.Read[admin.Members](s.Admin(t), "/admin/workspaces/"+workspace+"/members").Members {
		if m.Attached {
			names = append(names, m.Name)
		}
	}
	return names
}

func TestANewKeyInheritsNothingByItsName(t *testing.T) {
	t.Parallel()
	s, site := stack.Another(t, nil), accountSite(t)
	owner := s.Client(t)
	owner.OK(http.MethodPut, "/flows/f", object{"steps": []object{{"tool": "execute_script", "args": object{"script": "return 1"}}}})
	runOf := func(c *harness.Client) string {
		return c.With("Idempotency-Key", "k").OK(http.MethodPost, "/flows/f/runs", nil).Text("run")
	}
	old := withKey(t, s, owner, "bot", nil)
	old.Open(object{"url": site.URL("/as/first-holder"), "width": 700, "capture": true})
	old.Act("save-site-data", nil)
	firstRun := runOf(old)
	old.With("Sf-Session", "side").Open(object{"url": site.URL("/as/first-holder")})
	old.Act("save-site-data", object{"session": "side"})
	if seen := string(withKey(t, s, owner, "onlooker", nil).Get("/browser").Raw); strings.Contains(seen, "first-holder") || !strings.Contains(seen, "session://side") {
		t.Errorf("another credential reads %s", seen)
	}

	s.Admin(t).OK(http.MethodDelete, "/admin/keys/bot", nil)
	want(t, "the browsers of a revoked key", attached(t, s, owner.Workspace), nil)
	c := withKey(t, s, owner, "bot", object{"max_browsers": 1})
	side := c.With("Sf-Session", "side")
	side.Post("/browser/outline", nil).Refused(t, http.StatusBadRequest, "no browser open")
	unused := harness.Read[session.Context](c, "/browser")
	if unused.Session != "bot" || unused.URL != nil || unused.Settings != nil || len(unused.Sessions) > 0 {
		t.Errorf("before its first open: %+v", unused)
	}
	for _, route := range []string{"/site-data", "/browser/console"} {
		for _, each := range []*harness.Client{c, side} {
			if seen := string(each.Get(route).Raw); strings.Contains(seen, "first") || strings.Contains(seen, "127.0.0.1") || strings.Contains(seen, "belongs to") {
				t.Errorf("%s has %s", route, seen)
			}
		}
	}
	c.Do(http.MethodPut, "/schedules/s", object{"flow": "f", "when": "0 3 * * *", "site_data": true}).Refused(t, http.StatusBadRequest, "none saved")
	for _, place := range s.Holding(t, "first-holder") {
		// A run's report is the workspace's.
		if !strings.Contains(place, " run#") {
			t.Errorf("left in %s", place)
		}
	}

	opened := c.Open(nil)
	want(t, "its first open", []any{opened.Body["session"], opened.Body["url"], opened.Body["width"], opened.Body["main"]}, []any{"bot", "about:blank", 1280.0, true})
	want(t, "what the site got", c.Act("navigate", object{"url": site.URL("/whoami")}).Text("title"), "[]")
	if id := runOf(c); id == firstRun || id != runOf(c) {
		t.Error("the idempotency key is not the new key's own")
	}
	lookups := s.AWS().Record(awsfault.Match{Service: cloud.DynamoDB, Function: "rest", Operation: "GetItem", Contains: "session#"})
	for range 5 {
		c.OK(http.MethodGet, "/flows", nil)
	}
	if n := lookups.Count(); n >= 5 {
		t.Errorf("five calls looked the session's name up %d times", n)
	}

	t.Log("the browser of a key that has expired is ended too")
	expire(t, s, "bot")
	harness.Eventually(t, "its browser to end", func() bool {
		must(t, s.Trigger("reconcile"))
		return attached(t, s, owner.Workspace) == nil
	})
}

func TestNamesakesEachHaveASessionOfTheirOwn(t *testing.T) {
	t.Parallel()
	i, site := startIssuer(t), accountSite(t)
	s := stack.Another(t, func(o *emulator.Options) { o.Settings.Values.OIDC = i.settings() })
	owner := s.Client(t)
	t.Cleanup(func() { s.Admin(t).OK(http.MethodPost, "/admin/workspaces/"+owner.Workspace+"/end-all", nil) })
	user := func(subject, name string) *harness.Client {
		return owner.With("Authorization", i.bearer(t, object{"sub": subject, "preferred_username": name}))
	}
	call := func(c *harness.Client, tool string, arguments object) (answer struct{ Session, Title string }) {
		t.Helper()
		result, err := c.MCP(nil).CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		must(t, err)
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			t.Fatal(text)
		}
		must(t, json.Unmarshal([]byte(text), &answer))
		return answer
	}
	sessionOf := func(c *harness.Client) string {
		t.Helper()
		read, err := c.MCP(nil).ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "workspace://current"})
		must(t, err)
		var current session.Context
		must(t, json.Unmarshal([]byte(read.Contents[0].Text), &current))
		return current.Session
	}
	whoami := object{"url": site.URL("/whoami")}

	first := user("u-1", "ada")
	want(t, "the first's session", call(first, "open_session", object{"url": site.URL("/as/one")}).Session, "ada")
	call(first, "save_site_data", object{})
	seen := []string{"ada"}
	for what, c := range map[string]*harness.Client{"another user": user("u-2", "ada"), "a later key": withKey(t, s, owner, "ada", nil)} {
		before, opened := sessionOf(c), call(c, "open_session", whoami)
		if opened.Title != "[]" || opened.Session != before || slices.Contains(seen, before) || !regexp.MustCompile(`^ada-\w{6}$`).MatchString(before) {
			t.Errorf("%s of that name was to get %s, and got %+v", what, before, opened)
		}
		seen = append(seen, before)
		call(c, "navigate", object{"url": site.URL("/as/other")})
		want(t, what, call(c, "end_browser", object{}).Session, before)
	}

	t.Log("a renamed user keeps the session, in a new process and a new browser too")
	s.Restart(t, func(o *emulator.Options) { o.Settings.Values.OIDC = i.settings() })
	for _, name := range []string{"lovelace", "Ada King"} {
		want(t, name, sessionOf(user("u-1", name)), "ada")
	}
	renamed := user("u-1", "lovelace")
	want(t, "the sign-in", call(renamed, "open_session", object{"url": site.URL("/whoami"), "fresh": true}).Title, "[account=one]")
	s.Restart(t, func(o *emulator.Options) { o.Settings.Values.OIDC = i.settings() })
	want(t, "afterwards", []string{sessionOf(renamed), sessionOf(user("u-1", "Ada King"))}, []string{"ada", "ada"})
	if other := sessionOf(user("u-2", "bea")); !slices.Contains(seen[1:], other) {
		t.Errorf("the second user, renamed, has %s", other)
	}

	t.Log("the server's token and a key keep their names")
	key := withKey(t, s, owner, "bot", nil)
	for name, c := range map[string]*harness.Client{"admin": owner, "bot": key} {
		if theirs := sessionOf(user("u-3", name)); !strings.HasPrefix(theirs, name+"-") || sessionOf(c) != name {
			t.Errorf("a user named %s has %s", name, theirs)
		}
	}
}

func TestLinksAndUploadsEndWithTheirKey(t *testing.T) {
	t.Parallel()
	s := stack.Another(t, func(o *emulator.Options) { o.Settings.Values.Webhooks.AllowHosts = hosts.List{"127.0.0.1"} })
	site, owner := fixture.Start(t), s.Client(t)
	c, brief := withKey(t, s, owner, "bot", nil), withKey(t, s, owner, "brief", object{"expires_at": time.Now().Add(10 * time.Minute).Format(time.RFC3339)})
	request := func(c *harness.Client, name string) (upload files.Upload) {
		c.OK(http.MethodPost, "/files/uploads", object{"filename": name}).Decode(t, &upload)
		return upload
	}
	send := func(upload files.Upload, content string) {
		harness.Fetch(t, http.MethodPut, upload.URL, nil, []byte(content))
	}
	// The links of an answer, wherever in it they stand.
	linksIn := func(what string, answer []byte) (links []string) {
		t.Helper()
		links = regexp.MustCompile(regexp.QuoteMeta(s.URL())+`/[^"]+sig=[\w-]+`).FindAllString(strings.ReplaceAll(string(answer), `\u0026`, "&"), -1)
		if len(links) == 0 {
			t.Fatalf("%s has no link: %s", what, answer)
		}
		return links
	}
	follow := func(links []string, status int) {
		t.Helper()
		for _, link := range links {
			want(t, link, harness.Fetch(t, http.MethodGet, link, nil, nil).Status, status)
		}
	}
	number := func(link, name string) int64 {
		parsed, err := url.Parse(link)
		must(t, err)
		n, err := strconv.ParseInt(parsed.Query().Get(name), 10, 64)
		must(t, err)
		return n
	}

	posted := make(chan []byte, 1)
	site.Handle("/hook", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		select {
		case posted <- body:
		default:
		}
	})
	c.OK(http.MethodPut, "/flows/shoot", object{"steps": []object{
		{"tool": "screenshot", "return": true},
		{"tool": "navigate", "args": object{"url": site.URL("/download?text=private")}}, {"tool": "wait_for_download", "return": true},
	}})
	c.OK(http.MethodPut, "/schedules/daily", object{"flow": "shoot", "when": "0 3 * * *", "webhook": site.URL("/hook")})
	scheduled := finished(t, c, c.Post("/schedules/daily/runs", nil))
	want(t, "the schedule's run", scheduled.Status, run.OK)
	harness.Eventually(t, "the webhook", func() bool { return len(posted) > 0 })
	// Its download's first link ended with the run's browser.
	ofKey := slices.DeleteFunc(linksIn("the webhook", <-posted), func(link string) bool { return strings.Contains(link, "/downloads/") })

	c.Open(object{"url": site.URL("/page/one")})
	send(request(c, "large.bin"), strings.Repeat("x", 7<<20))
	ran := c.OK(http.MethodPost, "/flows/shoot/runs", nil)
	ofKey = slices.Concat(ofKey, linksIn("a run", ran.Raw), linksIn("a print", c.Act("print", nil).Raw), linksIn("a listing", c.Get("/files").Raw))
	ofOwner := linksIn("the owner's listing", owner.Get("/files").Raw)
	follow(ofKey, http.StatusOK)
	large := harness.Read[files.Entry](c, "/files/files/large.bin").URL
	redirected, err := http.Get(large) //nolint:noctx // The last request's URL is what is wanted.
	must(t, err)
	must(t, redirected.Body.Close())
	if lasts := number(redirected.Request.URL.String(), "X-Amz-Expires"); lasts > 20 {
		t.Errorf("the redirect lasts %d s", lasts)
	}
	follow([]string{regexp.MustCompile(`&for=[^&]+`).ReplaceAllString(large, "")}, http.StatusForbidden)

	t.Log("a key that expires")
	ofBrief, inTime := linksIn("a listing", brief.Get("/files").Raw), request(brief, "in-time.txt")
	if limit := time.Now().Add(10 * time.Minute).Unix(); number(ofBrief[0], "exp") > limit || inTime.Expires > limit || number(inTime.URL, "X-Amz-Expires") > 600 {
		t.Errorf("these outlast their key: %s and %+v", ofBrief[0], inTime)
	}
	if read := brief.Get("/runs/" + ran.Text("run")); read.Status == http.StatusOK {
		if strings.Contains(string(read.Raw), s.URL()+"/downloads/") {
			t.Errorf("another key has a link to the session's download: %s", read.Raw)
		}
		ofBrief = append(ofBrief, linksIn("another's run", read.Raw)...)
	}
	follow(ofBrief, http.StatusOK)
	send(inTime, "in time")
	expire(t, s, "brief")
	follow(ofBrief, http.StatusForbidden)

	t.Log("a key that is revoked")
	early, late := request(c, "early.txt"), request(c, "late.txt")
	send(early, "early")
	s.Admin(t).OK(http.MethodDelete, "/admin/keys/bot", nil)
	withKey(t, s, owner, "bot", nil)
	send(early, "replaced")
	send(late, "late")
	follow(ofKey, http.StatusForbidden)
	follow(ofOwner, http.StatusOK)
	owner.Get("/files/files/late.txt").Want(t, http.StatusNotFound)
	for name, content := range map[string]string{"early.txt": "early", "in-time.txt": "in time"} {
		want(t, name, string(harness.Fetch(t, http.MethodGet, harness.Read[files.Entry](owner, "/files/files/"+name).URL, nil, nil).Raw), content)
	}
	want(t, "the name that the late one held", request(owner, "late.txt").Name, "late.txt")
}
