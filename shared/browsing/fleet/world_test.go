package fleet_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/ecs"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/local/emulator/cluster"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/fleet"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/config/topology"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/harness"
)

// world is a fleet on the emulated table and ECS, whose nodes and hub are scripted.
type world struct {
	*testing.T
	opts    fleet.Options
	cloud   *awsfault.Cloud
	cluster *cluster.Cluster
	// store is the test's own, which no fault strikes.
	store *store.Store
	// skew is how far the fleet's clock is ahead.
	skew atomic.Int64

	mu sync.Mutex
	// listed holds the nodes on the hub. hubDown is its failure, if it is down.
	listed  map[string]grid.Node
	hubDown error
}

const (
	underTest = "fleet"
	listLag   = 30 * time.Millisecond
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}

func newWorld(t *testing.T, most int, warm map[string]int) *world {
	return newLaggingWorld(t, most, warm, listLag)
}

func newLaggingWorld(t *testing.T, most int, warm map[string]int, listLag time.Duration) *world {
	w := &world{T: t, listed: map[string]grid.Node{}}
	w.cluster = cluster.New(cluster.Config{
		ARNPrefix: cloud.ARNPrefix(cloud.ECS), Families: harness.Browsers, Container: topology.NodeContainer,
		Launch: w.launch, ListLag: listLag,
	})
	tools, err := harness.Toolchain()
	w.must(err)
	aws, err := cloud.Start(t.Context(), cloud.Config{Node: tools.Node, Dynalite: tools.Dynalite, Dir: t.TempDir(), Cluster: w.cluster})
	w.must(err)
	w.cloud = awsfault.On(aws)
	t.Cleanup(func() {
		w.must(w.cloud.Close())
		w.must(w.cluster.Close())
	})
	w.store = store.New(dynamodb.NewFromConfig(w.cloud.SDKConfig(harness.TestFunction)), cloud.Table)
	w.opts = fleet.Options{
		Fleet: topology.Fleet{Cluster: cluster.Name, Subnets: []string{"subnet"}}, Max: most, Warm: warm,
		Now: func() time.Time { return time.Now().Add(time.Duration(w.skew.Load())) },
	}
	for _, name := range harness.Browsers {
		w.opts.Offers = append(w.opts.Offers, topology.Offer{Browser: name, TaskDefinition: w.cluster.TaskDefinition(name)})
	}
	return w
}

// fleet is a function's, with the options as they now are.
func (w *world) fleet() *fleet.Fleet {
	config := w.cloud.SDKConfig(underTest)
	config.Retryer = func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) { o.MaxBackoff, o.RateLimiter = time.Millisecond, ratelimit.None })
	}
	return fleet.New(store.New(dynamodb.NewFromConfig(config), cloud.Table), w, ecs.NewFromConfig(config), w.opts)
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// pass moves the fleet's clock on. ECS keeps real time, so its lag is waited out first.
func (w *world) pass(d time.Duration) {
	time.Sleep(listLag)
	w.skew.Add(int64(d))
}

// node joins the hub at once, and leaves it when it is killed.
type node struct {
	kill  func()
	ended chan struct{}
}

func (n node) Wait() { <-n.ended }
func (n node) Kill() { n.kill() }

func (w *world) launch(_ string, env map[string]string) (cluster.Container, error) {
	var stereotype map[string]string
	if err := json.Unmarshal([]byte(env[topology.EnvNodeStereotype]), &stereotype); err != nil {
		return nil, err
	}
	id, ended := stereotype[topology.NodeCapability], make(chan struct{})
	w.onHub(func() { w.listed[id] = grid.Node{Free: true} })
	return node{ended: ended, kill: func() {
		w.onHub(func() { delete(w.listed, id) })
		close(ended)
	}}, nil
}

func (w *world) onHub(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

func (w *world) Nodes(context.Context, string) (nodes map[string]grid.Node, err error) {
	w.onHub(func() {
		if err = w.hubDown; err == nil {
			nodes = maps.Clone(w.listed)
		}
	})
	return nodes, err
}

// Touch takes a browser's id to be its node's.
func (w *world) Touch(_ context.Context, id string) (err error) {
	w.onHub(func() {
		if _, found := w.listed[id]; !found {
			err = grid.ErrGone
		}
	})
	return err
}

func (w *world) take(f *fleet.Fleet, key store.SessionKey, offer int, within time.Duration) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), within)
	defer cancel()
	return f.Take(ctx, key, w.opts.Offers[offer], func(string) {})
}

// bind starts a browser on the node, and reports whether it became the session's.
func (w *world) bind(key store.SessionKey, id string) bool {
	w.onHub(func() {
		if _, found := w.listed[id]; found {
			w.listed[id] = grid.Node{}
		}
	})
	record, err := w.store.Session(context.Background(), key)
	if err == nil && record.State.Browser == nil {
		state := store.State{Browser: &store.Browser{ID: id, Node: id}, Options: options.Resolved{SetBy: map[string]options.Source{}}}
		record, err = w.store.Bind(context.Background(), key, record.Generation, state, nil, time.Now().Add(time.Hour))
	}
	if err != nil {
		w.Error(err)
	}
	return record.State.BrowserID() == id
}

// unbind takes the browser off the session's record, and returns its node.
func (w *world) unbind(key store.SessionKey) (id string) {
	record, err := w.store.Session(context.Background(), key)
	if id = record.State.BrowserID(); id != "" {
		_, err = w.store.End(context.Background(), key, record.State, time.Now().Add(time.Hour))
	}
	if err != nil {
		w.Error(err)
	}
	return id
}

// live maps the nodes whose tasks are live to those tasks.
func (w *world) live() map[string]cluster.Task {
	live := map[string]cluster.Task{}
	for _, task := range w.cluster.Tasks() {
		if task.Live {
			live[task.ClientToken] = task
		}
	}
	return live
}

// settle reconciles, and checks that the tasks and the slots agree with the census.
func (w *world) settle(want fleet.Census) {
	w.Helper()
	got, err := w.fleet().Reconcile(context.Background())
	w.must(err)
	slots, err := w.store.Slots(context.Background())
	w.must(err)
	live := w.live()
	if *got != want || len(live) != want.Busy+want.Warm {
		w.Fatalf("got %+v with the tasks %+v in %+v, want %+v", *got, live, slots, want)
	}
	for _, slot := range slots {
		if slot.Node.ID != "" && live[slot.Node.ID].ARN != slot.Node.Task {
			w.Fatalf("the slot %+v has no live task", slot)
		}
	}
}

func session(name string) store.SessionKey {
	return store.SessionKey{Workspace: name, Session: "admin"}
}
