// Package fleet starts and stops single-use nodes, each a whole Grid for one browser.
//
// ECS lists tasks late, so they are not counted. Instead there are as many slots in
// the table as there may be nodes. A node is claimed in a slot before its task is
// run, and the slot is freed only after its task is stopped. Every change is
// conditional on the slot as it was read, so whoever uses or stops a node has won
// it first. An open reads a shard of the slots, and two hints: the slot that its
// session last sought, and those of the spares.
//
// A shard has 16 slots. A claim's id is RunTask's client token, so any function may send it again
// and there is still one task. The node's password and address are copied to the session's
// record, so an ordinary call touches no slot and no ECS API. A slot passes through these phases:
//   - waiting: the node is starting or warm, until one call wins it;
//   - opening: it is that call's alone, until the session records the browser or 30 s after the
//     call's deadline;
//   - bound: it lives while the session's record names it;
//   - stopping: anyone may stop it, and the slot is freed once ECS has accepted StopTask.
//
// An open takes the node that its session was waiting for, else a warm one, else a new one, which
// at the limit replaces an idle node of another browser. Until a node has been timed, its start
// is estimated at 90 s.
package fleet

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/config/topology"
)

const (
	// readyWithin is how long a node has, from its claim, to answer.
	readyWithin = 5 * time.Minute
	// visibleWithin is how long ECS may deny knowing a task that it has started.
	visibleWithin = time.Minute
	// reserveFor is how long a node is kept for an open that ran out of time.
	reserveFor = 2 * time.Minute
	// renewEvery is how often an open that is still waiting renews that.
	renewEvery = 30 * time.Second
	// bindWithin is how long after its deadline an open may still record its browser.
	bindWithin = 30 * time.Second
)

// Grids is what the fleet asks of its nodes, each by its URL.
type Grids interface {
	Vacant(ctx context.Context, node string) bool
	Touch(ctx context.Context, browser grid.Session) error
}

// Options say where nodes run, and how many.
type Options struct {
	topology.Fleet
	// Max is the most nodes, warm ones included.
	Max int
	// Warm is how many idle nodes to keep, by browser. Nil keeps one spare while opens keep coming.
	Warm map[string]int
	Spot bool
	// Now is the clock. Nil means time.Now.
	Now func() time.Time
}

// Fleet keeps nothing between calls, and is safe for concurrent use.
type Fleet struct {
	opts  Options
	store *store.Store
	grids Grids
	tasks tasks
}

// New sends no request.
func New(st *store.Store, grids Grids, client *ecs.Client, opts Options) *Fleet {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	return &Fleet{opts: opts, store: st, grids: grids, tasks: tasks{client: client, fleet: opts.Fleet, spot: opts.Spot}}
}

// Offers lists the browsers that a node can have. The first of a name is its default.
func (f *Fleet) Offers() []topology.Offer { return f.opts.Offers }

// Proxied reports whether pages are meant to be kept from private addresses.
func (f *Fleet) Proxied() bool { return f.opts.Proxied }

// Keep records that a node's browser is on its holder's record. From then on the
// node lives as long as it stays there.
func (f *Fleet) Keep(ctx context.Context, id string) error {
	return f.advance(ctx, id, store.Bound, func(store.Slot) error { return nil })
}

// Release stops a node and frees its slot. One that has gone counts as released.
func (f *Fleet) Release(ctx context.Context, id string) error {
	return f.advance(ctx, id, store.Stopping, func(slot store.Slot) error { return f.free(ctx, slot, "Its browser ended") })
}

// Forgo gives up the node that a session was waiting for, which is then a warm one.
func (f *Fleet) Forgo(ctx context.Context, holder store.SessionKey) error {
	_, slot, err := f.sought(ctx, holder)
	if node := slot.Node; err == nil && node.Phase == store.Waiting && node.Holder() == holder {
		// If another write comes first, an open wants the node after all.
		node.Workspace, node.Session, node.Until = "", "", 0
		_, _, err = f.store.SwapSlot(ctx, slot, node)
	}
	return err
}

// sought gives the slot that a session last went for. It is zero if the hint has no revision.
func (f *Fleet) sought(ctx context.Context, holder store.SessionKey) (store.Sought, store.Slot, error) {
	hint, err := f.store.Sought(ctx, holder)
	if err != nil || hint.Revision == "" {
		return hint, store.Slot{}, err
	}
	slot, err := f.store.Slot(ctx, hint.Slot)
	return hint, slot, err
}

// InUse lists the slots that have a node.
func (f *Fleet) InUse(ctx context.Context) ([]store.Slot, error) {
	_, slots, err := f.readAll(ctx)
	return slices.DeleteFunc(slots, func(slot store.Slot) bool { return slot.Node.ID == "" }), err
}

