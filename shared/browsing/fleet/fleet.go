// Package fleet starts and stops the Grid's single-use nodes.
//
// ECS lists tasks late, so they are not counted. Instead there are as many slots in
// the table as there may be nodes. A node is claimed in a slot before its task is
// run, and the slot is freed only after its task is stopped. Every change is
// conditional on the slot as it was read, so whoever uses or stops a node has won
// it first.
package fleet

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/config/topology"
)

const (
	// registerWithin is how long a node has, from its claim, to be listed by the hub.
	registerWithin = 5 * time.Minute
	// visibleWithin is how long ECS may deny knowing a task that it has started.
	visibleWithin = time.Minute
	// reserveFor is how long a node is kept for an open that ran out of time.
	reserveFor = 2 * time.Minute
	// renewEvery is how often an open that is still waiting renews that.
	renewEvery = 30 * time.Second
	// bindWithin is how long after its deadline an open may still record its browser.
	bindWithin = 30 * time.Second
)

// Hub is what the fleet asks of the Grid.
type Hub interface {
	Nodes(ctx context.Context, capability string) (map[string]grid.Node, error)
	Touch(ctx context.Context, sessionID string) error
}

// Store is the part of the table that holds the slots, and says which browsers are in use.
type Store interface {
	Slot(ctx context.Context, n int) (store.Slot, error)
	Slots(ctx context.Context) ([]store.Slot, error)
	SwapSlot(ctx context.Context, read store.Slot, node store.Node) (store.Slot, bool, error)
	Session(ctx context.Context, k store.SessionKey) (store.Session, error)
}

// Options say where nodes run, and how many.
type Options struct {
	topology.Fleet
	// Max is the most nodes, warm ones included.
	Max int
	// Warm is how many idle nodes to keep, by browser.
	Warm map[string]int
	Spot bool
	// Now is the clock. Nil means time.Now.
	Now func() time.Time
}

// Fleet keeps nothing between calls, and is safe for concurrent use.
type Fleet struct {
	opts  Options
	store Store
	hub   Hub
	tasks tasks
}

// New sends no request.
func New(st Store, hub Hub, client *ecs.Client, opts Options) *Fleet {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	return &Fleet{opts: opts, store: st, hub: hub, tasks: tasks{client: client, fleet: opts.Fleet, spot: opts.Spot}}
}

// Offers lists the browsers that a node can have. The first of a name is its default.
func (f *Fleet) Offers() []topology.Offer { return f.opts.Offers }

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
	slots, err := f.store.Slots(ctx)
	for _, slot := range slots {
		if node := slot.Node; err == nil && node.Phase == store.Waiting && node.Holder() == holder {
			// If another write comes first, an open wants the node after all.
			node.Workspace, node.Session, node.Until = "", "", 0
			_, _, err = f.store.SwapSlot(ctx, slot, node)
		}
	}
	return err
}

// Lost reports whether a node is known to have stopped, which the hub learns late.
func (f *Fleet) Lost(ctx context.Context, id string) bool {
	slot, found, err := f.find(ctx, id)
	if err != nil {
		return false
	}
	if !found || slot.Node.Phase == store.Stopping {
		return true
	}
	_, dead := f.hasStopped(ctx, slot.Node)
	return dead
}

func (f *Fleet) find(ctx context.Context, id string) (store.Slot, bool, error) {
	slots, err := f.store.Slots(ctx)
	i := slices.IndexFunc(slots, func(s store.Slot) bool { return s.Node.ID == id })
	if i < 0 {
		return store.Slot{}, false, err
	}
	return slots[i], true, nil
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

func (f *Fleet) newNode(offer topology.Offer) store.Node {
	return store.Node{ID: rand.Text(), Phase: store.Waiting, TaskDefinition: offer.TaskDefinition, Claimed: f.opts.Now().UnixMilli()}
}

func (f *Fleet) age(n store.Node) time.Duration { return f.opts.Now().Sub(time.UnixMilli(n.Claimed)) }

// lapsed reports whether the holder, if there is one, has run out of time.
func (f *Fleet) lapsed(n store.Node) bool { return n.Until < f.opts.Now().UnixMilli() }

// idle reports whether a node is anyone's to take.
func (f *Fleet) idle(n store.Node) bool { return n.Phase == store.Waiting && f.lapsed(n) }

// vacancies lists the free slots in order, or none at the limit. Slots beyond a
// limit that was lowered still count.
func (f *Fleet) vacancies(slots []store.Slot) []store.Slot {
	all := make([]store.Slot, f.opts.Max)
	for i := range all {
		all[i].Number = i
	}
	taken := 0
	for _, slot := range slots {
		if slot.Node.ID != "" {
			taken++
		}
		if slot.Number < len(all) {
			all[slot.Number] = slot
		}
	}
	all = slices.DeleteFunc(all, func(s store.Slot) bool { return s.Node.ID != "" })
	return all[:max(0, f.opts.Max-taken)]
}
