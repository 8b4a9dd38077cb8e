package fleet

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/logs/metrics"
	"selenium-flow/shared/wait/parallel"
)

// atOnce is how many slots are looked at together.
const atOnce = 8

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
	// before the hub, ECS and the sessions are asked about it.
	arns, listErr := f.tasks.list(ctx)
	slots, err := f.store.Slots(ctx)
	if err != nil {
		return nil, errors.Join(listErr, err)
	}
	claimed := map[string]bool{}
	for _, slot := range slots {
		claimed[slot.Node.ID] = true
		if task := slot.Node.Task; task != "" && !slices.Contains(arns, task) {
			arns = append(arns, task)
		}
	}
	states, describeErr := f.tasks.describe(ctx, arns)
	listed, hubErr := f.hub.Nodes(ctx, topology.NodeCapability)

	failures := parallel.Errors(atOnce, slots, func(slot store.Slot) error {
		if slot.Node.ID == "" {
			return nil
		}
		return f.stopIfUnwanted(ctx, slot, states[slot.Node.Task], listed)
	})
	for task, state := range states {
		if state.node != "" && !state.stopped && !claimed[state.node] {
			slog.InfoContext(ctx, "stopping a node", "reason", "It has no slot")
			failures = append(failures, f.tasks.stop(ctx, task, "It has no slot"))
		}
	}
	if hubErr == nil {
		failures = append(failures, f.trim(ctx, listed), f.fill(ctx))
	}
	census, err := f.census(ctx)
	return census, errors.Join(append(failures, listErr, describeErr, hubErr, err)...)
}

// stopIfUnwanted stops a node that has no future. listed is nil if the hub did not answer.
func (f *Fleet) stopIfUnwanted(ctx context.Context, slot store.Slot, state taskState, listed map[string]grid.Node) error {
	why, err := f.verdict(ctx, slot.Node, state, listed)
	switch {
	case err != nil:
		return err
	case why != "":
		slog.InfoContext(ctx, "stopping a node", "reason", why, "ecs_reason", state.reason)
		if slot.Node.Phase == store.Waiting {
			// No call may ever meet a warm node that fails, so no other metric would show it.
			metrics.NodeFailed(ctx)
		}
		return f.retire(ctx, slot, why)
	}
	_, err = f.launch(ctx, slot)
	return err
}

// verdict says why a node must stop, or is empty.
func (f *Fleet) verdict(ctx context.Context, node store.Node, state taskState, listed map[string]grid.Node) (string, error) {
	onHub, isListed := listed[node.ID]
	switch {
	case node.Phase == store.Stopping:
		return "It was left half stopped", nil
	case state.stopped, f.over(node, state) && listed != nil && !isListed:
		return "Its task has stopped", nil
	case node.Phase == store.Waiting:
		if listed != nil && !onHub.Free && f.age(node) > registerWithin {
			return "The hub does not offer it", nil
		}
		return "", nil
	case node.Phase == store.Opening && !f.lapsed(node):
		return "", nil
	}

	record, err := f.store.Session(ctx, node.Holder())
	switch b := record.State.Browser; {
	case err != nil:
		return "", err
	case b == nil || b.Node != node.ID || b.Reaped:
		return "No session holds its browser", nil
	case listed != nil && !isListed && grid.CodeOf(f.hub.Touch(ctx, b.ID)) == grid.Gone:
		// A new hub does not take a node that has a browser.
		return "The hub has lost its browser", nil
	}
	return "", nil
}

// pool is how many idle nodes to keep, by task definition.
func (f *Fleet) pool() map[string]int {
	sizes := map[string]int{}
	for browser, size := range f.opts.Warm {
		if i := slices.IndexFunc(f.opts.Offers, func(o topology.Offer) bool { return o.Browser == browser }); i >= 0 {
			sizes[f.opts.Offers[i].TaskDefinition] = size
		}
	}
	return sizes
}

// trim stops the idle nodes that the pool has no place for, such as those of an
// older task definition. Two runs pick the same ones.
func (f *Fleet) trim(ctx context.Context, listed map[string]grid.Node) error {
	slots, err := f.store.Slots(ctx)
	failures := []error{err}
	starting := func(s store.Slot) int {
		if listed[s.Node.ID].Free {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(slots, func(a, b store.Slot) int { return cmp.Compare(starting(a), starting(b)) })
	places := f.pool()
	for _, slot := range slots {
		switch node := slot.Node; {
		case !f.idle(node):
		case places[node.TaskDefinition] > 0 && slot.Number < f.opts.Max:
			places[node.TaskDefinition]--
		default:
			failures = append(failures, f.retire(ctx, slot, "The warm pool has no place for it"))
		}
	}
	return errors.Join(failures...)
}

// fill starts the nodes that the pool lacks. It counts afresh before each and takes
// the lowest free slot, so of two runs that see the same gap, one loses.
func (f *Fleet) fill(ctx context.Context) error {
	for {
		slots, err := f.store.Slots(ctx)
		if err != nil {
			return err
		}
		lacking := f.pool()
		for _, slot := range slots {
			if f.idle(slot.Node) {
				lacking[slot.Node.TaskDefinition]--
			}
		}
		free := f.vacancies(slots)
		i := slices.IndexFunc(f.opts.Offers, func(o topology.Offer) bool { return lacking[o.TaskDefinition] > 0 })
		if i < 0 || len(free) == 0 {
			return nil
		}
		slot, won, err := f.store.SwapSlot(ctx, free[0], f.newNode(f.opts.Offers[i]))
		if won {
			_, err = f.launch(ctx, slot)
		}
		if err != nil {
			return err
		}
	}
}

func (f *Fleet) census(ctx context.Context) (*Census, error) {
	slots, err := f.store.Slots(ctx)
	if err != nil {
		return nil, err
	}
	c := &Census{}
	for _, slot := range slots {
		switch {
		case f.idle(slot.Node):
			c.Warm++
		case slot.Node.ID != "":
			c.Busy++
		}
	}
	return c, nil
}
