package admin

import (
	"context"
	"encoding/json"
	"maps"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
)

// RunDetail is a report, and what only the operator is shown of its run.
type RunDetail struct {
	run.Report
	// Params is missing if they were too large to keep.
	Params    map[string]json.RawMessage `json:"params,omitzero"`
	Dismissed bool                       `json:"dismissed,omitempty"`
}

func (p Parts) runDetail(ctx context.Context, call registry.Call, vars variables) (RunDetail, error) {
	report, err := p.Runs.Get(ctx, call, vars["run"], 0, 0)
	if err != nil {
		return RunDetail{}, err
	}
	card, err := p.runCard(ctx, call, vars)
	return RunDetail{report, card.Params, card.Dismissed}, err
}

// Card is a run on the board.
type Card struct {
	run.Card
	// Params is missing if they were too large to keep.
	Params map[string]json.RawMessage `json:"params,omitzero"`
}

func (p Parts) runCard(ctx context.Context, call registry.Call, vars variables) (Card, error) {
	card, err := p.Runs.Card(ctx, call.Caller.Workspace, vars["run"])
	if err != nil {
		return Card{}, err
	}
	cards, err := p.withParams(ctx, call, card)
	if err != nil {
		return Card{}, err
	}
	return cards[0], nil
}

func (p Parts) withParams(ctx context.Context, call registry.Call, runs ...run.Card) ([]Card, error) {
	cards, scrubbed := []Card{}, p.paramScrubber(ctx, call)
	for _, card := range runs {
		params, err := scrubbed(card.Key, card.Params)
		if err != nil {
			return nil, err
		}
		cards = append(cards, Card{card, params})
	}
	return cards, nil
}

// paramScrubber gives scrubbed copies, since a caller may have passed a secret's value as a parameter.
func (p Parts) paramScrubber(ctx context.Context, call registry.Call) func(workspace string, params map[string]json.RawMessage) (map[string]json.RawMessage, error) {
	calls := map[string]registry.Call{}
	return func(workspace string, params map[string]json.RawMessage) (map[string]json.RawMessage, error) {
		in, recalled := calls[workspace]
		if !recalled && len(params) > 0 {
			in = p.callIn(call, workspace)
			in.Shield.Visit("", true)
			if err := p.Sessions.RecallSecrets(ctx, in); err != nil {
				return nil, err
			}
			calls[workspace] = in
		}
		shown := maps.Clone(params)
		for name, value := range params {
			if text := registry.Unquote(value); in.Scrub(text) != text {
				shown[name] = registry.Text(in.Scrub(text))
			}
		}
		return shown, nil
	}
}

type csvFile struct {
	CSV string `json:"csv"`
}

func (p Parts) outputAsCSV(ctx context.Context, call registry.Call, vars variables) (csvFile, error) {
	report, err := p.Runs.Get(ctx, call, vars["run"], 0, 0)
	if err != nil {
		return csvFile{}, err
	}
	rows, found := run.RowsIn(report.Outputs)[vars["output"]]
	if !found {
		return csvFile{}, fault.New(fault.NotFound, "That run has no list of rows by that name.")
	}
	csv, err := rows.CSV()
	return csvFile{string(csv)}, err
}