func (f *Fleet) readAll(ctx context.Context) (store.Pool, []store.Slot, error) {
	pool, err := f.store.Pool(ctx)
	if err != nil {
		return pool, nil, err
	}
	n := f.opts.Max
	if f.overhangs(pool) {
		n = pool.Extent
	}
	slots, err := f.store.Slots(ctx, n)
	return pool, slots, err
}

// Address stands where a Grid's would.
func (f *Fleet) Address() string { return "fleet" }

// Status counts the browsers, and is ready if an open would get a node.
func (f *Fleet) Status(ctx context.Context) (grid.Status, error) {
	slots, err := f.InUse(ctx)
	status := grid.Status{Ready: len(slots) < f.opts.Max}
	for _, slot := range slots {
		if status.Ready = status.Ready || f.idle(slot.Node); slot.Node.Phase == store.Bound {
			status.Sessions++
		}
	}
	return status, err
}

// Lost reports whether a node is known to have stopped.
func (f *Fleet) Lost(ctx context.Context, id string) bool {
	slot, found, err := f.find(ctx, id)
	if err != nil {
		return false
	}
	if !found || slot.Node.Phase == store.Stopping {
		return true
	}
	return f.over(slot.Node, f.stateOf(ctx, slot.Node))
}

// find goes by the slot's number, with which a node's id starts.
func (f *Fleet) find(ctx context.Context, id string) (store.Slot, bool, error) {
	first, _, _ := strings.Cut(id, "-")
	number, notOurs := strconv.Atoi(first)
	if notOurs != nil {
		return store.Slot{}, false, nil
	}
	slot, err := f.store.Slot(ctx, number)
	return slot, err == nil && slot.Node.ID == id, err
}

// advance moves a node on to a phase and then calls then, unless the node has gone.
func (f *Fleet) advance(ctx context.Context, id string, phase store.Phase, then func(store.Slot) error) error {
	slot, found, err := f.find(ctx, id)
	if !found {
		return err
	}
	slot, err = f.amend(ctx, slot, func(n *store.Node) {
		if n.Phase == store.Opening && phase == store.Bound {
			n.Opened = f.opts.Now().UnixMilli()
		}
		if n.Phase != store.Stopping {
			n.Phase = phase
		}
	})
	if err != nil || slot.Node.ID != id {
		return err
	}
	return then(slot)
}

// amend changes a slot's node, again on a fresh read if another write came first.
// It returns the slot as it then is, which may hold another node or none.
func (f *Fleet) amend(ctx context.Context, slot store.Slot, change func(*store.Node)) (store.Slot, error) {
	for id := slot.Node.ID; slot.Node.ID == id; {
		node := slot.Node
		if change(&node); node == slot.Node {
			break
		}
		next, won, err := f.store.SwapSlot(ctx, slot, node)
		if won || err != nil {
			return next, err
		}
		if next, err = f.store.Slot(ctx, slot.Number); err != nil {
			return slot, err
		}
		slot = next
	}
	return slot, nil
}

func (f *Fleet) newNode(slot store.Slot, offer topology.Offer) store.Node {
	return store.Node{
		ID: fmt.Sprint(slot.Number, "-", rand.Text()), Password: rand.Text(), Phase: store.Waiting,
		Browser: offer.Browser, TaskDefinition: offer.TaskDefinition, Claimed: f.opts.Now().UnixMilli(),
	}
}

func urlOf(n store.Node) string {
	return (&url.URL{Scheme: "http", User: url.UserPassword(topology.NodeUser, n.Password), Host: n.Address}).String()
}

// probeWithin is short, since nothing answers at a task's address until it has its network.
const probeWithin = time.Second

// upAtLast gives a node that is about to be called a failure a longer look.
func (f *Fleet) upAtLast(ctx context.Context, n store.Node) bool {
	return n.Address != "" && f.grids.Vacant(ctx, urlOf(n))
}

// up reports whether a node is ready for a browser.
func (f *Fleet) up(ctx context.Context, n store.Node) bool {
	ctx, cancel := context.WithTimeout(ctx, probeWithin)
	defer cancel()
	return f.upAtLast(ctx, n)
}

func (f *Fleet) age(n store.Node) time.Duration { return f.opts.Now().Sub(time.UnixMilli(n.Claimed)) }

// lapsed reports whether the holder, if there is one, has run out of time.
func (f *Fleet) lapsed(n store.Node) bool { return n.Until < f.opts.Now().UnixMilli() }

// idle reports whether a node is anyone's to take.
func (f *Fleet) idle(n store.Node) bool { return n.Phase == store.Waiting && f.lapsed(n) }
