package site_test

import (
	"net/http"
	"strings"
	"testing"

	"selenium-flow/local/emulator"
	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/models"
	"selenium-flow/tests/operator"
)

const (
	shopRoutes   = "/admin/workspaces/shop"
	invoicesPage = `<title>Northwind</title><body style="font: 28px sans-serif; padding: 30px"><h1>Invoices</h1>
		<p><label>Password <input type=password></label><p><button onclick="report('exported')">Export</button>`
)

func exportFlow(page, button string) string {
	return "description: Exports the invoices\nsteps:\n  - tool: navigate\n    args:\n      url: " + page +
		"\n  - tool: interact\n    args:\n      action: click\n      wait_timeout: 0\n      selector: {role: button, name: " + button + "}\n"
}

// assisted is a scene with models, and the site in a browser.
type assisted struct {
	scene
	p      *operator.Page
	models *models.Server
	shop   string
}

func TestTheAssistant(t *testing.T) {
	server := models.Start()
	t.Cleanup(server.Close)
	s := newScene(t, func(o *emulator.Options) {
		keyed := server.Model(settings.Bedrock)
		keyed.KeySecret = "model-key"
		o.Settings.Values.Assistant.Models = []settings.Model{server.Model(settings.Anthropic), server.Model(settings.OpenAI), keyed}
	})
	s.SetSecret(t, "shop", map[string]string{"password": "Tr0ub4dor-and-3"}, s.web.URL(""))
	s.SetSecret(t, "model-key", map[string]string{"key": "key-of-the-model"}, server.URL)
	a := assisted{s, operator.Open(t, driver, s.Stack, object{"width": 1280, "height": 900}).SignIn(), server, s.web.Page(invoicesPage)}
	a.editAgents()
	a.chat()
	a.runTasks()
	a.repair()
	a.manageThreads()
}

// look checks a view at a desk's width and at a phone's.
func (a assisted) look(name string) {
	a.t.Helper()
	p := a.p
	p.Counts(".skeleton, .retry", 0)
	p.Audit("light", "dark")
	p.Photograph(name)
	a.narrow(func() {
		p.Until("document.documentElement.scrollWidth <= innerWidth")
		// A link in a model's text is as large as its words.
		want(a.t, name+": small targets", p.Run(strings.Replace(tooSmall, `"[inert]"`, `"[inert], .markdown"`, 1)), "")
		p.Run(`one("#assistant")?.scrollIntoView({block: "end"})`)
		p.Photograph("phone-" + name)
	})
}

func (a assisted) narrow(work func()) {
	a.p.Browser.Act("resize", object{"width": 390, "height": 800})
	work()
	a.p.Browser.Act("resize", object{"width": 1280, "height": 900})
}

func (a assisted) editAgents() {
	p := a.p
	p.Click("#topAgents")
	p.Click("#builder .edit")
	p.Write("[name=name]", "Bea")
	p.Click("[name=tools][value=screenshot]")
	a.look("agent-form")
	theirs := harness.Read[admin.Assistant](a.admin, "/admin/assistant")
	theirs.Budgets.Steps = 50
	a.admin.OK(http.MethodPut, "/admin/assistant", object{"agents": theirs.Agents, "budgets": theirs.Budgets, "revision": theirs.Revision})
	p.Submit()
	p.Sees("#theirs", "Name: Builder")
	p.Confirm()
	p.Sees("#builder", "Bea")
	p.Sees("#builder", "8 of 9")
	p.Sees("#budgets dd", "50|")
	a.look("agents")
	p.Click("#budgets .edit")
	p.Click("#resetBudgets")
	p.Confirm()
	p.Sees("#budgets dd", "80|")
}

