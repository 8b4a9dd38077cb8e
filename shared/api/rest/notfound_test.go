package rest_test

import (
	"testing"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/rest"
)

func TestAPathWithTwoMethodsIsSuggestedOnce(t *testing.T) {
	a := newAPI(t, func(o *rest.Options) {
		o.Registry = registry.New([]registry.Row{
			registry.Define(registry.Spec{Name: "put", Route: registry.Route{Method: "PUT", Path: "/it/one"}}, act),
			registry.Define(registry.Spec{Name: "other", Route: registry.Route{Method: "PUT", Path: "/it/two"}}, act),
			registry.Define(registry.Spec{Name: "delete", Route: registry.Route{Method: "DELETE", Path: "/it/one"}}, act),
		}, nil)
	})
	want(t, a.send("GET /it/none", ""), 404, "Near this one are: /it/one, /it/two.")
}
