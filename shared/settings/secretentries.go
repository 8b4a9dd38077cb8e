package settings

import (
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"selenium-flow/shared/names"
	"selenium-flow/shared/secret"
)

// SecretEntry defines a secret, or overlays the one of its name in a directory.
type SecretEntry struct {
	Description string `json:"description,omitempty"`
	// AllowedURLs is nil where the entry leaves the directory's list alone.
	AllowedURLs []string             `json:"allowed_urls"`
	Keys        map[string]SecretKey `json:"keys,omitempty"`
}

// SecretKey says where a value is: in a File, in the variable Env, or here.
type SecretKey struct {
	// File is absolute.
	File string `json:"file,omitempty"`
	Env  string `json:"env,omitempty"`
	// Value is Env's too, since a function does not get the server's environment.
	Value    string `json:"value,omitempty"`
	Unmasked bool   `json:"unmasked,omitempty"`
}

const maxSecretEntries = 500

// fileMark starts the text that stands for the file's entries. No variable or flag
// can hold it.
const fileMark = "\x00"

func setSecretEntries(v *Values, text string) error {
	encoded, ok := strings.CutPrefix(text, fileMark)
	if !ok {
		return errors.New("it can be set only in the settings file")
	}
	return json.Unmarshal([]byte(encoded), &v.Secrets.Entries)
}

func secretEntryNames(v *Values) string {
	return strings.Join(slices.Sorted(maps.Keys(v.Secrets.Entries)), ",")
}

// readEnv gives the keys that name a variable its value.
func (s *Secrets) readEnv(getenv func(string) string) {
	for _, entry := range s.Entries {
		for name, key := range entry.Keys {
			if key.Env != "" {
				key.Value = strings.TrimSpace(getenv(key.Env))
				entry.Keys[name] = key
			}
		}
	}
}

// secretEntriesText checks the file's entries. Its errors quote only names that
// have passed their rule, since a slip can put a value anywhere.
func secretEntriesText(node *yaml.Node) (string, error) {
	entries := map[string]SecretEntry{}
	err := eachPair(node, secretEntriesKey, func(label, value *yaml.Node) error {
		name, err := names.Secret(label.Value)
		switch {
		case err != nil:
			return at(label, "%v", err)
		case len(entries) == maxSecretEntries:
			return at(label, "%s holds at most %d secrets", secretEntriesKey, maxSecretEntries)
		}
		entries[name], err = readSecretEntry(secretEntriesKey+"."+name, value)
		return err
	})
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal(entries)
	return fileMark + string(encoded), err
}

func readSecretEntry(path string, node *yaml.Node) (entry SecretEntry, err error) {
	entry.Keys = map[string]SecretKey{}
	err = eachPair(node, path, func(label, value *yaml.Node) (err error) {
		switch strings.ToLower(label.Value) {
		case "description":
			if entry.Description = value.Value; value.Kind != yaml.ScalarNode {
				return at(label, "%s.description takes text", path)
			}
		case "allowed_urls":
			entry.AllowedURLs, err = readOrigins(path, value)
		case "keys":
			err = eachPair(value, path+".keys", func(label, value *yaml.Node) error {
				name, err := names.SecretKey(label.Value)
				if err != nil {
					return at(label, "%v", err)
				}
				entry.Keys[name], err = readSecretKey(path+".keys."+name, value)
				return err
			})
		default:
			err = at(label, "unknown key in %s; use description, allowed_urls or keys", path)
		}
		return err
	})
	return entry, err
}

func readOrigins(path string, node *yaml.Node) ([]string, error) {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	var entries []string
	for _, item := range items {
		if item = followAlias(item); item.Kind != yaml.ScalarNode {
			return nil, at(item, "%s.allowed_urls takes a list of addresses, such as [https://example.com]", path)
		}
		for _, entry := range secret.Addresses(item.Value) {
			if _, err := secret.ParseOrigin(entry); err != nil {
				return nil, at(item, "an entry of %s.allowed_urls cannot be used: %v", path, err)
			}
			entries = append(entries, entry)
		}
	}
	origins, err := secret.Origins(entries)
	if err != nil {
		return nil, at(node, "%s.%v", path, err)
	}
	return origins, nil
}

func readSecretKey(path string, node *yaml.Node) (key SecretKey, err error) {
	wrong := at(node, "%s takes exactly one of file, env and value, such as {env: MY_PASSWORD}, and may add masked: false", path)
	sources := 0
	err = eachPair(node, path, func(label, value *yaml.Node) (err error) {
		if value.Kind != yaml.ScalarNode || value.Value == "" {
			return wrong
		}
		sources++
		switch strings.ToLower(label.Value) {
		case secret.FromFile:
			key.File, err = filepath.Abs(value.Value)
		case secret.FromEnv:
			key.Env = value.Value
		case secret.FromValue:
			key.Value = value.Value
		case "masked":
			masked, err := boolean(value.Value)
			if sources--; err != nil {
				return at(label, "%s.masked takes true or false", path)
			}
			key.Unmasked = !masked
		default:
			return wrong
		}
		return err
	})
	if node.Kind != yaml.MappingNode || err == nil && sources != 1 {
		err = wrong
	}
	return key, err
}

// eachPair visits an object's members, less those that are null.
func eachPair(node *yaml.Node, path string, visit func(label, value *yaml.Node) error) error {
	if node.Kind != yaml.MappingNode {
		return at(node, `%s takes "key: value" lines`, path)
	}
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		label, value := pair[0], followAlias(pair[1])
		if first, repeated := lines[label.Value]; repeated {
			return at(label, "this key of %s is already set on line %d; keep one of them", path, first)
		}
		if lines[label.Value] = label.Line; value.ShortTag() == "!!null" {
			continue
		}
		if err := visit(label, value); err != nil {
			return err
		}
	}
	return nil
}
