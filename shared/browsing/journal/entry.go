// Package journal remembers what was done in a session, so that a part of it can become a flow.
// It holds no secret, and nothing that was typed into a field for one.
//
// The latest entries ride on the session's item, compressed and sealed. Past 4 KB or 24 entries
// they become an object. The script that finds an element also describes it, so an entry costs no
// round trip.
package journal

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/fault"
)

// URI is a session's journal.
const URI = "workspace://journal"

// Drop is the tool of an entry for the end of a person's drag.
const Drop = "drop"

// The limits on an entry, in bytes.
const (
	maxArguments = 64 << 10
	maxError     = 300
)

// Entry is one call, or one thing that a person did.
type Entry struct {
	N    int                `json:"n"`
	At   time.Time          `json:"at"`
	Tool string             `json:"tool"`
	Args registry.Arguments `json:"args,omitempty"`
	// By is the person in control, and empty for a call.
	By    string `json:"by,omitempty"`
	Error string `json:"error,omitempty"`
	// Acted is set if it sent the page input or a script.
	Acted bool `json:"acted,omitempty"`
	// Refused is set if the site turned that down.
	Refused bool `json:"refused,omitempty"`
	// From is the page that it found, and URL the one that it left.
	From string `json:"from,omitempty"`
	URL  string `json:"url,omitempty"`
	// Cut is set if From has lost a query that a person may have typed.
	Cut bool `json:"cut,omitempty"`
	// Apart is set if the browser was replaced, or a person had it without Record, since the entry before.
	Apart bool           `json:"apart,omitempty"`
	Used  []browser.Used `json:"used,omitempty"`
	// Frames lead to a person's element. A call enters a frame with a call of its own.
	Frames   []browser.Used `json:"frames,omitempty"`
	Withheld []Withheld     `json:"withheld,omitempty"`
	// TooLarge is set if the arguments were not kept.
	TooLarge bool `json:"too_large,omitempty"`
}

// Withheld is a value that was typed and not kept.
type Withheld struct {
	// Field counts a form's from 1, and is 0 for any other tool.
	Field int    `json:"field,omitempty"`
	Kind  string `json:"kind" doc:"password, code, card or secret; or text, if it is not known where it went."`
}

// unknownKind is for a value whose field was never found.
const unknownKind = "text"

// FormField is one of fill_form's fields.
type FormField struct {
	Selector browser.Selector `json:"selector"`
	Value    json.RawMessage  `json:"value,omitempty"`
	Secret   json.RawMessage  `json:"secret,omitempty"`
}

// Fields are those of a fill_form.
func (e Entry) Fields() (fields []FormField) {
	_ = json.Unmarshal(e.Args["fields"], &fields) // The tool took them.
	for i, field := range fields {
		for _, part := range []*json.RawMessage{&field.Value, &field.Secret} {
			if string(*part) == "null" {
				*part = nil
			}
		}
		fields[i] = field
	}
	return fields
}

// Selector is the argument of that name, or zero.
func (e Entry) Selector(name string) (s browser.Selector) {
	_ = json.Unmarshal(e.Args[name], &s) // One that is a point or a boolean names no element.
	return s
}

// UsedAt is the element that a selector found, or nil. If it found several, a private one comes first.
func (e Entry) UsedAt(selector browser.Selector) (found *browser.Used) {
	for i, used := range e.Used {
		if used.Selector == selector && (found == nil || used.Private != "") {
			found = &e.Used[i]
		}
	}
	return found
}

// Types reports whether a key enters a character, and is not Enter or a shortcut.
func Types(key string) bool {
	key = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(key)), "shift+")
	return utf8.RuneCountInString(key) <= 1 || key == "space" || key == "plus" || strings.HasPrefix(key, "numpad") && key != "numpadenter"
}

