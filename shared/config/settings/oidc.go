package settings

import (
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// OIDC names the identity provider. It is off while Issuer is empty.
type OIDC struct {
	Issuer     string   `json:"issuer"`
	Audience   string   `json:"audience"`
	JWKSURI    string   `json:"jwks_uri"`
	Roles      []string `json:"roles"`
	RolesClaim string   `json:"roles_claim"`
	// The rest is for signing in to the admin site.
	ClientID   string   `json:"client_id"`
	AdminRoles []string `json:"admin_roles"`
	Scope      string   `json:"scope"`
	Origins    []string `json:"origins"`
}

var oidcKeys = []Key{
	{
		Name: "oidc.issuer", Doc: "The identity provider, exactly as its tokens' iss has it",
		field: text(func(v *Values) *string { return &v.OIDC.Issuer }, providerURL),
	},
	{
		Name: "oidc.audience", Doc: "What a token's aud must hold",
		field: text(func(v *Values) *string { return &v.OIDC.Audience }, anyText),
	},
	{
		Name: "oidc.jwks_uri", Doc: "Where the provider's signing keys are",
		field: text(func(v *Values) *string { return &v.OIDC.JWKSURI }, providerURL),
	},
	{
		Name: "oidc.roles", Doc: "Roles of which an MCP caller needs one; unset admits everyone with a token",
		field: list(func(v *Values) *[]string { return &v.OIDC.Roles }, anyText),
	},
	{
		Name: "oidc.roles_claim", Default: "roles", Doc: "The claim that lists the roles; a dot descends, as in realm_access.roles",
		field: text(func(v *Values) *string { return &v.OIDC.RolesClaim }, anyText),
	},
	{
		Name: "oidc.client_id", Doc: "The public client with which the admin site signs in",
		field: text(func(v *Values) *string { return &v.OIDC.ClientID }, anyText),
	},
	{
		Name: "oidc.admin_roles", Doc: "Roles of which an operator needs one",
		field: list(func(v *Values) *[]string { return &v.OIDC.AdminRoles }, anyText),
	},
	{
		Name: "oidc.scope", Default: "openid profile", Doc: "Scopes that the admin site asks for, and that MCP clients are told of",
		field: text(func(v *Values) *string { return &v.OIDC.Scope }, anyText),
	},
	{
		Name: "oidc.origins", Doc: "Origins beside the issuer's that the admin site may call, for a token endpoint that is elsewhere",
		field: list(func(v *Values) *[]string { return &v.OIDC.Origins }, siteOrigin),
	},
}

// providerURL keeps the text as it is, since an issuer is compared letter by letter.
func providerURL(text string) (string, error) {
	u, err := url.Parse(text)
	if err == nil && u.User == nil && originPattern.MatchString(u.Scheme+"://"+strings.ToLower(u.Host)) {
		if address, _ := netip.ParseAddr(u.Hostname()); u.Scheme == "https" || address.IsLoopback() || u.Hostname() == "localhost" {
			return text, nil
		}
	}
	return "", errors.New("it accepts an https URL, or an http one on loopback")
}

func (o OIDC) check() error {
	three, site := []string{o.Issuer, o.Audience, o.JWKSURI}, o.ClientID != ""
	switch {
	case slices.Contains(three, "") && (strings.Join(three, "") != "" || site || len(o.Roles) > 0):
		return errors.New("OIDC needs all of oidc.issuer, oidc.audience and oidc.jwks_uri: set the three, or no oidc key")
	case site != (len(o.AdminRoles) > 0):
		return errors.New("oidc.client_id and oidc.admin_roles come together: set both, or neither")
	}
	return nil
}

// siteOrigins are what the admin site calls to sign in.
func (o OIDC) siteOrigins() []string {
	issuer, err := url.Parse(o.Issuer)
	if o.ClientID == "" || err != nil {
		return nil
	}
	return append([]string{issuer.Scheme + "://" + issuer.Host}, o.Origins...)
}
