package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/capability"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/grid"
	"selenium-flow/shared/store"
	"selenium-flow/shared/wait"
)

// parkedLease holds a run's place while no process has the run. It covers a worker
// that is only invoked by the second reconcile from now.
const parkedLease = 150 * time.Second

// The causes with which a Held's context ends.
var (
	ErrEnded    error = errEnded
	ErrLostTurn error = errLostTurn
)

// hidden reports whether the session is a run's own, which no workspace lists.
func hidden(key store.SessionKey) bool { return strings.HasPrefix(key.Session, "run:") }

// Place is a run's place in its session's queue. It outlasts the process that took it.
type Place struct {
	Ticket     string `json:"ticket"`
	Generation int64  `json:"generation"`
	// Longest is the longest that one load or script may take in this browser.
	Longest time.Duration `json:"longest"`
	// Recording is the name of the browser's video, if it is filmed.
	Recording string `json:"recording,omitempty"`
	// Parked is set once the place has been left for another process.
	Parked bool `json:"parked,omitempty"`
	// Used is set once a step has run, after which the place cannot be taken anew.
	Used bool `json:"used,omitempty"`
}

// Admit refuses a run that could not queue for the caller's browser now. It
// writes nothing.
func (s *Service) Admit(ctx context.Context, call capability.Call, ticket string) (Place, error) {
	key, err := keyOf(call)
	if err != nil {
		return Place{}, err
	}
	record, err := s.find(ctx, call, key)
	if err = cmp.Or(err, mayUse(call, record), mayAct(call, record)); err != nil {
		return Place{}, err
	}
	now := time.Now().UnixMilli()
	live := slices.DeleteFunc(record.Queue, func(call string) bool { return record.Leases[call] <= now })
	switch {
	case record.State.Browser == nil:
		return Place{}, errNoBrowser(key)
	case len(live) >= s.room:
		return Place{}, s.errFull()
	}
	settings := record.State.Cascade.Settings
	longest := time.Duration(max(settings.PageLoadSeconds(), settings.ScriptSeconds())) * time.Second
	return Place{Ticket: ticket, Generation: record.Generation, Longest: longest, Recording: record.State.Browser.Recording}, nil
}

// Held is a place in the queue and then the turn, kept over many steps. A call
// that names it neither joins nor settles: the session's state stays here until
// Park or Settle. It is for one goroutine.
type Held struct {
	*turn
	// record and state are as the last step left them.
	record store.Session
	state  store.State
	// pages and resized are what the record has yet to hear of.
	pages   []string
	resized bool
	midRun  bool
	// release is nil until the turn has come.
	release func()
	link    grid.Link

	step Step
	last Stepped
}

// HeldTurn makes it a capability.Held.
func (*Held) HeldTurn() {}

// Queue takes the place, or takes it up again. Park or Settle must follow.
func (s *Service) Queue(ctx context.Context, call capability.Call, place Place) (*Held, error) {
	key, err := keyOf(call)
	if err != nil {
		return nil, err
	}
	t := &turn{Service: s, call: call, ticket: store.Ticket{SessionKey: key, Call: place.Ticket}, generation: place.Generation}
	var record store.Session
	if place.Parked {
		t.renewed = time.Now()
		record, err = s.store.Unpark(ctx, t.ticket, t.renewed.Add(lease))
	}
	if err == nil && !place.Used && !record.Queued(place.Ticket) {
		record, err = t.join(ctx)
		if err == nil && record.Generation == place.Generation && record.State.Browser != nil && !record.Queued(place.Ticket) {
			err = s.errFull()
		}
		if refusal := mayAct(call, record); err == nil && refusal != nil {
			s.Vacate(ctx, call, place.Ticket)
			err = refusal
		}
	}
	if err == nil {
		err = t.standing(record)
	}
	if err != nil {
		return nil, err
	}
	return &Held{turn: t, record: record, midRun: place.Used}, nil
}

// Await returns once the run has the turn, with a context that ends with ErrEnded
// or ErrLostTurn if the run must stop. Past pause it gives wait.ErrPaused instead.
func (h *Held) Await(ctx context.Context, pause time.Time) (context.Context, error) {
	record, err := h.await(wait.PauseWhen(ctx, func() bool { return time.Now().After(pause) }), h.record)
	if err != nil {
		return nil, err
	}
	h.record, h.state = record, record.State
	ctx, release := h.hold(ctx)
	h.release = func() {
		h.link.Close()
		release()
	}
	return ctx, nil
}

// RecordVisits puts the pages that the steps have reached in the history.
func (h *Held) RecordVisits(ctx context.Context) {
	h.visited(ctx, h.ticket.SessionKey, h.pages)
	h.pages = nil
}

// Park stores the session's state and keeps the place for another process.
func (h *Held) Park(ctx context.Context) error {
	lapses, expires := time.Now().Add(parkedLease), h.expiry().Add(parkedLease)
	if h.release == nil {
		_, err := h.store.Renew(ctx, h.ticket, lapses, expires)
		return err
	}
	h.release()
	h.beforeSettling(ctx, &h.state, h.pages)
	return h.store.Park(ctx, h.ticket, h.generation, h.state, h.resized, lapses, expires)
}

// Settle stores the session's state and gives up the place. It reports whether the
// browser was ended meanwhile.
func (h *Held) Settle(ctx context.Context) (ended bool) {
	var err error
	if h.release == nil {
		_, err = h.store.Leave(ctx, h.ticket)
	} else {
		h.release()
		h.beforeSettling(ctx, &h.state, h.pages)
		ended, err = h.store.Settle(ctx, h.ticket, h.generation, h.state, h.resized, h.expiryOf(h.state))
		h.siteDataUsed(ctx, h.ticket.SessionKey, h.record)
	}
	fault.Note(ctx, "could not settle the run's turn", err)
	return ended
}

// Drop stops keeping the turn and writes nothing, for a run that another process has taken.
func (h *Held) Drop() {
	if h.release != nil {
		h.release()
	}
}

// Vacate gives up the place of a run that this process has not queued for.
func (s *Service) Vacate(ctx context.Context, call capability.Call, ticket string) {
	key, err := keyOf(call)
	if err == nil {
		_, err = s.store.Leave(ctx, store.Ticket{SessionKey: key, Call: ticket})
	}
	fault.Note(ctx, "could not leave the queue", err)
}
