package site_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"selenium-flow/shared/files"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/operator"
)

const chorePassword = "plum7"

// bands makes each child of a page a fifth of its height, so that a test knows where to press.
const bands = `<!doctype html><style>body { margin: 0; font: 24px sans-serif } .band { display: block; box-sizing: border-box; width: 100%; height: 20vh; margin: 0; font: inherit }</style>`

// band is the middle of the nth, from 0.
func band(n int) float64 { return 0.1 + 0.2*float64(n) }

// shop has a sign-in, and behind it two pages of a customer's orders.
func (s scene) shop() string {
	s.web.Handle("GET /shop", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, bands+`<title>Shop</title><form method=post action=/shop>
			<input class=band name=customer aria-label=Customer placeholder=Customer><input class=band type=password name=password aria-label=Password placeholder=Password>
			<select class=band name=state aria-label=State><option>Open<option>Shipped</select><button class=band>Show orders</button></form>`)
	})
	s.web.Handle("POST /shop", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("password") == chorePassword {
			http.SetCookie(w, &http.Cookie{Name: "who", Value: r.FormValue("customer") + "-" + r.FormValue("state"), MaxAge: 86400})
		}
		http.Redirect(w, r, "/orders", http.StatusSeeOther)
	})
	s.web.Handle("GET /orders", func(w http.ResponseWriter, r *http.Request) {
		who, err := r.Cookie("who")
		if err != nil {
			http.Error(w, "Sign in first", http.StatusForbidden)
			return
		}
		items, next := []string{"Chai", "Tofu", "=1+1"}, `<a href="/orders?page=2">Next</a>`
		if r.FormValue("page") == "2" {
			items, next = []string{"Gnocchi"}, ""
		}
		fmt.Fprint(w, bands+`<title>Orders</title><main>`)
		for _, item := range items {
			fmt.Fprintf(w, `<div class="order band"><h3 style="margin: 0">%s</h3><span class=buyer>%s</span> <span class=note>in stock</span></div>`, item, html.EscapeString(who.Value))
		}
		fmt.Fprint(w, "</main>"+next)
	})
	return s.web.URL("/shop")
}

func TestFromAnEmptyServerToASchedule(t *testing.T) {
	t.Run("desktop", func(t *testing.T) { automateAChore(t, "", nil) })
	t.Run("phone", func(t *testing.T) { automateAChore(t, "phone-", operator.Phone) })
}

