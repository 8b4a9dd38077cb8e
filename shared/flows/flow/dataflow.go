package flow

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/text/interpolate"
	"selenium-flow/shared/text/sheet"
)

// known is what a save can tell of a value.
type known struct {
	// fields, unless nil, are all that it can have.
	fields map[string]known
	// item is set for a list.
	item *known
	// fromPage is set if a page may have written it, and params names those that it may come from.
	fromPage bool
	params   []string
	// trusted is set for the URI of a file that a step made, which names just that.
	trusted bool
}

var (
	anything = known{}
	scalar   = known{fields: map[string]known{}}
)

func listOf(item known) known { return known{item: &item} }

// from gives k the sources of the value that it is a part of.
func (k known) from(whole known) known {
	k.fromPage = !k.trusted && (k.fromPage || whole.fromPage)
	for _, name := range whole.params {
		if !slices.Contains(k.params, name) {
			k.params = append(slices.Clip(k.params), name)
		}
	}
	return k
}

// dataflow follows each reference of a document to its source.
type dataflow struct {
	*Document
	tools *registry.Registry
	// callee is nil if the flows that it calls are not at hand.
	callee   func(Step) *dataflow
	problems Problems
	// barred says, for a parameter that must not be given a page's text, why not.
	barred map[string]string
	said   map[[2]string]bool
}

// visible has the items and the results that a step can refer to.
type visible struct{ items, results map[string]known }

func (d *Document) follow(tools *registry.Registry, callee func(Step) *dataflow) *dataflow {
	f := &dataflow{Document: d, tools: tools, callee: callee, barred: map[string]string{}, said: map[[2]string]bool{}}
	in := visible{map[string]known{}, map[string]known{}}
	f.steps(d.Steps, in)
	f.values(nil, d.outputs, in)
	return f
}

func (f *dataflow) steps(steps []Step, in visible) {
	for _, s := range steps {
		s = s.asWritten(f.tools)
		f.condition(&s, "when", s.when, in)
		f.arguments(&s, s.condition, conditionOf(f.tools), "if", in)
		var result known
		switch s.Kind {
		case ToolStep:
			row, _ := f.tools.Row(s.Tool)
			f.arguments(&s, s.args, row.Arguments(), "", in)
			f.values(&s, s.was, in)
			result = resultOf(row, s)
		case FlowStep:
			result = f.call(&s, in)
		default:
			result = f.loop(&s, in)
		}
		if result.fromPage = true; s.ID != "" {
			in.results[s.ID] = result
		}
	}
}

func (f *dataflow) loop(s *Step, in visible) known {
	inner, item := visible{maps.Clone(in.items), maps.Clone(in.results)}, scalar
	if s.Kind == ForEach {
		list := f.values(s, s.given, in)
		if list.fields != nil {
			f.problems.add(s, s.given.Position, "for_each needs a list, and this is not one. Name a list, such as ${steps.found.rows} or a parameter with type: array.")
		}
		if item = anything.from(list); list.item != nil {
			item = list.item.from(list)
		}
	}
	if _, taken := in.items[s.As]; s.As != "" && (taken || f.Parameters.declared[s.As] || s.As == results || constants[s.As] != "") {
		f.problems.add(s, s.root.where("as"), "the name %s is taken. Give the loop's item another with as.", quote(s.As))
	} else if s.As != "" {
		inner.items[s.As] = item
	}
	f.steps(s.Steps, inner)
	selector, condition := s.while()
	f.arguments(s, selector, conditionOf(f.tools), "while", inner)
	f.condition(s, "while", condition, inner)
	result := known{fields: map[string]known{"count": scalar, "failed": scalar}}
	if s.collect != nil {
		result.fields["rows"] = listOf(f.values(s, s.collect, inner))
	}
	return result
}

