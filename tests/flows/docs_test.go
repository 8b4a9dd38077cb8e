package flows_test

import (
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(sh|yaml)\n(.*?)^```")
	namedFile = regexp.MustCompile(`^# (\S+\.yaml)\n`)
)

// The YAML blocks that name a file are saved, and the shell blocks are run in order,
// with the fixture as both the shop and the webhook's receiver.
func TestTheExamplesInTheDocs(t *testing.T) {
	t.Parallel()
	// It shares a flow, which the other tests must not see.
	stack := stack.Another(t, allowWebhooks)
	site, c, dir := fixture.Start(t), stack.Client(t), t.TempDir()
	must(t, harness.Build(t.Context(), "selenium-flow/local/cmd/selenium-flow", filepath.Join(dir, "bin", "selenium-flow")))
	site.Handle("/reports", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, `<p id="total">42</p><a id="export" href="/download?text=`+r.FormValue("day")+`">Export</a>`)
	})
	site.Handle("/invoices", func(w http.ResponseWriter, r *http.Request) {
		row, next := "<td>1<td>9.50", `<a href="?page=2">Next</a>`
		if r.FormValue("page") == "2" {
			row, next = "<td>2<td>12.00", ""
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, "<table><tr><th>Invoice<th>Total<tr>"+row+"</table>"+next)
	})
	site.Handle("POST /hook", nothing)
	shell := func(script string) (string, error) {
		const api = `api() { curl -fsS -H "Authorization: Bearer $SF_TOKEN" -H "Sf-Workspace: $SF_WORKSPACE" "$SF_URL$1" "${@:2}"; }` + "\n"
		cmd := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", api+script)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(fixture.Password+"\r\n")
		cmd.Env = append(os.Environ(), "PATH="+filepath.Join(dir, "bin")+":"+os.Getenv("PATH"), "SF_DATA_DIR="+filepath.Join(dir, "none"),
			"SF_URL="+stack.URL(), "SF_TOKEN="+stack.Token(), "SF_ADMIN_TOKEN="+stack.AdminToken(), "SF_WORKSPACE="+c.Workspace)
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	here := strings.NewReplacer("https://shop.example.com", site.URL(""), "https://hooks.example.com", site.URL(""), "--workspace shop", "--workspace "+c.Workspace)
	var said string
	for _, old := range []string{"shop/flows/own.yaml", "global/flows/from-python.yaml", "shop/files/a b.txt"} {
		path := filepath.Join(dir, "old", old)
		must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("steps: [{tool: screenshot}]"), 0o600)))
	}
	for _, page := range []string{"guide/first-flow", "guide/sign-in", "guide/get-data-out", "guide/schedule", "flows", "runs", "files", "python"} {
		text, err := os.ReadFile("../../docs/" + page + ".md")
		must(t, err)
		for _, block := range codeBlock.FindAllStringSubmatch(here.Replace(string(text)), -1) {
			if name := namedFile.FindStringSubmatch(block[2]); name != nil {
				must(t, os.WriteFile(filepath.Join(dir, name[1]), []byte(block[2]), 0o600))
			} else if block[1] == "sh" {
				output, err := shell(block[2])
				if said += output; err != nil {
					t.Fatalf("%s.md: %v\n%s\n%s", page, err, block[2], output)
				}
			}
		}
	}
	harness.Eventually(t, "the webhook", func() bool { return site.Hits("/hook") == 1 })
	for _, summary := range harness.Read[run.List](c, "/runs").Runs {
		wantStatus(t, ended(c, summary.Run), run.OK)
	}
	for file, wanted := range map[string]string{"reports/report.csv": "2030-01-31", "copy.csv": "2030-01-31", "invoices.csv": "Invoice,Total\n1,9.50\n2,12.00\n"} {
		content, err := os.ReadFile(filepath.Join(dir, file))
		must(t, err)
		want(t, file, string(content), wanted)
	}
	want(t, "the sign-ins", site.SignedIn(), []string{"ada", "grace", "ada"})
	if !strings.Contains(said, "Welcome, ada") {
		t.Errorf("the profile did not sign in:\n%s", said)
	}
	const totals = `{"totals":[{"day":"2030-01-31","total":"42"},{"day":"2030-02-01","total":null}]}`
	output, err := shell("cmp daily-report.yaml pulled/daily-report.yaml; selenium-flow secret list")
	if err != nil || !strings.Contains(output, site.URL("")) || !strings.Contains(said, `"text":"42"`) || !strings.Contains(said, totals) || strings.Contains(said+output, "horse") {
		t.Errorf("%v: %s\n%s", err, output, said)
	}

	for _, brought := range []string{"/flows/own", "/flows/from-python", "/files/files/a%20b.txt"} {
		c.OK(http.MethodGet, brought, nil)
	}
	c.Open(object{"session": "second", "url": site.URL("/download?text=theirs")})
	defer c.Do(http.MethodDelete, "/browser?session=second", nil)
	c.Act("wait-for-download", object{"session": "second"})
	output, err = shell("selenium-flow file get session://second/downloads/report.csv -")
	want(t, "a named session's download", []any{output, err}, []any{"theirs", nil})

	for script, part := range map[string]string{
		`printf 'steps:\r\n- tool: navigat\r\n' > bad.yaml; SF_URL= selenium-flow flow check bad.yaml`:                            "bad.yaml:2:3: step 1",
		`echo 'steps: [{tool: assert, args: {script: return 0 > 1, wait_timeout: 0}}]' > no.yaml; selenium-flow flow run no.yaml`: "1/1 FAILED",
		`echo '# mine' >> pulled/daily-report.yaml; selenium-flow flow pull daily-report --dir pulled`:                            "--force",
		`selenium-flow secret delete shop; selenium-flow secret delete shop`:                                                      "no secret named shop",
	} {
		output, err := shell(script)
		if exit, _ := errors.AsType[*exec.ExitError](err); exit == nil || exit.ExitCode() != 1 || !strings.Contains(output, part) {
			t.Errorf("%s: %v\n%s", script, err, output)
		}
	}
}
