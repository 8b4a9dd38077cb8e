package schedule

import (
	"context"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/run"
)

// admitChange refuses a credential that lacks something which the schedule has. One
// whose key has ended has nothing.
func (s *Repository) admitChange(ctx context.Context, by caller.Rights, record store.Schedule) error {
	d, _ := definitionOf(record.Plan)
	owner := record.Plan.Rights()
	if !record.Exists() || by.Covers(owner, d.signedIn() || record.Plan.SiteData != "") {
		return nil
	}
	switch err := s.parts.Keys.Check(ctx, record.Plan.Grant); {
	case fault.Is(err, fault.Forbidden):
		return nil
	case err != nil:
		return err
	}
	return fault.New(fault.Forbidden, "The schedule %s belongs to %s, and has rights that you lack, so you cannot change it.", record.Name, owner)
}

// maySignIn reports whether a flow's steps may run with the plan's site data.
func maySignIn(plan store.Plan, f library.Flow) bool {
	return f.Strangers(plan.Rights(), plan.Approved) == nil
}

// firedBy reads the schedule that started a run. One that another credential has since
// saved under its name reads as absent, so the run gets nothing of that one's.
func (s *Repository) firedBy(ctx context.Context, firing run.Origin) (store.Schedule, error) {
	if firing.Schedule == "" {
		return store.Schedule{}, nil
	}
	record, err := s.parts.Store.Schedule(ctx, firing.Workspace, firing.Schedule)
	if err != nil || !record.Plan.Rights().Is(firing.Rights) {
		return store.Schedule{}, err
	}
	return record, nil
}

// ForLibrary lists the schedules that a change to a library may touch.
func (s *Repository) ForLibrary(ctx context.Context, name string) (all []library.Schedule, err error) {
	records, err := s.schedulesReading(ctx, name)
	for _, record := range records {
		d, unreadable := definitionOf(record.Plan)
		if unreadable != nil || d.Task != nil {
			continue
		}
		all = append(all, library.Schedule{
			Workspace: record.Workspace, Name: record.Name, Flow: d.Flow, SignedIn: d.signedIn(),
			AdmitChange: func(ctx context.Context, by caller.Rights) error { return s.admitChange(ctx, by, record) },
			Breaks:      func(f library.Flow) bool { return s.breaksWith(d, record.Plan, f) },
		})
	}
	return all, err
}

// schedulesReading lists the schedules of the workspaces that read a library.
func (s *Repository) schedulesReading(ctx context.Context, name string) ([]store.Schedule, error) {
	if name == library.Global {
		return s.parts.Store.EverySchedule(ctx)
	}
	return s.parts.Store.Schedules(ctx, name)
}

// breaksWith counts a paused schedule too, but not one that has no time left.
func (s *Repository) breaksWith(d timed, plan store.Plan, f library.Flow) bool {
	next, fires := d.rule.Next(s.parts.Now())
	if !fires {
		return false
	}
	params, err := d.paramsAt(next)
	if err != nil || f.Document == nil {
		return true
	}
	return run.CheckParams(s.parts.StepRules(), f, params) != nil || d.signedIn() && !maySignIn(plan, f)
}
