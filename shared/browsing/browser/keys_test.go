package browser

import (
	"slices"
	"strings"
	"testing"
)

func TestParseChord(t *testing.T) {
	const control = '\uE009'
	for text, want := range map[string]Chord{
		"a": {'a'}, "A": {'A'}, "+": {'+'}, " ": {' '}, "-": {'-'}, "é": {'é'}, "\n": {keyEnter}, " a ": {'a'}, " + ": {'+'},
		"Enter": {keyEnter}, "RETURN": {keyEnter}, "BACK_SPACE": {keyBackspace}, "page-down": {'\uE00F'}, "Arrow Left": {'\uE012'},
		"End": {keyEnd}, "Delete": {'\uE017'}, "Numpad9": {'\uE023'}, "Divide": {'\uE029'}, "F12": {'\uE03C'}, "Cmd": {'\uE03D'},
		"Control+a": {control, 'a'}, "ctrl + A": {control, 'a'}, "Control+Shift+A": {control, keyShift, 'A'},
		"Control++": {control, '+'}, "Control + +": {control, '+'}, "Control+-": {control, '-'},
	} {
		if got, err := ParseChord(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("ParseChord(%q) = %U, %v; want %U", text, got, err, want)
		}
	}
	for _, text := range []string{"", "  ", "hello", "F13", "Control+", "+a", "++", "a++b", "\x00", "🎉", "a+b+c+d+e+f+g"} {
		if got, err := ParseChord(text); err == nil {
			t.Errorf("ParseChord(%q) = %U, want an error", text, got)
		}
	}
}

func TestByKeys(t *testing.T) {
	for text, want := range map[string]bool{
		"": true, "Hello, wörld 日本": true, strings.Repeat("é", maxTyped): true, strings.Repeat("a", maxTyped+1): false,
		"a\tb": false, "a\nb": false, "a\rb": false, "\b": false, "\x7f": false, "\uE006": false, "🎉": false,
	} {
		if got := byKeys(text); got != want {
			t.Errorf("byKeys(%.20q) = %v", text, got)
		}
	}
}
