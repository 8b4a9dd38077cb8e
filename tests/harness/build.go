package harness

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"selenium-flow/shared/config/topology"
)

var moduleRoot = sync.OnceValues(func() (string, error) {
	file, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("find the module: %w", err)
	}
	return filepath.Dir(strings.TrimSpace(string(file))), nil
})

// InModule is the absolute path of a file of the project's.
func InModule(t testing.TB, path string) string {
	t.Helper()
	root, err := moduleRoot()
	if err == nil {
		_, err = os.Stat(filepath.Join(root, path))
	}
	if err != nil {
		t.Fatalf("%v; make test-tools builds what the tests need", err)
	}
	return filepath.Join(root, path)
}

// Build compiles a main package, named by its import path, as a function is.
func Build(ctx context.Context, pkg, program string) error {
	cmd := exec.CommandContext(ctx, "go", "build", "-tags", "lambda.norpc", "-ldflags=-s -w", "-buildvcs=false", "-o", program, pkg)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("build %s: %w\n%s", pkg, err, bytes.TrimSpace(output))
	}
	return nil
}

// BuildFunctions makes dir/<name>/bootstrap for every function. They are links into
// the module's bin folder, where Go links a program again only when it has changed.
func BuildFunctions(ctx context.Context, dir string) error {
	root, err := moduleRoot()
	if err != nil {
		return err
	}
	built := filepath.Join(root, "bin", "tested")
	if err := os.MkdirAll(built, 0o755); err != nil {
		return err
	}
	// Test packages run side by side.
	lock, err := os.Open(built)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	if err := Build(ctx, "selenium-flow/functions/...", built); err != nil {
		return err
	}
	for _, function := range topology.Functions("") {
		link := filepath.Join(dir, function.Name, "bootstrap")
		if err := os.MkdirAll(filepath.Dir(link), 0o755); err != nil {
			return err
		}
		if err := os.Symlink(filepath.Join(built, function.Name), link); err != nil {
			return err
		}
	}
	return nil
}

// dependOnSources keeps `go test` from reusing a result after the functions have
// changed. It knows only of files that a running test looks at.
var dependOnSources = sync.OnceValue(func() error {
	root, err := moduleRoot()
	for _, dir := range []string{"functions", "shared"} {
		if err != nil {
			break
		}
		err = filepath.WalkDir(filepath.Join(root, dir), func(path string, _ fs.DirEntry, _ error) error {
			_, _ = os.Stat(path)
			return nil
		})
	}
	return err
})
