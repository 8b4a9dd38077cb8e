package registry_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
)

type selector struct {
	CSS   string `json:"css,omitempty"`
	XPath string `json:"xpath,omitempty"`
}

func (s selector) Validate() error {
	if (s.CSS == "") == (s.XPath == "") {
		return errors.New("give css or xpath")
	}
	return nil
}

type waiting struct {
	Wait int `json:"wait_timeout" default:"30" min:"0" max:"840" doc:"Seconds."`
}

type arguments struct {
	Action   string    `json:"action" required:"true" enum:"click,hover"`
	Selector *selector `json:"selector,omitempty"`
	waiting
	Text   *string                    `json:"text,omitempty" max:"3"`
	Glide  bool                       `json:"glide" default:"true"`
	Stable float64                    `json:"stable_for,omitempty"`
	ByX    *int                       `json:"by_x,omitempty"`
	Extra  map[string]json.RawMessage `json:"extra,omitzero"`
}

func (a *arguments) Validate() error {
	if a.Stable > float64(a.Wait) {
		return fault.New(fault.Invalid, "stable_for must be below wait_timeout.")
	}
	return nil
}

// echo answers with the arguments that reached its handler.
var echo = registry.Define(registry.Spec{Name: "echo", Ignored: []string{"restore"}},
	func(_ context.Context, call registry.Call, in arguments) (arguments, error) {
		call.Progress("never nil")
		return in, nil
	})

func run(row registry.Row, body string) (string, error) {
	given, err := registry.ParseArguments([]byte(body))
	if err != nil {
		return "", err
	}
	result, err := row.Run(context.Background(), registry.Call{}, given)
	if err != nil {
		return "", err
	}
	text, err := registry.Encode(result)
	return string(text), err
}

func TestAcceptedArguments(t *testing.T) {
	const plain = `{"action":"click","wait_timeout":30,"glide":true}`
	for body, want := range map[string]string{
		`{"action":"click"}`:                        plain,
		"\uFEFF {\"action\" :\r\n\" CLICK \"}\r\n":  plain,
		`{"action":"click","restore":true}`:         plain,
		`{"action":"click","wait_timeout":30.0}`:    plain,
		`{"action":"click","wait_timeout":" 3e1 "}`: plain,
		`{"action":"click","wait_timeout": null ,"glide":null,"selector":null,"extra":null,"other":null}`: plain,

		`{"action":"hover","wait_timeout":0,"glide":"False","by_x":"-4"}`: `{"action":"hover","wait_timeout":0,"glide":false,"by_x":-4}`,
		`{"action":"click","text":"","stable_for":"0.5","extra":{}}`:      `{"action":"click","wait_timeout":30,"text":"","glide":true,"stable_for":0.5,"extra":{}}`,
		`{"action":"click","text":" é<"}`:                                 `{"action":"click","wait_timeout":30,"text":" é<","glide":true}`,
		`{"action":"click","selector":{"css":"a","xpath":null}}`:          `{"action":"click","selector":{"css":"a"},"wait_timeout":30,"glide":true}`,
		`{"action":"click","selector":" {\"css\":\"a\"}"}`:                `{"action":"click","selector":{"css":"a"},"wait_timeout":30,"glide":true}`,
		`{"action":"click","extra":{"n":12345678901234567890123}}`:        `{"action":"click","wait_timeout":30,"glide":true,"extra":{"n":12345678901234567890123}}`,
	} {
		if got, err := run(echo, body); err != nil || got != want {
			t.Errorf("%s\n got %s, %v\nwant %s", body, got, err, want)
		}
	}
}

func TestRefusedArguments(t *testing.T) {
	deep := strings.Repeat("[", registry.MaxDepth) + strings.Repeat("]", registry.MaxDepth)
	for body, want := range map[string]string{
		``:                       "action is required, and must be one of click, hover.",
		`null`:                   "action is required",
		`[]`:                     "must be a JSON object",
		`"click"`:                "must be a JSON object",
		`{'action':1}`:           "breaks at byte 2",
		`{"action":"click"} {}`:  "not valid JSON",
		"{\"text\":\"\xff\"}":    "not UTF-8",
		`{"extra":` + deep + `}`: "32 levels",

		`{"action":"tap"}`:                   "action must be one of click, hover.",
		`{"wait_timeout":1.5}`:               "wait_timeout must be a whole number from 0 to 840.",
		`{"wait_timeout":841}`:               "wait_timeout must be",
		`{"wait_timeout":true}`:              "wait_timeout must be",
		`{"by_x":1e30}`:                      "by_x must be a whole number.",
		`{"stable_for":"NaN"}`:               "stable_for must be a number.",
		`{"glide":"maybe"}`:                  "glide must be true or false.",
		`{"text":12}`:                        "text must be a string",
		`{"text":"four"}`:                    "text must be a string of at most 3 characters.",
		`{"extra":[]}`:                       "extra must be an object.",
		`{"selector":"#id"}`:                 "selector must be an object {css?: string, xpath?: string}.",
		`{"selector":{}}`:                    "selector: give css or xpath.",
		`{"selector":{"css":1}}`:             "selector.css must be a string.",
		`{"selector":{"xpth":"//a"}}`:        `"selector.xpth" is unknown (did you mean selector.xpath?).`,
		`{"css":"a"}`:                        "did you mean selector: {css: ...}?",
		`{"timeout":1}`:                      "did you mean wait_timeout?",
		`{"waitTimeout":1}`:                  "did you mean wait_timeout?",
		`{"Action":"click"}`:                 "did you mean action?",
		`{"colour":1}`:                       `"colour" is unknown.`,
		`{"action":"click","stable_for":31}`: "stable_for must be below wait_timeout. echo takes",
	} {
		if _, err := run(echo, body); !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant a 400 with %s", body, err, want)
		}
	}
}

