package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"selenium-flow/shared/text/charset"
	"selenium-flow/shared/text/pasted"
	"selenium-flow/shared/text/yamltree"
)

const maxNodes = 10_000

// parseYAML returns the file's one document, or nil when it has none.
func parseYAML(data []byte) (*yamltree.Node, error) {
	data, err := charset.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%w; save the file as plain UTF-8 text", err)
	}
	// The parser would take a comment in JSON for the start of the next key.
	if line, problem := pasted.Find(data); line > 0 && bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return nil, at(line, "%s", problem)
	}
	root, failure := yamltree.Read(data, yamltree.Limits{Nodes: maxNodes, TextBytes: maxFileBytes})
	if failure != nil {
		return nil, explain(failure)
	}
	if root == nil {
		return nil, nil
	}
	return root, refuseLostText(root)
}

func explain(e *yamltree.Error) error {
	switch e.Reason {
	case yamltree.Pasted:
		return at(e.Line, "%s", e.Detail)
	case yamltree.ControlCharacter:
		return errors.New("control characters are not allowed; save the file as plain UTF-8 text")
	case yamltree.UnknownAnchor:
		return errors.New("a value starts with * but names no YAML anchor; put it in quotes")
	case yamltree.SecondDocument:
		return at(e.Line, "a second YAML document starts here; remove the --- above it")
	case yamltree.KeyNotText:
		return at(e.Line, "a key must be plain text; quote a value that starts with { or [")
	case yamltree.RepeatedKey:
		return at(e.Line, "this key is already set on line %d; keep one of them", e.FirstLine)
	case yamltree.TooDeep:
		return at(e.Line, "values nest more than %d deep; flatten them", yamltree.MaxDepth)
	case yamltree.TooLarge:
		return at(e.Line, "the file holds more than %d keys and values or 1 MiB, counting what its aliases repeat; shorten it", maxNodes)
	}
	return at(e.Line, "%s; indent with plain spaces, not tabs, start comments with #, and quote a value that holds YAML's punctuation", cmp.Or(e.Detail, "this is not valid YAML"))
}

// refuseLostText finds a value such as !x7f or &x7f, which would otherwise read as empty.
func refuseLostText(node *yamltree.Node) (err error) {
	if !strings.HasPrefix(node.Tag, "!!") || node.Anchored && node.IsNull() {
		return at(node.Line, "a value starts with ! or &, which YAML does not read as text; put it in quotes")
	}
	for _, item := range node.Items {
		err = cmp.Or(err, refuseLostText(item))
	}
	for _, pair := range node.Pairs {
		err = cmp.Or(err, refuseLostText(pair.Value))
	}
	return err
}

func at(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
}
