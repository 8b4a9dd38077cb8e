package admin

import (
	"context"
	"encoding/json"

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

// withParams scrubs them, since a caller may have passed a secret's value as a parameter.
func (p Parts) withParams(ctx context.Context, call registry.Call, runs ...run.Card) ([]Card, error) {
	cards, calls := []Card{}, map[string]registry.Call{}
	for _, card := range runs {
		in, recalled := calls[card.Key]
		if !recalled && len(card.Params) > 0 {
			in = p.callIn(call, card.Key)
			in.Shield.Visit("", true)
			if err := p.Sessions.RecallSecrets(ctx, in); err != nil {
				return nil, err
			}
			calls[card.Key] = in
		}
		for name, value := range card.Params {
			if text := registry.Unquote(value); in.Scrub(text) != text {
				card.Params[name] = registry.Text(in.Scrub(text))
			}
		}
		cards = append(cards, Card{card, card.Params})
	}
	return cards, nil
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
