package oauth

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"selenium-flow/shared/fault"
)

func FuzzClientMetadata(f *testing.F) {
	f.Add(`{"client_name": "A\u202e \n b", "redirect_uris": ["https://a.example/cb", "http://127.0.0.1:1/", "app:/x"]}`)
	f.Add(`{"redirect_uris": ["http://a.example"], "token_endpoint_auth_method": "none"}`)
	f.Fuzz(func(t *testing.T, document string) {
		var m clientMetadata
		if json.Unmarshal([]byte(document), &m) != nil {
			return
		}
		client, err := m.client()
		switch {
		case fault.Is(err, fault.Invalid):
		case err != nil, client.Name == "", len(client.Name) > maxClientName+len("…"), strings.ContainsFunc(client.Name, func(r rune) bool { return !unicode.IsPrint(r) }),
			slices.ContainsFunc(client.RedirectURIs, func(uri string) bool { return destination(uri) == "" || !redirectMatches(client.RedirectURIs, uri) }):
			t.Errorf("got %+v: %v", client, err)
		}
	})
}

// A browser takes the code to where the person was told that it goes.
func FuzzRedirect(f *testing.F) {
	for _, seed := range []string{"https://A.example:8443/cb?x=1", "http://[::1]:1/", "http://localhost:9/cb", "app:/x", "https://a.example@b.example/", "https:/a.example"} {
		f.Add(seed, "http://localhost/cb")
	}
	f.Fuzz(func(t *testing.T, asked, registered string) {
		followed, err := whatwg.Parse(asked)
		if !usableRedirect(asked) || err != nil {
			return
		}
		told, host := destination(asked), strings.Trim(followed.Hostname(), "[]")
		loopback := followed.Scheme() == "http" && slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, host)
		switch scheme := followed.Scheme(); {
		case scheme == "http" && !loopback, scheme == "https" && told != strings.TrimSuffix(host, "."), slices.Contains(notApps, scheme):
			t.Errorf("%q leads to %s, and is shown as %q", asked, followed, told)
		case asked != registered && !loopback && redirectMatches([]string{registered}, asked):
			t.Errorf("%q passes for %q", asked, registered)
		}
	})
}

func TestAClientsLimits(t *testing.T) {
	const base = "https://a.example/"
	for _, c := range []struct {
		uris, length int
		taken        bool
	}{{10, 1024, true}, {11, 20, false}, {1, 1025, false}, {0, 20, false}, {1000, 30_000, false}} {
		m := clientMetadata{RedirectURIs: slices.Repeat([]string{base + strings.Repeat("a", c.length-len(base))}, c.uris)}
		if _, err := m.client(); (err == nil) != c.taken {
			t.Errorf("%d addresses of %d characters: %v", c.uris, c.length, err)
		}
	}
}
