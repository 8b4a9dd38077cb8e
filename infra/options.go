package infra

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/config/topology"
)

// deployable returns the document that the functions get, or every reason why
// these settings cannot deploy.
func deployable(doc settings.Document) (settings.Document, error) {
	doc.Sources = maps.Clone(doc.Sources)
	v, defaults := &doc.Values, settings.Defaults().Values

	// Left in, these would change the functions' code from one machine to the next.
	v.ConfigFile, v.Host, v.Port = defaults.ConfigFile, defaults.Host, defaults.Port
	for _, key := range []string{"config_file", "host", "port"} {
		doc.Sources[key] = settings.FromDefault
	}
	v.Stack.NodeMemoryGB = cmp.Or(v.Stack.NodeMemoryGB, 2*v.Stack.NodeCPUs)

	var p problems
	p.checkSecrets(*v)
	p.checkAddresses(doc)
	p.refuse(v.Recording.Enabled && !v.OwnGrid(), "recording.enabled", "only the stack's own nodes have a recorder; unset it, or grid.url and stack.grid_secret")
	if v.OwnGrid() {
		p.checkNodes(*v)
	}
	return doc, errors.Join(p...)
}

type problems []error

func (p *problems) refuse(wrong bool, key, format string, args ...any) {
	if wrong {
		*p = append(*p, fmt.Errorf("cannot deploy %s: %s", key, fmt.Sprintf(format, args...)))
	}
}

// checkSecrets keeps them out of the template and the assets, which stay in the
// account's bootstrap bucket for whoever can read it.
func (p *problems) checkSecrets(v settings.Values) {
	p.refuse(v.Auth.Off, "--no-auth", "a deployment is on the internet, so it always asks for a token")
	for _, token := range []struct{ key, value, secret string }{
		{"auth.token", v.Auth.Token, topology.Token},
		{"auth.admin_token", v.Auth.AdminToken, topology.AdminToken},
		{"auth.link_key", v.Auth.LinkKey, topology.LinkKey},
	} {
		p.refuse(token.value != "", token.key, "it would be readable in the template. Unset it, and the stack generates one. To choose your own, run after deploying:\n"+
			"  aws secretsmanager put-secret-value --secret-id %s/%s --secret-string VALUE", v.Stack.Name, token.secret)
	}
	const store = "Unset it, and after deploying store each secret with: selenium-flow secret set"
	p.refuse(len(v.Secrets.Dirs) > 0, "secrets.dirs", "the functions cannot read this machine's folders. %s", store)
	p.refuse(len(v.Secrets.Entries) > 0, "secrets.entries", "its values would be readable in the functions' code. %s", store)
	grid, err := url.Parse(v.Grid.URL)
	p.refuse(err != nil || grid.User != nil, "grid.url", "its credentials would be readable in the functions' code. Unset it, set stack.grid_secret to %[1]s/grid-url, and run:\n"+
		"  aws secretsmanager create-secret --name %[1]s/grid-url --secret-string URL", v.Stack.Name)
	p.refuse(v.Grid.URL != "" && v.Stack.GridSecret != "", "stack.grid_secret", "it takes the place of grid.url; keep one of them")
}

func (p *problems) checkAddresses(doc settings.Document) {
	v, s := doc.Values, doc.Values.Stack
	p.refuse(onThisMachine(v.Grid.URL), "grid.url", "it accepts an address that AWS can reach, not loopback; unset it, and the stack runs a Grid")
	p.refuse(onThisMachine(v.PublicBaseURL), "public_base_url", "it accepts the address that callers use, not loopback; unset it, and the stack uses its own")
	p.refuse(len(v.Policy("", "")) > maxPolicy, "security.frame_ancestors", "CloudFront takes no policy that long; list fewer origins, or use https://*.example.com")
	p.refuse(onThisMachine(v.OIDC.JWKSURI), "oidc.jwks_uri", "it accepts an address that AWS can reach, not loopback")
	for _, m := range v.Assistant.Models {
		p.refuse(onThisMachine(m.URL), "assistant.models", "it accepts a url that AWS can reach, not loopback")
	}
	p.refuse(s.VPCID != "" && len(s.SubnetIDs) == 0, "stack.vpc_id", "it needs stack.subnet_ids, the private subnets to run in")
	p.refuse(s.VPCID == "" && len(s.SubnetIDs) > 0, "stack.subnet_ids", "it needs stack.vpc_id, the VPC that they are in")
	p.refuse(len(s.SubnetIDs) > 16, "stack.subnet_ids", "it accepts at most 16 subnets, as Lambda and ECS do")
	p.refuse(s.VPCID != "" && s.NAT != "" && s.NAT != "gateway", "stack.nat", "with stack.vpc_id the NAT is yours; unset one of them")
	p.refuse(s.Domain != "" && s.CertificateARN == "" && s.HostedZoneID == "", "stack.domain", "it needs stack.hosted_zone_id, stack.certificate_arn or both")
	p.refuse(s.Domain == "" && s.CertificateARN != "", "stack.certificate_arn", "it needs stack.domain")
	p.refuse(s.Domain == "" && s.HostedZoneID != "", "stack.hosted_zone_id", "it needs stack.domain")
}

func (p *problems) checkNodes(v settings.Values) {
	s, warm := v.Stack, 0
	offered := strings.Join(s.Browsers, " and ")
	for _, browser := range slices.Sorted(maps.Keys(s.WarmPool)) {
		warm += s.WarmPool[browser]
		p.refuse(s.WarmPool[browser] > 0 && !slices.Contains(s.Browsers, browser), "stack.warm_pool", "it accepts only %s, as stack.browsers does not list %s", offered, browser)
	}
	p.refuse(warm > s.MaxNodes, "stack.warm_pool", "it accepts at most %d nodes in all, which is stack.max_nodes", s.MaxNodes)

	least, most := 2*s.NodeCPUs, min(8*s.NodeCPUs, 30)
	p.refuse(s.NodeMemoryGB < least || s.NodeMemoryGB > most, "stack.node_memory_gb", "it accepts %d to %d when stack.node_cpus is %d", least, most, s.NodeCPUs)

	browser := "chrome"
	if v.Session.Defaults.Browser != nil {
		browser = *v.Session.Defaults.Browser
	}
	p.refuse(!slices.Contains(s.Browsers, browser), "session.browser", "it accepts only %s, as stack.browsers does not list %s", offered, browser)
}

func onThisMachine(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	addr, err := netip.ParseAddr(u.Hostname())
	return strings.EqualFold(u.Hostname(), "localhost") || err == nil && (addr.IsLoopback() || addr.IsUnspecified())
}

// Notes says what the settings lead to that may come as a surprise.
func Notes(v settings.Values) (notes []string) {
	switch {
	case v.OwnGrid() || v.Stack.VPCID != "":
	case v.Stack.NAT == "":
		notes = append(notes, "The functions need a NAT to reach a Grid of your own over IPv4, so the stack has a NAT gateway, for about $37 a month. "+
			"Set stack.nat to instance for about $10, or to none if the Grid has IPv6 or is in a peered network.")
	case v.Stack.NAT == "none":
		notes = append(notes, "With no NAT, the functions reach your Grid only over IPv6 or in a peered network. If it is neither, set stack.nat to instance.")
	}
	if !v.Stack.Distribution {
		notes = append(notes, "With stack.distribution off there is no admin site, and no OAuth. MCP and REST take tokens and keys.")
	}
	return notes
}
