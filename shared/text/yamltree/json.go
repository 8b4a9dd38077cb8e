package yamltree

import (
	"bytes"
	"encoding/json"
	"strconv"
)

// ReadJSON reads one JSON value. If start is zero, so is every position.
func ReadJSON(source []byte, start Position, limits Limits) (*Node, *Error) {
	r := &jsonReader{left: limits, source: source, tokens: json.NewDecoder(bytes.NewReader(source)), at: start}
	r.tokens.UseNumber()
	return r.value(0)
}

type jsonReader struct {
	left   Limits
	source []byte
	tokens *json.Decoder
	// at is the position of the byte at offset.
	at     Position
	offset int
}

func (r *jsonReader) value(depth int) (*Node, *Error) {
	if r.at.Line > 0 {
		next := len(r.source) - len(bytes.TrimLeft(r.source[r.tokens.InputOffset():], " \t\r\n,:"))
		r.at, r.offset = r.at.After(r.source[r.offset:next]), next
	}
	n := &Node{Position: r.at, Style: Literal, Tag: "!!null"}
	token, err := r.tokens.Token()
	if err != nil {
		return nil, &Error{Position: n.Position, Reason: BadJSON}
	}
	switch token := token.(type) {
	case string:
		n.Style, n.Tag, n.Text = Quoted, "!!str", token
	case json.Number:
		n.Tag, n.Text = "!!int", token.String()
		if _, err := token.Int64(); err != nil {
			n.Tag = "!!float"
		}
	case bool:
		n.Tag, n.Text = "!!bool", strconv.FormatBool(token)
	case json.Delim:
		if n.Kind, n.Tag = List, "!!seq"; token == '{' {
			n.Kind, n.Tag = Mapping, "!!map"
		}
	}
	if err := r.left.spend(n.Position, n.Text, depth); err != nil || n.Kind == Scalar {
		return n, err
	}
	for own := (keys{}); r.tokens.More(); {
		item, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		if n.Kind == List {
			n.Items = append(n.Items, item)
			continue
		}
		if err := own.add(item.Text, item.Position); err != nil {
			return nil, err
		}
		value, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		n.Pairs = append(n.Pairs, Pair{item.Position, item.Text, value})
	}
	if _, err := r.tokens.Token(); err != nil {
		return nil, &Error{Position: n.Position, Reason: BadJSON}
	}
	return n, nil
}