func TestEveryProblemIsListedWithTheShapeAndNoValue(t *testing.T) {
	_, err := run(echo, `{"action":"hunter2","text":"hunter2","pasword":"hunter2","selector":{"css":"hunter2","xpath":"hunter2"}}`)
	want := `Bad arguments: "pasword" is unknown. action must be one of click, hover. selector: give css or xpath. text must be a string of at most 3 characters. ` +
		`echo takes {action: "click"|"hover", selector?: {css?: string, xpath?: string}, wait_timeout?: integer, text?: string, glide?: boolean, stable_for?: number, by_x?: integer, extra?: object}.`
	if diff := cmp.Diff(want, fmt.Sprint(err)); diff != "" {
		t.Error(diff)
	}
}

func TestARefusalStaysShort(t *testing.T) {
	var body strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&body, `"%d%s":1,`, i, strings.Repeat("x", 500))
	}
	_, err := run(echo, `{`+body.String()+`"action":"click"}`)
	if text := fmt.Sprint(err); len(text) > 1000 || !strings.Contains(text, "992 more are unknown") {
		t.Errorf("got %d bytes: %.1000s", len(text), text)
	}
}

func TestTheUploadCapCountsTheFile(t *testing.T) {
	type upload struct {
		Content *string `json:"content"`
	}
	row := registry.Define(registry.Spec{Name: "upload", Upload: "content"},
		func(context.Context, registry.Call, upload) (bool, error) { return true, nil })
	body := func(size int) string {
		return `{"content":"` + base64.StdEncoding.EncodeToString(make([]byte, size)) + `\r\n"}`
	}
	for _, fits := range []string{`{}`, body(registry.MaxUpload)} {
		if _, err := run(row, fits); err != nil || len(fits) > row.BodyCap() {
			t.Errorf("a body of %d bytes: %v", len(fits), err)
		}
	}
	if _, err := run(row, body(registry.MaxUpload+1)); !fault.Is(err, fault.TooLarge) {
		t.Errorf("a byte too many gave %v", err)
	}
}

func TestAPanicIsAnErrorThatSaysWhereAndQuotesNothing(t *testing.T) {
	row := registry.Define(registry.Spec{Name: "boom"},
		func(context.Context, registry.Call, struct{}) (bool, error) { panic("hunter2") })
	_, err := run(row, "")
	if trace := fault.Trace(err); !fault.Is(err, fault.Internal) || !strings.Contains(trace, "decode_test.go") || strings.Contains(trace, "hunter2") {
		t.Errorf("got %v", err)
	}
}

// Whatever is accepted must fit the published schema once decoded, and decode
// to itself; whatever is not must be a short 400.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		``, `{"action":"click"}`, `{"action":" Hover","selector":"{\"xpath\":\"//a\"}","wait_timeout":"1.0","glide":"0"}`,
		`{"action":"click","extra":{"a":[{"b":null}]},"text":"\ud800","by_x":-2147483648}`, `{"selector":"{"}`, `{"":"\\"}`,
	} {
		f.Add(seed)
	}
	schema, err := echo.InputSchema().Resolve(nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, body string) {
		got, err := run(echo, body)
		if err != nil {
			if !fault.Is(err, fault.Invalid) || len(err.Error()) > 5000 {
				t.Fatalf("got %v", err)
			}
			return
		}
		var decoded map[string]any
		if json.Unmarshal([]byte(got), &decoded) == nil {
			if err := schema.Validate(decoded); err != nil {
				t.Errorf("%s does not fit the schema: %v", got, err)
			}
		}
		if again, err := run(echo, got); again != got {
			t.Errorf("%s decoded again as %s, %v", got, again, err)
		}
	})
}
