package schedule

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/flow"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/run"
)

const (
	maxSchedules  = 100
	maxDefinition = 32 << 10
)

// Saved is a schedule as a save left it.
type Saved struct {
	Saved bool `json:"saved"`
	Schedule
	WebhookSecret string `json:"webhook_secret,omitempty" doc:"The key of the webhook's signatures. Only a save shows it."`
}

// draft is a definition that has been checked.
type draft struct {
	timed
	encoded string
	flow    library.Flow
}

// savesSiteData reports whether the flow can build up a snapshot by itself.
func (d draft) savesSiteData() bool {
	return d.flow.Program().Has(func(step flow.Step) bool { return step.Tool == "save_site_data" })
}

// Save creates or replaces a schedule in the caller's workspace. It then has the
// caller's rights, but an operator's edit leaves its rights, its pause and its copy of
// the site data alone. revision, if set, is the one that the caller read. If the save
// fails, the schedule is as it was or as it was asked to be.
func (s *Service) Save(ctx context.Context, by caller.Caller, name string, given Definition, revision string) (Saved, error) {
	for range attempts {
		before, err := s.read(ctx, by.Workspace, name)
		if err != nil {
			return Saved{}, err
		}
		if old, err := definitionOf(before.Plan); err == nil && by.Operator && before.Exists() {
			given.Enabled = old.Enabled
		}
		if err := s.admitChange(ctx, by.Rights(), before); err != nil {
			return Saved{}, err
		}
		if err := expect(revision, before, by.Operator); err != nil && (revision == library.NoRevision || !s.sentAgain(ctx, by, before, given)) {
			return Saved{}, err
		}
		if saved, done, err := s.replace(ctx, by, before, given); done || err != nil {
			return saved, err
		}
	}
	return Saved{}, errContended
}

// sentAgain reports whether the schedule already is what a save would make it.
func (s *Service) sentAgain(ctx context.Context, by caller.Caller, before store.Schedule, given Definition) bool {
	d, err := s.check(ctx, by.Workspace, given)
	return err == nil && d.encoded == before.Plan.Definition && (by.Operator || by.Rights().Is(before.Plan.Rights()))
}

// replace is false if the schedule has changed since it was read.
func (s *Service) replace(ctx context.Context, by caller.Caller, before store.Schedule, given Definition) (_ Saved, done bool, err error) {
	d, err := s.check(ctx, by.Workspace, given)
	if err == nil && !before.Exists() {
		err = s.makeRoom(ctx, by.Workspace)
	}
	if err == nil {
		err = s.parts.Store.KeepWorkspace(ctx, by.Workspace)
	}
	if err != nil {
		return Saved{}, false, err
	}
	plan, err := s.prepare(ctx, by, before, &d)
	if err != nil {
		return Saved{}, false, err
	}
	after, done, err := s.swap(ctx, before, plan)
	if !done || err != nil {
		return Saved{}, false, err
	}
	// A timer that fired before its record was written started nothing.
	if first, fires := d.rule.Next(time.UnixMilli(plan.Timer.Made)); plan.Timer != before.Plan.Timer && d.Enabled && fires && first.Before(s.parts.Now()) {
		if _, err := s.start(ctx, after, firingAt(after.Name, first)); err != nil {
			return Saved{}, true, err
		}
	}
	shown, err := s.describe(ctx, by, after)
	return Saved{Saved: true, Schedule: shown, WebhookSecret: plan.WebhookSecret}, true, err
}

// Try checks a definition as Save would, with a flow that may not be saved yet.
func (s *Service) Try(ctx context.Context, given Definition, f library.Flow) error {
	d, err := s.checkWith(ctx, given, func(string) (library.Flow, error) { return f, nil })
	if err != nil {
		return err
	}
	d.anchor(store.Timer{Made: s.parts.Now().UnixMilli()})
	if _, fires := d.rule.Next(s.parts.Now()); !fires {
		return s.neverFires(d)
	}
	return nil
}

