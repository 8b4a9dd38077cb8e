package store

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/access/caller"
)

const (
	schedulePrefix = "schedule#"
	allSchedules   = "schedules"
	// A deleted schedule's item stays this long, so that no late write can bring it back.
	deletedFor = 24 * time.Hour
)

// Schedule is the record of one schedule. Times are in epoch milliseconds.
type Schedule struct {
	Workspace string `json:"workspace"`
	Name      string `json:"name"`
	// Revision is new at each write of Plan.
	Revision string `json:"revision"`
	// Plan is zero for a schedule that is absent or deleted.
	Plan Plan `json:"plan"`

	// Going is the key of the last firing that was let run, and GoingSince is when.
	Going      string `json:"going"`
	GoingSince int64  `json:"going_since"`
	// LastRun is the run of the latest firing, skipped or not.
	LastRun string `json:"last_run"`
}

// Plan is what a save writes.
type Plan struct {
	// Definition is the JSON of what the caller gave.
	Definition string `json:"definition"`
	// Timer is zero while the schedule is paused.
	Timer         Timer  `json:"timer"`
	WebhookSecret string `json:"webhook_secret"`
	// SiteData is the object that holds the schedule's own snapshot.
	SiteData string `json:"site_data"`
	// SiteDataSaved is when a browser last held that snapshot.
	SiteDataSaved int64 `json:"site_data_saved"`
	Saved         int64 `json:"saved"`
	// Grant is that of the key that saved it, if one did.
	Grant *caller.Grant `json:"grant,omitempty"`
	// Owner is whose site data and webhook secret it has. Nil is the server's token.
	Owner *caller.Principal `json:"owner,omitempty"`
	// Approved is a revision of the flow that may run with SiteData, whoever wrote it.
	Approved string `json:"approved,omitempty"`
}

// Rights are those that the schedule runs with.
func (p Plan) Rights() caller.Rights { return caller.RightsOf(p.Owner, p.Grant) }

// Timer is the one schedule of EventBridge Scheduler's whose firings count.
type Timer struct {
	Name string `json:"name"`
	// Made also anchors a rate.
	Made int64 `json:"made"`
}

// Exists reports whether the schedule is listed.
func (s Schedule) Exists() bool { return s.Plan.Definition != "" }

func (s Schedule) item() item { return inWorkspace(s.Workspace, schedulePrefix+s.Name) }

// Cursor is the schedule's place in AllSchedules. A space sorts before every
// character of a name.
func (s Schedule) Cursor() string { return s.Workspace + " " + s.Name }

// Schedule reads one schedule.
func (s *Store) Schedule(ctx context.Context, workspace, name string) (Schedule, error) {
	record := Schedule{Workspace: workspace, Name: name}
	err := s.get(ctx, record.item(), &record)
	return record, err
}

// Schedules lists a workspace's schedules by name.
func (s *Store) Schedules(ctx context.Context, workspace string) ([]Schedule, error) {
	records, err := query[Schedule](ctx, s, startingWith(workspace, schedulePrefix))
	return slices.DeleteFunc(records, func(r Schedule) bool { return !r.Exists() }), err
}

// AllSchedules reads one page of the schedules of the workspaces whose names start
// with prefix, after a Cursor. next is empty on the last page. It reads the index,
// so it may miss the last moments.
func (s *Store) AllSchedules(ctx context.Context, prefix, after string, limit int) (page []Schedule, next string, err error) {
	first, last := max(prefix, after+" "), prefix+"~"
	if first > last {
		return nil, "", nil
	}
	in := inIndex(allSchedules, listOrder.Between(value(first), value(last)))
	in.Limit = new(int32(limit))
	page, more, err := nextPage[Schedule](ctx, s, in)
	if more && len(page) > 0 {
		next = page[len(page)-1].Cursor()
	}
	return page, next, err
}

// recentSave marks a workspace whose schedules the index may not have yet.
type recentSave struct {
	Header
	Workspace string `json:"workspace"`
}

const recentSaves = "schedules#recent"

// NoteScheduleSave comes before a schedule is written.
func (s *Store) NoteScheduleSave(ctx context.Context, workspace string) error {
	return s.write(ctx, key(recentSaves, workspace), change{set: attrs{"v": format, "expires": expiry(time.Now().Add(time.Minute)), "workspace": workspace}})
}

// EverySchedule lists the schedules of all workspaces, those saved a moment ago included.
func (s *Store) EverySchedule(ctx context.Context) (all []Schedule, err error) {
	saves, err := query[recentSave](ctx, s, inTable(recentSaves))
	if err != nil {
		return nil, err
	}
	if all, err = query[Schedule](ctx, s, inIndex(allSchedules)); err != nil {
		return nil, err
	}
	for _, save := range slices.DeleteFunc(saves, func(save recentSave) bool { return save.expired(time.Now()) }) {
		fresh, err := s.Schedules(ctx, save.Workspace)
		if err != nil {
			return nil, err
		}
		all = append(slices.DeleteFunc(all, func(listed Schedule) bool { return listed.Workspace == save.Workspace }), fresh...)
	}
	slices.SortFunc(all, func(a, b Schedule) int { return strings.Compare(a.Cursor(), b.Cursor()) })
	return all, nil
}

// SwapPlan replaces a plan that has not changed since it was read, and returns the
// schedule as it left it. The zero Plan deletes the schedule.
func (s *Store) SwapPlan(ctx context.Context, read Schedule, plan Plan) (Schedule, bool, error) {
	var written Schedule
	revision := rand.Text()
	c := change{
		set:  attrs{"v": format, "expires": expiry(Forever), "workspace": read.Workspace, "name": read.Name, "revision": revision, "plan": plan},
		when: atRevision(read.Revision, revision), into: &written,
	}
	if plan == (Plan{}) {
		c.set["expires"], c.remove = expiry(time.Now().Add(deletedFor)), []string{listKey, orderKey, "last_run", "last_fired"}
	} else {
		c.set[listKey], c.set[orderKey] = allSchedules, read.Cursor()
	}
	ok, err := s.update(ctx, read.item(), c)
	return written, ok, err
}

// ClaimFiring makes a firing the one that is going, unless another has become it since the read.
func (s *Store) ClaimFiring(ctx context.Context, read Schedule, firing string) (bool, error) {
	return s.update(ctx, read.item(), change{
		set:  attrs{"going": firing, "going_since": time.Now().UnixMilli()},
		when: exists("revision").And(absent("going").Or(is("going", read.Going), is("going", firing))),
	})
}

// NoteRun records a firing's run, unless that of a later firing is there.
func (s *Store) NoteRun(ctx context.Context, schedule Schedule, run string, fired time.Time) error {
	return s.write(ctx, schedule.item(), change{
		set:  attrs{"last_run": run, "last_fired": fired.UnixMilli()},
		when: exists(listKey).And(absent("last_fired").Or(atMost("last_fired", fired.UnixMilli()))),
	})
}

// Timers says for which Scheduler the timers were made, and how far that has come.
type Timers struct {
	Scheduler string `json:"scheduler"`
	// After is the Cursor to go on from, and empty once all are made.
	After string `json:"after"`
}

func timersItem() item { return key(allSchedules, "timers") }

// Timers is zero in a new table.
func (s *Store) Timers(ctx context.Context) (Timers, error) {
	var record Timers
	err := s.get(ctx, timersItem(), &record)
	return record, err
}

// SetTimers records progress. A late write only repeats work.
func (s *Store) SetTimers(ctx context.Context, t Timers) error {
	return s.write(ctx, timersItem(), change{set: attrs{"v": format, "scheduler": t.Scheduler, "after": t.After}})
}
