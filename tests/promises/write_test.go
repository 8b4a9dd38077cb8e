package promises_test

import (
	"archive/zip"
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"selenium-flow/local/emulator"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/files"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/shared/web/hosts"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/models"
)

var write = flag.String("write", "", "first write testdata/NAME.zip, a data folder of this version's")

const (
	workspace = "shop"
	// flowSource has a comment and a layout that only the stored text keeps.
	flowSource = "# Every morning.\ndescription: Fetch the report\nparameters:\n  properties:\n    site: {type: string}\nsteps:\n" +
		"  - tool: fill_form\n    args:\n      url: ${site}/signin\n      submit: true\n      fields:\n" +
		"        - {selector: {label: User}, value: ada}\n        - {selector: {label: Password}, secret: {name: shop, key: password}}\n" +
		"  - {tool: navigate, args: {url: '${site}/download?text=total'}}\n  - {tool: wait_for_download}\n"
)

// longLived keeps what is written for as long as the settings can.
func longLived(dir string) func(*emulator.Options) {
	return func(o *emulator.Options) {
		const year = 365 * 24 * time.Hour
		v := &o.Settings.Values
		o.DataDir, v.Recording.Enabled, v.Webhooks.AllowHosts = dir, true, hosts.List{"127.0.0.1"}
		v.Files.RetentionDays, v.Workspace.TTL, v.Session.SubTTL = 3650, 10*year, year
		v.Assistant.Models = []settings.Model{{Name: "model", Provider: settings.OpenAI, Model: "model", URL: "http://127.0.0.1:1", Context: 128_000}}
	}
}

// fill uses each feature that stores something, and gives the routes that read it back.
func fill(t *testing.T, s *harness.Stack, into *manifest) (routes []string) {
	site, c, operator := fixture.Start(t), s.ClientFor(t, workspace), s.Admin(t)
	site.Handle("POST /hook", func(http.ResponseWriter, *http.Request) {})
	s.SetSecret(t, "shop", map[string]string{"password": fixture.Password}, site.URL(""))
	operator.OK(http.MethodPut, "/admin/settings/session.width", object{"value": "640"})
	operator.OK(http.MethodPut, "/admin/settings/session.height", object{"value": "480"})
	operator.OK(http.MethodPut, "/admin/workspaces/shop/config", object{"text": "# Only these.\nflows:\n  global: [daily]\n"})
	into.Key = s.Key(t, object{"name": "agent", "workspaces": "sh*", "secrets": []string{"shop"}})
	c.With("Content-Type", "application/yaml").OK(http.MethodPut, "/flows/report", flowSource)
	operator.OK(http.MethodPut, "/admin/workspaces/global/flows/blank", object{"yaml": "tags: [daily]\nsteps:\n  - {tool: navigate, args: {url: 'about:blank'}}\n"})

	keyed := c.With("Authorization", into.Key)
	c.Open(object{"capture": true, "record": true})
	keyed.Open(nil)
	for i, each := range []*harness.Client{keyed, c} {
		each.OK(http.MethodPost, "/flows/report/runs", object{"params": object{"site": site.URL("")}, "idempotency_key": []string{"first", "second"}[i]})
		each.Act("script", object{"url": site.URL("/account"), "script": `document.cookie = "kept=yes"; localStorage.theme = "dark"; console.error("noted")`})
		each.Act("save-site-data", nil)
		each.Act("screenshot", nil)
	}
	c.OK(http.MethodPut, "/profiles/shop", object{"cookies": []object{{"name": "signed", "value": "in", "domain": "127.0.0.1", "path": "/", "expires": -1}}})
	c.Act("print", object{"format": "html"})
	// Enough for the journal to leave the session's item.
	for range 25 {
		c.Act("extract", object{"selector": object{"css": "#greeting"}})
	}
	c.OK(http.MethodPut, "/flows/loop", object{"from_journal": object{}})
	c.OK(http.MethodPut, "/flows/loop", object{"steps": []object{{"for_each": []int{1, 2}, "steps": []object{{"flow": "blank"}}}}, "outputs": object{"done": true}})
	c.OK(http.MethodPost, "/flows/loop/runs", nil)
	c.Act("navigate", object{"url": site.URL("/account")})
	c.OK(http.MethodPost, "/files/keep", object{"uri": "session://downloads/report.csv"})
	harness.Fetch(t, http.MethodPut, c.OK(http.MethodPost, "/files/uploads", object{"filename": "naïve note.txt"}).Text("url"), nil, []byte("uploaded")).Want(t, http.StatusOK)
	c.OK(http.MethodGet, "/files", nil)
	c.OK(http.MethodPut, "/schedules/daily", object{
		"flow": "report", "params": object{"site": site.URL("")}, "when": "cron(0 8 ? * MON-FRI *)", "timezone": "Europe/Oslo", "webhook": site.URL("/hook"), "site_data": true,
	})
	c.OK(http.MethodPost, "/schedules/daily/runs", nil)
	harness.Eventually(t, "the delivery", func() bool {
		last := harness.Read[schedule.Schedule](c, "/schedules/daily").LastRun
		return last != nil && last.Webhook != nil && last.Webhook.Status == "delivered"
	})
	c.Post("/flows/report/runs", object{"params": object{"site": "http://127.0.0.1:1"}, "own_browser": true})
	c.OK(http.MethodPost, "/browser", object{"session": "second", "url": site.URL("/page/second")})
	operator.OK(http.MethodPost, "/admin/workspaces/shop/end-all", nil)
	harness.Eventually(t, "the video", func() bool { return len(harness.Read[files.Listing](c, "/files/recordings").Files) > 0 })

	c.OK(http.MethodPut, "/notes/shop/reports", object{"text": "They are under *Account*.", "sites": []string{"shop.example.com"}})
	operator.OK(http.MethodPut, "/admin/skills/books", object{"description": "How we keep the books.", "text": "By month."})
	// A chat that has a draft, and awaits an answer.
	chat := "/admin/workspaces/shop/chats/" + operator.OK(http.MethodPost, "/admin/workspaces/shop/chats", object{"secrets": []string{"shop"}}).Text("chat")
	operator.OK(http.MethodPost, chat+"/messages", object{"text": "Tidy up."})
	harness.Eventually(t, "the chat's question", func() bool { return operator.Get(chat).Text("status") == "asking" })
	harness.Eventually(t, "its run to be followed up", func() bool {
		return !slices.ContainsFunc(s.Items(t), func(item map[string]any) bool { return item["open"] == true })
	})

	// An upload that nothing has listed yet.
	other := s.ClientFor(t, "other")
	harness.Fetch(t, http.MethodPut, other.OK(http.MethodPost, "/files/uploads", object{"filename": "late.txt"}).Text("url"), nil, []byte("late")).Want(t, http.StatusOK)

	routes = []string{
		"/browser", "/browser?session=second", "/browser/console?pages=3", "/browser/network?pages=3", "/files", "/files/screenshots", "/files/recordings",
		"/site-data", "/site-data/127.0.0.1", "/secrets", "/profiles", "/flows", "/flows/report", "/flows/blank", "/flows/loop?revisions=true", "/browser/journal", "/runs", "/schedules", "/schedules/daily",
		"/notes/shop/reports", "/admin/skills/books", "/admin/workspaces/shop/chats", chat, chat + "/drafts",
		"/admin/secrets", "/admin/keys", "/admin/audit", "/admin/schedules", "/admin/runs", "/admin/workspace-names",
		"/admin/workspaces/shop/config", "/admin/workspaces/shop/history", "/admin/workspaces/shop/members", "/admin/workspaces/shop/flows/report",
	}
	for _, listed := range harness.Read[run.List](c, "/runs").Runs {
		routes = append(routes, "/runs/"+listed.Run)
	}
	return routes
}

