package run

import (
	"context"
	"encoding/json"
	"math"
	"strconv"
	"time"

	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/flow"
)

// frame is how far a run has come in one list of steps: the flow's own, a loop's or a called flow's.
// The frames are all that a process needs, beside the plan, to go on where another stopped.
type frame struct {
	// Next is the index of the step that is under way, or is to come.
	Next int `json:"next"`
	// Item counts a loop's rounds from 1. Between is set before the first, and from the end of each to the start of the next.
	Item    int  `json:"item,omitempty"`
	Between bool `json:"between,omitempty"`
	Failed  int  `json:"failed,omitempty"`
	// Ran is set once a tool has worked in this round.
	Ran bool `json:"ran,omitempty"`
	// Results has those of its steps that something refers to.
	Results   map[string]kept `json:"results,omitempty"`
	Collected collected       `json:"collected,omitzero"`
	Began     time.Time       `json:"began,omitzero"`
}

// level is what a frame stands for. It is worked out from the plan and the frames around it, and never stored.
type level struct {
	// owner is the loop or the flow step that it is inside, and zero for the first.
	owner flow.Step
	flow  string
	steps []flow.Step
	// around is the data where the owner stands.
	data, around *flow.Data
	items        []json.RawMessage
}

func (x *execution) top() (*frame, *level) {
	return &x.Frames[len(x.Frames)-1], &x.levels[len(x.levels)-1]
}

func (x *execution) document() *flow.Document {
	return x.plan.program.Flows[x.levels[len(x.levels)-1].flow]
}

// findPlace makes the levels of the record's frames.
func (x *execution) findPlace(ctx context.Context) error {
	x.levels = nil
	main := x.plan.program.Main()
	next := level{flow: x.plan.Flow, steps: main.Steps, data: main.Data(x.plan.Params)}
	for i, f := range x.Frames {
		if i > 0 {
			outer := x.levels[i-1]
			var err error
			if next, err = x.inside(outer, outer.steps[x.Frames[i-1].Next]); err != nil {
				return err
			}
			next.turnTo(f.Item)
		}
		for id, result := range f.Results {
			value, err := x.load(ctx, result)
			if err != nil {
				return err
			}
			next.data.SetResult(id, value)
		}
		x.levels = append(x.levels, next)
	}
	return nil
}

// inside is the level of a loop or a flow step. It depends only on values that cannot change while that runs.
func (x *execution) inside(outer level, s flow.Step) (l level, err error) {
	l = level{owner: s, flow: outer.flow, steps: s.Steps, around: outer.data}
	switch s.Kind {
	case flow.ForEach:
		l.items, err = outer.data.Items(s)
	case flow.FlowStep:
		called := x.plan.program.Flows[s.Flow]
		var params flow.Params
		if params, err = outer.data.Params(s); err == nil {
			params, err = bind(x.parts.Steps(), called, params)
		}
		l.flow, l.steps, l.data = s.Flow, called.Steps, called.Data(params)
	}
	return l, err
}

// turnTo gives a loop's level the data of a round.
func (l *level) turnTo(item int) {
	switch {
	case !l.owner.Loops():
	case l.owner.Kind == flow.Repeat:
		l.data = l.around.Inside(l.owner, json.RawMessage(strconv.Itoa(item)))
	case item == 0:
		l.data = l.around.Inside(l.owner, nil)
	default:
		l.data = l.around.Inside(l.owner, l.items[item-1])
	}
}

// within says where the steps of the first so many levels stand.
func (x *execution) within(levels int) (path []Within) {
	for i := 1; i < levels; i++ {
		l := x.levels[i]
		path = append(path, Within{N: l.owner.N, Flow: l.owner.Flow, Item: x.Frames[i].Item, Items: len(l.items)})
	}
	return path
}

// countSteps brings StepsTotal up to date with the loops that have begun.
func (x *execution) countSteps() {
	left := 0
	for i, l := range x.levels {
		f := x.Frames[i]
		if next := f.Next; i < len(x.levels)-1 {
			left += 1 + x.plan.weight(l.steps[next+1:])
		} else {
			left += x.plan.weight(l.steps[next:])
		}
		rounds := len(l.items)
		if l.owner.Counted() {
			rounds = l.owner.Max
		}
		left += max(rounds-f.Item, 0) * x.plan.weight(l.steps)
	}
	x.StepsTotal = min(x.StepsRun+left, math.MaxInt32)
}

// stepDone moves past the current step, and keeps its result if anything refers to that.
func (x *execution) stepDone(ctx context.Context, s flow.Step, result json.RawMessage) error {
	f, l := x.top()
	if result != nil && x.document().UsesResult(s.ID) {
		value, err := x.keep(ctx, result)
		if err != nil {
			return fault.Append(err, "The step was done, but its result could not be stored for the later ones.")
		}
		if f.Results == nil {
			f.Results = map[string]kept{}
		}
		f.Results[s.ID] = value
		l.data.SetResult(s.ID, result)
	}
	f.Next++
	return nil
}

// unwind leaves every level but the first so many.
func (x *execution) unwind(levels int) {
	x.Frames, x.levels = x.Frames[:levels], x.levels[:levels]
}
