package site_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/operator"
)

const shopPage = `<title>Orders · Northwind</title><body style="font: 20px sans-serif; margin: 0">
<h1 style="background: #14532d; color: white; margin: 0; padding: 24px">Northwind</h1>
<div style="padding: 24px"><h2>Orders</h2><p id="total">214 orders, $18,402</p>
<p>Chai, 12 boxes<hr>Gnocchi, 40 packs<hr>Tofu, 8 crates</p>
<a id="export" href="/download?name=orders.csv">Export</a></div>
<script>localStorage.cart = '{"items":3}'; console.log("orders loaded"); console.warn("the price list is a day old");
console.error("could not load the reviews"); fetch("/status/502"); fetch("/page/stock")</script>`

const reportFlow = `description: Sign in to the shop and download one day's orders
tags: [billing]
parameters:
  properties:
    day: {type: string, description: Such as 2030-01-31}
    user: {type: string, default: ada}
  required: [day]
steps:
  - tool: navigate
    args: {url: "SHOP/signin"}
  - tool: write
    args: {selector: {css: "[name=user]"}, text: "${user}"}
  - tool: write
    args: {selector: {css: "[name=password]"}, secret: {name: shop, key: password}, submit: true}
  - tool: extract
    return: true
    args: {url: "SHOP/p1?day=${day}", selector: {css: "#total"}}
  - tool: interact
    args: {action: click, selector: {css: "#export"}}
  - tool: wait_for_download
`

const loopFlow = `description: Read each order's page
parameters:
  properties:
    orders: {type: array, description: With a column named order}
steps:
  - id: all
    for_each: ${orders}
    as: row
    onError: continue
    steps:
      - {tool: navigate, args: {url: "SHOP/page/Order ${row.order}"}}
      - {id: heading, tool: extract, args: {selector: {text: "Order ${row.shown}"}, wait_timeout: 0}}
    collect: {order: "${row.order}", heading: "${steps.heading.text}"}
  - tool: interact
    args: {url: "SHOP/signin", action: hover, selector: {css: "#sign-in"}, wait_timeout: 0}
    was: {css: "#sign-in", role: button, name: Sign in, origin: "SHOP"}
outputs: {orders: "${steps.all.rows}"}
`

// view is an address, what shows that it has loaded, and what to press there.
type view struct{ name, route, css, text, press, then string }

