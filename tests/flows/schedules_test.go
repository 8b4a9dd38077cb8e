package flows_test

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/files"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func saveSchedule(t *testing.T, c *harness.Client, definition object) schedule.Saved {
	t.Helper()
	return decoded[schedule.Saved](t, c.OK(http.MethodPut, "/schedules/s", definition))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runsOf waits until the workspace has that many runs, and lists them newest first.
func runsOf(t *testing.T, c *harness.Client, count int) (runs []run.Summary) {
	t.Helper()
	harness.Eventually(t, "the runs", func() bool {
		runs = harness.Read[run.List](c, "/runs").Runs
		return len(runs) >= count
	})
	return runs
}

type delivery struct {
	header http.Header
	body   []byte
}

// The emulator's own clock fires the schedule, with nobody connected.
func TestAScheduledSignInDeliversItsFileToAWebhook(t *testing.T) {
	t.Parallel()
	own := stack.Another(t, func(o *emulator.Options) { allowWebhooks(o); o.StopClock = false })
	own.Function("worker").DeliverTwice()
	site, c, deliveries := fixture.Start(t), own.Client(t), make(chan delivery, 10)
	site.Handle("POST /hook", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if deliveries <- (delivery{r.Header, body}); site.Hits("/hook") == 1 {
			w.WriteHeader(http.StatusBadGateway)
		}
	})
	own.SetSecret(t, "shop", map[string]string{"password": fixture.Password}, site.URL(""))
	c.OK(http.MethodPut, "/flows/report", object{"parameters": object{"properties": object{"day": object{}}}, "steps": []object{
		visit(site.URL("/signin")), step("write", object{"selector": css("[name=user]"), "text": "ada"}),
		step("write", object{"selector": css("[name=password]"), "secret": object{"name": "shop", "key": "password"}, "submit": true}),
		visit(site.URL("/download?text=${day}")), step("wait_for_download", nil),
	}})
	events := own.AWS().Record(awsfault.Match{Service: cloud.Events})
	zone, err := time.LoadLocation("Pacific/Kiritimati")
	must(t, err)
	var at time.Time
	var answer harness.Response
	// A save that is so slow that its time has passed is refused, and is made again with more.
	for lead := 3 * time.Second; answer.Raw == nil || strings.Contains(answer.Text("error"), "no time in the future") && lead < time.Minute; lead *= 2 {
		at = time.Now().Add(lead).Truncate(time.Second).In(zone)
		answer = c.Do(http.MethodPut, "/schedules/s", object{
			"flow": "report", "params": object{"day": "${run.date-1d}"}, "when": at.Format("at(2006-01-02T15:04:05)"), "timezone": zone.String(),
			"webhook": site.URL("/hook?key=hush"), "browser": "firefox",
		})
	}
	saved := decoded[schedule.Saved](t, answer.Want(t, http.StatusOK))

	harness.Eventually(t, "the refused POST and its repeat", func() bool { return len(deliveries) == 2 })
	refused, taken := <-deliveries, <-deliveries
	verifier, err := standard.NewWebhook(saved.WebhookSecret)
	must(t, err)
	must(t, verifier.Verify(taken.body, taken.header))
	var posted struct{ Report run.Report }
	must(t, json.Unmarshal(taken.body, &posted))
	report := wantStatus(t, posted.Report, run.OK)
	want(t, "the ids", []string{refused.header.Get("Webhook-Id"), taken.header.Get("Webhook-Id")}, []string{report.Run, report.Run})
	want(t, "the firing", []any{report.Trigger, report.Schedule, report.ScheduledFor.Unix()}, []any{"schedule", "s", at.Unix()})
	want(t, "the file", fetch(t, report.Files[0].URL), at.AddDate(0, 0, -1).Format(time.DateOnly))
	want(t, "the sign-ins", site.SignedIn(), []string{"ada"})

	var read schedule.Schedule
	harness.Eventually(t, "the delivery's record", func() bool {
		read = harness.Read[schedule.Schedule](c, "/schedules/s")
		return read.LastRun.Webhook != nil && read.LastRun.Webhook.Status == "delivered"
	})
	want(t, "afterwards", []int{len(read.Next), len(runsOf(t, c, 1)), len(deliveries), events.Count()}, []int{0, 1, 0, 1})
	if event := cloud.EventsOf(events.Calls()[0])[0]; !strings.Contains(event.Detail, `"status":"ok"`) || !strings.Contains(event.Detail, report.Run) {
		t.Errorf("the event is %+v", event)
	}
	own.WantNowhere(t, "horse+battery")
	want(t, "the webhook's query is logged", strings.Contains(own.Log.String(), "hush"), false)
}

