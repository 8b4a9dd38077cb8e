package registry

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strings"
)

// Gaps describes arguments that are written now and filled in later.
type Gaps struct {
	// In reports whether a string has a gap, and whether it is nothing else, so
	// that it may become a value of any type.
	In func(text string) (some, whole bool)
	// Samples are strings among which every string argument finds one that it takes.
	Samples []string
}

// Check lists what Run would refuse however the gaps are filled. Unlike Run, it
// applies the rules across arguments even when some argument is bad.
func (r Row) Check(given Arguments, gaps Gaps) []Problem {
	return r.arguments.fill("", given, reflect.New(r.arguments.of).Elem(), &gaps)
}

// Shape lists the arguments, as a refusal does.
func (r Row) Shape() string { return r.arguments.shape() }

// defers reports whether a value cannot be judged until its gaps are filled.
func (g *Gaps) defers(f *field, raw json.RawMessage) bool {
	if raw[0] != '"' {
		return false
	}
	some, whole := g.In(Unquote(raw))
	return whole || some && f.of.Kind() == reflect.String
}

// mayChange reports whether a value has a gap, or parts that may have one.
func (g *Gaps) mayChange(f *field, raw json.RawMessage) bool {
	items, _ := f.coerce(raw).([]json.RawMessage)
	return g.defers(f, raw) || f.nested != nil || len(items) > 0
}

// unavoidable is what Validate says once each open field has the value, of those
// tried, that leaves it the least to say.
func (o *object) unavoidable(prefix string, given Arguments, open []*field, gaps *Gaps) []Problem {
	trial := Arguments{}
	for _, f := range o.fields {
		trial[f.name] = given[f.name]
	}
	complaint := func() string { return strings.Join(o.refusals(prefix, trial, reflect.New(o.of).Elem()), " ") }
	choices, scratch := make([][]json.RawMessage, len(open)), reflect.New(o.of).Elem()
	for i, f := range open {
		for _, value := range f.samples(gaps) {
			if f.set("", value, scratch.FieldByIndex(f.index), nil) == nil {
				choices[i] = append(choices[i], value)
			}
		}
		if choices[i] == nil {
			return nil
		}
		trial[f.name] = choices[i][0]
	}
	least := complaint()
	for i, f := range open {
		for _, value := range choices[i][1:] {
			if least == "" {
				return nil
			}
			before := trial[f.name]
			trial[f.name] = value
			if text := complaint(); len(text) < len(least) {
				least = text
			} else {
				trial[f.name] = before
			}
		}
	}
	if least == "" {
		return nil
	}
	return []Problem{{Text: least}}
}

// samples are values that the field may take.
func (f *field) samples(gaps *Gaps) (values []json.RawMessage) {
	texts := gaps.Samples
	switch low, high := f.limits(); {
	case f.enum != nil:
		texts = f.enum
	case f.of.Kind() == reflect.Bool:
		texts = []string{"false", "true"}
	case f.of.Kind() == reflect.Int, f.of.Kind() == reflect.Float64:
		texts = []string{fmt.Sprint(*high), fmt.Sprint(*low), "0"}
	case strings.Contains(f.free, "|"):
		texts = []string{"true"}
	case f.item != nil:
		for _, item := range f.item.samples(gaps) {
			values = append(values, json.RawMessage("["+string(item)+"]"))
		}
		texts = []string{"[]"}
	case f.of.Kind() != reflect.String && f.nested == nil:
		texts = []string{"{}", "[]"}
	case f.nested != nil:
		// With each member beside those that are required, and with all of them.
		full, required := Arguments{}, Arguments{}
		for _, member := range f.nested.fields {
			if options := member.samples(gaps); options != nil {
				if full[member.name] = options[0]; member.required {
					required[member.name] = options[0]
				}
			}
		}
		for _, member := range f.nested.fields {
			some := maps.Clone(required)
			some[member.name] = full[member.name]
			encoded, _ := Encode(some)
			values = append(values, encoded)
		}
		all, _ := Encode(full)
		return append(values, all)
	}
	for _, text := range texts {
		values = append(values, Text(text))
	}
	return values
}
