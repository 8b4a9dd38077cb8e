package tools

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/fault"
)

func current(s *session.Service) registry.Resource {
	return registry.DefineResource(registry.Resource{
		URI:         "workspace://current",
		Name:        "Current workspace",
		Description: "Whether your workspace has a live browser, and its page, tabs and settings. Reading it opens nothing.",
		Route:       registry.Route{Method: http.MethodGet, Path: "/browser"},
		Component:   "context",
		InSession:   true,
	}, func(ctx context.Context, call registry.Call, _ map[string]string) (session.Context, error) {
		return s.Context(ctx, call)
	})
}

// fields is a JSON object whose keys are only known at run time.
type fields map[string]json.RawMessage

// Scrubbed says that they come from a result that was scrubbed while it had its type.
func (fields) Scrubbed() {}

func currentPart(s *session.Service) registry.Resource {
	return registry.DefineResource(registry.Resource{
		URI:         "workspace://current/{part}",
		Name:        "Part of the current workspace",
		Description: "One field of workspace://current, such as url, live or tabs.",
	}, func(ctx context.Context, call registry.Call, vars map[string]string) (fields, error) {
		whole, err := s.Context(ctx, call)
		if err != nil {
			return nil, err
		}
		var parts fields
		encoded, err := registry.Encode(call.Shield.Scrubber().Result(whole))
		if err == nil {
			err = json.Unmarshal(encoded, &parts)
		}
		if err != nil {
			return nil, err
		}
		part := vars["part"]
		if parts[part] == nil {
			return nil, fault.New(fault.Invalid, "workspace://current has no such part. Use one of: %s.", fault.Own(strings.Join(slices.Sorted(maps.Keys(parts)), ", ")))
		}
		return fields{"workspace": parts["workspace"], part: parts[part]}, nil
	})
}
