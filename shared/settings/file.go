package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const maxFileBytes = 1 << 20

// readFile lists the values in a settings file, whose keys may be nested or
// dotted and in any letter case.
func readFile(path string) ([]given, error) {
	data, err := readAtMost(path, maxFileBytes+1)
	if err != nil {
		return nil, fmt.Errorf("cannot read the file that %s names: %w", configFileKey, err)
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than the 1 MiB that a settings file may be: check that %s names the right file", path, configFileKey)
	}
	f := file{path: path, lines: map[string]int{}}
	root, err := parseYAML(data)
	if err == nil && root != nil {
		err = f.section("", root)
	}
	if err != nil {
		return nil, fmt.Errorf("%s, %w", path, err)
	}
	return f.values, nil
}

func readAtMost(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(f, limit))
	return data, errors.Join(err, f.Close())
}

type file struct {
	path   string
	values []given
	// lines is where each key was first met.
	lines map[string]int
}

func (f *file) section(prefix string, node *yaml.Node) error {
	if node.ShortTag() == "!!null" || (node.Kind == yaml.ScalarNode && strings.TrimSpace(node.Value) == "") {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return at(node, `expected "key: value" lines, with a space after each colon; the keys here are %s`, namesUnder(prefix))
	}
	for pair := range slices.Chunk(node.Content, 2) {
		label, value := pair[0], followAlias(pair[1])
		name := prefix + strings.ToLower(strings.TrimSpace(label.Value))
		var err error
		switch key, known := lookup(name); {
		case known:
			err = f.add(key, label, value)
		case namesUnder(name+".") != "":
			err = f.section(name+".", value)
		default:
			err = unknownKey(name, label)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *file) add(key Key, label, value *yaml.Node) error {
	if first, repeated := f.lines[key.Name]; repeated {
		return at(label, "%s is already set on line %d; keep one of them", key.Name, first)
	}
	f.lines[key.Name] = label.Line

	// A scalar is taken as written, so a version 120.10 or a token 007 survives.
	text := value.Value
	switch {
	case value.ShortTag() == "!!null" && key.Sensitive && startsWithHash(label, value):
		return at(label, "the value of %s starts with #, which YAML reads as a comment; put it in quotes, or put a space after the #", key.Name)
	case value.ShortTag() == "!!null":
		return nil
	case key.Name == configFileKey:
		return at(label, "a file cannot name another; give %s as --%s or %s", key.Name, key.Flag(), key.Env())
	case key.Name == secretEntriesKey:
		var err error
		if text, err = secretEntriesText(value); err != nil {
			return err
		}
	case key.Name == capabilitiesKey && value.Kind == yaml.MappingNode:
		var object map[string]any
		keepText(value, false)
		decodeErr := value.Decode(&object)
		encoded, err := json.Marshal(object)
		if decodeErr != nil || err != nil {
			return at(label, "%s takes only what JSON can hold: text, finite numbers, booleans, lists and objects", key.Name)
		}
		text = string(encoded)
	case value.Kind != yaml.ScalarNode && key.Name == capabilitiesKey:
		return at(label, "%s takes an object, not a list", key.Name)
	case value.Kind != yaml.ScalarNode && key.several:
		var ok bool
		if text, ok = joinItems(value); !ok {
			return at(label, "%s takes plain items, with nothing nested", key.Name)
		}
	case value.Kind != yaml.ScalarNode:
		return at(label, "%s takes one value, not a list or an object; quote a value that starts with [ or {", key.Name)
	}
	f.values = append(f.values, given{key, text, FromFile, fmt.Sprintf("%s, line %d", f.path, label.Line)})
	return nil
}

// startsWithHash reports whether an empty value has a comment such as #x7f in its place.
func startsWithHash(label, value *yaml.Node) bool {
	comment := cmp.Or(value.LineComment, label.LineComment)
	return value.Value == "" && len(comment) > 1 && comment[1] != ' '
}

var (
	// textCapabilities are the capabilities, at any depth, whose values are text or lists of it.
	textCapabilities = []string{
		"args", "binary", "deviceName", "userAgent", "platformName", "platformVersion", "osVersion",
		"noProxy", "se:name", "name", "build", "buildName", "sessionName", "projectName", "tags", "username", "userName", "accessKey",
	}
	// respelled matches the numbers that JSON would spell otherwise: 007, 0x1F, +49 and 1_000.
	respelled = regexp.MustCompile(`^\+|^-?0[0-9xob]|_`)
)

// keepText makes text of the scalars in capabilities that YAML's types would change.
func keepText(node *yaml.Node, wanted bool) {
	node = followAlias(node)
	if tag := node.ShortTag(); node.Style == 0 && (tag == "!!int" || tag == "!!float" || tag == "!!bool") && (wanted || respelled.MatchString(node.Value)) {
		node.Tag = "!!str"
	}
	for i, child := range node.Content {
		switch {
		case node.Kind == yaml.SequenceNode:
			keepText(child, wanted)
		case i%2 == 0:
			keepText(child, true)
		default:
			keepText(child, slices.Contains(textCapabilities, node.Content[i-1].Value))
		}
	}
}

// joinItems writes a list as "a,b" and an object as "a=1,b=2".
func joinItems(node *yaml.Node) (text string, ok bool) {
	var joined strings.Builder
	for i, item := range node.Content {
		if item = followAlias(item); item.Kind != yaml.ScalarNode {
			return "", false
		}
		switch {
		case node.Kind == yaml.MappingNode && i%2 == 1:
			joined.WriteString("=")
		case i > 0:
			joined.WriteString(",")
		}
		joined.WriteString(item.Value)
	}
	return joined.String(), true
}

var keyLike = regexp.MustCompile(`^[a-z0-9_. -]{1,80}$`)

func unknownKey(name string, label *yaml.Node) error {
	// A missing space, as in {token:abc}, makes the value part of the key.
	if !keyLike.MatchString(name) {
		return at(label, `unknown key; write "key: value" with a space after the colon, and a key from %s`, namesUnder(""))
	}
	spelling := strings.NewReplacer(".", "", "_", "", "-", "", " ", "")
	for _, key := range keys {
		if spelling.Replace(key.Name) == spelling.Replace(name) {
			return at(label, "unknown key %s; did you mean %s?", name, key.Name)
		}
	}
	siblings := namesUnder(name[:strings.LastIndex(name, ".")+1])
	if siblings == "" {
		siblings = namesUnder("")
	}
	return at(label, "unknown key %s; remove it or use one of %s", name, siblings)
}

func namesUnder(prefix string) string {
	var names []string
	for _, key := range keys {
		if strings.HasPrefix(key.Name, prefix) && key.Name != configFileKey {
			names = append(names, key.Name)
		}
	}
	return strings.Join(names, ", ")
}
