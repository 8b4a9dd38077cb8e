// Package yamltree reads a YAML or JSON file into a tree that knows where each value was
// written. Aliases and merge keys are expanded, within limits, and scalars stay as written:
// what 007 or NO means is for the caller to say, and so are the words of a refusal.
package yamltree

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"selenium-flow/shared/text/charset"
)

// Position is a place in a file, from 1. It is zero for a value that came from no file.
type Position struct {
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
}

// Start is the first position of a file.
var Start = Position{1, 1}

// After is the position that follows the text.
func (p Position) After(text []byte) Position {
	if end := bytes.LastIndexByte(text, '\n'); end >= 0 {
		p, text = Position{p.Line + bytes.Count(text, []byte("\n")), 1}, text[end+1:]
	}
	p.Column += utf8.RuneCount(text)
	return p
}

// Kind is what a node holds.
type Kind int

// The kinds of node.
const (
	Scalar Kind = iota
	List
	Mapping
)

// Style is how a scalar was written.
type Style int

// The styles of scalar.
const (
	Quoted  Style = iota // or as a block
	Plain                // YAML with no quotes
	Tagged               // after a tag such as !!int
	Literal              // a number, boolean or null of a JSON file
)

// Node is one value.
type Node struct {
	Position
	Kind  Kind
	Style Style
	// Tag is the type that YAML gives the value, such as !!int.
	Tag  string
	Text string
	// Comment is what follows the value on its line.
	Comment  string
	Anchored bool
	// LostStart marks a plain scalar after a lone ! or an anchor that nothing uses, which were likely meant as text.
	LostStart bool
	// NoColon marks the null of a key in { } that has no colon, which is likely the rest of a value that a comma cut.
	NoColon bool
	Items   []*Node
	Pairs   []Pair
}

// Pair is a mapping's member, at the position of its key.
type Pair struct {
	Position
	Key   string
	Value *Node
}

// IsNull reports whether the value is null, ~ or nothing.
func (n *Node) IsNull() bool { return n.Tag == "!!null" }

// Typed is a scalar as the Go value of its Tag.
func (n *Node) Typed() (value any, err error) {
	err = (&yaml.Node{Kind: yaml.ScalarNode, Tag: n.Tag, Value: n.Text}).Decode(&value)
	return value, err
}

// MaxDepth is how deep values may nest.
const MaxDepth = 32

// Limits bound a document, counting what its aliases repeat.
type Limits struct{ Nodes, TextBytes int }

// Read gives the one document of a UTF-8 file, or nil if it has none.
func Read(source []byte, limits Limits) (*Node, *Error) {
	// JSON is not quite YAML: it has surrogate pairs, \/, and numbers such as 1e3.
	if !json.Valid(source) {
		return readYAML(source, limits)
	}
	if at := charset.HalfPair(source); at != nil {
		return nil, &Error{Position: Position(*at), Reason: HalfPair}
	}
	return ReadJSON(source, Start, limits)
}

// spend takes one node from what is left of the limits.
func (l *Limits) spend(at Position, text string, depth int) *Error {
	l.Nodes--
	l.TextBytes -= len(text)
	switch {
	case depth > MaxDepth:
		return &Error{Position: at, Reason: TooDeep}
	case l.Nodes < 0 || l.TextBytes < 0:
		return &Error{Position: at, Reason: TooLarge}
	}
	return nil
}

// keys are those that a mapping has so far.
type keys map[string]Position

func (k keys) add(key string, at Position) *Error {
	if first, taken := k[key]; taken {
		return &Error{Position: at, Reason: RepeatedKey, Detail: key, FirstLine: first.Line}
	}
	k[key] = at
	return nil
}
