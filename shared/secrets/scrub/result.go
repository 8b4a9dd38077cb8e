package scrub

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"selenium-flow/shared/fault"
)

// Result returns a value of the same type with every string, map key and piece of
// raw JSON scrubbed. What it was given stays as it was. A struct's field names are
// never touched, nor is a fault.Own, a Scrubbed, or a field tagged scrub:"-", which is
// for text that no page can have written, such as an image, a link or an id. A field
// tagged scrub:"again" has the server's words around quotations that were scrubbed
// when it was stored.
func (s Scrubber) Result(result any) any {
	if len(s) == 0 || result == nil {
		return result
	}
	clean := reflect.New(reflect.TypeOf(result)).Elem()
	clean.Set(reflect.ValueOf(result))
	s.walk(clean, s.Text)
	return clean.Interface()
}

// Scrubbed is a part of a result whose maker has scrubbed it.
type Scrubbed interface{ Scrubbed() }

// walk changes v in place, and copies whatever v points to.
func (s Scrubber) walk(v reflect.Value, scrub func(string) string) {
	copyOf := func(original reflect.Value) reflect.Value {
		clean := reflect.New(original.Type()).Elem()
		clean.Set(original)
		s.walk(clean, scrub)
		return clean
	}
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[fault.Own]() || v.Type().Implements(reflect.TypeFor[Scrubbed]()):
	case kind == reflect.String && v.Type() != reflect.TypeFor[json.Number]():
		v.SetString(scrub(v.String()))
	case kind == reflect.Struct:
		for i := range v.NumField() {
			field := v.Type().Field(i)
			switch tag := field.Tag.Get("scrub"); {
			case tag == "-" || !field.IsExported() && (!field.Anonymous || field.Type.Kind() != reflect.Struct):
			case tag == "again":
				s.walk(v.Field(i), s.Rescrub)
			default:
				s.walk(v.Field(i), scrub)
			}
		}
	case kind == reflect.Array:
		for i := range v.Len() {
			s.walk(v.Index(i), scrub)
		}
	case v.IsZero():
	case kind == reflect.Pointer:
		v.Set(copyOf(v.Elem()).Addr())
	case kind == reflect.Interface:
		v.Set(copyOf(v.Elem()))
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		if _, raw := v.Interface().(json.Marshaler); raw {
			v.SetBytes(s.JSON(v.Bytes()))
		}
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			s.walk(v.Index(i), scrub)
		}
	case kind == reflect.Map:
		clean := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			if key.Kind() == reflect.String {
				key = reflect.ValueOf(s.key(key.String())).Convert(key.Type())
			}
			clean.SetMapIndex(key, copyOf(value))
		}
		v.Set(clean)
	}
}

// JSON scrubs the strings, keys and numbers of valid JSON, and keeps its shape. A
// number that holds a value becomes a string.
func (s Scrubber) JSON(data []byte) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	text, copied := string(data), 0
	for i := 0; i < len(text); {
		end, plain, scrub := i+1, "", s.Text
		switch c := text[i]; {
		case c == '"':
			for end < len(text)-1 && text[end] != '"' {
				if end++; text[end-1] == '\\' {
					end++
				}
			}
			end = min(end+1, len(text))
			if plain = strings.TrimSuffix(text[i+1:end], `"`); strings.Contains(plain, `\`) {
				_ = json.Unmarshal(data[i:end], &plain) // If it is not valid, it is scrubbed as it stands.
			}
			if strings.HasPrefix(strings.TrimLeft(text[end:], " \t\r\n"), ":") {
				scrub = s.key
			}
		case c == '-' || '0' <= c && c <= '9':
			end = len(text) - len(strings.TrimLeft(text[i:], "0123456789+-.eE"))
			plain, scrub = text[i:end], s.key
		default:
			i++
			continue
		}
		if clean := scrub(plain); clean != plain {
			out.WriteString(text[copied:i])
			_ = encoder.Encode(clean) // A string cannot fail to encode.
			out.Truncate(out.Len() - 1)
			copied = end
		}
		i = end
	}
	if copied == 0 {
		return data
	}
	out.WriteString(text[copied:])
	return out.Bytes()
}

// Stored scrubs the JSON of a result of the given type that was scrubbed when it was
// stored, and so can hold only a value that has become a secret since.
func (s Scrubber) Stored(data []byte, of reflect.Type) []byte {
	if len(s) == 0 || data == nil {
		return data
	}
	result := reflect.New(of).Interface()
	if json.Unmarshal(data, result) == nil && reflect.DeepEqual(result, s.Result(result)) {
		return data
	}
	return s.JSON(data)
}

// Error scrubs both the quotations in the text that the caller reads and the trace that is logged.
func (s Scrubber) Error(err error) error {
	if len(s) == 0 || err == nil {
		return err
	}
	if failure := fault.From(err).Scrubbed(s.Text); failure.Text != fault.From(err).Text {
		err = failure
	}
	return s.Trace(err)
}

// Trace scrubs only what is logged of an error.
func (s Scrubber) Trace(err error) error {
	trace := fault.Trace(err)
	if clean := s.Text(trace); clean != trace {
		return fault.From(err).Because(scrubbed{clean, err})
	}
	return err
}

// scrubbed answers errors.Is for a cause whose text must not be reached.
type scrubbed struct {
	text  string
	cause error
}

func (e scrubbed) Error() string        { return e.text }
func (e scrubbed) Is(target error) bool { return errors.Is(e.cause, target) }