// postpone moves each stored time that is still to come on by a century, so that nothing in the folder expires.
func postpone(t *testing.T, s *harness.Stack) {
	later := func(digits string) string {
		at, _ := strconv.ParseInt(digits, 10, 64)
		perSecond := map[int]int64{10: 1, 13: 1000}[len(digits)]
		if perSecond == 0 || at/perSecond <= time.Now().Unix() || at/perSecond >= store.Forever.Unix() {
			return digits
		}
		return strconv.FormatInt(at+100*365*24*3600*perSecond, 10)
	}
	inJSON := regexp.MustCompile(`":\d{13}\b`)
	var move func(types.AttributeValue)
	move = func(value types.AttributeValue) {
		switch value := value.(type) {
		case *types.AttributeValueMemberN:
			value.Value = later(value.Value)
		case *types.AttributeValueMemberS:
			value.Value = inJSON.ReplaceAllStringFunc(value.Value, func(found string) string { return `":` + later(found[2:]) })
		case *types.AttributeValueMemberM:
			for _, member := range value.Value {
				move(member)
			}
		}
	}
	for pages := dynamodb.NewScanPaginator(s.DB, &dynamodb.ScanInput{TableName: &s.Table, ConsistentRead: new(true)}); pages.HasMorePages(); {
		page, err := pages.NextPage(t.Context())
		must(t, err)
		for _, item := range page.Items {
			move(&types.AttributeValueMemberM{Value: item})
			_, err = s.DB.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: &s.Table, Item: item})
			must(t, err)
		}
	}
}

// writeFolder stores a new data folder, with what its server answered.
func writeFolder(t *testing.T, name string) {
	dir, m := t.TempDir(), manifest{Answers: map[string]any{}}
	written := t.Run("write", func(t *testing.T) {
		model := models.Start()
		defer model.Close()
		model.On("", models.Use("save_flow", object{"name": "drafted", "steps": []object{{"tool": "read_page"}}}), models.Use("delete_flow", object{"name": "report"}))
		s := stack.Another(t, func(o *emulator.Options) {
			longLived(dir)(o)
			o.Settings.Values.Assistant.Models[0].URL = model.Model(settings.OpenAI).URL
		})
		routes := fill(t, s, &m)
		postpone(t, s)
		for _, route := range routes {
			m.Answers[route] = stored(t, s, route)
		}
	})
	if !written {
		t.FailNow()
	}
	text, err := json.MarshalIndent(m, "", " ")
	must(t, err)
	must(t, os.WriteFile(filepath.Join("testdata", name+".json"), append(text, '\n'), 0o644))
	file, err := os.Create(filepath.Join("testdata", name+".zip"))
	must(t, err)
	archive := zip.NewWriter(file)
	must(t, archive.AddFS(os.DirFS(dir)))
	must(t, archive.Close())
	must(t, file.Close())
}
