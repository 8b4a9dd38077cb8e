package setup

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// sandbox is a machine whose only programs are the scripts that a test gives it.
type sandbox struct {
	machine
	t *testing.T
	// bin is all of PATH, and log gains a line for each installer that runs.
	bin, log string
}

func newSandbox(t *testing.T) *sandbox {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &sandbox{
		machine: machine{cache: cache(filepath.Join(dir, "the cache [1]")), root: dir, system: "debian"},
		t:       t, bin: filepath.Join(dir, "bin"), log: filepath.Join(dir, "log"),
	}
	for _, name := range []string{"JAVA_HOME", "MAMBA_EXE", "CONDA_EXE", EnvGridJar} {
		t.Setenv(name, "")
	}
	t.Setenv("PATH", s.bin)
	t.Setenv(EnvCacheDir, string(s.cache))
	return s
}

// script is a program's text; it has `make_program PATH OUTPUT` to install others.
func (s *sandbox) script(body string) []byte {
	return []byte(`#!/bin/sh
PATH="` + s.bin + `:/usr/bin:/bin"
logged() { echo "${0##*/} $*" >>'` + s.log + `'; }
make_program() { mkdir -p "${1%/*}"; printf '#!/bin/sh\necho %s\n' "'$2'" >"$1"; chmod +x "$1"; }
` + body + "\n")
}

// program writes a script, on PATH unless its name starts with a slash.
func (s *sandbox) program(name, body string) string {
	s.t.Helper()
	path := filepath.Join(s.bin, name)
	if filepath.IsAbs(name) {
		path = filepath.Join(s.root, name)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, s.script(body), 0o755)); err != nil {
		s.t.Fatal(err)
	}
	return path
}

func (s *sandbox) withRuntimes() {
	s.program("node", "echo v20.1.0")
	s.program("java", `echo 'openjdk version "17.0.15" 2025-04-15' >&2`)
	s.program("npm", `logged "$@"; [ -f package-lock.json ] && mkdir -p node_modules/dynalite`)
}

func (s *sandbox) withChrome() {
	s.program("chromium", "echo Chromium 156.0.8078.159 built on Debian 12")
	s.program("chromedriver", "echo ChromeDriver 156.0.8078.73")
}

// withJar names a jar of the user's own, whose Selenium Manager is a script.
func (s *sandbox) withJar(manager string) {
	s.t.Helper()
	var content strings.Builder
	jar := zip.NewWriter(&content)
	for _, platform := range []string{"linux", "macos"} {
		entry, err := jar.Create("org/openqa/selenium/manager/" + platform + "/selenium-manager")
		if err == nil {
			_, err = entry.Write(s.script(manager))
		}
		if err != nil {
			s.t.Fatal(err)
		}
	}
	path := filepath.Join(s.root, "own.jar")
	if err := errors.Join(jar.Close(), os.WriteFile(path, []byte(content.String()), 0o644)); err != nil {
		s.t.Fatal(err)
	}
	s.t.Setenv(EnvGridJar, path)
}

// install returns the report, and what the user was told on the way.
func (s *sandbox) install() (Report, string) {
	var out strings.Builder
	report, err := s.installMissing(s.t.Context(), &out)
	if err != nil {
		s.t.Error(err)
	}
	return report, out.String()
}

func (s *sandbox) calls() string {
	log, _ := os.ReadFile(s.log) // No log, no calls.
	return string(log)
}

func wantText(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}
