package interpolate_test

import (
	"strings"
	"testing"

	in "selenium-flow/shared/text/interpolate"
)

// A regular expression that the walk of the tree missed would turn the quotes after it inside out.
func TestAReferenceIsPlacedInEveryConstruct(t *testing.T) {
	for _, construct := range []string{
		"return (a = E) => a", "function f(a = E) {}", "const {a = E, [E]: b} = x", "const [a = E] = x", "class A extends (E) {}",
		"class A { x = E; static y = E; #p = E; static { E } m(a = E) { E } get [E]() {} }", "for (let i = E; E; E) E", "for await (const a of E) {}",
		"do { E } while (E)", "switch (E) { case E: E; default: E }", "try { E } catch ({a = E}) { E } finally { E }", "throw E", "with (E) E",
		"return {a: E, [E]: 1, ...E, get g() { E }, async *[E]() { yield E }}", "return [E, , ...E]", "return new A(E)?.[E]?.(E)", "return E ? E : (E, E)",
		"return import(E)", "({a = E} = x)", "return async ([a = E], {[E]: b}) => E", "for (a[E] in x) {}",
	} {
		got, err := fill(in.JavaScript, strings.ReplaceAll(construct, "E", `g(/'/, ${v}, '${v}', /'/)`), quoted("'"))
		if got != strings.ReplaceAll(construct, "E", `g(/'/, "\x27", '\x27', /'/)`) {
			t.Errorf("%s gives %s, %v", construct, got, err)
		}
	}
}

func TestXPathComparesABooleanAsText(t *testing.T) {
	for template, want := range map[string]string{
		"//a[@aria-checked=${v}]": "//a[@aria-checked='false']",
		"//a[${v} != @open]":      "//a['false' != @open]",
		"//a[${v} or @open]":      "//a[false() or @open]",
		"//a[${v}]":               "",
	} {
		if got, err := fill(in.XPath, template, []byte("false")); got != want {
			t.Errorf("%s gives %s, %v; want %s", template, got, err, want)
		}
	}
}

func TestAnAddressHasFewReferences(t *testing.T) {
	for count, taken := range map[int]bool{100: true, 101: false} {
		if _, err := in.Parse("https://a.b/"+strings.Repeat("${v}", count), in.URL); (err == nil) != taken {
			t.Errorf("%d references give %v", count, err)
		}
	}
}
