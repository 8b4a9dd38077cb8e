package settings

import (
	"slices"
	"strings"
	"time"
)

// Key describes one setting. The file, the environment, the flags and the
// reference in the docs all derive from the table of keys.
type Key struct {
	// Name is the key in a file, with a dot for each level.
	Name string
	Doc  string
	// Default is the value as a user would write it; empty means unset.
	Default string
	// FormerEnv is a variable that once set it, and that is refused rather than ignored.
	FormerEnv string
	// Sensitive values are never shown.
	Sensitive bool
	// Switch lets its flag stand alone, for true.
	Switch bool

	field
}

// Keys lists every setting, in the order of the reference.
func Keys() []Key { return slices.Clone(keys) }

// Env is the key's environment variable: a.b_c is A_B_C.
func (k Key) Env() string { return strings.ToUpper(strings.ReplaceAll(k.Name, ".", "_")) }

// Flag is the key's flag without its dashes: a.b_c is a-b-c.
func (k Key) Flag() string { return strings.NewReplacer(".", "-", "_", "-").Replace(k.Name) }

const (
	configFileKey   = "config_file"
	capabilitiesKey = "session.capabilities"
)

var keys = slices.Concat([]Key{
	{
		Name: configFileKey, Doc: "YAML or JSON file to read settings from",
		field: text(func(v *Values) *string { return &v.ConfigFile }, anyText),
	},
	{
		Name: "host", Default: "127.0.0.1", Doc: "Address to listen on",
		field: text(func(v *Values) *string { return &v.Host }, host),
	},
	{
		Name: "port", Default: "8000", Doc: "Port to listen on; 0 picks a free one",
		field: number(func(v *Values) *int { return &v.Port }, 0, 65535),
	},
	{
		Name: "log_level", Default: "info", Doc: "Least severe level to log: debug, info, warning, error or critical",
		field: logLevel,
	},
	{
		Name: "route_prefix", Default: "/", Doc: "Path under which MCP and REST are served",
		field: text(func(v *Values) *string { return &v.RoutePrefix }, routePrefix),
	},
	{
		Name: publicURLKey, Doc: "URL at which callers reach the server, when a proxy stands in front of it",
		field: text(func(v *Values) *string { return &v.PublicBaseURL }, publicURL),
	},
	{
		Name: "auth.token", Sensitive: true, Doc: "Bearer token that callers send; generated and kept when unset",
		field: text(func(v *Values) *string { return &v.Auth.Token }, credential),
	},
	{
		Name: "auth.admin_token", Sensitive: true, Doc: "The operator's token; auth.token when only that is given",
		field: text(func(v *Values) *string { return &v.Auth.AdminToken }, credential),
	},
	{
		Name: "auth.link_key", Sensitive: true, Doc: "Key for signing links; auth.token when only that is given",
		field: text(func(v *Values) *string { return &v.Auth.LinkKey }, credential),
	},
	{
		Name: gridURLKey, Doc: "Selenium Grid that you already run, with any credentials in the URL; unset starts one",
		field: text(func(v *Values) *string { return &v.Grid.URL }, gridURL),
	},
	{
		Name: "workspace.ttl", Default: "86400", FormerEnv: "SESSION_TTL", Doc: "Seconds that a workspace is kept after its last use",
		field: seconds(func(v *Values) *time.Duration { return &v.Workspace.TTL }, 1, 10*365*86400),
	},
	browserKey("browser", "Browser to open when a caller names none: chrome or firefox"),
	browserKey("version", "Browser version to ask the Grid for"),
	browserKey("width", "Window width in pixels"),
	browserKey("height", "Window height in pixels"),
	browserKey("page_load_timeout", "Seconds that a page may take to load"),
	browserKey("script_timeout", "Seconds that a script may run"),
	browserKey("capabilities", "WebDriver capabilities for every browser, as a JSON object"),
	{
		Name: "session.max_waiters", Default: "8", Doc: "Calls that may queue for one browser, at most 256; the next is refused",
		field: number(func(v *Values) *int { return &v.Session.MaxWaiters }, 1, 256),
	},
	{
		Name: "session.keep_alive", Default: "900", Doc: "Seconds that a browser is kept after its last use, at most 3600; 0 leaves it to the Grid's own timeout",
		field: seconds(func(v *Values) *time.Duration { return &v.Session.KeepAlive }, 0, 3600),
	},
	{
		Name: "session.sub_ttl", Default: "3600", Doc: "Seconds that a session other than its workspace's main one is kept after its last use",
		field: seconds(func(v *Values) *time.Duration { return &v.Session.SubTTL }, 1, 365*86400),
	},
	{
		Name: "mcp.answer_within", Default: "50", Doc: "Seconds within which every MCP call answers, at most 840",
		field: seconds(func(v *Values) *time.Duration { return &v.MCP.AnswerWithin }, 1, 840),
	},
	{
		Name: "mcp.apps", FormerEnv: "APPS_ENABLED", Default: "true", Doc: "Offer show, and its view in the chat, to clients that render MCP Apps",
		field: text(func(v *Values) *bool { return &v.MCP.Apps }, boolean),
	},
}, filesKeys, secretsKeys, captureKeys, navigationKeys, runsKeys, webhooksKeys, siteKeys, liveKeys, oidcKeys, oauthKeys, assistantKeys, stackKeys)

func browserKey(name, doc string) Key {
	return Key{Name: "session." + name, Doc: doc, field: browserSetting(name)}
}

func lookup(name string) (Key, bool) {
	i := slices.IndexFunc(keys, func(k Key) bool { return k.Name == name })
	if i < 0 {
		return Key{}, false
	}
	return keys[i], true
}
