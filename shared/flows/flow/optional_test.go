package flow_test

import (
	"strings"
	"testing"
)

func TestAnIfThatLacksItsParameterSkipsTheStep(t *testing.T) {
	for _, condition := range []string{"'${p}'", "{text: '${p}'}", "{css: '#${p}'}", "{role: button, name: '${p}'}", "{xpath: '//li[${p}]'}"} {
		d := parse(t, "parameters: {properties: {p: {}}}\nsteps: [{tool: tab, if: "+condition+"}]")
		if got := sent(t, d, ""); got != `{"css":":not(*)"}{}` {
			t.Errorf("if: %s gives %s", condition, got)
		}
	}
}

func TestAnEmptyNameDoesNotWidenARole(t *testing.T) {
	for _, step := range []string{
		"interact, args: {action: click, selector: {role: button, name: '${p}'}}",
		"fill_form, args: {fields: [{selector: {css: a}, value: 1}], submit: {role: button, name: '${p} ${p}'}}",
	} {
		d := parse(t, "parameters: {properties: {p: {}}}\nsteps: [{tool: "+step+"}]")
		for _, params := range []string{"", `{"p": ""}`, `{"p": " "}`} {
			if got := sent(t, d, params); !strings.HasPrefix(got, "400") || !strings.Contains(got, "any element") {
				t.Errorf("%s with %s gives %s", step, params, got)
			}
		}
		if got := sent(t, d, `{"p": "Save"}`); !strings.Contains(got, `"name":"Save`) {
			t.Errorf("%s gives %s", step, got)
		}
	}
}

func TestASchemaMeansWhatItsWriterMeant(t *testing.T) {
	for _, c := range []struct{ schema, params, want string }{
		{"{type: string, oneOf: [{const: 1, title: One}, {const: 2}]}", `{"p": "2"}`, `"text":"2"`},
		{"{anyOf: [{allOf: [{enum: [01]}]}], type: integer}", `{"p": 1}`, `"text":"1"`},
		{"{type: boolean, oneOf: [{const: yes}]}", `{"p": true}`, `"text":"true"`},
		{"{type: string, not: {const: 0}}", `{"p": "0"}`, "400"},
		{`{pattern: '^\d{5}$'}`, `{"p": 123}`, "400"},
		{`{pattern: '^\d{5}$'}`, `{"p": 12345}`, `"text":"12345"`},
		{"{maxLength: 2}", `{"p": 123}`, "400"},
		{"{type: string, format: date, default: ''}", "", `"text":""`},
		{"{enum: [a, b], default: ''}", "", `"text":""`},
	} {
		source := "parameters: {properties: {p: " + c.schema + "}}\nsteps: [{tool: write, args: {selector: {css: a}, text: '${p}'}}]"
		if got, problems := sent(t, parse(t, source), c.params), problemsOf(t, source); !strings.Contains(got, c.want) || problems != "" {
			t.Errorf("%s with %s gives %s, want %s. %s", c.schema, c.params, got, c.want, problems)
		}
	}
}
