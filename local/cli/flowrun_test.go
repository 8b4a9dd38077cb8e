package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"

	"selenium-flow/local/cli/clients"
	"selenium-flow/shared/files"
	"selenium-flow/shared/flows/run"
)

func terminal(t *testing.T) (*cobra.Command, *strings.Builder) {
	cmd, out := &cobra.Command{}, &strings.Builder{}
	cmd.SetContext(t.Context())
	cmd.SetOut(out)
	cmd.SetErr(out)
	return cmd, out
}

func folder(t *testing.T, dir string) map[string]string {
	t.Helper()
	children, err := os.ReadDir(dir)
	all := map[string]string{}
	for _, child := range children {
		content, _ := os.ReadFile(filepath.Join(dir, child.Name()))
		all[child.Name()] = string(content)
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestTheTerminalSaysWhatFailedInARunThatIsOK(t *testing.T) {
	cmd, out := terminal(t)
	report, err := api{}.follow(cmd, run.Report{
		Summary: run.Summary{Status: run.OK, StepsTotal: 2, StepsFailed: 1, Warnings: 1},
		Steps:   []run.Entry{{Error: "No element."}, {OK: true, Hint: "A dialog.", Warning: "Covered.", ReceivedBy: "div#veil"}},
	})
	if err != nil || present(cmd, report, false, "") != nil {
		t.Fatal("the run is taken for a failure")
	}
	for _, want := range []string{"error: No element.", "hint: A dialog.", "warning: Covered.", "received by: div#veil", "(steps_failed: 1 of 2, warnings: 1)"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}

func TestARunsFileReplacesNoEarlierOne(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/gone" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, r.URL.Path[1:])
	}))
	defer server.Close()
	cmd, _ := terminal(t)
	dir := t.TempDir()
	for _, month := range []string{"jan", "feb", "feb", "mar", "gone"} {
		report := run.Report{Summary: run.Summary{Status: run.OK}, Files: []files.Entry{{Name: "report.csv", URL: server.URL + "/" + month}}}
		if err := present(cmd, report, false, dir); (err != nil) != (month == "gone") {
			t.Errorf("%s: %v", month, err)
		}
	}
	if diff := cmp.Diff(map[string]string{"report.csv": "mar", "report (1).csv": "jan", "report (2).csv": "feb"}, folder(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestAFlowInUTF16IsPushedAndPulledAsUTF8(t *testing.T) {
	const source = "# Zoë\r\nsteps: [{tool: navigate, args: {url: about:blank}}]\r\n"
	stored := make(chan []byte, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPut {
			stored <- body
		}
		if r.URL.Query().Get("format") == "yaml" {
			_, _ = w.Write(<-stored)
		} else {
			_, _ = io.WriteString(w, `{"workspace": "default", "revision": "1"}`)
		}
	}))
	defer server.Close()
	dir := t.TempDir()
	saved, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(source))
	if err := os.WriteFile(filepath.Join(dir, "f.yaml"), saved, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd, out := terminal(t)
	remote := api{Target: clients.Target{URL: server.URL}}
	name, err := remote.flowToRun(cmd, filepath.Join(dir, "f.yaml"))
	if err == nil {
		err = remote.pull(cmd, name, dir, false)
	}
	if got := folder(t, dir)["f.yaml"]; err != nil || got != source {
		t.Errorf("the file is %q: %v\n%s", got, err, out)
	}
}
