package registry

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// coerce reads a value as the field's type, also out of a string: forms can send nothing
// else, and some models send nothing else. It is nil for a value that cannot be read so.
func (f *field) coerce(raw json.RawMessage) any {
	switch kind := f.rule.Type; {
	case strings.HasPrefix(f.free, "string|"):
		return raw
	case f.free != "":
		return unwrapped(raw, kind == "array")
	case kind == "boolean":
		if value, ok := Boolean(raw); ok {
			return value
		}
	case kind == "integer", kind == "number":
		if number, err := strconv.ParseFloat(folded(raw), 64); err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) {
			return number
		}
	case kind == "array":
		var items []json.RawMessage
		if json.Unmarshal(unwrapped(raw, true), &items) == nil {
			return items
		}
	case kind == "object":
		if text := strings.TrimSpace(Unquote(raw)); strings.HasPrefix(text, "{") {
			if members, err := ParseArguments([]byte(text)); err == nil {
				return members
			}
		}
	case raw[0] == '"' && f.enum != nil:
		return folded(raw)
	case raw[0] == '"':
		return Unquote(raw)
	}
	return nil
}

var booleans = map[string]bool{
	"true": true, "1": true, "yes": true, "on": true,
	"false": false, "0": false, "no": false, "off": false,
}

// Boolean reads a value as a boolean argument does.
func Boolean(raw json.RawMessage) (value, ok bool) {
	value, ok = booleans[folded(raw)]
	return value, ok
}

// unwrapped takes a list, or else an object, out of a string that holds one.
func unwrapped(raw json.RawMessage, list bool) json.RawMessage {
	if raw[0] != '"' {
		return raw
	}
	text := []byte(strings.TrimSpace(Unquote(raw)))
	if json.Valid(text) && !tooDeep(text) && (list && text[0] == '[' || !list && text[0] == '{') {
		return text
	}
	return raw
}

func folded(raw json.RawMessage) string {
	return strings.ToLower(strings.TrimSpace(Unquote(raw)))
}
