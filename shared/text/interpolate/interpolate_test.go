package interpolate_test

import (
	"encoding/json"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"github.com/tdewolff/parse/v2/js"

	in "selenium-flow/shared/text/interpolate"
)

func fill(language in.Language, template string, value json.RawMessage) (string, error) {
	parsed, err := in.Parse(template, language)
	if err != nil {
		return "", err
	}
	return parsed.Fill(in.Values{"v": value, "site": quoted("https://a.b"), "search": quoted("https://a.b/?x=1")})
}

func quoted(text string) json.RawMessage {
	raw, _ := json.Marshal(text)
	return raw
}

func TestEachPlaceHasItsEscape(t *testing.T) {
	for language, cases := range map[in.Language][][3]string{
		in.Text: {{"${v} $${v} ${none} ${open", `"${v}"`, "${v} ${v}  ${open"}, {"${v}!", `{"a": [1.10]}`, `{"a":[1.10]}!`}},
		in.URL: {
			{"https://a.b/?q=${v}&p=1", `"a+b C#&="`, "https://a.b/?q=a%2Bb%20C%23%26%3D&p=1"},
			{"https://a.b/?q=%${v}%", `"41"`, "https://a.b/?q=%2541%"},
			{"https://a.b/${v}/c", `"x/y?z#\\%"`, "https://a.b/x/y%3Fz%23%5C%25/c"},
			{"https://a.b/f/${v}", `"../admin"`, "https://a.b/f/..%2Fadmin"},
			{"https://a.b/#/f/${v}?q=${v}", `"a/b&"`, "https://a.b/#/f/a/b%26?q=a%2Fb%26"},
			{"https://${v}:${v}@a.b/", `"a@b/:"`, "https://a%40b%2F%3A:a%40b%2F%3A@a.b/"},
			{"https://${v}.a.b/", `"eu.bücher"`, "https://eu.bücher.a.b/"},
			{"http://${v}/x", `"localhost:3000"`, "http://localhost:3000/x"},
			{"http://${v}/x", `"[::1]:80/app"`, "http://[::1]:80/app/x"},
			{"http://a.b:${v}/", `8080`, "http://a.b:8080/"},
			{"http://node${v}/", `2`, "http://node2/"},
			{"https://a.${v}/", `"co.uk"`, "https://a.co.uk/"},
			{"https://a.b${v}", `"/x/y z"`, "https://a.b/x/y%20z"},
			{"http${v}://a.b", `"s"`, "https://a.b"},
			{"${v}", `"https://a.b/?q=%41#c"`, "https://a.b/?q=%41#c"},
			{"${site}${v}", `"/x?"`, "https://a.b/x%3F"},
			{"${search}&q=${v}", `"a/&"`, "https://a.b/?x=1&q=a%2F%26"},
			{"orders/${v}", `"a b"`, "orders/a%20b"},
		},
		in.JavaScript: {
			{"return '${v}'", `"C:\\temp'\n"`, `return 'C:\x5ctemp\x27\x0a'`},
			{`return "\\${v}"`, `"n"`, `return "\\n"`},
			{"return `$${a + ${v}} ${v}`", `"$"`, "return `${a + \"\\x24\"} ${\"\\x24\"}`"},
			{"return 1 -${v}", `-5`, "return 1 -Number(-5)"},
			{"a()\n${v} < b && c()", `-5`, "a()\nNumber(-5) < b && c()"},
			{"return ${v}.toFixed()", `5`, "return 5 .toFixed()"},
			{"a()\n${v}.map(b)", `[1]`, "a()\nJSON.parse(\"[1]\").map(b)"},
			{"return {${v}: ${v}}", `true`, `return {["true"]: true}`},
			{"return a / ${v} / b", `"x"`, `return a / "x" / b`},
			{"if (a) /'${v}/.test(b)", `"./"`, `if (a) /'(?:\x2e\x2f)/.test(b)`},
			{"return (a) / 2 + '/${v}'", `"."`, `return (a) / 2 + '/.'`},
			{"return /[${v}]{${v}}/", `2`, `return /[2]{2}/`},
			{"class A { [/'/]() { return ${v} } } // '", `"x"`, `class A { [/'/]() { return "x" } } // '`},
			{"/* ${v} */ await a // ${v}", `"*/\nb()"`, "/*   */ await a //  "},
			{"not a script $${", `1`, "not a script ${"},
		},
		in.CSS: {
			{"[a='${v}'] >>> b", `"O'B >"`, `[a='O\27 B\20 \3e '] >>> b`},
			{"[a=${v}][b^=x-${v} i]", `""`, `[a=""][b^="x-" i]`},
			{"#${v} .${v} #row-${v}", `"1.5"`, `#\31 \.5 .\31 \.5 #row-1\.5`},
			{"[data-${v}]", `"a]"`, `[data-a\]]`},
			{"li:nth-child(${v}) h${v}", `2`, "li:nth-child(2) h2"},
			{"li:nth-child(${v} of .${v})", `"odd"`, "li:nth-child(odd of .odd)"},
			{"${v}", `"a > b"`, "a > b"},
		},
		in.XPath: {
			{"//a[.='${v}']", `"a'b\"c"`, `//a[.=concat('a', "'", 'b"c')]`},
			{`//a[.="it's ${v}"]`, `"x"`, `//a[.="it's x"]`},
			{"//a[@b=${v}]", `"1 or 1"`, `//a[@b='1 or 1']`},
			{"(//a)[${v}]", `"2"`, "(//a)[2]"},
			{"//h${v}[last()-${v}][${v}-1]", `2`, "//h2[last()-2][2-1]"},
			{"//${v}/@${v}", `"td"`, "//td/@td"},
		},
		in.Keys: {{"Control+${v}", `" "`, "Control+Space"}, {"${v}", `"Control+a"`, "Control+a"}},
		in.Glob: {{"${v}-*.csv", `"a?"`, "a?-*.csv"}, {"${v}", `"*.csv"`, "*.csv"}},
	} {
		for _, c := range cases {
			if got, err := fill(language, c[0], []byte(c[1])); got != c[2] {
				t.Errorf("%s with %s gives %s, %v; want %s", c[0], c[1], got, err, c[2])
			}
		}
	}
}

