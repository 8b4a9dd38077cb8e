package assistant_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/models"
)

func note(name string) models.Reply { return use("save_note", object{"name": name, "text": "Seen."}) }

func TestTroubleEndsInARetryOrAMessage(t *testing.T) {
	t.Parallel()
	for _, provider := range models.Providers {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			o := newOperator(t)
			cut, long := note("cut"), note("long")
			cut.Trouble, long.Truncated = models.Cut, true
			c := o.chat(object{"model": provider}, models.Reply{Trouble: models.RateLimit}, cut, note("whole"),
				models.Reply{Calls: []models.Call{{ID: "twice", Tool: "save_note", Arguments: `{"name": "half`}, {ID: "twice", Tool: "no such tool!", Arguments: "{}"}}}, long,
				models.Reply{Trouble: models.TooLong}, say("A note was saved."), say("All done."))
			transcript := c.send("Take a note.")
			wantEnd(t, transcript, chat.Assistant, "All done.")
			wantCalls(t, transcript, "done: whole", "failed: not valid JSON", "failed: You have no tool", "failed: limit of length")
			if request := c.Last(); !strings.Contains(request.Messages[0].Text, "A note was saved.") || !strings.Contains(request.Messages[0].Text, "Take a note.") {
				t.Errorf("after the summary the model read: %+v", request.Messages)
			}
			want(t, "the notes", strings.Count(string(o.agent.Get("/notes").Raw), `"uri"`), 1)
			if report := o.run(transcript.Run); report.Status != run.OK || report.StepsRun != 5 || report.Assistant.Attempts != 3 || report.Assistant.Tokens < 10_000 {
				t.Errorf("the turn's run is %+v, %+v", report.Summary, report.Assistant)
			}

			c.Then(models.Reply{Trouble: models.BadKey})
			wantEnd(t, c.send("Again."), chat.Notice, "refused the credentials")
			c.Otherwise(func(models.Request) models.Reply { return use("read_resource", object{"uri": "flow://flows"}) })
			transcript = c.send("Go on.")
			wantEnd(t, transcript, chat.Notice, "round in circles")
			want(t, "the looping turn", o.run(transcript.Run).Status, run.Failed)
		})
	}
}

func TestReasoningGoesBackOnlyAfterTheRequestThatItAnswered(t *testing.T) {
	t.Parallel()
	thoughtful := note("a")
	thoughtful.Signature = "c2ln"
	c := newOperator(t).chat(nil, thoughtful, say("Saved."), say("Yes."))
	c.send("Take a note.")
	want(t, "the reasoning", c.Last().Messages[1].Signatures, []string{"c2ln"})
	stack.SetSecret(t, "added", map[string]string{"password": "pw-added-later"}, server.URL)
	c.OK(http.MethodPut, c.at, object{"secrets": []string{"added"}})
	c.send("Is it saved?")
	want(t, "the reasoning under other instructions", c.Last().Messages[1].Signatures, nil)
}

func TestALongThreadIsCompacted(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	for i := range 8 {
		o.agent.OK(http.MethodPut, "/notes/n"+strconv.Itoa(i), object{"text": strings.Repeat("word ", 1500)})
	}
	c, read := o.chat(object{"model": small}), 0
	c.Otherwise(func(r models.Request) models.Reply {
		switch {
		case len(r.Raw)/4 > 16_000:
			t.Errorf("a request has %d bytes", len(r.Raw))
		case r.Tools == nil:
			return say("So far I have read notes.")
		case read < 8:
			read++
			return use("read_resource", object{"uri": "note://notes/n" + strconv.Itoa(read-1)})
		}
		return say("I have read them.")
	})
	transcript := c.send("Read the notes.")
	wantEnd(t, transcript, chat.Assistant, "I have read them.")
	wantCalls(t, transcript, slices.Repeat([]string{"done: word"}, 8)...)
	if summaries := len(c.Requests()) - 9; summaries < 1 || summaries > 3 || transcript.Used == 0 || transcript.Used > transcript.Context {
		t.Errorf("there were %d summaries, and the meter reads %d of %d", summaries, transcript.Used, transcript.Context)
	}
}

