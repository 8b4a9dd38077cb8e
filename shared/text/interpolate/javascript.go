package interpolate

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// maxScript bounds the parser's work, which grows with the square of a script's names.
const maxScript = 256 << 10

// A script is the body of an async function.
const scriptHead, scriptTail = "(async function () {", "\n})"

// parseJavaScript reads the script twice. Only the parser can tell a regular expression
// from a division, and a value from a declaration; only the lexer sees every token.
func parseJavaScript(t *Template) error {
	if t.size > maxScript {
		return fmt.Errorf("a script with references is at most %d KiB. Split it", maxScript>>10)
	}
	// With room for its end mark, an input reads these very bytes, so both passes see a token at one address.
	wrapped := append([]byte(scriptHead+t.source+scriptTail), 0)
	wrapped = wrapped[:len(wrapped)-1]
	tree, err := js.Parse(parse.NewInputBytes(wrapped), js.Options{})
	if err != nil {
		return t.syntaxError(err)
	}
	found := &syntax{regExps: map[*byte]bool{}, roles: map[string]role{}}
	js.Walk(found, tree)

	input := parse.NewInputBytes(wrapped)
	lexer := js.NewLexer(input)
	for input.Offset() < len(wrapped) {
		kind, data := lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && found.regExps[&data[0]] {
			kind, data = lexer.RegExp()
		}
		if kind == js.ErrorToken {
			return t.syntaxError(lexer.Err())
		}
		end := input.Offset() - len(scriptHead)
		if start := end - len(data); len(t.within(start, end)) > 0 {
			if err := t.placeInScript(kind, start, end, found.roles[string(data)]); err != nil {
				return err
			}
		}
	}
	return nil
}

// syntaxError uses none of the parser's words, which quote the script.
func (t *Template) syntaxError(err error) error {
	where := ""
	if failure, ok := errors.AsType[*parse.Error](err); ok {
		where = fmt.Sprintf(" at its line %d", min(failure.Line, strings.Count(strings.TrimSpace(t.source), "\n")+1))
	}
	return fmt.Errorf("it is not valid JavaScript%s, so no value can be put in safely. Mend it; a reference can stand for a value, but not for an operator or other code", where)
}

// role is what a name does in a script. A name that has several has the greatest.
type role int

const (
	// property follows a dot, or is a label.
	property role = iota
	operand
	key
	code
)

// syntax gathers what the lexer cannot know.
type syntax struct {
	// regExps has the first byte of each regular expression.
	regExps map[*byte]bool
	roles   map[string]role
}

func (s *syntax) note(name []byte, r role) { s.roles[string(name)] = max(s.roles[string(name)], r) }

// needsCode notes a place where a literal would be an error, or do nothing.
func (s *syntax) needsCode(node js.INode) {
	if name, ok := node.(*js.Var); ok {
		s.note(name.Data, code)
	}
}

func (s *syntax) Exit(js.INode) {}

func (s *syntax) Enter(node js.INode) js.IVisitor {
	switch n := node.(type) {
	case *js.LiteralExpr:
		if n.TokenType == js.RegExpToken {
			s.regExps[&n.Data[0]] = true
		}
	case *js.Var:
		if s.note(n.Data, operand); n.Decl != js.NoDecl {
			s.note(n.Data, code)
		}
	case *js.ClassElementName:
		// Walk does not go into it.
		js.Walk(s, n.Computed)
	case *js.Property:
		if n.Name == nil || n.Name.IsComputed() {
			break
		}
		if s.note(n.Name.Literal.Data, key); isNamed(n.Value, n.Name.Literal.Data) {
			s.needsCode(n.Value)
		}
	case *js.ExprStmt:
		s.needsCode(n.Value)
	case *js.CallExpr:
		s.needsCode(n.X)
	case *js.NewExpr:
		s.needsCode(n.X)
	case *js.TemplateExpr:
		s.needsCode(n.Tag)
	case *js.UnaryExpr:
		if n.Op == js.PreIncrToken || n.Op == js.PreDecrToken || n.Op == js.PostIncrToken || n.Op == js.PostDecrToken {
			s.needsCode(n.X)
		}
	case *js.BinaryExpr:
		if assignment.Match(n.Op.Bytes()) {
			s.needsCode(n.X)
		}
	}
	return s
}

func isNamed(node js.INode, name []byte) bool {
	v, ok := node.(*js.Var)
	return ok && string(v.Data) == string(name)
}

var (
	assignment = regexp.MustCompile(`^([-+*/%&|^?]*|<<|>>>?)=$`)
	// openScriptEscape is an escape that the next character could be a part of.
	openScriptEscape = regexp.MustCompile(`(^|[^\\])(\\\\)*\\([0-7]{0,2}|x[0-9a-fA-F]?|u[0-9a-fA-F]{0,3}|u\{[0-9a-fA-F]*)$`)
)

