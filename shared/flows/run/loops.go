package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/browsing/turn"
	"selenium-flow/shared/flows/flow"
	"selenium-flow/shared/wait"
)

// enter begins a loop or a called flow, unless its if skips it.
func (x *execution) enter(ctx context.Context, s step) error {
	entry := Entry{Heading: s.heading(x.within(len(x.levels)))}
	// A loop's onError is for its items. One that cannot begin has done none of them.
	goesOn := s.Continue && !s.Loops()
	if s.Problem != "" {
		return x.failed(ctx, entry, goesOn, stepResult{}, s.refusal())
	}
	switch visible, stepped, err := x.sees(ctx, s.If, false); {
	case err != nil:
		return x.failed(ctx, entry, goesOn, stepped, err)
	case !visible:
		x.skip(ctx)
		return nil
	}
	_, outer := x.top()
	inner, err := x.inside(*outer, s.Step)
	if err != nil {
		return x.failed(ctx, entry, goesOn, stepResult{}, err)
	}
	f := frame{Began: x.now()}
	if inner.turnTo(0); s.Loops() {
		f.Next, f.Between = len(inner.steps), true
	}
	x.Frames, x.levels = append(x.Frames, f), append(x.levels, inner)
	return nil
}

// sees reports whether the page shows an element. With no selector it asks nothing.
func (x *execution) sees(ctx context.Context, written json.RawMessage, andEnabled bool) (bool, stepResult, error) {
	selector, err := selectorIn(written)
	if selector == nil || err != nil {
		return true, stepResult{}, err
	}
	if err := x.parts.Keys.Check(ctx, x.Caller.Grant); err != nil {
		return false, stepResult{StepResult: session.StepResult{Gone: true}}, err
	}
	call := x.parts.Shield(x.call(x.by))
	x.Reservation.Used = true
	look := session.Step{If: selector, IfEnabled: andEnabled, ReadOnly: true, Act: func(context.Context, *session.Running) error { return nil }}
	stepped, err := x.throughOutage(ctx, func(bool) (stepResult, error) {
		done, err := x.turn.Do(ctx, call, look)
		return scrubbed(call, done, err), err
	})
	if x.mergeNotices(stepped.Outcome); stepped.Paused {
		return false, stepped, wait.ErrPaused
	}
	return !stepped.Skipped, stepped, call.Shield.Scrubber().Error(err)
}

// ownersEntry is for the loop or the flow step that the run is inside.
func (x *execution) ownersEntry() Entry {
	f, l := x.top()
	heading := step{flow.Call{Step: l.owner}}.heading(x.within(len(x.levels) - 1))
	return Entry{Heading: heading, DurationMS: x.since(f.Began).Milliseconds(), Items: f.Item, ItemsFailed: f.Failed}
}

// atEnd is for when the steps of a loop or a called flow have run out.
func (x *execution) atEnd(ctx context.Context) error {
	f, l := x.top()
	switch {
	case !l.owner.Loops():
		outputs, err := l.data.Outputs()
		if err != nil {
			return x.failed(ctx, x.ownersEntry(), false, stepResult{}, err)
		}
		return x.leave(ctx, x.ownersEntry(), outputs)
	case !f.Between:
		return x.endRound(ctx)
	}
	return x.nextRound(ctx)
}

// end gives the verdict on a run whose last step is done.
func (x *execution) end(ctx context.Context) {
	outputs, err := x.levels[0].data.Outputs()
	if outputs != nil && err == nil {
		x.Outputs, err = x.keep(ctx, outputs)
	}
	if err != nil {
		x.Outputs = kept{}
		x.conclude(Failed, "Every step is done, but the outputs could not be made. "+errorText(err))
		return
	}
	x.Rows = countRows(outputs)
	x.complete()
}

func (x *execution) endRound(ctx context.Context) error {
	f, l := x.top()
	row, err := l.data.Collected(l.owner)
	rows := f.Collected
	if row != nil && err == nil {
		rows, err = x.collect(ctx, x.record, rows, row)
	}
	if err != nil {
		entry := x.ownersEntry()
		entry.In = x.within(len(x.levels))
		return x.failed(ctx, entry, false, stepResult{}, err)
	}
	if f.Collected, f.Between = rows, true; f.Ran && l.owner.Continue {
		x.noteRound(l, true)
	}
	return nil
}

// noteRound keeps, for a loop that goes on past failed items, whether any item has worked.
func (x *execution) noteRound(l *level, worked bool) {
	if x.LoopsWorked == nil {
		x.LoopsWorked = map[string]bool{}
	}
	loop := fmt.Sprint(l.flow, " ", l.owner.N)
	x.LoopsWorked[loop] = x.LoopsWorked[loop] || worked
}

