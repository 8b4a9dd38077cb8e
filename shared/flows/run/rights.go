package run

import (
	"cmp"
	"context"
	"slices"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/wait"
)

// Origin is where a run came from, and whose rights it has.
type Origin struct {
	Workspace string
	// Schedule is empty unless one fired it.
	Schedule string
	Rights   caller.Rights
}

func (r record) origin() Origin {
	return Origin{r.item.Workspace, r.Schedule, caller.RightsOf(cmp.Or(r.ScheduleOwner, r.Caller.Principal), r.Caller.Grant)}
}

// runBy notes steps that may not have the runner's sign-ins, unless it has approved that revision.
func (p *plan) runBy(runner caller.Rights, approved string) {
	p.Strangers, p.Approved = p.saved.Strangers(runner, approved), approved
}

// admitSteps keeps a stranger's steps out of a browser that may be signed in. Every
// run passes it, with the turn in hand, so nothing can sign in between this and step 1.
func (x *execution) admitSteps(ctx context.Context) error {
	for _, stranger := range x.plan.Strangers {
		if err := x.admitStranger(ctx, stranger); err != nil {
			return err
		}
	}
	return nil
}

func (x *execution) admitStranger(ctx context.Context, stranger library.Stranger) error {
	call := x.parts.Shield(x.call(x.by))
	var admitted bool
	stepped, err := x.throughOutage(ctx, func(bool) (_ stepResult, err error) {
		var done session.StepResult
		admitted, done, err = x.turn.AdmitStranger(ctx, call, stranger.Rights, x.OwnBrowser && x.Seed != "")
		return scrubbed(call, done, err), err
	})
	if x.mergeNotices(stepped.Outcome); stepped.Paused {
		return wait.ErrPaused
	}
	if err != nil || admitted {
		return call.Shield.Scrubber().Error(err)
	}
	next := "Read the flow and, if you trust it, pass its revision or save it yourself. Or run it with own_browser."
	if x.Profile != "" {
		next = "Read the flow and, if you trust it, pass its revision or save it yourself."
	}
	if x.Schedule != "" || stranger.Flow != x.Flow {
		next = "Read the flow and save it yourself, unchanged if you trust it."
	}
	return fault.New(fault.Forbidden, "The flow %s was written by %s, who does not have this browser's sign-ins. %s", fault.Own(stranger.Flow), fault.Own(stranger.String()), fault.Own(next))
}

// admitCancel counts a session's browser, any schedule's and a profile's as signed in.
func (r record) admitCancel(by caller.Rights) error {
	owner := r.origin().Rights
	if by.Covers(owner, !r.OwnBrowser || r.Schedule != "" || r.Profile != "") {
		return nil
	}
	return fault.New(fault.Forbidden, "That run belongs to %s, and has rights that you lack, so you cannot cancel it. Ask the operator.", fault.Own(owner.String()))
}

const withheld = "Withheld: the run's browser had a profile that you may not use."

// profiles names those whose sign-ins the run's browser may hold.
func (r record) profiles() []string {
	switch {
	case r.Reservation != nil:
		return slices.Concat(r.Reservation.Profiles, r.EarlierProfiles)
	case r.Profile != "":
		return append([]string{r.Profile}, r.EarlierProfiles...)
	}
	return r.EarlierProfiles
}

func (r record) openTo(who caller.Caller) bool {
	return who.Grant.AdmitProfiles(r.profiles()...) == nil
}

// shownTo is the summary for a reader with that grant. Its error may quote a page or a script.
func (c Card) shownTo(reader *caller.Grant) Summary {
	if c.Error != "" && reader.AdmitProfiles(c.Profiles...) != nil {
		c.Error = withheld
	}
	return c.Summary
}

// withholdFrom leaves only what no page can write in a report for a reader
// who may not use a profile that the browser had. Even a title or a path may hold a token.
func (r record) withholdFrom(who caller.Caller, report *Report) {
	if r.openTo(who) {
		return
	}
	report.Summary, report.BrowserState, report.Outputs = r.card().shownTo(who.Grant), BrowserState{}, nil
	for i := range report.FailedItems {
		report.FailedItems[i].Error = withheld
	}
	for i, entry := range report.Steps {
		shown := Entry{
			Heading: entry.Heading, OK: entry.OK, Skipped: entry.Skipped, DurationMS: entry.DurationMS,
			Healed: entry.Healed, Items: entry.Items, ItemsFailed: entry.ItemsFailed, FailedItem: entry.FailedItem,
		}
		if entry.Error != "" {
			shown.Error = withheld
		}
		if entry.Warning != "" {
			shown.Warning = withheld
		}
		if entry.Result != nil {
			shown.ResultOmitted = withheld
		}
		report.Steps[i] = shown
	}
}
