package site_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"selenium-flow/shared/files/notes"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/operator"
)

// hostileNote has SITE for the fixture, and an image of the page's own origin, which the page's policy would let load.
const hostileNote = `# Finding them
Under **Account**, then [Billing](SITE/page/billing). Ask <help@example.com>.

1. Choose the month
   - ` + "`2030-01`" + ` is January
2. Press *Export*

| Month | Invoices | Total, with VAT | Reference |
|---|--:|--:|---|
| January | 214 | 18,402.00 | NORTHWIND2030JANUARY0000000000000000000000000214 |

> Credit notes are listed apart.

![A chart](SITE/page/remote-image) ![Ours](/own-image.png) [press](javascript:window.ran=1) [near](#/keys)
<img src="SITE/page/raw-image" onerror="window.ran=1"><script>window.ran=1</script> &amp;
`

func TestNotesAndSkills(t *testing.T) {
	s := newScene(t, nil)
	agent := s.client("shop")
	s.SetSecret(t, "shop", map[string]string{"password": "Tr0ub4dor-and-3"}, s.web.URL(""))
	textOf := func(name string) string { return harness.Read[notes.Note](agent, "/notes/"+name).Text }
	p := s.page()
	look := func(name string) {
		t.Helper()
		p.Audit("light", "dark")
		p.Until("document.documentElement.scrollWidth <= innerWidth")
		p.Photograph(name)
	}
	p.Go("/workspaces/shop/notes")
	p.Sees("#paneNotes", "No notes yet")

	t.Log("an agent's note comes live, and stays text")
	agent.OK(http.MethodPut, "/notes/Shop/Invoices", object{"text": strings.ReplaceAll(hostileNote, "SITE", s.web.URL("")), "sites": []string{"shop.example.com"}})
	p.Click("#noteTree a[title=Invoices]")
	p.Sees("#noteAuthor", "Written by the agent admin")
	p.Sees("#note", `[Image: A chart, `+s.web.URL("/page/remote-image")+`]`)
	p.Sees("#note", `<script>window.ran=1</script> &`)
	p.Reads("#note td.right", "214|18,402.00")
	p.Reads("#note ol ul code", "2030-01")
	// The last is an address that shows in the text.
	want(t, "the links", p.Run(`return all("#note a").map((a) => a.href).join(" ")`), s.web.URL("/page/billing")+" mailto:help@example.com "+s.web.URL("/page/raw-image"))
	p.Counts("#note a[rel='noopener noreferrer']", 3)
	p.Stays(`!window.ran && !one("#note :is(img, script)") && !performance.getEntries().some(({name}) => name.includes("-image"))`)

	t.Log("an operator writes one, without its secret")
	p.Click("#newNote")
	p.Holds("[name=name]", "Shop/")
	p.Write("[name=name]", "shop / Returns")
	p.Write("[name=sites]", "https://WWW.Shop.example.com/returns")
	p.Write("[name=text]", "A return needs its **invoice**.\nSign in with Tr0ub4dor-and-3")
	p.Reads("#preview strong", "invoice")
	p.Submit()
	p.Sees("dialog [role=alert]", "line 2 of the text holds a secret")
	p.Write("[name=text]", "A return needs its **invoice**.")
	look("note-editor")
	p.Confirm()
	p.Sees("#noteAuthor", "Written by the operator admin")
	p.Reads("#note .site", "shop.example.com")
	p.Reads("#noteTree a", "Shop|Invoices|Returns")

	t.Log("two editors")
	p.Click("#editNote")
	p.Write("[name=text]", "Mine: no invoice is needed.")
	agent.OK(http.MethodPut, "/notes/shop/returns", object{"text": "Theirs.", "revision": agent.Get("/notes/shop/returns").Text("revision")})
	p.Submit()
	p.Sees("#theirs", "Theirs.")
	want(t, "the note after a refused save", textOf("shop/returns"), "Theirs.")
	p.Confirm()
	want(t, "the note", textOf("shop/returns"), "Mine: no invoice is needed.")

	p.Write("input[type=search]", "invoices")
	p.Reads("#noteResults strong", "Shop/Invoices|shop/Returns")
	p.Click("#noteResults a")
	p.Sees("#note", "Finding them")
	look("note-search")

	t.Log("a folder moves whole")
	p.Go("/workspaces/shop/notes/shop")
	p.Click("#noteFolder #moveNote")
	p.Write("[name=name]", "Sites/Northwind")
	p.Confirm()
	p.Reads("#noteTree a", "Sites|Northwind|Invoices|Returns")
	want(t, "the moved note", textOf("sites/northwind/returns"), "Mine: no invoice is needed.")
	p.Click("#noteTree a[title=Returns]")
	p.Sees("#note", "Mine")
	look("notes")
	p.Click("#deleteNote")
	p.Confirm()
	p.Reads("#noteTree a", "Sites|Northwind|Invoices")

	t.Log("a skill reaches MCP clients")
	p.Click("#topSkills")
	p.Click("#newSkill")
	p.Write("[name=name]", "Refund Policy")
	p.Write("[name=description]", "How we refund: read it first")
	p.Write("[name=text]", "Ask **finance** above $500.")
	p.Confirm()
	p.Reads("#skill .markdown strong", "finance")
	look("skills")
	const uri = "skill://operator/refund-policy/SKILL.md"
	session := agent.With("Sf-Via", "local").MCP(nil)
	isListed := func() bool {
		all, err := session.ListResources(t.Context(), nil)
		want(t, "the listing's error", err, nil)
		return slices.ContainsFunc(all.Resources, func(r *mcp.Resource) bool { return r.URI == uri && r.Description == "How we refund: read it first" })
	}
	want(t, "listed", isListed(), true)
	want(t, "in the instructions", strings.HasSuffix(session.InitializeResult().Instructions, "refund-policy"), true)
	for _, call := range []struct {
		tool string
		args object
		want string
	}{
		{"list_resources", object{}, uri},
		{"read_resource", object{"uri": "skill://operator/_index.md"}, uri},
		{"read_resource", object{"uri": "skill://operator/refund-policy/_manifest"}, "sha256:"},
		{"read_resource", object{"uri": uri}, "---\n\nAsk **finance** above $500."},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: call.tool, Arguments: call.args})
		if err != nil || !strings.Contains(result.Content[0].(*mcp.TextContent).Text, call.want) {
			t.Errorf("%s %v: got %+v, %v", call.tool, call.args, result.Content[0], err)
		}
	}
	theirs := object{"description": "Theirs", "text": "Refund everything."}
	agent.Do(http.MethodPut, "/admin/skills/refund-policy", theirs).Want(t, http.StatusUnauthorized)
	s.admin.Do(http.MethodPut, "/admin/skills/refund-policy", theirs).Want(t, http.StatusConflict)
	s.admin.OK(http.MethodPut, "/admin/skills/other", theirs)
	p.Reads("#skills strong", "other|refund-policy")
	p.Click("#deleteSkill")
	p.Confirm()
	p.Reads("#skills strong", "other")
	want(t, "listed once deleted", isListed(), false)

	p = operator.Open(t, driver, s.Stack, operator.Phone).SignIn()
	p.Go("/workspaces/shop/notes")
	p.Sees("#noteTree", "Invoices")
	look("phone-notes")
	want(t, "small targets", p.Run(tooSmall), "")
	p.Click("#noteTree a[title=Invoices]")
	p.Sees("#note", "Finding them")
	p.Run(`one("#note").scrollIntoView()`)
	look("phone-note")
	p.Click("#editNote")
	p.Click("#togglePreview")
	p.Until(`one("#preview table").checkVisibility() && !one("[name=text]").checkVisibility()`)
	look("phone-note-editor")
	want(t, "the images fetched", s.web.Hits("/page/remote-image")+s.web.Hits("/page/raw-image"), 0)
}
