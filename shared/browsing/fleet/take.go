package fleet

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
)

const (
	// browserNeeds is the time that a wait leaves for starting the browser. A node
	// serves once, so a start that was cut short would cost the caller its node.
	browserNeeds = 15 * time.Second
	// followFor is how long an open waits for another open of the same session.
	followFor = 20 * time.Second
	// askEvery spaces a waiting open's progress, and its questions to ECS.
	askEvery = 2 * time.Second
	// losses bounds how often an open starts over because its node was taken or dead.
	losses = 5
)

var (
	// errLost sends an open round again, for another node.
	errLost      = fault.New(fault.Unavailable, "The nodes kept changing under the call. Try again.")
	errOvertaken = errors.New("another open of the session has its browser")
)

// search is one call's search for a node.
type search struct {
	*Fleet
	holder   store.SessionKey
	offer    topology.Offer
	progress func(string)
	// opener tells this call's write from that of another call of the same session.
	opener            string
	started, deadline time.Time
	// patience is when the call stops waiting.
	patience time.Time
	// began is started, as a slot holds a time.
	began int64
}

// Take returns the id of a node that the hub lists, and on which this call alone
// may start a browser until ctx's deadline. The caller must Keep or Release it. If
// the node is not up in time, it stays the session's, for the next Take. The id is
// empty, with no error, if another call has meanwhile given the session a browser.
func (f *Fleet) Take(ctx context.Context, holder store.SessionKey, offer topology.Offer, progress func(string)) (string, error) {
	deadline, _ := ctx.Deadline()
	s := &search{
		Fleet: f, holder: holder, offer: offer, progress: progress, opener: rand.Text(), began: f.opts.Now().UnixMilli(),
		started: time.Now(), deadline: deadline, patience: deadline.Add(-min(browserNeeds, time.Until(deadline)/2)),
	}
	for range losses {
		slot, own, err := s.reserve(ctx)
		if err == nil {
			err = s.await(ctx, slot, own)
		}
		switch {
		case err == nil:
			return slot.Node.ID, nil
		case errors.Is(err, errOvertaken):
			return "", nil
		case !errors.Is(err, errLost):
			return "", err
		}
	}
	return "", errLost
}

// in is a time to come, as a slot holds it.
func (s *search) in(d time.Duration) int64 { return s.opts.Now().Add(d).UnixMilli() }

// reserve wins a slot for the session. own is whether its node was meant for the
// session before this call looked, or is new, rather than warm.
func (s *search) reserve(ctx context.Context) (_ store.Slot, own bool, _ error) {
	// With no hub a node could never be used, so none is started.
	listed, err := s.hub.Nodes(ctx, topology.NodeCapability)
	if err != nil {
		return store.Slot{}, false, err
	}
	// It goes round only when another call has won a slot, or this one has freed one.
	for {
		slots, err := s.store.Slots(ctx)
		if err != nil {
			return store.Slot{}, false, err
		}
		if i := slices.IndexFunc(slots, s.beingOpened); i >= 0 {
			if err := s.follow(ctx, slots[i]); err != nil {
				return store.Slot{}, false, err
			}
			continue
		}
		if slices.ContainsFunc(slots, s.boundMeanwhile) {
			return store.Slot{}, false, errOvertaken
		}
		slot, found := s.choose(slots, listed)
		if !found {
			if err := s.makeRoom(ctx, slots); err != nil {
				return store.Slot{}, false, err
			}
			continue
		}
		node := slot.Node
		own = node.ID == "" || node.Holder() == s.holder && !listed[node.ID].Free
		if node.ID == "" {
			node = s.newNode(s.offer)
		}
		node.Workspace, node.Session, node.Until = s.holder.Workspace, s.holder.Session, s.in(reserveFor+renewEvery)
		if slot, won, err := s.store.SwapSlot(ctx, slot, node); won || err != nil {
			return slot, own, err
		}
	}
}

// choose prefers the session's own node, then a warm one that is up, then one that
// is on its way, then a free slot.
func (s *search) choose(slots []store.Slot, listed map[string]grid.Node) (store.Slot, bool) {
	for _, suits := range []func(store.Node) bool{
		s.reserved,
		func(n store.Node) bool { return s.idle(n) && listed[n.ID].Free },
		func(n store.Node) bool { return s.idle(n) && s.age(n) < registerWithin },
	} {
		for _, slot := range slots {
			if n := slot.Node; n.Phase == store.Waiting && n.TaskDefinition == s.offer.TaskDefinition && suits(n) {
				return slot, true
			}
		}
	}
	if free := s.vacancies(slots); len(free) > 0 {
		return slices.MaxFunc(free, func(a, b store.Slot) int { return bytes.Compare(s.rank(a), s.rank(b)) }), true
	}
	return store.Slot{}, false
}

// rank puts the slots in an order of the session's own. So a burst of opens does not
// queue for one slot after another, and two opens of one session contend for the same.
func (s *search) rank(slot store.Slot) []byte {
	sum := sha256.Sum256(fmt.Append(nil, s.holder, slot.Number))
	return sum[:]
}

// makeRoom stops a node that nobody else is waiting for, or refuses the open.
func (s *search) makeRoom(ctx context.Context, slots []store.Slot) error {
	var failure error
	for _, slot := range slots {
		n := slot.Node
		if n.Phase == store.Stopping || s.idle(n) || s.reserved(n) {
			if failure = s.retire(ctx, slot, "Another browser needed its slot"); failure == nil {
				return nil
			}
		}
	}
	full := fault.New(fault.Unavailable,
		"The limit of %d browsers at once is reached (stack.max_nodes). End one with end_browser, or try again later.", s.opts.Max)
	full.RetryAfter = 10 * time.Second
	return cmp.Or(failure, error(full.Because(topology.ErrFleetFull)))
}

func (s *search) beingOpened(slot store.Slot) bool {
	n := slot.Node
	return n.Phase == store.Opening && n.Holder() == s.holder && s.opts.Now().Sub(time.UnixMilli(n.Opened)) < followFor
}

func (s *search) boundMeanwhile(slot store.Slot) bool {
	n := slot.Node
	return n.Phase == store.Bound && n.Holder() == s.holder && n.Opened > s.began
}

// follow waits for another open of the session, which would make a second node
// useless. It returns nil if that one has failed, or takes too long.
func (s *search) follow(ctx context.Context, slot store.Slot) (err error) {
	s.progress("Waiting for this session's earlier open.")
	id := slot.Node.ID
	for slot.Node.ID == id && s.beingOpened(slot) {
		if !s.pause(ctx) {
			return s.starting()
		}
		if slot, err = s.store.Slot(ctx, slot.Number); err != nil {
			return err
		}
	}
	if slot.Node.ID == id && slot.Node.Phase == store.Bound {
		return errOvertaken
	}
	return nil
}
