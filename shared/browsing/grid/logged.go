package grid

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"selenium-flow/shared/browsing/capture"
)

// loggedValue is an argument of a console call, as BiDi gives it.
type loggedValue struct {
	Type  string
	Value json.RawMessage
}

// maxLoggedDepth is how far into an object its text goes.
const maxLoggedDepth = 6

func (v loggedValue) hasMembers() bool {
	return slices.Contains([]string{"object", "array", "map", "set"}, v.Type)
}

func (v loggedValue) isPlain() bool {
	return slices.Contains([]string{"string", "number", "boolean", "null", "undefined"}, v.Type)
}

// withMembers writes arguments out, where a browser's own text says only Object(2). It is empty if
// none has members, or if one is an error, whose message only that text has.
func withMembers(arguments []loggedValue) string {
	if !slices.ContainsFunc(arguments, loggedValue.hasMembers) || slices.ContainsFunc(arguments, func(v loggedValue) bool { return v.Type == "error" }) {
		return ""
	}
	var text strings.Builder
	for i, argument := range arguments {
		if i > 0 {
			text.WriteByte(' ')
		}
		argument.write(&text, 0)
	}
	return text.String()
}

func (v loggedValue) write(to *strings.Builder, depth int) {
	var members []json.RawMessage
	var text string
	switch {
	case v.hasMembers() && depth < maxLoggedDepth && json.Unmarshal(v.Value, &members) == nil:
		v.writeMembers(to, members, depth)
	case v.Value == nil && v.isPlain():
		to.WriteString(v.Type)
	case json.Unmarshal(v.Value, &text) != nil && v.isPlain():
		to.Write(v.Value)
	case v.Type == "string" && depth > 0:
		// Nothing in it is escaped, so that the scrub finds a secret as it is.
		to.WriteString(`"` + text + `"`)
	case v.Type == "string":
		to.WriteString(text)
	default:
		to.WriteString(cmp.Or(text, "["+v.Type+"]"))
	}
}

func (v loggedValue) writeMembers(to *strings.Builder, members []json.RawMessage, depth int) {
	keyed, brackets := v.Type == "object" || v.Type == "map", "[]"
	if keyed {
		brackets = "{}"
	}
	to.WriteByte(brackets[0])
	// name is what names the next value: a key, the first of a pair, or the member before value.
	var name, last loggedValue
	for i := 0; i < len(members) && to.Len() < maxHeard; i++ {
		if i > 0 {
			to.WriteString(", ")
		}
		member := members[i]
		if len(members) == 2 {
			name = last
		}
		if pair := [2]json.RawMessage{}; keyed && json.Unmarshal(member, &pair) == nil {
			key := loggedValue{"string", pair[0]}
			_ = json.Unmarshal(pair[0], &key) // It is mostly a bare string.
			key.write(to, depth+1)
			to.WriteString(": ")
			if member, name = pair[1], key; key.text() == "value" {
				name = last
			}
		}
		var value loggedValue
		_ = json.Unmarshal(member, &value) // The protocol gives it that shape.
		if last = value; namesCredential(name.text()) && !value.isBlank() {
			to.WriteString(capture.Mask)
		} else {
			value.write(to, depth+1)
		}
	}
	to.WriteByte(brackets[1])
}

// text is empty unless it is a string.
func (v loggedValue) text() (text string) {
	_ = json.Unmarshal(v.Value, &text)
	return text
}

// isBlank reports whether it says no more than that something is there, or is not.
func (v loggedValue) isBlank() bool {
	return v.Type == "boolean" || v.Type == "null" || v.Type == "undefined" || string(v.Value) == `""`
}

var credentialName = regexp.MustCompile(`(?i:passw(or)?d|passphrase|token|secret|credential|(^|[^a-z]|api|access|private)keys?$|^(pwd|cookies)$)|[a-z]Keys?$`)

func namesCredential(name string) bool {
	return capture.MasksHeader(name) || credentialName.MatchString(name)
}

var plainArgument = regexp.MustCompile(quotedArgument.String() + `|-?\d[\d.e+-]*|\b(true|false|null|undefined)\b|\s`)

// namesAnObject reports whether a line of Chrome's driver has an argument that is not plain.
func namesAnObject(arguments string) bool { return plainArgument.ReplaceAllString(arguments, "") != "" }

// FillInObjects puts what BiDi has heard in the place of the driver's entries that only name an object. Nothing
// identifies an entry, so it does that for each line of a script from which both have equally many.
func FillInObjects(logged, heard []capture.Entry) {
	placeOf := func(e capture.Entry) string {
		if !strings.Contains(e.Source.URL, ":") {
			return e.Level
		}
		return e.Level + e.Source.URL + ":" + strconv.Itoa(e.Source.Line)
	}
	fuller, missing := map[string][]capture.Entry{}, map[string][]*capture.Entry{}
	for _, e := range heard {
		if e.HasObject {
			fuller[placeOf(e)] = append(fuller[placeOf(e)], e)
		}
	}
	for i, e := range logged {
		if e.HasObject {
			missing[placeOf(e)] = append(missing[placeOf(e)], &logged[i])
		}
	}
	for place, entries := range missing {
		for i := 0; i < len(entries) && len(entries) == len(fuller[place]); i++ {
			if full := fuller[place][i]; full.HasMembers {
				entries[i].Text, entries[i].At = full.Text, full.At
			}
		}
	}
}
