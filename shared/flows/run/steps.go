package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/browsing/turn"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/flow"
	"selenium-flow/shared/wait"
)

// step is a flow's, with the values put in.
type step struct{ flow.Call }

// steps runs from where the frames say, for as long as this process may.
func (x *execution) steps(ctx context.Context) (err error) {
	if x.StartedAt.IsZero() {
		x.StartedAt, x.Status, x.Error = x.now(), Running, ""
	}
	if err := x.findPlace(ctx); fault.Is(err, fault.Invalid) {
		x.conclude(Failed, "The run could not go on with the flow as it now is. "+errorText(err))
		return nil
	} else if err != nil {
		return err
	}
	for first := true; x.Verdict == "" && err == nil; first = false {
		switch f, l := x.top(); {
		case len(x.levels) == 1 && f.Next == len(l.steps):
			x.end(ctx)
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case x.Current == nil && x.since(x.StartedAt) >= x.plan.Timeout:
			next := Entry{Heading: x.nextHeading()}
			x.FailedStep, x.FailedFlow = next.N, x.flowOf(next)
			x.conclude(Failed, fmt.Sprintf("The flow's timeout of %.0f s had passed before step %d began. Save the flow with a longer timeout.", x.plan.Timeout.Seconds(), x.FailedStep))
		case !first && time.Now().After(x.pause):
			return wait.ErrPaused
		case x.Returning:
			err = x.goBack(ctx)
		case f.Next == len(l.steps):
			err = x.atEnd(ctx)
		default:
			err = x.next(ctx, l.data, l.steps[f.Next])
		}
	}
	return err
}

// nextHeading is that of the step to come or, at the end of a loop's round or a called flow, of that.
func (x *execution) nextHeading() Heading {
	f, l := x.top()
	if f.Next == len(l.steps) {
		return x.ownersEntry().Heading
	}
	return step{flow.Call{Step: l.steps[f.Next]}}.heading(x.within(len(x.levels)))
}

// next runs a step, unless its when skips it.
func (x *execution) next(ctx context.Context, data *flow.Data, written flow.Step) error {
	switch runs, err := data.When(written); {
	case err != nil:
		return x.failed(ctx, Entry{Heading: x.nextHeading()}, written.Continue && !written.Loops(), stepResult{}, err)
	case !runs:
		x.skip(ctx)
		return nil
	}
	switch s := (step{data.Call(x.parts.Steps(), written)}); {
	case s.Kind != flow.ToolStep:
		return x.enter(ctx, s)
	case x.inRequest && s.transfers():
		return wait.ErrPaused
	default:
		return x.step(ctx, s)
	}
}

func (x *execution) skip(ctx context.Context) {
	entry := Entry{Heading: x.nextHeading(), OK: true, Skipped: true}
	f, _ := x.top()
	f.Next++
	x.add(entry)
	x.spill(ctx)
}

// slowMark is how long a step's mark may take before the step is no longer sure of the time that it needs.
const slowMark = time.Second

// step marks the step as begun, in the one write that also stores the entry before
// it, and then runs it.
func (x *execution) step(ctx context.Context, s step) error {
	before, began := x.Current, x.StepStartedAt
	heading := s.heading(x.within(len(x.levels)))
	x.Current, x.StepStartedAt, x.Acting, x.Reservation.Used = &heading, cmp.Or(began, x.now()), true, true
	x.countSteps()
	unmark := func() { x.Current, x.StepStartedAt, x.Acting = before, began, false }
	marking := time.Now()
	err := x.save(ctx)
	if err == nil && time.Since(marking) > slowMark && time.Now().After(x.pause) {
		err = wait.ErrPaused
	}
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		unmark()
		return err
	}
	x.progress(x.progressText())
	if s.Tool == saveSiteData {
		x.turn.RecordVisits(ctx)
	}

	var result any
	stepped, err := x.throughOutage(ctx, func(arrived bool) (stepped stepResult, err error) {
		result, stepped, err = x.perform(ctx, s, x.progressText(), before != nil || arrived)
		return stepped, err
	})
	entry := Entry{Heading: heading, OK: err == nil, Skipped: stepped.Skipped, DurationMS: x.since(x.StepStartedAt).Milliseconds()}
	switch {
	case stepped.Paused, err != nil && !stepped.Sent && errors.Is(context.Cause(ctx), turn.ErrLost):
		x.mergeNotices(stepped.Outcome)
		if x.Acting = false; !stepped.Arrived {
			unmark()
		}
		if stepped.Paused {
			return wait.ErrPaused
		}
		return turn.ErrLost
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, turn.ErrEnded):
		return err
	case err != nil && stepped.OutOfTime:
		x.conclude(Interrupted, "A step took longer than the server's process had left to live.")
		return nil
	}
	x.recordPage(&entry, stepped)
	after := x.pageAfter(ctx, stepped)
	if err == nil {
		x.keepResult(&entry, result, s.Return || x.plan.Verbose)
		x.noteHealing(&entry, stepped)
		var value json.RawMessage
		if result != nil && x.document().UsesResult(s.ID) {
			value = forLaterSteps(result)
			entry.warnOfMissingRows(s, value)
		}
		err = x.stepDone(ctx, s.Step, value)
	}
	if err == nil {
		after.noteInput(s, stepped, len(x.Frames))
		x.Page = after
		for i := range x.Frames {
			x.Frames[i].Ran = x.Frames[i].Ran || !stepped.Skipped
		}
		x.add(entry)
		x.spill(ctx)
		return nil
	}
	if err = x.failed(ctx, entry, s.Continue, stepped, err); x.MayHaveActed {
		x.PageAfter = &after
	} else {
		x.Page = after
	}
	return err
}

