package scrub

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// window is how many bytes of a pattern are looked up at each place in a text.
const window = 4

// exactBelow is the length under which the start of a value must match in case
// too. "Password1!" then leaves a field that is named "password" alone.
const exactBelow = 8

// Set is values that are ready to be searched for. It never changes once made.
type Set struct {
	// maybe has a bit for the hash of each key of patterns.
	maybe    [1 << 10]uint64
	patterns map[uint32][]pattern
	// tiny are shorter than the window.
	tiny    []pattern
	markers map[string]bool
}

// pattern is one form of a value.
type pattern struct {
	form
	marker string
	reach  Reach
	alone  bool
}

// NewSet ignores an empty value.
func NewSet(values []Value) *Set {
	s := &Set{patterns: map[uint32][]pattern{}, markers: map[string]bool{}}
	for _, value := range values {
		s.markers[value.Marker] = true
		for _, f := range forms(value.Text) {
			p := pattern{f, value.Marker, value.Reach, value.Alone}
			if commonPrefix(f.text, value.Text) >= window {
				p.least = max(p.least, value.Ordinary+1)
			}
			if len(f.text) < window {
				s.tiny = append(s.tiny, p)
				continue
			}
			anchor := f.text[:window]
			if f.backward {
				anchor = f.text[len(f.text)-window:]
			}
			var key uint32
			for i := range window {
				key = key<<8 | uint32(folded[anchor[i]])
			}
			s.patterns[key] = append(s.patterns[key], p)
			s.maybe[hash(key)>>6] |= 1 << (hash(key) & 63)
		}
	}
	return s
}

func hash(key uint32) uint32 { return key * 0x9E3779B1 >> 16 }

// folded makes alike what pages interchange: ASCII case, and a space with a plus,
// a tab or a line break.
var folded = func() (table [256]byte) {
	for c := range table {
		switch table[c] = byte(c); {
		case 'A' <= c && c <= 'Z':
			table[c] += 'a' - 'A'
		case c == '+' || c == '\t' || c == '\n':
			table[c] = ' '
		}
	}
	return table
}()

func (s *Set) find(text string, found []span) []span {
	var key uint32
	for i := range len(text) {
		key = key<<8 | uint32(folded[text[i]])
		if h := hash(key); s.maybe[h>>6]&(1<<(h&63)) == 0 || i < window-1 {
			continue
		}
		for _, p := range s.patterns[key] {
			if at, ok := p.match(text, i+1-window); ok {
				found = append(found, at)
			}
		}
	}
	for _, p := range s.tiny {
		for i := range len(text) {
			if folded[text[i]] == folded[p.text[0]] && commonPrefix(text[i:], p.text) == len(p.text) && (!p.alone || standsAlone(text, i, i+len(p.text))) {
				found = append(found, span{i, i + len(p.text), p.marker})
			}
		}
	}
	return found
}

func standsAlone(text string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return !unicode.In(before, unicode.Letter, unicode.Digit) && !unicode.In(after, unicode.Letter, unicode.Digit)
}

// commonPrefix counts the bytes with which both texts start.
func commonPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && folded[a[n]] == folded[b[n]] {
		n++
	}
	return n
}

// match is asked about a place where the pattern's window is.
func (p pattern) match(text string, at int) (span, bool) {
	if p.backward {
		end, n := at+window, window
		for n < end && n < len(p.text) && folded[text[end-n-1]] == folded[p.text[len(p.text)-n-1]] {
			n++
		}
		for n < len(p.text) && n > 0 && !utf8.RuneStart(p.text[len(p.text)-n]) {
			n--
		}
		return span{end - n, end, p.marker},
			n == len(p.text) || p.reach == Growing && p.revealsEnough(text[end-n:end], p.text[len(p.text)-n:])
	}
	n := commonPrefix(text[at:], p.text)
	for n < len(p.text) && n > 0 && !utf8.RuneStart(p.text[n]) {
		n--
	}
	begun := p.reach == Growing && !p.ending || p.reach >= Cut && strings.HasPrefix(text[at+n:], "…")
	return span{at, at + n, p.marker}, n == len(p.text) || begun && p.revealsEnough(text[at:at+n], p.text[:n])
}

// revealsEnough reports whether a part of the pattern, seen in a text, is enough to hide.
func (p pattern) revealsEnough(seen, part string) bool {
	if len(part) < p.least {
		return false
	}
	for i := 0; len(part) < exactBelow && i < len(part); i++ {
		if seen[i] != part[i] && folded[part[i]] != ' ' {
			return false
		}
	}
	return true
}