func TestOneFiringIsOneRunAndLateOnesAreSkipped(t *testing.T) {
	t.Parallel()
	site, c, timers := fixture.Start(t), stack.Client(t), stack.AWS().Schedules()
	save(c, "gated", visit(site.Page(buttons)), click("#a"), gate())
	saveSchedule(t, c, object{"flow": "gated", "when": "0 * * * *"})
	now := time.Now().Truncate(time.Second)
	for range 3 {
		must(t, timers.Deliver(c.Workspace, now))
	}
	first := runsOf(t, c, 1)[0]
	reach(t, c, first.Run, 3)

	must(t, timers.Deliver(c.Workspace, now.Add(time.Second)))
	if overlap := runsOf(t, c, 2)[0]; overlap.Status != run.Skipped || !strings.Contains(overlap.Error, "still going") {
		t.Errorf("a firing during the last one gave %+v", overlap)
	}
	site.Handle("/open", nothing)
	wantStatus(t, ended(c, first.Run), run.OK)

	must(t, timers.Wake(c.Workspace, now.Add(-5*time.Hour), now.Add(-3*time.Hour)))
	for _, missed := range runsOf(t, c, 4)[:2] {
		if missed.Status != run.Skipped || !strings.Contains(missed.Error, "missed") {
			t.Errorf("a firing during a sleep gave %+v", missed)
		}
	}
	want(t, "runs and clicks", []int{len(runsOf(t, c, 4)), len(site.Events())}, []int{4, 1})

	want(t, "the deleted flow's schedules", c.OK(http.MethodDelete, "/flows/gated", object{"break_schedules": true}).Body["schedules"], any([]any{"s"}))
	gone := decoded[run.Summary](t, c.OK(http.MethodPost, "/schedules/s/runs", nil))
	want(t, "a firing with no flow", []any{gone.Status, strings.Contains(gone.Error, "gated")}, []any{run.Failed, true})
}

func TestASchedulesSiteData(t *testing.T) {
	t.Parallel()
	site, c := fixture.Start(t), stack.Client(t)
	page := site.Page(`<script>report(localStorage.visits ?? "clean"); localStorage.visits = Number(localStorage.visits ?? 0) + 1</script>`)
	save(c, "count", visit(page), step("save_site_data", nil))
	fire := func() {
		t.Helper()
		wantStatus(t, ended(c, c.OK(http.MethodPost, "/schedules/s/runs", nil).Text("run")), run.OK)
	}
	other := fixture.Start(t).URL("/page/sso")
	c.Open(object{"url": other})
	c.Act("script", object{"script": "localStorage.token = 'sso'"})
	wantStatus(t, start(t, c, "count", nil), run.OK)
	c.OK(http.MethodDelete, "/browser", nil)

	saveSchedule(t, c, object{"flow": "count", "when": "rate(1 day)", "site_data": true})
	fire()
	// A second save must not bring the saver's older snapshot back.
	saveSchedule(t, c, object{"flow": "count", "when": "rate(2 days)", "site_data": true})
	save(c, "count", visit(page), step("assert", object{"url": other, "script": "return localStorage.token === 'sso'", "wait_timeout": 0}))
	fire()
	save(c, "count", visit(page))
	saveSchedule(t, c, object{"flow": "count", "when": "rate(1 day)"})
	fire()
	want(t, "what each visit found", site.Events(), []string{"clean", "1", "2", "clean"})
}

