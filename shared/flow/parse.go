package flow

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"selenium-flow/shared/charset"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/pasted"
)

// The limits on a document. The last three count what its aliases repeat.
const (
	MaxBytes  = 1 << 20
	MaxSteps  = 1000
	maxText   = 2 << 20
	maxValues = 100_000
	maxDepth  = 32
)

// Parse reads a flow's file. It fails only on one that is not a YAML mapping within
// the limits; Check and Runnable say what is wrong with any other.
func Parse(source []byte) (*Document, error) {
	source, err := charset.Decode(source)
	if len(source) > MaxBytes {
		at := advance(Position{1, 1}, source[:MaxBytes])
		problem := Problem{Position: at, Text: "the file passes the cap of 1 MiB here. Split the flow, or give upload_file a file in place of its content."}
		return nil, fault.New(fault.TooLarge, "The flow is too large: %s", problem).Because(Problems{problem})
	}
	if err != nil {
		return nil, refuse(advance(Position{1, 1}, source), "this is not UTF-8 text, nor UTF-16 with a byte order mark. Save the file as UTF-8.")
	}
	read := readYAML
	// JSON is not quite YAML: it has surrogate pairs, and numbers such as 1e3.
	if json.Valid(source) {
		if at := charset.HalfPair(source); at != nil {
			return nil, refuse(Position{at.Line, at.Column}, "this escape is half of a character. Write both halves, or the character itself.")
		}
		read = func(source []byte) (*value, error) { return readJSON(source, Position{1, 1}) }
	}
	root, err := read(source)
	if err != nil {
		return nil, err
	}
	if !root.is(mapping) {
		return nil, refuse(Position{1, 1}, "a flow is a mapping that has steps, such as steps: [{tool: navigate, args: {url: ...}}].")
	}
	return newDocument(root), nil
}

// advance is the position after the text.
func advance(at Position, passed []byte) Position {
	if end := bytes.LastIndexByte(passed, '\n'); end >= 0 {
		at, passed = Position{at.Line + bytes.Count(passed, []byte("\n")), 1}, passed[end+1:]
	}
	at.Column += utf8.RuneCount(passed)
	return at
}

// budget holds a document to the limits as it is read.
type budget struct{ values, text int }

func (b *budget) spend(at Position, text string, depth int) error {
	b.values++
	b.text += len(text)
	switch {
	case depth > maxDepth:
		return refuse(at, "values nest more than %d deep. Flatten them.", maxDepth)
	case b.values > maxValues || b.text > maxText:
		return refuse(at, "the flow passes %d keys and values, or 2 MiB of text, counting what its aliases repeat. Shorten it.", maxValues)
	}
	return nil
}

// keys refuses a key that a mapping has already.
type keys map[string]Position

func (k keys) claim(name string, at Position) error {
	first, taken := k[name]
	switch {
	case !taken:
		k[name] = at
		return nil
	case first.Line == 0:
		return refuse(at, "the key %s is set twice. Keep one of them.", quote(name))
	}
	return refuse(at, "this key is already set on line %d. Keep one of them.", first.Line)
}

func readYAML(source []byte) (root *value, err error) {
	loader, err := yaml.NewLoader(bytes.NewReader(source))
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err != nil || len(document.Content) == 0 {
			continue
		}
		next, err := new(budget).node(document.Content[0], nil, 0)
		switch {
		case err != nil:
			return nil, err
		case next.given() && root != nil:
			return nil, refuse(next.Position, "a second YAML document starts here. A file holds one flow, so remove the --- above.")
		case next.given():
			root = next
		}
	}
	if errors.Is(err, io.EOF) {
		return root, nil
	}
	return nil, syntaxError(source, err)
}

