package scrub

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
)

// form is a way to write a value. Escaped forms are not listed: the text that is
// searched has its escapes undone instead, since every encoder picks its own.
type form struct {
	text string
	// least is how much of it a value's first four bytes make.
	least int
	// backward is set if it grows at its start as the value is typed.
	backward bool
	// ending is set if it starts with the value's end, which shows alone only when it is cut.
	ending bool
}

func forms(value string) (all []form) {
	add := func(f form) {
		if f.text != "" && !slices.ContainsFunc(all, func(known form) bool { return known.text == f.text && known.backward == f.backward }) {
			all = append(all, f)
		}
	}
	// What looks like an escape in the value is undone along with the text's own.
	for plain, layers := value, 0; layers <= maxLayers; layers++ {
		if layers == 0 || len(plain) >= window {
			add(form{text: plain, least: window})
		}
		plain = unescape(plain).text
	}
	if len(value) < 2 {
		return all
	}
	add(form{text: hex.EncodeToString([]byte(value)), least: 2 * window})
	add(form{text: base64.StdEncoding.EncodeToString([]byte(value)), least: 5})
	if len(value) < window {
		return all
	}
	// A page lays out white space as it likes, and a one-line field drops line breaks.
	for _, spaced := range []string{strings.Join(strings.Fields(value), " "), strings.ReplaceAll(value, "\n", "\r\n"), strings.ReplaceAll(value, "\n", "")} {
		if len(spaced) >= window {
			add(form{text: spaced, least: window})
		}
	}
	reversed := []rune(value)
	slices.Reverse(reversed)
	add(form{text: string(reversed), least: window, backward: true})
	add(form{text: string(reversed), least: window, ending: true})
	for _, bytes := range [][]byte{[]byte(value), latin1(value)} {
		for before := range 3 {
			for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
				add(form{text: within(encoding, before, bytes), least: 5})
			}
		}
	}
	return all
}

// within is the part of a longer base64 text that depends on the value alone,
// when that many bytes of a group of three come before it.
func within(encoding *base64.Encoding, before int, value []byte) string {
	if value == nil {
		return ""
	}
	text := encoding.EncodeToString(append(make([]byte, before), value...))
	if text = text[(8*before+5)/6 : 8*(before+len(value))/6]; len(text) >= 5 {
		return text
	}
	return ""
}

// latin1 is the bytes that a page's btoa encodes, or nil if it would refuse.
func latin1(value string) (bytes []byte) {
	for _, r := range value {
		if r > 0xFF {
			return nil
		}
		bytes = append(bytes, byte(r))
	}
	return bytes
}
