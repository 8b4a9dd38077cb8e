package story_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func signInFields() []object {
	return []object{
		{"selector": object{"label": "User"}, "value": "ada"},
		{"selector": object{"label": "Password"}, "secret": object{"name": "jobs", "key": "password"}},
	}
}

func TestSigningInAndApplyingTakesThreeCallsAndFewBytes(t *testing.T) {
	site, client := fixture.Start(t), workspace(t)
	stack.SetSecret(t, "jobs", map[string]string{"password": fixture.Password}, site.URL(""))
	client.Open(nil)
	session, read := client.MCP(nil), ""
	application := fixture.Application()
	application["url"] = site.URL("/apply")
	for _, call := range []mcp.CallToolParams{
		{Name: "fill_form", Arguments: object{"url": site.URL("/signin"), "fields": signInFields(), "submit": true}},
		{Name: "fill_form", Arguments: application},
		{Name: "read_page"},
	} {
		result, err := session.CallTool(t.Context(), &call)
		if err != nil || result.IsError {
			t.Fatalf("%s: %v, %+v", call.Name, err, result.Content[0])
		}
		read += result.Content[0].(*mcp.TextContent).Text
	}
	if t.Log(len(read), "bytes"); len(read) > 2000 || !strings.Contains(read, "Your reference is A-1001.") {
		t.Errorf("the model read %d bytes: %s", len(read), read)
	}
	if got := site.Applications(); len(site.SignedIn()) != 1 || len(got) != 1 || got[0] != fixture.Applied {
		t.Errorf("the site had %q from %q", got, site.SignedIn())
	}

	t.Log("a flow can do the same, and no parameter can choose its secret")
	fields := signInFields()
	fields[0]["value"] = "${user}"
	save := func(fields any) harness.Response {
		return client.Do(http.MethodPut, "/flows/in", object{"parameters": object{"properties": object{"user": object{}}}, "steps": []object{
			{"tool": "fill_form", "args": object{"url": site.URL("/signin"), "fields": fields, "submit": object{"text": "Sign in"}}},
			{"tool": "read_page", "if": object{"text": "Welcome"}, "args": object{"find": "${user}"}, "return": true},
		}})
	}
	save(fields).Want(t, http.StatusOK)
	var report run.Report
	client.Post("/flows/in/runs", object{"params": object{"user": 1815}}).Decode(t, &report)
	if report.Status != "ok" || !strings.Contains(string(report.Steps[1].Result), "Welcome, 1815") {
		t.Errorf("%+v", report)
	}
	if uses := string(stack.Admin(t).Get("/admin/secrets").Raw); !strings.Contains(uses, `"flow":"in","steps":[1]`) {
		t.Errorf("the secret's uses: %s", uses)
	}
	save("${user}").Refused(t, http.StatusBadRequest, "written out as a list")
	save([]any{"${user}"}).Refused(t, http.StatusBadRequest, "written out as a list")
	save([]object{{"selector": css("input"), "secret": object{"name": "${user}", "key": "password"}}}).Refused(t, http.StatusBadRequest, "must not choose")
	save([]object{{"selector": object{"labl": "${user}"}, "value": 1}}).Refused(t, http.StatusBadRequest, "did you mean fields[0].selector.label")
}
