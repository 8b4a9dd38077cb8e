package flow

import (
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"selenium-flow/shared/fault"
)

// operand is what a keyword of JSON Schema takes. It completes the sentence "x must be ...".
type operand string

const (
	aSchema      operand = "a schema, such as {type: string}"
	schemaList   operand = "a list of schemas"
	schemaMap    operand = "a mapping from names to schemas"
	typeList     operand = "string, integer, number, boolean, array, object or null, or a list of those"
	nameList     operand = "a list of names; a parameter that must be given is listed in parameters.required"
	nameListMap  operand = "a mapping from names to lists of names"
	aNumber      operand = "a number"
	aPositive    operand = "a number above 0"
	aCount       operand = "a whole number from 0"
	aBoolean     operand = "true or false"
	aString      operand = "a string"
	aPattern     operand = "a regular expression with no lookahead, lookbehind or backreference"
	anInstance   operand = "any value"
	instanceList operand = "a list of values"
	aReference   operand = "a part of parameters that does not lead back here, such as #/$defs/address; nothing is fetched"
	unsupported  operand = "left out, since it is not supported"
	annotation   operand = "anything"
)

var keywords = func() map[string]operand {
	all := map[string]operand{}
	for takes, names := range map[operand]string{
		aSchema:      "items additionalItems contains additionalProperties propertyNames unevaluatedItems unevaluatedProperties not if then else",
		schemaList:   "allOf anyOf oneOf prefixItems",
		schemaMap:    "properties patternProperties dependentSchemas dependencies $defs definitions",
		typeList:     "type",
		nameList:     "required",
		nameListMap:  "dependentRequired",
		aNumber:      "minimum maximum exclusiveMinimum exclusiveMaximum",
		aPositive:    "multipleOf",
		aCount:       "minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties",
		aBoolean:     "uniqueItems",
		aString:      "title description format $comment",
		aPattern:     "pattern",
		anInstance:   "default const",
		instanceList: "enum examples",
		aReference:   "$ref",
		unsupported:  "$dynamicRef $recursiveRef",
		annotation:   "$schema $id $anchor deprecated readOnly writeOnly contentEncoding contentMediaType contentSchema example nullable",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = takes
		}
	}
	return all
}()

var jsonTypes = []string{"string", "integer", "number", "boolean", "array", "object", "null"}

// maxInlined bounds a schema, and so the work of checking a value, with each $ref replaced by its target.
const maxInlined = 256 << 10

// schemaReader makes a schema that can be applied from one as it was written: it inlines each
// $ref, and leaves out each keyword that it has a problem with. The two share their scalars.
type schemaReader struct {
	root *value
	// open are the schemas that are being read.
	open               []*value
	size               int
	problems, warnings Problems
	said               map[*value]bool
	// outerTypes are those that an enclosing schema gives to the same value, as beside a oneOf.
	outerTypes *value
}

func (r *schemaReader) say(to *Problems, m member, format string, args ...any) {
	if !r.said[m.value] {
		r.said[m.value] = true
		to.add(nil, m.Position, "in parameters, "+format, args...)
	}
}

// schema is nil for what is no schema.
func (r *schemaReader) schema(v *value) *value {
	switch r.size += 8; {
	case v.kind == boolean:
		return v
	case v.kind == null, r.size > maxInlined:
		return &value{kind: mapping}
	case v.kind != mapping, slices.Contains(r.open, v):
		return nil
	}
	r.open = append(r.open, v)
	defer func() { r.open = r.open[:len(r.open)-1] }()
	out, all := &value{kind: mapping}, &value{kind: list}
	outerTypes := r.outerTypes
	types := outerTypes
	if own := v.get("type"); own != nil {
		types = r.names(own, typeList)
	}
	defer func() { r.outerTypes = outerTypes }()
	for _, m := range v.members {
		r.size += len(m.name)
		if r.outerTypes = nil; slices.Contains([]string{"allOf", "anyOf", "oneOf", "not"}, m.name) {
			r.outerTypes = types
		}
		takes, known := keywords[m.name]
		switch tuple := v.get("items").is(list); {
		case !known:
			r.unknown(m)
			continue
		case takes == annotation, m.value.kind == null && takes != typeList && takes != anInstance, m.name == "required" && v == r.root:
			continue
		case tuple && m.name == "items":
			m.name, takes = "prefixItems", schemaList
		case tuple && m.name == "additionalItems":
			m.name = "items"
		}
		switch read := r.operand(m, takes); {
		case read == nil:
			r.say(&r.problems, m, "%s must be %s.", m.name, takes)
		case m.name == "$ref":
			all.items = append(all.items, read)
		case m.name == "allOf":
			all.items = append(all.items, read.items...)
		case m.name != "$defs" && m.name != "definitions":
			out.members = append(out.members, member{m.Position, m.name, read})
		}
	}
	if all.items != nil {
		out.members = append(out.members, member{name: "allOf", value: all})
	}
	own := shapeOf(out)
	if own.types() == nil && types != nil {
		own = append(own, &value{kind: mapping, members: []member{{name: "type", value: types}}})
	}
	for _, instance := range slices.Concat([]*value{out.get("default"), out.get("const")}, out.get("enum").elements(), out.get("examples").elements()) {
		own.keepWritten(instance)
	}
	return out
}

