package fault

import (
	"fmt"
	"reflect"
	"strings"
)

// Own is text that the scrub leaves alone: the server's own words, or a name that no
// page chose. A constant is one as it stands, and a page's text does not compile as one.
type Own string

// Phrase is text that knows which of its parts may quote a page.
type Phrase struct{ parts []part }

type part struct {
	text string
	own  bool
}

// Phrasef formats as fmt.Sprintf does. The format's words, numbers and arguments of
// type Own are the server's own. A Phrase or an *Error keeps its parts, and any other
// argument is taken to quote a page.
func Phrasef(format string, args ...any) Phrase {
	text := fmt.Sprintf(format, args...)
	var filled []Phrase
	holes := make([]any, len(args))
	for i, arg := range args {
		holes[i] = hole{arg, &filled}
	}
	var p Phrase
	for i, words := range strings.Split(fmt.Sprintf(format, holes...), holeMark) {
		if p.parts = append(p.parts, part{words, true}); i < len(filled) {
			p.parts = append(p.parts, filled[i].parts...)
		}
	}
	return p.orQuoting(text)
}

// orQuoting is the phrase if it reads as text. Otherwise all of text is taken for a page's.
func (p Phrase) orQuoting(text string) Phrase {
	if p.String() != text {
		return Phrase{[]part{{text: text}}}
	}
	return p
}

const holeMark = "\x00"

// hole prints holeMark in an argument's place, and notes what the argument would have printed.
type hole struct {
	arg    any
	filled *[]Phrase
}

func (h hole) Format(to fmt.State, verb rune) {
	text := fmt.Sprintf(fmt.FormatString(to, verb), h.arg)
	var p Phrase
	switch arg := h.arg.(type) {
	case Phrase:
		p = arg
	case *Error:
		p = arg.phrase
	case Own:
		p.parts = []part{{text, true}}
	default:
		v := reflect.ValueOf(arg)
		p.parts = []part{{text, v.CanInt() || v.CanUint() || v.CanFloat()}}
	}
	*h.filled = append(*h.filled, p.orQuoting(text))
	fmt.Fprint(to, holeMark)
}

func (p Phrase) String() string {
	var text strings.Builder
	for _, part := range p.parts {
		text.WriteString(part.text)
	}
	return text.String()
}

// Scrubbed passes each part that may quote a page through scrub.
func (p Phrase) Scrubbed(scrub func(string) string) Phrase {
	clean := Phrase{make([]part, len(p.parts))}
	for i, part := range p.parts {
		if !part.own {
			part.text = scrub(part.text)
		}
		clean.parts[i] = part
	}
	return clean
}

// Scrubbed returns a copy of e whose quotations have passed through scrub.
func (e *Error) Scrubbed(scrub func(string) string) *Error {
	clean := *e
	clean.phrase = e.phrase.orQuoting(e.Text).Scrubbed(scrub)
	clean.Text = clean.phrase.String()
	return &clean
}
