package run

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files"
	"selenium-flow/shared/text/names"
	"selenium-flow/shared/text/sheet"
)

const maxColumns = 1000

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
		var columns []string
		var cells sheet.Row
		for _, member := range members {
			var cell *string
			if string(member.Value) != "null" {
				cell = new(registry.Unquote(member.Value))
			}
			columns, cells = append(columns, member.Name), append(cells, cell)
		}
		if table.Rows = append(table.Rows, table.Align(columns, []sheet.Row{cells})...); len(table.Columns) > maxColumns {
			return nil, fault.New(fault.TooLarge, "Those rows have over %d columns. Download them as JSON.", maxColumns)
		}
	}
	return table.CSV(), nil
}

// keepRows puts each list that has rows in Files, if the run's schedule asks for that.
func (x *execution) keepRows(ctx context.Context) {
	if x.RowsFile == "" || x.Rows == nil || x.RowsKept {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, cleanUpWithin)
	defer cancel()
	failed := func(err error) {
		if err != nil {
			x.FilesOmitted = append(x.FilesOmitted, "The rows were not put in Files, and are only in this report. "+errorText(err))
		}
	}
	outputs, err := x.load(ctx, x.Outputs)
	failed(err)
	lists := RowsIn(outputs)
	for _, output := range slices.Sorted(maps.Keys(lists)) {
		if len(lists[output]) == 0 {
			continue
		}
		csv, err := lists[output].CSV()
		if err == nil {
			name := names.FitFile(strings.TrimSuffix(x.RowsFile+"-"+output, "-rows") + ".csv")
			_, err = x.parts.Files.Save(ctx, x.Caller, files.Ref{Folder: files.Kept, File: name}, csv)
		}
		failed(err)
	}
	x.RowsKept = true
}