func (a assisted) chat() {
	t, p, say, use := a.t, a.p, models.Say, models.Use
	script := a.models.On("the invoices", models.Reply{Text: "I will **open** the shop.", Hold: make(chan struct{})})
	p.Go("/workspaces/shop/assistant")
	p.Click("#suggestions button")
	p.Until("one('#message').value.includes('invoices')")
	a.look("new-chat")
	p.Write("#message", "Export the invoices, and do that on the 1st")
	p.Write("#model", "openai")
	p.Click("#access")
	p.Click("[name=secrets][value=shop]")
	p.Counts("[name=secrets]", 1)
	a.look("access")
	p.Confirm()
	p.Reload()
	p.Click("#message")
	p.Press("Enter")

	t.Log("it streams, and stops")
	p.Sees(".message[data-state=writing]", "I will")
	want(t, "the model", script.Last().Provider, settings.OpenAI)
	p.Holds("#message", "")
	p.Click("#stop")
	p.Sees("#transcript .notice", "Stopped")

	t.Log("it asks before it uses a secret")
	script.Then(use("open_session", object{"url": a.shop}), use("write", object{"selector": object{"label": "Password"}, "secret": object{"name": "shop", "key": "password"}}),
		use("interact", object{"action": "click", "selector": object{"role": "button", "name": "Export"}}),
		use("delegate", object{"agent": "builder", "task": "Write a flow that exports the invoices."}),
		use("save_flow", object{"name": "export", "yaml": exportFlow(a.shop, "Export")}), say("It is drafted."),
		use("run_flow", object{"name": "export"}),
		use("save_schedule", object{"name": "monthly", "flow": "export", "when": "0 8 1 * *", "timezone": "Europe/Berlin"}),
		say(strings.ReplaceAll(hostileNote, "SITE", a.web.URL(""))))
	p.Write("#message", "Go on")
	p.Press("Enter")
	p.Sees(".question h3", "Use the secret shop?")
	p.Until("one('#chatBrowser #screen')?.naturalWidth > 0 && !one('#takeControl').disabled")
	a.look("chat-question")
	want(t, "exports before the answer", len(a.web.Events()), 0)
	p.Click(".question .allow")

	t.Log("a schedule comes with its draft")
	p.Sees(".question h3", "Save the schedule monthly?")
	p.Sees(".question dd", "export|At 08:00, on day 1 of the month Europe/Berlin|none|none|none|its downloads and its rows, in Files|on:")
	p.Sees(".question ins", "name: Export")
	p.Until(`one(".question").offsetTop >= one(".log").scrollTop`)
	p.Reads(".handed .caption, .handed .words, .handed .message", "Bea|Draft the flow export|It is drafted.")
	p.Sees(".call .words", "Fill in “Password” with the secret shop|Click the button “Export”|Hand over to Bea")
	p.Stays(`!/\w_\w/.test(text("#transcript .call"))`)
	a.look("chat-schedule")
	a.admin.Get(shopRoutes+"/schedules/monthly").Want(t, http.StatusNotFound)
	p.Click(".question .allow")

	t.Log("a model's text stays text")
	p.Sees(".message[data-state=done]", `<script>window.ran=1</script>`)
	p.Sees(".flowDraft .pill", "approved")
	want(t, "the flow", a.yamlOf("shop", "export"), exportFlow(a.shop, "Export"))
	p.Stays(`!window.ran && !one("#transcript :is(img, script)") && !performance.getEntries().some(({name}) => name.includes("-image"))`)
	want(t, "the images fetched", a.web.Hits("/page/remote-image")+a.web.Hits("/page/raw-image"), 0)
	p.Until("one('#chat[data-status=idle] #context').ariaValueNow > 0")
	a.look("chat")

	t.Log("a message is written again, and rated")
	script.Then(say("It runs on the **1st** of each month."))
	p.Click(".message:has(table) .again")
	p.Reads(".message[data-state=done] strong", "1st")
	want(t, "the exports", len(a.web.Events()), 2)
	p.Click(".message[data-state=done] .rateGood")
	p.Counts(".rateGood[aria-pressed=true]", 1)
	p.Write("#cardView", "Expanded")
	p.Sees(".call .raw", "open_session")
	a.look("chat-expanded")
	p.Write("#cardView", "Timeline")
	p.Write("#theme", "Dark")
	p.Reload()
	p.Counts(".rateGood[aria-pressed=true]", 1)
	p.Counts(".call.timeline", 7)
	a.look("chat-timeline-dark")
	a.narrow(func() {
		p.Click("#showBrowser")
		p.Until("one('#chat #screen')?.naturalWidth > 0")
		p.Photograph("phone-chat-browser")
		p.Click("#showBrowser")
		p.Click("#showChats")
		p.Photograph("phone-chats")
		p.Click("#threads a")
	})
	p.Write("#theme", "Light")
	p.Write("#cardView", "Compact")
	p.Click("#saveAsFlow")
	p.Sees("#chosenSteps", "Clicked the button “Export”")
	p.Click("dialog .cancel")

	t.Log("a deletion is declined, and a note and a draft are approved")
	note := a.admin.OK(http.MethodPut, shopRoutes+"/note", object{"name": "rules", "revision": "none", "text": "Mine."})
	script.Then(use("delete_schedule", object{"name": "monthly"}), use("save_note", object{"name": "rules", "text": "<b>Theirs.</b>", "revision": note.Text("revision")}),
		use("save_flow", object{"name": "export", "yaml": exportFlow(a.shop, "Download")}), say("I changed the flow."))
	p.Write("#message", "Tidy up")
	p.Press("Enter")
	p.Sees(".question h3", "Delete the schedule monthly?")
	p.Click(".question .decline")
	p.Reads(".question :is(h3, del, ins)", "Replace the note rules?|− Mine.|+ <b>Theirs.</b>")
	p.Click(".question .allow")
	p.Sees(".flowDraft del", "name: Export")
	p.Click("#takeControl")
	p.Sees("#liveStatus", "You have control")
	p.Photograph("chat-draft-control")
	p.Click("#handBack")
	p.Sees("#liveStatus", "Watching")
	p.Click(".flowDraft .approve")
	p.Sees(".flowDraft .pill", "approved")
	want(t, "the changed flow", a.yamlOf("shop", "export"), exportFlow(a.shop, "Download"))
}

