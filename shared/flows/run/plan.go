package run

import (
	"context"
	"encoding/json"
	"math"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/flow"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/migrate"
)

// plan is a flow and those that it calls, as they were when its run began, and its parameters.
// It holds the names of secrets, and never a value.
type plan struct {
	Flow string `json:"flow"`
	// Library is the one that the flow came from.
	Library string        `json:"library"`
	Timeout time.Duration `json:"timeout"`
	// Sources has each flow's YAML.
	Sources map[string]string `json:"sources"`
	Params  flow.Params       `json:"params,omitempty"`
	Verbose bool              `json:"verbose,omitempty"`
	// Settings and Record are for a browser of the run's own.
	Settings options.Settings `json:"settings"`
	Record   bool             `json:"record,omitempty"`
	// Strangers wrote steps that may not run with this run's sign-ins. Approved is a revision that the runner vouched for.
	Strangers []library.Stranger `json:"strangers,omitempty"`
	Approved  string             `json:"approved,omitempty"`

	program flow.Program
	// weights has how many steps one pass through each flow is.
	weights map[string]int
	// saved is zero in a plan that was read back.
	saved library.Flow
	// Refusal says why the flow cannot be run at all.
	Refusal string `json:"-"`
}

// CheckParams refuses a flow that would not start with these values.
func CheckParams(steps *registry.Registry, f library.Flow, given map[string]json.RawMessage) error {
	if err := f.Program().CheckCalls(steps).Err(); err != nil {
		return err
	}
	_, err := bind(steps, f.Document, given)
	return err
}

func bind(steps *registry.Registry, document *flow.Document, given map[string]json.RawMessage) (flow.Params, error) {
	params, err := document.Bind(given)
	if err != nil {
		return nil, err
	}
	return params, document.Admit(steps, params)
}

func (s *Service) plan(ctx context.Context, workspace, name string, given map[string]json.RawMessage) (*plan, error) {
	saved, err := s.parts.Library.Get(ctx, workspace, name)
	if err != nil {
		return nil, err
	}
	return s.planOf(saved, given)
}

func (s *Service) planFor(ctx context.Context, workspace string, request Request) (*plan, error) {
	if request.Draft != nil {
		return s.planOf(*request.Draft, request.Params)
	}
	return s.plan(ctx, workspace, request.Flow, request.Params)
}

func (s *Service) planOf(saved library.Flow, given map[string]json.RawMessage) (_ *plan, err error) {
	document, rows := saved.Document, s.parts.Steps()
	p := &plan{Flow: saved.Name, Library: saved.Workspace, Timeout: document.Timeout, Sources: map[string]string{}, saved: saved}
	if err := saved.Program().Runnable(rows); err != nil {
		p.Refusal = fault.From(err).Text
		return p, nil
	}
	if p.program = saved.Program(); !p.flat() && !document.StatesTimeout() {
		p.Timeout = math.MaxInt64
	}
	for _, one := range saved.WithCalled() {
		p.Sources[one.Name] = string(one.YAML)
	}
	p.Params, err = bind(rows, document, given)
	return p, err
}

// flat reports whether the flow is only a list of tools.
func (p *plan) flat() bool {
	return !p.program.Has(func(s flow.Step) bool { return s.Kind != flow.ToolStep })
}

// weight is how many entries the steps make, if each loop has one round.
func (p *plan) weight(steps []flow.Step) (total int) {
	for _, step := range steps {
		if called := p.program.Flows[step.Flow]; called != nil && p.weights[step.Flow] == 0 {
			weight := p.weight(called.Steps)
			if p.weights == nil {
				p.weights = map[string]int{}
			}
			p.weights[step.Flow] = weight
		}
		total = min(total+1+p.weight(step.Steps)+p.weights[step.Flow], math.MaxInt32)
	}
	return total
}

// steps is the weight of the whole run, and 0 if there can be none.
func (p *plan) steps() int {
	if main := p.program.Main(); main != nil {
		return p.weight(main.Steps)
	}
	return 0
}

// readPlan reads a run's stored plan back.
func (s *Service) readPlan(ctx context.Context, r record) (*plan, error) {
	var stored struct {
		plan
		// 0.1.0 stored these in place of Sources and Strangers.
		Steps    []migrate.PlannedStep `json:"steps"`
		Stranger *caller.Rights        `json:"stranger"`
	}
	if err := s.getObject(ctx, r.objectKey(r.Plan), &stored); err != nil {
		return nil, err
	}
	p := &stored.plan
	if stored.Stranger != nil {
		p.Strangers = []library.Stranger{{Rights: *stored.Stranger, Flow: p.Flow}}
	}
	p.program = flow.Program{Name: p.Flow, Flows: map[string]*flow.Document{}}
	if stored.Steps != nil {
		document, err := flow.FromPlan(migrate.Plan(stored.Steps))
		p.program.Flows[p.Flow] = document
		return p, err
	}
	for name, source := range p.Sources {
		document, err := flow.Parse([]byte(source))
		if err != nil {
			return nil, err
		}
		p.program.Flows[name] = document
	}
	return p, nil
}
