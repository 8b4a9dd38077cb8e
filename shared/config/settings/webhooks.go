package settings

import (
	"net/netip"

	"selenium-flow/shared/web/hosts"
)

// Webhooks says where finished runs may be sent.
type Webhooks struct {
	AllowHosts   hosts.List     `json:"allow_hosts"`
	AllowPrivate []netip.Prefix `json:"allow_private"`
}

var webhooksKeys = []Key{
	{
		Name: "webhooks.allow_hosts", Doc: "Hosts that a schedule's webhook may be on, such as hooks.example.com or *.example.com; unset allows none",
		field: list(func(v *Values) *[]hosts.Pattern { return (*[]hosts.Pattern)(&v.Webhooks.AllowHosts) }, hosts.Parse),
	},
	{
		Name: "webhooks.allow_private", Doc: "Private addresses or CIDR ranges that the names in webhooks.allow_hosts may resolve to",
		field: list(func(v *Values) *[]netip.Prefix { return &v.Webhooks.AllowPrivate }, addressRange),
	},
}
