package flow

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"selenium-flow/shared/web/hosts"
)

const (
	maxTags = 20
	// maxEntries and maxEntry bound each list as it is written, repeats included.
	maxEntries = 100
	maxEntry   = 300

	tooManyEntries = "%s has more than %d entries. Keep fewer."
)

// Scope says where a flow is offered. It never keeps one from running.
type Scope struct {
	Sites []string `json:"sites,omitempty"`
	Paths []string `json:"paths,omitempty"`
	Tags  []string `json:"tags,omitempty"`
}

func (d *Document) readScope() {
	d.Sites = d.entries("sites", maxEntries, cleanSite)
	d.Paths = d.entries("paths", maxEntries, cleanPath)
	d.Tags = d.entries("tags", maxTags, cleanTag)
}

func (d *Document) entries(key string, most int, clean func(string) (string, error)) (entries []string) {
	v, at := d.root.get(key), d.root.where(key)
	switch {
	case !v.given():
		return nil
	case v.kind != list:
		d.flawed.add(nil, at, "%s must be a list of strings.", key)
	case len(v.items) > maxEntries:
		d.flawed.add(nil, at, tooManyEntries, key, most)
		return nil
	case len(v.items) == 0 && key != "tags":
		d.flawed.add(nil, at, "%s is empty, so it would match nothing. Leave it out to match anything.", key)
	}
	for i, item := range v.items {
		item.makeText()
		entry, err := "", errors.New("must be a string; put it in quotes")
		if item.kind == text && len(item.scalar) > maxEntry {
			err = errors.New("is over the limit of 300 characters")
		} else if item.kind == text {
			entry, err = clean(strings.TrimSpace(item.scalar))
		}
		switch {
		case err != nil:
			d.flawed.add(nil, item.Position, "entry %d of %s %v.", i+1, key, err)
		case slices.Contains(entries, entry):
		case len(entries) == most:
			d.flawed.add(nil, at, tooManyEntries, key, most)
			return entries
		default:
			entries = append(entries, entry)
		}
	}
	return entries
}

var (
	tagPattern  = regexp.MustCompile(`^[a-z0-9][a-z0-9:_/.-]{0,49}$`)
	sitePattern = regexp.MustCompile(`^(\[[^\]]+\]|[^:\[\]]+)(?::(\d{1,5}))?$`)
)

func cleanTag(tag string) (string, error) {
	if tag = strings.ToLower(tag); !tagPattern.MatchString(tag) {
		return "", errors.New("must be 1 to 50 letters, digits and : _ / . -, and start with a letter or digit")
	}
	return tag, nil
}

func cleanSite(site string) (string, error) {
	bad := errors.New("must be host, host:port or *.host, such as *.example.com, with no scheme, user, path or other *")
	parts := sitePattern.FindStringSubmatch(site)
	if parts == nil {
		return "", bad
	}
	port := parts[2]
	if port != "" {
		n, _ := strconv.Atoi(port)
		if n < 1 || n > 65535 {
			return "", errors.New("has a port outside 1 to 65535")
		}
		port = ":" + strconv.Itoa(n)
	}
	host, err := hosts.Parse(parts[1])
	if err != nil {
		return "", bad
	}
	if strings.Contains(string(host), ":") {
		host = "[" + host + "]"
	}
	return string(host) + port, nil
}

func cleanPath(path string) (string, error) {
	before, route, routed := cutRoute(path)
	switch {
	case !strings.HasPrefix(path, "/"):
		return "", errors.New("must start with /")
	case strings.Contains(path, "?"), strings.Contains(path, "//"):
		return "", errors.New("cannot hold ? or //; a page's query is ignored")
	case !routed && strings.Contains(path, "#"), strings.Count(path, "#") > 1:
		return "", errors.New("can hold a # only to start a route, as in /#/inbox")
	}
	for _, segment := range strings.Split(before+route, "/") {
		if segment != "**" && strings.Contains(segment, "**") {
			return "", errors.New("can hold ** only as a whole segment, as in /docs/**")
		}
	}
	return path, nil
}