// placeInScript covers a token that holds references.
func (t *Template) placeInScript(kind js.TokenType, start, end int, does role) error {
	references := t.within(start, end)
	r := references[0]
	switch kind {
	case js.CommentToken, js.CommentLineTerminatorToken:
		t.escape(start, end, blank)
		return nil
	case js.StringToken:
		t.escape(start, end, func(text string) (string, string) { return escapeScript(text), "" })
		return t.refuseAfter(openScriptEscape, start, references)
	case js.TemplateToken, js.TemplateStartToken, js.TemplateMiddleToken, js.TemplateEndToken:
		// As a substitution it is whole even to a tag that reads the raw text.
		t.escape(start, end, func(text string) (string, string) { return "${" + scriptString(text) + "}", "" })
		return t.refuseAfter(openScriptEscape, start, references)
	case js.RegExpToken:
		return errors.Join(t.refuseAfter(openScriptEscape, start, references), t.placeInRegExp(start, end))
	}
	switch {
	case r.start != start || r.end != end:
		return r.refuse("is a piece of a name, so its value would be code. Put it in a string, as in window['item${n}']")
	case does == property:
		return r.refuse("stands for a name, so its value would be code. Use brackets in place of a dot, as in row[${name}]")
	case does == code:
		return r.refuse("stands for code, and a value is only ever data. Write the code out, with the reference where it needs a value")
	case does == key:
		t.escape(start, end, func(text string) (string, string) { return "[" + scriptString(text) + "]", "" })
	default:
		t.typed = append(t.typed, r.name)
		t.replace(start, end, func(values Values) (string, error) {
			return scriptLiteral(r, values, strings.HasPrefix(t.source[end:], "."))
		})
	}
	return nil
}

var (
	openQuantifier = regexp.MustCompile(`(^|[^\\])(\\\\)*\{(\w*,)?$`)
	// openGroupSyntax is a group's name or flags, a property's name or a control letter.
	openGroupSyntax = regexp.MustCompile(`(^|[^\\])(\\\\)*(\(\?<?[\w-]*|\\k<\w*|\\[pP]\{[\w=]*|\\c)$`)
)

// placeInRegExp has each value match itself.
func (t *Template) placeInRegExp(start, end int) error {
	flags := start + strings.LastIndexByte(t.source[start:end], '/')
	inClass, at := false, start
	for _, r := range t.within(start, end) {
		for ; at < r.start; at++ {
			switch c := t.source[at]; c {
			case '\\':
				at++
			case '[', ']':
				inClass = c == '['
			}
		}
		switch before := t.source[max(start, r.start-64):r.start]; {
		case r.start > flags, !inClass && openGroupSyntax.MatchString(before):
			return r.refuse("stands in a regular expression's own syntax. Write that out, or use new RegExp")
		case inClass:
			t.escape(r.start, r.end, func(text string) (string, string) { return escapeRegExp(text), "" })
		case openQuantifier.MatchString(before):
			t.escape(r.start, r.end, only(position, "is a count in a regular expression, so its value must be a whole number"))
		default:
			// The group keeps an empty value from making // of it.
			t.escape(r.start, r.end, func(text string) (string, string) { return "(?:" + escapeRegExp(text) + ")", "" })
		}
	}
	return nil
}

// scriptLiteral writes a value with its type. A list, an object or a negative number starts with a
// name, as the placeholder did: a bracket or a sign would join the line before, and a brace open a block.
func scriptLiteral(r reference, values Values, beforeDot bool) (string, error) {
	raw := values.json(r)
	switch raw[0] {
	case '"':
		return scriptString(values.text(r)), nil
	case '[', '{':
		return "JSON.parse(" + scriptString(string(raw)) + ")", nil
	case 't', 'f', 'n':
		return string(raw), nil
	}
	switch {
	case losesDigits(raw):
		return "", r.refuse("is a number with more digits than JavaScript keeps. Put the reference in quotes")
	case raw[0] == '-':
		return "Number(" + string(raw) + ")", nil
	case beforeDot:
		return string(raw) + " ", nil
	}
	return string(raw), nil
}

func losesDigits(number json.RawMessage) bool {
	whole := strings.TrimPrefix(string(number), "-")
	float, _ := strconv.ParseFloat(whole, 64)
	return position.MatchString(whole) && strconv.FormatFloat(float, 'f', -1, 64) != whole
}

func scriptString(text string) string { return `"` + escapeScript(text) + `"` }

// escapeScript writes nothing that could end a string of any kind.
func escapeScript(text string) string {
	return escapeRunes(text, func(c rune) bool { return strings.ContainsRune("\\'\"`$", c) })
}

func escapeRegExp(text string) string {
	return escapeRunes(text, func(c rune) bool { return c <= unicode.MaxASCII && !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// escapeRunes escapes the special ones, line breaks and control characters.
func escapeRunes(text string, special func(rune) bool) string {
	var out strings.Builder
	for _, c := range text {
		switch {
		case c == '\u2028' || c == '\u2029':
			fmt.Fprintf(&out, `\u%04x`, c)
		case special(c) || unicode.IsControl(c):
			fmt.Fprintf(&out, `\x%02x`, c)
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}