func (s *Service) neverFires(d draft) error {
	return fault.New(fault.Invalid, "Bad argument when: it names no time in the future. In %s it is now %s.", d.Timezone, s.parts.Now().In(d.rule.Zone).Format("2006-01-02T15:04:05"))
}

func (s *Service) check(ctx context.Context, workspace string, given Definition) (draft, error) {
	return s.checkWith(ctx, given, func(name string) (library.Flow, error) { return s.library.Get(ctx, workspace, name) })
}

// checkWith reports every problem at once.
func (s *Service) checkWith(ctx context.Context, given Definition, find func(name string) (library.Flow, error)) (d draft, err error) {
	for _, text := range []*string{&given.Flow, &given.When, &given.Webhook, &given.Profile} {
		*text = strings.TrimSpace(*text)
	}
	if _, err := s.parts.Overrides.Read(ctx); err != nil {
		return d, err
	}
	d.Definition = given
	d.rule, err = d.parse()
	problems := []error{err}
	d.Timezone = d.rule.Zone.String()
	if d.Webhook != "" {
		problems = append(problems, bad("webhook", s.webhooks().Check(d.Webhook)))
	}
	if d.SiteData && d.Insecure != nil && *d.Insecure {
		problems = append(problems, bad("site_data", errors.New("an insecure browser gets no site data. Drop one of the two")))
	}
	if d.Profile != "" && (d.SiteData || d.Insecure != nil && *d.Insecure) {
		problems = append(problems, bad("profile", errors.New("it cannot go with site_data or insecure. Drop one of them")))
	}
	if d.Record && (!s.parts.Overrides.Known().Recording.Enabled || d.Headless != nil && *d.Headless) {
		problems = append(problems, bad("record", errors.New("it needs the setting recording.enabled, and a browser that is not headless")))
	}
	_, err = options.Resolve(s.parts.Overrides.Known().Session.Defaults, options.Settings{}, options.Resolved{}, d.browser())
	problems = append(problems, err)

	encoded, err := registry.Encode(d.Definition)
	if err != nil {
		return d, err
	}
	if d.encoded = string(encoded); len(encoded) > maxDefinition {
		return d, fault.New(fault.TooLarge, "A schedule is at most 32 KiB as JSON. Shorten its params, or give the flow defaults for them.")
	}
	params, badDates := d.paramsAt(s.parts.Now())
	problems = append(problems, bad("params", badDates))

	if d.Task != nil {
		err = nil
	} else if d.flow, err = find(d.Flow); err == nil && badDates == nil {
		err = run.CheckParams(s.parts.StepRules(), d.flow, params)
	}
	if err != nil && !fault.Is(err, fault.Invalid) {
		return d, err
	}
	if all := errors.Join(append(problems, err)...); all != nil {
		return d, fault.New(fault.Invalid, "%s", strings.ReplaceAll(all.Error(), "\n", " "))
	}
	return d, nil
}

func (s *Service) makeRoom(ctx context.Context, workspace string) error {
	others, err := s.parts.Store.Schedules(ctx, workspace)
	if err != nil {
		return err
	}
	if len(others) >= maxSchedules {
		return fault.New(fault.Invalid, "A workspace holds at most %d schedules. Delete one with delete_schedule, or use another workspace.", maxSchedules)
	}
	return nil
}