func (f *dataflow) call(s *Step, in visible) known {
	var called *dataflow
	if f.callee != nil && s.Flow != "" {
		called = f.callee(*s)
	}
	for _, m := range s.given.pairs() {
		passed := f.values(s, m.value, in)
		switch {
		case called == nil:
		case !called.Parameters.declared[m.name]:
			f.problems.add(s, m.Position, "the flow %s has no parameter %s%s. It has: %s.", s.Flow, quote(m.name), suggest(m.name, called.Parameters.Names), listed(called.Parameters.Names))
		case called.barred[m.name] != "":
			f.bar(s, m.value, "params."+m.name, passed, called.barred[m.name]+", as it would in the flow "+s.Flow)
		}
	}
	if called == nil {
		return anything
	}
	for _, name := range called.Parameters.Required {
		if !s.given.get(name).given() {
			f.problems.add(s, s.root.where("params"), "the flow %s requires the parameter %s. Give it in params.", s.Flow, quote(name))
		}
	}
	outputs := known{fields: map[string]known{}}
	for _, m := range called.outputs.pairs() {
		outputs.fields[m.name] = anything
	}
	return outputs
}

// values follows the references in what no tool takes.
func (f *dataflow) values(s *Step, v *value, in visible) (k known) {
	if v == nil {
		return anything
	}
	whole, seen := v.isReference(), map[string]bool{}
	for name := range v.names() {
		if seen[name] {
			continue
		}
		seen[name] = true
		found := f.resolve(s, f.Parameters.parseReference(name), name, v, in)
		if whole {
			return found
		}
		k = k.from(found)
	}
	for _, item := range v.items {
		k = k.from(f.values(s, item, in))
	}
	if v.kind != list {
		k.fields = map[string]known{}
	}
	for _, m := range v.members {
		k.fields[m.name] = f.values(s, m.value, in)
		k = k.from(k.fields[m.name])
	}
	return k
}

func (f *dataflow) condition(s *Step, key string, v *value, in visible) {
	if v == nil {
		return
	}
	c, err := parseCondition(v.scalar, f.Parameters)
	if err != nil {
		f.problems.add(s, v.Position, "in %s, %v.", key, err)
		return
	}
	for _, r := range c.references {
		f.resolve(s, r, r.String(), v, in)
	}
}

func (f *dataflow) arguments(s *Step, args *value, takes registry.Argument, path string, in visible) {
	rewrite(args, takes, path, func(v *value, takes registry.Argument, path string) *value {
		if why := barredTo(takes, path, v.isReference()); why != "" {
			f.bar(s, v, path, f.values(s, v, in), why)
		} else {
			f.values(s, v, in)
		}
		return v
	})
}

// barredTo says what a page's text would become in an argument, if that is more than data.
func barredTo(takes registry.Argument, path string, whole bool) string {
	switch {
	case path == "file":
		return "name a stored file"
	case path == "profile":
		return "name a profile"
	case whole && takes.Object():
		return "be a whole selector or argument"
	case whole && takes.Language != interpolate.Text && takes.Language != interpolate.URL:
		return "be a whole selector, pattern or key combination"
	}
	return ""
}

func (f *dataflow) bar(s *Step, at *value, path string, k known, why string) {
	if k.fromPage {
		f.problems.add(s, at.Position, "in %s, text from a page cannot %s. Write that out, or use a parameter.", path, why)
	}
	for _, name := range k.params {
		f.barred[name], _, _ = strings.Cut(why, ",")
	}
}

