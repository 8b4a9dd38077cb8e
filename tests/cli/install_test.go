package cli_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"selenium-flow/tests/harness"
)

func mustRun(t *testing.T, home, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "HOME="+home)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
}

func TestAnInstallAndAnArchiveServeWithoutTheCheckout(t *testing.T) {
	pack, built, home := harness.InModule(t, "local/pack"), t.TempDir(), filepath.Join(t.TempDir(), "my home")
	mustRun(t, home, "cp", "-RL", binary, filepath.Join(filepath.Dir(binary), "functions"), harness.InModule(t, "bin/site"), built)
	mustRun(t, home, pack, "install", built, "~/local")
	mustRun(t, home, pack, "install", built, "~/local")
	mustRun(t, home, pack, "archive", built, "~/packed.tar.gz")
	mustRun(t, home, "tar", "-xzf", filepath.Join(home, "packed.tar.gz"), "-C", home)
	mustRun(t, home, "rm", "-r", built)
	mustRun(t, home, "mv", filepath.Join(home, "local"), filepath.Join(home, "moved"))

	t.Chdir(t.TempDir())
	for _, program := range []string{"moved/bin/selenium-flow", "packed/selenium-flow"} {
		u := newUser(t)
		u.program = filepath.Join(home, program)
		s := u.serve("--grid-url", "http://127.0.0.1:1")
		wantText(t, string(harness.Fetch(t, http.MethodGet, s.url()+"/", nil, nil).Want(t, http.StatusOK).Raw), `src="./assets/`)
		wantText(t, call(t, paste(t, u.run(0, "connect", "cursor").stdout), "read_resource", map[string]any{"uri": "flow://flows"}), "flows")
		s.interrupt()
	}
}
