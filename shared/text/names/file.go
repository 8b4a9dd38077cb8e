package names

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"selenium-flow/shared/fault"
)

// maxFile is in characters.
const maxFile = 255

func unfitForFile(r rune) bool {
	return r == '/' || r == '\\' || r == utf8.RuneError || unicode.IsControl(r)
}

// File says which rule a file's name breaks, if any. Such a name is never trimmed.
func File(name string) error {
	if name == "" || utf8.RuneCountInString(name) > maxFile || name[0] == '.' || strings.ContainsFunc(name, unfitForFile) {
		return fault.New(fault.Invalid,
			"A file's name is a name and not a path: 1 to 255 characters, with no slash, backslash, control character or leading dot. Choose one that fits.")
	}
	return nil
}

// FitFile makes a file's name of one that a page chose.
func FitFile(name string) string {
	name = strings.Map(func(r rune) rune {
		if unfitForFile(r) {
			return '_'
		}
		return r
	}, name)
	return withSuffix(cmp.Or(strings.TrimLeft(name, "."), "file"), "")
}

// Numbered is the nth other name for a file whose own is taken, as in "report (2).csv".
func Numbered(name string, n int) string { return withSuffix(name, fmt.Sprintf(" (%d)", n)) }

// withSuffix puts a suffix before the extension, and shortens the stem to make room.
func withSuffix(name, suffix string) string {
	extension := path.Ext(name)
	if len(extension) > 32 {
		extension = ""
	}
	stem := []rune(strings.TrimSuffix(name, extension))
	end := suffix + extension
	return string(stem[:min(len(stem), maxFile-utf8.RuneCountInString(end))]) + end
}