// prepare makes all that the new plan points to. An unchanged timing keeps its timer,
// so that a save neither loses a firing that is on its way nor restarts a rate.
func (s *Service) prepare(ctx context.Context, by caller.Caller, before store.Schedule, d *draft) (store.Plan, error) {
	plan := store.Plan{Definition: d.encoded, Saved: s.parts.Now().UnixMilli()}
	switch {
	case by.Operator && before.Exists():
		plan.Grant, plan.Owner = before.Plan.Grant, before.Plan.Owner
	case !by.Operator:
		plan.Grant, plan.Owner = by.Grant, by.Principal
	}
	// With auth off, everyone is the owner.
	if by.Principal != nil && !plan.Rights().Is(before.Plan.Rights()) {
		before.Plan = store.Plan{Definition: before.Plan.Definition, Timer: before.Plan.Timer}
	}
	// A definition that cannot be read is one to replace.
	old, _ := definitionOf(before.Plan)
	switch {
	case d.Enabled && old.Enabled && d.firesWith(old):
		plan.Timer = before.Plan.Timer
	case d.Enabled:
		plan.Timer = newTimer(before, s.parts.Now())
	}
	d.anchor(plan.Timer)
	if _, fires := d.rule.Next(s.parts.Now()); !fires && (!d.firesWith(old) || d.Enabled && !old.Enabled) {
		return plan, s.neverFires(*d)
	}
	if d.Webhook != "" {
		if plan.WebhookSecret = before.Plan.WebhookSecret; plan.WebhookSecret == "" {
			plan.WebhookSecret = newWebhookSecret()
		}
	}
	var err error
	if d.SiteData {
		err = s.signIn(ctx, by, before, d, &plan)
	}
	if d.Profile != "" {
		if _, err = s.parts.Profiles.Find(ctx, plan.Grant, d.Profile); err == nil {
			err = admitAuthors(plan, d)
		}
	}
	if err == nil {
		err = s.parts.Timers.ensure(ctx, before, plan.Timer, d.rule, s.parts.Now())
	}
	if err != nil {
		s.discard(ctx, plan, before.Plan)
	}
	return plan, err
}

// swap writes a plan, and then removes what only the losing one of the two points
// to. After an error either may be the stored one, so nothing is removed.
func (s *Repository) swap(ctx context.Context, before store.Schedule, plan store.Plan) (store.Schedule, bool, error) {
	if plan.SiteData != before.Plan.SiteData {
		if err := s.trackObject(ctx, before.Plan.SiteData); err != nil {
			return before, false, err
		}
	}
	if plan.Definition != before.Plan.Definition {
		if err := s.parts.Store.NoteScheduleSave(ctx, before.Workspace); err != nil {
			return before, false, err
		}
	}
	after, ok, err := s.parts.Store.SwapPlan(ctx, before, plan)
	if ok {
		s.discard(ctx, before.Plan, plan)
		return after, true, err
	}
	if err != nil {
		return after, false, err
	}
	// The write may have been applied, and built upon, before it was sent again.
	current, err := s.parts.Store.Schedule(ctx, before.Workspace, before.Name)
	if err == nil {
		s.discard(ctx, plan, current.Plan)
	}
	return after, false, err
}

func (s *Repository) discard(ctx context.Context, unused, kept store.Plan) {
	if unused.Timer != kept.Timer {
		s.parts.Timers.remove(ctx, unused.Timer)
	}
	if unused.SiteData != kept.SiteData {
		s.removeSiteData(ctx, unused.SiteData)
	}
}

// Deleted says whether there was a schedule to delete.
type Deleted struct {
	Deleted   bool   `json:"deleted"`
	Workspace string `json:"workspace"`
	Name      string `json:"name"`
}

// Delete leaves a run that is going to finish.
func (s *Service) Delete(ctx context.Context, by caller.Caller, name, revision string) (Deleted, error) {
	for range attempts {
		record, err := s.read(ctx, by.Workspace, name)
		result := Deleted{Workspace: by.Workspace, Name: record.Name}
		if err != nil || !record.Exists() {
			return result, err
		}
		if err := cmp.Or(s.admitChange(ctx, by.Rights(), record), expect(revision, record, true)); err != nil {
			return result, err
		}
		if _, result.Deleted, err = s.swap(ctx, record, store.Plan{}); result.Deleted || err != nil {
			return result, err
		}
	}
	return Deleted{}, errContended
}
