package journal

import (
	"regexp"
	"slices"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/secrets/scrub"
)

// leastSought is the shortest value that is hidden where it shows again. A shorter one would be found in any text.
const leastSought = 4

// Withhold makes the entries what they would be if the fields that those numbered ones typed into were for secrets.
// A page cannot repeat a value before it is first typed, so what came earlier stays as it is.
func Withhold(entries []Entry, numbers []int) {
	marker := scrub.Marker("new", "secret")
	var hiders []func()
	var marked []*Entry
	for i, e := range entries {
		if e.Tool != "write" || !e.Args.Has("text") || !slices.Contains(numbers, e.N) {
			continue
		}
		marked = append(marked, &entries[i])
		if text := strings.TrimSpace(e.Args.Text("text")); len(text) >= leastSought {
			hide := scrub.Scrubber{scrub.NewSet([]scrub.Value{{Marker: marker, Text: text, Reach: scrub.Cut}})}.Text
			first := slices.IndexFunc(entries, func(earlier Entry) bool {
				return earlier.N == e.N || slices.ContainsFunc(earlier.typed(), func(typed string) bool { return strings.TrimSpace(hide(typed)) == marker })
			})
			hiders = append(hiders, func() { hideFrom(entries, first, hide) })
		}
	}
	for _, e := range marked {
		delete(e.Args, "text")
		e.Withheld = []Withheld{{Kind: "secret"}}
	}
	for _, hider := range hiders {
		hider()
	}
}

func (e Entry) typed() []string {
	texts := []string{e.Args.Text("text")}
	for _, field := range e.Fields() {
		texts = append(texts, registry.Unquote(field.Value))
	}
	return texts
}

// hideFrom hides a value from the entry that first typed it on.
func hideFrom(entries []Entry, first int, hide func(string) string) {
	typing := &entries[first]
	known := []string{typing.From, typing.Args.Text("url")}
	for _, e := range entries[:first] {
		known = append(known, e.From, e.URL)
	}
	inAddress := addressHider(known, hide)

	typing.withholdTyped(hide)
	typing.URL, typing.Error = inAddress(typing.URL), hide(typing.Error)
	for i, used := range typing.Used {
		// A field is described anew as a person types, but was found before.
		cleanUsed(&typing.Used[i], hide)
		typing.Used[i].Selector, typing.Used[i].Was.Origin = used.Selector, used.Was.Origin
	}
	for i := first + 1; i < len(entries); i++ {
		if !entries[i].TooLarge {
			entries[i].hideEcho(hide, inAddress)
		}
	}
}

// hideEcho is clean, with another rule for addresses and none for origins.
func (e *Entry) hideEcho(hide, inAddress func(string) string) {
	from, to, own, before := e.From, e.URL, e.Args.Text("url"), slices.Concat(e.Used, e.Frames)
	e.clean(hide, nil)
	if e.From, e.URL = inAddress(from), inAddress(to); e.Args.Has("url") {
		e.Args["url"] = registry.Text(inAddress(own))
	}
	for _, all := range [][]browser.Used{e.Used, e.Frames} {
		for i := range all {
			all[i].Was.Origin, before = before[0].Was.Origin, before[1:]
		}
	}
}

var (
	originOf   = regexp.MustCompile(`^\w+://[^/?#@]*(?:[/?#]|$)`)
	delimiters = strings.NewReplacer("?", "/", "&", "/", "#", "/")
)

// addressHider spares an address's origin, and as many of its first parts as a known one has too.
func addressHider(known []string, hide func(string) string) func(string) string {
	for i, address := range known {
		known[i] = delimiters.Replace(address) + "/"
	}
	known = slices.Compact(known)
	return func(address string) string {
		whole := hide(address)
		if whole == address {
			return address
		}
		spared, parts := len(originOf.FindString(address)), delimiters.Replace(address)+"/"
		for _, other := range known {
			for n := 0; n < min(len(parts), len(other)) && parts[n] == other[n]; n++ {
				if parts[n] == '/' {
					spared = max(spared, n)
				}
			}
		}
		start, rest := address[:spared], hide(address[spared:])
		if hide(start)+rest != whole {
			// The value itself is an address, or lies across the two.
			return whole
		}
		return start + rest
	}
}
