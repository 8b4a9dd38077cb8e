package fleet

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"

	"selenium-flow/shared/aws/logs/metrics"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/wait/parallel"
)

// atOnce is how many slots are looked at together.
const atOnce = 32

// Census counts the nodes.
type Census struct {
	// Busy nodes have a browser, or a session that waits for them. Warm ones do not.
	Busy, Warm int
}

// Reconcile stops the nodes that are dead or that nobody holds, and then brings the
// warm pool to its size. One failure does not keep it from the rest. It is safe
// beside opens and other runs of itself. The census is nil if it could not be taken.
func (f *Fleet) Reconcile(ctx context.Context) (*Census, error) {
	// The order matters. A claim comes before its task, so a task that is listed
	// first and has no slot afterwards is an orphan. What the slots say happened
	// before ECS, the nodes and the sessions are asked about it.
	arns, listErr := f.tasks.list(ctx)
	slots, err := f.InUse(ctx)
	if err != nil {
		return nil, errors.Join(listErr, err)
	}
	claimed := map[string]bool{}
	for _, slot := range slots {
		if claimed[slot.Node.ID] = true; slot.Node.Task != "" {
			arns = append(arns, slot.Node.Task)
		}
	}
	slices.Sort(arns)
	states, describeErr := f.tasks.describe(ctx, slices.Compact(arns))

	var mu sync.Mutex
	up := map[string]bool{}
	failures := parallel.Errors(atOnce, slots, func(slot store.Slot) (err error) {
		state := states[slot.Node.Task]
		if slot.Node.Phase != store.Waiting {
			return f.stopIfUnwanted(ctx, slot, state)
		}
		ready, err := f.tend(ctx, slot, state)
		mu.Lock()
		defer mu.Unlock()
		up[slot.Node.ID] = ready
		return err
	})
	for task, state := range states {
		if state.node != "" && !state.stopped && !claimed[state.node] {
			slog.InfoContext(ctx, "stopping a node", "reason", "It has no slot")
			failures = append(failures, f.tasks.stop(ctx, task, "It has no slot"))
		}
	}
	failures = append(failures, f.trim(ctx, up), f.Restock(ctx))
	census, err := f.census(ctx)
	return census, errors.Join(append(failures, listErr, describeErr, err)...)
}

// tend looks after a node that has had no browser, and reports whether it is ready for one.
func (f *Fleet) tend(ctx context.Context, slot store.Slot, state taskState) (ready bool, err error) {
	node := slot.Node
	if !f.current(node) && f.idle(node) {
		// The trim stops it.
		return false, nil
	}
	if node.Address == "" && state.address != "" {
		if slot, err = f.learnAddress(ctx, slot, state); err != nil || slot.Node.ID != node.ID || slot.Node.Phase != store.Waiting {
			return false, err
		}
		node = slot.Node
	}
	what := overdue
	switch {
	case !state.stopped && f.up(ctx, node):
		f.noteStart(ctx, node, func(_ *store.Pool, s *store.Starts) {
			if node.Launched >= s.FailedAt {
				*s = store.Starts{Took: s.Took}
			}
		})
		return true, nil
	case f.over(node, state):
		what = failureOf(state)
	case f.age(node) < readyWithin:
		_, err = f.launch(ctx, slot)
		return false, err
	case f.upAtLast(ctx, node):
		return true, nil
	}
	// An open may have won it since it was read, and that is why it is not vacant.
	node.Phase = store.Stopping
	slot, won, err := f.store.SwapSlot(ctx, slot, node)
	if !won {
		return false, err
	}
	slog.InfoContext(ctx, "stopping a node", "reason", "It "+what)
	// No call may ever meet a warm node that fails, so no other metric would show it.
	metrics.NodeFailed(ctx)
	f.noteFailure(ctx, node, what)
	return false, f.retire(ctx, slot, "It did not become ready")
}

// stopIfUnwanted is for a node that has been won.
func (f *Fleet) stopIfUnwanted(ctx context.Context, slot store.Slot, state taskState) error {
	why, err := f.verdict(ctx, slot.Node, state)
	if err != nil || why == "" {
		return err
	}
	slog.InfoContext(ctx, "stopping a node", "reason", why, "ecs_reason", state.reason)
	return f.retire(ctx, slot, why)
}

// verdict says why a node must stop, or is empty.
func (f *Fleet) verdict(ctx context.Context, node store.Node, state taskState) (string, error) {
	switch {
	case node.Phase == store.Stopping:
		return "It was left half stopped", nil
	case state.stopped:
		return "Its task has stopped", nil
	case node.Phase == store.Opening && !f.lapsed(node):
		return "", nil
	}

	record, err := f.store.Session(ctx, node.Holder())
	switch b := record.State.Browser; {
	case err != nil:
		return "", err
	case b == nil || b.Node != node.ID || b.Reaped:
		return "No session holds its browser", nil
	case b.NodeURL == "":
		return "Its browser cannot be reached", nil
	case f.over(node, state) && f.grids.Touch(ctx, grid.Session{ID: b.ID, Node: b.NodeURL}) != nil:
		return "Its task has gone", nil
	}
	return "", nil
}

func (f *Fleet) census(ctx context.Context) (*Census, error) {
	slots, err := f.InUse(ctx)
	if err != nil {
		return nil, err
	}
	c := &Census{}
	for _, slot := range slots {
		if f.idle(slot.Node) {
			c.Warm++
		} else {
			c.Busy++
		}
	}
	return c, nil
}
