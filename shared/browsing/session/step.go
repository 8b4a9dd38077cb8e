package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/turn"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait"
	"selenium-flow/shared/web/element"
	"selenium-flow/shared/web/pageurl"
)

// Action is the part of a call that differs from tool to tool.
type Action func(context.Context, *Running) error

// Step is one use of the browser in a turn.
type Step struct {
	// URL is where to go first, if that is another page.
	URL string
	Act Action
	// If skips the action unless that element is visible at URL.
	If *browser.Selector
	// IfEnabled skips it for an element that is disabled, too.
	IfEnabled bool
	// Recorded describes the elements that the step was recorded with, and Healed has the selectors that its run has healed.
	Recorded []element.Recorded
	Healed   []browser.Healed
	// PauseAfter, unless zero, is when a wait that has sent nothing is paused.
	PauseAfter time.Time
	// ReadOnly is set if the action may be done twice.
	ReadOnly bool
	// ActBy, unless zero, is when a step that has only gone to URL is paused.
	ActBy time.Time
}

// wasAccepted reports whether the step is a recorded one that the site did not turn down.
func (s Step) wasAccepted() bool {
	return s.Recorded != nil && !slices.ContainsFunc(s.Recorded, func(was element.Recorded) bool { return was.Refused })
}

// StepResult is how a step went, beside its error.
type StepResult struct {
	Outcome         Outcome
	Skipped, Paused bool
	// Gone is set if the browser was lost, and OutOfTime if the call's time was up first.
	Gone, OutOfTime bool
	// Arrived is set once it was at its URL and had met its If. Sent is set if to go on from there, or else from its
	// start, might do something twice.
	Arrived, Sent bool
	// Trail is not scrubbed.
	Trail browser.Trail
}

// Running is a step under way, or the first page of an open.
type Running struct {
	service *Service
	call    registry.Call
	key     store.SessionKey
	// record is the session as the step found it, and state what will be stored.
	record    store.Session
	state     store.State
	driver    *grid.Driver
	browser   *browser.Browser
	outcome   Outcome
	observers []observer
	auth      httpAuth
	// onDetach closes what the observers have opened.
	onDetach []func()
	// onBind has the writes that an open must put off until it has a record.
	onBind []func(context.Context)
	// newBrowser is set if the browser was started for this step.
	newBrowser bool
	// answered is set once the browser has, and acted once the action has worked. arrival is nil until that is due.
	answered, acted bool
	arrival         *arrival
	// leftAt is the page, without its query, that a person had taken the browser to.
	leftAt string

	// These are the turn's, and zero in an open, which takes none.
	lease      *turn.Lease
	controlErr error
	inRun      bool
	// mayReopen is false for a step that counts on what earlier ones left in the browser.
	mayReopen bool
}

// arrival is how things stood when the action was due.
type arrival struct {
	loads int
	path  []string
}

func (r *Running) now() *arrival {
	tabs := r.state.Browser.Tabs
	return &arrival{r.browser.Trail().Loads, append([]string{tabs.Current}, tabs.Frames...)}
}

// sent is StepResult.Sent. A load counts, since a site may act on one, and so does a new browser that is only half restored.
func (r *Running) sent(step Step) bool {
	switch now := r.now(); {
	case r.browser.Trail().Acted, r.acted && !step.ReadOnly:
		return true
	case r.arrival == nil:
		return now.loads > 0 || r.outcome.Reopened != nil
	default:
		return now.loads != r.arrival.loads || !slices.Equal(now.path, r.arrival.path)
	}
}

// Browser is what the action drives.
func (r *Running) Browser() *browser.Browser { return r.browser }

// Call is who asked, by when, and with which profiles in the browser.
func (r *Running) Call() registry.Call {
	call := r.call
	if b := r.state.Browser; b != nil {
		call.Caller.Profiles = union(call.Caller.Profiles, b.Profiles, []string{b.Profile})
	}
	return call
}

