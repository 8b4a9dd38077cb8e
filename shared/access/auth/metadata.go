package auth

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/fault"
)

// metadataPath is served at the host's root, where a client looks if the challenge does
// not reach it: API Gateway renames WWW-Authenticate.
const metadataPath = "/.well-known/oauth-protected-resource"

// Challenge gives the WWW-Authenticate of MCP's refusals, from where the request reached the server.
func Challenge(v settings.Values) func(baseURL string) string {
	return func(baseURL string) string {
		if v.OIDC.Issuer == "" {
			return "Bearer"
		}
		return `Bearer resource_metadata="` + strings.NewReplacer(`"`, "", `\`, "").Replace(cmp.Or(v.PublicBaseURL, baseURL)+v.RoutePrefix) + metadataPath + `"`
	}
}

// metadata is RFC 9728's.
type metadata struct {
	Resource string   `json:"resource"`
	Name     string   `json:"resource_name"`
	Servers  []string `json:"authorization_servers"`
	Scopes   []string `json:"scopes_supported"`
	Methods  []string `json:"bearer_methods_supported"`
}

// Metadata are the routes that tell an MCP client where to sign in.
func Metadata(v settings.Values) (routes []registry.Resource) {
	for _, path := range []string{metadataPath, metadataPath + v.RoutePrefix + "/mcp"} {
		routes = append(routes, registry.DefineResource(registry.Resource{
			URI: "auth:" + path, Public: true, Query: []string{"workspace"}, Route: registry.Route{Method: http.MethodGet, Path: path},
		}, func(_ context.Context, call registry.Call, vars map[string]string) (metadata, error) {
			if v.OIDC.Issuer == "" {
				return metadata{}, fault.New(fault.NotFound, "This server has no identity provider. Send its token, or a key, as a bearer token.")
			}
			resource := cmp.Or(v.PublicBaseURL, call.Caller.BaseURL) + v.RoutePrefix + "/mcp"
			if workspace := vars["workspace"]; workspace != "" {
				// A client compares this with its URL, query and all.
				resource += "?workspace=" + url.QueryEscape(workspace)
			}
			return metadata{resource, "Selenium Flow", []string{v.OIDC.Issuer}, strings.Fields(v.OIDC.Scope), []string{"header"}}, nil
		}))
	}
	return routes
}
