package capability

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"selenium-flow/shared/interpolate"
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
	// kind is that of the value behind any pointer.
	kind             reflect.Kind
	pointer          bool
	required, needed bool
	language         interpolate.Language
	enum             []string
	min, max         *float64
	// fallback is the default as JSON, or nil.
	fallback json.RawMessage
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
		case !member.IsExported() || name == "-":
		case name == "" || o.field(name) != nil:
			panic(fmt.Sprintf("capability: %s.%s needs a json name of its own", t, member.Name))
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
		panic(fmt.Sprintf("capability: %s may embed only structs, not %s", outer, embedded))
	}
	validates := func(t reflect.Type) bool { return reflect.PointerTo(t).Implements(reflect.TypeFor[validator]()) }
	if validates(embedded) && !validates(outer) {
		panic(fmt.Sprintf("capability: %s needs a Validate that calls those of its embedded structs", outer))
	}
}

func jsonName(member reflect.StructField) (name, options string) {
	name, options, _ = strings.Cut(member.Tag.Get("json"), ",")
	return name, options
}

func fieldOf(name string, member reflect.StructField) *field {
	t := member.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	f := &field{
		name: name, doc: member.Tag.Get("doc"), index: member.Index, kind: t.Kind(),
		required: member.Tag.Get("required") == "true",
		min:      bound(member, "min"), max: bound(member, "max"),
		pointer: t != member.Type, language: interpolate.Language(member.Tag.Get("language")),
	}
	if !f.language.Known() {
		panic(fmt.Sprintf("capability: argument %s has an unknown language", name))
	}
	if shaped, ok := reflect.Zero(t).Interface().(either); ok {
		f.either = objectOf(shaped.objectType())
	}
	switch {
	case t == reflect.TypeFor[json.RawMessage](), f.either != nil:
		if f.free = member.Tag.Get("type"); f.free == "" {
			panic(fmt.Sprintf("capability: argument %s needs a type tag", name))
		}
	case f.kind == reflect.Slice:
		f.item = fieldOf(name, reflect.StructField{Type: t.Elem()})
	case f.kind == reflect.Struct:
		f.nested = objectOf(t)
	case typeNames[f.kind] == "", f.kind == reflect.Map && !freeObject.ConvertibleTo(t):
		panic(fmt.Sprintf("capability: argument %s cannot be a %s", name, member.Type))
	}
	if values := member.Tag.Get("enum"); values != "" {
		f.enum = strings.Split(values, ",")
	}
	if text, ok := member.Tag.Lookup("default"); ok {
		value := reflect.New(t).Elem()
		if !f.setScalar(Text(text), value) {
			panic(fmt.Sprintf("capability: the default of %s must be %s", name, f.accepts()))
		}
		f.fallback, _ = json.Marshal(value.Interface())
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
		panic(fmt.Sprintf("capability: the %s of %s is not a number", tag, member.Name))
	}
	return &value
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

// limits is the range of a number or of a string's or list's length. An integer always
// fits 32 bits, so that no handler's arithmetic can overflow.
func (f *field) limits() (low, high float64) {
	low, high = math.MinInt32, math.MaxInt32
	if f.min != nil {
		low = *f.min
	}
	if f.max != nil {
		high = *f.max
	}
	return low, high
}

// accepts completes the sentence "x must be ...".
func (f *field) accepts() string {
	switch {
	case f.enum != nil:
		return "one of " + strings.Join(f.enum, ", ")
	case f.kind == reflect.Bool:
		return "true or false"
	case f.kind == reflect.Int:
		return "a whole number" + f.span("")
	case f.kind == reflect.Float64:
		return "a number" + f.span("")
	case f.kind == reflect.String:
		return "a string" + f.span(" characters")
	case f.item != nil:
		return "a list" + f.span(" items") + ", each " + f.item.accepts()
	case f.kind == reflect.Struct:
		return "an object " + f.nested.shape()
	}
	return "an object"
}

func (f *field) span(unit string) string {
	text := func(n *float64) string { return strconv.FormatFloat(*n, 'f', -1, 64) }
	switch {
	case f.min != nil && f.max != nil:
		return " from " + text(f.min) + " to " + text(f.max) + unit
	case f.min != nil:
		return " of at least " + text(f.min) + unit
	case f.max != nil:
		return " of at most " + text(f.max) + unit
	}
	return ""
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
	case f.free != "":
		return f.free
	}
	return typeNames[f.kind]
}
