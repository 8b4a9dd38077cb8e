package interpolate

import (
	"regexp"
	"strings"
)

// xpathToken matches the tokens of XPath 1.0 that can hold a reference: a literal, which
// has no escapes, and a name or a number.
var xpathToken = regexp.MustCompile(`"[^"]*"?|'[^']*'?|[\pL\pN_][\pL\pM\pN_.-]*`)

var (
	xpathNamePart = regexp.MustCompile(`^[\pL\pM\pN_.-]*$`)
	xpathName     = regexp.MustCompile(`^[\pL_]`)
	// xpathSum is what a name's characters can spell beside a name, such as 3-1.
	xpathSum    = regexp.MustCompile(`^[0-9.-]*[0-9]$`)
	xpathNumber = regexp.MustCompile(`^-?[0-9]+(\.[0-9]+)?$`)
	position    = regexp.MustCompile(`^[0-9]+$`)
)

func parseXPath(t *Template) error {
	for _, token := range xpathToken.FindAllStringIndex(t.source, -1) {
		start, end := token[0], token[1]
		references := t.within(start, end)
		if len(references) == 0 {
			continue
		}
		r, first := references[0], t.source[start]
		before, after := strings.TrimSpace(t.source[:start]), strings.TrimSpace(t.source[end:])
		step := before == "" || strings.ContainsAny(before[len(before)-1:], "/@:|") || after != "" && strings.ContainsAny(after[:1], "/[:|")
		switch quoted := first == '"' || first == '\''; {
		case quoted && t.source[end-1] != first:
			return r.refuse("stands after a quote that is never closed. Close it")
		case quoted:
			t.replace(start, end, func(values Values) (string, error) {
				text, err := t.render(start+1, end-1, values, verbatim)
				return xpathLiteral(text), err
			})
		case strings.HasPrefix(after, "("), strings.HasPrefix(after, "::"):
			return r.refuse("would choose a function or an axis. Write that out")
		case step || r.start != start || r.end != end:
			t.xpathName(start, end, step)
		default:
			compared := strings.HasSuffix(before, "=") || strings.HasPrefix(after, "=") || strings.HasPrefix(after, "!=")
			t.xpathOperand(r, strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]"), compared)
		}
	}
	return nil
}

// xpathName covers the name of an element or an attribute. Outside a step it may spell a number too.
func (t *Template) xpathName(start, end int, step bool) {
	const refusal = "stands for the name of an element or an attribute, so its value must be one. Put it in quotes to compare it"
	t.replace(start, end, func(values Values) (string, error) {
		name, err := t.render(start, end, values, only(xpathNamePart, refusal))
		if err == nil && !xpathName.MatchString(name) && (step || !xpathSum.MatchString(name)) {
			err = t.within(start, end)[0].refuse(refusal)
		}
		return name, err
	})
}

// xpathOperand covers a reference that stands for a value. As a whole predicate, any
// text would be true, and so match the first element whatever was meant. A boolean is
// compared as its text, since @open=true() only asks whether the attribute is there.
func (t *Template) xpathOperand(r reference, wholePredicate, compared bool) {
	t.replace(r.start, r.end, func(values Values) (string, error) {
		raw, text := string(values.json(r)), values.text(r)
		switch {
		case wholePredicate && !position.MatchString(text):
			return "", r.refuse("is a position, so its value must be a whole number")
		case !compared && (raw == "true" || raw == "false"):
			return raw + "()", nil
		case wholePredicate, xpathNumber.MatchString(raw):
			return text, nil
		}
		return xpathLiteral(text), nil
	})
}

func xpathLiteral(text string) string {
	switch {
	case !strings.Contains(text, "'"):
		return "'" + text + "'"
	case !strings.Contains(text, `"`):
		return `"` + text + `"`
	}
	return "concat('" + strings.ReplaceAll(text, "'", `', "'", '`) + "')"
}
