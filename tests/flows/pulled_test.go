package flows_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"selenium-flow/local/cli"
)

func TestAPushOfAPulledFileUndoesNobodysChange(t *testing.T) {
	t.Parallel()
	// It shares a flow, which the other tests must not see.
	stack := stack.Another(t, allowWebhooks)
	c, dir, elsewhere := stack.Client(t), t.TempDir(), t.TempDir()
	source := func(text string) string { return "description: " + text + "\nsteps: [{tool: screenshot}]\n" }
	edit := func(dir, name, text string) string {
		path := filepath.Join(dir, name+".yaml")
		must(t, os.WriteFile(path, []byte(source(text)), 0o600))
		return path
	}
	flow := func(args ...string) error {
		token := stack.Token()
		if args[len(args)-1] == "--global" {
			token = stack.AdminToken()
		}
		cmd := cli.Command()
		cmd.SetArgs(append([]string{"flow", args[0], "--url", stack.URL(), "--token", token, "--workspace", c.Workspace, "--data-dir", elsewhere}, args[1:]...))
		cmd.SetOut(io.Discard)
		cmd.SetErr(io.Discard)
		return cmd.ExecuteContext(t.Context())
	}
	refused := func(args ...string) {
		t.Helper()
		if err := flow(args...); err == nil || !strings.Contains(err.Error(), "since you pulled it") {
			t.Errorf("%v gave %v", args, err)
		}
	}
	wantSaved := func(name, text string) {
		t.Helper()
		want(t, name, string(c.Get("/flows/"+name+"?format=yaml").Raw), source(text))
	}

	must(t, flow("push", edit(elsewhere, "own", "first")))
	must(t, flow("push", edit(elsewhere, "shared", "first"), "--global"))
	must(t, flow("pull", "--dir", dir))
	must(t, flow("push", edit(elsewhere, "own", "theirs")))
	mine := edit(dir, "own", "mine")
	refused("push", mine)
	refused("push", mine, "--break-schedules")
	refused("run", mine)
	if flow("pull", "own", "--dir", dir) == nil {
		t.Error("a pull replaced an edited file")
	}
	refused("push", dir)
	wantSaved("own", "theirs")
	must(t, flow("push", mine, "--name", "copy"))
	must(t, flow("push", mine, "--workspace", "another"))
	must(t, flow("push", mine, "--force"))
	must(t, flow("push", edit(dir, "own", "second")))
	must(t, flow("push", edit(dir, "own", "third")))
	wantSaved("own", "third")
	must(t, flow("push", edit(elsewhere, "own", "theirs again")))
	refused("push", mine)
	must(t, flow("pull", "own", "--force", "--dir", dir))
	must(t, flow("push", edit(dir, "own", "redone")))
	must(t, os.Rename(mine, filepath.Join(dir, "renamed.yaml")))

	must(t, flow("push", edit(elsewhere, "shared", "theirs"), "--global"))
	refused("push", edit(dir, "shared", "mine"), "--global")
	must(t, flow("pull", "shared", "--force", "--dir", dir))
	must(t, flow("push", edit(dir, "shared", "for all"), "--global"))
	must(t, flow("push", edit(dir, "shared", "my copy")))
	edit(dir, "shared", "my copy again")
	must(t, flow("push", dir))
	wantSaved("shared", "my copy again")
	wantSaved("renamed", "redone")
	if _, err := os.Stat(filepath.Join(elsewhere, ".selenium-flow-pulled.json")); err == nil {
		t.Error("a push wrote to a folder that was never pulled to")
	}
}

func TestAFilesURIUnderTheWrongSchemeSaysWhereItIs(t *testing.T) {
	t.Parallel()
	c := stack.Client(t)
	for uri, part := range map[string]string{
		"session://files/a.txt":           "Write workspace://files",
		"session://files/downloads/a.txt": "under session://downloads",
	} {
		for route, args := range map[string]object{"/files/keep": {"uri": uri}, "/browser/upload": {"file": uri, "selector": css("input")}} {
			if got := string(c.Post(route, args).Want(t, http.StatusBadRequest).Raw); !strings.Contains(got, part) {
				t.Errorf("%s with %s gave %s", route, uri, got)
			}
		}
	}
}
