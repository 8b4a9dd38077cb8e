// Package emulator runs the whole serverless stack on one machine: the function
// programs that deploy, and stand-ins for the AWS services around them.
//
// # Where it differs from AWS
//
// Functions are held to no memory size or IAM policy, have 60 s to start, end after 5 idle
// minutes, and run 64 at once each. Header names arrive in Go's canonical case. The table
// (dynalite) has no transactions, refuses a read without ConsistentRead, and delays its index by
// 200 ms. Its stream and queued invocations are lost at a restart, and events are dropped. The
// bucket is gofakes3. A task starts in about 5 s, is missing from lists for 2 s, stops at once,
// and has no proxy or CPU limit.
//
// # The limits of AWS that it enforces
//
//   - A request has 10,240 bytes of line and headers (431), a body of 10 MB and an event of 6 MB
//     (413).
//   - A response needs its prelude in the first 16 KB, and has 200 MB, 5 idle minutes and 15 in
//     all (504).
//   - A function that fails is a 502, and its environment has 4 KB.
//   - An item has 400 KB and 32 levels, its keys 2,048 and 1,024 bytes, and an expression 4 KB.
//   - A WebSocket has 10 silent minutes, 2 hours in all, and frames of 32 KB.
//   - WWW-Authenticate, Date and a few other headers become X-Amzn-Remapped-….
//
// # Pages and the internal ports
//
// A page in a local browser can address any loopback port, so each defends itself. A request
// counts as a browser's if it has an Origin, a Sec-Fetch-* header or a foreign Host.
//   - The AWS endpoint needs a signature by a key that is new at each start.
//   - The Runtime API and the drivers have secret paths or proxies that refuse a browser's
//     request, since chromedriver obeys any page from localhost.
//   - The Grid has a new password at each start. Its WebSockets need a session's id instead, and
//     /readyz is open.
//   - A fleet's nodes, at most 15, use the 17 ports that browsers refuse to connect to, such as
//     6665 to 6669.
//
// Each child program has a process group with a small shell, which kills the group when its pipe
// from the server closes. So even kill -9 leaves nothing behind.
package emulator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/local/emulator/cluster"
	"selenium-flow/local/emulator/datadir"
	"selenium-flow/local/emulator/disk"
	"selenium-flow/local/emulator/gateway"
	"selenium-flow/local/emulator/lambda"
	"selenium-flow/local/emulator/localgrid"
	"selenium-flow/local/emulator/recorder"
	"selenium-flow/local/setup"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/config/topology"
)

// Options say what to run.
type Options struct {
	// OwnGrid says that the Grid in Settings was started by localgrid, so functions may keep sockets to it.
	OwnGrid bool
	// Settings go to the functions. An empty Grid.URL starts a Grid, and port 0
	// picks a port. Missing tokens are generated and kept.
	Settings settings.Document
	DataDir  string
	// FunctionsDir holds <name>/bootstrap for each function.
	FunctionsDir string
	// SiteDir holds the built admin site. If it has none, the page is a title.
	SiteDir string
	Tools   setup.Toolchain
	// Fleet has the functions start a Grid for each browser, as they do on Fargate.
	Fleet bool
	// Headed shows the browsers' windows.
	Headed bool
	// Log takes the emulator's and the functions' logs. It may be nil.
	Log io.Writer

	// Grid tunes the Grid that the emulator starts.
	Grid localgrid.Options
	// Concurrency is the most processes that one function has. Zero means 64.
	Concurrency int
	// IndexLag is how long a write takes to reach the index. Zero means 200 ms.
	IndexLag time.Duration
	// ListLag is how long ECS takes to list a task. Zero means two seconds.
	ListLag time.Duration
	// StopClock leaves the scheduled functions to Trigger, expiry to Expire, and
	// schedules to the Scheduler's own switches.
	StopClock bool
	// OnCall hears of every AWS call, from any goroutine. It may be nil.
	OnCall func(cloud.Call)
	// MeasureDisk stands in for disk.Measure. It may be nil.
	MeasureDisk func(dir string) (disk.Space, error)
}

// Emulator is a running stack.
type Emulator struct {
	url      string
	settings settings.Values
	tokens   datadir.Tokens
	grid     *localgrid.Grid
	cluster  *cluster.Cluster
	// ownGrid is set unless the Grid is the user's.
	ownGrid bool
	// fleet is the functions' topology.EnvFleet, if they have one.
	fleet string
	// lastStop is that of an earlier server on the data folder.
	lastStop time.Time
	cloud    *cloud.Cloud
	lambda   *lambda.Service
	gateway  *gateway.Gateway

	failed chan error

	mu sync.Mutex
	// closers undo the start, last first.
	closers []func() error
	closed  bool
}

