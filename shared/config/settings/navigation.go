package settings

import (
	"strings"

	"selenium-flow/shared/web/hosts"
)

// Navigation says which hosts a browser may visit. The zero value allows all.
type Navigation struct {
	AllowHosts hosts.List `json:"allow_hosts"`
	DenyHosts  hosts.List `json:"deny_hosts"`
}

// Refuses names the setting that keeps a browser from an address, or is empty.
// An address that is no web page's, such as about:blank, is always allowed.
func (n Navigation) Refuses(address string) (setting string) {
	if len(n.AllowHosts)+len(n.DenyHosts) == 0 {
		return ""
	}
	address = strings.TrimPrefix(strings.ToLower(address), "blob:")
	switch host := hosts.Of(address); {
	case !strings.HasPrefix(address, "http"):
	case n.DenyHosts.Matches(host):
		return denyHostsKey
	case len(n.AllowHosts) > 0 && !n.AllowHosts.Matches(host):
		return allowHostsKey
	}
	return ""
}

const (
	allowHostsKey = "navigation.allow_hosts"
	denyHostsKey  = "navigation.deny_hosts"
)

var navigationKeys = []Key{
	{
		Name: allowHostsKey, Doc: "The only hosts whose pages a browser may be on, such as example.com or *.example.com; unset allows all",
		field: list(func(v *Values) *[]hosts.Pattern { return (*[]hosts.Pattern)(&v.Navigation.AllowHosts) }, hosts.Parse),
	},
	{
		Name: denyHostsKey, Doc: "Hosts whose pages a browser may not be on, even if navigation.allow_hosts lists them",
		field: list(func(v *Values) *[]hosts.Pattern { return (*[]hosts.Pattern)(&v.Navigation.DenyHosts) }, hosts.Parse),
	},
}
