package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/shell"

	"selenium-flow/local/cli/toolflags"
	"selenium-flow/shared/api/mcpserver"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/tools"
)

// fakeServer records requests, and gives its answers in turn, the last for ever. Commands run in an empty folder.
type fakeServer struct {
	t        *testing.T
	url      string
	status   int
	answers  []string
	requests []string
	table    *registry.Registry
	stdin    string
}

func newFakeServer(t *testing.T) *fakeServer {
	f := &fakeServer{t: t, status: http.StatusOK, answers: []string{`{"status":"ok"}`}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		f.requests = append(f.requests, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", r.Method, r.URL.RequestURI(), body, r.Header.Get("Sf-Session"))))
		w.WriteHeader(f.status)
		_, _ = io.WriteString(w, f.answers[min(len(f.requests), len(f.answers))-1])
	}))
	t.Cleanup(server.Close)
	f.url = server.URL
	t.Chdir(t.TempDir())
	for name, value := range map[string]string{"SF_URL": f.url, "SF_TOKEN": "", "SF_SESSION": "", "SF_WORKSPACE": "", "SF_DATA_DIR": t.TempDir()} {
		t.Setenv(name, value)
	}
	return f
}

// run takes a line as a shell would, and ends stderr with the error.
func (f *fakeServer) run(line string) (stdout, stderr string, code int) {
	f.t.Helper()
	args, err := shell.Fields(line, func(name string) string { return map[string]string{"RUN": "r"}[name] })
	if err != nil {
		f.t.Fatal(line, err)
	}
	root := Command()
	if f.table != nil {
		root = &cobra.Command{Use: "selenium-flow", SilenceUsage: true, SilenceErrors: true}
		addToolCommands(root, f.table)
	}
	var out, notes strings.Builder
	root.SetArgs(args)
	root.SetIn(strings.NewReader(f.stdin))
	root.SetOut(&out)
	root.SetErr(&notes)
	f.requests = nil
	if err = root.ExecuteContext(f.t.Context()); err != nil {
		notes.WriteString(err.Error())
	}
	return out.String(), notes.String(), ExitCode(err)
}

func (f *fakeServer) wantRequests(cases map[string]string) {
	f.t.Helper()
	for line, want := range cases {
		if _, stderr, code := f.run(line); code != 0 || strings.Join(f.requests, "\n") != want {
			f.t.Errorf("%s\n sent %s\n want %s\n%d %s", line, f.requests, want, code, stderr)
		}
	}
}

func commandsOf(root *cobra.Command) (all []*cobra.Command) {
	for _, group := range root.Commands() {
		all = append(all, group.Commands()...)
	}
	return all
}

func TestEveryToolAndArgumentCanBeReached(t *testing.T) {
	root, table := Command(), tools.Registry(tools.Services{})
	for _, row := range mcpserver.Tools(table) {
		cmd, _, err := root.Find(strings.Fields(strings.TrimPrefix(toolPaths(root)[row.Name], "selenium-flow")))
		if err != nil || cmd.Annotations[toolAnnotation] != row.Name {
			t.Errorf("%s has no command", row.Name)
			continue
		}
		reached := map[string]bool{"session.": cmd.Flag("session") != nil}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			reached[strings.Join(flag.Annotations[toolflags.PathAnnotation], ".")] = true
		})
		for name, argument := range row.InputSchema().Properties {
			for _, member := range append(argument.PropertyOrder, "") {
				if !reached[name+"."+member] {
					t.Errorf("%s has no flag for %s %s", row.Name, name, member)
				}
			}
		}
	}
	taken := map[string]bool{}
	for _, cmd := range commandsOf(root) {
		for _, name := range append([]string{cmd.Name()}, cmd.Aliases...) {
			if name = cmd.Parent().Name() + " " + name; taken[name] {
				t.Errorf("two commands answer to %s", name)
			}
			taken[name] = true
		}
	}
	for name, l := range toolLayouts {
		i := slices.IndexFunc(commandsOf(root), func(cmd *cobra.Command) bool { return cmd.Annotations[toolAnnotation] == name })
		if i < 0 || slices.ContainsFunc(append(l.words, l.verbs), func(word string) bool { return word != "" && commandsOf(root)[i].Flag(word) == nil }) {
			t.Errorf("the layout of %s names what does not exist", name)
		}
	}
	for _, l := range resourceLayouts {
		if !taken[l.path] {
			t.Errorf("%s has no resource", l.path)
		}
	}
}

