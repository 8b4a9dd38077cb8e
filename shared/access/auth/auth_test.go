package auth_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/fault"
)

func TestTheToken(t *testing.T) {
	guard, err := auth.WithToken("s3cret\n", nil)
	if err != nil {
		t.Fatal(err)
	}
	for header, want := range map[string]struct{ mcp, rest bool }{
		"Bearer s3cret":    {true, true},
		"bearer   s3cret ": {true, true},
		"s3cret":           {false, true},
		"":                 {},
		"Bearer":           {},
		"Bearer s3cre":     {},
		"Bearer s3crets":   {},
		"Bearer S3CRET":    {},
		"Basic s3cret":     {},
	} {
		r := httptest.NewRequest(http.MethodPost, "/?token=s3cret", nil)
		r.Header.Set("Authorization", header)
		check := func(surface string, admit func(*http.Request) (*caller.Principal, error), want bool) {
			principal, err := admit(r)
			admitted := err == nil && principal.Kind == "admin"
			refused := principal == nil && fault.Is(err, fault.Unauthorized) && err.Error() == "unauthorized"
			if admitted != want || refused == want {
				t.Errorf("%s with %q: got %v, %v", surface, header, principal, err)
			}
		}
		check("MCP", guard.Bearer, want.mcp)
		check("REST", guard.Token, want.rest)
	}
}

func TestItFailsClosed(t *testing.T) {
	guard, err := auth.WithToken(" \n", nil)
	if err == nil {
		t.Error("a blank token was accepted")
	}
	if _, err := guard.Token(httptest.NewRequest(http.MethodGet, "http://localhost/", nil)); !fault.Is(err, fault.Unauthorized) {
		t.Errorf("the zero Guard gave %v", err)
	}
}

func TestWithAuthOffOnlyThisMachinesProgramsGetIn(t *testing.T) {
	for _, c := range []struct {
		host, origin string
		want         bool
	}{
		{"127.0.0.1:8000", "", true},
		{"LOCALHOST:8000", "http://127.0.0.1:8000", true},
		{"[::1]:8000", "http://[::1]:8000", true},
		{"evil.example:8000", "", false},
		{"evil.example:8000", "http://evil.example:8000", false},
		{"localhost.evil.example", "", false},
		{"", "", false},
		{"127.0.0.1:8000", "http://evil.example:8000", false},
		{"127.0.0.1:8000", "http://localhost:3000", false},
		{"127.0.0.1:8000", "null", false},
	} {
		r := httptest.NewRequest(http.MethodPost, "/", nil)
		r.Host = c.host
		if c.origin != "" {
			r.Header.Set("Origin", c.origin)
		}
		principal, err := auth.Off().Token(r)
		if principal != nil || (err == nil) != c.want || fault.Is(err, fault.Forbidden) == c.want {
			t.Errorf("Host %q, Origin %q: got %v, %v", c.host, c.origin, principal, err)
		}
	}
}
