package vault

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/secrets/secret"
	"selenium-flow/shared/text/charset"
	"selenium-flow/shared/text/names"
)

// A stored secret is one JSON object of strings, as the AWS console edits them: its
// keys, and beside them the parts that start with an underscore.
const (
	formatPart = "_format"
	format     = "1"
)

// maxDocument is Secrets Manager's limit.
const maxDocument = 65536

// parseDocument also reads what an operator may have written by hand.
func parseDocument(name, location, document string) secret.Secret {
	s := secret.Secret{Name: name, Keys: map[string]secret.Key{}, Places: []secret.Place{{Source: secret.FromStore, Location: location}}}
	var parts map[string]json.RawMessage
	if text, err := charset.Decode([]byte(document)); err != nil || json.Unmarshal(text, &parts) != nil {
		s.Broken = "its value in Secrets Manager is not a JSON object of keys and values"
	}
	if checked, _ := names.Secret(name); checked != name {
		s.Broken = "its name is not 1 to 64 letters, digits, dots, underscores or hyphens"
	}
	var unmasked []string
	for _, part := range slices.Sorted(maps.Keys(parts)) {
		text, plain := scalar(parts[part])
		switch strings.ToLower(part) {
		case formatPart:
			if text != format {
				s.Broken = "it was stored by a newer release of the server"
			}
		case descriptionPart:
			s.Description = text
		case unmaskedPart:
			unmasked, _ = list(parts[part], secret.List)
		case allowedPart:
			if s.Allowed, plain = list(parts[part], secret.Addresses); !plain {
				s.Broken = "its " + allowedPart + " is neither text nor a list of texts"
			}
		default:
			key := secret.Key{Value: text, Source: secret.KeySource{From: secret.FromStore}}
			if !plain {
				key.Problem = "it is not text"
			}
			if isKey(part) {
				s.Keys[part] = key
			}
		}
	}
	unmask(s, unmasked)
	return s
}

// scalar reads a string, or a number as it was written.
func scalar(raw json.RawMessage) (text string, ok bool) {
	var number json.Number
	if json.Unmarshal(raw, &text) == nil {
		return text, true
	}
	err := json.Unmarshal(raw, &number)
	return number.String(), err == nil
}

func list(raw json.RawMessage, split func(string) []string) (items []string, ok bool) {
	if text, ok := scalar(raw); ok {
		return split(text), true
	}
	err := json.Unmarshal(raw, &items)
	return items, err == nil
}

func formatDocument(s secret.Secret) string {
	parts := map[string]string{formatPart: format, descriptionPart: s.Description, allowedPart: strings.Join(s.Allowed, " ")}
	for _, name := range slices.Sorted(maps.Keys(s.Keys)) {
		if parts[name] = s.Keys[name].Value; s.Keys[name].Unmasked {
			parts[unmaskedPart] = strings.TrimSpace(parts[unmaskedPart] + " " + name)
		}
	}
	document, _ := registry.Encode(parts) // Strings cannot fail to encode.
	return string(document)
}