// syntaxError uses none of the parser's words, some of which quote the file.
func syntaxError(source []byte, err error) error {
	if line, problem := pasted.Find(source); line > 0 {
		return refuse(Position{line, 1}, "%s.", problem)
	}
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		failure = &yaml.LoadError{}
	}
	at := Position{max(failure.Mark.Line, 1), max(failure.Mark.Column, 1)}
	if failure.Stage == yaml.ReaderStage {
		at = advance(Position{1, 1}, source[:min(max(failure.Mark.Index, 0), len(source))])
		return refuse(at, "the file holds a control character. Remove it, and save the file as plain UTF-8 text.")
	}
	var line []byte
	n := 0
	for line = range bytes.Lines(source) {
		if n++; n == at.Line {
			break
		}
	}
	indent := line[:len(line)-len(bytes.TrimLeft(line, " \t-"))]
	switch says := func(words string) bool { return strings.Contains(failure.Message, words) }; {
	case bytes.ContainsRune(indent, '\t'):
		return refuse(Position{at.Line, bytes.IndexByte(indent, '\t') + 1}, "YAML does not indent with tabs. Use spaces.")
	case says("max depth"):
		return refuse(at, "values nest more than %d deep. Flatten them.", maxDepth)
	case says("unknown anchor"):
		return refuse(at, "a value starts with * but names no anchor. Put it in quotes.")
	case says("escape"):
		return refuse(at, "YAML knows no such escape in double quotes. Double the backslash, or use single quotes.")
	case failure.ContextMark.Line > 0 && (says("end of stream") || says("document indicator")):
		return refuse(Position{failure.ContextMark.Line, failure.ContextMark.Column}, "this quote is never closed.")
	case failure.ContextMark.Line > 0 && says("expected ':'"):
		at = Position{failure.ContextMark.Line, failure.ContextMark.Column}
	}
	return refuse(at, `this is not valid YAML. Line the keys up with plain spaces, put a space after each colon, and quote a value that holds ": ", starts with punctuation, or has a ${reference} inside { }.`)
}

// node expands aliases and merge keys. alias is the outermost one on the way here,
// which takes the blame for a limit.
func (b *budget) node(n, alias *yaml.Node, depth int) (*value, error) {
	if n.Kind == yaml.AliasNode {
		if alias == nil {
			alias = n
		}
		n = n.Alias
	}
	v := &value{Position: Position{n.Line, n.Column}, comment: n.LineComment}
	blame := v.Position
	if alias != nil {
		blame = Position{alias.Line, alias.Column}
	}
	if err := b.spend(blame, n.Value, depth); err != nil {
		return nil, err
	}
	switch n.Kind {
	case yaml.MappingNode:
		v.kind = mapping
		return v, b.members(v, n, alias, depth)
	case yaml.SequenceNode:
		v.kind = list
		for _, child := range n.Content {
			item, err := b.node(child, alias, depth+1)
			if err != nil {
				return nil, err
			}
			v.items = append(v.items, item)
		}
		return v, nil
	}
	return v, v.setScalar(n)
}

func (b *budget) members(v *value, n, alias *yaml.Node, depth int) error {
	own := keys{}
	var merged []member
	for i := 0; i+1 < len(n.Content); i += 2 {
		label, at := n.Content[i], Position{n.Content[i].Line, n.Content[i].Column}
		if label.Kind == yaml.AliasNode {
			label = label.Alias
		}
		if label.Kind != yaml.ScalarNode {
			return refuse(at, "a key must be plain text. Quote a value that starts with { or [.")
		}
		child, err := b.node(n.Content[i+1], alias, depth+1)
		if err := errors.Join(err, b.spend(at, label.Value, depth)); err != nil {
			return fault.From(err)
		}
		if label.Value != "<<" || label.Style != 0 {
			if child.kind == null && child.comment == "" {
				child.comment = label.LineComment
			}
			v.members = append(v.members, member{at, label.Value, child})
			if err := own.claim(label.Value, at); err != nil {
				return err
			}
			continue
		}
		sources := []*value{child}
		if child.kind == list {
			sources = child.items
		}
		for _, source := range sources {
			if source.kind != mapping {
				return refuse(at, "<< takes a mapping, or a list of them.")
			}
			merged = append(merged, source.members...)
		}
	}
	for _, m := range merged {
		if _, taken := own[m.name]; !taken {
			own[m.name], v.members = m.Position, append(v.members, m)
		}
	}
	return nil
}