// attach takes hold of the state's browser, which updates its tabs in place.
func (r *Running) attach() {
	r.driver = r.service.grid.Attach(onGrid(r.state.Browser))
	r.browser = browser.New(r.driver, browser.Options{
		Tabs:        &r.state.Browser.Tabs,
		PageLoad:    time.Duration(r.state.Options.Settings.PageLoadSeconds()) * time.Second,
		Script:      time.Duration(r.state.Options.Settings.ScriptSeconds()) * time.Second,
		Progress:    r.call.Progress,
		Scrub:       r.call.Scrub,
		Scrubber:    r.call.Shield.Scrubber,
		Visit:       r.call.Shield.Visit,
		Hosts:       r.service.settings().Navigation,
		ReadOnlyErr: r.controlErr,
		Unattended:  r.inRun,
		Describes:   r.journals(),
		Width:       r.state.Browser.Width,
		Device:      r.state.Options.Settings.Emulation().Device,
	})
}

func (r *Running) detach() {
	for _, f := range r.onDetach {
		f()
	}
	r.onDetach = nil
	r.driver.Detach()
}

// run performs the step, and deals with what stopped it.
func (r *Running) run(ctx context.Context, step Step) (result StepResult, err error) {
	r.browser.Recorded, r.browser.HealedEarlier = step.Recorded, step.Healed
	if err = r.prepare(ctx, step.URL); err == nil {
		result, err = r.act(ctx, step)
	}
	err = r.service.pool.ifLost(ctx, r.state.Browser, r.conclude(ctx, err))
	if refusal := r.outcome.Refusal(); err == nil && refusal != "" && step.wasAccepted() {
		err = fault.New(fault.Invalid, "%s That did not happen when the step was recorded. Check whether it took effect; if this answer is to be expected, add refused: true to the step's was.", refusal)
	}
	if notice := r.browser.Trail().Notice; err != nil && notice != "" {
		err = fault.Append(err, "%s", notice)
	}
	if err != nil && ctx.Err() != nil {
		err = r.interrupted(err, context.Cause(ctx))
	}
	if err != nil {
		result = StepResult{Gone: grid.CodeOf(err) == grid.Gone}
	}
	if result.Gone {
		// A browser whose tab has crashed would look sound to the next call, and
		// fail it in the same way.
		r.service.pool.quit(ctx, r.call, r.state.Browser)
	}
	result.Arrived, result.Sent = r.arrival != nil, r.sent(step)
	result.Outcome, result.Trail, result.OutOfTime = r.outcome, r.browser.Trail(), errors.Is(context.Cause(ctx), errOutOfTime)
	return result, r.outcome.annotate(err)
}

// prepare leaves a browser that works at url, with the scrub and the observers ready.
func (r *Running) prepare(ctx context.Context, url string) error {
	if err := r.service.secrets.recall(ctx, r.call, r.record); err != nil {
		return err
	}
	err := grid.ErrGone
	if b := r.state.Browser; !b.Reaped {
		err = r.service.pool.ifLost(ctx, b, r.browser.Begin(ctx))
	}
	r.answered = err == nil
	if grid.CodeOf(err) == grid.Gone && r.mayReopen {
		err = r.reopen(ctx)
	} else if err == nil {
		err = r.observeBefore(ctx)
	}
	if err == nil {
		err = r.browser.GuardHosts(ctx)
	}
	if err == nil && url != "" {
		err = r.browser.GoTo(ctx, url)
	}
	return err
}

// act runs the action, unless the step is to be skipped or paused.
func (r *Running) act(ctx context.Context, step Step) (StepResult, error) {
	if step.If != nil {
		if visible, err := r.browser.Visible(ctx, *step.If, step.IfEnabled); err != nil || !visible {
			return StepResult{Skipped: true}, err
		}
	}
	r.arrival = r.now()
	// The action may load a page too, and there is time for only one load after ActBy.
	if step.URL != "" && !step.ActBy.IsZero() && time.Now().After(step.ActBy) {
		return StepResult{Paused: true}, nil
	}
	if !step.PauseAfter.IsZero() {
		ctx = wait.PauseWhen(ctx, func() bool { return time.Now().After(step.PauseAfter) && r.browser.Pausable() })
	}
	if err := step.Act(ctx, r); !errors.Is(err, wait.ErrPaused) {
		r.acted = err == nil
		return StepResult{}, err
	}
	return StepResult{Paused: true}, nil
}

