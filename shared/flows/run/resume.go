package run

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/flow"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/text/digest"
	"selenium-flow/shared/wait"
)

// What a resumed run may do about the step at which the earlier one stopped.
const (
	RepeatStep = "repeat"
	SkipStep   = "skip"
	RepeatItem = "repeat_item"
	SkipItem   = "skip_item"
)

// Resumption says whether a run that has stopped can go on.
type Resumption struct {
	MayHaveActed bool   `json:"may_have_acted,omitempty" doc:"The step may have taken effect, so a resume must give failed_step."`
	InLoop       bool   `json:"in_loop,omitempty" doc:"failed_step may also be repeat_item or skip_item."`
	ResumedAs    string `json:"resumed_as,omitempty" doc:"The run that has gone on from it."`
}

// resumable reports whether the run has stopped short of its end, at a known place.
func (r record) resumable() bool {
	status := cmp.Or(r.Verdict, r.Status)
	return (status == Failed || status == Interrupted || status == Cancelled) && r.Frames != nil && r.Revision != "" && !r.Draft && (!r.StartedAt.IsZero() || r.ResumedFrom != "")
}

// loopFrame is the index of the innermost frame that is in a round of a loop, or -1.
func (r record) loopFrame() int {
	for i, f := range slices.Backward(r.Frames) {
		if f.Item > 0 && !f.Between {
			return i
		}
	}
	return -1
}

// resumeKey is taken by the one run that goes on from another.
func resumeKey(id string) idempotencyKey { return keyFor("resume", id) }

func (s *Service) resumption(ctx context.Context, r record) (*Resumption, error) {
	if !r.Status.Final() || !r.resumable() || r.Plan == "" {
		return nil, nil
	}
	taken, err := s.parts.Store.RunKey(ctx, r.item.Workspace, resumeKey(r.Run).digest)
	return &Resumption{MayHaveActed: r.MayHaveActed, InLoop: r.loopFrame() >= 0, ResumedAs: taken.Run}, err
}

// keepSiteWithin is how long a browser gets to give up its site data.
const keepSiteWithin = 20 * time.Second

// keepSiteData comes before the end of the browser of a run that may be resumed.
func (x *execution) keepSiteData(ctx context.Context) {
	if !x.inWorker || !x.resumable() || x.Reservation == nil || !x.Reservation.Used || x.Returning {
		return
	}
	deadline, _ := ctx.Deadline()
	call := x.parts.Shield(x.call(time.Now().Add(min(keepSiteWithin, time.Until(deadline)/2))))
	object, address, err := x.parts.Sessions.KeepSiteData(ctx, call)
	logFailure(ctx, x.record, "could not keep a run's site data", err)
	if x.Seed = cmp.Or(object, x.Seed); x.MayHaveActed && x.PageAfter == nil && address != "" {
		x.PageAfter = &page{Auth: x.Page.Auth, AuthFor: x.Page.AuthFor}
		x.PageAfter.Address, _ = x.parts.Sessions.SealAddress(x.item.Workspace, address) // Without it, the run stays on a blank page.
	}
}

// resume starts a run that goes on from where an earlier one stopped. It has that one's rights, whoever asks.
func (s *Service) resume(ctx context.Context, call registry.Call, request Request) (record, error) {
	old, err := s.read(ctx, call.Caller.Workspace, request.Resume)
	if err != nil {
		return record{}, err
	}
	if !old.Status.Final() && s.due(old.item) {
		old = s.recoverRun(ctx, old)
	}
	if err := old.admitResume(call.Caller, request); err != nil {
		return record{}, err
	}
	key, asked := resumeKey(old.Run), digest.JSON([]any{call.Caller.Rights(), cmp.Or(request.Key, rand.Text())})
	if first, found, err := s.find(ctx, call.Caller.Workspace, key); found || err != nil {
		return first, cmp.Or(err, first.resumedBy(asked))
	}
	before, p, err := s.planAgain(ctx, old, request)
	if err != nil {
		return record{}, err
	}
	r := s.draft(old.Caller, p, old.OwnBrowser)
	r.ResumedFrom, r.ResumeKey, r.Returning, r.ResumedWith = old.Run, asked, true, request.FailedStep
	r.ItemsFailed, r.LoopsWorked, r.KeepsFiles = old.ItemsFailed, old.LoopsWorked, old.KeepsFiles
	r.EarlierProfiles = slices.Compact(slices.Sorted(slices.Values(old.profiles())))
	r.RowsFile = old.RowsFile
	r.Params, r.Settings, r.Profile, r.Schedule, r.ScheduledFor, r.ScheduleOwner, r.Seed = old.Params, old.Settings, old.Profile, old.Schedule, old.ScheduledFor, old.ScheduleOwner, old.Seed
	if r.Frames, r.Page, err = old.goingOn(request.FailedStep); err == nil {
		err = fitFrames(s.parts.Steps(), before.program, p.program, r.Frames, request.FailedStep == SkipStep)
	}
	if err == nil {
		err = s.parts.Keys.Check(ctx, r.Caller.Grant)
	}
	if err == nil && r.OwnBrowser {
		err = s.admitOwn(ctx, r.item.Workspace)
	} else if err == nil {
		var reserved session.Reservation
		reserved, err = s.parts.Sessions.Admit(ctx, old.call(call.AnswerBy), rand.Text())
		r.Reservation = &reserved
	}
	if err != nil {
		return record{}, err
	}
	o, first, err := s.create(wait.RideOutages(ctx, call.AnswerBy.Add(-answerMargin)), r, key, p, func(r *record) error { return s.copyValues(ctx, old, r) })
	if o == nil {
		return first, cmp.Or(err, first.resumedBy(asked))
	}
	return s.begin(ctx, call, o, p, request.Wait), nil
}

