package settings

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// FromSite is the layer of changes made on the admin site, which beats all others.
const FromSite Source = "site"

// overridable keys take effect without a deploy. session.capabilities is not among
// them, because it can run programs on a node.
var overridable = []string{
	"session.browser", "session.version", "session.width", "session.height", "session.page_load_timeout",
	"session.script_timeout", "session.keep_alive", allowHostsKey, denyHostsKey, "webhooks.allow_hosts",
}

// Overridable reports whether the admin site may change the key.
func (k Key) Overridable() bool { return slices.Contains(overridable, k.Name) }

// OverridableKey finds a key that the admin site may change.
func OverridableKey(name string) (Key, error) {
	key, _ := lookup(name)
	if !key.Overridable() {
		return key, fmt.Errorf("only these can be changed without a deploy: %s", strings.Join(overridable, ", "))
	}
	return key, nil
}

// With lays one of the site's changes over the document.
func (d Document) With(name, text string) (Document, error) {
	key, err := OverridableKey(name)
	if err != nil {
		return d, err
	}
	changed := d
	if err := key.set(&changed.Values, text); err != nil {
		return d, err
	}
	changed.Sources = maps.Clone(d.Sources)
	changed.Sources[name] = FromSite
	return changed, nil
}

// Site holds the settings of the admin site's page.
type Site struct {
	// ConsoleURL is a Grid console to show in a frame, or empty.
	ConsoleURL     string   `json:"console_url"`
	FrameAncestors []string `json:"frame_ancestors"`
}

var siteKeys = []Key{
	{
		Name: "grid.console_url", Doc: "A Grid console for the admin site to show in a frame",
		field: text(func(v *Values) *string { return &v.Site.ConsoleURL }, publicURL),
	},
	{
		Name: "security.frame_ancestors", Doc: "Origins that may show the admin site in a frame, such as https://example.com or https://*.example.com; unset allows none",
		field: list(func(v *Values) *[]string { return &v.Site.FrameAncestors }, siteOrigin),
	},
}

var originPattern = regexp.MustCompile(`^https?://(\*\.)?[a-z0-9][a-z0-9.-]*(:\d{1,5})?$`)

func siteOrigin(text string) (string, error) {
	if text = strings.TrimSuffix(strings.ToLower(text), "/"); !originPattern.MatchString(text) {
		return "", errors.New("it accepts origins such as https://example.com or https://*.example.com, and never a bare *")
	}
	return text, nil
}

// Policy is the page's Content-Security-Policy. The socket's origin may be empty,
// if it is the page's own.
func (v Values) Policy(socketOrigin, bucketOrigin string) string {
	s, frames := v.Site, "'none'"
	if console, err := url.Parse(s.ConsoleURL); err == nil && originPattern.MatchString(console.Scheme+"://"+strings.ToLower(console.Host)) {
		frames = console.Scheme + "://" + console.Host
	}
	ancestors := "'none'"
	if len(s.FrameAncestors) > 0 {
		ancestors = strings.Join(s.FrameAncestors, " ")
	}
	return strings.Join([]string{
		"default-src 'none'", "script-src 'self'", "style-src 'self'", "base-uri 'none'", "form-action 'none'",
		"img-src 'self' data: " + bucketOrigin, "media-src 'self' " + bucketOrigin,
		strings.TrimSpace(strings.Join(slices.Concat([]string{"connect-src 'self'", bucketOrigin}, v.OIDC.siteOrigins(), []string{socketOrigin}), " ")),
		"frame-src " + frames, "frame-ancestors " + ancestors,
	}, "; ")
}