func TestAModelsKeyGoesOnlyToItsOrigin(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	const key = "k3y-0f-the-m0del"
	stack.SetSecret(t, keyed, map[string]string{"api_key": key}, server.URL)
	stack.SetSecret(t, misplaced, map[string]string{"api_key": "another-" + key}, "https://models.example.com")
	c := o.chat(object{"model": keyed}, say("Your key is "+key), models.Reply{Trouble: models.Refused})
	wantEnd(t, c.send("Hello."), chat.Assistant, "Your key is [secret:keyed/api_key]")
	want(t, "the credential", c.Last().Credential, key)
	wantEnd(t, c.send("Again."), chat.Notice, "refused the request")
	o.Do(http.MethodPut, c.at, object{"secrets": []string{keyed}}).Refused(t, http.StatusBadRequest, "a model's key")
	o.agent.Open(object{"url": server.URL})
	o.agent.Post("/browser/write", object{"selector": object{"css": "body"}, "secret": object{"name": keyed, "key": "api_key"}}).Refused(t, http.StatusForbidden, "a model's key")
	o.OK(http.MethodPut, c.at, object{"model": misplaced})
	wantEnd(t, c.send("Once more."), chat.Notice, "was not sent")
	o.OK(http.MethodPut, c.at, object{"model": "role"})
	wantEnd(t, c.send("And now?"), chat.Notice, "not on AWS")
	want(t, "requests", len(c.Requests()), 2)
	stack.WantNowhere(t, key)
}

func TestThreadsAndTheirMessages(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	c := o.chat(nil, models.Reply{Text: "I am **thinking**", Hold: make(chan struct{})}, note("a"), say("Saved."))
	c.start("Find the Invoices.")
	c.until("a part of the reply", func(e chat.Shown) bool { return e.State == chat.Writing && e.Text == "I am **thinking**" })
	o.Post(c.at+"/messages", object{"text": "Too soon."}).Want(t, http.StatusConflict)
	o.OK(http.MethodPost, c.at+"/stop", nil)
	transcript := c.settled()
	wantEnd(t, transcript, chat.Notice, "Stopped")
	want(t, "the stopped run", o.run(transcript.Run).Status, run.Cancelled)

	message := c.at + "/messages/" + strconv.Itoa(last(c.send("Take a note.")).N)
	o.OK(http.MethodPut, message+"/rating", object{"rating": "bad"})
	want(t, "the rating", last(c.settled()).Rating, "bad")
	better := note("b")
	better.Text = "The note is saved."
	c.Then(better, models.Reply{Trouble: models.BadKey})
	o.OK(http.MethodPost, message+"/again", nil)
	wantEnd(t, c.settled(), chat.Assistant, "The note is saved.")
	o.OK(http.MethodPost, message+"/again", nil)
	transcript = c.settled()
	wantCalls(t, transcript, "done: ")
	want(t, "the message after a failed rewrite", transcript.Entries[len(transcript.Entries)-2].Text, "The note is saved.")

	for range 2 {
		o.With("Idempotency-Key", "once").OK(http.MethodPost, c.at+"/messages", object{"text": "Only once."})
		transcript = c.settled()
	}
	want(t, "messages sent twice with one key", strings.Count(fmt.Sprint(transcript.Entries), "Only once."), 1)

	o.chat(nil)
	o.OK(http.MethodPut, c.at, object{"title": "Books", "archived": true})
	for query, wanted := range map[string]int{"": 1, "?archived=true": 1, "?search=INVOICES+books": 1, "?search=nothing": 0} {
		want(t, "chats for "+query, len(harness.Read[chat.Listing](o.Client, o.path+"/chats"+query).Chats), wanted)
	}
	o.Post(c.at+"/messages", object{"text": " "}).Want(t, http.StatusBadRequest)
	o.Post(c.at+"/messages", object{"text": strings.Repeat("x", 32_001)}).Refused(t, http.StatusBadRequest, "32000")
	newOperator(t).Get(strings.Replace(c.at, o.path, o.path+"x", 1)).Want(t, http.StatusNotFound)
	o.OK(http.MethodDelete, c.at, nil)
	for _, item := range stack.Items(t) {
		if key := fmt.Sprint(item["pk"], item["sk"]); strings.Contains(key, transcript.ID) {
			t.Errorf("%s is left of the chat", key)
		}
	}
}

