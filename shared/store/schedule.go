package store

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"selenium-flow/shared/caller"
	"selenium-flow/shared/topology"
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
	out, err := s.db.Query(ctx, &dynamodb.QueryInput{
		TableName: &s.table, IndexName: new(topology.ListIndex), Limit: new(int32(limit)),
		KeyConditionExpression:    new("#list = :list AND #order BETWEEN :first AND :last"),
		ExpressionAttributeNames:  aliases{"#list": topology.ListPartitionKey, "#order": topology.ListSortKey},
		ExpressionAttributeValues: values{":list": text(allSchedules), ":first": text(first), ":last": text(last)},
	})
	if err != nil {
		return nil, "", unusable(ctx, err)
	}
	page = make([]Schedule, len(out.Items))
	for i, found := range out.Items {
		if err := decode(found, &page[i]); err != nil {
			return nil, "", err
		}
		if out.LastEvaluatedKey != nil {
			next = page[i].Cursor()
		}
	}
	return page, next, nil
}

// recentSave marks a workspace whose schedules the index may not have yet.
type recentSave struct {
	Header
	Workspace string `json:"workspace"`
}

const recentSaves = "schedules#recent"

// NoteScheduleSave comes before a schedule is written.
func (s *Store) NoteScheduleSave(ctx context.Context, workspace string) error {
	_, err := s.apply(ctx, key(recentSaves, workspace), change{
		update: "SET v = :format, expires = :expires, #workspace = :workspace", aliases: aliases{"#workspace": "workspace"},
		values: values{":format": number(format), ":expires": expiry(time.Now().Add(time.Minute)), ":workspace": text(workspace)},
	}, nil)
	return err
}

// EverySchedule lists the schedules of all workspaces, those saved a moment ago included.
func (s *Store) EverySchedule(ctx context.Context) (all []Schedule, err error) {
	saves, err := query[recentSave](ctx, s, &dynamodb.QueryInput{
		ConsistentRead: new(true), KeyConditionExpression: new("#partition = :partition"),
		ExpressionAttributeNames: aliases{"#partition": topology.PartitionKey}, ExpressionAttributeValues: values{":partition": text(recentSaves)},
	})
	if err != nil {
		return nil, err
	}
	if all, err = query[Schedule](ctx, s, listed(allSchedules)); err != nil {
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
	c := change{
		update:    "SET v = :format, expires = :expires, #workspace = :workspace, #name = :name, revision = :next, #plan = :plan",
		condition: "attribute_not_exists(revision) OR revision = :next",
		aliases: aliases{
			"#workspace": "workspace", "#name": "name", "#plan": "plan",
			"#list": topology.ListPartitionKey, "#order": topology.ListSortKey,
		},
		values: values{
			":format": number(format), ":expires": expiry(Forever), ":workspace": text(read.Workspace), ":name": text(read.Name),
			":next": text(rand.Text()), ":plan": encode(plan),
		},
	}
	if read.Revision != "" {
		c.condition, c.values[":read"] = "revision = :read OR revision = :next", text(read.Revision)
	}
	if plan == (Plan{}) {
		c.update += " REMOVE #list, #order, last_run, last_fired"
		c.values[":expires"] = expiry(time.Now().Add(deletedFor))
	} else {
		c.update += ", #list = :list, #order = :order"
		c.values[":list"], c.values[":order"] = text(allSchedules), text(read.Cursor())
	}
	var written Schedule
	ok, err := s.apply(ctx, read.item(), c, &written)
	return written, ok, err
}

// ClaimFiring makes a firing the one that is going, unless another has become it since the read.
func (s *Store) ClaimFiring(ctx context.Context, read Schedule, firing string) (bool, error) {
	return s.apply(ctx, read.item(), change{
		update:    "SET going = :firing, going_since = :now",
		condition: "attribute_exists(revision) AND (attribute_not_exists(going) OR going = :read OR going = :firing)",
		values:    values{":firing": text(firing), ":read": text(read.Going), ":now": number(time.Now().UnixMilli())},
	}, nil)
}

// NoteRun records a firing's run, unless that of a later firing is there.
func (s *Store) NoteRun(ctx context.Context, schedule Schedule, run string, fired time.Time) error {
	_, err := s.apply(ctx, schedule.item(), change{
		update:    "SET last_run = :run, last_fired = :fired",
		condition: "attribute_exists(#list) AND (attribute_not_exists(last_fired) OR last_fired <= :fired)",
		aliases:   aliases{"#list": topology.ListPartitionKey},
		values:    values{":run": text(run), ":fired": number(fired.UnixMilli())},
	}, nil)
	return err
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
	_, err := s.apply(ctx, timersItem(), change{
		update:  "SET v = :format, scheduler = :scheduler, #after = :after",
		aliases: aliases{"#after": "after"},
		values:  values{":format": number(format), ":scheduler": text(t.Scheduler), ":after": text(t.After)},
	}, nil)
	return err
}