func TestAFiringWaitsForTheGrid(t *testing.T) {
	t.Parallel()
	proxy, err := harness.StartProxy(stack.Grid.URL())
	must(t, err)
	t.Cleanup(proxy.Close)
	own, site := stack.Another(t, func(o *emulator.Options) { o.Settings.Values.Grid.URL = proxy.URL() }), fixture.Start(t)
	c, up := own.Client(t), proxy.Down()
	save(c, "f", visit(site.URL("/page/once")))
	saveSchedule(t, c, object{"flow": "f", "when": "rate(1 day)"})

	// The bucket fails the first try too, through all of the SDK's attempts.
	own.AWS().Inject(awsfault.Fault{Match: awsfault.Match{Function: "worker", Operation: "PutObject"}, Effect: awsfault.Fail, Times: 4})
	must(t, own.AWS().Schedules().Deliver(c.Workspace, time.Now()))
	id := runsOf(t, c, 1)[0].Run
	harness.Eventually(t, "the first try to fail", func() bool { return harness.Read[run.Report](c, "/runs/"+id).Error != "" })
	wantStatus(t, harness.Read[run.Report](c, "/runs/"+id), run.Queued)
	up()
	wantStatus(t, ended(c, id), run.OK)
	want(t, "visits", site.Hits("/page/once"), 1)
}

func TestABadScheduleIsRefusedOnSave(t *testing.T) {
	t.Parallel()
	c := stack.Client(t)
	saveYAML(c, "/flows/f", "parameters: {properties: {day: {}}}\n"+blank).Want(t, http.StatusOK)
	for part, change := range map[string]object{
		"argument when": {"when": "61 8 * * *"}, "no time in the future": {"when": "at(2001-01-01T00:00:00)"},
		"argument timezone": {"timezone": "Mars/Olympus"}, `"night"`: {"params": object{"night": 1}}, "run.date": {"params": object{"day": "${run.dat}"}},
		"flow://flows": {"flow": "none"}, "webhooks.allow_hosts": {"webhook": "https://hooks.example.com/x"}, "save_site_data": {"site_data": true},
	} {
		definition := object{"flow": "f", "when": "0 8 * * MON-FRI"}
		maps.Copy(definition, change)
		c.Do(http.MethodPut, "/schedules/s", definition).Refused(t, http.StatusBadRequest, part)
	}
	want(t, "listed, and timers", []int{harness.Read[schedule.Listing](c, "/schedules").Count, len(stack.AWS().Schedules().Expressions(c.Workspace))}, []int{0, 0})

	saved := saveSchedule(t, c, object{"flow": "f", "when": "0 8 * * MON-FRI", "timezone": "Europe/Berlin"})
	want(t, "the timer", slices.Collect(maps.Values(stack.AWS().Schedules().Expressions(c.Workspace))), []string{"cron(0 8 ? * MON-FRI *)"})
	for _, next := range saved.Next {
		want(t, "a next time", []any{next.Hour(), next.Weekday() >= time.Monday && next.Weekday() <= time.Friday}, []any{8, true})
	}
	read := c.OK(http.MethodGet, "/schedules/s", nil).Body
	read["enabled"] = false
	want(t, "next times, paused and before", []int{len(saveSchedule(t, c, read).Next), len(saved.Next)}, []int{0, 3})
	want(t, "timers when paused", len(stack.AWS().Schedules().Expressions(c.Workspace)), 0)
}

