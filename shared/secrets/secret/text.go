package secret

import (
	"errors"
	"strings"
	"unicode/utf8"

	"selenium-flow/shared/text/charset"
)

// Text reads a file as editors save it: UTF-8, or UTF-16 with a byte order mark,
// with any line ending. The white space around it is dropped.
func Text(data []byte) (string, error) {
	data, err := charset.Decode(data)
	text := string(data)
	if err != nil || strings.ContainsRune(text, utf8.RuneError) {
		return "", errors.New("it is not text; save it as UTF-8")
	}
	return strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)), nil
}

// List reads items that stand on lines of their own, or have commas or spaces
// between them. A line that starts with # is a comment.
func List(text string) (items []string) {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			for _, item := range strings.Fields(line) {
				items = append(items, splitAtCommas(item)...)
			}
		}
	}
	return items
}

// splitAtCommas leaves an item with credentials whole, so that they can be left out.
func splitAtCommas(item string) []string {
	if strings.Contains(item, "@") {
		return []string{item}
	}
	return strings.FieldsFunc(item, func(r rune) bool { return r == ',' })
}
