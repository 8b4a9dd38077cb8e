package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"golang.org/x/sync/errgroup"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/cloud"
	"selenium-flow/local/emulator/localgrid"
	"selenium-flow/local/emulator/process"
	"selenium-flow/shared/config/settings"
	"selenium-flow/tests/awsfault"
)

// Options say what a test package needs. The zero value is the default server.
type Options struct {
	// Configure changes the emulator's options, such as its Settings.
	Configure func(*emulator.Options)
	// Proxy puts a recording proxy between the functions and the Grid.
	Proxy bool
	// Fleet has the functions start single-use nodes. It takes no Proxy.
	Fleet bool
	Grid  localgrid.Options
}

// Stack is a running emulator with the real functions, and the ways into it.
type Stack struct {
	// Emulator has URL, Token and the fault switches.
	*emulator.Emulator
	// Grid reaches the Grid directly, past any proxy.
	Grid *Grid
	// Proxy is nil unless the options asked for it.
	Proxy *Proxy
	DB    *dynamodb.Client
	Table string
	// Log holds what the emulator and the functions have logged.
	Log *Log

	aws     *awsfault.Cloud
	options emulator.Options
	// release undoes what only the package's own stack started.
	release func() error
}

// AWS is the emulator's, with the faults that a test can inject.
func (s *Stack) AWS() *awsfault.Cloud { return s.aws }

// Main is a package's whole TestMain: it sets *stack, runs the tests, and exits.
func Main(m *testing.M, stack **Stack, opts Options) {
	if place := os.Getenv(envServe); place != "" {
		fmt.Fprintln(os.Stderr, serveApart(place, opts))
		os.Exit(1)
	}
	s, err := Start(opts)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	*stack = s
	code := m.Run()
	if code != 0 {
		fmt.Fprintf(os.Stderr, "The emulator's log ends:\n%s", s.Log.tail(0))
	}
	select {
	case err = <-s.Failed():
	default:
	}
	if err = errors.Join(err, s.Close()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// Start builds the functions, and starts a Grid and an emulator on empty stores.
// The emulator's clock is stopped: a scheduled function runs only on Trigger.
func Start(opts Options) (*Stack, error) {
	tools, err := Toolchain()
	if err != nil {
		return nil, err
	}
	scratch, err := process.NewScratch()
	if err != nil {
		return nil, err
	}
	onCall, recorded, err := recordAccess()
	if err != nil {
		return nil, errors.Join(err, scratch.Close())
	}
	s := &Stack{options: emulator.Options{
		Settings: settings.Defaults(), Tools: tools, StopClock: true, OwnGrid: true, OnCall: onCall,
		Fleet: opts.Fleet, Grid: Offline(opts.Grid),
		DataDir: filepath.Join(scratch.Dir, "data"), FunctionsDir: filepath.Join(scratch.Dir, "functions"),
	}}
	s.release = func() error {
		if s.Proxy != nil {
			s.Proxy.Close()
		}
		var err error
		if s.Grid != nil {
			err = s.Grid.Close()
		}
		return errors.Join(err, scratch.Close(), recorded())
	}

	group, ctx := errgroup.WithContext(context.Background())
	group.Go(func() error { return BuildFunctions(ctx, s.options.FunctionsDir) })
	if !opts.Fleet {
		group.Go(func() (err error) {
			s.Grid, err = StartGrid(ctx, opts.Grid)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, errors.Join(err, s.release())
	}

	values := &s.options.Settings.Values
	values.Port = 0
	if !opts.Fleet {
		values.Grid.URL = s.Grid.URL()
	}
	if opts.Proxy {
		if s.Proxy, err = StartProxy(s.Grid.URL()); err != nil {
			return nil, errors.Join(err, s.release())
		}
		values.Grid.URL = s.Proxy.URL()
	}
	if err := s.start(opts.Configure); err != nil {
		return nil, errors.Join(err, s.release())
	}
	return s, nil
}

func (s *Stack) beside(dataDir string) *Stack {
	other := &Stack{Grid: s.Grid, Proxy: s.Proxy, release: func() error { return nil }, options: emulator.Options{
		Settings: settings.Defaults(), Tools: s.options.Tools, DataDir: dataDir, FunctionsDir: s.options.FunctionsDir,
		StopClock: true, OwnGrid: true, OnCall: s.options.OnCall,
	}}
	other.options.Settings.Values.Port = 0
	// Beside a fleet, the test must name a Grid, or one is started.
	other.options.Settings.Values.Grid.URL = s.options.Settings.Values.Grid.URL
	return other
}

func (s *Stack) start(configure func(*emulator.Options)) error {
	if s.Log == nil {
		s.Log = &Log{}
	}
	s.options.Log = s.Log
	if configure != nil {
		configure(&s.options)
	}
	started, err := emulator.Start(context.Background(), s.options)
	if err != nil {
		return err
	}
	s.Emulator, s.aws, s.Table = started, awsfault.On(started.AWS()), cloud.Table
	s.DB = dynamodb.NewFromConfig(s.AWS().SDKConfig(TestFunction))
	return nil
}

// Another starts a second emulator for one test, with default settings and empty
// stores, on the same Grid and proxy, and with no fleet. configure may be nil.
func (s *Stack) Another(t testing.TB, configure func(*emulator.Options)) *Stack {
	t.Helper()
	other := s.beside(t.TempDir())
	if err := other.start(configure); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := other.Close(); err != nil {
			t.Error(err)
		}
	})
	other.Watch(t)
	return other
}

// Restart stops the emulator and starts it again on the same data and Grid, at a
// new URL, which Clients follow. configure may be nil.
func (s *Stack) Restart(t testing.TB, configure func(*emulator.Options)) {
	t.Helper()
	if err := errors.Join(s.Emulator.Close(), s.start(configure)); err != nil {
		t.Fatal(err)
	}
}

// APIURL is the URL that routes hang from: URL with the route prefix.
func (s *Stack) APIURL() string { return s.URL() + s.options.Settings.Values.RoutePrefix }

// Watch prints the end of what is logged during a test, if that test fails.
// Client and Another call it.
func (s *Stack) Watch(t testing.TB) {
	t.Helper()
	if err := dependOnSources(); err != nil {
		t.Fatal(err)
	}
	from := s.Log.size()
	t.Cleanup(func() {
		if tail := s.Log.tail(from); t.Failed() && tail != "" {
			t.Logf("the emulator logged:\n%s", tail)
		}
	})
}

// Close stops everything that the stack started.
func (s *Stack) Close() (err error) {
	return errors.Join(err, s.Emulator.Close(), s.release())
}
