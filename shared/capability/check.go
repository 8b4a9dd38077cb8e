package capability

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Problem is one thing that is wrong with some arguments.
type Problem struct {
	// Path leads to the argument. It is empty for a rule across several.
	Path []string
	Text string
}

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
func (r Row) Check(given Arguments, gaps Gaps) []Problem { return r.arguments.check("", given, gaps) }

// Shape lists the arguments, as a refusal does.
func (r Row) Shape() string { return r.arguments.shape() }

func (o *object) check(prefix string, given Arguments, gaps Gaps) []Problem {
	problems := o.unknown(prefix, given)
	trial := Arguments{}
	var open []*field
	for _, f := range o.fields {
		found, settled := []Problem(nil), true
		if given.Has(f.name) {
			trial[f.name] = given[f.name]
			found, settled = f.check(prefix+f.name, given[f.name], o.of.FieldByIndex(f.index).Type, gaps)
		} else if f.required {
			found, settled = []Problem{{Text: f.missing(prefix)}}, false
		}
		for _, problem := range found {
			problems = append(problems, Problem{append([]string{f.name}, problem.Path...), problem.Text})
		}
		if !settled {
			open = append(open, f)
		}
	}
	if text := o.unavoidable(prefix, trial, open, gaps); text != "" {
		problems = append(problems, Problem{Text: text})
	}
	return problems
}

// check also reports whether the value is good as it stands, with no gap.
func (f *field) check(path string, raw json.RawMessage, t reflect.Type, gaps Gaps) (problems []Problem, settled bool) {
	if raw[0] == '"' {
		if some, whole := gaps.In(unquoted(raw)); whole || some && f.kind == reflect.String {
			return nil, false
		}
	}
	if f.nested != nil {
		if members, ok := members(raw); ok {
			return f.nested.check(path+".", members, gaps), false
		}
	}
	var items []json.RawMessage
	if f.item != nil && json.Unmarshal(unwrapped(raw, "[]"), &items) == nil && len(items) > 0 && (f.max == nil || len(items) <= int(*f.max)) {
		for i, item := range items {
			found, _ := f.item.check(fmt.Sprintf("%s[%d]", path, i), item, t.Elem(), gaps)
			for _, problem := range found {
				problems = append(problems, Problem{append([]string{strconv.Itoa(i)}, problem.Path...), problem.Text})
			}
		}
		return problems, false
	}
	for _, text := range f.set(path, raw, reflect.New(t).Elem()) {
		problems = append(problems, Problem{Text: text})
	}
	return problems, problems == nil
}

// unavoidable is what Validate says once each open field has the value, of those
// tried, that leaves it the least to say.
func (o *object) unavoidable(prefix string, trial Arguments, open []*field, gaps Gaps) string {
	complaint := func() string { return strings.Join(o.fill(prefix, trial, reflect.New(o.of).Elem()), " ") }
	choices := make([][]json.RawMessage, len(open))
	for i, f := range open {
		for _, value := range f.samples(gaps) {
			if f.set("", value, reflect.New(o.of.FieldByIndex(f.index).Type).Elem()) == nil {
				choices[i] = append(choices[i], value)
			}
		}
		if choices[i] == nil {
			return ""
		}
		trial[f.name] = choices[i][0]
	}
	least := complaint()
	for i, f := range open {
		for _, value := range choices[i][1:] {
			if least == "" {
				return ""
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
	return least
}

// samples are values that the field may take.
func (f *field) samples(gaps Gaps) (values []json.RawMessage) {
	texts := gaps.Samples
	switch low, high := f.limits(); {
	case f.enum != nil:
		texts = f.enum
	case f.kind == reflect.Bool:
		texts = []string{"false", "true"}
	case f.kind == reflect.Int, f.kind == reflect.Float64:
		texts = []string{fmt.Sprint(high), fmt.Sprint(low), "0"}
	case strings.Contains(f.free, "|"):
		texts = []string{"true"}
	case f.item != nil:
		for _, item := range f.item.samples(gaps) {
			values = append(values, json.RawMessage("["+string(item)+"]"))
		}
		texts = []string{"[]"}
	case f.kind != reflect.String && f.nested == nil:
		texts = []string{"{}", "[]"}
	case f.nested != nil:
		// With all of its members, and with each alone.
		full := Arguments{}
		for _, member := range f.nested.fields {
			if options := member.samples(gaps); options != nil {
				full[member.name] = options[0]
				alone, _ := Encode(Arguments{member.name: options[0]})
				values = append(values, alone)
			}
		}
		// And with each of them beside those that are required.
		for _, member := range f.nested.fields {
			some := Arguments{}
			for _, other := range f.nested.fields {
				if other.required || other == member {
					some[other.name] = full[other.name]
				}
			}
			if encoded, _ := Encode(some); len(some) > 1 {
				values = append(values, encoded)
			}
		}
		all, _ := Encode(full)
		return append(values, all)
	}
	for _, text := range texts {
		values = append(values, Text(text))
	}
	return values
}
