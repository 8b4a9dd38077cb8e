package registry

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"selenium-flow/shared/fault"
)

// pattern matches a resource's URI. It is no RFC 6570 matcher, because
// a model writes a file's name with its spaces and accents as they are.
type pattern struct {
	segments  []string
	variables int
	resource  Resource
}

func newPattern(resource Resource) pattern {
	uri, _, _ := strings.Cut(resource.URI, "{?")
	return pattern{strings.Split(uri, "/"), strings.Count(uri, "{"), resource}
}

// match gives an error for a URI that is this resource's but has a bad query.
func (p pattern) match(uri string) (vars map[string]string, ok bool, err error) {
	var query string
	if p.resource.Query != nil {
		uri, query, _ = strings.Cut(uri, "?")
	}
	segments := strings.Split(uri, "/")
	if strings.HasPrefix(p.segments[len(p.segments)-1], "{+") {
		segments = strings.SplitN(uri, "/", len(p.segments))
	}
	if len(segments) != len(p.segments) {
		return nil, false, nil
	}
	vars = map[string]string{}
	for i, given := range segments {
		name, variable := strings.CutPrefix(p.segments[i], "{")
		if variable && given == "" || !variable && given != name {
			return nil, false, nil
		}
		if decoded, err := url.PathUnescape(given); err == nil {
			given = decoded
		}
		if variable {
			vars[strings.Trim(name, "+}")] = given
		}
	}
	values, err := url.ParseQuery(query)
	for name, given := range values {
		if err == nil && len(given) == 1 && slices.Contains(p.resource.Query, name) {
			vars[name] = given[0]
			delete(values, name)
		}
	}
	if err != nil || len(values) > 0 {
		return nil, true, fault.New(fault.Invalid, "That URI's query takes only %s, each at most once.", strings.Join(p.resource.Query, ", "))
	}
	return vars, true, nil
}

// IntVariable reads a whole number from a resource's variables. One that is left out is usual.
func IntVariable(vars map[string]string, name string, usual, least, most int) (int, error) {
	if vars[name] == "" {
		return usual, nil
	}
	n, err := strconv.Atoi(vars[name])
	if err != nil || n < least || n > most {
		return 0, fault.New(fault.Invalid, "%s is a whole number from %d to %d. Correct it or leave it out.", name, least, most)
	}
	return n, nil
}
