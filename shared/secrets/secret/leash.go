package secret

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"selenium-flow/shared/fault"
)

var (
	errAddress  = errors.New("it is not an address such as https://example.com or http://localhost:3000")
	errUser     = errors.New("it has a user name or password; give the address without them")
	errWildcard = errors.New("it has a wildcard; list each origin by itself")

	webAddress = regexp.MustCompile(`(?i)^https?://`)
	authority  = regexp.MustCompile(`^(?:[^/?#]*//)?([^/\\?#]*)`)
	plainHost  = regexp.MustCompile(`^(?:[a-z0-9_](?:[a-z0-9_.-]*[a-z0-9_-])?|\[[0-9a-f:.]+\])$`)
	// nextAddress is what parts two addresses on one line.
	nextAddress = regexp.MustCompile(`(?i)([\s,]+)https?://`)
)

// maxOrigin is above the length of any host name with a scheme and a port.
const maxOrigin = 300

// ParseOrigin cuts an address to its origin as a browser writes it, less a dot that
// ends the host. Its errors do not quote the address.
func ParseOrigin(entry string) (string, error) {
	entry = strings.TrimSpace(entry)
	switch host := authority.FindStringSubmatch(entry)[1]; {
	case strings.Contains(host, "@"):
		return "", errUser
	case strings.Contains(host, "*"):
		return "", errWildcard
	case host == "" || !webAddress.MatchString(entry) || strings.ContainsFunc(entry, unicode.IsControl):
		// The parser would pass over these, and so find another host than a reader does.
		return "", errAddress
	}
	address, err := whatwg.Parse(entry)
	if err != nil {
		return "", errAddress
	}
	host := strings.TrimSuffix(address.Hostname(), ".")
	origin := address.Scheme() + "://" + host
	if port := address.Port(); port != "" {
		origin += ":" + port
	}
	if !plainHost.MatchString(host) || len(origin) > maxOrigin {
		return "", errAddress
	}
	return origin, nil
}

// leashOrigin is the origin of a browser's page as a leash would list it.
func leashOrigin(origin string) string {
	return strings.Replace(strings.TrimSuffix(origin, "."), ".:", ":", 1)
}

// Addresses reads those that stand on lines of their own, or have commas or spaces
// between them. A line that starts with # is a comment, and a comma in a query belongs to it.
func Addresses(text string) (addresses []string) {
	add := func(address string) {
		if address = strings.TrimSpace(strings.Trim(strings.TrimSpace(address), ",")); address != "" {
			addresses = append(addresses, address)
		}
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		start := 0
		for _, gap := range nextAddress.FindAllStringSubmatchIndex(line, -1) {
			if from, to := gap[2], gap[3]; strings.Trim(line[from:to], ",") != "" || !strings.ContainsAny(line[start:from], "?#") {
				add(line[start:from])
				start = to
			}
		}
		add(line[start:])
	}
	return addresses
}

// ShowEntry is a bad entry without its credentials, query or fragment.
func ShowEntry(entry string) string {
	scheme, rest, found := strings.Cut(strings.TrimSpace(entry), "://")
	if scheme += "://"; !found {
		scheme, rest = "", strings.TrimSpace(entry)
	}
	rest = rest[strings.LastIndexByte(rest, '@')+1:]
	if i := strings.IndexAny(rest, "?#"); i >= 0 {
		rest = rest[:i+1] + "…"
	}
	return fault.Clip(scheme+rest, 200)
}

// maxEntries bounds the work on a leash. Several entries may be one origin.
const maxEntries = 10 * MaxOrigins

// leash sorts the entries into origins, and bad ones as they may be shown. problem
// says why the secret cannot be used with them, if so.
func (s Secret) leash() (origins, rejected []string, problem string) {
	origins = []string{}
	for _, entry := range s.Allowed[:min(len(s.Allowed), maxEntries)] {
		origin, err := ParseOrigin(entry)
		switch {
		case err != nil:
			rejected = append(rejected, ShowEntry(entry))
			problem = cmp.Or(problem, fmt.Sprintf("allowed_urls has %q, and %v", ShowEntry(entry), err))
		case !slices.Contains(origins, origin):
			origins = append(origins, origin)
		}
	}
	if len(origins) > MaxOrigins || len(s.Allowed) > maxEntries {
		problem = fmt.Sprintf("allowed_urls has more than %d origins", MaxOrigins)
	}
	return origins[:min(len(origins), MaxOrigins)], rejected[:min(len(rejected), MaxOrigins)], problem
}

// Origins cuts a leash's entries to their origins, each once, or says what is wrong with them.
func Origins(entries []string) ([]string, error) {
	var s Secret
	for _, entry := range entries {
		if several := Addresses(entry); len(several) > 0 {
			s.Allowed = append(s.Allowed, several...)
		} else {
			// Dropped, it could leave a secret with no leash.
			s.Allowed = append(s.Allowed, entry)
		}
	}
	origins, _, problem := s.leash()
	if problem != "" {
		return nil, errors.New(problem)
	}
	return origins, nil
}

// Admit refuses to let a Usable secret be typed, unless the origins of both the
// top page and the document that holds the field are on its leash.
func (s Secret) Admit(top, document string) error {
	origins, _, _ := s.leash()
	for i, origin := range []string{top, document} {
		web := strings.HasPrefix(origin, "http://") || strings.HasPrefix(origin, "https://")
		if web && (len(s.Allowed) == 0 || slices.Contains(origins, leashOrigin(origin))) {
			continue
		}
		place, allowed, remedy := fault.Phrasef("on %s", fault.Clip(origin, 300)), strings.Join(origins, ", "), fault.Own("Go there first, or ask the operator to allow this origin.")
		if !web {
			place, remedy = fault.Phrasef("on a page that has no web origin"), "Go there first."
		}
		if i == 1 {
			place = fault.Phrasef("in a frame %s, though the top page is allowed", place)
		}
		if allowed == "" {
			allowed = "http and https pages"
		}
		return fault.New(fault.Invalid, "Nothing was typed: secret %s is not allowed %s. It is allowed only on %s. %s", fault.Own(s.Name), place, fault.Own(allowed), remedy)
	}
	return nil
}
