// Package hosts matches the hosts of addresses against an operator's lists. It
// looks no name up.
package hosts

import (
	"errors"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Pattern is a host, such as example.com, 10.0.0.7 or ::1, or "*." and a domain,
// which stands for that domain and every name under it. It holds only lower-case
// letters, digits and "*._-:", so it is safe in a script or a proxy's rule.
type Pattern string

var (
	errPattern = errors.New("it accepts hosts such as example.com, *.example.com or 10.0.0.7, with no scheme, port or path")
	name       = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
)

// Parse takes any letter case and script. Its error does not quote the text.
func Parse(text string) (Pattern, error) {
	written, wild := strings.CutPrefix(strings.TrimSpace(text), "*.")
	if addr, err := netip.ParseAddr(strings.Trim(written, "[]")); err == nil && !wild && addr.Zone() == "" {
		return Pattern(addr.Unmap().String()), nil
	}
	host := Of("http://" + written)
	_, notAddress := netip.ParseAddr(host)
	if strings.ContainsAny(written, `:/\?#@%`) || len(host) > 253 || !name.MatchString(host) || notAddress == nil {
		return "", errPattern
	}
	// Two final dots hide from the URL parser that a name ends in a number.
	if Of("http://"+host) != host {
		return "", errPattern
	}
	if wild {
		return Pattern("*." + host), nil
	}
	return Pattern(host), nil
}

// Host is the pattern's host, and whether it also stands for the names under it.
func (p Pattern) Host() (host string, under bool) { return strings.CutPrefix(string(p), "*.") }

// Matches takes a host as Of gives it.
func (p Pattern) Matches(host string) bool {
	own, under := p.Host()
	return host == own || under && strings.HasSuffix(host, "."+own)
}

// List is any number of patterns.
type List []Pattern

// Matches reports whether any pattern does.
func (l List) Matches(host string) bool {
	return slices.ContainsFunc(l, func(p Pattern) bool { return p.Matches(host) })
}

// Of is the host that a browser would visit for an address, or "" if it has none.
// Every spelling of a host gives the same text: lower case, in ASCII, without a
// final dot or brackets, and an IP address in its usual form.
func Of(address string) string {
	u, err := whatwg.Parse(address)
	if err != nil {
		return ""
	}
	host := strings.TrimRight(strings.Trim(u.Hostname(), "[]"), ".")
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.Unmap().String()
	}
	return host
}
