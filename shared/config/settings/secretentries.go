package settings

import (
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"selenium-flow/shared/secrets/secret"
	"selenium-flow/shared/text/names"
	"selenium-flow/shared/text/yamltree"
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
func secretEntriesText(node *yamltree.Node) (string, error) {
	entries := map[string]SecretEntry{}
	err := eachPair(node, secretEntriesKey, func(pair yamltree.Pair) error {
		name, err := names.Secret(pair.Key)
		switch {
		case err != nil:
			return at(pair.Line, "%v", err)
		case len(entries) == maxSecretEntries:
			return at(pair.Line, "%s holds at most %d secrets", secretEntriesKey, maxSecretEntries)
		}
		entries[name], err = readSecretEntry(secretEntriesKey+"."+name, pair.Value)
		return err
	})
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal(entries)
	return fileMark + string(encoded), err
}

func readSecretEntry(path string, node *yamltree.Node) (entry SecretEntry, err error) {
	entry.Keys = map[string]SecretKey{}
	err = eachPair(node, path, func(pair yamltree.Pair) (err error) {
		switch strings.ToLower(pair.Key) {
		case "description":
			if entry.Description = pair.Value.Text; pair.Value.Kind != yamltree.Scalar {
				return at(pair.Line, "%s.description takes text", path)
			}
		case "allowed_urls":
			entry.AllowedURLs, err = readOrigins(path, pair.Value)
		case "keys":
			err = eachPair(pair.Value, path+".keys", func(pair yamltree.Pair) error {
				name, err := names.SecretKey(pair.Key)
				if err != nil {
					return at(pair.Line, "%v", err)
				}
				entry.Keys[name], err = readSecretKey(path+".keys."+name, pair.Value)
				return err
			})
		default:
			err = at(pair.Line, "unknown key in %s; use description, allowed_urls or keys", path)
		}
		return err
	})
	return entry, err
}

func readOrigins(path string, node *yamltree.Node) ([]string, error) {
	items := []*yamltree.Node{node}
	if node.Kind == yamltree.List {
		items = node.Items
	}
	var entries []string
	for _, item := range items {
		if item.Kind != yamltree.Scalar {
			return nil, at(item.Line, "%s.allowed_urls takes a list of addresses, such as [https://example.com]", path)
		}
		for _, entry := range secret.Addresses(item.Text) {
			if _, err := secret.ParseOrigin(entry); err != nil {
				return nil, at(item.Line, "an entry of %s.allowed_urls cannot be used: %v", path, err)
			}
			entries = append(entries, entry)
		}
	}
	origins, err := secret.Origins(entries)
	if err != nil {
		return nil, at(node.Line, "%s.%v", path, err)
	}
	return origins, nil
}

func readSecretKey(path string, node *yamltree.Node) (key SecretKey, err error) {
	wrong := at(node.Line, "%s takes exactly one of file, env and value, such as {env: MY_PASSWORD}, and may add masked: false", path)
	sources := 0
	err = eachPair(node, path, func(pair yamltree.Pair) (err error) {
		if pair.Value.Kind != yamltree.Scalar || pair.Value.Text == "" {
			return wrong
		}
		sources++
		switch strings.ToLower(pair.Key) {
		case secret.FromFile:
			key.File, err = filepath.Abs(pair.Value.Text)
		case secret.FromEnv:
			key.Env = pair.Value.Text
		case secret.FromValue:
			key.Value = pair.Value.Text
		case "masked":
			masked, err := boolean(pair.Value.Text)
			if sources--; err != nil {
				return at(pair.Line, "%s.masked takes true or false", path)
			}
			key.Unmasked = !masked
		default:
			return wrong
		}
		return err
	})
	if node.Kind != yamltree.Mapping || err == nil && sources != 1 {
		err = wrong
	}
	return key, err
}

// eachPair visits an object's members, less those that are null.
func eachPair(node *yamltree.Node, path string, visit func(pair yamltree.Pair) error) error {
	if node.Kind != yamltree.Mapping {
		return at(node.Line, `%s takes "key: value" lines`, path)
	}
	for _, pair := range node.Pairs {
		if pair.Value.IsNull() {
			continue
		}
		if err := visit(pair); err != nil {
			return err
		}
	}
	return nil
}