// furnish gives the scene a working day's data, and lists every view of it.
func (s scene) furnish() []view {
	host := func(name string) string { return strings.Replace(s.web.URL(""), "127.0.0.1", name+".localhost", 1) }
	shop := host("shop")
	s.web.Page(shopPage)
	s.SetSecret(s.t, "shop", map[string]string{"password": fixture.Password}, shop)
	s.SetSecret(s.t, "payroll", map[string]string{"password": "a long, unused value", "totp": "JBSWY3DPEHPK3PXP"}, "https://payroll.example.com")
	s.saveFlow("billing", "daily-orders", strings.ReplaceAll(reportFlow, "SHOP", shop))
	s.saveFlow("billing", "check-stock", "description: Is everything in stock?\nsteps:\n  - {tool: navigate, args: {url: '"+shop+"/p1'}}\n  - {tool: extract, args: {selector: {css: '#stock'}, wait_timeout: 0}}\n  - tool: screenshot\n")
	s.saveFlow("research", "await-reply", "steps:\n  - {tool: assert, args: {script: 'await new Promise(r => setTimeout(r, 5000)); return false', wait_timeout: 600}}\n  - tool: screenshot\n")
	s.saveFlow("global", "crm-sign-in", "description: Sign in to the CRM\nsteps:\n  - {tool: write, args: {selector: {css: '#password'}, secret: {name: crm, key: password}}}\n")
	s.admin.OK(http.MethodPut, "/admin/workspaces/billing/config", object{"text": "# Only what the team has checked.\nflows:\n  global: [billing, stable]\n"})

	s.Key(s.t, object{"name": "invoices", "workspaces": "billing*", "secrets": []string{"shop"}, "expires_at": time.Now().AddDate(0, 0, 90).Format(time.RFC3339)})
	s.Key(s.t, object{"name": "research-team", "workspaces": "research", "max_browsers": 5})

	support := s.client("support")
	support.Open(object{"url": host("helpdesk") + "/page/Open tickets"})
	shoot(support, "tickets")
	support.OK(http.MethodDelete, "/browser", nil)

	research := s.client("research")
	research.Open(object{"url": host("papers") + "/page/Search results"})
	var running, done, failed, looped run.Report
	research.Post("/flows/await-reply/runs", object{"wait": 0}).Decode(s.t, &running)

	billing := s.client("billing").With("Sf-Window-Width", "1000")
	billing.Open(object{"capture": true, "height": 640, "url": host("docs") + "/page/Handbook"})
	s.saveFlow("billing", "each-order", strings.NewReplacer("SHOP", shop, "    onError: continue\n", "", "each order's", "an order's").Replace(loopFlow))
	s.saveFlow("billing", "each-order", strings.ReplaceAll(loopFlow, "SHOP", shop))
	billing.Post("/flows/each-order/runs", object{"params": object{"orders": "order,shown\n1041,1041\n1042,9999\n1043,1043\n"}}).Decode(s.t, &looped)
	billing.Act("fill-form", object{"fields": []object{{"selector": object{"label": "User"}, "value": "ada"}}})
	billing.Act("write", object{"selector": object{"label": "Password"}, "text": "not kept"})
	billing.Post("/browser/interact/click", object{"selector": object{"text": "Register"}, "wait_timeout": 0})
	billing.Post("/flows/daily-orders/runs", object{"params": object{"day": "2030-01-31"}}).Decode(s.t, &done)
	billing.Post("/flows/check-stock/runs", nil).Decode(s.t, &failed)
	want(s.t, "the runs", []run.Status{done.Status, failed.Status}, []run.Status{"ok", "failed"})
	shoot(billing, "orders", "orders by region", "totals")
	billing.Act("print", object{"filename": "invoice-1042.pdf"})
	billing.Act("save-site-data", nil)
	s.admin.OK(http.MethodPost, "/admin/workspaces/billing/profile", object{"name": "shop"})
	billing.OK(http.MethodPut, "/schedules/every-morning", object{"flow": "daily-orders", "params": object{"day": "${run.date-1d}"}, "when": "0 8 * * MON-FRI", "timezone": "Europe/Berlin"})
	billing.OK(http.MethodPut, "/schedules/stock-watch", object{"flow": "check-stock", "when": "rate(2 hours)", "enabled": false})

	const at = "/workspaces/billing/"
	return []view{
		{name: "overview", route: "/", css: "#workspaces .card .pill.name", text: "support"},
		{name: "session", route: at + "session", css: "#workspaceCard", text: "1000×640", press: "#capabilities .toggle", then: "#capabilities"},
		{name: "no-model", route: at + "assistant", css: "#paneAssistant:not(:has(#composer)) #modelsExample", text: "provider: bedrock"},
		{name: "files", route: at + "files", css: "#kept .file .name", text: "invoice-1042.pdf"},
		{name: "lightbox", route: at + "files", css: "#screenshots .file .name", text: "totals.png", press: "#screenshots .file .open", then: ".lightbox img"},
		{name: "text-preview", route: at + "files", css: "#downloads .file .name", text: "orders.csv", press: "#downloads .file .open", then: ".lightbox pre:not(:empty)"},
		{name: "end-browser", route: at + "files", css: "#downloads .file .name", text: "orders.csv", press: "#endBrowser", then: "#losses dl"},
		{name: "confirm", route: at + "files", css: "#screenshots .file .name", text: "totals.png", press: "#screenshots .clear", then: "dialog .names"},
		{name: "flow", route: at + "flows/daily-orders", css: "#steps", text: "Wait for a download"},
		{name: "journal", route: at + "journal", css: "#entries", text: "Typed a password (not kept) into the field “Password”"},
		{name: "loop-flow", route: at + "flows/each-order", css: "#steps", text: "For each"},
		{name: "revisions", route: at + "flows/each-order", css: "#steps", text: "For each", press: "#revisions", then: "#difference del"},
		{name: "editor", route: at + "flows/daily-orders", css: "#steps", text: "Fill in", press: "#editFlow", then: ".editor[data-ready=true]"},
		{name: "manual", route: at + "flows/daily-orders", css: "#steps", text: "Fill in", press: "#editFlow, #flowHelp, #manual details:nth-child(3) summary", then: "#manual [open] dt"},
		{name: "run-form", route: at + "flows/daily-orders", css: "#steps", text: "Fill in", press: "#runFlow", then: "[name=param-day]"},
		{name: "site-data", route: at + "site-data/shop.localhost", css: "#paneSiteData #site", text: "httpOnly cookie"},
		{name: "history", route: at + "history", css: "#history", text: "docs.localhost"},
		{name: "console", route: at + "console", css: "#captured", text: "could not load the reviews"},
		{name: "network", route: at + "network", css: "#captured", text: "502"},
		{name: "request", route: at + "network", css: "#captured", text: "502", press: "#captured .item", then: "#readBody"},
		{name: "config", route: at + "config", css: "#config", text: "tagged billing, or stable"},
		{name: "shared-flows", route: "/workspaces/global/flows", css: "#flowlist .item .nm", text: "crm-sign-in"},
		{name: "runs", route: "/runs", css: "#running .run, #attention .run, #done .run", text: "daily-orders"},
		{name: "run", route: "/runs/billing/" + done.Run, css: "#timeline:has(~ ul .file [title='orders.csv'])", text: "Click the link “Export”"},
		{name: "failed-run", route: "/runs/billing/" + failed.Run, css: "#timeline li:has(img.failure)", text: "#stock"},
		{name: "loop-run", route: "/runs/billing/" + looped.Run, css: "#outputs, #failedItems, .healed", text: "Item 2, step 3", press: "#timeline summary", then: "#timeline details[open]"},
		{name: "resume", route: "/runs/billing/" + failed.Run, css: "#timeline", text: "#stock", press: "#resumeRun", then: "[name=failed_step]"},
		{name: "schedules", route: "/schedules", css: "#schedules", text: "Europe/Berlin"},
		{name: "schedule-form", route: "/schedules", css: "#schedules", text: "paused", press: ".schedule .edit", then: "[name=param-day]"},
		{name: "secrets", route: "/secrets", css: "#secrets .uses a, #undefined strong", text: "billing / daily-orders|crm"},
		{name: "secret-form", route: "/secrets", css: "#secrets", text: "payroll", press: ".secret .edit", then: "#addKey"},
		{name: "live", route: at + "live", css: "#liveTabs", text: "Northwind"},
		{name: "open-browser", route: "/workspaces/support/live", css: "#paneLive", text: "No browser is open", press: "#openBrowser", then: "[name=profile]:enabled"},
		{name: "save-journal", route: at + "journal", css: "#entries", text: "Password", press: "#saveAsFlow", then: "#chosenSteps"},
		{name: "profile", route: "/profiles/shop", css: "#profile tbody", text: "shop.localhost"},
		{name: "profile-import", route: "/profiles", css: "#profiles", text: "shop", press: "#importProfile", then: "[name=file]"},
		{name: "agents", route: "/agents", css: "#agents", text: "It only looks"},
		{name: "keys", route: "/keys", css: "#keys", text: "billing*"},
		{name: "key-form", route: "/keys", css: "#keys", text: "invoices", press: "#newKey", then: "[value=payroll]"},
		{name: "audit", route: "/audit", css: "#audit", text: "shop/password"},
		{name: "grid", route: "/grid", css: "#nodes", text: "Firefox"},
		{name: "settings", route: "/settings", css: "[data-key='auth.admin_token']", text: "set, and not shown"},
		{name: "not-found", route: "/nowhere", css: "main", text: "There is no such page"},
	}
}