func (a assisted) runTasks() {
	t, p := a.t, a.p
	a.models.On("Count the flows", models.Use("read_resource", object{"uri": "flow://flows"})).Otherwise(func(models.Request) models.Reply { return models.Say("There is one.") })
	p.Click("#newTask")
	p.Write("[name=prompt]", "Count the flows")
	p.Confirm()
	p.Sees("#run", "ok")
	p.Reads("dialog .words, dialog .message", "Read the flows|There is one.")
	p.Counts("#runAgain", 1)
	a.look("task-run")
	p.Press("Escape")
	p.Sees("#done .run:first-of-type", "shop · task")
	p.Sees("#done .run:first-of-type .spent", "2 steps")
	p.Click("#done .run:has(.track) a")
	p.Reads("#runKind", "trial of a draft")
	p.Counts("#runAgain, #resumeRun, #scheduleRun", 0)
	p.Press("Escape")

	t.Log("a task on a schedule stays paused when it is edited")
	p.Go("/workspaces/shop/assistant")
	p.Click("#newTask")
	p.Write("[name=prompt]", "Count the flows")
	p.Click("[name=secrets][value=shop]")
	p.Write("[name=scheduled]", "On a schedule")
	p.Write("[name=name]", "census")
	a.look("task-form")
	p.Confirm()
	p.Click(".schedule:has(.prompt) .pause")
	p.Sees(".schedule:has(.prompt)", "paused")
	p.Click(".schedule:has(.prompt) .edit")
	p.Write("[name=prompt]", "Count the flows again")
	p.Confirm()
	p.Reads(".schedule .prompt", "Count the flows again")
	census := harness.Read[schedule.Schedule](a.admin, shopRoutes+"/schedules/census")
	want(t, "the task", []any{census.Enabled, census.Task.Secrets}, []any{false, []string{"shop"}})
}

func (a assisted) repair() {
	t, p := a.t, a.p
	a.models.On("The flow export failed", models.Use("save_flow", object{"name": "export", "yaml": exportFlow(a.shop, "Export")}), models.Say("The button is now called **Export**."))
	p.Click(".schedule:has(.repairs) .edit")
	p.Until("one('[name=repair]').checked && one('[name=keepFiles]').checked && one('[name=flow]').options.length === 1 && !one('[name=flow] option[value]')")
	p.Write("[name=timezone]", "UTC")
	p.Confirm()
	p.Sees(".schedule:has(.repairs)", "UTC")
	p.Click(".schedule:has(.repairs) .runNow")
	p.Sees("#repairsWaiting", "shop / export")
	a.look("schedules-repair")
	p.Go("/")
	p.Sees("#activity", "Tokens")
	a.look("overview-repair")
	p.Click("#repairsWaiting a")
	p.Reads(".repair .reason strong", "Export")
	p.Sees(".repair del", "name: Download")
	a.look("repair")
	p.Click(".repair .approve")
	p.Counts(".repair[data-status=approved]", 1)
	want(t, "the repaired flow", a.yamlOf("shop", "export"), exportFlow(a.shop, "Export"))
	p.Photograph("runs-assistant")
	p.Click(".repair .review")
	p.Click(".repair .revert")
	p.Counts(".repair[data-status=reverted]", 1)
	want(t, "the reverted flow", a.yamlOf("shop", "export"), exportFlow(a.shop, "Download"))
	p.Click(".repair .dismiss")
	p.Counts("#repairs", 0)
}

func (a assisted) manageThreads() {
	t, p := a.t, a.p
	a.admin.OK(http.MethodPost, shopRoutes+"/chats", object{"title": "Prices"})
	p.Go("/workspaces/shop/assistant")
	p.Counts("#threads a", 2)
	p.Write("#assistant input[type=search]", "tidy")
	p.Reads("#threads .title", "Export the invoices, and do that on the 1st")
	p.Click("#threads a")
	p.Click("#renameChat")
	p.Write("[name=title]", "Invoices")
	p.Confirm()
	p.Write("#assistant input[type=search]", "")
	p.Click("#archiveChat")
	p.Reads("#threads .title", "Prices")
	p.Click("#archivedChats")
	p.Reads("#threads .title", "Invoices")

	t.Log("a chat at rest is not polled")
	reads := func() int { return len(p.Requests("GET " + shopRoutes + "/chats/")) }
	harness.Eventually(t, "the page to stop reading the chat", func() bool {
		before := reads()
		p.Run("await pause(1500)")
		return reads() == before
	})

	p.Click("#deleteChat")
	p.Confirm()
	p.Sees("#threads", "Nothing is archived")
	p.Sees("#chat h2", "New chat")
	want(t, "the archive", len(harness.Read[chat.Listing](a.admin, shopRoutes+"/chats?archived=true").Chats), 0)
}
