package gateway

import (
	"strings"

	"selenium-flow/local/emulator/lambda"
)

// route is the resource that a path matched.
type route struct {
	resource, path string
	parameters     map[string]string
}

// match prefers a literal resource, which a trailing slash also matches, and
// then the greedy one with the longest prefix.
func match(routes map[string]lambda.Invoker, path string) (route, bool) {
	for _, literal := range []string{path, strings.TrimSuffix(path, "/")} {
		if _, found := routes[literal]; found {
			return route{resource: literal, path: path}, true
		}
	}
	best, longest := route{}, 0
	for resource := range routes {
		prefix, variable, greedy := strings.Cut(resource, "{")
		if rest, under := strings.CutPrefix(path, prefix); greedy && under && rest != "" && len(prefix) > longest {
			longest = len(prefix)
			best = route{resource, path, map[string]string{strings.TrimSuffix(variable, "+}"): rest}}
		}
	}
	return best, longest > 0
}
