package settings

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type table = map[string]string

func resolve(env, flags table) (Document, error) {
	return Resolve(func(name string) string { return env[name] }, flags)
}

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "flow.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustKey(t *testing.T, name string) Key {
	t.Helper()
	key, ok := lookup(name)
	if !ok {
		t.Fatalf("no key %s", name)
	}
	return key
}

func TestDefaults(t *testing.T) {
	want := Values{Host: "127.0.0.1", Port: 8000, LogLevel: slog.LevelInfo}
	want.Workspace.TTL = 24 * time.Hour
	want.Session.MaxWaiters = 8
	want.Session.KeepAlive = 15 * time.Minute
	want.Stack = Stack{
		Name: "selenium-flow", Browsers: []string{"chrome", "firefox"}, Distribution: true,
		MaxNodes: 4, NodeCPUs: 1, RateLimit: 100,
	}
	want.MCP.AnswerWithin, want.MCP.Apps = 50*time.Second, true
	want.Files = Files{LinkTTL: time.Hour, RetentionDays: 30}
	want.Capture.TTL = 3 * time.Hour
	want.Runs = Runs{MaxDuration: 6 * time.Hour, MaxOwnBrowsers: 8}
	want.Session.SubTTL, want.Recording.Wait = time.Hour, 10*time.Minute
	want.Live = Live{Enabled: true, Grace: 30 * time.Second, AwaitCap: 90 * time.Second}
	want.OAuth = OAuth{Enabled: true, MetadataDocuments: true}
	want.OIDC = OIDC{RolesClaim: "roles", Scope: "openid profile"}

	doc, err := resolve(table{"UNKNOWN_NAME": "x", "AUTH_OFF": "true"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, doc.Values); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestStrongestLayerThatIsNotBlankWins(t *testing.T) {
	for _, file := range []string{"", "1"} {
		for _, env := range []string{"", " ", "2"} {
			for _, arg := range []string{"", "\t", "3"} {
				wantPort, wantSource := 8000, FromDefault
				switch {
				case arg == "3":
					wantPort, wantSource = 3, FromArgs
				case env == "2":
					wantPort, wantSource = 2, FromEnv
				case file == "1":
					wantPort, wantSource = 1, FromFile
				}
				doc, err := resolve(table{"PORT": env, "CONFIG_FILE": saved(t, "port: "+file)}, table{"port": arg})
				if err != nil || doc.Values.Port != wantPort || doc.Sources["port"] != wantSource {
					t.Errorf("file %q, env %q, flag %q: got %d from %s, %v", file, env, arg, doc.Values.Port, doc.Sources["port"], err)
				}
			}
		}
	}
}

func TestAFormerVariableIsRefusedWithItsNewName(t *testing.T) {
	for want, env := range map[string]table{
		"SESSION_TTL is now WORKSPACE_TTL": {"SESSION_TTL": "60", "WORKSPACE_TTL": "90"},
		"APPS_ENABLED is now MCP_APPS":     {"APPS_ENABLED": "false"},
	} {
		if _, err := resolve(env, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v", env, err)
		}
	}
}

func TestEveryKeyIsReadFromEveryLayer(t *testing.T) {
	const certificate = "arn:aws:acm:eu-west-1:111122223333:certificate/01234567-89ab-cdef-0123-456789abcdef"
	samples := map[string][2]string{ // as given, as shown
		"host":                      {"[::1]", "::1"},
		"port":                      {"0", "0"},
		"log_level":                 {"WARN", "warning"},
		"route_prefix":              {"a/b.c/", "/a/b.c"},
		"public_base_url":           {"HTTPS://flow.example.com/x/", "https://flow.example.com/x"},
		"auth.token":                {"t", "***"},
		"auth.admin_token":          {"a", "***"},
		"auth.link_key":             {"k", "***"},
		"grid.url":                  {"http://me:p@ss@grid:4444/wd/hub", "http://***@grid:4444/wd/hub"},
		"workspace.ttl":             {" 60 ", "60"},
		"session.browser":           {"Firefox", "firefox"},
		"session.version":           {"120.10", "120.10"},
		"session.width":             {"801", "801"},
		"session.height":            {"602", "602"},
		"session.page_load_timeout": {"11", "11"},
		"session.script_timeout":    {"12", "12"},
		"session.capabilities":      {`{"pageLoadStrategy": "eager"}`, `{"pageLoadStrategy":"eager"}`},
		"session.max_waiters":       {"32", "32"},
		"mcp.answer_within":         {"840", "840"},
		"session.keep_alive":        {"0", "0"},
		"oauth.metadata_documents":  {"no", "false"},
		"oauth.enabled":             {"off", "false"},
		"mcp.apps":                  {"off", "false"},
		"grid.console_url":          {"http://grid:4444/ui/", "http://grid:4444/ui"},
		"security.frame_ancestors":  {"HTTPS://*.example.com/", "https://*.example.com"},
		"link_ttl":                  {"60", "60"},
		"retention.days":            {"7", "7"},
		"secrets.dirs":              {"/a:/b", "/a:/b"},
		"secrets.allow_any_site":    {"on", "true"},
		"capture.ttl":               {"600", "600"},
		"navigation.allow_hosts":    {"Example.com, *.Bücher.de", "example.com,*.xn--bcher-kva.de"},
		"navigation.deny_hosts":     {"10.0.0.7", "10.0.0.7"},
		"runs.max_duration":         {"60", "60"},
		"runs.max_own_browsers":     {"2", "2"},
		"webhooks.allow_hosts":      {"hooks.example.com", "hooks.example.com"},
		"webhooks.allow_private":    {"10.1.2.3/16", "10.1.0.0/16"},
		"session.sub_ttl":           {"120", "120"},
		"live.enabled":              {"no", "false"},
		"live.grace":                {"5", "5"},
		"live.await_cap":            {"840", "840"},
		"recording.enabled":         {"on", "true"},
		"recording.wait":            {"60", "60"},
		"oidc.issuer":               {"https://ID.example.com/", "https://ID.example.com/"},
		"oidc.audience":             {"browsers", "browsers"},
		"oidc.jwks_uri":             {"http://localhost:9000/keys", "http://localhost:9000/keys"},
		"oidc.roles":                {"agent, Ops", "agent,Ops"},
		"oidc.roles_claim":          {"realm.roles", "realm.roles"},
		"oidc.client_id":            {"site", "site"},
		"oidc.admin_roles":          {"operator", "operator"},
		"oidc.scope":                {"openid offline_access", "openid offline_access"},
		"oidc.origins":              {"https://Auth.example.com", "https://auth.example.com"},
		"stack.name":                {"flow-2", "flow-2"},
		"stack.browsers":            {"Firefox, chrome firefox", "firefox,chrome"},
		"stack.warm_pool":           {"Firefox = 2, chrome:0", "chrome=0,firefox=2"},
		"stack.max_nodes":           {"2000", "2000"},
		"stack.dashboard":           {"Yes", "true"},
		"stack.distribution":        {"no", "false"},
		"stack.node_cpus":           {"4", "4"},
		"stack.node_memory_gb":      {"30", "30"},
		"stack.spot":                {"Yes", "true"},
		"stack.allow_private":       {"10.1.2.3/16,192.168.0.9", "10.1.0.0/16,192.168.0.9/32"},
		"stack.rate_limit":          {"5", "5"},
		"stack.alert_email":         {"a+b@example.com", "a+b@example.com"},
		"stack.nat":                 {"Instance", "instance"},
		"stack.vpc_id":              {"vpc-0123abcd", "vpc-0123abcd"},
		"stack.subnet_ids":          {"subnet-0123abcd", "subnet-0123abcd"},
		"stack.domain":              {"Flow.Example.com.", "flow.example.com"},
		"stack.certificate_arn":     {certificate, certificate},
		"stack.hosted_zone_id":      {"Z012AB", "Z012AB"},
		"stack.ecr_prefix":          {"docker-hub", "docker-hub"},
		"stack.grid_secret":         {"team/grid", "team/grid"},
		"assistant.models":          {"[{provider: openai, model: small}]", "small"},
		"stack.table_name":          {"Old-Table", "Old-Table"},
		"stack.bucket_name":         {"old-bucket", "old-bucket"},
	}
	for _, key := range Keys() {
		// The entries are a mapping that only the file can hold.
		if key.Name == configFileKey || key.Name == "secrets.entries" {
			continue
		}
		given, want := samples[key.Name][0], samples[key.Name][1]
		for source, layer := range map[Source][2]table{
			FromFile: {{}, {"config-file": saved(t, key.Name+": '"+given+"'")}},
			FromEnv:  {{key.Env(): given}, nil},
			FromArgs: {{}, {key.Flag(): given}},
		} {
			// The provider's keys come together.
			for _, other := range oidcKeys {
				if other.Name != key.Name && strings.HasPrefix(key.Name, "oidc.") {
					layer[0][other.Env()] = samples[other.Name][0]
				}
			}
			doc, err := resolve(layer[0], layer[1])
			if err != nil || doc.Shown(key) != want || doc.Sources[key.Name] != source {
				t.Errorf("%s from %s: got %q from %s, %v; want %q", key.Name, source, doc.Shown(key), doc.Sources[key.Name], err, want)
			}
		}
	}
}

func TestBadValueIsNamedButNotEchoed(t *testing.T) {
	for name, values := range map[string][]string{
		"host":                 {"http://hunter2", "hunter2:80"},
		"port":                 {"hunter2", "65536", "-7", "80.5"},
		"log_level":            {"hunter2"},
		"route_prefix":         {"/hunter2/{x}", "/hunter2/../b", "/hunter2//b"},
		"public_base_url":      {"hunter2.example.com", "https://me:hunter2@example.com", "https://example.com?hunter2"},
		"auth.token":           {"hunter2\nx", "hunter2é", strings.Repeat("x", 4097)},
		"grid.url":             {"hunter2:4444", "http://me:hunter2%@grid", "http://me:12/hunter2@grid", "http://me:12#hunter2@grid"},
		"workspace.ttl":        {"24h", "99999999999999999999"},
		"session.browser":      {"hunter2"},
		"session.width":        {"hunter2"},
		"session.capabilities": {`{"hunter2"`, `["hunter2"]`},
		"session.max_waiters":  {"257"},
		"mcp.answer_within":    {"841"},
		"session.keep_alive":   {"3601"},
		"stack.name":           {"Hunter2", "hunter2-"},
		"stack.browsers":       {"chrome,hunter2", ",,"},
		"stack.warm_pool":      {"7", "hunter2=1", "chrome=101", "chrome=1,chrome=2"},
		"stack.node_cpus":      {"3"},
		"stack.spot":           {"hunter2"},
		"stack.allow_private":  {"hunter2.internal", "10.0.0.0/33"},
		"stack.alert_email":    {"hunter2", "a@example.com,b@example.com"},
		"stack.subnet_ids":     {"subnet-0123abcd,hunter2"},
		"stack.domain":         {"https://hunter2.example.com", "hunter2"},
		"stack.grid_secret":    {"https://me:hunter2@grid"},
	} {
		key := mustKey(t, name)
		for _, value := range values {
			_, err := resolve(table{key.Env(): value}, nil)
			if err == nil {
				t.Errorf("%s=%q was accepted", name, value)
				continue
			}
			text := err.Error()
			if !strings.Contains(text, name+" in the environment variable "+key.Env()+": it accepts") ||
				strings.Contains(text, "hunter2") || strings.Contains(text, value) {
				t.Errorf("%s=%q: %s", name, value, text)
			}
		}
	}
}

func TestEveryBadValueIsReportedEvenWhenReplaced(t *testing.T) {
	path := saved(t, "\nport: x\n")
	_, err := resolve(nil, table{"config-file": path, "port": "1", "session-width": "x"})
	for _, want := range []string{"port in " + path + ", line 2", "session.width in the flag --session-width"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to say %q", err, want)
		}
	}
}

func TestDocumentReachesFunctionsWithoutItsCredentials(t *testing.T) {
	doc, err := resolve(table{
		"AUTH_TOKEN": "hunter1", "AUTH_ADMIN_TOKEN": "hunter2", "AUTH_LINK_KEY": "hunter3", "LOG_LEVEL": "critical",
		"PORT": "0", "SESSION_WIDTH": "800", "SESSION_CAPABILITIES": `{"pageLoadStrategy":"eager"}`, "GRID_URL": "http://a:b@grid",
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := doc.Write(path); err != nil {
		t.Fatal(err)
	}
	if content, err := os.ReadFile(path); err != nil || strings.Contains(string(content), "hunter") {
		t.Errorf("saved %s, %v", content, err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("saved as %v, %v", info, err)
	}

	got, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	doc.Values.Auth = Values{}.Auth
	if diff := cmp.Diff(doc, got); diff != "" {
		t.Errorf("(-written +read):\n%s", diff)
	}
}

func TestListsAndCountsMayBeWrittenAsYAML(t *testing.T) {
	doc, err := fromFile(t, "stack:\n  browsers:\n    - firefox\n  warm_pool: {firefox: 2}\n  allow_private: []\n")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := doc.Write(path); err != nil {
		t.Fatal(err)
	}
	got, err := Read(path)
	if stack := got.Values.Stack; err != nil || !cmp.Equal(stack.Browsers, []string{"firefox"}) || !cmp.Equal(stack.WarmPool, map[string]int{"firefox": 2}) {
		t.Errorf("got %+v, %v", stack, err)
	}
	if _, err := fromFile(t, "stack.browsers: [[chrome]]"); err == nil || !strings.Contains(err.Error(), "stack.browsers takes plain items") {
		t.Errorf("a nested list: %v", err)
	}
}

func TestEnvironmentFillsWhatADeploymentCannotSave(t *testing.T) {
	doc := Defaults()
	doc.Values.PublicBaseURL = "https://saved.example.com"
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := doc.Write(path); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PUBLIC_BASE_URL", "https://late.example.com")
	t.Setenv("GRID_URL", "https://me:pw@grid/\n")
	got, err := Read(path)
	if err != nil || got.Values.Grid.URL != "https://me:pw@grid" || got.Values.PublicBaseURL != "https://saved.example.com" {
		t.Errorf("got %+v, %v", got.Values, err)
	}
	t.Setenv("GRID_URL", `{"password":"hunter2"}`)
	if _, err := Read(path); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a secret that is no URL: %v", err)
	}
}
