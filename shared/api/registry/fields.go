package registry

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"selenium-flow/shared/text/interpolate"
)

// object is an argument struct, read once so that no call looks at a tag.
type object struct {
	of      reflect.Type
	fields  []*field
	ignored []string
}

// field is one argument.
type field struct {
	name, doc string
	index     []int
	// of is the type behind any pointer.
	of                        reflect.Type
	pointer, required, needed bool
	language                  interpolate.Language
	enum                      []string
	// rule is the schema of the value, less what nested and item say of its parts.
	// accepts is the same in words, to complete "x must be ...".
	rule    jsonschema.Schema
	accepts string
	// resolved is made on first use, since a process calls few of its tools.
	resolved func() (*jsonschema.Resolved, error)
	// nested is set for a struct.
	nested *object
	// item is set for a list.
	item *field
	// free is set for a json.RawMessage: the type that its schema states.
	free string
	// either is set for an Either: the object that it may be.
	either *object
	// unlisted keeps it out of the schema.
	unlisted bool
}

type validator interface{ Validate() error }

var freeObject = reflect.TypeFor[map[string]json.RawMessage]()

func objectOf(t reflect.Type) *object {
	o := &object{of: t}
	for _, member := range reflect.VisibleFields(t) {
		name, _ := jsonName(member)
		switch {
		case member.Anonymous && name == "":
			checkEmbedded(t, member.Type)
		case !member.IsExported() || name == "-" || member.Tag.Get("argument") == "-":
		case name == "" || o.field(name) != nil:
			panic(fmt.Sprintf("registry: %s.%s needs a json name of its own", t, member.Name))
		default:
			o.fields = append(o.fields, fieldOf(name, member))
		}
	}
	return o
}

// checkEmbedded catches the case in which Go silently promotes no Validate
// because two embedded structs have one.
func checkEmbedded(outer, embedded reflect.Type) {
	if embedded.Kind() != reflect.Struct {
		panic(fmt.Sprintf("registry: %s may embed only structs, not %s", outer, embedded))
	}
	validates := func(t reflect.Type) bool { return reflect.PointerTo(t).Implements(reflect.TypeFor[validator]()) }
	if validates(embedded) && !validates(outer) {
		panic(fmt.Sprintf("registry: %s needs a Validate that calls those of its embedded structs", outer))
	}
}

func jsonName(member reflect.StructField) (name, options string) {
	name, options, _ = strings.Cut(member.Tag.Get("json"), ",")
	return name, options
}

func fieldOf(name string, member reflect.StructField) *field {
	t, tag := member.Type, member.Tag.Get
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	f := &field{
		name: name, doc: tag("doc"), index: member.Index, of: t, pointer: t != member.Type, required: tag("required") == "true",
		language: interpolate.Language(tag("language")), rule: jsonschema.Schema{Type: typeNames[t.Kind()]},
	}
	if !f.language.Known() {
		panic(fmt.Sprintf("registry: argument %s has an unknown language", name))
	}
	if shaped, ok := reflect.Zero(t).Interface().(either); ok {
		f.either = objectOf(shaped.objectType())
	}
	low, high := bound(member, "min"), bound(member, "max")
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[json.RawMessage](), f.either != nil:
		if f.free = tag("type"); f.free == "" {
			panic(fmt.Sprintf("registry: argument %s needs a type tag", name))
		}
		f.rule, f.accepts = freeSchema(f.free), "an object"
		f.rule.MinItems, f.rule.MaxItems = whole(low), whole(high)
	case tag("enum") != "":
		f.enum = strings.Split(tag("enum"), ",")
		for _, value := range f.enum {
			f.rule.Enum = append(f.rule.Enum, value)
		}
		f.accepts = "one of " + strings.Join(f.enum, ", ")
	case kind == reflect.Bool:
		f.accepts = "true or false"
	case kind == reflect.Int:
		f.rule.Minimum, f.rule.Maximum, f.accepts = low, high, "a whole number"+span(member, "")
	case kind == reflect.Float64:
		f.rule.Minimum, f.rule.Maximum, f.accepts = low, high, "a number"+span(member, "")
	case kind == reflect.String:
		f.rule.MinLength, f.rule.MaxLength, f.accepts = whole(low), whole(high), "a string"+span(member, " characters")
	case kind == reflect.Slice:
		f.item = fieldOf(name, reflect.StructField{Type: t.Elem()})
		f.rule.MinItems, f.rule.MaxItems, f.accepts = whole(low), whole(high), "a list"+span(member, " items")+", each "+f.item.accepts
	case kind == reflect.Struct:
		f.nested = objectOf(t)
		f.accepts = "an object " + f.nested.shape()
	case kind == reflect.Map && freeObject.ConvertibleTo(t):
		f.accepts = "an object"
	default:
		panic(fmt.Sprintf("registry: argument %s cannot be a %s", name, member.Type))
	}
	f.resolved = sync.OnceValues(func() (*jsonschema.Resolved, error) {
		rule := f.rule
		rule.Minimum, rule.Maximum = f.limits()
		return rule.Resolve(nil)
	})
	if text, ok := member.Tag.Lookup("default"); ok {
		value := f.coerce(Text(text))
		if !f.allows(value) {
			panic(fmt.Sprintf("registry: the default of %s must be %s", name, f.accepts))
		}
		f.rule.Default, _ = json.Marshal(value)
	}
	return f
}

func bound(member reflect.StructField, tag string) *float64 {
	text, ok := member.Tag.Lookup(tag)
	if !ok {
		return nil
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(fmt.Sprintf("registry: the %s of %s is not a number", tag, member.Name))
	}
	return &value
}

func span(member reflect.StructField, unit string) string {
	switch low, high := member.Tag.Get("min"), member.Tag.Get("max"); {
	case low != "" && high != "":
		return " from " + low + " to " + high + unit
	case low != "":
		return " of at least " + low + unit
	case high != "":
		return " of at most " + high + unit
	}
	return ""
}

// typeNames are the JSON Schema types of the kinds that an argument may have.
var typeNames = map[reflect.Kind]string{
	reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer",
	reflect.Float64: "number", reflect.Struct: "object", reflect.Map: "object", reflect.Slice: "array",
}

func (o *object) field(name string) *field {
	for _, f := range o.fields {
		if f.name == name {
			return f
		}
	}
	return nil
}

// limits is a number's range: 32 bits unless its tags say otherwise, so that no
// handler's arithmetic can overflow.
func (f *field) limits() (low, high *float64) {
	return cmp.Or(f.rule.Minimum, new(float64(math.MinInt32))), cmp.Or(f.rule.Maximum, new(float64(math.MaxInt32)))
}

// allows validates one value. The library stops at its first problem, and its words
// quote the value, so it is asked about each argument alone and only its verdict is used.
func (f *field) allows(value any) bool {
	rule, err := f.resolved()
	return err == nil && rule.Validate(value) == nil
}

// shape writes the object in the notation that models know best, such as
// {action: "click"|"hover", wait_timeout?: integer}.
func (o *object) shape() string {
	var parts []string
	for _, f := range o.fields {
		switch {
		case f.unlisted:
		case f.required || f.needed:
			parts = append(parts, f.name+": "+f.shape())
		default:
			parts = append(parts, f.name+"?: "+f.shape())
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func (f *field) shape() string {
	switch {
	case f.enum != nil:
		return `"` + strings.Join(f.enum, `"|"`) + `"`
	case f.nested != nil:
		return f.nested.shape()
	case f.item != nil:
		return f.item.shape() + "[]"
	}
	return cmp.Or(f.free, f.rule.Type)
}
