package migrate

import (
	"strings"
	"testing"
)

// In the cases, OLD stands for a scheme that is to be rewritten.
func check(t *testing.T, rewrite func([]byte) []byte, cases ...string) {
	t.Helper()
	for _, text := range cases {
		want := strings.ReplaceAll(text, "OLD", "workspace")
		for _, given := range []string{strings.ReplaceAll(text, "OLD", "session"), want} {
			if got := string(rewrite([]byte(given))); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		}
	}
}

func TestFlow(t *testing.T) {
	check(t, Flow, `# Sends session://files/a.csv
description: session://files/a.csv
parameters:
  properties:
    doc: {description: "session://files/a.csv", default: 'OLD://files/a.csv', enum: [OLD://files/a.csv, OLD://files/b.csv]}
    title: {default: &folder OLD://files, pattern: ^OLD://files}
steps:
  - tool: upload_file   # session://files/a.csv
    args:
      file:   OLD://files/screenshots/${doc}
  - {tool: upload_file, args: {file: "OLD:\/\/files\/downloads\/é.csv"}}
  - {tool: upload_file, args: {file: session://downloads/a.csv}}
  - {tool: upload_file, args: {file: session://files2/downloads/a.csv}}
  - {tool: write, note: session://files/a.csv, args: {text: session://files/a.csv}}
  - tool: upload_file
    args:
      file: >-
        OLD://files/session://files
`,
		"\uFEFFsteps:\r\n- {tool: write, args: {text: &a OLD://files/a}}\r\n- {tool: upload_file, args: {file: *a}}\r\n",
		`{"steps":[{"tool":"upload_file","args":{"file":"OLD://files/a"}}]}`,
		"steps: [session://files/a",
	)
}

func TestJSON(t *testing.T) {
	check(t, func(value []byte) []byte { return JSON(value) },
		`"OLD://files/a.csv"`, `["OLD://files","OLD://files",{"n":1.10,"a":"OLD:\/\/files\/b"}]`,
		`"session://downloads/a"`, `"session://files2/downloads/a"`, `"see \"session://files/a\""`, `"session1://files/a"`,
	)
}
