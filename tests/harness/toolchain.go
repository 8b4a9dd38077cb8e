// Package harness runs the emulator, or only its stores, for tests.
//
// Main starts one emulator and one Grid for a package, NewStores only the table and the bucket,
// and Options.Fleet a fleet in place of the Grid. Browsers resolve only localhost and loopback
// addresses. The clock is stopped, so reconcile runs only by Trigger. On a Stack:
//
//	AWS().Record, AWS().Inject                count AWS calls; fail, delay, drop or repeat one
//	AWS().Schedules().FireNext, Deliver, Wake fire a schedule, or sleep through it
//	AWS().Sockets().DropAll                   drop the admin pages' sockets
//	Function(name).KillBusy, KillAll          kill its processes, which PIDs and BusyPIDs list
//	Function(name).SetTimeout, DeliverTwice   shorten its timeout; repeat its events
//	Proxy.Requests, Reset, Inject, Down       count or fail the Grid's requests
//	Grid.Sessions, Reap, Replay               end a browser as the Grid would; replay requests
//	Cluster().Tasks, Peak, Refuse, Hold, Kill watch the nodes, or make them fail
//	Expire, SetStage, Another, Restart        let days pass; serve under a stage; use other settings
//	WantNowhere                               search the log, the table and the bucket for a secret
//
// Options.MeasureDisk fills the disk. The first test that needs a Grid prepares start-up caches
// for Java and Firefox, 80 MB in a test-startup-* folder of the cache, which benchmarks do not
// use.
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
