package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/logs/metrics"
	"selenium-flow/shared/wait"
)

// await returns nil once the reserved node is up and this call has won it.
func (s *search) await(ctx context.Context, slot store.Slot, own bool) error {
	id := slot.Node.ID
	if slot.Node.Task == "" {
		s.progress("Starting a node for " + s.offer.Browser + ".")
	}
	slot, err := s.launch(ctx, slot)
	if err != nil {
		return err
	}
	var asked time.Time
	for slot.Node.ID == id && s.reserved(slot.Node) {
		// A hub that is being replaced comes back, and the node then joins it.
		listed, hubErr := s.hub.Nodes(ctx, topology.NodeCapability)
		up := listed[id].Free
		if due := time.Since(asked) >= askEvery; up || due {
			asked = time.Now()
			if err := s.check(ctx, slot, own, up || hubErr != nil); err != nil {
				return err
			}
			if up {
				return s.win(ctx, slot)
			}
			s.progress(fmt.Sprintf("Waiting for a %s node to start (%d s).", s.offer.Browser, int(s.age(slot.Node).Seconds())))
		}
		if !s.pause(ctx) {
			return s.starting()
		}
		if slot, err = s.renew(ctx, slot); err != nil {
			return err
		}
	}
	return s.lostRace(slot, id)
}

// renew reads the slot again, and lengthens the reservation when that is due.
func (s *search) renew(ctx context.Context, read store.Slot) (store.Slot, error) {
	slot, err := s.store.Slot(ctx, read.Number)
	if err != nil || slot.Node.ID != read.Node.ID {
		return slot, err
	}
	return s.amend(ctx, slot, func(n *store.Node) {
		if s.reserved(*n) && n.Until < s.in(reserveFor) {
			n.Until = s.in(reserveFor + renewEvery)
		}
	})
}

// reserved reports whether a node is waiting for this call's session.
func (s *search) reserved(n store.Node) bool {
	return n.Phase == store.Waiting && n.Holder() == s.holder
}

// lostRace is the outcome of finding that a reserved node has moved on.
func (s *search) lostRace(slot store.Slot, id string) error {
	if n := slot.Node; n.ID == id && n.Phase == store.Bound && n.Holder() == s.holder {
		return errOvertaken
	}
	return errLost
}

// check stops a node that has died, or is overdue and not excused. Only the failure
// of the session's own node is reported: a warm one is just replaced.
func (s *search) check(ctx context.Context, slot store.Slot, own, excused bool) error {
	reason, dead := s.hasStopped(ctx, slot.Node)
	what := "stopped before it was ready: " + quote(cmp.Or(reason, "AWS no longer knows its task"))
	if !dead {
		if excused || s.age(slot.Node) < registerWithin {
			return nil
		}
		what = fmt.Sprintf("did not join the Selenium Grid within %d minutes", int(registerWithin.Minutes()))
	}
	if err := s.retire(ctx, slot, "It did not become ready"); err != nil || !own {
		return cmp.Or(err, error(errLost))
	}
	return fault.New(fault.Unavailable, "The node for %s %s. Trying again starts another.", s.offer.Browser, what).Because(errors.New(what))
}

// win makes the node this call's alone.
func (s *search) win(ctx context.Context, slot store.Slot) error {
	id := slot.Node.ID
	slot, err := s.amend(ctx, slot, func(n *store.Node) {
		if s.reserved(*n) {
			n.Phase, n.Opener, n.Opened, n.Until = store.Opening, s.opener, s.in(0), s.in(time.Until(s.deadline)+bindWithin)
		}
	})
	if n := slot.Node; err != nil || n.ID == id && n.Phase == store.Opening && n.Opener == s.opener {
		return err
	}
	return s.lostRace(slot, id)
}

// pause reports whether there is time for another look. The hub is small and its
// status is not, so a long wait looks less often.
func (s *search) pause(ctx context.Context) bool {
	_ = wait.Sleep(ctx, min(50*time.Millisecond+time.Since(s.started)/20, time.Second))
	return ctx.Err() == nil && time.Now().Before(s.patience)
}

func (s *search) starting() error {
	starting := fault.New(fault.Unavailable,
		"A node for %s is still starting. Repeat the call: it takes that same node.", s.offer.Browser).Because(metrics.ErrExpected)
	starting.RetryAfter = time.Second
	return starting
}
