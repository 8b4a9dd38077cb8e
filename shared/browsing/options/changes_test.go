package options_test

import (
	"math/rand/v2"
	"testing"

	"selenium-flow/shared/browsing/options"
)

func TestOnlyWhatIsAskedForReplacesABrowser(t *testing.T) {
	for name, c := range map[string]struct {
		configWas, clientWas, config, client, passed string
		asked                                        bool
	}{
		"a new default":              {config: `{"width":700,"browser":"firefox","version":"9999","headless":true}`},
		"a default that was reset":   {configWas: `{"width":700,"version":"152"}`},
		"the config's capabilities":  {config: `{"capabilities":{"a:b":1}}`},
		"a client with no header":    {clientWas: `{"browser":"firefox"}`},
		"a header that agrees":       {configWas: `{"width":700}`, config: `{"width":800}`, client: `{"width":700}`},
		"an argument that agrees":    {config: `{"width":800,"height":600}`, passed: `{"width":1280}`},
		"another header":             {clientWas: `{"width":700}`, client: `{"width":800}`, asked: true},
		"the new default, passed":    {config: `{"width":800}`, passed: `{"width":800}`, asked: true},
		"latest, passed":             {configWas: `{"version":"152"}`, config: `{"version":"152"}`, passed: `{"version":"latest"}`, asked: true},
		"latest, in a header":        {configWas: `{"version":"152"}`, config: `{"version":"152"}`, client: `{"version":"latest"}`, asked: true},
		"the caller's capabilities ": {passed: `{"capabilities":{"a:b":1}}`, asked: true},
	} {
		live, _ := options.Resolve(layer(t, c.configWas), layer(t, c.clientWas), options.Resolved{}, options.Settings{})
		next, _ := options.Resolve(layer(t, c.config), layer(t, c.client), live, layer(t, c.passed))
		if changes := next.ChangesFrom(live, layer(t, c.client), layer(t, c.passed)); len(changes) == 0 && c.client == "" || options.Asked(changes) != c.asked {
			t.Errorf("%s: got %+v", name, changes)
		}
	}
}

func TestAJoinLeavesTheSettingsTrue(t *testing.T) {
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 2))
		live, _ := options.Resolve(randomLayer(random, false), randomLayer(random, false), options.Resolved{}, randomLayer(random, true))
		next, _ := options.Resolve(randomLayer(random, false), options.Settings{}, live, options.Settings{})
		if changes := next.ChangesFrom(live, options.Settings{}, options.Settings{}); options.Asked(changes) {
			t.Fatalf("seed %d: an open that asks for nothing replaces the browser, for %+v", seed, changes)
		}
		if joined := live.Joined(next); !joined.Consistent() || !sameBrowser(joined, live) {
			t.Fatalf("seed %d: %v became %v", seed, flat(t, live), flat(t, joined))
		}
	}
}