func TestEveryExampleInTheHelpIsSent(t *testing.T) {
	f := newFakeServer(t)
	f.stdin = `[{"tool": "navigate"}]`
	if err := os.WriteFile("report.pdf", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, cmd := range commandsOf(Command()) {
		for line := range strings.Lines(cmd.Example) {
			if cmd.Flag("field") == nil {
				break
			}
			line, _, _ = strings.Cut(strings.ReplaceAll(line, " > ", " < "), " < ")
			if _, stderr, _ := f.run(strings.TrimPrefix(line, "  selenium-flow")); f.requests == nil {
				t.Errorf("%s: %s", line, stderr)
			}
		}
	}
}

func TestCommandsBecomeCalls(t *testing.T) {
	f := newFakeServer(t)
	f.stdin = "from a pipe\n"
	if err := os.WriteFile("é.txt", []byte("hi"), 0o600); err != nil {
		t.Fatal(err)
	}
	f.wantRequests(map[string]string{
		`browser open http://a.test --browser firefox --no-restore-site-data`: `POST /browser {"browser":"firefox","restore_site_data":false,"url":"http://a.test"}`,
		`browser close --session b`:                                                    `DELETE /browser {"session":"b"}`,
		`browser console --level error --session b`:                                    `GET /browser/console?level=error  b`,
		`browser click --text -`:                                                       `POST /browser/interact/click {"selector":{"text":"-"}}`,
		`browser double_click --role link --name 5`:                                    `POST /browser/interact/double_click {"selector":{"name":"5","role":"link"}}`,
		`browser scroll --css ul --by_y -40`:                                           `POST /browser/interact/scroll {"by_y":-40,"selector":{"css":"ul"}}`,
		`browser write --label Zip 02134`:                                              `POST /browser/write {"selector":{"label":"Zip"},"text":"02134"}`,
		`browser write --label Zip ''`:                                                 `POST /browser/write {"selector":{"label":"Zip"},"text":""}`,
		`browser write --label Sum -- -5`:                                              `POST /browser/write {"selector":{"label":"Sum"},"text":"-5"}`,
		`browser write --label Data '["a"]'`:                                           `POST /browser/write {"selector":{"label":"Data"},"text":"[\"a\"]"}`,
		`browser write --selector-text Hi - --no-clear`:                                `POST /browser/write {"clear":false,"selector":{"text":"Hi"},"text":"from a pipe"}`,
		`browser write --css i --secret shop:pw`:                                       `POST /browser/write {"secret":{"key":"pw","name":"shop"},"selector":{"css":"i"}}`,
		`browser press -`:                                                              `POST /browser/press-key {"key":"-"}`,
		`browser read_page --url http://a.test`:                                        `POST /browser/read-page {"url":"http://a.test"}`,
		`browser drag --text A --to-text B`:                                            `POST /browser/drag {"selector":{"text":"A"},"to":{"text":"B"}}`,
		`browser back`:                                                                 `POST /browser/navigate {"go":"back"}`,
		`browser triple-click --at 4,5 --modifiers Shift+Alt`:                          `POST /browser/interact/triple_click {"at":{"x":4,"y":5},"modifiers":["Shift+Alt"]}`,
		`browser open --geolocation 52.5,-13.4 --profile p`:                            `POST /browser {"geolocation":{"latitude":52.5,"longitude":-13.4},"profile":"p"}`,
		`browser write --label Tags bug 'a, b'`:                                        `POST /browser/write {"selector":{"label":"Tags"},"text":["bug","a, b"]}`,
		`browser fill Tags=1 Tags=b`:                                                   `POST /browser/fill-form {"fields":[{"selector":{"label":"Tags"},"value":["1","b"]}]}`,
		`browser tab switch t2`:                                                        `POST /browser/tab {"action":"switch","id":"t2"}`,
		`browser tab switch orders`:                                                    `POST /browser/tab {"action":"switch","url":"orders"}`,
		`browser dialog send-text Ada`:                                                 `POST /browser/dialog {"action":"send_text","text":"Ada"}`,
		`browser upload --css i é.txt`:                                                 `POST /browser/upload {"content":"aGk=","filename":"é.txt","selector":{"css":"i"}}`,
		`browser fill 'css:[name=q]=a=b' --submit`:                                     `POST /browser/fill-form {"fields":[{"selector":{"css":"[name=q]"},"value":"a=b"}],"submit":true}`,
		`browser fill --secret P=s:k 'Age:=07' --submit-css b`:                         `POST /browser/fill-form {"fields":[{"selector":{"label":"Age:"},"value":"07"},{"secret":{"key":"k","name":"s"},"selector":{"label":"P"}}],"submit":{"css":"b"}}`,
		`run start f --param n=5 -p zip=007 --no-wait`:                                 `POST /flows/f/runs {"params":{"n":5,"zip":"007"},"wait":false}`,
		`schedule save s --args '{"flow":"f","when":"@daily","next":[]}' --no-enabled`: `PUT /schedules/s {"enabled":false,"flow":"f","next":[],"when":"@daily"}`,
	})
}

func TestANewToolNeedsNoLayout(t *testing.T) {
	type point struct {
		X int     `json:"x"`
		Y float64 `json:"y"`
	}
	type arguments struct {
		Ink    string          `json:"ink" required:"true" enum:"red,dark_blue"`
		At     *point          `json:"at"`
		Path   []point         `json:"path"`
		Tags   []string        `json:"tags"`
		Value  json.RawMessage `json:"value" type:"string|array"`
		Server string          `json:"server"`
	}
	f := newFakeServer(t)
	f.table = registry.New([]registry.Row{registry.Define(registry.Spec{Name: "draw_line", Route: registry.Route{Method: http.MethodPost, Path: "/draw"}},
		func(context.Context, registry.Call, arguments) (point, error) { return point{}, nil })}, nil)
	f.wantRequests(map[string]string{
		`browser draw-line dark-blue --at -1,2.5`:               `POST /draw {"at":{"x":-1,"y":2.5},"ink":"dark_blue"}`,
		`browser draw-line red --path 1,2 --path '[{"x":3}]'`:   `POST /draw {"ink":"red","path":[{"x":1,"y":2},{"x":3}]}`,
		`browser draw-line red --tags a,b --value 1 --at-x 4`:   `POST /draw {"at":{"x":4},"ink":"red","tags":["a,b"],"value":"1"}`,
		`browser draw-line red --value a --value b`:             `POST /draw {"ink":"red","value":["a","b"]}`,
		`browser draw-line --ink red --arg-server example.test`: `POST /draw {"ink":"red","server":"example.test"}`,
	})
}

func TestAWrongCommandSendsNothing(t *testing.T) {
	f := newFakeServer(t)
	for line, want := range map[string]string{
		`browser clik --text Save`:               "did you mean click",
		`browser save_flow`:                      "use selenium-flow flow save",
		`browser click`:                          `--role "button" --name "Save"`,
		`browser click Save`:                     "such as --text",
		`browser click --txt Save`:               "did you mean --text?",
		`browser click --text a --timeout 1`:     "did you mean --wait-timeout?",
		`browser click --css a --wait-timeout x`: "--wait-timeout must be a whole number",
		`browser write --text Notes hunter2`:     "--selector-text",
		`browser write --label A -hunter2`:       "after --",
		`browser write --css i --secret hunter2`: "NAME:KEY",
		`browser write --label A -`:              "standard input is empty",
		`browser write --label A $'\xff'`:        "UTF-8",
		`browser fill A=b --submit hunter2`:      "--submit-text",
		`browser upload --css i missing.pdf`:     "no such file",
		`browser upload --css i .`:               "not a file",
		`browser close --url http://a.test`:      "--server",
		`browser read --field nothing`:           "content",
		`browser screenshot - --json`:            "only one",
		`browser read --session 'a b'`:           "session",
		`browser read --args '[]'`:               "JSON object",
		`flow delete ../browser`:                 "no slash",
		`note delete a/../../flows/x`:            "is a path",
		`run get`:                                "RUN is missing",
	} {
		if _, stderr, code := f.run(line); code != exitUsage || f.requests != nil || !strings.Contains(stderr, want) || strings.Contains(stderr, "hunter2") {
			t.Errorf("%s: %d, %q\n%s", line, code, f.requests, stderr)
		}
	}
}

func TestEachFailureHasItsExitCode(t *testing.T) {
	f := newFakeServer(t)
	f.answers = []string{`{"error":"Call open_session first."}`}
	for status, want := range map[int]int{200: 1, 400: 1, 401: 4, 403: 4, 404: 5, 409: 6, 429: 6, 500: 3, 503: 3} {
		f.status = status
		stdout, stderr, code := f.run("browser read --json")
		if code != want || !strings.HasPrefix(stdout, `{"error":"`) || status != 401 && !strings.Contains(stderr, "open_session is: selenium-flow browser open") {
			t.Errorf("%d: %d %s %s", status, code, stdout, stderr)
		}
	}
	f.status, f.answers = http.StatusOK, []string{`{"run":"r","status":"queued"}`, `{"run":"r","status":"running"}`, `{"run":"r","status":"failed"}`}
	for line, want := range map[string]int{"run start f": 1, "schedule run s": 1, "run wait r": 1, "run start f --no-wait": 0, "run get r": 0, "run wait r --wait-timeout 0": 7} {
		if stdout, _, code := f.run(line); code != want || strings.Contains(stdout, "failed") != (want == 1) {
			t.Errorf("%s: %d %s", line, code, stdout)
		}
	}
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, server := range []string{gone.URL, ""} {
		t.Setenv("SF_URL", server)
		if _, stderr, code := f.run("browser read"); code != exitUnavailable || !strings.Contains(stderr, "selenium-flow serve") {
			t.Errorf("%q: %d %s", server, code, stderr)
		}
	}
}

func TestTextIsShortAndKeepsTheNews(t *testing.T) {
	f := newFakeServer(t)
	for _, c := range []struct{ line, answer, stdout, stderr string }{
		{"browser click --text a", `{"action":"click","url":null,"title":null,"dialog":"Sure?\nhint: x","warning":"w","new":{"n":1},"in_frame":false}`,
			"dialog: Sure?\n  hint: x\nwarning: w\nnew: n=1\nin_frame: false\n", ""},
		{"browser read", `{"content":"a\u001b]0;x\u0007\r\n\tb\r\u009b","cursor":"c","title":"\u001b[2J"}`, "a\\u001b]0;x\\u0007\n\tb\\u000d\\u009b\n", "cursor: c\ntitle: \\u001b[2J\n"},
		{"browser read --json", "{\"content\":\"\\u001b\u009b\u007f\", \"n\":12345678901234567890}", `{"content":"\u001b\u009b\u007f","n":12345678901234567890}` + "\n", ""},
		{"browser script 'return 1'", `{"result":[false],"hint":"h"}`, "[false]\n", "hint: h\n"},
		{"browser extract --css a --field text", `{"text":"t","html":"<b>","url":"u","hint":"h"}`, "t\n", "hint: h\n"},
		{"browser outline", `{"elements":[{"role":"link","name":"A\nB","css":"a[x='$(id)']","visible":true},{"role":"button","name":"","css":"#b","visible":false}],"count":2,"total":2}`,
			"elements:\n  link \"A\\nB\" --css \"a[x='\\$(id)']\"\n  button \"\" --css '#b' visible=false\ntotal: 2\n", ""},
	} {
		f.answers = []string{c.answer}
		if stdout, stderr, _ := f.run(c.line); stdout != c.stdout || stderr != c.stderr {
			t.Errorf("%s:\n%s---\n%s", c.line, stdout, stderr)
		}
	}
}

func TestOnlyANamedPathIsReplaced(t *testing.T) {
	f := newFakeServer(t)
	for _, c := range [][3]string{
		{"browser screenshot", `{"image":"YQ=="}`, "saved: screenshot.png\n"},
		{"browser screenshot --json", `{"image":"Yg=="}`, `{"saved":"screenshot (1).png"}` + "\n"},
		{"browser screenshot a.png", `{"image":"YQ=="}`, "saved: a.png\n"},
		{"browser screenshot a.png --field saved", `{"image":"Yw=="}`, "a.png\n"},
		{"browser screenshot -", `{"image":"Yw==","hint":"h"}`, "c"},
		{"browser download -o .", `{"file":{"name":".profile","uri":"u","url":"` + f.url + `"}}`, "saved: profile\nfile: u\n"},
	} {
		f.answers = []string{c[1], "fetched"}
		if stdout, stderr, _ := f.run(c[0]); stdout != c[2] {
			t.Errorf("%s: %s%s", c[0], stdout, stderr)
		}
	}
	if diff := cmp.Diff(map[string]string{"screenshot.png": "a", "screenshot (1).png": "b", "a.png": "c", "profile": "fetched"}, folder(t, ".")); diff != "" {
		t.Error(diff)
	}
}

func TestCompletion(t *testing.T) {
	f := newFakeServer(t)
	f.answers = []string{`{"schedules":[{"name":"mornings"}]}`}
	for line, want := range map[string]string{
		"browser cl": "click\t", "browser open --browser ''": "firefox\n", "browser dialog ''": "send-text\n",
		"browser fill --submit-": "--submit-text\t", "schedule run ''": "mornings\n", "browser read --field ''": "content\n",
	} {
		if stdout, _, _ := f.run("__complete " + line); !strings.Contains(stdout, want) {
			t.Errorf("%s: %s", line, stdout)
		}
	}
}