func visit(p *operator.Page, v view, look func()) {
	p.Go(v.route)
	p.Sees(v.css, v.text)
	if v.press != "" {
		for button := range strings.SplitSeq(v.press, ", ") {
			p.Click(button)
		}
		p.Until("one(%s)", v.then)
	}
	p.Counts(".skeleton, .retry", 0)
	look()
	open, _ := strconv.Atoi(p.Run("return all('dialog[open]').length"))
	for ; open > 0; open-- {
		p.Press("Escape")
		p.Counts("dialog[open]", open-1)
	}
}

// tooSmall lists what a finger would miss. A link that covers its card is as large as the card.
const tooSmall = `return all("a[href]:not(.cover), button, select, input:not([type=checkbox], [type=radio])")
	.filter((e) => e.checkVisibility() && !e.closest("[inert]") && Math.min(e.offsetWidth, e.offsetHeight) < 44)
	.map((e) => e.offsetWidth + "x" + e.offsetHeight + " " + e.outerHTML.slice(0, 160)).slice(0, 3).join("\n")`

func TestEveryView(t *testing.T) {
	s := newScene(t, nil)
	views := s.furnish()

	t.Run("desktop", func(t *testing.T) {
		t.Parallel()
		p := operator.Open(t, driver, s.Stack, nil)
		p.Until("one('#token')")
		p.Audit("light", "dark")
		p.Photograph("sign-in")
		p.SignIn()
		for _, v := range views {
			visit(p, v, func() {
				p.Photograph(v.name)
				p.Audit("light", "dark")
			})
		}
		for _, v := range []view{views[0], views[slices.IndexFunc(views, func(v view) bool { return v.name == "runs" })]} {
			visit(p, v, func() { p.Audit("dracula", "nord", "tokyo-night", "catppuccin", "gruvbox", "solarized-light") })
		}
		p.Write("#theme", "Dark")
		p.Photograph("runs-dark")
		p.Browser.Act("script", object{"script": "location.reload()"})
		p.Until("document.documentElement.dataset.theme === 'dark' && one('#board')")
	})

	t.Run("phone", func(t *testing.T) {
		t.Parallel()
		p := operator.Open(t, driver, s.Stack, operator.Phone).SignIn()
		for _, v := range views {
			visit(p, v, func() {
				p.Photograph("phone-" + v.name)
				want(t, v.name+": the page's width", p.Run("return document.documentElement.scrollWidth"), "390")
				want(t, v.name+": small targets", p.Run(tooSmall), "")
			})
		}
		p.Go("/runs")
		p.Until("one('#board')?.scrollWidth > 1000 && getComputedStyle(one('#board')).scrollSnapType.startsWith('x')")
		p.Until("Math.abs(one('.lane:has(.run)')?.getBoundingClientRect().left - 16) < 8")
	})

	t.Run("app", func(t *testing.T) { theAppIsDrawn(t, s) })

	t.Run("firefox", func(t *testing.T) {
		t.Parallel()
		p := operator.Open(t, driver, s.Stack, object{"browser": "firefox"}).SignIn()
		for _, v := range views {
			visit(p, v, func() {})
		}
	})
}