// resolve says what a reference names, and notes a problem if that is nothing.
func (f *dataflow) resolve(s *Step, r reference, written string, at *value, in visible) known {
	refuse := func(format string, args ...any) known {
		once := [2]string{"outputs", written}
		if s != nil {
			once[0] = strconv.Itoa(s.N)
		}
		if !f.said[once] && len(f.problems) < 10*maxProblems {
			f.problems.add(s, at.Position, "${%s} "+format, append([]any{strings.Trim(quote(written), `"`)}, args...)...)
		}
		f.said[once] = true
		return anything
	}
	if written == "" {
		return refuse("names no parameter. Put a name in it, or write $${ for a literal ${.")
	}
	k, done, found := f.source(r, in)
	switch {
	case found:
	case len(f.problems) >= 10*maxProblems:
		return anything
	case len(r) < 2 || r[0] != results:
		return refuse("is not in parameters.properties%s. Declare it, or write $${ for a literal ${.",
			suggest(strings.Split(written, ".")[0], slices.Concat(slices.Sorted(maps.Keys(in.items)), f.Parameters.Names)))
	case f.hasStep(r[1]):
		return refuse("names a step that has not run by then, or is inside another loop. Move it earlier, or have that loop collect its result.")
	default:
		ids := slices.Sorted(maps.Keys(in.results))
		return refuse("names no step%s. The ids before it are: %s.", suggest(r[1], ids), listed(ids))
	}
	for i := done; i < len(r); i++ {
		names := slices.Sorted(maps.Keys(k.fields))
		_, notPlace := strconv.Atoi(r[i])
		switch field := sheet.Column(names, r[i]); {
		case k.item != nil && notPlace != nil:
			return refuse("asks a list for a field. Loop over %s with for_each, or take its first with [0].", r[:i])
		case k.item != nil:
			k = k.item.from(k)
		case k.fields == nil:
			k = anything.from(k)
		case field < 0:
			return refuse("names no field of %s%s. Its fields are: %s.", r[:i], suggest(r[i], names), listed(names))
		default:
			k = k.fields[names[field]].from(k)
		}
	}
	return k
}

// source is what a reference starts with, and how many of its parts name that.
func (f *dataflow) source(r reference, in visible) (k known, parts int, found bool) {
	switch {
	case r == nil:
		return k, 0, false
	case f.Parameters.declared[r[0]]:
		return shapeOf(f.Parameters.rules).member(r[0]).known().from(known{params: r[:1]}), 1, true
	case r[0] == results && len(r) > 1:
		k, found = in.results[r[1]]
		return k, 2, found
	}
	k, found = in.items[r[0]]
	return k, 1, found
}

func (d *Document) hasStep(id string) bool {
	return slices.ContainsFunc(slices.Collect(d.All()), func(s Step) bool { return s.ID == id })
}

// known takes an object that lists its properties to have no others, since a slip in a name is likelier.
func (s shape) known() known {
	switch types := s.types(); {
	case len(types) != 1:
		return anything
	case types[0] == "array":
		return listOf(s.item(MaxItems).known())
	case types[0] != "object":
		return scalar
	}
	var k known
	for _, name := range s.properties() {
		if k.fields == nil {
			k.fields = map[string]known{}
		}
		k.fields[name] = s.member(name).known()
	}
	if slices.ContainsFunc(s, func(schema *value) bool {
		return schema.get("patternProperties") != nil || schema.get("additionalProperties") != nil && schema.get("additionalProperties").scalar != "false"
	}) {
		return anything
	}
	return k
}

// resultOf describes what a tool gives.
func resultOf(row registry.Row, s Step) known {
	if row.Name == "" {
		return anything
	}
	result := knownType(row.ResultType())
	if file, made := result.fields["file"]; made && file.fields != nil {
		// A link is made for one reader, so none is passed on.
		delete(file.fields, "url")
		file.fields["uri"] = known{fields: scalar.fields, trusted: true}
	}
	if columns := unwrap(s.args.get("fields")); s.Tool == "extract_rows" && columns.is(mapping) {
		cells := known{fields: map[string]known{}}
		for _, m := range columns.members {
			cells.fields[m.name] = scalar
		}
		result.fields["rows"] = listOf(cells)
	}
	return result
}

func knownType(t reflect.Type) known {
	switch t.Kind() {
	case reflect.Pointer:
		return knownType(t.Elem())
	case reflect.Map, reflect.Interface:
		return anything
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return anything
		}
		return listOf(knownType(t.Elem()))
	case reflect.Struct:
		k := known{fields: map[string]known{}}
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
				k.fields[name] = knownType(field.Type)
			}
		}
		return k
	}
	return scalar
}
