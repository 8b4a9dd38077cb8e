package admin

import (
	"cmp"
	"context"
	"net/http"

	"selenium-flow/shared/api/push"
	"selenium-flow/shared/api/registry"
)

type signIn struct {
	// Token is false when auth is off.
	Token bool      `json:"token"`
	OIDC  *Provider `json:"oidc,omitempty"`
}

// Provider is what a public client needs, none of which is secret.
type Provider struct {
	Issuer   string `json:"issuer"`
	ClientID string `json:"client_id"`
	Audience string `json:"audience"`
	Scope    string `json:"scope"`
}

// Site is what the page must know of its server.
type Site struct {
	Version string `json:"version"`
	// APIURL is where callers reach the routes, and how every link to a file starts.
	APIURL     string `json:"api_url"`
	ConsoleURL string `json:"console_url"`
	// Who is the operator's name, as the audit log has it.
	Who string `json:"who"`
	// HasModel is set if the assistant has one.
	HasModel bool `json:"has_model"`
}

type ticket struct {
	// URL admits one WebSocket within a minute. It may be a path on the page's origin.
	URL string `json:"url"`
}

func (p Parts) siteRoutes() routes {
	values := p.Overrides.Deployed().Values
	howToSignIn := read("/sign-in", func(context.Context, registry.Call, variables) (signIn, error) {
		how := signIn{Token: !values.Auth.Off}
		if o := values.OIDC; o.ClientID != "" {
			how.OIDC = &Provider{o.Issuer, o.ClientID, o.Audience, o.Scope}
		}
		return how, nil
	})
	howToSignIn.Public = true
	return routes{
		reads: []registry.Resource{howToSignIn, read("/site", func(_ context.Context, call registry.Call, _ variables) (Site, error) {
			return Site{p.Version, cmp.Or(values.PublicBaseURL, call.Caller.BaseURL) + values.RoutePrefix, values.Site.ConsoleURL, call.Caller.Principal.Name(), len(values.Assistant.Models) > 0}, nil
		})},
		changes: []registry.Row{change(http.MethodPost, "/tickets", unaudited, func(ctx context.Context, _ registry.Call, _ struct{}) (ticket, error) {
			issued, err := push.Socket{Store: p.Records}.Ticket(ctx)
			return ticket{p.SocketURL + "?ticket=" + issued}, err
		})},
	}
}
