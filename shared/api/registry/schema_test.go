package registry_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"

	"selenium-flow/shared/api/registry"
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
	wantSchema(t, define[struct{}](registry.Spec{}).InputSchema(), `{"type":"object","properties":{},"additionalProperties":false}`)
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
	wantSchema(t, registry.SchemaOf[result](), `{"type":"object","properties":{
		"url":{"type":["string","null"],"description":"Where."},
		"hint":{"type":"string"},
		"value":true,
		"at":{"type":"string"},
		"counts":{"type":"object","additionalProperties":{"type":"integer"}},
		"children":{"type":"array","items":true}
	},"required":["url","value"]}`)
}

func define[In any](spec registry.Spec) registry.Row {
	return registry.Define(spec, func(context.Context, registry.Call, In) (bool, error) { return true, nil })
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
		"a default out of range":     func() { define[badDefault](registry.Spec{}) },
		"a type with no JSON":        func() { define[badType](registry.Spec{}) },
		"a field with no name":       func() { define[struct{ N int }](registry.Spec{}) },
		"two embedded Validates":     func() { define[lostRules](registry.Spec{}) },
		"a wildcard for no argument": func() { define[struct{}](registry.Spec{Route: registry.Route{Path: "/{x}"}}) },
		"a name taken twice":         func() { registry.New([]registry.Row{echo, echo}, nil) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if text, _ := recover().(string); !strings.HasPrefix(text, "registry: ") {
					t.Errorf("recovered %q", text)
				}
			}()
			mistake()
		})
	}
}

func TestResolve(t *testing.T) {
	table := registry.New(nil, []registry.Resource{
		{Name: "part", URI: "new://it/{part}"},
		{Name: "whole", URI: "new://it"},
		{Name: "special", URI: "new://it/special"},
	})
	for uri, want := range map[string]string{
		"new://it": "whole ", "new://it/special": "special ",
		"new://it/url": "part url", "new://it/a%20b": "part a b",
	} {
		resource, vars, err := table.Resolve(uri)
		if got := resource.Name + " " + vars["part"]; err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", uri, got, err, want)
		}
	}
	for _, uri := range []string{"", "new://it/a/b", "new://its"} {
		if _, _, err := table.Resolve(uri); !errors.Is(err, registry.ErrNoResource) || !strings.Contains(err.Error(), "new://it/{part}") {
			t.Errorf("%s: got %v", uri, err)
		}
	}
}
