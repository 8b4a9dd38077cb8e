package yamltree

import (
	"bytes"
	"errors"
	"strings"

	"go.yaml.in/yaml/v4"

	"selenium-flow/shared/text/pasted"
)

// Reason is why a file cannot be read.
type Reason int

// The reasons.
const (
	BadYAML Reason = iota
	BadJSON
	Pasted
	ControlCharacter
	TabIndent
	UnknownAnchor
	UnknownEscape
	HalfPair
	UnclosedQuote
	SecondDocument
	KeyNotText
	RepeatedKey
	BadMerge
	TooDeep
	TooLarge
)

// Error says where a file is wrong, and why.
type Error struct {
	Position
	Reason Reason
	// Detail is the key for RepeatedKey, the cause and remedy for Pasted, and otherwise
	// the parser's words, if they quote nothing of the file.
	Detail string
	// FirstLine is where a RepeatedKey was first set.
	FirstLine int
}

func syntaxError(source []byte, err error) *Error {
	if line, problem := pasted.Find(source); line > 0 {
		return &Error{Position: Position{line, 1}, Reason: Pasted, Detail: problem}
	}
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		failure = &yaml.LoadError{}
	}
	if failure.Stage == yaml.ReaderStage {
		return &Error{Position: Start.After(source[:min(max(failure.Mark.Index, 0), len(source))]), Reason: ControlCharacter}
	}
	e := &Error{Position: Position{max(failure.Mark.Line, 1), max(failure.Mark.Column, 1)}}
	began := Position{failure.ContextMark.Line, failure.ContextMark.Column}
	says := func(words string) bool { return strings.Contains(failure.Message, words) }
	if failure.Stage == yaml.ParserStage || failure.Stage == yaml.ScannerStage && !says("in a YAML tag") {
		e.Detail = failure.Message
	}
	switch tab := bytes.IndexByte(indentOf(source, e.Line), '\t'); {
	case tab >= 0:
		e.Reason, e.Column = TabIndent, tab+1
	case says("max depth"):
		e.Reason = TooDeep
	case says("unknown anchor"):
		e.Reason = UnknownAnchor
	case says("escape"):
		e.Reason = UnknownEscape
	case began.Line > 0 && (says("end of stream") || says("document indicator")):
		e.Reason, e.Position = UnclosedQuote, began
	case began.Line > 0 && says("expected ':'"):
		e.Position = began
	}
	return e
}

func indentOf(source []byte, number int) []byte {
	var line []byte
	for line = range bytes.Lines(source) {
		if number--; number == 0 {
			break
		}
	}
	return line[:len(line)-len(bytes.TrimLeft(line, " \t-"))]
}
