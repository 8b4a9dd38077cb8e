package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"selenium-flow/shared/text/names"
	"selenium-flow/shared/text/yamltree"
)

// Assistant has the models that the assistant may use. The first is the default.
type Assistant struct {
	Models []Model `json:"models,omitempty"`
}

// The providers of models.
const (
	Bedrock   = "bedrock"
	Anthropic = "anthropic"
	OpenAI    = "openai"
)

// Model is one entry of assistant.models.
type Model struct {
	Name     string `json:"name"`
	Provider string `json:"provider"`
	// Model is the provider's id for it.
	Model string `json:"model"`
	// URL is empty only for Bedrock in the stack's own region.
	URL string `json:"url,omitempty"`
	// KeySecret is a secret's name, and after a slash one of its keys if it has several.
	KeySecret string `json:"key_secret,omitempty"`
	// Context is how many tokens it takes.
	Context int `json:"context"`
}

// Model finds one by its name. The empty name is the default's.
func (a Assistant) Model(name string) (Model, bool) {
	i := slices.IndexFunc(a.Models, func(m Model) bool { return name == "" || strings.EqualFold(m.Name, name) })
	if i < 0 {
		return Model{}, false
	}
	return a.Models[i], true
}

// HoldsKey reports whether the secret of that name is a model's key.
func (a Assistant) HoldsKey(secret string) bool {
	return slices.ContainsFunc(a.Models, func(m Model) bool { return m.SecretName() == secret })
}

// SecretName is that of the secret which holds its key, or empty.
func (m Model) SecretName() string {
	name, _, _ := strings.Cut(m.KeySecret, "/")
	return name
}

const (
	modelsKey   = "assistant.models"
	modelFields = "name, provider, model, url, key_secret and context"
	maxModels   = 20
	ollamaPort  = ":11434"

	leastContext, usualContext, mostContext = 1000, 128_000, 10_000_000
)

var usualURLs = map[string]string{Anthropic: "https://api.anthropic.com", OpenAI: "https://api.openai.com/v1"}

var assistantKeys = []Key{{
	Name: modelsKey, Doc: "Models for the assistant, each with " + modelFields + "; JSON in a variable or a flag",
	field: field{set: setModels, get: func(v *Values) string {
		var listed []string
		for _, m := range v.Assistant.Models {
			listed = append(listed, m.Name)
		}
		return strings.Join(listed, ",")
	}},
}}

func setModels(v *Values, text string) error {
	if encoded, fromFile := strings.CutPrefix(text, fileMark); fromFile {
		return json.Unmarshal([]byte(encoded), &v.Assistant.Models)
	}
	root, err := parseYAML([]byte(text))
	if err == nil && root != nil {
		v.Assistant.Models, err = readModels(root)
	}
	return err
}

func modelsText(node *yamltree.Node) (string, error) {
	models, err := readModels(node)
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal(models)
	return fileMark + string(encoded), err
}

func readModels(node *yamltree.Node) ([]Model, error) {
	if node.Kind != yamltree.List || len(node.Items) > maxModels {
		return nil, at(node.Line, "%s takes a list of at most %d models, each with %s", modelsKey, maxModels, modelFields)
	}
	var all Assistant
	for _, item := range node.Items {
		var m Model
		err := eachPair(item, "a model", func(pair yamltree.Pair) error {
			if err := m.set(strings.ToLower(strings.TrimSpace(pair.Key)), pair.Value); err != nil {
				return at(pair.Line, "in %s, %v", modelsKey, err)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if m.Provider == "" || m.Model == "" {
			return nil, at(item.Line, "in %s, a model needs provider (bedrock, anthropic or openai) and model (the provider's id for it)", modelsKey)
		}
		if m.Context == 0 && strings.Contains(m.URL, ollamaPort) {
			return nil, at(item.Line, "in %s, a model on Ollama needs context, the length that it is served with (ollama ps shows it), since Ollama silently drops the rest", modelsKey)
		}
		m.Name, m.URL, m.Context = cmp.Or(m.Name, m.Model), cmp.Or(m.URL, usualURLs[m.Provider]), cmp.Or(m.Context, usualContext)
		if _, taken := all.Model(m.Name); taken {
			return nil, at(item.Line, "in %s, two models have one name; give each its own", modelsKey)
		}
		all.Models = append(all.Models, m)
	}
	return all.Models, nil
}

// set quotes no value, since one in the wrong place may be a key.
func (m *Model) set(field string, value *yamltree.Node) (err error) {
	text := strings.TrimSpace(value.Text)
	if value.Kind != yamltree.Scalar || len(text) > 2048 {
		return errors.New("each of a model's fields is one short value")
	}
	if text == "" {
		return nil
	}
	switch field {
	case "name":
		m.Name = text
	case "model":
		m.Model = text
	case "provider":
		m.Provider, err = oneOf(Bedrock, Anthropic, OpenAI)(text)
	case "url":
		m.URL, err = publicURL(text)
	case "key_secret":
		name, _, _ := strings.Cut(text, "/")
		if _, badName := names.Secret(name); badName != nil || strings.HasPrefix(text, "sk-") {
			return errors.New("key_secret is the name of a secret, and not the key itself; add the secret on the admin site, or with: selenium-flow secret set")
		}
		m.KeySecret = text
	case "context":
		if m.Context, err = strconv.Atoi(strings.NewReplacer(",", "", "_", "").Replace(withoutZeroFraction(text))); err != nil || m.Context < leastContext || m.Context > mostContext {
			err = fmt.Errorf("it accepts a whole number of tokens from %d to %d", leastContext, mostContext)
		}
	default:
		return fmt.Errorf("a model has only %s; a key goes in a secret, which key_secret names", modelFields)
	}
	if err != nil {
		return fmt.Errorf("%s is bad: %w", field, err)
	}
	return nil
}
