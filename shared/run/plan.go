package run

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"selenium-flow/shared/browser"
	"selenium-flow/shared/caller"
	"selenium-flow/shared/capability"
	"selenium-flow/shared/cascade"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flow"
	"selenium-flow/shared/library"
)

// plan is a flow as it was when its run began, with the parameters put in. It holds
// the names of secrets, and never a value.
type plan struct {
	Flow string `json:"flow"`
	// Library is the one that the flow came from.
	Library string        `json:"library"`
	Timeout time.Duration `json:"timeout"`
	Steps   []step        `json:"steps"`
	Verbose bool          `json:"verbose,omitempty"`
	// Settings and Record are for a browser of the run's own.
	Settings cascade.Settings `json:"settings"`
	Record   bool             `json:"record,omitempty"`
	// Stranger is who wrote the flow, if their steps may not run with this run's sign-ins.
	Stranger *caller.Rights `json:"stranger,omitempty"`
	// saved is zero in a plan that was read back.
	saved library.Flow
	// Refusal says why the flow cannot be run at all.
	Refusal string `json:"-"`
}

type step struct {
	Tool     string               `json:"tool"`
	ID       string               `json:"id,omitempty"`
	Note     string               `json:"note,omitempty"`
	Args     capability.Arguments `json:"args"`
	If       *browser.Selector    `json:"if,omitempty"`
	Continue bool                 `json:"continue,omitempty"`
	Return   bool                 `json:"return,omitempty"`
	// Problem fails the step when its time comes.
	Problem string `json:"problem,omitempty"`
}

// maxPlan bounds what one parameter can grow to over a thousand steps.
const maxPlan = 8 << 20

func (s *Service) plan(ctx context.Context, workspace, name string, given map[string]json.RawMessage) (*plan, error) {
	saved, err := s.parts.Library.Get(ctx, workspace, name)
	if err != nil {
		return nil, err
	}
	document, rows := saved.Document, s.parts.Steps()
	p := &plan{Flow: saved.Name, Library: saved.Workspace, Timeout: document.Timeout, saved: saved}
	if err := document.Runnable(rows); err != nil {
		p.Refusal = fault.From(err).Text
		return p, nil
	}
	params, err := document.Bind(given)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, written := range document.Steps {
		row, _ := rows.Row(written.Tool)
		next := step{Tool: written.Tool, ID: written.ID, Note: written.Note, Continue: written.Continue, Return: written.Return}
		if next.Args, err = written.Expand(row, params); err == nil {
			next.If, err = condition(written, params)
		}
		if err != nil {
			next.Problem = fault.From(err).Text
		}
		for _, argument := range next.Args {
			size += len(argument)
		}
		if size > maxPlan {
			return nil, fault.New(fault.TooLarge, "With its parameters put in, the flow passes the limit of %d MiB. Pass shorter values.", maxPlan>>20)
		}
		p.Steps = append(p.Steps, next)
	}
	return p, nil
}

func condition(written flow.Step, params flow.Params) (*browser.Selector, error) {
	raw, err := written.Condition(params)
	if raw == nil || err != nil {
		return nil, err
	}
	selector := &browser.Selector{}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if decoder.Decode(selector) != nil || selector.Validate() != nil {
		return nil, fault.New(fault.Invalid, `The step's if must be a selector with exactly one of role (with name), label, text, css and xpath, such as {text: "Accept cookies"}.`)
	}
	return selector, nil
}
