package flow

import (
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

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
