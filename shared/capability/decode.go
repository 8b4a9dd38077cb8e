package capability

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"selenium-flow/shared/fault"
)

// An error names this many unknown arguments, each cut to this length.
const (
	maxUnknown    = 8
	maxEchoedName = 40
)

// decode fills the struct, or refuses with every problem at once. It never
// quotes a value, which may be long or secret.
func decode(tool string, o *object, given Arguments, into reflect.Value) error {
	problems := o.fill("", given, into)
	if len(problems) == 0 {
		return nil
	}
	expected := "no arguments"
	if len(o.fields) > 0 {
		expected = o.shape()
	}
	return fault.New(fault.Invalid, "Bad arguments: %s %s takes %s.", strings.Join(problems, " "), tool, expected)
}

// fill returns a sentence for each problem. The prefix is "" or "parent.".
func (o *object) fill(prefix string, given Arguments, into reflect.Value) []string {
	var problems []string
	for _, problem := range o.unknown(prefix, given) {
		problems = append(problems, problem.Text)
	}
	for _, f := range o.fields {
		switch {
		case given.Has(f.name):
			problems = append(problems, f.set(prefix+f.name, given[f.name], into.FieldByIndex(f.index))...)
		case f.required && f.free == "":
			problems = append(problems, f.missing(prefix))
		case f.fallback != nil:
			f.set(f.name, f.fallback, into.FieldByIndex(f.index))
		}
	}
	// A rule across fields would mislead if one of them had been left unset.
	if rules, ok := into.Addr().Interface().(validator); ok && len(problems) == 0 {
		if err := rules.Validate(); err != nil {
			problem := strings.TrimSuffix(err.Error(), ".") + "."
			if prefix != "" {
				problem = strings.TrimSuffix(prefix, ".") + ": " + problem
			}
			return []string{problem}
		}
	}
	return problems
}

func (f *field) missing(prefix string) string {
	return fmt.Sprintf("%s%s is required, and must be %s.", prefix, f.name, f.accepts())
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

func (f *field) set(path string, raw json.RawMessage, into reflect.Value) []string {
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch {
	case f.free != "":
		into.SetBytes(unwrapped(raw, f.free))
		return nil
	case f.item != nil:
		var items []json.RawMessage
		low, high := f.limits()
		if json.Unmarshal(unwrapped(raw, "[]"), &items) == nil && float64(len(items)) >= low && float64(len(items)) <= high {
			return f.setItems(path, items, into)
		}
	case typeNames[f.kind] != "object":
		if f.setScalar(raw, into) {
			return nil
		}
	default:
		members, ok := members(raw)
		if ok && f.nested != nil {
			return f.nested.fill(path+".", members, into)
		}
		if ok {
			into.Set(reflect.ValueOf(members).Convert(into.Type()))
			return nil
		}
	}
	return []string{fmt.Sprintf("%s must be %s.", path, f.accepts())}
}

func (f *field) setItems(path string, items []json.RawMessage, into reflect.Value) (problems []string) {
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if len(problems) >= maxUnknown {
			return append(problems, fmt.Sprintf("The rest of %s was not checked.", path))
		}
		problems = append(problems, f.item.set(fmt.Sprintf("%s[%d]", path, i), item, into.Index(i))...)
	}
	return problems
}

// unwrapped takes a list or an object out of a string that holds one, as members does.
func unwrapped(raw json.RawMessage, kind string) json.RawMessage {
	opening := "{"
	if strings.HasSuffix(kind, "[]") {
		opening = "["
	}
	if raw[0] != '"' || strings.HasPrefix(kind, "string|") {
		return raw
	}
	text := []byte(strings.TrimSpace(unquoted(raw)))
	if !bytes.HasPrefix(text, []byte(opening)) || tooDeep(text) || !json.Valid(text) {
		return raw
	}
	return text
}

// members reads an object, or a string that holds one: forms can send nothing
// else, and some models send nothing else.
func members(raw json.RawMessage) (Arguments, bool) {
	text := strings.TrimSpace(unquoted(raw))
	if !strings.HasPrefix(text, "{") {
		return nil, false
	}
	given, err := ParseArguments([]byte(text))
	return given, err == nil
}

var booleans = map[string]bool{
	"true": true, "1": true, "yes": true, "on": true,
	"false": false, "0": false, "no": false, "off": false,
}

// setScalar reports whether raw is a value that the field accepts.
func (f *field) setScalar(raw json.RawMessage, into reflect.Value) bool {
	low, high := f.limits()
	switch {
	case f.kind == reflect.Bool:
		value, ok := booleans[folded(raw)]
		into.SetBool(value)
		return ok
	case f.kind == reflect.Int || f.kind == reflect.Float64:
		number, err := strconv.ParseFloat(folded(raw), 64)
		if inRange := number >= low && number <= high; err != nil || !inRange {
			return false
		}
		if f.kind == reflect.Float64 {
			into.SetFloat(number)
			return true
		}
		into.SetInt(int64(number))
		return number == math.Trunc(number)
	case f.kind != reflect.String || raw[0] != '"':
		return false
	case f.enum != nil:
		into.SetString(folded(raw))
		return slices.Contains(f.enum, into.String())
	}
	into.SetString(unquoted(raw))
	length := float64(utf8.RuneCountInString(into.String()))
	return length >= low && length <= high
}

// unquoted is a JSON string's content, or any other value as it was written.
func unquoted(raw json.RawMessage) string {
	var text string
	if raw[0] != '"' || json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

func folded(raw json.RawMessage) string {
	return strings.ToLower(strings.TrimSpace(unquoted(raw)))
}

// Fill decodes arguments into a struct as a row would, for a value that may take several forms.
func Fill(given Arguments, into any) error {
	value := reflect.ValueOf(into).Elem()
	if problems := objectOf(value.Type()).fill("", given, value); problems != nil {
		return errors.New(strings.Join(problems, " "))
	}
	return nil
}
