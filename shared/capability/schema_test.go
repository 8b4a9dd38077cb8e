package capability_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"

	"selenium-flow/shared/capability"
)

func wantSchema(t *testing.T, schema *jsonschema.Schema, want string) {
	t.Helper()
	got, err := json.Marshal(schema)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.Join(strings.Fields(want), ""), string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestInputSchema(t *testing.T) {
	wantSchema(t, echo.InputSchema(), `{"type":"object","properties":{
		"action":{"type":"string","enum":["click","hover"]},
		"selector":{"type":"object","properties":{"css":{"type":"string"},"xpath":{"type":"string"}},"additionalProperties":false},
		"wait_timeout":{"type":"integer","description":"Seconds.","default":30,"minimum":0,"maximum":840},
		"text":{"type":"string","maxLength":3},
		"glide":{"type":"boolean","default":true},
		"stable_for":{"type":"number"},
		"by_x":{"type":"integer"},
		"extra":{"type":"object"}
	},"required":["action"],"additionalProperties":false}`)
	// Some providers refuse an object schema without properties.
	wantSchema(t, define[struct{}](capability.Spec{}).InputSchema(), `{"type":"object","properties":{},"additionalProperties":false}`)
}

func TestResultSchema(t *testing.T) {
	type page struct {
		URL *string `json:"url" doc:"Where."`
	}
	type Notice struct {
		Hint string `json:"hint"`
	}
	type result struct {
		page
		*Notice
		Value    json.RawMessage  `json:"value"`
		At       time.Time        `json:"at,omitzero"`
		Counts   map[string]int64 `json:"counts,omitempty"`
		Children []result         `json:"children,omitempty"`
		Hidden   string           `json:"-"`
	}
	wantSchema(t, capability.SchemaOf[result](), `{"type":"object","properties":{
		"url":{"type":["string","null"],"description":"Where."},
		"hint":{"type":"string"},
		"value":true,
		"at":{"type":"string"},
		"counts":{"type":"object","additionalProperties":{"type":"integer"}},
		"children":{"type":"array","items":true}
	},"required":["url","value"]}`)
}

func define[In any](spec capability.Spec) capability.Row {
	return capability.Define(spec, func(context.Context, capability.Call, In) (bool, error) { return true, nil })
}

type OtherRules struct{}

func (OtherRules) Validate() error { return nil }

func TestMistakesInTheTablePanic(t *testing.T) {
	type badDefault struct {
		N int `json:"n" default:"9" max:"5"`
	}
	type badType struct {
		C chan int `json:"c"`
	}
	type lostRules struct {
		selector
		OtherRules
	}
	for name, mistake := range map[string]func(){
		"a default out of range":     func() { define[badDefault](capability.Spec{}) },
		"a type with no JSON":        func() { define[badType](capability.Spec{}) },
		"a field with no name":       func() { define[struct{ N int }](capability.Spec{}) },
		"two embedded Validates":     func() { define[lostRules](capability.Spec{}) },
		"a wildcard for no argument": func() { define[struct{}](capability.Spec{Route: capability.Route{Path: "/{x}"}}) },
		"a name taken twice":         func() { capability.NewRegistry([]capability.Row{echo, echo}, nil) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if text, _ := recover().(string); !strings.HasPrefix(text, "capability: ") {
					t.Errorf("recovered %q", text)
				}
			}()
			mistake()
		})
	}
}

func TestResolve(t *testing.T) {
	registry := capability.NewRegistry(nil, []capability.Resource{
		{Name: "part", URI: "new://it/{part}"},
		{Name: "whole", URI: "new://it"},
		{Name: "special", URI: "new://it/special"},
	})
	for uri, want := range map[string]string{
		"new://it": "whole ", "new://it/special": "special ",
		"new://it/url": "part url", "new://it/a%20b": "part a b",
	} {
		resource, vars, err := registry.Resolve(uri)
		if got := resource.Name + " " + vars["part"]; err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", uri, got, err, want)
		}
	}
	for _, uri := range []string{"", "new://it/a/b", "new://its"} {
		if _, _, err := registry.Resolve(uri); !errors.Is(err, capability.ErrNoResource) || !strings.Contains(err.Error(), "new://it/{part}") {
			t.Errorf("%s: got %v", uri, err)
		}
	}
}
