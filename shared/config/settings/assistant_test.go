package settings

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestModelsAsPeopleWriteThem(t *testing.T) {
	want := []Model{
		{Name: "Local", Provider: OpenAI, Model: "qwen3:8b", URL: "http://localhost:11434/v1", Context: 32_768},
		{Name: "big-1", Provider: Anthropic, Model: "big-1", URL: "https://api.anthropic.com", KeySecret: "models/key", Context: usualContext},
	}
	const asJSON = `[{"name": "Local", "provider": "openai", "model": "qwen3:8b", "url": "http://localhost:11434/v1", "context": 32768},
		{"provider": "anthropic", "model": "big-1", "url": "", "key_secret": "models/key", "context": null}]`
	inFile, badFile := fromFile(t, `
assistant:
  models:
    - Name: Local
      provider: OpenAI
      model: qwen3:8b
      url: http://localhost:11434/v1/
      context: 32,768
    - {provider: anthropic, model: big-1, key_secret: models/key}
`)
	inVariable, badVariable := resolve(table{"ASSISTANT_MODELS": asJSON}, nil)
	if badFile != nil || badVariable != nil {
		t.Fatal(badFile, badVariable)
	}
	if diff := cmp.Diff(want, inFile.Values.Assistant.Models) + cmp.Diff(want, inVariable.Values.Assistant.Models); diff != "" {
		t.Error(diff)
	}
}

func TestABadModelIsRefusedAndNeverQuoted(t *testing.T) {
	for models, says := range map[string]string{
		"hunter2":                                "takes a list",
		"[{model: hunter2}]":                     "needs provider",
		"[{provider: hunter2, model: m}]":        "bedrock, anthropic or openai",
		"[{provider: openai, api_key: hunter2}]": "a key goes in a secret",
		"[{key_secret: sk-hunter2}]":             "not the key itself",
		"[{url: 'https://me:hunter2@a.test'}]":   "no credentials",
		"[{provider: openai, model: m, url: 'http://localhost:11434/v1'}]": "needs context",
		"[{context: 12}]": "from 1000",
		"[{provider: openai, model: m}, {provider: bedrock, model: M}]":  "one name",
		"[" + strings.Repeat("{provider: openai, model: m}, ", 21) + "]": "at most 20",
	} {
		if _, err := fromFile(t, "assistant.models: "+models); err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", models, err, says)
		}
	}
}
