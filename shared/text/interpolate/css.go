package interpolate

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// cssContext is what the tokens so far say of the next one.
type cssContext struct {
	// previous is the token just before, and significant the last that is no space or comment.
	previous, significant string
	inAttribute           bool
	// inNth is set in the An+B of :nth-child() and its like.
	inNth bool
}

func parseCSS(t *Template) error {
	lexer := css.NewLexer(parse.NewInputString(t.source))
	var at cssContext
	for start := 0; ; {
		kind, data := lexer.Next()
		if kind == css.ErrorToken {
			return nil
		}
		token, end := string(data), start+len(data)
		if len(t.within(start, end)) > 0 {
			if err := t.placeInCSS(kind, start, end, at); err != nil {
				return err
			}
		}
		switch {
		case kind == css.LeftBracketToken, kind == css.RightBracketToken:
			at.inAttribute = kind == css.LeftBracketToken
		case kind == css.FunctionToken:
			at.inNth = strings.HasPrefix(strings.ToLower(token), "nth-")
		case kind == css.RightParenthesisToken, strings.EqualFold(token, "of"):
			at.inNth = false
		}
		if at.previous, start = token, end; kind != css.WhitespaceToken && kind != css.CommentToken {
			at.significant = token
		}
	}
}

// openCSSEscape is an escape that the next character could be a part of.
var openCSSEscape = regexp.MustCompile(`(^|[^\\])(\\\\)*\\[0-9a-fA-F]{0,6}$`)

// placeInCSS covers a token that holds references.
func (t *Template) placeInCSS(kind css.TokenType, start, end int, at cssContext) error {
	references := t.within(start, end)
	if kind == css.CommentToken {
		t.escape(start, end, blank)
		return nil
	}
	if err := t.refuseAfter(openCSSEscape, start, references); err != nil {
		return err
	}
	word := kind == css.IdentToken || kind == css.DimensionToken || kind == css.CustomPropertyNameToken
	switch {
	case kind == css.StringToken:
		t.escape(start, end, escapeCSS)
	case kind == css.HashToken:
		t.cssName(start+1, end)
	case !word:
		return references[0].refuse("stands where a selector can take no value. Put it in a string, an id, a class or an attribute's value")
	case at.significant == ":":
		return references[0].refuse("would choose a pseudo-class. Write that out")
	case at.inNth:
		t.escape(start, end, only(nthArgument, "is a position, so its value must be a whole number, odd, even or such as 2n+1"))
	case at.inAttribute && strings.HasSuffix(at.significant, "="):
		t.replace(start, end, func(values Values) (string, error) {
			text, err := t.render(start, end, values, escapeCSS)
			return `"` + text + `"`, err
		})
	case at.inAttribute, at.previous == ".":
		t.cssName(start, end)
	default:
		t.escape(start, end, only(tagName, "stands for an element's name, so its value must be one, such as li. Only a reference that is the whole selector can be a selector"))
	}
	return nil
}

var (
	nthArgument = regexp.MustCompile(`(?i)^([-+]?\d+|[-+]?\d*n( *[-+] *\d+)?|odd|even)$`)
	tagName     = regexp.MustCompile(`^[\pL\pN_-]+$`)
	// badNameStart is what an identifier can start with only if it is escaped.
	badNameStart = regexp.MustCompile(`^(\d|-\d|-$)`)
)

// cssName covers an id, a class or an attribute's name.
func (t *Template) cssName(start, end int) {
	t.replace(start, end, func(values Values) (string, error) {
		name, err := t.render(start, end, values, escapeCSS)
		switch {
		case err != nil:
			return "", err
		case name == "":
			return "", t.within(start, end)[0].refuse("is an id, a class or an attribute's name, so its value cannot be empty")
		case badNameStart.MatchString(name):
			return fmt.Sprintf(`\%x %s`, name[0], name[1:]), nil
		}
		return name, nil
	})
}

// escapeCSS suits both a string and an identifier. It writes no quote and no >, so
// that nothing which looks for >>> outside strings can be misled.
func escapeCSS(text string) (string, string) {
	var out strings.Builder
	for _, c := range text {
		switch {
		case c == 0:
			return "", "stands in CSS, so its value cannot hold the character U+0000"
		case c == '-' || c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c):
			out.WriteRune(c)
		case strings.ContainsRune("!#$%&()*+,./:;<=?@[]^`{|}~", c):
			out.WriteString(`\` + string(c))
		default:
			fmt.Fprintf(&out, `\%x `, c)
		}
	}
	return out.String(), ""
}
