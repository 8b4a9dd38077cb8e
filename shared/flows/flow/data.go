package flow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.starlark.net/starlark"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/interpolate"
	"selenium-flow/shared/text/sheet"
)

// results starts the references to what steps gave.
const results = "steps"

// reference is the inside of ${ }: a parameter, a loop's item or steps, and then fields and places.
type reference []string

// A field runs to the next dot, so that a column's name may hold spaces.
var referencePart = regexp.MustCompile(`^(?:\.([^.\[]+)|\[(\d+)\]|\["([^"]*)"\]|\['([^']*)'\])`)

// parseReference gives nil for one that is not well formed. A parameter's own name may hold anything.
func (p Parameters) parseReference(written string) reference {
	if p.declared[written] {
		return reference{written}
	}
	var parts reference
	for rest := "." + strings.TrimSpace(written); rest != ""; {
		part := referencePart.FindStringSubmatch(rest)
		if part == nil {
			return nil
		}
		parts, rest = append(parts, strings.Join(part[1:], "")), rest[len(part[0]):]
	}
	return parts
}

func (r reference) String() string { return fault.Clip(strings.Join(r, "."), 120) }

// datum is a JSON value that is taken apart once, however often a loop looks into it. Nil is null.
type datum struct {
	raw     json.RawMessage
	opened  bool
	names   []string
	members []*datum
	// inConditions is the value as a condition sees it.
	inConditions starlark.Value
}

func newDatum(raw json.RawMessage) *datum {
	if len(raw) == 0 || string(raw) == "null" {
		return nil
	}
	return &datum{raw: raw}
}

func (d *datum) json() json.RawMessage {
	if d == nil {
		return nil
	}
	return d.raw
}

func (d *datum) open() {
	if d.opened {
		return
	}
	d.opened = true
	var items []json.RawMessage
	if d.raw[0] == '[' {
		_ = json.Unmarshal(d.raw, &items) // It was written as JSON.
	}
	members, _ := registry.MembersOf(d.raw)
	for _, m := range members {
		d.names, items = append(d.names, m.Name), append(items, m.Value)
	}
	for _, item := range items {
		d.members = append(d.members, newDatum(item))
	}
}

// part is a field, or a list's item by its place from 0.
func (d *datum) part(name string) (_ *datum, found bool) {
	d.open()
	i := sheet.Column(d.names, name)
	if place, err := strconv.Atoi(name); err == nil && d.raw[0] == '[' {
		i = place
	}
	if i < 0 || i >= len(d.members) {
		return nil, false
	}
	return d.members[i], true
}

// Data is what references mean at one place in a run. It is for one goroutine.
type Data struct {
	document *Document
	params   map[string]*datum
	outer    *Data
	// name and item are a loop's.
	name    string
	item    *datum
	results map[string]*datum
}

// Data starts a run of the document with what Bind gave.
func (d *Document) Data(params Params) *Data {
	data := &Data{document: d, params: map[string]*datum{}}
	for name, raw := range params {
		data.params[name] = newDatum(raw)
	}
	return data
}

// Inside is the data of one round of a loop.
func (d *Data) Inside(loop Step, item json.RawMessage) *Data {
	return &Data{document: d.document, params: d.params, outer: d, name: loop.As, item: newDatum(item)}
}

// SetResult gives later steps what the step with that id gave.
func (d *Data) SetResult(id string, result json.RawMessage) {
	if d.results == nil {
		d.results = map[string]*datum{}
	}
	d.results[id] = newDatum(result)
}

// find follows a reference. A row or a result may lack a field, which was checked earlier. Anything deeper
// that is missing is most likely a slip, and is an error unless that is asked about.
func (d *Data) find(r reference, mayLack bool) (*datum, error) {
	if r == nil {
		return nil, nil
	}
	at, done := d.params[r[0]], 1
	if !d.document.Parameters.declared[r[0]] {
		at, done = d.local(r)
	}
	for i := done; i < len(r) && at != nil; i++ {
		next, found := at.part(r[i])
		switch {
		case found, mayLack, i == done && at.raw[0] == '{':
		case at.raw[0] == '[':
			return nil, fmt.Errorf("${%s} has no value: %s is a list of %d", r, r[:i], len(at.members))
		default:
			return nil, fmt.Errorf("${%s} has no value: the fields of %s are %s", r, r[:i], listed(at.names))
		}
		at = next
	}
	return at, nil
}

