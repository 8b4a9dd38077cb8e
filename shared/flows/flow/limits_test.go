package flow_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/flow"
)

// admit takes a flow as far as a run does before step 1. Each flow that is called, as f1, calls the next, up to last.
// Like the library, it reads no more of them than a flow may call.
func admit(source string, last int, given map[string]json.RawMessage) error {
	d, err := flow.Parse([]byte(source))
	if err != nil {
		return err
	}
	program := flow.Program{Name: "main", Flows: map[string]*flow.Document{"main": d}}
	for i := 1; i <= flow.MaxCalled && d.Called() != nil && err == nil; i++ {
		step := "{tool: screenshot}"
		if i < last {
			step = fmt.Sprintf("{flow: f%d}", i+1)
		}
		if name := fmt.Sprint("f", i); i <= last || strings.Contains(source, name+"}") {
			program.Flows[name], err = flow.Parse([]byte("steps: [" + step + "]"))
		}
	}
	if problems, _ := d.Check(tools.StepRules()); problems != nil {
		return problems.Err()
	}
	if err := program.CheckCalls(tools.StepRules()).Err(); err != nil {
		return err
	}
	params, err := d.Bind(given)
	if err != nil {
		return err
	}
	if err = d.Admit(tools.StepRules(), params); err == nil && d.Steps[0].Kind == flow.ForEach {
		_, err = d.Data(params).Items(d.Steps[0])
	}
	return err
}

func TestALimitTakesItsValueAndNoMore(t *testing.T) {
	const shot = "{tool: screenshot}"
	repeat := strings.Repeat
	steps := func(format string, args ...any) error {
		return admit("parameters: {properties: {p: {default: x}}}\nsteps: ["+fmt.Sprintf(format, args...)+"]", 0, nil)
	}
	list := func(value json.RawMessage) error {
		return admit(`{parameters: {properties: {p: {type: array, items: {type: [object, integer]}}}}, steps: [{for_each: "${p}", steps: [`+shot+`]}]}`, 0, map[string]json.RawMessage{"p": value})
	}
	sheet := func(columns, rows int) error {
		var header []string
		for i := range columns {
			header = append(header, fmt.Sprint("c", i))
		}
		given := registry.Text(strings.Join(header, ",") + repeat("\nx"+repeat(",x", columns-1), rows))
		return admit(`{parameters: {properties: {p: {type: array, items: {type: object}}}}, steps: [{for_each: "${p}", steps: [`+shot+`]}]}`, 0, map[string]json.RawMessage{"p": given})
	}
	for name, l := range map[string]struct {
		most, far int
		try       func(n int) error
	}{
		"loops in loops": {5, 20_000, func(n int) error { return steps("%s", repeat("{repeat: {max: 1}, steps: [", n)+shot+repeat("]}", n)) }},
		"rounds":         {100_000, 1 << 40, func(n int) error { return steps("{repeat: {max: %d}, steps: [%s]}", n, shot) }},
		"items":          {100_000, 1_000_000, func(n int) error { return list(json.RawMessage("[1" + repeat(",1", n-1) + "]")) }},
		"a condition":    {2000, 900_000, func(n int) error { return steps(`{tool: screenshot, when: 'p == "%s"'}`, repeat("a", n-7)) }},
		"references in an address": {100, 100_000, func(n int) error {
			return steps(`{tool: navigate, args: {url: "https://a.test/%s"}}`, repeat("${p}", n))
		}},
		"references in a script": {1000, 50_000, func(n int) error {
			return steps(`{tool: execute_script, args: {script: "return [%s]"}}`, repeat("${p},", n))
		}},
		"a script with references": {256 << 10, 900_000, func(n int) error {
			return steps(`{tool: execute_script, args: {script: "return ${p} //%s"}}`, repeat("a", n-14))
		}},
		"recorded elements": {201, 20_000, func(n int) error { return steps("{tool: screenshot, was: [%s]}", repeat("{role: button},", n)) }},
		"fields of a row": {100, 5000, func(n int) error {
			fields := ""
			for i := range n {
				fields += fmt.Sprintf("f%d: a,", i)
			}
			return steps("{tool: extract_rows, args: {selector: {css: li}, fields: {%s}}}", fields)
		}},
		"rows to extract": {100_000, 1 << 40, func(n int) error { return steps("{tool: extract_rows, args: {selector: {css: li}, max_rows: %d}}", n) }},
		"points of a drag": {200, 15_000, func(n int) error {
			return steps("{tool: drag, args: {selector: {css: a}, path: [%s]}}", repeat("{x: 1, y: 1},", n))
		}},
		"called flows": {50, 1000, func(n int) error {
			calls := ""
			for i := range n {
				calls += fmt.Sprintf("{flow: f%d},", i+1)
			}
			return steps("%s", calls)
		}},
		"calls in calls":    {8, 50, func(n int) error { return admit("steps: [{flow: f1}]", n, nil) }},
		"a sheet's columns": {200, 200_000, func(n int) error { return sheet(n, 1) }},
		"a sheet's cells":   {500_000 / 21, 190_000, func(n int) error { return sheet(10, n) }},
	} {
		t.Run(name, func(t *testing.T) {
			if err := l.try(l.most); err != nil {
				t.Errorf("%d is refused: %.300s", l.most, err)
			}
			for _, over := range []int{l.most + 1, l.far} {
				if err := l.try(over); err == nil || fault.From(err).Kind.Status()/100 != 4 || len(err.Error()) > 64<<10 {
					t.Errorf("%d gave %.300v", over, err)
				}
			}
		})
	}
}
