// Package schedule runs flows at set times, and passes on what came of them.
//
// The table says what a schedule is. EventBridge Scheduler only holds its timer,
// which is made before the record names it and removed after it no longer does. A
// timer that the record does not name starts nothing. So whichever call fails, a
// schedule fires exactly if it is listed and enabled.
package schedule

import (
	"context"
	"sync/atomic"

	"selenium-flow/shared/events"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/keys"
	"selenium-flow/shared/library"
	"selenium-flow/shared/names"
	"selenium-flow/shared/objects"
	"selenium-flow/shared/run"
	"selenium-flow/shared/store"
	"selenium-flow/shared/tuning"
	"selenium-flow/shared/webhook"
)

// attempts bounds a write that keeps losing to other writers.
const attempts = 8

var errContended = fault.New(fault.Conflict, "The schedule kept changing under the call. Call again.")

// Parts are what a Service is made of.
type Parts struct {
	Tuning  *tuning.Source
	Store   *store.Store
	Objects *objects.Bucket
	Library *library.Service
	Keys    *keys.Service
	Runs    *run.Service
	Timers  *Timers
	Bus     *events.Bus
}

// Service is safe for concurrent use.
type Service struct {
	parts Parts
	// restored is set once every schedule is known to have its timer.
	restored atomic.Bool
}

// New sends no request.
func New(parts Parts) *Service { return &Service{parts: parts} }

func (s *Service) webhooks() webhook.Sender {
	return webhook.Sender{Webhooks: s.parts.Tuning.Known().Webhooks}
}

// read takes a caller's name for a schedule, which need not exist.
func (s *Service) read(ctx context.Context, workspace, name string) (store.Schedule, error) {
	name, err := names.Schedule(name)
	if err != nil {
		return store.Schedule{}, err
	}
	return s.parts.Store.Schedule(ctx, workspace, name)
}

func (s *Service) existing(ctx context.Context, workspace, name string) (store.Schedule, error) {
	record, err := s.read(ctx, workspace, name)
	if err == nil && !record.Exists() {
		err = fault.New(fault.NotFound,
			"There is no schedule named %s. Read schedule://schedules or GET /schedules for the ones that there are.", record.Name)
	}
	return record, err
}
