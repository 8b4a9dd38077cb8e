package yamltree_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"selenium-flow/shared/text/yamltree"
)

// plain gives a tree as encoding/json would, and spends the limits as Read does.
func plain(n *yamltree.Node, left *yamltree.Limits) (value any) {
	left.Nodes--
	switch n.Kind {
	case yamltree.List:
		items := []any{}
		for _, item := range n.Items {
			items = append(items, plain(item, left))
		}
		return items
	case yamltree.Mapping:
		members := map[string]any{}
		for _, pair := range n.Pairs {
			members[pair.Key] = plain(pair.Value, left)
		}
		return members
	}
	if left.TextBytes -= len(n.Text); n.Style == yamltree.Literal {
		_ = json.Unmarshal([]byte(n.Text), &value) // A nil differs from what is wanted.
		return value
	}
	return n.Text
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{`{"a": [1e3, null, "\ud83d\ude00\/"], "b": {}}`, "a: &a [x, y]\nb: [*a, *a]\n<<: {c: !!int 1}", "a: {b, c} # d\n---\n", "a:\n\tb", "&a [*a]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if !utf8.ValidString(source) {
			return
		}
		left := yamltree.Limits{Nodes: 50, TextBytes: 500}
		root, refusal := yamltree.Read([]byte(source), left)
		if refusal != nil || root == nil {
			return
		}
		got := plain(root, &left)
		if left.Nodes < 0 || left.TextBytes < 0 {
			t.Errorf("the tree passes its limits: %+v", left)
		}
		var want any
		if json.Unmarshal([]byte(source), &want) == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("%s is %#v, want %#v", strings.TrimSpace(source), got, want)
		}
	})
}
