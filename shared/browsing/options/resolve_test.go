package options_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/fault"
)

func layer(t *testing.T, text string) options.Settings {
	t.Helper()
	var s options.Settings
	if err := json.Unmarshal([]byte(text), &s); text != "" && err != nil {
		t.Fatal(err)
	}
	return s
}

// flat is each setting as "value by source".
func flat(t *testing.T, r options.Resolved) map[string]string {
	t.Helper()
	out := map[string]string{}
	for name, value := range fieldsOf(t, r.Settings) {
		out[name] = value + " by " + string(r.SetBy[name])
	}
	return out
}

func fieldsOf(t *testing.T, s options.Settings) map[string]string {
	t.Helper()
	var raw map[string]json.RawMessage
	encoded, _ := json.Marshal(s)
	if err := json.Unmarshal(encoded, &raw); err != nil {
		t.Fatal(err)
	}
	out := map[string]string{}
	for name, value := range raw {
		out[name] = strings.Trim(string(value), `"`)
	}
	return out
}

func TestResolve(t *testing.T) {
	type want = map[string]string
	for name, c := range map[string]struct {
		config, client string
		opens          []string
		want           want
	}{
		"nothing set": {opens: []string{""}, want: want{}},
		"each layer beats the one below": {
			config: `{"width":1,"height":1,"script_timeout":1,"page_load_timeout":1}`, client: `{"width":2,"height":2,"script_timeout":2}`,
			opens: []string{`{"width":3,"height":3}`, `{"width":4}`},
			want:  want{"width": "4 by caller", "height": "3 by caller", "script_timeout": "2 by client", "page_load_timeout": "1 by config"},
		},
		"another browser drops the version below": {
			config: `{"version":"152"}`, opens: []string{`{"browser":"firefox"}`}, want: want{"browser": "firefox by caller"},
		},
		"the same browser keeps it": {
			config: `{"version":"152"}`, opens: []string{`{"browser":"chrome"}`}, want: want{"browser": "chrome by caller", "version": "152 by config"},
		},
		"going back to a browser brings back its version": {
			config: `{"version":"152"}`, opens: []string{`{"browser":"firefox","version":"140"}`, `{"browser":"chrome"}`},
			want: want{"browser": "chrome by caller", "version": "152 by config"},
		},
		"a version stands beside its browser": {
			config: `{"version":"152"}`, client: `{"browser":"firefox","version":"140"}`, opens: []string{""},
			want: want{"browser": "firefox by client", "version": "140 by client"},
		},
		"a passed version pins the browser in effect": {
			client: `{"browser":"firefox"}`, opens: []string{`{"version":" 140 "}`},
			want: want{"browser": "firefox by caller", "version": "140 by caller"},
		},
		"latest forgets the version and pins nothing": {
			config: `{"version":"152"}`, opens: []string{`{"version":"Latest"}`}, want: want{},
		},
		"a blank version is not passed": {config: `{"version":"152"}`, opens: []string{`{"version":" "}`}, want: want{"version": "152 by config"}},
		"capabilities carry over whole": {
			opens: []string{`{"capabilities":{"se:name":"a","platformName":"linux"}}`, `{"capabilities":{"se:name":"b"}}`, ""},
			want:  want{"capabilities": `{"se:name":"b"} by caller`},
		},
		"an empty object clears them":         {opens: []string{`{"capabilities":{"se:name":"a"}}`, `{"capabilities":{}}`}, want: want{}},
		"the config's capabilities stay back": {config: `{"capabilities":{"proxy":{"httpProxy":"u:pw@h"}}}`, opens: []string{""}, want: want{}},
	} {
		t.Run(name, func(t *testing.T) {
			var r options.Resolved
			for _, passed := range c.opens {
				var err error
				if r, err = options.Resolve(layer(t, c.config), layer(t, c.client), r, layer(t, passed)); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(c.want, flat(t, r)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestResolveRefusesABadVersion(t *testing.T) {
	_, err := options.Resolve(options.Settings{}, options.Settings{}, options.Resolved{}, layer(t, `{"version":"1 or 2"}`))
	if !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), "version") {
		t.Errorf("got %v", err)
	}
}

func randomLayer(random *rand.Rand, byCaller bool) options.Settings {
	var s options.Settings
	for _, choice := range [][]string{
		{"browser", "chrome", "firefox"}, {"version", "140", "152", "latest"}, {"width", "800", "1280"}, {"height", "600", "900"},
		{"page_load_timeout", "5", "60"}, {"script_timeout", "5", "60"}, {"headless", "true", "false"},
	} {
		if random.IntN(3) == 0 {
			if err := s.Set(choice[0], choice[1+random.IntN(len(choice)-1)]); err != nil {
				panic(err)
			}
		}
	}
	if byCaller && random.IntN(3) == 0 {
		s.Insecure = new(random.IntN(2) == 0)
	}
	return s
}

// TestResolveProperties runs sessions of many opens while the config and the
// client change under them, against a model that reads the layers top down.
func TestResolveProperties(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		var last options.Resolved
		remembered := map[string]string{}
		for range 8 {
			config, client, passed := randomLayer(random, false), randomLayer(random, false), randomLayer(random, true)
			before := flat(t, last)
			got, err := options.Resolve(config, client, last, passed)
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			var want map[string]string
			want, remembered = model(fieldsOf(t, config), fieldsOf(t, client), remembered, fieldsOf(t, passed))
			if diff := cmp.Diff(want, flat(t, got)); diff != "" {
				t.Fatalf("seed %d: %s", seed, diff)
			}
			if !got.Consistent() || !maps.Equal(before, flat(t, last)) {
				t.Fatalf("seed %d: the result is unsound, or the earlier one was changed", seed)
			}
			// Repeating an open must join the browser that it opened.
			if again, _ := options.Resolve(config, client, got, passed); !sameBrowser(again, got) {
				t.Fatalf("seed %d: a repeated open asks for %v after %v", seed, flat(t, again), flat(t, got))
			}
			last = got
		}
	}
}

func model(config, client, earlier, passed map[string]string) (resolved, remembered map[string]string) {
	if passed["browser"] != "" && earlier["browser"] != "" && passed["browser"] != earlier["browser"] {
		delete(earlier, "browser")
		delete(earlier, "version")
	}
	layers := []map[string]string{passed, earlier, client, config}
	sources := []string{"caller", "caller", "client", "config"}
	browserFrom := func(top int) string {
		for _, l := range layers[top:] {
			if l["browser"] != "" {
				return l["browser"]
			}
		}
		return "chrome"
	}
	if v := passed["version"]; v != "" && v != "latest" {
		passed["browser"] = browserFrom(0)
	}

	resolved, remembered = map[string]string{}, map[string]string{}
	decided := map[string]bool{}
	for i, l := range layers {
		for name, value := range l {
			if !decided[name] && value != "latest" {
				resolved[name] = value + " by " + sources[i]
				if sources[i] == "caller" {
					remembered[name] = value
				}
			}
			decided[name] = true
		}
		if browserFrom(i) != browserFrom(i+1) {
			decided["version"] = true
		}
	}
	return resolved, remembered
}

func TestSound(t *testing.T) {
	type sources = map[string]options.Source
	for name, setBy := range map[string]sources{
		"missing": nil, "lacks a setting": {}, "has one more": {"width": "caller", "height": "caller"},
		"names another": {"height": "caller"}, "unknown source": {"width": "someone"},
	} {
		if (options.Resolved{Settings: layer(t, `{"width":5}`), SetBy: setBy}).Consistent() {
			t.Errorf("a set_by that is %s passes as sound", name)
		}
	}
}

func TestSameBrowser(t *testing.T) {
	for _, c := range []struct {
		configA, a, configB, b string
		same                   bool
	}{
		{a: ``, b: `{"browser":"chrome","insecure":false,"width":1280}`, same: true},
		{configA: `{"width":700}`, b: `{"width":700}`, same: true},
		{a: `{"capabilities":{"a:b":{"x":1,"y":2}}}`, b: `{"capabilities":{"a:b":{ "y":2, "x":1 }}}`, same: true},
		{a: ``, b: `{"insecure":true}`},
		{a: ``, b: `{"version":"152"}`},
		{a: `{"capabilities":{"a:b":1}}`, b: `{"capabilities":{"a:b":2}}`},
		{configA: `{"capabilities":{"a:b":1}}`, configB: `{"capabilities":{"a:b":2}}`},
	} {
		a, _ := options.Resolve(layer(t, c.configA), options.Settings{}, options.Resolved{}, layer(t, c.a))
		b, _ := options.Resolve(layer(t, c.configB), options.Settings{}, options.Resolved{}, layer(t, c.b))
		if sameBrowser(a, b) != c.same {
			t.Errorf("%+v: got %v", c, !c.same)
		}
	}
}

// sameBrowser reports whether two sets of values open the same browser, wherever they came from.
func sameBrowser(a, b options.Resolved) bool {
	return len(a.ChangesFrom(b, options.Settings{}, options.Settings{})) == 0
}