// resumedBy refuses any request but a repeat of the one that made this run.
func (r record) resumedBy(asked string) error {
	if r.ResumeKey == asked {
		return nil
	}
	return fault.New(fault.Conflict, "Nothing was started: a run is resumed once, and that one has gone on as %s. Read it, and resume it if it has failed too.", fault.Own(r.URI))
}

func (r record) admitResume(by caller.Caller, request Request) error {
	switch owner := r.origin().Rights; {
	case !by.Rights().ActsFor(owner):
		return fault.New(fault.Forbidden, "That run has the rights and the sign-ins of %s, so only they or the operator can resume it.", fault.Own(owner.String()))
	case request.Flow != "" && request.Flow != r.Flow:
		return fault.New(fault.Invalid, "That is a run of the flow %s. Give that name, or leave name out.", fault.Own(r.Flow))
	case !r.Status.Final():
		return fault.New(fault.Conflict, "That run is still going, so there is nothing to resume. Call get_run for its report.")
	case r.Status == OK:
		return fault.New(fault.Conflict, "That run reached its end, so there is nothing to resume. For any failed_items, start a new run with just those.")
	case !r.resumable() || r.Plan == "":
		return fault.New(fault.Conflict, "That run cannot be resumed: it ran no step, ran them all, or was stopped before its place was stored. Start a new run.")
	case r.MayHaveActed && request.FailedStep == "":
		return fault.New(fault.Conflict, `Nothing was started: the step at which that run stopped may have taken effect. Look at the site, and resume with failed_step "repeat" or "skip".`)
	}
	return by.Grant.AdmitProfiles(r.profiles()...)
}

// planAgain gives a run's plan, and that of its flow as it now is. The values that it had stay, since its steps have used them.
func (s *Service) planAgain(ctx context.Context, old record, request Request) (before, p *plan, err error) {
	if before, err = s.readPlan(ctx, old); errors.Is(err, objects.ErrMissing) {
		err = errExpired
	}
	if err != nil {
		return nil, nil, err
	}
	saved, err := s.parts.Library.Get(ctx, old.item.Workspace, old.Flow)
	if err == nil {
		err = saved.Expect(request.Revision)
	}
	if err != nil {
		return nil, nil, err
	}
	given := map[string]json.RawMessage{}
	for name, value := range request.Params {
		if slices.Contains(before.program.Main().Parameters.Names, name) {
			return nil, nil, fault.New(fault.Invalid, "A resumed run keeps its params, so leave %s out. For other values, start a new run.", fault.Clip(name, 64))
		}
		given[name] = value
	}
	for _, name := range saved.Document.Parameters.Names {
		// A default of "" means no value, and would be refused as one.
		if value := before.Params[name]; value != nil && !bytes.Equal(value, saved.Document.Parameters.Default(name)) {
			given[name] = value
		}
	}
	if p, err = s.planOf(saved, given); err != nil {
		return nil, nil, err
	}
	if p.Refusal != "" {
		return nil, nil, fault.New(fault.Invalid, "%s", p.Refusal)
	}
	p.Verbose, p.Settings, p.Record = before.Verbose || request.Verbose, before.Settings, before.Record
	approved := before.Approved
	if old.Schedule != "" && old.Seed == "" {
		// It would get the schedule's sign-ins as they now are, and the approval was for those of then.
		approved = ""
	}
	p.runBy(old.origin().Rights, cmp.Or(request.Revision, approved))
	// The pages' data and sign-ins that the run has gathered are only for those whose steps it had already.
	for _, stranger := range p.Strangers {
		if !slices.ContainsFunc(before.Strangers, func(known library.Stranger) bool { return known.Is(stranger.Rights) }) {
			return nil, nil, fault.New(fault.Forbidden, "Nothing was started: %s has since written the flow %s, and does not have this run's sign-ins. Read the flow and, if you trust it, save it yourself.",
				fault.Own(stranger.String()), fault.Own(stranger.Flow))
		}
	}
	if old.Seed != "" {
		// What their steps left in the site data is still there.
		p.Strangers = before.Strangers
	}
	return before, p, nil
}

