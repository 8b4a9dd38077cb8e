package registry

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"selenium-flow/shared/fault"
)

// Problem is one thing that is wrong with some arguments.
type Problem struct {
	// Path leads to the argument. It is empty for a rule across several.
	Path []string
	Text string
}

// An error names this many unknown arguments, each cut to this length.
const (
	maxUnknown    = 8
	maxEchoedName = 40
)

// decode fills the struct, or refuses with every problem at once. It never
// quotes a value, which may be long or secret.
func decode(tool string, o *object, given Arguments, into reflect.Value) error {
	problems := o.refusals("", given, into)
	if len(problems) == 0 {
		return nil
	}
	expected := "no arguments"
	if len(o.fields) > 0 {
		expected = o.shape()
	}
	return fault.New(fault.Invalid, "Bad arguments: %s %s takes %s.", strings.Join(problems, " "), tool, expected)
}

// Fill decodes arguments into a struct as a row would, for a value that may take several forms.
func Fill(given Arguments, into any) error {
	value := reflect.ValueOf(into).Elem()
	if problems := objectOf(value.Type()).refusals("", given, value); problems != nil {
		return errors.New(strings.Join(problems, " "))
	}
	return nil
}

// refusals fills the struct, and gives a sentence for each problem.
func (o *object) refusals(prefix string, given Arguments, into reflect.Value) (sentences []string) {
	for _, problem := range o.fill(prefix, given, into, nil) {
		sentences = append(sentences, problem.Text)
	}
	return sentences
}

// fill takes a prefix of "" or "parent.", and gaps only for a Check.
func (o *object) fill(prefix string, given Arguments, into reflect.Value, gaps *Gaps) []Problem {
	problems := o.unknown(prefix, given)
	var open []*field
	for _, f := range o.fields {
		var found []Problem
		switch value := into.FieldByIndex(f.index); {
		case given.Has(f.name):
			found = f.set(prefix+f.name, given[f.name], value, gaps)
		case f.required && (f.free == "" || gaps != nil):
			found = []Problem{{Text: fmt.Sprintf("%s%s is required, and must be %s.", prefix, f.name, f.accepts)}}
		case f.rule.Default != nil:
			f.set(f.name, f.rule.Default, value, nil)
		}
		problems = append(problems, under(f.name, found)...)
		if gaps != nil && (found != nil || given.Has(f.name) && gaps.mayChange(f, given[f.name])) {
			open = append(open, f)
		}
	}
	if gaps != nil {
		return append(problems, o.unavoidable(prefix, given, open, gaps)...)
	}
	// A rule across fields would mislead if one of them had been left unset.
	if rules, ok := into.Addr().Interface().(validator); ok && len(problems) == 0 {
		if err := rules.Validate(); err != nil {
			problem := strings.TrimSuffix(err.Error(), ".") + "."
			if prefix != "" {
				problem = strings.TrimSuffix(prefix, ".") + ": " + problem
			}
			return []Problem{{Text: problem}}
		}
	}
	return problems
}

func (f *field) set(path string, raw json.RawMessage, into reflect.Value, gaps *Gaps) (problems []Problem) {
	if gaps != nil && gaps.defers(f, raw) {
		return nil
	}
	if f.pointer {
		into.Set(reflect.New(f.of))
		into = into.Elem()
	}
	switch value := f.coerce(raw); {
	case f.free == "" && !f.allows(value):
		return []Problem{{Text: fmt.Sprintf("%s must be %s.", path, f.accepts)}}
	case f.nested != nil:
		return f.nested.fill(path+".", value.(Arguments), into, gaps)
	case f.item != nil:
		items := value.([]json.RawMessage)
		into.Set(reflect.MakeSlice(f.of, len(items), len(items)))
		for i, item := range items {
			if len(problems) >= maxUnknown && gaps == nil {
				return append(problems, Problem{Text: fmt.Sprintf("The rest of %s was not checked.", path)})
			}
			index := strconv.Itoa(i)
			problems = append(problems, under(index, f.item.set(path+"["+index+"]", item, into.Index(i), gaps))...)
		}
	default:
		into.Set(reflect.ValueOf(value).Convert(f.of))
	}
	return problems
}

func under(name string, problems []Problem) []Problem {
	for i, problem := range problems {
		problems[i].Path = append([]string{name}, problem.Path...)
	}
	return problems
}

func (o *object) unknown(prefix string, given Arguments) []Problem {
	var problems []Problem
	unknown := 0
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if o.field(name) != nil || !given.Has(name) || slices.Contains(o.ignored, name) {
			continue
		}
		if unknown++; unknown <= maxUnknown {
			short := fault.Clip(name, maxEchoedName)
			problems = append(problems, Problem{[]string{name}, fmt.Sprintf("%q is unknown%s.", prefix+short, o.suggest(prefix, short))})
		}
	}
	if unknown > maxUnknown {
		problems = append(problems, Problem{Text: fmt.Sprintf("%d more are unknown.", unknown-maxUnknown)})
	}
	return problems
}

// suggest names the argument that was probably meant: one that lies a level
// down, or is a slip or two away, or holds the name as one of its words.
func (o *object) suggest(prefix, name string) string {
	name = strings.ToLower(name)
	meant, nearest := "", len(name)/3+1
	for _, f := range o.fields {
		if f.unlisted {
			continue
		}
		if f.nested != nil && f.nested.field(name) != nil {
			return fmt.Sprintf(" (did you mean %s%s: {%s: ...}?)", prefix, f.name, name)
		}
		distance := levenshtein.ComputeDistance(name, f.name)
		if slices.Contains(strings.Split(f.name, "_"), name) {
			distance = min(distance, 1)
		}
		if distance < nearest {
			meant, nearest = f.name, distance
		}
	}
	if meant == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %s%s?)", prefix, meant)
}
