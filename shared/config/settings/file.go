package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"selenium-flow/shared/text/yamltree"
)

const maxFileBytes = 1 << 20

// readFile lists the values in a settings file, whose keys may be nested or
// dotted and in any letter case.
func readFile(path string) ([]rawValue, error) {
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
	values []rawValue
	// lines is where each key was first met.
	lines map[string]int
}

func (f *file) section(prefix string, node *yamltree.Node) error {
	if node.IsNull() || (node.Kind == yamltree.Scalar && strings.TrimSpace(node.Text) == "") {
		return nil
	}
	if node.Kind != yamltree.Mapping {
		return at(node.Line, `expected "key: value" lines, with a space after each colon; the keys here are %s`, namesUnder(prefix))
	}
	for _, pair := range node.Pairs {
		name := prefix + strings.ToLower(strings.TrimSpace(pair.Key))
		var err error
		switch key, known := lookup(name); {
		case known:
			err = f.add(key, pair)
		case namesUnder(name+".") != "":
			err = f.section(name+".", pair.Value)
		default:
			err = unknownKey(name, pair)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *file) add(key Key, pair yamltree.Pair) error {
	if first, repeated := f.lines[key.Name]; repeated {
		return at(pair.Line, "%s is already set on line %d; keep one of them", key.Name, first)
	}
	f.lines[key.Name] = pair.Line

	// A scalar is taken as written, so a version 120.10 or a token 007 survives.
	value, text := pair.Value, pair.Value.Text
	switch {
	case value.IsNull() && key.Sensitive && startsWithHash(value):
		return at(pair.Line, "the value of %s starts with #, which YAML reads as a comment; put it in quotes, or put a space after the #", key.Name)
	case value.IsNull():
		return nil
	case key.Name == configFileKey:
		return at(pair.Line, "a file cannot name another; give %s as --%s or %s", key.Name, key.Flag(), key.Env())
	case key.Name == secretEntriesKey:
		var err error
		if text, err = secretEntriesText(value); err != nil {
			return err
		}
	case key.Name == modelsKey && value.Kind != yamltree.Scalar:
		var err error
		if text, err = modelsText(value); err != nil {
			return err
		}
	case key.Name == capabilitiesKey && value.Kind == yamltree.Mapping:
		object, typeErr := capabilityValue(value, false)
		encoded, err := json.Marshal(object)
		if typeErr != nil || err != nil {
			return at(pair.Line, "%s takes only what JSON can hold: text, finite numbers, booleans, lists and objects", key.Name)
		}
		text = string(encoded)
	case value.Kind != yamltree.Scalar && key.Name == capabilitiesKey:
		return at(pair.Line, "%s takes an object, not a list", key.Name)
	case value.Kind != yamltree.Scalar && key.several:
		var ok bool
		if text, ok = joinItems(value); !ok {
			return at(pair.Line, "%s takes plain items, with nothing nested", key.Name)
		}
	case value.Kind != yamltree.Scalar:
		return at(pair.Line, "%s takes one value, not a list or an object; quote a value that starts with [ or {", key.Name)
	}
	f.values = append(f.values, rawValue{key, text, FromFile, fmt.Sprintf("%s, line %d", f.path, pair.Line)})
	return nil
}

// startsWithHash reports whether an empty value has a comment such as #x7f in its place.
func startsWithHash(value *yamltree.Node) bool {
	return value.Text == "" && len(value.Comment) > 1 && value.Comment[1] != ' '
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

// capabilityValue gives scalars YAML's types, but for those that a type would change.
func capabilityValue(node *yamltree.Node, wantsText bool) (_ any, err error) {
	switch node.Kind {
	case yamltree.List:
		items := make([]any, len(node.Items))
		for i, item := range node.Items {
			if items[i], err = capabilityValue(item, wantsText); err != nil {
				return nil, err
			}
		}
		return items, nil
	case yamltree.Mapping:
		object := map[string]any{}
		for _, pair := range node.Pairs {
			if object[pair.Key], err = capabilityValue(pair.Value, slices.Contains(textCapabilities, pair.Key)); err != nil {
				return nil, err
			}
		}
		return object, nil
	}
	if node.Tag == "!!timestamp" || node.Style != yamltree.Tagged && !node.IsNull() && (wantsText || respelled.MatchString(node.Text)) {
		return node.Text, nil
	}
	return node.Typed()
}

// joinItems writes a list as "a,b" and an object as "a=1,b=2".
func joinItems(node *yamltree.Node) (text string, plain bool) {
	var items []string
	plain = true
	for _, item := range node.Items {
		items, plain = append(items, item.Text), plain && item.Kind == yamltree.Scalar
	}
	for _, pair := range node.Pairs {
		items, plain = append(items, pair.Key+"="+pair.Value.Text), plain && pair.Value.Kind == yamltree.Scalar
	}
	return strings.Join(items, ","), plain
}

var keyLike = regexp.MustCompile(`^[a-z0-9_. -]{1,80}$`)

func unknownKey(name string, pair yamltree.Pair) error {
	// A missing space, as in {token:abc}, makes the value part of the key.
	if !keyLike.MatchString(name) {
		return at(pair.Line, `unknown key; write "key: value" with a space after the colon, and a key from %s`, namesUnder(""))
	}
	spelling := strings.NewReplacer(".", "", "_", "", "-", "", " ", "")
	for _, key := range keys {
		if spelling.Replace(key.Name) == spelling.Replace(name) {
			return at(pair.Line, "unknown key %s; did you mean %s?", name, key.Name)
		}
	}
	siblings := namesUnder(name[:strings.LastIndex(name, ".")+1])
	if siblings == "" {
		siblings = namesUnder("")
	}
	return at(pair.Line, "unknown key %s; remove it or use one of %s", name, siblings)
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
