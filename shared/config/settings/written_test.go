package settings

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestTextIsAsWrittenInEverySource(t *testing.T) {
	for name, texts := range map[string][]string{
		"auth.token": {"007", "1e3", "NO", "0x1F", "12:30", "+49", "True", "1_000", "2030-01-31", ".inf"}, "session.version": {"152.10", "0152"},
		"navigation.allow_hosts": {"no", "on,true"}, "host": {"no"}, "stack.name": {"no"},
	} {
		key, _ := lookup(name)
		for _, text := range texts {
			file := name + ": " + text
			if key.several {
				file = name + ": [" + text + "]"
			}
			for source, given := range map[string][2]table{
				"file": {nil, {"config-file": saved(t, file)}}, "variable": {{key.Env(): text}, nil}, "flag": {nil, {key.Flag(): text}},
			} {
				if doc, err := resolve(given[0], given[1]); err != nil || key.get(&doc.Values) != text {
					t.Errorf("%s in a %s gives %q, %v", file, source, key.get(&doc.Values), err)
				}
			}
		}
	}
}

func TestTextInCapabilitiesIsAsWritten(t *testing.T) {
	doc, err := fromFile(t, "session.capabilities:\n  se:name: 1.10\n  x:y: {pin: 007, zip: 089, tel: +4930, land: NO, size: 2, half: 0.5, fast: true, 1.10: a, tags: [1e3, True]}")
	got, _ := json.Marshal(doc.Values.Session.Defaults.Capabilities)
	const want = `{"se:name":"1.10","x:y":{"1.10":"a","fast":true,"half":0.5,"land":"NO","pin":"007","size":2,"tags":["1e3","True"],"tel":"+4930","zip":"089"}}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAValueThatWouldBeLostIsRefused(t *testing.T) {
	if _, err := fromFile(t, "auth:\n  token: #hunter2\nport: 1"); err == nil || !strings.Contains(err.Error(), "line 2") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a token that reads as a comment gives %v", err)
	}
	if _, err := fromFile(t, "auth.token: # none yet\nport: #8000"); err != nil {
		t.Errorf("real comments give %v", err)
	}
	if _, err := resolve(table{"SESSION_CAPABILITIES": "{\"se:name\": \"caf\xe9\"}"}, nil); err == nil || !strings.Contains(err.Error(), "UTF-8") {
		t.Errorf("a variable in Latin-1 gives %v", err)
	}
}

func TestAWholeNumberMayHaveAZeroFraction(t *testing.T) {
	doc, err := fromFile(t, `{"port": 9000.0, "workspace.ttl": 60.00, "session": {"width": 800.0, "version": 152.0}}`)
	for name, want := range map[string]string{"port": "9000", "workspace.ttl": "60", "session.width": "800", "session.version": "152.0"} {
		if key, _ := lookup(name); err != nil || doc.Shown(key) != want {
			t.Errorf("%s is %q, %v", name, doc.Shown(key), err)
		}
	}
	// The second may mean 1000.
	for _, content := range []string{"port: 1.5", "port: 1.000"} {
		if _, err := fromFile(t, content); err == nil {
			t.Errorf("%s passed", content)
		}
	}
}

func TestPastedTextIsRefusedWithItsCause(t *testing.T) {
	for content, want := range map[string]string{
		"```yaml\nport: 1\n```\n":                         "line 1: this is a Markdown code fence",
		"{\n  // why\n  \"port\": 1,\n\"host\": \"a\"\n}": "line 2: JSON has no comments",
		"port: 1\nhost:\u00a0a\nlog_level: info":          "line 2: this has a no-break space",
	} {
		if _, err := fromFile(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", content, err)
		}
	}
}