func (x *execution) nextRound(ctx context.Context) (err error) {
	f, l := x.top()
	entry, more := x.ownersEntry(), f.Item < len(l.items)
	if l.owner.Kind == flow.Repeat {
		var selector json.RawMessage
		var stepped stepResult
		if more, selector, err = l.data.While(x.parts.Steps(), l.owner, f.Item == 0); more && err == nil {
			more, stepped, err = x.sees(ctx, selector, true)
		}
		if err != nil {
			return x.failed(ctx, entry, false, stepped, err)
		}
		if f.Item >= l.owner.Max && more && !l.owner.Counted() {
			entry.Warning = fmt.Sprintf("The loop stopped at its max of %d, while there was more to do.", l.owner.Max)
		}
		more = more && f.Item < l.owner.Max
	}
	if more {
		f.Item, f.Next, f.Between, f.Ran, f.Results = f.Item+1, 0, false, false, nil
		l.turnTo(f.Item)
		x.Page.forgetItem(len(x.Frames), false)
		return nil
	}
	result := struct {
		Count  int               `json:"count"`
		Failed int               `json:"failed"`
		Rows   []json.RawMessage `json:"rows,omitzero"`
	}{Count: f.Item, Failed: f.Failed}
	if l.owner.Collects() {
		result.Rows, err = x.rowsOf(ctx, x.record, f.Collected)
	}
	encoded, _ := registry.Encode(result) // The rows are JSON.
	if err != nil {
		return x.failed(ctx, entry, false, stepResult{}, err)
	}
	return x.leave(ctx, entry, encoded)
}

// leave ends the innermost level, whose owner has worked.
func (x *execution) leave(ctx context.Context, entry Entry, result json.RawMessage) error {
	f, l := x.top()
	left, inner := *f, *l
	x.unwind(len(x.levels) - 1)
	if err := x.stepDone(ctx, inner.owner, result); err != nil {
		x.Frames, x.levels = append(x.Frames, left), append(x.levels, inner)
		return x.failed(ctx, entry, false, stepResult{}, err)
	}
	if entry.OK = true; result != nil && (inner.owner.Return || x.plan.Verbose) {
		x.returnResult(&entry, result)
	}
	x.add(entry)
	x.spill(ctx)
	return nil
}

// maxItemEvidence is how many failed items of a run get a screenshot.
const maxItemEvidence = 3

// failed records a step that did not work, and moves the run to where its onError, or that of a loop or a flow step
// around it, says. With none, the run has failed, and stays at that step. An error is for a run that must stop instead.
func (x *execution) failed(ctx context.Context, entry Entry, goesOn bool, stepped stepResult, err error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, turn.ErrEnded), errors.Is(err, wait.ErrPaused):
		return err
	}
	x.logIfInternal(ctx, err)
	entry.OK, entry.Error = false, errorText(err)
	catcher := len(x.levels) - 1
	for catcher > 0 && !x.levels[catcher].owner.Continue {
		catcher--
	}
	defer x.spill(ctx)
	if stepped.Gone || !goesOn && catcher == 0 {
		x.Verdict, x.FailedStep, x.FailedFlow, x.MayHaveActed = Failed, entry.N, x.flowOf(entry), stepped.Trail.Acted
		x.Error = fmt.Sprintf("Step %d failed%s: %s", entry.N, entry.Where(), entry.Error)
		if !stepped.Gone {
			x.gatherEvidence(ctx, &entry)
		}
		x.add(entry)
		return nil
	}
	if goesOn {
		f, _ := x.top()
		f.Next++
		x.add(entry)
		return nil
	}
	x.unwind(catcher + 1)
	f, l := x.top()
	if l.owner.Loops() && !f.Between {
		entry.FailedItem = &Within{N: l.owner.N, Item: f.Item}
		x.noteRound(l, false)
		x.Page.forgetItem(len(x.Frames), true)
		if x.ItemsFailed++; x.ItemsFailed <= maxItemEvidence {
			x.gatherEvidence(ctx, &entry)
		}
		f.Next, f.Between, f.Failed = len(l.steps), true, f.Failed+1
		x.add(entry)
		return nil
	}
	x.add(entry)
	if owners := x.ownersEntry(); len(owners.In) != len(entry.In) {
		owners.Error = fmt.Sprintf("Its step %d failed.", entry.N)
		x.add(owners)
	}
	x.unwind(catcher)
	f, _ = x.top()
	f.Next++
	return nil
}

// flowOf names the flow in which an entry's step is written.
func (x *execution) flowOf(entry Entry) string {
	name := x.Flow
	for _, in := range entry.In {
		name = cmp.Or(in.Flow, name)
	}
	return name
}