func automateAChore(t *testing.T, screen string, browser object) {
	s := newScene(t, nil)
	shop := s.shop()
	p := operator.Open(t, driver, s.Stack, browser).SignIn()
	look := func(name string) {
		t.Helper()
		if p.Photograph(screen + "chore-" + name); browser == nil {
			p.Audit("light")
		} else {
			want(t, name+": the page's width", p.Run("return document.documentElement.scrollWidth"), "390")
			want(t, name+": small targets", p.Run(tooSmall), "")
		}
	}
	write := func(n int, text string) {
		t.Helper()
		if p.OnScreen("click", 0.5, band(n)); browser != nil {
			p.Click("#keys")
		}
		p.Press(strings.Split(text, "")...)
	}

	p.Sees("main", "Connect an agent")
	look("empty")
	p.Click("#start")
	p.Write("[name=name]", "..")
	p.Submit()
	p.Sees("label:has([name=name][aria-invalid]) [role=alert]", "starts with a letter")
	look("bad-name")
	p.Write("[name=name]", "orders")
	p.Confirm()
	p.Click("#openBrowser")
	p.Write("[name=url]", strings.TrimPrefix(shop, "http://"))
	look("open")
	p.Confirm()
	p.Reads("#liveTabs", "Shop")

	p.Click("#record")
	p.Sees("#liveStatus", "recording")
	write(0, "ada")
	p.Sees("#recording", "Typed “ada” into the field “Customer”")
	write(1, chorePassword)
	p.Sees("#recording", "a password (not kept)")
	p.OnScreen("click", 0.5, band(2))
	p.Reads("#options button", "Open|Shipped")
	look("options")
	p.Click("#options button:nth-child(2)")
	p.Sees("#recording", "Chose “Shipped”")
	p.OnScreen("click", 0.5, band(3))
	p.Reads("#liveTabs", "Orders")
	p.Click("#pickList")
	look("recording")
	p.OnScreen("click", 0.02, 0.22)
	p.Sees("#picked tbody", "Chai")
	p.Write("#picked th:nth-child(1) input", "item")
	p.Write("#picked th:nth-child(3) input", "")
	look("list")
	p.Submit()
	p.Sees("#recording", "Read a list with the columns item, buyer over all its pages")

	p.Click("#saveSignIn")
	p.Write("[name=name]", "shop")
	p.Submit()
	p.Counts("[name=name]", 0)

	p.Click("#saveAsFlow")
	p.Write("[name=name]", "shipped")
	p.Click("#chosenSteps li:first-child [name=varies]")
	p.Write("[name=value-password]", chorePassword)
	p.Write("[name=secret-password]", "shop")
	look("save")
	p.Confirm()
	p.Sees("#parameters", "customer")
	look("flow")
	if flow := s.yamlOf("orders", "shipped"); strings.Contains(flow, chorePassword) || !strings.Contains(flow, "${customer}") {
		t.Errorf("the flow is:\n%s", flow)
	}

	p.Click("#runFlow")
	p.Write("[name=param-customer]", "grace")
	p.Submit()
	p.Reads("#outputs th, #outputs td", "item|buyer|Chai|grace-Shipped|Tofu|grace-Shipped|=1+1|grace-Shipped|Gnocchi|grace-Shipped")
	p.Sees("#runParams", "grace")
	p.Sees("#timeline", "Click the button “Show orders”")
	p.Stays("!text('#timeline').includes('Next')")
	look("run")
	p.Click("#outputs .csv")
	p.Browser.Act("wait-for-download", nil)
	hasTheRows := func(c *harness.Client, folder string) {
		t.Helper()
		file := harness.Read[files.Listing](c, folder).Files[0]
		want(t, file.Name+" is dated", regexp.MustCompile(`^shipped-\d{4}-\d\d-\d\d-\d{4}\.csv$`).MatchString(file.Name), true)
		want(t, file.Name, strings.Fields(string(harness.Fetch(t, http.MethodGet, file.URL, nil, nil).Raw)),
			[]string{"item,buyer", "Chai,grace-Shipped", "Tofu,grace-Shipped", "'=1+1,grace-Shipped", "Gnocchi,grace-Shipped"})
	}
	hasTheRows(p.Browser, "/files/downloads")

	p.Click("#scheduleRun")
	p.Holds("[name=param-customer]", "grace")
	look("schedule")
	p.Confirm()
	p.Sees("#schedules", "shipped")
	saved := harness.Read[schedule.Schedule](s.admin, "/admin/workspaces/orders/schedules/shipped")
	want(t, "the schedule", []string{saved.Flow, string(saved.Params["customer"])}, []string{"shipped", `"grace"`})
	p.Click(".runNow")
	p.Reads(".schedule .params, .schedule .rows", "customer: grace|4 rows")
	p.Sees(".schedule", "Kept in Files")
	look("scheduled")
	hasTheRows(s.admin, "/admin/workspaces/orders/folders/files")
	p.Go("/runs?workspace=RDER")
	p.Sees("#done", "4 rows")
	p.Reads("#done .params", "customer: grace|customer: grace")
	look("board")

	p.Go("/workspaces/orders/journal")
	p.Click("#saveAsFlow")
	p.Write("[name=name]", "private")
	p.Click("#chosenSteps li:first-child [name=hidden]")
	p.Holds("[name=value-secret]", "ada")
	p.Write("[name=stored-password]", "shop: password")
	look("marked")
	p.Confirm()
	if flow := s.yamlOf("orders", "private"); strings.Contains(flow, "ada") || !strings.Contains(flow, "127.0.0.1-customer") {
		t.Errorf("with a value marked as a secret, the flow is:\n%s", flow)
	}

	p.Go("/profiles/shop")
	p.Sees("#profile tbody", "127.0.0.1")
	look("profile")
	s.admin.OK(http.MethodPut, "/admin/workspaces/other", nil)
	p.Go("/workspaces/other/live")
	p.Click("#openBrowser")
	p.Write("[name=url]", s.web.URL("/orders"))
	p.Write("[name=profile]", "shop")
	p.Write("[name=device]", "Phone")
	p.Confirm()
	p.Reads("#liveTabs", "Orders")
}
