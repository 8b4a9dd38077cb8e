package flow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/interpolate"
	"selenium-flow/shared/web/element"
)

// MaxData bounds what values can grow to: over all the steps of a flow, and in one list or set of outputs.
const MaxData = 8 << 20

// Call is a step with the values put in.
type Call struct {
	Step
	Args registry.Arguments
	// If is the selector of the step's if, and nil for a step that always runs.
	If json.RawMessage
	// Was describes the elements that it was recorded with.
	Was []element.Recorded
	// Problem fails the step when its time comes, unless it is skipped.
	Problem string
}

// Admit refuses what Bind gave if a value cannot stand where it is put. A step that also needs an item or a result is judged in its turn.
func (d *Document) Admit(tools *registry.Registry, params Params) error {
	room := MaxData
	return d.Data(params).admit(tools, d.Steps, &room)
}

func (d *Data) admit(tools *registry.Registry, steps []Step, room *int) error {
	for _, step := range steps {
		early := func(parts Step) bool {
			onlyParams := true
			d.document.referencesOf(parts, func(r reference) { onlyParams = onlyParams && d.document.Parameters.declared[r[0]] })
			return onlyParams
		}
		if runs, err := d.When(step); early(Step{when: step.when}) && err == nil && !runs {
			continue
		}
		if step.Kind == ForEach && early(Step{given: step.given, when: step.when}) {
			if _, err := d.Items(step); err != nil {
				return fault.New(fault.Invalid, "Bad params for step %d: %s", step.N, fault.From(err).Text)
			}
		}
		if early(step) {
			if err := d.admitCall(tools, step, room); err != nil {
				return err
			}
		}
		if early(Step{when: step.when}) {
			if err := d.admit(tools, step.Steps, room); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *Data) admitCall(tools *registry.Registry, step Step, room *int) error {
	f := filling{data: d, room: maxText}
	c := f.call(step, tools)
	if f.room < 0 {
		return fault.New(fault.TooLarge, "With its parameters put in, step %d passes the limit of %d MiB. Pass shorter values.", step.N, maxText>>20)
	}
	// A step that may fail or be skipped is how a flow does without an optional parameter.
	if optional := f.unset && (step.Continue || c.If != nil); c.Problem != "" && f.names != nil && !optional {
		return fault.New(fault.Invalid, "Bad params: with %s put in, %s", listed(f.names), Problem{Step: step.N, ID: step.ID, Text: c.Problem}.Sentence())
	}
	*room -= len(c.If)
	for _, argument := range c.Args {
		*room -= len(argument)
	}
	if *room < 0 {
		return fault.New(fault.TooLarge, "With its parameters put in, the flow passes the limit of %d MiB. Pass shorter values.", MaxData>>20)
	}
	return nil
}

// Call puts the values into a step.
func (d *Data) Call(tools *registry.Registry, s Step) Call {
	f := filling{data: d, room: maxText}
	c := f.call(s, tools)
	if f.room < 0 {
		c.Args, c.Problem = nil, fmt.Sprintf("With the values put in, the step passes the limit of %d MiB.", maxText>>20)
	}
	return c
}

// While reports whether a repeat's condition lets it go on. If its while is a selector, the page must yet say.
// One that asks about the loop's own steps cannot be judged before the first round.
func (d *Data) While(tools *registry.Registry, loop Step, first bool) (holds bool, selector json.RawMessage, _ error) {
	if first {
		d.document.referencesOf(Step{Kind: Repeat, given: loop.given}, func(r reference) {
			holds = holds || len(r) > 1 && r[0] == results && slices.ContainsFunc(loop.Steps, func(s Step) bool { return s.ID == r[1] })
		})
	}
	if holds {
		return true, nil, nil
	}
	written, condition := loop.while()
	if written == nil {
		holds, err := d.holds(condition)
		return holds, nil, problemIn("while", err)
	}
	c := d.Call(tools, Step{condition: written})
	if c.Problem != "" {
		return false, nil, fault.New(fault.Invalid, "The selector of while cannot be used: %s", c.Problem)
	}
	return true, c.If, nil
}

// Counted reports whether a repeat runs max times, having no while.
func (s Step) Counted() bool { return s.Kind == Repeat && s.given == nil }

// maxNamed is how many of a step's references are kept for its error.
const maxNamed = 100

// filling is the work on one step.
type filling struct {
	data *Data
	// room is how many more bytes the values may add.
	room int
	// names are those that the step refers to, and unset says that one has no value.
	names []string
	unset bool
	// inSelectors has the parts of selectors that a value went into, and wholeSelector says that one was a value.
	inSelectors   []string
	wholeSelector bool
}

func (f *filling) call(s Step, tools *registry.Registry) Call {
	s = s.asWritten(tools)
	c := Call{Step: s}
	row, known := tools.Row(s.Tool)
	extract, _ := tools.Row("extract")
	var problems []string
	fill := func(text *value, takes registry.Argument, path string) *value {
		filled, err := f.fill(text, takes)
		if text.refers() && err == nil {
			if strings.HasSuffix(path, ".name") && isBlank(filled) {
				err = errors.New("the value is empty, and a role with no name would match any element of that role")
			}
			if f.wholeSelector = f.wholeSelector || takes.Object(); !isBlank(filled) && selectorPart.MatchString(path) {
				f.inSelectors = append(f.inSelectors, filled.scalar)
			}
			f.wholeSelector = f.wholeSelector || strings.HasSuffix(path, ".role")
		}
		if err != nil {
			problems = append(problems, fmt.Sprintf("in %s, %v.", path, err))
		}
		return filled
	}
	if condition := rewrite(s.condition, conditionOf(tools), "if", fill); condition.given() && problems == nil {
		if problems = extract.Refusals(registry.Arguments{"selector": condition.json()}); problems == nil {
			c.If = condition.json()
		} else {
			problems = []string{selectorArgument.ReplaceAllString(problems[0], "${1}if")}
		}
	}
	if s.condition.given() && c.If == nil && f.unset {
		// Without its parameter, the if names no element, so none is visible.
		c.If, problems = json.RawMessage(matchesNothing), nil
	}
	c.Args = rewrite(f.withoutUnsetBoxes(s.args), row.Arguments(), "", fill).arguments()
	if known && problems == nil && f.names != nil && f.room >= 0 {
		problems = row.Refusals(c.Args)
	}
	var err error
	if c.Was, err = f.recorded(s.was); err != nil {
		problems = append(problems, fmt.Sprintf("in was, %v.", err))
	}
	c.Problem = strings.Join(problems, " ")
	return c
}

var selectorPart = regexp.MustCompile(`\.(css|name|text)$`)

// withoutUnsetBoxes leaves out a form's fields whose value is a boolean parameter that has
// none, or null. Empty text would untick the box, and nobody has said no.
func (f *filling) withoutUnsetBoxes(args *value) *value {
	i := slices.IndexFunc(args.pairs(), func(m member) bool { return m.name == "fields" })
	if i < 0 {
		return args
	}
	fields := *args.members[i].value
	fields.items = slices.DeleteFunc(slices.Clone(fields.items), func(field *value) bool {
		given := field.get("value")
		if !given.isReference() {
			return false
		}
		name := strings.TrimSuffix(strings.TrimPrefix(given.scalar, "${"), "}")
		p := f.data.document.Parameters
		raw, err := f.data.lookUp(name)
		unset := raw == nil && err == nil && (!p.declared[name] || slices.Contains(shapeOf(p.rules).member(name).types(), "boolean"))
		if unset {
			f.names, f.unset = append(f.names, name), true
		}
		return unset
	})
	out := *args
	out.members = slices.Clone(args.members)
	out.members[i].value = &fields
	return &out
}

const matchesNothing = `{"css":":not(*)"}`

func isBlank(v *value) bool { return v == nil || strings.TrimSpace(v.scalar) == "" }

// fill gives a string with the values put in, or nil for an argument to leave out.
func (f *filling) fill(v *value, takes registry.Argument) (*value, error) {
	values := interpolate.Values{}
	var last json.RawMessage
	p, whole := f.data.document.Parameters, v.isReference()
	for name := range v.names() {
		var err error
		if last, err = f.data.lookUp(name); err != nil {
			return v, err
		}
		// Left out, an address or a selector would make the step act somewhere else.
		if empty := last == nil || whole && strings.TrimSpace(registry.Unquote(last)) == ""; empty && !p.declared[name] && needsValue(takes, v) {
			f.unset = true
			return v, fmt.Errorf("${%s} is empty. Skip such a step with when", fault.Clip(name, 120))
		}
		if f.room -= len(last); f.room < 0 {
			return v, nil
		}
		if _, seen := values[name]; seen {
			continue
		}
		if len(f.names) < maxNamed && !slices.Contains(f.names, name) {
			f.names = append(f.names, name)
		}
		if values[name] = last; last == nil {
			values[name], f.unset = p.emptyValue(name), true
		}
	}
	switch _, whole := interpolate.References(v.scalar); {
	case whole && last == nil && !takes.KeepsEmpty:
		return nil, nil
	case whole && last != nil && (!takes.Text || strings.ContainsAny(string(last[:1]), "[{")):
		// Its JSON is written as it is, for the row to convert or refuse.
		return &value{kind: number, scalar: string(last)}, nil
	}
	template, err := parseTemplate(v, takes)
	if err != nil {
		return v, err
	}
	filled, err := template.Fill(values)
	return &value{kind: text, scalar: filled}, err
}

// needsValue reports whether an item's or a result's value must not be empty where it stands.
func needsValue(takes registry.Argument, in *value) bool {
	if takes.Language == interpolate.Text {
		return in.isReference() && !takes.KeepsEmpty
	}
	return takes.Language != interpolate.JavaScript
}

func parseTemplate(v *value, takes registry.Argument) (*interpolate.Template, error) {
	if some, whole := interpolate.References(v.scalar); some && !whole && takes.Object() && json.Valid([]byte(v.scalar)) {
		return nil, errors.New("a value cannot be put safely into this string of JSON. Write it as a mapping")
	}
	return interpolate.Parse(v.scalar, takes.Language)
}

// conditionOf describes a step's if, which is a selector as extract takes one.
func conditionOf(tools *registry.Registry) registry.Argument {
	extract, _ := tools.Row("extract")
	return extract.Arguments().Member("selector")
}

// rewrite copies arguments, with each string as change gives it. It opens an object that is
// written as a string of JSON, so that a quote in a value cannot break out of that, and
// it never touches a secret.
func rewrite(v *value, takes registry.Argument, path string, change func(text *value, takes registry.Argument, path string) *value) *value {
	if takes.Object() {
		v = unwrap(v)
	}
	switch {
	case v == nil:
		return nil
	case v.kind == text:
		return change(v, takes, path)
	}
	out := &value{kind: v.kind, scalar: v.scalar}
	for i, item := range v.items {
		out.items = append(out.items, cmp.Or(rewrite(item, takes.Item(), path+"["+strconv.Itoa(i)+"]", change), &value{}))
	}
	for _, m := range v.members {
		if m.name != "secret" || takes.Named() {
			m.value = rewrite(m.value, takes.Member(m.name), strings.TrimPrefix(path+"."+fault.Clip(m.name, 64), "."), change)
		}
		if m.value != nil {
			out.members = append(out.members, m)
		}
	}
	return out
}

// checkPlaces finds the references that stand where no value would be safe.
func (s Step) checkPlaces(tools *registry.Registry, p Parameters) (problems Problems) {
	check := func(v *value, takes registry.Argument, path string) *value {
		template, err := parseTemplate(v, takes)
		if err != nil {
			problems.add(&s, v.Position, "in %s, %v.", path, err)
			return v
		}
		if i := slices.IndexFunc(template.Typed(), func(name string) bool { return p.ambiguous[name] }); i >= 0 {
			problems.add(&s, v.Position, "in %s, it matters whether the default of %s is text. Give that parameter a type.", path, quote(template.Typed()[i]))
		}
		return v
	}
	row, _ := tools.Row(s.Tool)
	rewrite(s.condition, conditionOf(tools), "if", check)
	selector, _ := s.while()
	rewrite(selector, conditionOf(tools), "while", check)
	rewrite(s.args, row.Arguments(), "", check)
	return problems
}
