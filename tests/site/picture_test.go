package site_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"selenium-flow/tests/operator"
)

// Every part has a fixed place, so that the test knows where to press.
const northwind = `<!doctype html><meta charset=utf-8><title>Orders · Northwind</title><style>
body { margin: 0; font: 17px sans-serif; color: #1c2521; background: #f5f7f5 }
header { height: 12vh; padding: 0 4vw; display: flex; gap: 28px; align-items: center; background: #14532d; color: white }
header b { font-size: 24px; margin-right: auto }
form { height: 16vh; padding: 0 4vw; display: flex; gap: 2vw; align-items: center }
input, button { box-sizing: border-box; height: 8vh; padding: 0 14px; font: inherit; border: 1px solid #9aa8a0; border-radius: 6px; width: 40vw }
button { width: 20vw; background: #14532d; color: white }
table { margin: 0 4vw; width: 92vw; border-collapse: collapse; background: white }
th, td { height: 8.5vh; padding: 0 14px; text-align: left; border-bottom: 1px solid #dde3df }
a { display: block; margin: 2.5vh 4vw; text-align: right; color: #14532d }
</style><header><b>Northwind</b><span>Orders</span><span>Stock</span><span>Invoices</span></header>
<form><input name=customer aria-label=Customer placeholder=Customer value=%q><button>Show orders</button></form>
<table><thead><tr><th>Order<th>Item<th>Status<th>Total<tbody>
<tr><td>1041<td>Chai, 12 boxes<td>Shipped<td>$216.00
<tr><td>1042<td>Gnocchi, 40 packs<td>Shipped<td>$1,520.00
<tr><td>1047<td>Tofu, 8 crates<td>Packed<td>$186.00
<tr><td>1052<td>Pavlova, 15 boxes<td>Packed<td>$261.75
<tr><td>1058<td>Ikura, 6 jars<td>Open<td>$186.00
<tr><td>1063<td>Maple syrup, 24 bottles<td>Open<td>$684.00</table><a href="?page=2">Next</a>`

// TestTheManualsPictures takes those in docs/images.
func TestTheManualsPictures(t *testing.T) {
	if os.Getenv("SF_TEST_SCREENSHOTS") == "" {
		t.Skip("SF_TEST_SCREENSHOTS names no folder")
	}
	s := newScene(t, nil)
	s.web.Handle("GET /orders", func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, northwind, r.FormValue("customer")) })
	billing := s.client("billing")
	billing.Open(object{"url": strings.Replace(s.web.URL("/orders"), "127.0.0.1", "shop.localhost", 1), "width": 900, "height": 640})
	for _, name := range []string{"check-stock", "daily-report"} {
		s.saveFlow("billing", name, "steps: [{tool: screenshot}]")
	}
	billing.Act("print", object{"filename": "orders.pdf"})
	billing.Act("extract-rows", object{"selector": object{"css": "table"}, "filename": "orders.csv"})
	p := operator.Open(t, driver, s.Stack, object{"width": 1280, "height": 1075}).SignIn()
	p.Go("/workspaces/billing/live")
	p.Sees("#liveTabs", "Northwind")
	p.Click("#record")
	p.Sees("#liveStatus", "recording")
	p.OnScreen("click", 0.2, 0.2)
	p.Press(strings.Split("Alfreds", "")...)
	p.Sees("#recording", "Typed “Alfreds”")
	p.OnScreen("click", 0.56, 0.2)
	p.Sees("#recording", "Show orders")
	p.Click("#pickList")
	p.OnScreen("click", 0.3, 0.41)
	p.Sees("#picked tbody", "Chai")
	p.Submit()
	p.Sees("#recording", "Read a list")
	p.Run("scrollTo(0, 0)")
	p.Photograph("recording")

	p.Click("#saveAsFlow")
	p.Write("[name=name]", "customer-orders")
	p.Click("#chosenSteps li:first-child [name=varies]")
	p.Confirm()
	p.Click("#runFlow")
	p.Submit()
	p.Sees("#outputs", "Maple syrup")
	p.Photograph("run")
}
