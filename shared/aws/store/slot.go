package store

import (
	"context"
	"crypto/rand"
	"fmt"
)

const fleetPartition = "fleet"

// Slot is the right to run one node. Slots never expire, and one that was never
// written is free.
type Slot struct {
	Number int `json:"number"`
	// Revision is new at each write.
	Revision string `json:"revision"`
	// Node is zero while the slot is free.
	Node Node `json:"node"`
}

// Phase is how far a node has come. It only moves forward.
type Phase string

// The phases, in order.
const (
	// Waiting is a node that has had no browser: it is starting, or warm.
	Waiting Phase = "waiting"
	// Opening is a node on which one call is starting a browser.
	Opening Phase = "opening"
	// Bound is a node whose browser has been put on its holder's record.
	Bound Phase = "bound"
	// Stopping is a node that nobody may use, and whose task anyone may stop.
	Stopping Phase = "stopping"
)

// Node is one claim on a slot. Times are in epoch milliseconds.
type Node struct {
	ID             string `json:"id,omitempty"`
	Phase          Phase  `json:"phase,omitempty"`
	TaskDefinition string `json:"task_definition,omitempty"`
	Claimed        int64  `json:"claimed,omitempty"`
	// Task is the task's ARN, once ECS's answer has been recorded, and Launched is when.
	Task     string `json:"task,omitempty"`
	Launched int64  `json:"launched,omitempty"`
	// Workspace and Session name the holder. A node with none is warm.
	Workspace string `json:"workspace,omitempty"`
	Session   string `json:"session,omitempty"`
	// Until is when the holder's right to a Waiting or Opening node lapses.
	Until int64 `json:"until,omitempty"`
	// Opener is the call that made the node Opening, and Opened is when, or when it was Bound.
	Opener string `json:"opener,omitempty"`
	Opened int64  `json:"opened,omitempty"`
}

// Holder is the session that the node is for.
func (n Node) Holder() SessionKey { return SessionKey{Workspace: n.Workspace, Session: n.Session} }

func slotItem(n int) item { return key(fleetPartition, fmt.Sprintf("slot#%05d", n)) }

// Slots reads every slot that was ever written, in order.
func (s *Store) Slots(ctx context.Context) ([]Slot, error) {
	return query[Slot](ctx, s, inTable(fleetPartition))
}

// Slot reads one slot.
func (s *Store) Slot(ctx context.Context, n int) (Slot, error) {
	slot := Slot{Number: n}
	err := s.get(ctx, slotItem(n), &slot)
	return slot, err
}

// SwapSlot puts a node, or none, in a slot that has not changed since it was read. If
// it reports true, it returns the slot as it left it. A swap that was applied, sent
// again and overwritten in between reports false.
func (s *Store) SwapSlot(ctx context.Context, read Slot, node Node) (Slot, bool, error) {
	next := Slot{Number: read.Number, Revision: rand.Text(), Node: node}
	ok, err := s.update(ctx, slotItem(read.Number), change{
		set:  attrs{"v": format, "number": next.Number, "revision": next.Revision, "node": node},
		when: atRevision(read.Revision, next.Revision),
	})
	if !ok {
		return read, false, err
	}
	return next, true, nil
}
