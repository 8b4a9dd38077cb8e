package infra

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"selenium-flow/shared/config/settings"
)

func TestABadOptionIsNamedWithWhatItAccepts(t *testing.T) {
	for yaml, want := range map[string]string{
		"stack.nat: free":                                 "stack.nat in .*: it accepts none, instance or gateway",
		"stack.max_node: 3":                               "unknown key stack.max_node; .*stack.max_nodes",
		"stack.node_memory_gb: 9":                         "stack.node_memory_gb: it accepts 2 to 8 when stack.node_cpus is 1",
		"stack: {node_cpus: 4, node_memory_gb: 4}":        "stack.node_memory_gb: it accepts 8 to 30",
		"stack.warm_pool: {chrome: 3, firefox: 3}":        "stack.warm_pool: it accepts at most 4",
		"stack: {browsers: chrome, warm_pool: firefox=1}": "stack.warm_pool: it accepts only chrome",
		"stack.browsers: firefox":                         "session.browser: it accepts only firefox",
		"stack.vpc_id: vpc-0123abcd":                      "stack.vpc_id: it needs stack.subnet_ids",
		"stack.subnet_ids: subnet-0123abcd":               "stack.subnet_ids: it needs stack.vpc_id",
		"stack: {vpc_id: vpc-0123abcd, nat: instance}":    "stack.nat: with stack.vpc_id",
		"stack.domain: flow.example.com":                  "stack.domain: it needs stack.hosted_zone_id",
		"stack.hosted_zone_id: Z01":                       "stack.hosted_zone_id: it needs stack.domain",
		"stack.certificate_arn: " + certificateARN:        "stack.certificate_arn: it needs stack.domain",
		"assistant.models: [{provider: openai, model: m, url: 'http://localhost:8080/v1'}]": "assistant.models: it accepts a url that AWS can reach",
		"grid.url: http://localhost:4444":                    "grid.url: it accepts an address that AWS can reach",
		"public_base_url: http://[::1]:8000":                 "public_base_url: it accepts the address that callers use",
		"{grid.url: 'http://grid', stack.grid_secret: url}":  "stack.grid_secret: it takes the place of grid.url",
		"grid.url: https://me:hunter2@grid.example.com":      "grid.url: .* set stack.grid_secret",
		"grid.url: https://hunter2@grid.example.com":         "grid.url: .* set stack.grid_secret",
		"{grid.url: 'http://grid', recording.enabled: true}": "recording.enabled: only the stack's own nodes",
		"auth.token: hunter2":                                "auth.token: .*\n.*put-secret-value --secret-id selenium-flow/token ",
		"auth.admin_token: hunter2":                          "auth.admin_token: .*\n.*selenium-flow/admin-token ",
		"auth.link_key: hunter2":                             "auth.link_key: .*\n.*selenium-flow/link-key ",
	} {
		out := t.TempDir()
		doc, err := resolve(yaml)
		if err == nil {
			err = Synth(Options{Settings: doc, Out: out})
		}
		if err == nil || !regexp.MustCompile(want).MatchString(err.Error()) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s", yaml, err, want)
		}
		if written, _ := os.ReadDir(out); len(written) > 0 {
			t.Errorf("%s: wrote %v", yaml, written)
		}
	}
}

func TestAServerWithNoTokenNeverDeploys(t *testing.T) {
	doc := settings.Defaults()
	doc.Values.Auth.Off = true
	if _, err := deployable(doc); err == nil || !strings.Contains(err.Error(), "--no-auth") {
		t.Errorf("got %v", err)
	}
}

func TestDefaultsFollowTheOptionsThatAreSet(t *testing.T) {
	doc, err := resolve("{session.browser: firefox, stack.browsers: firefox, stack.node_cpus: 4}")
	if err == nil {
		doc, err = deployable(doc)
	}
	if got := doc.Values.Stack; err != nil || len(got.WarmPool) != 0 || got.NodeMemoryGB != 8 {
		t.Errorf("got %+v, %v", got, err)
	}

	if doc, err = resolve("grid.url: https://grid.example.com"); err == nil {
		doc, err = deployable(doc)
	}
	if err != nil || doc.Values.OwnGrid() || doc.Values.Grid.URL != "https://grid.example.com" {
		t.Errorf("with a Grid's plain URL, got %+v, %v", doc.Values.Grid, err)
	}
	if notes := Notes(doc.Values); len(notes) != 1 || !strings.Contains(notes[0], "has a NAT gateway") || Notes(settings.Defaults().Values) != nil {
		t.Errorf("synthesis says %q", notes)
	}
}

// yamlExamples gives the YAML blocks of a page under docs, which must have one.
func yamlExamples(t *testing.T, name string) [][]string {
	t.Helper()
	page, err := os.ReadFile("../docs/" + name)
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(examples) == 0 {
		t.Fatalf("%s has no example: %v", name, err)
	}
	return examples
}

func TestTheGuidesExampleIsSynthesised(t *testing.T) {
	a := newVariant("guide", yamlExamples(t, "guide/deploy.md")[0][1]).open(t)
	if a.cfg.Stack.MaxNodes != 3 || !strings.Contains(string(a.raw), "ops@example.com") {
		t.Errorf("the stack lacks the example's options: %+v", a.cfg.Stack)
	}
}

func TestTheManualsExamplesDeploy(t *testing.T) {
	for _, example := range yamlExamples(t, "deploy.md") {
		doc, err := resolve(example[1])
		if err == nil {
			_, err = deployable(doc)
		}
		if err != nil {
			t.Errorf("%s: %v", example[1], err)
		}
	}
}