// Start returns once everything answers. ctx bounds the start only.
func Start(ctx context.Context, opts Options) (*Emulator, error) {
	e := &Emulator{failed: make(chan error, 1)}
	if err := e.start(ctx, opts); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (e *Emulator) start(ctx context.Context, opts Options) error {
	values := &opts.Settings.Values
	output := &sharedWriter{to: opts.Log}
	log := slog.New(slog.NewTextHandler(output, &slog.HandlerOptions{Level: values.LogLevel}))

	// What is quick to refuse comes before what is slow to start.
	programs, err := findPrograms(opts.FunctionsDir)
	if err != nil {
		return err
	}
	if opts.Fleet {
		if values.Grid.URL != "" {
			return errors.New("--grid fleet starts a Grid, and grid.url names one that exists: drop one of them")
		}
		if err := e.planFleet(opts); err != nil {
			return err
		}
		if opts.Headed && values.Session.Defaults.Headless == nil {
			values.Session.Defaults.Headless = new(false)
		}
	}
	data, err := datadir.Open(opts.DataDir)
	if err != nil {
		return err
	}
	e.onClose(data.Close)
	e.lastStop = data.LastStop()
	auth := values.Auth
	if e.tokens, err = data.Tokens(datadir.Tokens{Token: auth.Token, AdminToken: auth.AdminToken, LinkKey: auth.LinkKey}); err != nil {
		return err
	}
	if auth.Off {
		e.tokens.Token, e.tokens.AdminToken = "", ""
	}
	listener, err := e.listen(ctx, values)
	if err != nil {
		return err
	}

	if err := e.startBackends(ctx, &opts, data.Path, log); err != nil {
		return err
	}
	routes, err := e.startFunctions(ctx, opts, programs, output)
	if err != nil {
		return err
	}

	e.settings = *values
	e.startStream(log)
	e.startScheduler(opts.StopClock, log)
	if !opts.StopClock {
		e.startClock(log)
	}

	e.gateway = gateway.New(gateway.Config{Routes: routes, Account: cloud.Account, Log: log})
	server := &http.Server{
		Handler: e.siteHandler(opts.SiteDir, log), ReadHeaderTimeout: 30 * time.Second,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	e.onClose(server.Close)
	e.watch(func() error { return fmt.Errorf("the gateway ended: %w", server.Serve(listener)) })
	if values.Recording.Enabled && opts.Tools.FFmpeg != "" {
		stop, err := recorder.Start(recorder.Config{
			GridURLs: e.GridURLs, APIURL: e.url + values.RoutePrefix, FFmpeg: opts.Tools.FFmpeg, Wait: values.Recording.Wait, Log: log,
		})
		if err != nil {
			return err
		}
		e.onClose(stop)
	}
	e.onClose(func() error {
		_ = data.NoteStop() // A full disk must not fail a stop.
		return nil
	})
	return data.Announce(datadir.Server{URL: e.url + values.RoutePrefix, Token: e.Token(), AdminToken: e.AdminToken()})
}

// listen takes the public port, and records in values which one it is.
func (e *Emulator) listen(ctx context.Context, values *settings.Values) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(values.Host, strconv.Itoa(values.Port)))
	if err != nil {
		return nil, fmt.Errorf("%w; stop what is using that address, or pass another --host or --port", err)
	}
	e.onStop(func() { _ = listener.Close() }) // The gateway closes it too, if it got as far as serving.
	address := *listener.Addr().(*net.TCPAddr)
	if values.Auth.Off && !address.IP.IsLoopback() {
		return nil, errors.New("--no-auth is for loopback only: drop it, or leave --host at 127.0.0.1")
	}
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	e.url, values.Port = "http://"+address.String(), address.Port
	return listener, nil
}

// startBackends starts the stores and the Grid side by side, and records in opts
// where the Grid is.
func (e *Emulator) startBackends(ctx context.Context, opts *Options, dataDir string, log *slog.Logger) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		cfg := cloud.Config{
			Node: opts.Tools.Node, Dynalite: opts.Tools.Dynalite, Dir: dataDir,
			IndexLag: opts.IndexLag, Cluster: e.cluster, OnCall: opts.OnCall, Stream: true, MeasureDisk: opts.MeasureDisk, Log: log,
		}
		cfg.Secrets = map[string]string{
			ownSecrets + topology.Token:      e.tokens.Token,
			ownSecrets + topology.AdminToken: e.tokens.AdminToken,
			ownSecrets + topology.LinkKey:    e.tokens.LinkKey,
		}
		if e.cloud, err = cloud.Start(ctx, cfg); err == nil {
			e.onClose(e.cloud.Close)
			e.watch(e.cloud.Wait)
		}
		return err
	})
	e.ownGrid = opts.OwnGrid || opts.Settings.Values.Grid.URL == ""
	if opts.Fleet {
		e.onClose(e.cluster.Close)
	} else if opts.Settings.Values.Grid.URL == "" {
		group.Go(func() (err error) {
			opts.Settings.Values.Grid.URL, err = e.startGrid(ctx, *opts)
			return err
		})
	}
	return group.Wait()
}

func (e *Emulator) onClose(closer func() error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closers = append(e.closers, closer)
}

// onStop is onClose for what cannot fail.
func (e *Emulator) onStop(stop func()) {
	e.onClose(func() error {
		stop()
		return nil
	})
}

// watch reports the end of a part, unless Close ended it.
func (e *Emulator) watch(wait func() error) {
	go func() {
		err := wait()
		e.mu.Lock()
		defer e.mu.Unlock()
		if !e.closed && len(e.failed) == 0 {
			e.failed <- err
		}
	}()
}

// URL is the gateway's address, without the route prefix.
func (e *Emulator) URL() string { return e.url }

// Token is the callers' token. It is empty with auth off.
func (e *Emulator) Token() string { return e.tokens.Token }

// AdminToken is the operator's token. It is empty with auth off.
func (e *Emulator) AdminToken() string { return e.tokens.AdminToken }

// Failed delivers an error if a part dies. The emulator must still be closed.
func (e *Emulator) Failed() <-chan error { return e.failed }

// Close stops every part, and returns once their processes are gone. Calling it
// again does nothing.
func (e *Emulator) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closed = true
	var err error
	for _, closer := range slices.Backward(e.closers) {
		err = errors.Join(err, closer())
	}
	e.closers = nil
	return err
}
