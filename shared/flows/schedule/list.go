package schedule

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/text/search"
	"selenium-flow/shared/web/pageurl"
)

const (
	nextTimes = 3
	maxPage   = 100
	// readsAtOnce is how many schedules' last runs a listing reads side by side.
	readsAtOnce = 8
)

// Schedule is a schedule as it is read.
type Schedule struct {
	Workspace string `json:"workspace"`
	Name      string `json:"name"`
	Definition
	Revision string      `json:"revision" doc:"Pass it to a save, so that another editor's change is not lost."`
	SavedAt  time.Time   `json:"saved_at"`
	Next     []time.Time `json:"next" doc:"The next three firings, in the schedule's time zone. A paused schedule has none."`
	LastRun  *LastRun    `json:"last_run" doc:"Null before the first firing, and once that run has expired."`
}

// LastRun is the run of a schedule's latest firing.
type LastRun struct {
	run.Summary
	Webhook *Delivery `json:"webhook,omitempty"`
}

// Listing is a workspace's schedules, by name.
type Listing struct {
	Workspace string     `json:"workspace"`
	Count     int        `json:"count"`
	Schedules []Schedule `json:"schedules"`
}

// Get reads one schedule.
func (s *Service) Get(ctx context.Context, by caller.Caller, name string) (Schedule, error) {
	record, err := s.existing(ctx, by.Workspace, name)
	if err != nil {
		return Schedule{}, err
	}
	return s.describe(ctx, by, record)
}

// List reads a workspace's schedules.
func (s *Service) List(ctx context.Context, by caller.Caller) (Listing, error) {
	records, err := s.parts.Store.Schedules(ctx, by.Workspace)
	if err != nil {
		return Listing{}, err
	}
	shown, err := s.describeAll(ctx, by, records)
	return Listing{Workspace: by.Workspace, Count: len(shown), Schedules: shown}, err
}

// Page reads up to 100 schedules of the workspaces whose names start with prefix, by workspace and name. A query
// searches their workspace, name and flow. Passing next as after gives the next page; it is empty on the last.
func (s *Service) Page(ctx context.Context, prefix, query, after string, limit int) (page []Schedule, next string, err error) {
	limit = min(max(limit, 1), maxPage)
	searched := limit
	if query != "" {
		searched = store.MaxSearched
	}
	records, next, err := s.parts.Store.AllSchedules(ctx, prefix, after, searched)
	if err != nil {
		return nil, "", err
	}
	records = slices.DeleteFunc(records, func(record store.Schedule) bool {
		var d struct{ Flow string }
		_ = json.Unmarshal([]byte(record.Plan.Definition), &d) // describe reports one that cannot be read.
		return !search.Matches(query, record.Workspace, record.Name, d.Flow)
	})
	if len(records) > limit {
		records, next = records[:limit], records[limit-1].Cursor()
	}
	page, err = s.describeAll(ctx, caller.Caller{}, records)
	return page, next, err
}

func (s *Service) describeAll(ctx context.Context, reader caller.Caller, records []store.Schedule) ([]Schedule, error) {
	shown := make([]Schedule, len(records))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(readsAtOnce)
	for i, record := range records {
		reads.Go(func() (err error) {
			shown[i], err = s.describe(ctx, reader, record)
			return err
		})
	}
	return shown, reads.Wait()
}

func (s *Service) describe(ctx context.Context, reader caller.Caller, record store.Schedule) (Schedule, error) {
	d, err := definitionOf(record.Plan)
	if err != nil {
		return Schedule{}, err
	}
	shown := Schedule{
		Workspace: record.Workspace, Name: record.Name, Definition: d.Definition, Revision: d.revision(record.Plan),
		SavedAt: time.UnixMilli(record.Plan.Saved).UTC(), Next: []time.Time{},
	}
	if !reader.Rights().Covers(record.Plan.Rights(), false) {
		// Many receivers take the path or the query as their password.
		shown.Webhook = pageurl.Origin(d.Webhook)
	}
	if d.Enabled {
		shown.Next = d.rule.Upcoming(s.parts.Now(), nextTimes)
	}
	if record.LastRun == "" {
		return shown, nil
	}
	last, err := s.runs.Peek(ctx, reader.Grant, record.Workspace, record.LastRun)
	if fault.Is(err, fault.NotFound) {
		return shown, nil
	}
	shown.LastRun = &LastRun{Summary: last}
	if err == nil && d.Webhook != "" && last.Status.Final() {
		shown.LastRun.Webhook, err = s.delivery(ctx, record.Workspace, last)
	}
	return shown, err
}
