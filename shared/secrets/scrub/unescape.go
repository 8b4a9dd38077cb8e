package scrub

import (
	"html"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// layer is a text with one round of its percent, backslash and HTML escapes undone.
type layer struct {
	text    string
	escapes []escape
}

// escape says where an escape was in the source, and where its meaning now is.
type escape struct{ from, to, start, end int32 }

func unescape(source string) layer {
	var l layer
	var out strings.Builder
	copied := 0
	for i := 0; i < len(source); i++ {
		var meaning string
		var length int
		switch source[i] {
		case '%':
			meaning, length = percent(source[i:])
		case '\\':
			meaning, length = backslash(source[i:])
		case '&':
			meaning, length = entity(source[i:])
		}
		if length == 0 {
			continue
		}
		if copied == 0 {
			out.Grow(len(source))
		}
		out.WriteString(source[copied:i])
		start := out.Len()
		out.WriteString(meaning)
		copied = i + length
		l.escapes = append(l.escapes, escape{int32(i), int32(copied), int32(start), int32(out.Len())})
		i = copied - 1
	}
	if l.text = source; copied > 0 {
		out.WriteString(source[copied:])
		l.text = out.String()
	}
	return l
}

// source gives the stretch of the source that a stretch of the layer came from.
func (l layer) source(start, end int) (from, to int) {
	from, _ = l.sourceOfByte(start)
	_, to = l.sourceOfByte(end - 1)
	return from, to
}

func (l layer) sourceOfByte(at int) (from, to int) {
	i := sort.Search(len(l.escapes), func(i int) bool { return int(l.escapes[i].start) > at })
	if i > 0 {
		e := l.escapes[i-1]
		if at < int(e.end) {
			return int(e.from), int(e.to)
		}
		at += int(e.to - e.end)
	}
	return at, at + 1
}

// hexAt reads that many hex digits, or returns -1.
func hexAt(text string, at, digits int) (n rune) {
	if at+digits > len(text) {
		return -1
	}
	for i := range digits {
		digit := strings.IndexByte("0123456789abcdef", folded[text[at+i]])
		if digit < 0 {
			return -1
		}
		n = n<<4 | rune(digit)
	}
	return n
}

func percent(text string) (meaning string, length int) {
	if n := hexAt(text, 1, 2); n >= 0 {
		return string([]byte{byte(n)}), 3
	}
	return "", 0
}

// backslash reads the escapes of JSON and JavaScript, and the escaped punctuation
// of CSS selectors and regular expressions.
func backslash(text string) (meaning string, length int) {
	if len(text) < 2 {
		return "", 0
	}
	switch c := text[1]; {
	case c == 'u' && hexAt(text, 2, 4) >= 0:
		first := hexAt(text, 2, 4)
		if pair := utf16.DecodeRune(first, hexAt(text, 8, 4)); pair != utf8.RuneError && text[6:8] == `\u` {
			return string(pair), 12
		}
		return string(first), 6
	case c == 'x' && hexAt(text, 2, 2) >= 0:
		return string(hexAt(text, 2, 2)), 4
	case strings.IndexByte("nrtbf", c) >= 0:
		meaning, _ = strconv.Unquote(`"` + text[:2] + `"`)
		return meaning, 2
	case strings.IndexByte(" !\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~", c) >= 0:
		return text[1:2], 2
	}
	return "", 0
}

// maxEntity is the length of HTML's longest character reference.
const maxEntity = 33

func entity(text string) (meaning string, length int) {
	end := strings.IndexAny(text[1:min(maxEntity, len(text))], ";& ") + 1
	if text[end] != ';' {
		return "", 0
	}
	// A name that only starts with a reference comes back with the rest of it.
	reference := text[:end+1]
	if meaning = html.UnescapeString(reference); len(meaning) > 1 && strings.HasSuffix(meaning, ";") {
		return "", 0
	}
	return meaning, len(reference)
}