func TestATaskFailsRatherThanAsk(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.agent.OK(http.MethodPut, "/flows/kept", object{"steps": []object{{"tool": "read_page"}}})
	for says, reply := range map[string]models.Reply{
		"nobody to ask": use("delete_flow", object{"name": "kept"}), "was not given": signIn("tracker"), "is incomplete": {Text: "So", Truncated: true}, "gave up: No way.": use("give_up", object{"reason": "No way."}),
	} {
		mark := rand.Text()
		server.On(mark, reply, say("All is well."))
		if report := o.ended(o.OK(http.MethodPost, o.path+"/tasks", object{"prompt": mark}).Text("run")); report.Status != run.Failed || !strings.Contains(report.Error, says) {
			t.Errorf("want a failure that says %q: %+v", says, report.Summary)
		}
	}
	o.agent.Get("/flows/kept").Want(t, http.StatusOK)

	mark := rand.Text()
	server.On(mark, note("daily"), models.Reply{Text: "Nothing is new.", Tokens: 50_000})
	o.OK(http.MethodPut, o.path+"/tasks/daily", object{"prompt": "Look for news. " + mark, "when": "0 8 * * *"})
	o.OK(http.MethodPut, o.path+"/schedules/daily/paused", nil)
	o.OK(http.MethodDelete, o.path+"/schedules/daily/paused", nil)
	o.agent.Do(http.MethodPut, "/schedules/mine", object{"flow": "kept", "when": "0 8 * * *", "task": object{"prompt": "Mine."}}).Want(t, http.StatusBadRequest)
	report := o.ended(o.OK(http.MethodPost, o.path+"/schedules/daily/runs", nil).Text("run"))
	want(t, "the scheduled task", []string{string(report.Status), string(report.Outputs), report.Schedule}, []string{"ok", `{"answer":"Nothing is new."}`, "daily"})
	wantCalls(t, harness.Read[chat.Transcript](o.Client, o.path+"/chats/"+report.Assistant.Chat), "done: daily")
	want(t, "chats listed", len(harness.Read[chat.Listing](o.Client, o.path+"/chats").Chats), 0)
	harness.Eventually(t, "the overview to count its tokens", func() bool {
		hours := harness.Read[admin.Activity](o.Client, "/admin/activity").Hours
		return hours[22].Tokens+hours[23].Tokens >= report.Assistant.Tokens
	})
}

