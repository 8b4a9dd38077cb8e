package flow

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// FromJSON reads a flow that came as a JSON object. Its problems have no position.
func FromJSON(object json.RawMessage) (*Document, error) {
	root, err := readJSON(object, Position{})
	if err != nil {
		return nil, err
	}
	return newDocument(root), nil
}

type jsonReader struct {
	budget
	source []byte
	tokens *json.Decoder
	// at is the position of the byte at offset, or zero if none is kept.
	at     Position
	offset int
}

func readJSON(source []byte, start Position) (*value, error) {
	r := &jsonReader{source: source, tokens: json.NewDecoder(bytes.NewReader(source)), at: start}
	r.tokens.UseNumber()
	return r.value(0)
}

func (r *jsonReader) value(depth int) (*value, error) {
	if r.at.Line > 0 {
		next := len(r.source) - len(bytes.TrimLeft(r.source[r.tokens.InputOffset():], " \t\r\n,:"))
		r.at, r.offset = advance(r.at, r.source[r.offset:next]), next
	}
	v := &value{Position: r.at}
	token, err := r.tokens.Token()
	if err != nil {
		return nil, refuse(v.Position, "this is not valid JSON.")
	}
	switch token := token.(type) {
	case string:
		v.kind, v.scalar = text, token
	case json.Number:
		v.kind, v.scalar = number, token.String()
	case bool:
		v.kind, v.scalar = boolean, strconv.FormatBool(token)
	case json.Delim:
		if v.kind = list; token == '{' {
			v.kind = mapping
		}
	}
	if err := r.spend(v.Position, v.scalar, depth); err != nil || v.kind < list {
		return v, err
	}
	for taken := (keys{}); r.tokens.More(); {
		item, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		if v.kind == list {
			v.items = append(v.items, item)
			continue
		}
		if err := taken.claim(item.scalar, item.Position); err != nil {
			return nil, err
		}
		content, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		v.members = append(v.members, member{item.Position, item.scalar, content})
	}
	if _, err := r.tokens.Token(); err != nil {
		return nil, refuse(v.Position, "this is not valid JSON.")
	}
	return v, nil
}

// YAML writes the document as a file that reads back the same.
func (d *Document) YAML() ([]byte, error) {
	source, err := yaml.Dump(d.root.node(), yaml.WithLineWidth(-1), yaml.WithCompactSeqIndent(false))
	if err != nil {
		return nil, fmt.Errorf("write a flow as YAML: %w", err)
	}
	return source, nil
}

var (
	// bareText and blockText match what no reader of YAML takes for anything else.
	bareText  = regexp.MustCompile(`^[\pL/$][\pL\pN\pP\pS ]*$`)
	blockText = regexp.MustCompile(`^[\pL\pN\pP\pS][\pL\pN\pP\pS \n]*$`)
)

func (v *value) node() *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: v.scalar}
	if v.kind != text && v.written != "" {
		n.Value = v.written
		return n
	}
	switch v.kind {
	case null:
		n.Value = "null"
	case number:
		// The tag keeps it a number, with these digits, wherever text would do too.
		if !v.exact() {
			n.Tag, n.Style = "!!float", yaml.TaggedStyle
		}
	case text:
		n.Tag = "!!str"
		if strings.Contains(v.scalar, "\n") && blockText.MatchString(v.scalar) {
			n.Style = yaml.LiteralStyle
		} else if plainWords[v.scalar] != "" || !bareText.MatchString(v.scalar) {
			n.Style = yaml.DoubleQuotedStyle
		}
	case list:
		n.Kind = yaml.SequenceNode
		for _, item := range v.items {
			n.Content = append(n.Content, item.node())
		}
	case mapping:
		n.Kind = yaml.MappingNode
		for _, m := range v.members {
			n.Content = append(n.Content, (&value{kind: text, scalar: m.name}).node(), m.value.node())
		}
	}
	return n
}