func TestAPlaceWhereNoValueIsSafeIsRefused(t *testing.T) {
	for language, templates := range map[in.Language][]string{
		in.JavaScript: {
			"${v}", "a(); ${v}", "${v}()", "new ${v}", "a.${v}", "a?.${v}()", "item${v}", "${v}${v}", "let ${v} = 1", "${v} = 1", "${v}++", "return {${v}}", "return ${v} => 1",
			"return a ${v} b", "return 1.${v}", `return '\${v}'`, `return '\x4${v}'`, "return `\\u{${v}}`", `return /\${v}/`, "return /a/${v}", "return /(?<${v}>a)/", "return '${v}",
			"return [" + strings.Repeat("${v},", 1001) + "]",
		},
		in.CSS:   {"a:${v}", "a::${v}", "a:${v}(b)", `[a="\${v}"]`, `#\3${v}`, "[a='${v}\n']"},
		in.XPath: {"//a[${v}(.)]", "//${v}::a", "//a[.='${v}]"},
	} {
		for _, template := range templates {
			if _, err := in.Parse(template, language); err == nil {
				t.Errorf("%.40s is taken as %s", template, language)
			}
		}
	}
}

func TestAValueThatItsPlaceCannotHoldIsRefused(t *testing.T) {
	for language, cases := range map[in.Language][][2]string{
		in.URL: {
			{"https://${v}.a.b/", "hush.test/"}, {"https://${v}.a.b/", `hush.test\`}, {"https://${v}.a.b/", "hush#"}, {"https://${v}/", "a.b@hush"},
			{"https://a.b${v}", ".hush.test"}, {"https://a.b${v}/", "hush"}, {"${site}${v}", "@hush"}, {"https://a.b:${v}/", "1@hush"}, {"h${v}://a.b", "ttp://hush/"},
			{"https://a.b/c/${v}/d", ".."}, {"https://a.b/c/.${v}", "."}, {"https://a.b/c/${v}${v}?d", "."}, {"https://a.b${v}", "/.."},
			{"https://a.b/#/c/${v}/d", ".."}, {"${site}/#!/c/${v}?d", "."},
		},
		in.JavaScript: {{"return /a{${v}}/", "1}|hush{1"}},
		in.CSS:        {{"#${v}", ""}, {"li:nth-child(${v})", "1), hush:not(a"}, {"${v} a", "#hush"}, {"[a='${v}']", "hush\x00"}},
		in.XPath:      {{"//a[${v}]", "hush"}, {"//${v}", "hush|//b"}, {"//${v}", "."}},
		in.Keys:       {{"Control+${v}", "hush+w"}},
		in.Glob:       {{"${v}.csv", "hush*"}},
	} {
		for _, c := range cases {
			parsed, err := in.Parse(c[0], language)
			if err != nil {
				t.Fatal(err)
			}
			got, err := parsed.Fill(in.Values{"v": quoted(c[1]), "site": quoted("https://a.b")})
			if err == nil || strings.Contains(err.Error(), "hush") || !strings.Contains(err.Error(), "${v}") {
				t.Errorf("%s with %q gives %s, %v", c[0], c[1], got, err)
			}
		}
	}
	if got, err := fill(in.JavaScript, "return ${v}", []byte("9007199254740993")); err == nil {
		t.Errorf("a number that JavaScript would round gives %s", got)
	}
}

// staysData checks what must hold of any value in each language.
func staysData(t *testing.T, value string) {
	t.Helper()
	must := func(language in.Language, template, value string) string {
		text, err := fill(language, template, quoted(value))
		if err != nil {
			t.Fatalf("%s with %q: %v", template, value, err)
		}
		return text
	}
	if got := must(in.Text, "${v} ${v}", value); got != value+" "+value {
		t.Errorf("%q in text is %q", value, got)
	}

	address := must(in.URL, "https://u:${v}@a.b/x${v}y?k${v}=${v}&z=1#${v}", value)
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	password, _ := u.User.Password()
	if u.Host != "a.b" || password != value || u.Path != "/x"+value+"y" || u.Fragment != value || len(u.Query()) != 2 || u.Query().Get("k"+value) != value {
		t.Errorf("%q gives %s", value, address)
	}
	if address, err := fill(in.URL, "https://${v}.a.b/", quoted(value)); err == nil {
		if u, err := url.Parse(address); err != nil || !strings.HasSuffix(u.Host, ".a.b") {
			t.Errorf("%q leads to %s", value, address)
		}
	}

	const script = "f('${v}', \"${v}\", ${v}, `${v}`) /* ${v} */ // ${v}\ng()"
	if got := scriptTokens(must(in.JavaScript, script, value)); !slices.Equal(got, scriptTokens(must(in.JavaScript, script, "a"))) {
		t.Errorf("%q changes a script's tokens to %v", value, got)
	}
	literal := must(in.JavaScript, `f("${v}")`, value)
	// Go reads \x85 as a byte, and JavaScript as a character.
	if got, err := strconv.Unquote(strings.ReplaceAll(literal[2:len(literal)-1], `\x`, `\u00`)); err != nil || got != value {
		t.Errorf("%q in a script is %s", value, literal)
	}

	if value != "" && !strings.Contains(value, "\x00") {
		const selector = `#${v}[a='${v}'][b=${v}] .x${v}[c]`
		if got := cssTokens(must(in.CSS, selector, value)); !slices.Equal(got, cssTokens(must(in.CSS, selector, "a"))) {
			t.Errorf("%q changes a selector's tokens to %v", value, got)
		}
	}
}

func scriptTokens(script string) (kinds []js.TokenType) {
	for lexer := js.NewLexer(parse.NewInputString(script)); ; {
		kind, _ := lexer.Next()
		if kinds = append(kinds, kind); kind == js.ErrorToken {
			return kinds
		}
	}
}

func cssTokens(selector string) (kinds []css.TokenType) {
	for lexer := css.NewLexer(parse.NewInputString(selector)); ; {
		kind, _ := lexer.Next()
		// That is the lexer's name for an identifier that starts with two hyphens.
		if kind == css.CustomPropertyNameToken {
			kind = css.IdentToken
		}
		if kinds = append(kinds, kind); kind == css.ErrorToken {
			return kinds
		}
	}
}

func TestAnyValueStaysData(t *testing.T) {
	parts := strings.Split("'|\"|`|\\|/|*/|${v}|${|}|\n|\r|\t|\x00|\u2028|\u0085| |&|=|+|#|?|%|%41|@|:|.|..|]|)|>>>|-|1|a|é|😀", "|")
	dice := rand.New(rand.NewPCG(12, 1))
	for range 1000 {
		var value strings.Builder
		for range dice.IntN(6) {
			value.WriteString(parts[dice.IntN(len(parts))])
		}
		staysData(t, value.String())
	}
}

// No template makes it panic, and a script that it takes is one whatever the value.
func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"return /[${v}]/.test(`${v}`) / ${v}", "https://${v}@a.b/${v}?${v}#${v}", "#${v}[a=${v}]:nth-child(${v})", "//a[.='${v}'][${v}]", "$${"} {
		f.Add(seed, `'"\`)
	}
	f.Fuzz(func(t *testing.T, template, value string) {
		if !utf8.ValidString(template) || !utf8.ValidString(value) {
			return
		}
		staysData(t, value)
		for _, language := range []in.Language{in.URL, in.CSS, in.XPath, in.Glob, in.Keys} {
			_, _ = fill(language, template, quoted(value))
		}
		script, err := fill(in.JavaScript, template, quoted(value))
		if some, _ := in.References(template); some && err == nil {
			if _, err := js.Parse(parse.NewInputString("(async function () {"+script+"\n})"), js.Options{}); err != nil {
				t.Errorf("%q with %q gives %q", template, value, script)
			}
		}
	})
}