// operand is nil for a value that the keyword does not take.
func (r *schemaReader) operand(m member, takes operand) *value {
	v, good := m.value, false
	switch takes {
	case aSchema:
		return r.schema(v)
	case schemaList:
		return r.schemas(v)
	case schemaMap, nameListMap:
		return r.named(m)
	case aReference:
		if target := r.root.at(v.scalar); target != nil {
			return r.schema(target)
		}
	case typeList, nameList:
		return r.names(v, takes)
	case aNumber, aPositive, aCount:
		// YAML leaves 1e3 as text, and people quote numbers.
		digits, ok := numberIn(v.scalar)
		n, _ := strconv.ParseFloat(digits, 64)
		v, good = &value{kind: number, scalar: digits}, ok && (takes == aNumber || takes == aPositive && n > 0 || takes == aCount && n >= 0 && n == float64(int32(n)))
	case aBoolean:
		good = v.kind == boolean
	case aString, aPattern:
		v.makeText()
		good = v.kind == text && (takes == aString || isPattern(v.scalar))
	case anInstance, instanceList:
		good = (takes == anInstance || v.kind == list && len(v.items) > 0) && !v.hasHugeNumber()
	}
	if r.size += len(v.json()); !good {
		return nil
	}
	return v
}

func (r *schemaReader) schemas(v *value) *value {
	out := &value{kind: list}
	for _, item := range v.items {
		out.items = append(out.items, r.schema(item))
	}
	if out.items == nil || slices.Contains(out.items, nil) {
		return nil
	}
	return out
}

// named reads a keyword that has a schema or a list for each name.
func (r *schemaReader) named(keyword member) *value {
	if keyword.value.kind != mapping {
		return nil
	}
	out := &value{kind: mapping}
	for _, m := range keyword.value.members {
		r.size += len(m.name)
		takes := aSchema
		if keyword.name == "dependentRequired" || keyword.name == "dependencies" && m.value.kind == list {
			takes = nameList
		}
		switch read := r.operand(m, takes); {
		case keyword.name == "patternProperties" && !isPattern(m.name):
			r.say(&r.problems, m, "%s must be %s.", quote(m.name), aPattern)
		case read == nil:
			r.say(&r.problems, m, "%s must have %s.", quote(m.name), takes)
		default:
			out.members = append(out.members, member{m.Position, m.name, read})
		}
	}
	return out
}

// names reads types or the names of properties, as a list with each once.
func (r *schemaReader) names(v *value, takes operand) *value {
	items := v.items
	if v.kind != list && takes == nameList {
		return nil
	} else if v.kind != list {
		items = []*value{v}
	}
	out, seen := &value{kind: list}, map[string]bool{}
	for _, item := range items {
		if item.makeText(); item.kind == null && item.written != "" {
			item.kind, item.scalar = text, item.written
		}
		if r.size += len(item.scalar) + 1; item.kind != text || takes == typeList && !slices.Contains(jsonTypes, item.scalar) {
			return nil
		}
		if !seen[item.scalar] {
			seen[item.scalar], out.items = true, append(out.items, item)
		}
	}
	if takes == typeList && items == nil {
		return nil
	}
	return out
}

// unknown refuses a keyword that is a slip away from one that checks something. JSON Schema allows any other.
func (r *schemaReader) unknown(m member) {
	if r.said[m.value] || strings.HasPrefix(m.name, "x-") || len(r.problems)+len(r.warnings) > maxProblems {
		return
	}
	given := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(fault.Clip(m.name, 64)))
	letters := func(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }
	for _, keyword := range slices.Sorted(maps.Keys(keywords)) {
		meant := strings.ToLower(keyword)
		distance := levenshtein.ComputeDistance(given, meant)
		if distance == 0 || len(meant) > 3 && (distance == 1 || distance == 2 && slices.Equal(letters(given), letters(meant))) {
			r.say(&r.problems, m, "%s is not a keyword of JSON Schema (did you mean %s?).", quote(m.name), keyword)
			return
		}
	}
	r.say(&r.warnings, m, "%s is not a keyword of JSON Schema, and does nothing.", quote(m.name))
}

// at follows a fragment such as #/$defs/address. It is nil if that leads nowhere.
func (v *value) at(fragment string) *value {
	pointer, err := url.PathUnescape(fragment)
	steps := strings.Split(pointer, "/")
	if err != nil || steps[0] != "#" {
		return nil
	}
	for _, name := range steps[1:] {
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(v.elements()) {
			v = v.items[i]
		} else {
			v = v.get(strings.NewReplacer("~1", "/", "~0", "~").Replace(name))
		}
	}
	return v
}

// unicodeEscape matches each escape, so that the u after an escaped backslash is passed over.
var unicodeEscape = regexp.MustCompile(`\\u[0-9a-fA-F]{4}|\\.`)

// compilePattern takes JavaScript's \u00e9 too. Its time is linear, whatever the pattern.
func compilePattern(pattern string) (*regexp.Regexp, error) {
	return regexp.Compile(unicodeEscape.ReplaceAllStringFunc(pattern, func(escape string) string {
		if len(escape) == len(`\u0000`) {
			return `\x{` + escape[2:] + `}`
		}
		return escape
	}))
}

func isPattern(pattern string) bool {
	_, err := compilePattern(pattern)
	return err == nil
}

var decimal = regexp.MustCompile(`^(?:\+|(-))?0*(\d*)(\.\d+)?([eE][-+]?\d{1,3})?$`)

// numberIn gives the JSON of the number that a text spells, with all its digits.
func numberIn(written string) (digits string, ok bool) {
	written = strings.TrimSpace(written)
	parts := decimal.FindStringSubmatch(written)
	if _, err := strconv.ParseFloat(written, 64); err != nil || parts == nil || len(written) > maxDigits {
		return "", false
	}
	if parts[2] == "" {
		parts[2] = "0"
	}
	digits = strings.Join(parts[1:], "")
	return digits, json.Valid([]byte(digits))
}

// hasHugeNumber finds a number that would take too long to compare exactly.
func (v *value) hasHugeNumber() (found bool) {
	v.walk(func(v *value) {
		if v.kind == number {
			_, ok := numberIn(v.scalar)
			found = found || !ok
		}
	})
	return found
}