// transfers reports whether a step moves a stored file, which may outlast any request.
func (s step) transfers() bool { return s.Tool == "upload_file" && s.Args.Has("file") }

const saveSiteData = "save_site_data"

// progressText is the progress of a run that has a current step.
func (r record) progressText() string {
	return fmt.Sprintf("Step %d of %d%s: %s", r.StepsRun+1, r.StepsTotal, r.Current.Where(), r.Current.Summary)
}

// perform sends the step down the road that every call takes.
func (x *execution) perform(ctx context.Context, s step, doing string, resumed bool) (result any, stepped stepResult, err error) {
	if err := x.parts.Keys.Check(ctx, x.Caller.Grant); err != nil {
		// Nothing more may be done in the browser, be it a next step or a screenshot.
		return nil, stepResult{StepResult: session.StepResult{Gone: true}}, err
	}
	row, known := x.parts.Steps().Row(s.Tool)
	if !known {
		return nil, stepped, fault.New(fault.Invalid, "This server has no step %s.", fault.Clip(s.Tool, 40))
	}
	var pauseAfter time.Time
	arguments := s.Args
	waited := x.since(x.StepStartedAt)
	if limit, waits := waitTimeout(row, s.Args); waits {
		// An assertion's stable time starts anew after a pause, so the next must leave room for it.
		stableFor := number(s.Args["stable_for"])
		if !resumed || stableFor == 0 || time.Until(x.pause).Seconds() > 2*stableFor {
			pauseAfter = x.pause
		}
		if resumed {
			left := max(math.Ceil(limit-waited.Seconds()), 0)
			if stableFor > 0 {
				left = min(limit, max(left, math.Floor(stableFor)+2))
			}
			arguments = maps.Clone(arguments)
			arguments[waitArgument] = registry.Text(strconv.Itoa(int(left)))
		}
	}
	call := x.call(x.by)
	condition, err := selectorIn(s.If)
	if err != nil {
		return nil, stepped, err
	}
	call.Progress = func(message string) { x.progress(doing + ". " + message) }
	call.Driver = session.Driver(func(ctx context.Context, call registry.Call, step session.Step) (session.Outcome, error) {
		step.If, step.PauseAfter, step.ActBy = condition, pauseAfter, x.pause
		step.Recorded, step.Healed, step.ReadOnly = s.Was, x.healedSelectors(), row.Hints.ReadOnly
		if resumed {
			// It has been to its page and met its condition.
			step.URL, step.If = "", nil
		}
		done, err := x.turn.Do(ctx, call, step)
		if stepped = scrubbed(call, done, err); done.Skipped || done.Paused {
			err = errNotActed
		}
		return done.Outcome, err
	})
	if s.Problem != "" {
		err = x.refuse(ctx, call, s)
	} else {
		result, err = row.Run(ctx, call, arguments)
	}
	switch {
	case stepped.Skipped || stepped.Paused:
		return nil, stepped, nil
	case err != nil && resumed:
		err = fault.Append(err, "The step had already waited %.0f s before that.", waited.Seconds())
	case err == nil && s.Tool == saveSiteData && x.Schedule != "":
		err = x.parts.Schedules.SaveSiteData(ctx, x.origin(), x.sessionKey())
	}
	return result, stepped, err
}

// errNotActed keeps a tool from taking a step that was skipped or paused for a success.
var errNotActed = errors.New("the step was skipped or paused")

// stepResult is how a step went, fit to be stored. It is zero if the step never reached the browser.
type stepResult struct {
	session.StepResult
	// URL and Title are empty if the page could not be read.
	URL, Title string
	// Redacted is set if the URL held a secret.
	Redacted bool
	// Outage is set if one made it fail.
	Outage bool
}

func scrubbed(call registry.Call, done session.StepResult, err error) stepResult {
	result := stepResult{StepResult: done, Outage: isOutage(err)}
	result.Trail.Renamed = fault.Own(call.Scrub(string(done.Trail.Renamed)))
	result.Trail.Called.Role, result.Trail.Called.Name = call.Scrub(done.Trail.Called.Role), call.Scrub(done.Trail.Called.Name)
	result.Outcome = call.Shield.Scrubber().Result(done.Outcome).(session.Outcome)
	if page := done.Outcome.Page; page.URL != nil {
		result.URL, result.Title = call.Scrub(*page.URL), call.Scrub(*page.Title)
		result.Redacted = result.URL != *page.URL
	}
	return result
}

const waitArgument = "wait_timeout"

// waitTimeout is how many seconds the step may wait, if its tool waits.
func waitTimeout(row registry.Row, arguments registry.Arguments) (seconds float64, waits bool) {
	if arguments.Has(waitArgument) {
		return number(arguments[waitArgument]), true
	}
	property := row.InputSchema().Properties[waitArgument]
	if property == nil {
		return 0, false
	}
	return number(property.Default), true
}

// number reads an argument that may be quoted. One that is no number is 0, and is
// refused by its tool.
func number(raw json.RawMessage) float64 {
	n, _ := strconv.ParseFloat(strings.Trim(string(raw), `" `), 64)
	return n
}

// selectorIn reads an if or a while, which may be nil.
func selectorIn(written json.RawMessage) (*browser.Selector, error) {
	var condition struct {
		If *browser.Selector `json:"if"`
	}
	err := registry.Fill(registry.Arguments{"if": written}, &condition)
	return condition.If, err
}

func errorText(err error) string { return fault.Clip(fault.From(err).Text, maxError) }

func (x *execution) logIfInternal(ctx context.Context, err error) {
	if fault.Is(err, fault.Internal) {
		logFailure(ctx, x.record, "a step failed unexpectedly", err)
	}
}
