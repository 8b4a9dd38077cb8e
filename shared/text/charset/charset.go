// Package charset turns the bytes of a text file or a request's body into UTF-8. Text is
// UTF-8, or UTF-16 that starts with a byte order mark. Nothing is guessed or replaced.
package charset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Error is the place where bytes stop being text. Both count from 1, in characters.
type Error struct{ Line, Column int }

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d is not UTF-8 text, nor UTF-16 with a byte order mark", e.Line, e.Column)
}

func errorAfter(text []byte) *Error {
	lastLine := text[bytes.LastIndexByte(text, '\n')+1:]
	return &Error{1 + bytes.Count(text, []byte("\n")), 1 + utf8.RuneCount(lastLine)}
}

// Decode gives data as UTF-8 without a mark. With an *Error it gives the text before that place.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(newDecoder(), data)
	if err == nil && utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 {
		return text, nil
	}
	// No text holds a NUL, but UTF-16 without a mark, and UTF-32, are full of them.
	good := 0
	for r, size := utf8.DecodeRune(text); r != 0 && (r != utf8.RuneError || size > 1); r, size = utf8.DecodeRune(text[good:]) {
		good += size
	}
	return text[:good], errorAfter(text[:good])
}

// ForStorage is Decode for a file that is given back later: UTF-8 stays byte for byte, mark and all.
func ForStorage(data []byte) ([]byte, error) {
	text, err := Decode(data)
	if err == nil && utf8.Valid(data) {
		return data, nil
	}
	return text, err
}

// NewReader decodes a stream, and fails at broken UTF-16. UTF-8 passes unchecked, so that
// one bad message can be refused without ending the stream.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, newDecoder()) }

// decoder fails where the library's would write U+FFFD.
type decoder struct{ transform.Transformer }

func newDecoder() decoder { return decoder{unicode.BOMOverride(transform.Nop)} }

func (d decoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = d.Transformer.Transform(dst, src, atEOF)
	if copied := bytes.HasSuffix(src[:nSrc], dst[:nDst]); !copied {
		if at := bytes.Index(dst[:nDst], []byte(string(utf8.RuneError))); at >= 0 {
			return at, nSrc, errors.New("the UTF-16 text is broken")
		}
	}
	return nDst, nSrc, err
}

// HalfPair finds, in valid JSON, an escape that is half of a surrogate pair, as a string cut
// inside an emoji has. encoding/json would read it as U+FFFD. It is nil if there is none.
func HalfPair(json []byte) *Error {
	unit := func(at int) rune {
		if at+6 > len(json) || json[at] != '\\' || json[at+1] != 'u' {
			return 0
		}
		n, _ := strconv.ParseUint(string(json[at+2:at+6]), 16, 16)
		return rune(n)
	}
	for at := 0; at < len(json); at += 2 {
		next := bytes.IndexByte(json[at:], '\\')
		if next < 0 {
			break
		}
		if at += next; utf16.IsSurrogate(unit(at)) {
			if utf16.DecodeRune(unit(at), unit(at+6)) == utf8.RuneError {
				return errorAfter(json[:at])
			}
			at += 6
		}
	}
	return nil
}
