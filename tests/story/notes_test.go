package story_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"selenium-flow/shared/files/notes"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func TestWhatOneAgentNotesTheNextFinds(t *testing.T) {
	shop, other, client := fixture.Start(t), fixture.Start(t), workspace(t)
	onShop := func(host, path string) string { return strings.Replace(shop.URL(path), "127.0.0.1", host, 1) }
	const pin = "Zq7-41"
	stack.SetSecret(t, "till", map[string]string{"pin": pin}, shop.URL(""))
	call, hangUp := overMCP(t, client)
	defer hangUp()
	wantHere := func(what string, result object, want string) {
		t.Helper()
		var got []string
		here, _ := result["notes_here"].([]any)
		for _, note := range here {
			got = append(got, fmt.Sprint(note.(object)["name"], " by ", note.(object)["author_kind"], " ", note.(object)["author"]))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: notes_here is %q, want %q", what, got, want)
		}
	}
	navigate := func(url string) object { return call("navigate", object{"url": url}) }

	call("open_session", object{"url": shop.URL("/signin")})
	call("write", object{"selector": object{"label": "Password"}, "secret": object{"name": "till", "key": "pin"}})
	navigate(other.URL("/page/away"))
	saved := call("save_note", object{
		"name": " Shop / Monthly invoices ", "text": "# Where\nUnder Billing. The PIN is " + pin + ".", "sites": strings.ToUpper(onShop("www.shop.localhost", "/orders?page=2")),
	})
	client.Do(http.MethodPut, "/notes/pins/"+pin, object{"text": "x"}).Refused(t, http.StatusBadRequest, "holds a secret")
	if saved["secrets_hidden"] != true || saved["name"] != "Shop/Monthly invoices" {
		t.Errorf("the save gave %v", saved)
	}
	stack.WantNowhere(t, pin)

	keyed := client.With("Authorization", stack.Key(t, object{"name": "noter", "workspaces": client.Workspace}))
	keyed.OK(http.MethodPut, "/notes/tax/vat", object{"text": "The VAT number goes on each invoice.", "sites": []string{"shop.localhost"}})
	keyed.Do(http.MethodPut, "/notes/shop/monthly%20invoices", object{"text": "Mine now."}).Refused(t, http.StatusConflict, "the agent admin wrote that note")
	keyed.With("Sf-Workspace", "another").Do(http.MethodPut, "/notes/a", object{"text": "x"}).Want(t, http.StatusForbidden)
	stack.Client(t).Get("/notes/tax/vat").Want(t, http.StatusNotFound)

	const both = "tax/vat by agent noter; Shop/Monthly invoices by agent admin"
	wantHere("arriving", navigate(onShop("shop.localhost", "/page/a")), both)
	recorded := stack.AWS().Record(awsfault.Match{Function: "mcp"})
	keyed.OK(http.MethodPut, "/notes/misc", object{"text": "Nothing of note."})
	wantHere("staying", navigate(onShop("www.shop.localhost", "/page/b")), "")
	for _, made := range recorded.Calls() {
		if strings.Contains(string(made.Body), "note#") {
			t.Errorf("a call that stayed on its site made %v", made)
		}
	}
	recorded.Off()
	wantHere("joining", call("open_session", object{}), both)
	wantHere("leaving", navigate(other.URL("/page/away")), "")
	client.OK(http.MethodPut, "/flows/visit", object{"steps": []object{{"tool": "navigate", "args": object{"url": onShop("shop.localhost", "/page/c")}}}})
	wantHere("arriving by a flow", call("run_flow", object{"name": "visit"}), both)

	session := keyed.MCP(nil)
	read := func(uri string, into any) {
		t.Helper()
		result, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		if err != nil || !strings.Contains(result.Contents[0].Text, notes.Notice) || json.Unmarshal([]byte(result.Contents[0].Text), into) != nil {
			t.Fatalf("%s: %+v, %v", uri, result, err)
		}
	}
	var found notes.Listing
	var note notes.Note
	if read("note://notes?q=where+are+the+invoices", &found); found.Count != 2 || found.Notes[1].Excerpt != "The VAT number goes on each invoice." {
		t.Fatalf("the search found %+v", found)
	}
	if read(found.Notes[0].URI, &note); note.Text != "# Where\nUnder Billing. The PIN is [secret:till/pin]." || note.Author != "admin" {
		t.Errorf("the note is %+v", note)
	}
	if got := call("read_resource", object{"uri": "note://notes/shop/monthly invoices"}); got["text"] != note.Text {
		t.Errorf("by its name as typed, the note is %v", got)
	}

	keyed.OK(http.MethodDelete, "/notes/tax/vat", nil)
	navigate(other.URL("/page/away"))
	missed := object{"url": onShop("shop.localhost", "/page/d"), "selector": css("#none"), "wait_timeout": 0}
	client.Post("/browser/extract", missed).Refused(t, http.StatusBadRequest, "This site has notes")
	wantHere("workspace://current", client.Get("/browser").Body, "Shop/Monthly invoices by agent admin")

	type row struct{ Who, Action, Target string }
	log := harness.Read[struct{ Rows []row }](stack.Admin(t), "/admin/audit?action=note&workspace="+client.Workspace).Rows
	if len(log) != 4 || log[0] != (row{"noter", "note.delete", "tax/vat"}) {
		t.Errorf("the audit log has %+v", log)
	}
}