func TestAFlowSignsInToTheSiteAndKeepsAScreenshot(t *testing.T) {
	s := newScene(t, nil)
	s.SetSecret(t, "admin", map[string]string{"token": s.AdminToken()}, s.URL())
	s.saveFlow("mirror", "look", fmt.Sprintf(`steps:
  - {tool: navigate, args: {url: "%s/admin"}}
  - {tool: write, args: {selector: {css: "#token"}, secret: {name: admin, key: token}}}
  - {tool: interact, args: {action: click, selector: {css: "#loginForm button[type=submit]"}}}
  - {tool: extract, args: {selector: {css: "#workspaces .card .pill.name"}}, return: true}
  - {tool: interact, args: {action: click, selector: {css: "#workspaces .card .pill.name"}}}
  - {tool: interact, args: {action: click, selector: {css: "#tabFlows"}}}
  - {tool: extract, args: {selector: {css: "#flowlist .item .nm"}}, return: true}
  - {tool: interact, args: {action: click, selector: {css: "#tabFiles"}}}
  - {tool: screenshot, args: {filename: site.png}}
  - {tool: interact, args: {action: hover, selector: {css: "#screenshots .file .name"}}}
  - {tool: interact, args: {action: click, selector: {css: "button.keep"}}}
  - {tool: extract, args: {selector: {css: "#kept .file .name"}}, return: true}
`, s.URL()))
	c := s.agent("mirror")
	answer := c.OK(http.MethodPost, "/flows/look/runs", nil)
	for _, part := range []string{`"status":"ok"`, `"text":"mirror"`, `"text":"look"`, `"text":"site.png"`} {
		if !strings.Contains(string(answer.Raw), part) {
			t.Errorf("no %s in %s", part, answer.Raw)
		}
	}
	kept := harness.Read[struct{ URL string }](c, "/files/files/site.png")
	if picture := harness.Fetch(t, http.MethodGet, kept.URL, nil, nil).Raw; !strings.HasPrefix(string(picture), "\x89PNG") {
		t.Errorf("the kept file starts %.20q", picture)
	}
}