// goingOn gives the frames and the page with which a resumed run starts.
func (r record) goingOn(choice string) ([]frame, page, error) {
	frames, at, loop := slices.Clone(r.Frames), r.Page, r.loopFrame()
	if r.MayHaveActed && choice != RepeatStep {
		at = *cmp.Or(r.PageAfter, &page{})
	}
	switch {
	case choice != RepeatItem && choice != SkipItem:
		return frames, at, nil
	case loop < 0:
		return nil, at, fault.New(fault.Invalid, `That run did not stop in an item of a loop, so failed_step is "repeat" or "skip".`)
	}
	frames[loop].Next, frames[loop].Results, frames[loop].Between = 0, nil, choice == SkipItem
	at.forgetItem(loop+1, true)
	return frames[:loop+1], at, nil
}

// fitFrames refuses a flow whose steps are not those that the frames count as done. It moves the frames past a step that is to be skipped.
func fitFrames(tools *registry.Registry, before, now flow.Program, frames []frame, skip bool) error {
	was, is := before.Fingerprints(tools), now.Fingerprints(tools)
	name, old, steps := now.Name, before.Main().Steps, now.Main().Steps
	edited := func(s flow.Step, how string) error {
		return fault.New(fault.Conflict, "Nothing was started: step %d of the flow %s %s. A run goes on only if the steps before its failed one are as they were. Undo that edit, or start a new run.",
			s.N, fault.Own(name), fault.Own(how))
	}
	for i := range frames {
		f := &frames[i]
		if f.Between {
			f.Next = len(steps)
			return nil
		}
		for j, done := range old[:f.Next] {
			switch {
			case j >= len(steps) || was.Whole(done) != is.Whole(steps[j]):
				return edited(done, "is done, and has since been edited")
			case now.Flows[name].UsesResult(steps[j].ID) && (steps[j].ID != done.ID || !before.Flows[name].UsesResult(done.ID)):
				return edited(done, "is done, and its result, which the flow now uses, was not kept")
			}
		}
		if i == len(frames)-1 {
			break
		}
		owner := old[f.Next]
		if f.Next >= len(steps) || was.Head(owner, frames[i+1].Item > 1) != is.Head(steps[f.Next], frames[i+1].Item > 1) {
			return edited(owner, "had begun, and has since been edited")
		}
		if old, steps = owner.Steps, steps[f.Next].Steps; owner.Flow != "" {
			name, old, steps = owner.Flow, before.Flows[owner.Flow].Steps, now.Flows[owner.Flow].Steps
		}
	}
	last := &frames[len(frames)-1]
	if !skip || last.Next == len(old) {
		return nil
	}
	old, steps = old[last.Next:], steps[last.Next:]
	switch moved := slices.IndexFunc(steps, func(s flow.Step) bool { return is.Whole(s) == was.Whole(old[0]) }); {
	case moved == 0, moved < 0 && len(steps) == len(old) && (len(old) == 1 || is.Whole(steps[0]) != was.Whole(old[1])):
		last.Next++
	case len(steps) == len(old)-1 && slices.EqualFunc(old[1:], steps, func(a, b flow.Step) bool { return was.Whole(a) == is.Whole(b) }):
		// It has been taken out of the flow.
	default:
		return edited(old[0], "is to be skipped, but steps have been added or removed around it, so it is not clear which that is")
	}
	return nil
}

// copyValues gives a resumed run its own copy of what the earlier one stored, which expires sooner.
func (s *Service) copyValues(ctx context.Context, old record, r *record) error {
	if old.ItemsFailed > 0 {
		entries, _, err := s.entries(ctx, old, 0)
		if err != nil {
			return err
		}
		failed, err := s.failedItems(ctx, old, entries)
		r.EarlierItems = kept{Object: r.objectKey("value-" + rand.Text())}
		if err = cmp.Or(err, s.putObject(ctx, r.EarlierItems.Object, failed[:min(len(failed), maxKept)])); err != nil {
			return err
		}
	}
	for i := range r.Frames {
		f := &r.Frames[i]
		rows, err := s.rowsOf(ctx, old, f.Collected)
		if err == nil {
			f.Collected, err = s.collect(ctx, *r, collected{}, rows...)
		}
		f.Results = maps.Clone(f.Results)
		for id, result := range f.Results {
			if result.Object != "" && err == nil {
				f.Results[id] = kept{Object: r.objectKey("value-" + rand.Text())}
				err = s.parts.Objects.Copy(ctx, result.Object, f.Results[id].Object)
			}
		}
		if errors.Is(err, objects.ErrMissing) {
			err = errExpired
		}
		if err != nil {
			return err
		}
	}
	return nil
}
