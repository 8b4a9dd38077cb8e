package admin

import (
	"context"
	"encoding/json"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/text/sheet"
)

// RunDetail is a report, and what only the operator is shown of its run.
type RunDetail struct {
	run.Report
	// Params is missing if they were too large to keep.
	Params    map[string]json.RawMessage `json:"params,omitzero"`
	Dismissed bool                       `json:"dismissed,omitempty"`
}

func (p Parts) runDetail(ctx context.Context, call registry.Call, vars variables) (detail RunDetail, err error) {
	if detail.Report, err = p.Runs.Get(ctx, call, vars["run"], 0, 0); err == nil {
		detail.Params, detail.Dismissed, err = p.Runs.Params(ctx, call.Caller.Workspace, vars["run"])
	}
	if err != nil || len(detail.Params) == 0 {
		return detail, err
	}
	// A caller may have passed a secret's value as a parameter.
	call.Shield.Visit("", true)
	if _, _, err = p.Sessions.Watched(ctx, call); err != nil {
		return RunDetail{}, err
	}
	for name, value := range detail.Params {
		if text := registry.Unquote(value); call.Scrub(text) != text {
			detail.Params[name] = registry.Text(call.Scrub(text))
		}
	}
	return detail, nil
}

type csvFile struct {
	CSV string `json:"csv"`
}

func (p Parts) outputAsCSV(ctx context.Context, call registry.Call, vars variables) (csvFile, error) {
	report, err := p.Runs.Get(ctx, call, vars["run"], 0, 0)
	if err != nil {
		return csvFile{}, err
	}
	var outputs map[string]json.RawMessage
	var rows []json.RawMessage
	encoded, _ := registry.Encode(report.Outputs) // It was read from JSON.
	if json.Unmarshal(encoded, &outputs) != nil || json.Unmarshal(outputs[vars["output"]], &rows) != nil {
		return csvFile{}, fault.New(fault.NotFound, "That run has no list of rows by that name.")
	}
	return rowsAsCSV(rows)
}

// maxCells counts the empty ones too. Rows that all have the same columns never reach it.
const maxColumns, maxCells = 1000, 2_000_000

var errTooWide = fault.New(fault.TooLarge, "Those rows have over %d columns, or %d cells with the empty ones. Download them as JSON.", maxColumns, maxCells)

func rowsAsCSV(rows []json.RawMessage) (csvFile, error) {
	var table sheet.Sheet
	for _, row := range rows {
		members, _ := registry.MembersOf(row)
		if len(members) > maxColumns {
			return csvFile{}, errTooWide
		}
		var columns []string
		var cells sheet.Row
		for _, member := range members {
			var cell *string
			if string(member.Value) != "null" {
				cell = new(registry.Unquote(member.Value))
			}
			columns, cells = append(columns, member.Name), append(cells, cell)
		}
		if table.Rows = append(table.Rows, table.Align(columns, []sheet.Row{cells})...); len(table.Columns) > maxColumns || len(table.Columns)*len(rows) > maxCells {
			return csvFile{}, errTooWide
		}
	}
	return csvFile{string(table.CSV())}, nil
}
