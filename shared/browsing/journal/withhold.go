package journal

import (
	"net/url"
	"slices"
	"strings"

	"selenium-flow/shared/secrets/scrub"
)

// leastSought is the shortest value that is hidden wherever it occurs. A shorter one would be found in any text.
const leastSought = 4

// Withhold makes the entries what they would be if the fields that those numbered ones typed into were for secrets.
func Withhold(entries []Entry, numbers []int) {
	var replacements []string
	for i, e := range entries {
		if e.Tool != "write" || !e.Args.Has("text") || !slices.Contains(numbers, e.N) {
			continue
		}
		if text := strings.TrimSpace(e.Args.Text("text")); len(text) >= leastSought {
			for _, form := range []string{text, url.QueryEscape(text), url.PathEscape(text)} {
				replacements = append(replacements, form, scrub.Marker("new", "secret"))
			}
		}
		delete(entries[i].Args, "text")
		entries[i].Withheld = []Withheld{{Kind: "secret"}}
	}
	if replacements == nil {
		return
	}
	hide := strings.NewReplacer(replacements...).Replace
	for i := range entries {
		if !entries[i].TooLarge {
			entries[i].clean(hide, nil)
		}
	}
}
