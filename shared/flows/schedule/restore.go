package schedule

import (
	"context"

	"selenium-flow/shared/aws/store"
)

const restorePage = 50

// RestoreTimers gives the schedules of a table that outlived its stack their timers
// in the new one. If ctx ends first, the next call goes on from there.
func (s *Service) RestoreTimers(ctx context.Context) error {
	if s.restored.Load() {
		return nil
	}
	// The role's name is new with each stack, and so with each group.
	done := store.Timers{Scheduler: s.parts.Timers.Role}
	progress, err := s.parts.Store.Timers(ctx)
	if progress.Scheduler != done.Scheduler {
		progress.After = ""
	}
	for err == nil && progress != done {
		progress.Scheduler = done.Scheduler
		if progress.After, err = s.restorePage(ctx, progress.After); err == nil {
			err = s.parts.Store.SetTimers(ctx, progress)
		}
	}
	s.restored.Store(err == nil)
	return err
}

func (s *Service) restorePage(ctx context.Context, after string) (next string, err error) {
	page, next, err := s.parts.Store.AllSchedules(ctx, "", after, restorePage)
	for _, record := range page {
		d, err := definitionOf(record.Plan)
		if err == nil {
			err = s.parts.Timers.ensure(ctx, record, record.Plan.Timer, d.rule, s.parts.Now())
		}
		if err != nil {
			return "", err
		}
	}
	return next, err
}
