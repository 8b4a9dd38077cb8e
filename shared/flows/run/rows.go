package run

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/names"
	"selenium-flow/shared/text/sheet"
	"selenium-flow/shared/wait"
)

// maxCells counts the empty ones too. Rows that all have the same columns never reach it.
const maxColumns, maxCells = 1000, 2_000_000

var errTooWide = fault.New(fault.TooLarge, "Those rows have over %d columns, or %d cells with the empty ones. Download them as JSON.", maxColumns, maxCells)

// Rows are an output that is a list of objects.
type Rows []json.RawMessage

// RowsIn picks those from a run's outputs, by name.
func RowsIn(outputs json.RawMessage) map[string]Rows {
	var all map[string]json.RawMessage
	_ = json.Unmarshal(outputs, &all) // A run may have none.
	lists := map[string]Rows{}
	for name, value := range all {
		var rows Rows
		if json.Unmarshal(value, &rows) == nil && rows != nil && !slices.ContainsFunc(rows, func(row json.RawMessage) bool { return row[0] != '{' }) {
			lists[name] = rows
		}
	}
	return lists
}

// countRows is nil if no output is a list of rows.
func countRows(outputs json.RawMessage) *int {
	lists, count := RowsIn(outputs), 0
	if len(lists) == 0 {
		return nil
	}
	for _, rows := range lists {
		count += len(rows)
	}
	return &count
}

// CSV has a column for each name that any row has.
func (rows Rows) CSV() ([]byte, error) {
	var table sheet.Sheet
	for _, row := range rows {
		members, _ := registry.MembersOf(row)
		if len(members) > maxColumns {
			return nil, errTooWide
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
			return nil, errTooWide
		}
	}
	return table.CSV(), nil
}

// keepRows puts each list that has rows in Files, if the run's schedule asks for that. It fails the run if it cannot.
func (x *execution) keepRows(ctx context.Context) {
	if x.RowsFile == "" || x.Rows == nil || *x.Rows == 0 || x.RowsTried {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, cleanUpWithin)
	defer cancel()
	var err error
	_, _ = wait.Until(ctx, cleanUpWithin/2, func() (bool, error) {
		err = x.saveRows(ctx)
		return !fault.Is(err, fault.Unavailable), nil
	})
	if x.RowsTried, x.RowsKept = true, err == nil; x.RowsKept {
		return
	}
	x.FilesOmitted = append(x.FilesOmitted, "The rows were not all put in Files. This report has them. "+errorText(err))
	if x.Verdict == OK {
		x.Verdict, x.Error = Failed, "Every step worked, but the rows were not kept: files_omitted says why."
	}
}

// saveRows is safe to repeat. A list that cannot be saved does not stop the others.
func (x *execution) saveRows(ctx context.Context) error {
	outputs, failure := x.load(ctx, x.Outputs)
	lists := RowsIn(outputs)
	for _, output := range slices.Sorted(maps.Keys(lists)) {
		if len(lists[output]) == 0 {
			continue
		}
		csv, err := lists[output].CSV()
		if err == nil {
			name := names.FitFile(strings.TrimSuffix(x.RowsFile+"-"+output, "-rows") + ".csv")
			err = x.parts.Files.KeepOnce(ctx, x.call(x.by).Caller, x.Run+"/"+output, name, csv)
		}
		if failure == nil || fault.Is(err, fault.Unavailable) {
			failure = err
		}
	}
	return failure
}
