package interpolate

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// maxURLReferences bounds the work of filling an address, which is read around each of them.
const maxURLReferences = 100

// parseURL leaves the places to be found as the address is written, since a reference
// at its start may bring any of its parts.
func parseURL(t *Template) error {
	if len(t.references) > maxURLReferences {
		return fmt.Errorf("it has over %d references. Use fewer", maxURLReferences)
	}
	t.replace(0, len(t.source), t.renderURL)
	return nil
}

func (t *Template) renderURL(values Values) (string, error) {
	var a address
	var inPath []reference
	copied := 0
	for i, r := range t.references {
		a.write(openPercent.ReplaceAllString(t.source[copied:r.start], "%25$1"))
		copied = r.end
		text, refusal := values.text(r), ""
		if i > 0 || strings.TrimSpace(a.String()) != "" {
			text, refusal = a.escape(text, t.textAfter(i))
		} else {
			text = strings.TrimSpace(text)
		}
		if refusal != "" {
			return "", r.refuse(refusal)
		}
		start := a.Len()
		_, fragment, _ := strings.Cut(a.String(), "#")
		if a.write(text); a.part == path && start > 0 || a.part == route && strings.Contains(fragment, "/") {
			inPath = append(inPath, reference{r.name, start, a.Len()})
		}
	}
	a.write(t.source[copied:])
	whole := a.String()
	for _, r := range inPath {
		if slices.ContainsFunc(segmentsAround(whole, r), dotSegment.MatchString) {
			return "", r.refuse("would be the segment . or .. of a path, which a browser takes for another page. Pass another value")
		}
	}
	return whole, nil
}

// textAfter is the template's own text after a reference, up to the first / ? or # and the one after it.
func (t *Template) textAfter(i int) string {
	var text strings.Builder
	for ; i < len(t.references); i++ {
		end := len(t.source)
		if i+1 < len(t.references) {
			end = t.references[i+1].start
		}
		piece := t.source[t.references[i].end:end]
		if stop := strings.IndexAny(piece, endsAuthority); stop >= 0 {
			return text.String() + piece[:min(stop+2, len(piece))]
		}
		text.WriteString(piece)
	}
	return strings.TrimSpace(text.String())
}

const endsAuthority = `/\?#`

type urlPart int

const (
	scheme urlPart = iota
	authority
	path
	query
	// route is a fragment, which may be an application's path.
	route
	// routeQuery is what follows a ? = or & in a fragment.
	routeQuery
)

// address is a URL that is being written.
type address struct {
	strings.Builder
	part urlPart
	// hostStart is where the host starts, once the authority has begun.
	hostStart int
}

func (a *address) write(text string) {
	for i := range len(text) {
		c := text[i]
		a.WriteByte(c)
		switch {
		case a.part < route && c == '#':
			a.part = route
		case a.part < query && c == '?':
			a.part = query
		case a.part == route && strings.IndexByte("?=&", c) >= 0:
			a.part = routeQuery
		case a.part == scheme && strings.HasSuffix(a.String(), "://"), a.part == authority && c == '@':
			a.part, a.hostStart = authority, a.Len()
		case a.part <= authority && (c == '/' || c == '\\') && (a.part == authority || !strings.HasSuffix(a.String(), ":/")):
			a.part = path
		}
	}
}

var (
	// openPercent is a % that a value would complete to an escape.
	openPercent = regexp.MustCompile(`%([0-9a-fA-F]?)$`)
	dotSegment  = regexp.MustCompile(`(?i)^(\.|%2e){1,2}$`)
	letters     = regexp.MustCompile(`^[a-zA-Z]*$`)
	digits      = regexp.MustCompile(`^[0-9]*$`)
	hostLabel   = regexp.MustCompile(`^[\pL\pM\pN_-]*$`)
	hostName    = regexp.MustCompile(`^([\pL\pM\pN_.-]*|\[[0-9a-fA-F:.]+\])$`)
	portSuffix  = regexp.MustCompile(`:[0-9]+$`)
)

// escape writes a value for the place that the address has reached. after is what the template goes on with.
func (a *address) escape(text, after string) (escaped, refusal string) {
	switch {
	case a.part == scheme && strings.HasSuffix(after, "://"):
		if !letters.MatchString(text) {
			return "", "stands in the scheme, so its value must be letters"
		}
		return text, ""
	case a.part == authority:
		if end := strings.IndexAny(after, endsAuthority); end >= 0 {
			after = after[:end]
		}
		return escapeAuthority(a.String()[a.hostStart:], text, after)
	case a.part == query, a.part == routeQuery:
		return escapeComponent(text), ""
	case a.part == route:
		return escapePath(text, escapeComponent), ""
	}
	return escapePath(text, url.PathEscape), ""
}

// escapeAuthority leaves a host or a port as it is given, if the site that the template
// names around it still counts.
func escapeAuthority(before, text, after string) (escaped, refusal string) {
	if strings.Contains(after, "@") {
		return escapeComponent(text), ""
	}
	host, rest := text, ""
	if slash := strings.IndexByte(text, '/'); slash >= 0 && after == "" {
		host, rest = text[:slash], escapePath(text[slash:], url.PathEscape)
	}
	name := host
	if after == "" {
		name = portSuffix.ReplaceAllString(host, "")
	}
	switch {
	case strings.Contains(before[strings.LastIndexByte(before, ']')+1:], ":") && strings.Count(before, "[") == strings.Count(before, "]"):
		if !digits.MatchString(host) {
			return "", "stands in the port, so its value must be digits"
		}
	case !hostName.MatchString(name):
		return "", "stands in the host, so its value can hold only letters, digits, dots and hyphens"
	case name == "" || before == "" || strings.HasSuffix(before, ".") || after != "" && after[0] != ':':
	case strings.Contains(before, ".") || !hostLabel.MatchString(name):
		return "", "follows the host, and its value would make that another site. Start the value with a /"
	}
	return host + rest, ""
}

// escapeComponent writes a space as %20, which every reader takes for one.
func escapeComponent(text string) string {
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}

// escapePath keeps the slashes, unless a segment between them would lead to another
// folder: a browser resolves a dot even when it is escaped.
func escapePath(text string, escape func(string) string) string {
	rest := strings.TrimPrefix(text, "/")
	root, segments := text[:len(text)-len(rest)], strings.Split(rest, "/")
	if slices.Contains(segments, "..") || slices.Contains(segments, ".") {
		return root + escape(rest)
	}
	for i, segment := range segments {
		segments[i] = escape(segment)
	}
	return root + strings.Join(segments, "/")
}

// segmentsAround lists the segments of a path that a value is part of.
func segmentsAround(address string, r reference) []string {
	start, end := strings.LastIndexAny(address[:r.start], `/\`)+1, len(address)
	if stop := strings.IndexAny(address[r.end:], endsAuthority); stop >= 0 {
		end = r.end + stop
	}
	return strings.Split(strings.TrimSpace(address[start:end]), "/")
}
