package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"selenium-flow/shared/aws/logs/metrics"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait"
)

// await returns the slot once the reserved node is up and this call has won it.
func (s *search) await(ctx context.Context, slot store.Slot, own bool) (store.Slot, error) {
	id := slot.Node.ID
	if slot.Node.Task == "" {
		s.progress("Starting a node for " + s.offer.Browser + ".")
	}
	slot, err := s.launch(ctx, slot)
	var asked time.Time
	for waited := false; err == nil && slot.Node.ID == id && s.reserved(slot.Node); {
		if s.up(ctx, slot.Node) {
			return slot, s.win(ctx, slot, waited)
		}
		// ECS is asked sooner for an address than for a death.
		if since := time.Since(asked); since >= askEvery || slot.Node.Address == "" && since >= askEvery/4 {
			asked = time.Now()
			unknown := slot.Node.Address == ""
			if slot, err = s.check(ctx, slot, own); err != nil || unknown && slot.Node.Address != "" {
				continue
			}
			s.progress(fmt.Sprintf("Waiting for a %s node to start (%.0f s, and about %.0f s more).",
				s.offer.Browser, s.age(slot.Node).Seconds(), s.readyIn(s.pool, slot.Node).Seconds()))
		}
		if waited = true; !s.pause(ctx) {
			return slot, s.starting(slot.Node)
		}
		slot, err = s.renew(ctx, slot)
	}
	if err != nil {
		return slot, err
	}
	return slot, s.lostRace(slot, id)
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

// check learns a node's address, and stops one that has died or is overdue. Only the failure
// of the session's own node is reported: a warm one is just replaced.
func (s *search) check(ctx context.Context, slot store.Slot, own bool) (store.Slot, error) {
	state := s.stateOf(ctx, slot.Node)
	what := failureOf(state)
	if !s.over(slot.Node, state) {
		if s.age(slot.Node) < readyWithin || slot.Node.Address == "" && state.address != "" || s.upAtLast(ctx, slot.Node) {
			return s.learnAddress(ctx, slot, state)
		}
		what = overdue
	}
	s.noteFailure(ctx, slot.Node, what)
	if err := s.retire(ctx, slot, "It did not become ready"); err != nil || !own {
		return slot, cmp.Or(err, error(errLost))
	}
	return slot, fault.New(fault.Unavailable, "The node for %s %s. Trying again starts another.", s.offer.Browser, what).Because(errors.New(what))
}

var overdue = fmt.Sprintf("did not answer within %d minutes", int(readyWithin.Minutes()))

func failureOf(state taskState) string {
	return "stopped before it was ready: " + quote(cmp.Or(state.reason, "AWS no longer knows its task"))
}

// win makes the node this call's alone.
func (s *search) win(ctx context.Context, slot store.Slot, waited bool) error {
	id := slot.Node.ID
	slot, err := s.amend(ctx, slot, func(n *store.Node) {
		if s.reserved(*n) {
			n.Phase, n.Opener, n.Opened, n.Until = store.Opening, s.opener, s.in(0), s.in(time.Until(s.deadline)+bindWithin)
		}
	})
	if err != nil {
		return err
	}
	if n := slot.Node; n.ID != id || n.Phase != store.Opening || n.Opener != s.opener {
		return s.lostRace(slot, id)
	}
	var took time.Duration
	if waited {
		took = s.age(slot.Node)
	}
	s.noteOpen(ctx, slot.Node, took)
	return nil
}

// pause reports whether there is time for another look. A long wait looks less often.
func (s *search) pause(ctx context.Context) bool {
	_ = wait.Sleep(ctx, min(50*time.Millisecond+time.Since(s.started)/20, time.Second))
	return ctx.Err() == nil && time.Now().Before(s.patience)
}

func (s *search) starting(n store.Node) error {
	starting := fault.New(fault.Unavailable, "A node for %s is still starting, and should be ready in about %.0f s. Repeat the call: it takes that same node.",
		s.offer.Browser, s.readyIn(s.pool, n).Seconds()).Because(metrics.ErrExpected)
	starting.RetryAfter = time.Second
	return starting
}