// cutRoute splits at #/ or #!/. The route keeps its slash.
func cutRoute(path string) (before, route string, routed bool) {
	before, route, _ = strings.Cut(path, "#")
	if route = strings.TrimPrefix(route, "!"); !strings.HasPrefix(route, "/") {
		return before, "", false
	}
	return before, route, true
}

// Page is an address as a Scope looks at it.
type Page struct {
	host, port  string
	path, route []string
}

// PageOf is false for an address to which no flow can apply, such as about:blank.
func PageOf(address string) (Page, bool) {
	// Go refuses a stray % in a path, which browsers keep.
	scheme, rest, _ := strings.Cut(address, "://")
	end := strings.IndexAny(rest+"/", "/?#")
	origin, err := url.Parse(scheme + "://" + rest[:end])
	if err != nil || origin.Scheme != "http" && origin.Scheme != "https" {
		return Page{}, false
	}
	path, route, _ := cutRoute(rest[end:])
	path, _, _ = strings.Cut(path, "?")
	route, _, _ = strings.Cut(route, "?")
	return Page{
		host: strings.TrimSuffix(strings.ToLower(origin.Hostname()), "."),
		port: cmp.Or(origin.Port(), map[string]string{"http": "80", "https": "443"}[origin.Scheme]),
		path: segments(path), route: segments(route),
	}, true
}

// Equal reports whether every Scope takes the two for the same.
func (p Page) Equal(other Page) bool {
	return p.host == other.host && p.port == other.port && slices.Equal(p.path, other.path) && slices.Equal(p.route, other.route)
}

func segments(path string) []string {
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	for i, part := range parts {
		if decoded, err := url.PathUnescape(part); err == nil {
			parts[i] = decoded
		}
	}
	return parts
}

// Placed reports whether the flow is offered on any page.
func (s Scope) Placed() bool { return len(s.Sites)+len(s.Paths) > 0 }

// Applies reports whether the flow is offered on the page.
func (s Scope) Applies(p Page) bool {
	return s.Placed() && (len(s.Sites) == 0 || slices.ContainsFunc(s.Sites, p.onSite)) && (len(s.Paths) == 0 || slices.ContainsFunc(s.Paths, p.onPath))
}

func (p Page) onSite(site string) bool {
	host := strings.TrimSuffix(site, ":"+p.port)
	if suffix, wildcard := strings.CutPrefix(host, "*"); wildcard {
		return strings.HasSuffix(p.host, suffix)
	}
	if strings.Contains(p.host, ":") {
		return host == "["+p.host+"]"
	}
	return host == p.host
}

func (p Page) onPath(entry string) bool {
	path, route, routed := cutRoute(entry)
	return matchSegments(segments(path), p.path) && (!routed || matchSegments(segments(route), p.route))
}

func matchSegments(pattern, path []string) bool {
	return glob(pattern, path, "**", func(want, got string) bool {
		return glob([]byte(want), []byte(got), '*', func(a, b byte) bool { return a == b })
	})
}

// glob lets star stand for any run of elements. It goes back only to the last
// star, so no pattern takes more than the product of the two lengths.
func glob[T comparable](pattern, given []T, star T, same func(want, got T) bool) bool {
	p, g, lastStar, resume := 0, 0, -1, 0
	for g < len(given) {
		switch {
		case p < len(pattern) && pattern[p] == star:
			p, lastStar, resume = p+1, p, g
		case p < len(pattern) && same(pattern[p], given[g]):
			p, g = p+1, g+1
		case lastStar < 0:
			return false
		default:
			resume++
			p, g = lastStar+1, resume
		}
	}
	return !slices.ContainsFunc(pattern[p:], func(rest T) bool { return rest != star })
}