// conclude follows the action, which failed with err unless that is nil.
func (r *Running) conclude(ctx context.Context, err error) error {
	finishErr := r.finish(ctx, err)
	page := r.outcome.Page
	switch {
	case grid.CodeOf(err) == grid.Hung && r.browser.Trail().Acted:
		return fault.Append(err, "The action may have taken effect.")
	case err == nil || !sound(err):
		return r.ifActed(cmp.Or(err, finishErr))
	case len(page.Closed)+len(page.Opened) == 0:
		return err
	case len(page.Closed) > 0 && grid.CodeOf(err) == grid.NoWindow:
		return fault.New(fault.Conflict, "Tab %s closed during the call, and %s is now current. Calling again works.", fault.Own(strings.Join(page.Closed, ", ")), fault.Own(page.Tab))
	}
	return fault.Append(err, "Tabs opened or closed meanwhile, and %s is now current.", fault.Own(page.Tab))
}

// sound reports whether the browser can be read after an action that ended so. After a
// refusal it can, and may be somewhere new.
func sound(err error) bool {
	return err == nil || fault.Is(err, fault.Invalid) || grid.CodeOf(err) == grid.NoWindow
}

// finish reads where the step left the browser, and tells the observers.
func (r *Running) finish(ctx context.Context, actErr error) (err error) {
	if sound(actErr) {
		r.outcome.Page, err = r.browser.Finish(ctx)
	}
	for _, o := range r.observers {
		err = cmp.Or(o.after(ctx, r, ending{err: actErr, pageRead: sound(actErr) && err == nil}), err)
	}
	return err
}

const mayHaveActed = "The action may have taken effect, so read the page before you repeat it."

// ifActed keeps "try again" from making a caller click twice.
func (r *Running) ifActed(err error) error {
	if fault.Is(err, fault.Unavailable) && r.browser.Trail().Acted {
		return fault.Append(err, mayHaveActed)
	}
	return err
}

// interrupted explains a call whose context ended: what it was doing then, and
// whether it is safe to send again.
func (r *Running) interrupted(err, cause error) error {
	trail := r.browser.Trail()
	advice := fault.Own("Calling again is safe.")
	if trail.Acted {
		advice = mayHaveActed
	}
	switch {
	case errors.Is(cause, turn.ErrEnded):
		return cause
	case errors.Is(cause, turn.ErrLost):
		return fault.Append(cause, "%s", advice)
	case fault.Is(err, fault.Unavailable):
		// The store, and a new browser that did not start in time, have their own texts.
		return err
	case trail.WaitingFor == "":
		return fault.New(fault.Unavailable,
			"The browser did not answer through the Selenium Grid before the call's time was up; its page may be busy. %s", advice)
	}
	return fault.New(fault.CutShort,
		"The wait for %s was cut short so that the call could answer in time. %s For longer, send Sf-Answer-Within or ?answer_within= (up to 840 s).",
		trail.WaitingFor, advice)
}

// recordTrail puts a new size in the state, and lists the new pages that the call saw.
func (r *Running) recordTrail() (pages []string, resized bool) {
	trail := r.browser.Trail()
	if size := trail.Window; size != nil {
		r.state.Browser.Width, r.state.Browser.Height = size.Width, size.Height
		r.state.Options = r.state.Options.Resized(size.Width, size.Height)
	}
	pages = r.withoutTypedQuery(r.withoutSecrets(trail.Pages))
	// A new browser starts blank, which must not cost the session its last page.
	if len(pages) > 0 && (pages[0] == r.state.Page || pages[0] == pageurl.Blank && r.outcome.Reopened != nil) {
		pages = pages[1:]
	}
	return pages, trail.Window != nil
}
