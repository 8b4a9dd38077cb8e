package options

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"selenium-flow/shared/fault"
)

// maxCapabilityBytes keeps the session item, which every call reads, small.
const maxCapabilityBytes = 16 << 10

// serverKeys maps each capability that the server sets to what to do instead.
var serverKeys = map[string]string{
	"browserName":             "use the browser option",
	"browserVersion":          "use the version option",
	"acceptInsecureCerts":     "use the insecure option",
	"timeouts":                "use the page_load_timeout and script_timeout options",
	"unhandledPromptBehavior": "answer dialogs with the dialog tool",
	"webSocketUrl":            "leave it out",
	"se:downloadsEnabled":     "leave it out",
	"se:recordVideo":          "leave it out",
	"se:videoName":            "leave it out",
	"se:recorderPass":         "use the record option",
}

// callerKeys are the capabilities that a caller may pass, beside the vendor
// blocks and labels of the operator's own (such as acme:pool).
var callerKeys = []string{
	"pageLoadStrategy", "platformName", "strictFileInteractability", "se:name", "se:screenResolution", "se:timeZone",
}

// valuePatterns holds the JSON that each of those takes. A driver would refuse another
// value only after the old browser had been ended.
var valuePatterns = map[string]struct {
	pattern *regexp.Regexp
	accepts string
}{
	"pageLoadStrategy":          {regexp.MustCompile(`^"(normal|eager|none)"$`), "normal, eager or none"},
	"strictFileInteractability": {regexp.MustCompile(`^(true|false)$`), "true or false"},
	"se:screenResolution":       {regexp.MustCompile(`^"\d+x\d+(x\d+)?"$`), "a size such as 1920x1080"},
	"platformName":              {anyString, "a string"},
	"se:name":                   {anyString, "a string"},
	"se:timeZone":               {anyString, "a string"},
}

var anyString = regexp.MustCompile(`^"`)

// driverPrefixes mark capabilities that a driver or the Grid acts on.
var driverPrefixes = []string{"goog", "moz", "ms", "se", "webauthn"}

// check refuses what the server owns. A caller is also held to an allow-list,
// because capabilities can run programs on the node and lift a page's limits.
// The error names keys, never values.
func (c Capabilities) check(byCaller bool) error {
	if len(encode(c)) > maxCapabilityBytes {
		return fmt.Errorf("they may take at most %d KiB as JSON", maxCapabilityBytes>>10)
	}
	var problems []string
	for _, key := range c.Keys() {
		prefix, _, namespaced := strings.Cut(key, ":")
		label := namespaced && !slices.Contains(driverPrefixes, prefix)
		switch v, isBlock := vendorOf(key); {
		case serverKeys[key] != "":
			problems = append(problems, fmt.Sprintf("%s is set by the server; %s", key, serverKeys[key]))
		case valuePatterns[key].pattern != nil && !valuePatterns[key].pattern.Match(encode(c[key])):
			problems = append(problems, key+" must be "+valuePatterns[key].accepts)
		case isBlock:
			problems = append(problems, v.check(c[key], byCaller)...)
		case byCaller && !label && !slices.Contains(callerKeys, key):
			problems = append(problems, notAllowed(key, callerKeys))
		}
	}
	if len(problems) > 0 {
		return errors.New(strings.Join(problems[:min(len(problems), 5)], "; "))
	}
	return nil
}

func vendorOf(block string) (vendor, bool) {
	for _, v := range vendors {
		if v.block == block {
			return v, true
		}
	}
	return vendor{}, false
}

func (v vendor) check(raw json.RawMessage, byCaller bool) (problems []string) {
	var block Capabilities
	var asked options
	if json.Unmarshal(raw, &block) != nil || block == nil || json.Unmarshal(raw, &asked) != nil {
		return []string{v.block + " must be an object whose args are a list of strings and whose prefs are an object"}
	}
	if _, ok := asked.Env["MOZ_HEADLESS"]; ok {
		return []string{v.block + ".env.MOZ_HEADLESS is set by the server; use the headless option"}
	}
	for _, arg := range asked.Args {
		switch name := argName(arg); {
		case strings.EqualFold(name, "headless"):
			problems = append(problems, "a headless argument in "+v.block+".args is set by the server; use the headless option")
		case byCaller && !slices.Contains(v.callerArgs, name):
			problems = append(problems, notAllowed(v.block+".args "+name, v.callerArgs))
		}
	}
	if !byCaller {
		return problems
	}
	for _, key := range block.Keys() {
		if !slices.Contains(v.callerOptions, key) {
			problems = append(problems, notAllowed(v.block+"."+key, v.callerOptions))
		}
	}
	for _, name := range Capabilities(asked.Prefs).Keys() {
		covers := func(entry string) bool {
			return entry == name || strings.HasSuffix(entry, ".") && strings.HasPrefix(name+".", entry)
		}
		// One of ours is not refused: it loses, and is reported as ignored.
		if _, ours := v.prefs[name]; !ours && !slices.ContainsFunc(v.callerPrefs, covers) {
			problems = append(problems, notAllowed(v.block+".prefs."+name, v.callerPrefs))
		}
	}
	return problems
}

func notAllowed(what string, allowed []string) string {
	return fmt.Sprintf("%s can only be set by the operator, in session.capabilities (a caller may pass %s)",
		fault.Clip(what, 100), strings.Join(allowed, ", "))
}
