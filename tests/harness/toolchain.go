// Package harness runs the emulator, or only its stores, for tests.
package harness

import (
	"context"
	"os"
	"sync"

	"selenium-flow/local/setup"
)

var installed = sync.OnceValues(func() (setup.Toolchain, error) {
	ctx := context.Background()
	if tools, err := survey(ctx); err == nil {
		return tools, nil
	}
	if _, err := setup.InstallMissing(ctx, os.Stderr); err != nil {
		return setup.Toolchain{}, err
	}
	return survey(ctx)
})

func survey(ctx context.Context) (setup.Toolchain, error) {
	report, err := setup.Survey(ctx)
	if err != nil {
		return setup.Toolchain{}, err
	}
	tools, err := report.Toolchain(setup.BothBrowsers)
	if err == nil {
		tools.FFmpeg, err = setup.FFmpeg(ctx, os.Stderr)
	}
	return tools, err
}

// Toolchain finds both browsers, the Grid, dynalite and ffmpeg, and installs what
// is missing, so that no test has to skip. Java and Firefox start from caches.
func Toolchain() (setup.Toolchain, error) { return withLaunchers() }
