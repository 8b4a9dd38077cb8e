package flow

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/text/sheet"
)

// TakesList reports whether a parameter is a list: by its type, or having none, because a loop goes through it.
func (d *Document) TakesList(name string) bool {
	own := shapeOf(d.Parameters.rules).member(name)
	if types := own.types(); types != nil {
		return slices.Contains(types, "array") && !own.takesText()
	}
	return d.loopsOver(name) != nil
}

func (d *Document) loopsOver(name string) (loops []Step) {
	for step := range d.All() {
		if step.Kind == ForEach && step.given.is(text) && step.given.scalar == "${"+name+"}" {
			loops = append(loops, step)
		}
	}
	return loops
}

// columnsOf names the fields that a loop's steps take from its item.
func (d *Document) columnsOf(loop Step) (columns []string) {
	for step := range stepsIn([]Step{loop}) {
		d.referencesOf(step, func(r reference) {
			if len(r) > 1 && r[0] == loop.As && !slices.Contains(columns, r[1]) {
				columns = append(columns, r[1])
			}
		})
	}
	return columns
}

// checkColumns refuses items of which not one has a field that the loop uses, unless its schema makes that optional.
func (d *Document) checkColumns(loop Step, items []json.RawMessage) error {
	missing := d.columnsOf(loop)
	for name := range loop.given.names() {
		declared := shapeOf(d.Parameters.rules).member(name).item(MaxItems).properties()
		missing = slices.DeleteFunc(missing, func(column string) bool { return sheet.Column(declared, column) >= 0 })
	}
	var seen []string
	for _, raw := range items {
		if len(missing) == 0 {
			return nil
		}
		if item := newDatum(raw); item != nil {
			missing = slices.DeleteFunc(missing, func(column string) bool { _, found := item.part(column); return found })
			seen = item.names
		}
	}
	if len(missing) == 0 || len(items) == 0 {
		return nil
	}
	return fmt.Errorf("no item has the field %s. Their fields are: %s", listed(missing), listed(seen))
}

// readList reads a list that came as text: JSON, or a spreadsheet's CSV, whose rows become its items.
func (d *Document) readList(name, written string) (*value, error) {
	if trimmed := strings.TrimSpace(written); strings.HasPrefix(trimmed, "[") && json.Valid([]byte(trimmed)) {
		list, err := readValue([]byte(trimmed))
		if err != nil {
			return nil, fmt.Errorf("it has a key twice, or over %d keys and values", maxParamValues)
		}
		return list, nil
	}
	if !strings.ContainsAny(strings.TrimLeft(written, "\r\n"), "\r\n") {
		return nil, errors.New(`it is one line of text. Pass JSON such as ["a", "b"], or a header and rows`)
	}
	item := shapeOf(d.Parameters.rules).member(name).item(MaxItems)
	wanted := item.properties()
	for _, loop := range d.loopsOver(name) {
		wanted = append(wanted, d.columnsOf(loop)...)
	}
	table, lines, err := sheet.Read(written, wanted)
	switch {
	case err != nil:
		return nil, err
	case len(table.Rows)*(2*len(table.Columns)+1) >= maxParamValues:
		return nil, fmt.Errorf("it has over %d keys and values, at two for each cell and one for each row. Split it", maxParamValues)
	case wanted == nil && !slices.Contains(item.types(), "object") && (item.types() != nil || d.loopsOver(name) != nil && len(table.Columns) == 1):
		return nil, errors.New(`the flow takes plain values, not rows. Pass JSON such as ["a", "b"], or have the flow name a column, as in ${row.title}`)
	}
	for i, column := range table.Columns {
		// The schema knows a column only as it spells it.
		if at := slices.IndexFunc(wanted, func(name string) bool { return sheet.Column(table.Columns, name) == i }); at >= 0 {
			column = wanted[at]
			table.Columns[i] = column
		}
		if err := item.member(column).readColumn(table, i, lines); err != nil {
			return nil, err
		}
	}
	return rowsOf(table), nil
}

// readColumn spells the cells as the column's schema takes them. An empty one that cannot be text has no value.
func (s shape) readColumn(table sheet.Sheet, column int, lines []int) error {
	types := s.types()
	date := slices.ContainsFunc(s, func(schema *value) bool { return string(schema.get("format").json()) == string(registry.Text("date")) })
	var err error
	switch {
	case date:
		err = table.ReadDates(column, lines)
	case !s.takesText() && (slices.Contains(types, "number") || slices.Contains(types, "integer")):
		err = table.ReadNumbers(column, lines)
	}
	for _, row := range table.Rows {
		if *row[column] == "" && (date || !s.takesText()) {
			row[column] = nil
		}
	}
	return err
}

func rowsOf(table sheet.Sheet) *value {
	rows := &value{kind: list}
	for _, row := range table.Rows {
		item := &value{kind: mapping}
		for i, cell := range row {
			if cell != nil {
				item.members = append(item.members, member{name: table.Columns[i], value: &value{kind: text, scalar: *cell}})
			}
		}
		rows.items = append(rows.items, item)
	}
	return rows
}