// withholdTyped drops each typed value that is not known to have gone to an ordinary field.
func (e *Entry) withholdTyped(scrub func(string) string) {
	keeps := func(field int, selector browser.Selector, value json.RawMessage) bool {
		var kind string
		switch used, text := e.UsedAt(selector), registry.Unquote(value); {
		case value == nil || text == "":
		case used == nil:
			kind = unknownKind
		case used.Private != "":
			kind = used.Private
		case scrub(text) != text:
			kind = "secret"
		}
		if kind != "" {
			e.Withheld = append(e.Withheld, Withheld{field, kind})
		}
		return kind == ""
	}
	switch {
	case (e.Tool == "write" || e.Tool == "dialog") && !keeps(0, e.Selector("selector"), e.Args["text"]):
		delete(e.Args, "text")
	case e.Tool == "press_key" && Types(e.Args.Text("key")) && !keeps(0, cmp.Or(e.Selector("selector"), browser.Focus), e.Args["key"]):
		delete(e.Args, "key")
	case e.Tool == "fill_form":
		fields := e.Fields()
		for i, field := range fields {
			if !keeps(i+1, field.Selector, field.Value) {
				fields[i].Value = nil
			}
		}
		e.Args["fields"], _ = registry.Encode(fields) // They were read from JSON.
	}
	if e.Error != "" && slices.ContainsFunc(e.Withheld, func(w Withheld) bool { return w.Kind != unknownKind || e.Tool == "press_key" }) {
		e.Error = "It failed. The reason is not kept, since it might repeat what was typed."
	}
}

// Hidden stands for a value in an address that is not kept.
const Hidden = "WITHHELD"

var userInfo = regexp.MustCompile(`(://[^/?#@:\s]*:)[^/?#\s]*@`)

// queryHider hides what a form that is sent by GET puts in an address: the fields of those names, and of the usual ones.
func queryHider(fields []string) func(string) string {
	return func(text string) string {
		if !strings.ContainsAny(text, "=@") {
			return text
		}
		return queryValue.ReplaceAllStringFunc(userInfo.ReplaceAllString(text, "${1}"+Hidden+"@"), func(pair string) string {
			name, _, _ := strings.Cut(pair[1:], "=")
			if plain, _ := url.QueryUnescape(name); slices.Contains(fields, plain) || usualNames.MatchString(name) {
				return pair[:len(name)+2] + Hidden
			}
			return pair
		})
	}
}

var (
	queryValue = regexp.MustCompile(`[?&#][^?&#=\s]+=[^&#\s"]+`)
	usualNames = regexp.MustCompile(`(?i)^(pass(word|wd)?|pwd|t?otp|cv[cv]|card_?number)$`)
)

// clean makes an entry fit to be kept. privateFields names those that the session has typed into.
func (e *Entry) clean(scrub func(string) string, privateFields []string) {
	e.withholdTyped(scrub)
	hide, size := queryHider(privateFields), 0
	for name, value := range e.Args {
		if name == "url" {
			value = registry.Text(hide(registry.Unquote(value)))
		}
		e.Args[name], size = scrubJSON(value, scrub), size+len(value)
	}
	if size > maxArguments {
		e.Args, e.TooLarge = nil, true
	}
	e.From, e.URL, e.Error = hide(scrub(e.From)), hide(scrub(e.URL)), fault.Clip(hide(scrub(e.Error)), maxError)
	for _, all := range [][]browser.Used{e.Used, e.Frames} {
		for i := range all {
			cleanUsed(&all[i], scrub)
		}
	}
}

// cleanUsed hides secrets. A description that showed one is then of no use to a flow.
func cleanUsed(used *browser.Used, scrub func(string) string) {
	was := &used.Was
	for _, texts := range [][]string{was.Row, used.Near} {
		for i, text := range texts {
			texts[i] = scrub(text)
		}
	}
	for _, text := range []*string{&was.Name, &was.CSS, &was.Origin, &used.Place, &used.Field, &used.Selector.Name, &used.Selector.Label, &used.Selector.Text, &used.Selector.CSS, &used.Selector.XPath} {
		*text = scrub(*text)
	}
}

var jsonString = regexp.MustCompile(`"(?:\\.|[^"\\])*"`)

func scrubJSON(value json.RawMessage, scrub func(string) string) json.RawMessage {
	return jsonString.ReplaceAllFunc(value, func(quoted []byte) []byte { return registry.Text(scrub(registry.Unquote(quoted))) })
}