// It changes every workspace's agents, and kills the function, so nothing runs beside it.
func TestATurnKeepsToItsBudgetsAndOutlivesItsProcess(t *testing.T) {
	site, o := fixture.Start(t), newOperator(t)
	usual := harness.Read[admin.Assistant](o.Client, "/admin/assistant")
	save := func(change func(*admin.Assistant)) harness.Response {
		a := harness.Read[admin.Assistant](o.Client, "/admin/assistant")
		a.Budgets = usual.Budgets
		change(&a)
		return o.Do(http.MethodPut, "/admin/assistant", object{"agents": a.Agents, "budgets": a.Budgets, "revision": a.Revision})
	}
	defer save(func(a *admin.Assistant) { a.Team = usual.Team })
	save(func(a *admin.Assistant) { a.Agents[1].Tools = []string{"interact"} }).Refused(t, http.StatusBadRequest, "explorer cannot have")
	save(func(a *admin.Assistant) {
		a.Budgets.Steps, a.Agents[1].Name, a.Agents[1].Instructions, a.Agents[1].Model, a.Agents[1].Tools = 3, "Scout", "Be curious.", "bedrock", []string{"read_resource"}
	}).Want(t, http.StatusOK)
	o.OK(http.MethodPut, "/admin/skills/books", object{"description": "How we keep the books.", "text": "By month."})
	c := o.chat(nil, delegate("explorer"), use("read_resource", object{"uri": "skill://operator/books/SKILL.md"}), say("Found."))
	transcript := c.send("Explore.")
	wantEnd(t, transcript, chat.Notice, "budget of 3 steps")
	wantCalls(t, transcript, "done: Found.", "done: By month.")
	if r := c.Last(); r.Provider != "bedrock" || !slices.Equal(r.Tools, []string{"read_resource"}) || !strings.Contains(r.System, "Scout") || !strings.Contains(r.System, "Be curious.") || !strings.Contains(r.System, "How we keep") {
		t.Errorf("the explorer's request: %+v", r)
	}
	save(func(a *admin.Assistant) { a.Budgets.Tokens = 20_000 }).Want(t, http.StatusOK)
	dear := note("dear")
	dear.Tokens = 19_000
	c.Then(dear)
	wantEnd(t, c.send("Go on."), chat.Notice, "budget of 20000 tokens")
	save(func(a *admin.Assistant) { a.Budgets.Seconds = 2 }).Want(t, http.StatusOK)
	c.Then(models.Reply{Hold: make(chan struct{})})
	wantEnd(t, c.send("Go on."), chat.Notice, "budget of 2 seconds")
	save(func(*admin.Assistant) {}).Want(t, http.StatusOK)

	// A turn that is longer than the function's life is handed on, and that is no attempt.
	restore, slow := stack.Function(topology.Assistant).SetTimeout(10*time.Second), make(chan struct{})
	first := note("first")
	first.Hold = slow
	c = o.chat(nil, first, say("Noted."))
	c.start("Take your time.")
	harness.Eventually(t, "the request", func() bool { return len(c.Requests()) == 1 })
	restore()
	invocations := stack.AWS().Record(awsfault.Match{Service: cloud.Lambda})
	time.Sleep(5 * time.Second)
	close(slow)
	transcript = c.settled()
	wantCalls(t, transcript, "done: first")
	want(t, "attempts", o.run(transcript.Run).Assistant.Attempts, 1)
	if !slices.ContainsFunc(invocations.Calls(), func(call cloud.Call) bool { name, _ := cloud.Invoked(call.Path); return name == topology.Assistant }) {
		t.Error("the turn was not handed on")
	}

	paid := make(chan struct{})
	site.Handle("POST /pay", func(http.ResponseWriter, *http.Request) { <-paid })
	page := site.Page(`<form method="post" action="/pay" onsubmit="report('pay')"><button>Pay</button></form>`)
	c = o.chat(nil, use("open_session", object{"url": page}), click("Pay"), click("Pay"), use("execute_script", object{"script": "return 1"}), say("It may be paid."))
	c.start("Pay.")
	harness.Eventually(t, "the payment", func() bool { return site.Hits("/pay") == 1 })
	stack.Function(topology.Assistant).KillBusy()
	close(paid)
	transcript = c.settled()
	wantCalls(t, transcript, "done: ", "failed: may have taken effect", "failed: just made", "done: ")
	want(t, "payments", site.Hits("/pay"), 1)
	want(t, "attempts", o.run(transcript.Run).Assistant.Attempts, 2)
	stack.SetSecret(t, "late", map[string]string{"password": "pw-ticked-late"}, site.URL(""))
	o.Do(http.MethodPut, c.at, object{"secrets": []string{"late"}}).Refused(t, http.StatusConflict, "has run a script")

	// A person who has had the browser may have signed in.
	for _, method := range []string{http.MethodPost, http.MethodDelete} {
		o.OK(method, o.path+"/live/control?session="+transcript.Session, object{"viewer": "the-id-of-a-viewer"})
	}
	c.Then(use("execute_script", object{"script": "return document.cookie"}), say("No."))
	c.send("Read the cookies.")
	if result := c.Last().LastResult(); !strings.Contains(result, "A person has had control") {
		t.Errorf("a script after a takeover gave %s", result)
	}

	// Stop reaches a call that is waiting in the worker.
	c.Then(use("interact", object{"action": "click", "selector": button("Never"), "wait_timeout": 100}))
	c.start("Press it.")
	c.until("the call", func(e chat.Shown) bool { return e.State == chat.Running })
	o.OK(http.MethodPost, c.at+"/stop", nil)
	transcript = c.settled()
	if call := transcript.Entries[len(transcript.Entries)-2]; !strings.HasPrefix(call.Text, "This was stopped") {
		t.Errorf("the stopped call: %+v", call)
	}
	o.OK(http.MethodDelete, c.at, nil)
}
