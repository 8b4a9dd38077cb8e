package setup

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// fromApt installs system packages, as root or where sudo asks for no password.
func (in *installer) fromApt(ctx context.Context, packages ...string) error {
	if _, err := exec.LookPath("apt-get"); err != nil {
		return errUnavailable
	}
	apt := []string{"env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-y", "-o", "DPkg::Lock::Timeout=120"}
	if !in.superuser {
		if command(ctx, "sudo", "-n", "true").Run() != nil {
			return errUnavailable
		}
		apt = append([]string{"sudo", "-n"}, apt...)
	}
	aptGet := func(args ...string) error { return run(command(ctx, apt[0], slices.Concat(apt[1:], args)...)) }

	in.announce(strings.Join(packages, ", "), "apt-get")
	if !in.aptUpdated {
		// One unreachable source fails the update, yet the install may not need it.
		in.aptUpdated = aptGet("update") == nil
	}
	// satisfy, unlike install, takes "a | b" for a package that was renamed.
	return aptGet(append([]string{"satisfy", "--no-install-recommends", "--no-remove"}, packages...)...)
}

func findConda() string {
	// The variables are set where the command itself is only a shell function.
	for _, name := range []string{"micromamba", "mamba", os.Getenv("MAMBA_EXE"), "conda", os.Getenv("CONDA_EXE")} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// fromConda fills a slot with conda-forge's packages, and no other channel's.
func (in *installer) fromConda(ctx context.Context, slot string, packages ...string) error {
	conda := findConda()
	if conda == "" {
		return errUnavailable
	}
	in.announce(strings.Join(packages, ", "), filepath.Base(conda))
	return in.cache.fill(slot, func(dir string) error {
		args := []string{"create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}
		return run(command(ctx, conda, append(args, packages...)...))
	})
}

// command is interrupted, not killed, when ctx ends, so that it can tidy up.
func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// run is quiet, and puts the end of a failed command's output in its error.
func run(cmd *exec.Cmd) error {
	output, err := cmd.CombinedOutput()
	if err != nil {
		return failure(err, output)
	}
	return nil
}

func failure(err error, output []byte) error {
	lines := strings.Split(string(bytes.TrimSpace(output)), "\n")
	return fmt.Errorf("%w\n    %s", err, strings.Join(lines[max(0, len(lines)-12):], "\n    "))
}
