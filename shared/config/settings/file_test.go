package settings

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
)

const sample = `# Café
port: 9000
auth:
  token: 007
session:
  browser: firefox
  version: 120.10
  capabilities:
    pageLoadStrategy: eager
    se:name: 2026-01-02
    se:window: {Zoom: 2}
`

func fromFile(t *testing.T, content string) (Document, error) {
	t.Helper()
	doc, err := resolve(nil, table{"config-file": saved(t, content)})
	doc.Values.ConfigFile = ""
	return doc, err
}

func asUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestFileIsReadAlikeHoweverItIsSaved(t *testing.T) {
	const capabilities = `{"pageLoadStrategy":"eager","se:name":"2026-01-02","se:window":{"Zoom":2}}`
	want, err := resolve(nil, table{
		"port": "9000", "auth-token": "007", "session-browser": "firefox", "session-version": "120.10", "session-capabilities": capabilities,
	})
	if err != nil {
		t.Fatal(err)
	}
	crlf := strings.ReplaceAll(sample, "\n", "\r\n")
	for name, content := range map[string]string{
		"clean":            sample,
		"BOM and CRLF":     "\ufeff" + crlf,
		"CR":               strings.ReplaceAll(sample, "\n", "\r"),
		"UTF-16LE":         asUTF16(crlf, binary.LittleEndian),
		"UTF-16BE":         asUTF16(sample, binary.BigEndian),
		"blank lines":      "\n" + strings.ReplaceAll(sample, "\n", "  \n\n"),
		"no last newline":  strings.TrimSpace(sample),
		"document markers": "---\n" + sample + "---\n",
		"letter case":      strings.NewReplacer("port", "PORT", "session", "Session", "browser", "Browser", "firefox", "FireFox").Replace(sample),
		"empty sections":   sample + "grid:\nmcp: ''\nhost: null\n",
		"dotted": "port: '9000'\nauth.token: 007\nsession.browser: firefox\nsession: {version: 120.10}\n" +
			"session.capabilities: '" + capabilities + "'",
		"JSON with tabs": "{\n\t\"port\": 9000,\n\t\"auth\": {\"token\": \"007\"},\n\t\"session\": {\n\t\t\"browser\": \"firefox\",\n" +
			"\t\t\"version\": \"120.10\",\n\t\t\"capabilities\": " + capabilities + "\n\t}\n}\n",
	} {
		got, err := fromFile(t, content)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if diff := cmp.Diff(want.Values, got.Values); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestJSONEscapesAreRead(t *testing.T) {
	doc, err := fromFile(t, `{"session": {"capabilities": {"se:name": "\u00e9 \ud83d\ude00 \/ \\ud83d\\ude00"}}}`)
	if got, want := string(doc.Values.Session.Defaults.Capabilities["se:name"]), `"é 😀 / \\ud83d\\ude00"`; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestEmptyFileSetsNothing(t *testing.T) {
	for _, content := range []string{"", "\n\n", "\ufeff", "# nothing yet\n", "---\n", "{}", asUTF16("", binary.LittleEndian)} {
		if got, err := fromFile(t, content); err != nil || !cmp.Equal(got.Values, Defaults().Values) {
			t.Errorf("%q: got %+v, %v", content, got.Values, err)
		}
	}
}

func aliasBomb() string {
	text := "session:\n  capabilities:\n    a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 20; i++ {
		text += fmt.Sprintf("    a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return text
}

func TestRefusedFileSaysWhereAndQuotesNoValue(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{"port: 1\nsession:\n  widht: hunter2", "line 3: unknown key session.widht; remove it or use one of session.browser,"},
		{"AUTH_TOKEN: hunter2", "line 1: unknown key auth_token; did you mean auth.token?"},
		{"redis:\n  url: hunter2", "line 1: unknown key redis; remove it or use one of host,"},
		{"auth: {token:hunter2}", "line 1: unknown key;"},
		{"auth:\n  token:hunter2", `line 2: expected "key: value"`},
		{"AUTH_TOKEN=hunter2", `line 1: expected "key: value"`},
		{"- port: 1", `line 1: expected "key: value"`},
		{"port: 1\nport: 2", "line 2: this key is already set on line 1"},
		{"auth.token: hunter2\nAuth:\n  token: hunter2", "line 3: auth.token is already set on line 1"},
		{"session:\n  capabilities:\n    a: 1\n    a: 2", "line 4: this key is already set on line 3"},
		{"auth:\n\ttoken: hunter2", "line 2: found character that cannot start any token; indent with plain spaces, not tabs"},
		{"auth.token: [hunter2]", "line 1: auth.token takes one value"},
		{"auth.token: *hunter2", "starts with * but names no YAML anchor"},
		{"auth.token: !hunter2", "line 1: a value starts with ! or &"},
		{"auth.token: !hunter2\"", "line 1: this is not valid YAML;"},
		{"auth.token: &hunter2", "line 1: a value starts with ! or &"},
		{"auth.token: {{ hunter2 }}", "line 1: a key must be plain text"},
		{"auth.token: hunter2\xe9", "save the file as plain UTF-8"},
		{"session.capabilities: {a: !!int hunter2}", "line 1: session.capabilities takes only what JSON can hold"},
		{"session.capabilities: [hunter2]", "line 1: session.capabilities takes an object"},
		{"config_file: hunter2", "line 1: a file cannot name another"},
		{"port: 1\n---\nport: 2", "line 3: a second YAML document"},
		{"session: &s\n  capabilities: *s", "line 2: values nest more than 32 deep"},
		{"a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100), "line 1: values nest more than 32 deep"},
		{aliasBomb(), "line 7: the file holds more than 10000 keys and values"},
		{"a: &a " + strings.Repeat("x", 600<<10) + "\nb: *a", "line 2: the file holds more than"},
		{strings.Repeat("#", 1<<20+1), "larger than the 1 MiB"},
	} {
		_, err := fromFile(t, c.content)
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "flow.yaml") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.60q: got %v, want %q", c.content, err, c.want)
		}
	}
}

func TestMissingFileIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent.yaml")
	if _, err := resolve(table{"CONFIG_FILE": path}, nil); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
}
