// Package interpolate puts values into text that has a syntax of its own, such as an
// address, a script or a selector, so that each value stays data.
//
// A template refers to a value as ${name}. Parse finds out where each reference
// stands, and refuses a place where no value would be safe. Fill escapes each value
// for its place, and refuses one that the place cannot hold. No error quotes a value.
package interpolate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"regexp"
	"sort"
	"strings"

	"selenium-flow/shared/fault"
)

// Language is the syntax of a template.
type Language string

// The languages. In all but JavaScript, a template that is one reference and nothing
// else stands for a whole address, selector, pattern or combination.
const (
	Text       Language = ""
	URL        Language = "url"
	JavaScript Language = "javascript"
	CSS        Language = "css"
	XPath      Language = "xpath"
	// Glob is a name in which * matches anything.
	Glob Language = "glob"
	// Keys is the names of keys, joined by +.
	Keys Language = "keys"
)

// parsers cover each reference of a template with a span.
var parsers = map[Language]func(*Template) error{
	Text: eachValue(verbatim), URL: parseURL, JavaScript: parseJavaScript, CSS: parseCSS, XPath: parseXPath,
	Glob: eachValue(escapeGlob), Keys: eachValue(escapeKey),
}

// Known reports whether Parse takes the language.
func (l Language) Known() bool { return parsers[l] != nil }

// maxReferences bounds the work of parsing a template that is not plain text.
const maxReferences = 1000

// Values are JSON values by name. One that is missing is null, whose text is empty.
type Values map[string]json.RawMessage

// Template is text whose references all stand where a value can be put.
type Template struct {
	// source has a placeholder, which every tokenizer takes for a name, in each reference's stead.
	source     string
	references []reference
	// size is that of the template as written.
	size int
	// spans are in order, and do not overlap.
	spans []span
	typed []string
}

// reference is the range of a placeholder in the source.
type reference struct {
	name       string
	start, end int
}

// span is a range of the source that is written anew from the values.
type span struct {
	start, end int
	render     func(Values) (string, error)
}

// Parse reads a template.
func Parse(template string, language Language) (*Template, error) {
	t := &Template{size: len(template)}
	var source strings.Builder
	for piece, isReference := range Pieces(template) {
		if !isReference {
			source.WriteString(piece)
			continue
		}
		start := source.Len()
		fmt.Fprintf(&source, "_ref%d_", len(t.references))
		t.references = append(t.references, reference{piece, start, source.Len()})
	}
	t.source = source.String()
	switch _, whole := References(template); {
	case t.references == nil:
		return t, nil
	case whole && language != JavaScript:
		language = Text
	case language != Text && len(t.references) > maxReferences:
		return nil, fmt.Errorf("it has over %d references. Use fewer", maxReferences)
	}
	if err := parsers[language](t); err != nil {
		return nil, err
	}
	return t, nil
}

// Fill gives the text with the values put in. A value is never scanned for references.
func (t *Template) Fill(values Values) (string, error) {
	var out strings.Builder
	copied := 0
	for _, s := range t.spans {
		text, err := s.render(values)
		if err != nil {
			return "", err
		}
		out.WriteString(t.source[copied:s.start])
		out.WriteString(text)
		copied = s.end
	}
	return out.String() + t.source[copied:], nil
}

// Typed names the references that become a literal of their value's type, so that 5 and "5" differ.
func (t *Template) Typed() []string { return t.typed }

// Pieces cuts a template into its text and the names in its ${references}, which
// come with true. $${ is the text ${, and so is a ${ that is never closed.
func Pieces(template string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		rest, lastClose := template, strings.LastIndexByte(template, '}')
		for {
			before, after, found := strings.Cut(rest, "${")
			if !found {
				_ = rest == "" || yield(rest, false)
				return
			}
			if escaped := strings.HasSuffix(before, "$"); escaped || len(template)-len(after) > lastClose {
				if rest = after; !yield(strings.TrimSuffix(before, "$")+"${", false) {
					return
				}
				continue
			}
			var name string
			name, rest, _ = strings.Cut(after, "}")
			if before != "" && !yield(before, false) || !yield(name, true) {
				return
			}
		}
	}
}

// References reports whether a template has a reference, and whether it is just one.
func References(template string) (some, whole bool) {
	pieces := 0
	for _, isReference := range Pieces(template) {
		pieces, some = pieces+1, some || isReference
	}
	return some, some && pieces == 1
}

func (v Values) json(r reference) json.RawMessage {
	var compact bytes.Buffer
	if json.Compact(&compact, v[r.name]) != nil {
		return json.RawMessage("null")
	}
	return compact.Bytes()
}

// text is a string's content, nothing for null, and any other value's JSON.
func (v Values) text(r reference) (text string) {
	if raw := v.json(r); json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// refuse completes a sentence that starts with the reference.
func (r reference) refuse(why string) error {
	return fmt.Errorf("${%s} %s", fault.Clip(r.name, 64), why)
}

// escaper writes a value's text for one kind of place, or says why it does not fit.
type escaper func(text string) (escaped, refusal string)

func verbatim(text string) (string, string) { return text, "" }

// blank is for a comment, which has no use for a value.
func blank(string) (string, string) { return " ", "" }

// within lists the references in a range of the source.
func (t *Template) within(start, end int) []reference {
	from := sort.Search(len(t.references), func(i int) bool { return t.references[i].end > start })
	to := sort.Search(len(t.references), func(i int) bool { return t.references[i].start >= end })
	return t.references[from:to]
}

// render writes a range of the source with its values escaped.
func (t *Template) render(start, end int, values Values, escape escaper) (string, error) {
	var out strings.Builder
	for _, r := range t.within(start, end) {
		text, refusal := escape(values.text(r))
		if refusal != "" {
			return "", r.refuse(refusal)
		}
		out.WriteString(t.source[start:r.start])
		out.WriteString(text)
		start = r.end
	}
	return out.String() + t.source[start:end], nil
}

func (t *Template) replace(start, end int, render func(Values) (string, error)) {
	t.spans = append(t.spans, span{start, end, render})
}

// escape has the values in a range of the source escaped, and the rest of it left alone.
func (t *Template) escape(start, end int, escape escaper) {
	t.replace(start, end, func(values Values) (string, error) { return t.render(start, end, values, escape) })
}

// eachValue parses a language in which all places are alike.
func eachValue(escape escaper) func(*Template) error {
	return func(t *Template) error {
		t.escape(0, len(t.source), escape)
		return nil
	}
}

func escapeGlob(text string) (string, string) {
	if strings.Contains(text, "*") {
		return "", "is a part of a name, so its value cannot hold a *, which would match anything"
	}
	return text, ""
}

func escapeKey(text string) (string, string) {
	switch {
	case text == "+":
		return "Plus", ""
	case text == " ":
		return "Space", ""
	case strings.Contains(text, "+"):
		return "", "is a part of a combination, so its value must be one key"
	}
	return text, ""
}

// only is for a place that has no escapes, and so takes few values.
func only(pattern *regexp.Regexp, refusal string) escaper {
	return func(text string) (string, string) {
		if !pattern.MatchString(text) {
			return "", refusal
		}
		return text, ""
	}
}

// refuseAfter refuses a reference whose value would complete an escape. start is that of their token.
func (t *Template) refuseAfter(openEscape *regexp.Regexp, start int, references []reference) error {
	for _, r := range references {
		if openEscape.MatchString(t.source[start:r.start]) {
			return r.refuse(`follows a backslash, which would change its value. Write \\ for a backslash, or $${ for a literal ${`)
		}
		start = r.end
	}
	return nil
}
