// Package pasted finds what a YAML or JSON file took along from a chat, a web page or an
// editor. It names the cause of a syntax error where a parser's own words would not.
package pasted

import (
	"bytes"
	"regexp"
)

var (
	fence        = regexp.MustCompile("^```")
	slashComment = regexp.MustCompile(`^\s*/[/*]|",\s*//[^"]*$`)
	noBreakSpace = regexp.MustCompile(`^[\s-]*("?[\w.]+"?:)?\x{a0}`)
)

// Find is for a text that did not parse. It gives the line, from 1, and a clause with the
// cause and the remedy, or 0 if it finds nothing.
func Find(text []byte) (line int, problem string) {
	// In YAML, such a comment is more likely part of a script.
	isJSON := bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) || bytes.HasPrefix(text, []byte("/"))
	for content := range bytes.Lines(text) {
		switch line++; {
		case fence.Match(content):
			return line, "this is a Markdown code fence; remove the lines that start with ```"
		case isJSON && slashComment.Match(content):
			return line, "JSON has no comments; remove this one"
		case noBreakSpace.Match(content):
			return line, "this has a no-break space, as text from a web page does; replace it with a plain one"
		}
	}
	return 0, ""
}
