// Package inprocess wires runs and schedules inside a testing/synctest bubble, on the
// emulator's table. There is no browser: a flow's one tool only takes time.
package inprocess

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/awsenv"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/config/overrides"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files"
	"selenium-flow/shared/files/notes"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/shared/secrets/vault"
	"selenium-flow/tests/harness"
)

var (
	stores *harness.Stores
	s3     *httptest.Server
)

// memoryBucket stands in for S3, which refuses a request that is dated by a bubble's clock.
func memoryBucket() http.HandlerFunc {
	var contents sync.Map
	return func(w http.ResponseWriter, r *http.Request) {
		switch content, found := contents.Load(r.URL.Path); {
		case refusedByBucket(r.URL.Path):
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.Method == http.MethodPut:
			contents.Store(r.URL.Path, Must(io.ReadAll(r.Body)))
		case r.Method == http.MethodDelete:
			contents.Delete(r.URL.Path)
		case found:
			Must(w.Write(content.([]byte)))
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}
}

// bucketDown has the workspaces whose objects the bucket refuses.
var bucketDown sync.Map

func refusedByBucket(path string) bool {
	return strings.Contains(path, "/"+topology.RunsFolder+"/") && slices.ContainsFunc(strings.Split(path, "/"), func(part string) bool {
		_, down := bucketDown.Load(part)
		return down
	})
}

// RefuseBucket answers 503 to every request for the objects of the workspace's runs, until up is called.
func (w *Workspace) RefuseBucket() (up func()) {
	bucketDown.Store(w.Caller.Workspace, true)
	return func() { bucketDown.Delete(w.Caller.Workspace) }
}

// Main runs a package's tests with the stores started.
func Main(m *testing.M) {
	var err error
	if stores, err = harness.StartStores(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	s3 = httptest.NewUnstartedServer(memoryBucket())
	s3.Config.SetKeepAlivesEnabled(false)
	s3.Start()
	code := m.Run()
	s3.Close()
	if err := stores.Close(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// Must turns an error into a panic, which fails the test from any goroutine.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("%v: %s", err, fault.Trace(err)))
	}
	return value
}

// Flow is the name of a workspace's one flow.
const Flow = "job"

// Workspace is one test's, and stands in for all that its runs reach.
type Workspace struct {
	Caller caller.Caller
	// MaxDelay is how late a firing may be in the processes that are made next.
	MaxDelay time.Duration
	// SiteDataDown and WebhookDown make those calls of a run's fail.
	SiteDataDown, WebhookDown atomic.Bool

	mu        sync.Mutex
	steps     []int
	events    []run.Ref
	announced []time.Time
}

// New saves a flow with a step for each duration, and gives the first process.
func New(t *testing.T, steps ...time.Duration) (*Workspace, *Process) {
	w := &Workspace{Caller: caller.Caller{Workspace: strings.ToLower(rand.Text())}, MaxDelay: 15 * time.Minute}
	p := w.NewProcess()
	source := "description: Takes time.\nsteps:\n"
	for i, lasts := range steps {
		source += fmt.Sprintf("  - tool: work\n    args: {step: %d, seconds: %.0f}\n", i+1, lasts.Seconds())
	}
	if _, _, err := p.library.Save(t.Context(), w.Caller.Workspace, library.Draft{Name: Flow, YAML: []byte(source)}, w.tools()); err != nil {
		t.Fatal(err)
	}
	return w, p
}

func (w *Workspace) tools() *registry.Registry {
	type work struct {
		Step    int `json:"step"`
		Seconds int `json:"seconds"`
	}
	return registry.New([]registry.Row{registry.Define(registry.Spec{Name: "work", Step: true},
		func(_ context.Context, _ registry.Call, in work) (struct{}, error) {
			w.locked(func() { w.steps = append(w.steps, in.Step) })
			time.Sleep(time.Duration(in.Seconds) * time.Second)
			return struct{}{}, nil
		})}, nil)
}

func (w *Workspace) locked(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

// Call is the workspace's caller, wanting an answer within that time.
func (w *Workspace) Call(within time.Duration) registry.Call {
	return registry.Call{Caller: w.Caller, AnswerBy: time.Now().Add(within), Progress: func(string) {}, Scrub: func(text string) string { return text }}
}

// Steps lists the number of each step that has begun.
func (w *Workspace) Steps() (steps []int) {
	w.locked(func() { steps = slices.Clone(w.steps) })
	return steps
}

// TakeEvents gives the worker's invocations since it was last called.
func (w *Workspace) TakeEvents() (events []run.Ref) {
	w.locked(func() { events, w.events = w.events, nil })
	return events
}

// Announced lists when a run's end was announced, whether or not that worked.
func (w *Workspace) Announced() (times []time.Time) {
	w.locked(func() { times = slices.Clone(w.announced) })
	return times
}

// Send makes it a run.Worker.
func (w *Workspace) Send(_ context.Context, event any) error {
	w.locked(func() { w.events = append(w.events, *event.(run.Event).Run) })
	return nil
}

// SiteData is part of run.Schedules.
func (w *Workspace) SiteData(context.Context, run.Origin) (string, error) {
	return "", failIf(&w.SiteDataDown)
}

// SaveSiteData is part of run.Schedules.
func (w *Workspace) SaveSiteData(context.Context, run.Origin, store.SessionKey) error { return nil }

// Finished is part of run.Schedules.
func (w *Workspace) Finished(context.Context, run.Finished) error {
	w.locked(func() { w.announced = append(w.announced, time.Now()) })
	return failIf(&w.WebhookDown)
}

func failIf(down *atomic.Bool) error {
	if down.Load() {
		return fault.New(fault.Unavailable, "It is down.")
	}
	return nil
}

// Table is the store as one process sees it.
type Table struct {
	*store.Store
	// Down fails the process's saves of runs, and its reads of schedules.
	Down      atomic.Bool
	workspace string
}

// SaveRun fails while the table is down.
func (t *Table) SaveRun(ctx context.Context, next store.Run) (store.Run, bool, error) {
	if err := failIf(&t.Down); err != nil {
		return store.Run{}, false, err
	}
	return t.Store.SaveRun(ctx, next)
}

// Schedule fails while the table is down.
func (t *Table) Schedule(ctx context.Context, workspace, name string) (store.Schedule, error) {
	if err := failIf(&t.Down); err != nil {
		return store.Schedule{}, err
	}
	return t.Store.Schedule(ctx, workspace, name)
}

// OpenRuns reads the workspace's own, since the index has other tests' and lags in real time.
func (t *Table) OpenRuns(ctx context.Context) ([]store.Run, error) {
	runs, err := t.Runs(ctx, t.workspace, store.RunPage{Limit: 100})
	return slices.DeleteFunc(runs, func(r store.Run) bool { return !r.Open }), err
}

// Network carries a process's requests to the table.
type Network struct{ down atomic.Pointer[string] }

// Refuse answers 503 to the requests whose operation has that text, until up is called.
func (n *Network) Refuse(text string) (up func()) {
	n.down.Store(&text)
	return func() { n.down.Store(nil) }
}

// Do makes it the SDK's client.
func (n *Network) Do(r *http.Request) (*http.Response, error) {
	if text := n.down.Load(); text != nil && strings.Contains(r.Header.Get("X-Amz-Target"), *text) {
		if r.Body != nil {
			Must(io.Copy(io.Discard, r.Body))
		}
		return &http.Response{StatusCode: http.StatusServiceUnavailable, Header: http.Header{}, Body: http.NoBody, Request: r}, nil
	}
	// A connection that stayed open would keep the bubble's clock from moving.
	return (&http.Transport{DisableKeepAlives: true}).RoundTrip(r)
}

// Process is one function's services.
type Process struct {
	Network   *Network
	Table     *Table
	Runs      *run.Service
	Schedules *schedule.Service
	library   *library.Service
}

// NewProcess wires another, as package app does.
func (w *Workspace) NewProcess() *Process {
	config := stores.SDKConfig(harness.TestFunction)
	network := &Network{}
	config.HTTPClient, config.APIOptions = network, append(config.APIOptions, awsenv.RideOutages)
	config.Retryer = func() aws.Retryer { return aws.NopRetryer{} }
	s3Config := config
	s3Config.BaseEndpoint = &s3.URL

	document := settings.Defaults()
	values, records, bucket := document.Values, store.New(dynamodb.NewFromConfig(config), stores.Table), objects.New(s3Config, "bucket")
	table, overrides, apiKeys := &Table{Store: records, workspace: w.Caller.Workspace}, overrides.New(records, document), auth.NewKeys(records)
	secrets := vault.New(values.Secrets, vault.NewManager(config, "test/", records), "key")
	repository := schedule.NewRepository(schedule.Parts{
		Overrides: overrides, Store: table, Objects: bucket, Keys: apiKeys, StepRules: w.tools, Now: time.Now,
		Timers: schedule.NewTimers(config, schedule.TimerConfig{MaxDelay: w.MaxDelay}),
	})
	flows := library.New(records, bucket, repository.ForLibrary)
	noGrid := Must(grid.New(stores.URL()))
	parts := session.Parts{Store: records, Objects: bucket, Grid: noGrid, Vault: secrets, Overrides: overrides, Notes: notes.New(records)}
	kept := files.New(files.Parts{Store: records, Objects: bucket, Grid: noGrid, Browsers: session.NewDirectory(parts)})
	sessions := session.New(parts, kept, flows)
	runs := run.New(run.Parts{
		Store: table, Objects: bucket, Keys: apiKeys, Schedules: w, Library: flows, Files: kept, Sessions: sessions, Shield: secrets.Shield,
		Steps: sync.OnceValue(w.tools), Worker: w, Limits: values.Runs, Retention: values.Files.Retention(), Now: time.Now,
	})
	return &Process{Network: network, Table: table, Runs: runs, Schedules: schedule.New(repository, flows, runs), library: flows}
}

// Work delivers each event to the worker, which has a function's lifetime for it.
func (p *Process) Work(t *testing.T, events []run.Ref) {
	t.Helper()
	for _, ref := range events {
		ctx, cancel := context.WithTimeout(t.Context(), 15*time.Minute)
		if err := p.Runs.Work(ctx, ref); err != nil {
			t.Error(err)
		}
		cancel()
	}
}

// Reconcile is what the reconcile function does for runs.
func (p *Process) Reconcile(t *testing.T) {
	t.Helper()
	if err := p.Runs.Reconcile(t.Context()); err != nil {
		t.Error(err)
	}
}
