package yamltree

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

func readYAML(source []byte, limits Limits) (root *Node, _ *Error) {
	loader, err := yaml.NewLoader(bytes.NewReader(source))
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err != nil || len(document.Content) == 0 {
			continue
		}
		r := reader{Limits: limits, source: source, aliased: map[*yaml.Node]bool{}}
		r.findAliases(&document)
		switch next, err := r.expand(document.Content[0], Position{}, 0); {
		case err != nil:
			return nil, err
		case next.IsNull():
		case root != nil:
			return nil, &Error{Position: next.Position, Reason: SecondDocument}
		default:
			root = next
		}
	}
	if errors.Is(err, io.EOF) {
		return root, nil
	}
	return nil, syntaxError(source, err)
}

// reader makes the tree of one document.
type reader struct {
	Limits
	source []byte
	// lines is made when it is first needed.
	lines   [][]rune
	aliased map[*yaml.Node]bool
}

func (r *reader) findAliases(in *yaml.Node) {
	r.aliased[in.Alias] = true
	for _, child := range in.Content {
		r.findAliases(child)
	}
}

// at is the character at a place in the source, or zero.
func (r *reader) at(line, column int) rune {
	if r.lines == nil {
		for text := range bytes.Lines(r.source) {
			r.lines = append(r.lines, bytes.Runes(text))
		}
	}
	if line < 1 || line > len(r.lines) || column < 1 || column > len(r.lines[line-1]) {
		return 0
	}
	return r.lines[line-1][column-1]
}

func (r *reader) colonAfter(key *yaml.Node) bool {
	column := key.Column + utf8.RuneCountInString(key.Value)
	if key.Style != 0 {
		column += len(`""`)
	}
	for r.at(key.Line, column) == ' ' {
		column++
	}
	return r.at(key.Line, column) == ':'
}

// expand copies a value with its aliases followed. alias is the outermost one on the way
// here, if any, which takes the blame for a limit.
func (r *reader) expand(from *yaml.Node, alias Position, depth int) (*Node, *Error) {
	if from.Kind == yaml.AliasNode {
		alias, from = cmp.Or(alias, Position{from.Line, from.Column}), from.Alias
	}
	n := &Node{Position: Position{from.Line, from.Column}, Tag: from.ShortTag(), Text: from.Value, Comment: from.LineComment, Anchored: from.Anchor != ""}
	if err := r.spend(cmp.Or(alias, n.Position), n.Text, depth); err != nil {
		return nil, err
	}
	switch {
	case from.Kind == yaml.MappingNode:
		n.Kind = Mapping
		return n, r.expandPairs(n, from, alias, depth)
	case from.Kind == yaml.SequenceNode:
		n.Kind = List
		for _, child := range from.Content {
			item, err := r.expand(child, alias, depth+1)
			if err != nil {
				return nil, err
			}
			n.Items = append(n.Items, item)
		}
	case from.Style == 0:
		n.Style = Plain
		n.LostStart = n.Anchored && !r.aliased[from] || r.at(from.Line, from.Column) == '!'
	case from.Style&yaml.TaggedStyle != 0:
		n.Style = Tagged
	}
	return n, nil
}

func (r *reader) expandPairs(n *Node, from *yaml.Node, alias Position, depth int) *Error {
	own := keys{}
	var merged []Pair
	for pair := range slices.Chunk(from.Content, 2) {
		key, at := cmp.Or(pair[0].Alias, pair[0]), Position{pair[0].Line, pair[0].Column}
		if key.Kind != yaml.ScalarNode {
			return &Error{Position: at, Reason: KeyNotText}
		}
		value, err := r.expand(pair[1], alias, depth+1)
		if err := cmp.Or(err, r.spend(cmp.Or(alias, at), key.Value, depth)); err != nil {
			return err
		}
		if key.Value != "<<" || key.Style != 0 {
			if value.IsNull() {
				value.Comment = cmp.Or(value.Comment, key.LineComment)
				value.NoColon = from.Style&yaml.FlowStyle != 0 && value.Text == "" && !r.colonAfter(pair[0])
			}
			n.Pairs = append(n.Pairs, Pair{at, key.Value, value})
			if err := own.add(key.Value, at); err != nil {
				return err
			}
			continue
		}
		sources := []*Node{value}
		if value.Kind == List {
			sources = value.Items
		}
		for _, source := range sources {
			if source.Kind != Mapping {
				return &Error{Position: at, Reason: BadMerge}
			}
			merged = append(merged, source.Pairs...)
		}
	}
	for _, pair := range merged {
		if own.add(pair.Key, pair.Position) == nil {
			n.Pairs = append(n.Pairs, pair)
		}
	}
	return nil
}
