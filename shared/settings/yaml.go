package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"selenium-flow/shared/charset"
	"selenium-flow/shared/pasted"
)

// Limits on a file once its aliases are expanded.
const (
	maxNodes = 10_000
	maxDepth = 32
)

// parseYAML returns the file's one document, safe to walk and to decode, or nil
// when it has none.
func parseYAML(data []byte) (*yaml.Node, error) {
	data, err := charset.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%w; save the file as plain UTF-8 text", err)
	}
	var root *yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(spellOutJSON(data)))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return root, nil
		}
		if err != nil {
			return nil, syntaxError(data, err)
		}
		content := document.Content[0]
		if content.ShortTag() == "!!null" {
			continue
		}
		if root != nil {
			return nil, at(content, "a second YAML document starts here; remove the --- above it")
		}
		root = content
		if err := new(checker).check(root, root, 0); err != nil {
			return nil, err
		}
	}
}

// An escaped backslash is matched so that it cannot start another escape.
var jsonOnlyEscape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|\\/|\\\\`)

// spellOutJSON replaces the two escapes that JSON has and the YAML parser lacks:
// a surrogate pair and \/.
func spellOutJSON(data []byte) []byte {
	if !json.Valid(data) {
		return data
	}
	return jsonOnlyEscape.ReplaceAllFunc(data, func(escape []byte) []byte {
		var text string
		if escape[1] == '\\' || json.Unmarshal(fmt.Appendf(nil, `"%s"`, escape), &text) != nil {
			return escape
		}
		return []byte(text)
	})
}

func syntaxError(data []byte, err error) error {
	if line, problem := pasted.Find(data); line > 0 {
		return fmt.Errorf("line %d: %s", line, problem)
	}
	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	switch {
	case strings.Contains(problem, "unknown anchor"):
		// The parser's own message quotes the anchor, which may be a token.
		return errors.New("a value starts with * but names no YAML anchor; put it in quotes")
	case strings.Contains(problem, "control characters"):
		return fmt.Errorf("%s; save the file as plain UTF-8 text", problem)
	case !strings.HasPrefix(problem, "line "):
		// The parser numbers every line but the first.
		problem = "line 1: " + problem
	}
	return fmt.Errorf("%s; indent with plain spaces, not tabs, start comments with #, and quote a value that holds YAML's punctuation", problem)
}

// checker walks a document as its aliases expand, and gives up at the limits.
type checker struct{ nodes, bytes int }

// written is the place to blame: the outermost alias on the way to node.
func (c *checker) check(node, written *yaml.Node, depth int) error {
	node = followAlias(node)
	c.nodes++
	c.bytes += len(node.Value)
	switch {
	case c.nodes > maxNodes || c.bytes > maxFileBytes:
		return at(written, "the file holds more than %d keys and values or 1 MiB, counting what its aliases repeat; shorten it", maxNodes)
	case depth > maxDepth:
		return at(written, "values nest more than %d deep; flatten them", maxDepth)
	case !strings.HasPrefix(node.ShortTag(), "!!"), node.Anchor != "" && node.ShortTag() == "!!null":
		return at(node, "a value starts with ! or &, which YAML does not read as text; put it in quotes")
	case node.ShortTag() == "!!timestamp":
		node.Tag = "!!str"
	case node.Kind == yaml.MappingNode:
		if err := checkKeys(node); err != nil {
			return err
		}
	}
	for _, child := range node.Content {
		blame := child
		if written.Kind == yaml.AliasNode {
			blame = written
		}
		if err := c.check(child, blame, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func checkKeys(mapping *yaml.Node) error {
	lines := map[string]int{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		label := pair[0]
		if label.Kind != yaml.ScalarNode {
			return at(label, "a key must be plain text; quote a value that starts with { or [")
		}
		if first, repeated := lines[label.Value]; repeated {
			return at(label, "this key is already set on line %d; keep one of them", first)
		}
		lines[label.Value] = label.Line
	}
	return nil
}

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func at(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", node.Line, fmt.Sprintf(format, args...))
}
