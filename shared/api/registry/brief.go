package registry

import (
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// BriefSchema is InputSchema without what a model can do without: a refusal states each limit.
func (r Row) BriefSchema() *jsonschema.Schema { return brief(r.InputSchema()) }

func brief(s *jsonschema.Schema) *jsonschema.Schema {
	s.Minimum, s.Maximum, s.MinLength, s.MaxLength, s.MinItems, s.MaxItems = nil, nil, nil, nil, nil, nil
	if len(s.Types) > 0 {
		// Some model providers refuse a list of types, and anyOf. The first is the one most used.
		if s.Type, s.Types = s.Types[0], nil; s.Type != "array" {
			s.Items = nil
		}
	}
	if string(s.Default) == "false" {
		s.Default = nil
	}
	for _, inner := range append(slices.Collect(maps.Values(s.Properties)), s.Items) {
		if inner != nil {
			brief(inner).AdditionalProperties = nil
		}
	}
	return s
}