// Whatever becomes of a Scheduler call or a write, the schedule fires exactly if it is listed.
func TestAFailedCallLeavesTheListAndTheTimersInStep(t *testing.T) {
	t.Parallel()
	own := stack.Another(t, nil)
	timers := own.AWS().Schedules()
	refuse := awsfault.Fault{Effect: awsfault.Fail, Status: http.StatusForbidden, Code: "AccessDeniedException"}
	for _, match := range []awsfault.Match{{Operation: "CreateSchedule"}, {Operation: "DeleteSchedule"}, {Operation: "UpdateItem", Contains: "schedule#"}} {
		for _, fault := range []awsfault.Fault{refuse, {Effect: awsfault.DropAnswer, Times: 1}} {
			for _, change := range []string{"create", "replace", "delete"} {
				c := own.Client(t)
				saveYAML(c, "/flows/f", blank).Want(t, http.StatusOK)
				if change != "create" {
					saveSchedule(t, c, object{"flow": "f", "when": "0 8 * * *"})
				}
				fault.Match = match
				fault.Function = "rest"
				broken := own.AWS().Inject(fault)
				if change == "delete" {
					c.Do(http.MethodDelete, "/schedules/s", nil)
				} else {
					c.Do(http.MethodPut, "/schedules/s", object{"flow": "f", "when": "0 9 * * *"})
				}
				broken.Off()

				// A firing from yesterday is recorded as skipped, and needs no browser.
				var wanted, fired []int
				for _, listed := range harness.Read[schedule.Listing](c, "/schedules").Schedules {
					wanted = append(wanted, listed.Next[0].Hour())
				}
				asked := own.AWS().Record(awsfault.Match{Function: "worker", Operation: "GetItem", Contains: c.Workspace})
				deliveries, end := len(timers.Expressions(c.Workspace)), time.Now().Add(-time.Hour)
				must(t, timers.Wake(c.Workspace, end.Add(-24*time.Hour), end))
				harness.Eventually(t, "the firings", func() bool { return asked.Count() >= deliveries && len(own.Function("worker").BusyPIDs()) == 0 })
				asked.Off()
				for _, summary := range runsOf(t, c, len(wanted)) {
					fired = append(fired, summary.ScheduledFor.Hour())
				}
				want(t, "the hours that fired after a "+change+" with a failed "+match.Operation, fired, wanted)
			}
		}
	}
}

func TestRunningAgainKeepsADeletedSchedulesBrowser(t *testing.T) {
	t.Parallel()
	site, c := fixture.Start(t), stack.Client(t)
	c.OK(http.MethodPut, "/flows/f", object{"steps": []object{visit(site.Page(`<script>report(outerWidth)</script>`))}})
	saveSchedule(t, c, object{"flow": "f", "when": "rate(1 day)", "width": 777})
	first := c.Post("/schedules/s/runs", nil).Text("run")
	wantStatus(t, ended(c, first), run.OK)
	c.OK(http.MethodDelete, "/schedules/s", nil)
	wantStatus(t, ended(c, stack.Admin(t).Post("/admin/workspaces/"+c.Workspace+"/runs/"+first+"/again", nil).Text("run")), run.OK)
	want(t, "the widths", site.Events(), []string{"777", "777"})
}

func TestAScheduleKeepsItsDownloadsOnce(t *testing.T) {
	t.Parallel()
	site, c := fixture.Start(t), stack.Client(t)
	missing := step("interact", object{"action": "click", "selector": css("#none"), "wait_timeout": 0})
	download := []object{visit(site.URL("/page/start")), visit(site.URL("/download?text=total")), step("wait_for_download", nil)}
	save(c, "fetch", download...)
	c.OK(http.MethodPut, "/schedules/monthly", object{"flow": "fetch", "when": "0 8 1 * *", "keep_files": true})
	for _, status := range []run.Status{run.Failed, run.OK} {
		if save(c, "fetch", download...); status == run.Failed {
			save(c, "fetch", append(download, missing)...)
		}
		wantStatus(t, ended(c, c.OK(http.MethodPost, "/schedules/monthly/runs", nil).Text("run")), status)
		kept := harness.Read[files.Listing](c, "/files").Files
		if len(kept) != 1 || fetch(t, kept[0].URL) != "total" {
			t.Errorf("after a run that was %s, Files has %+v", status, kept)
		}
	}
}