// local is the item or the result with which a reference starts, and how many of its parts name that.
func (d *Data) local(r reference) (*datum, int) {
	for in := d; in != nil; in = in.outer {
		if in.name == r[0] {
			return in.item, 1
		}
		if r[0] == results && len(r) > 1 && in.results[r[1]] != nil {
			return in.results[r[1]], 2
		}
	}
	return nil, len(r)
}

func (d *Data) lookUp(written string) (json.RawMessage, error) {
	found, err := d.find(d.document.Parameters.parseReference(written), false)
	return found.json(), err
}

// typing says what a string that is one reference becomes.
type typing bool

const (
	asText  typing = false
	asValue typing = true
)

var errTooMuch = errors.New("with the values put in, it passes the limit of 8 MiB")

// evaluate puts values into what no tool takes: outputs, params, a list or a description.
func (d *Data) evaluate(v *value, whole typing) (json.RawMessage, error) {
	room := MaxData
	filled, err := d.filled(v, whole, &room)
	return filled.json(), err
}

func (d *Data) filled(v *value, whole typing, room *int) (_ *value, err error) {
	if v.is(text) {
		return d.filledText(v, whole, room)
	}
	if v == nil {
		return nil, nil
	}
	out := &value{kind: v.kind, scalar: v.scalar}
	for _, item := range v.items {
		if item, err = d.filled(item, whole, room); err != nil {
			return nil, err
		}
		out.items = append(out.items, item)
	}
	for _, m := range v.members {
		if m.value, err = d.filled(m.value, whole, room); err != nil {
			return nil, err
		}
		out.members = append(out.members, m)
	}
	return out, nil
}

func (d *Data) filledText(v *value, whole typing, room *int) (*value, error) {
	values, keepsType := interpolate.Values{}, whole == asValue && v.isReference()
	for name := range v.names() {
		raw, err := d.lookUp(name)
		if *room -= len(raw); err == nil && *room < 0 {
			err = errTooMuch
		}
		if err != nil {
			return nil, err
		}
		if values[name] = raw; keepsType {
			return literal(raw), nil
		}
	}
	template, err := interpolate.Parse(v.scalar, interpolate.Text)
	if err != nil {
		return nil, err
	}
	filled, err := template.Fill(values)
	return &value{kind: text, scalar: filled}, err
}

// literal is a value that is written as that JSON.
func literal(raw json.RawMessage) *value {
	return &value{kind: number, scalar: cmp.Or(string(raw), "null")}
}

// Outputs is the JSON object of the document's outputs, or nil if it has none.
func (d *Data) Outputs() (json.RawMessage, error) {
	outputs, err := d.evaluate(d.document.outputs, asValue)
	return outputs, problemIn("outputs", err)
}

// Collected is the row that a round of a loop adds to the loop's result, or nil.
func (d *Data) Collected(loop Step) (json.RawMessage, error) {
	row, err := d.evaluate(loop.collect, asValue)
	return row, problemIn("collect", err)
}

// Params are what a flow step passes, before the flow that it calls has bound them.
func (d *Data) Params(call Step) (given map[string]json.RawMessage, _ error) {
	object, err := d.evaluate(call.given, asValue)
	if object != nil && err == nil {
		err = json.Unmarshal(object, &given)
	}
	return given, problemIn("params", err)
}

// Items are those of a for_each. No value at all is no items.
func (d *Data) Items(loop Step) (items []json.RawMessage, _ error) {
	list, err := d.evaluate(loop.given, asValue)
	switch {
	case err != nil:
	case json.Unmarshal(list, &items) != nil:
		err = errors.New("the value is not a list")
	case len(items) > MaxItems:
		err = fmt.Errorf("the list has %d items, and the limit is %d. Split it", len(items), MaxItems)
	default:
		err = d.document.checkColumns(loop, items)
	}
	return items, problemIn("for_each", err)
}

// problemIn makes a step's error of what was wrong in one of its keys.
func problemIn(key string, err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.Invalid, "In %s, %s.", fault.Own(key), err.Error())
}
