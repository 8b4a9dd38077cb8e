package pageurl_test

import (
	"strings"
	"testing"

	"selenium-flow/shared/fault"
	"selenium-flow/shared/web/pageurl"
)

func TestCheck(t *testing.T) {
	for _, address := range []string{"http://a", " HTTPS://a.test/x y?q=100% ", "about:blank", "About:Blank", "http://[::1]:3000/#/x", "http://u:p%@@bücher.test:/"} {
		if err := pageurl.Check(address); err != nil {
			t.Errorf("%q: %v", address, err)
		}
	}
	for _, address := range []string{
		"", "example.com", "localhost:3000", "//a.test", "file:///etc/hosts", "javascript:alert(1)//http://a", "java\nscript://a",
		"data:text/html,http://a", "view-source:http://a", "chrome://settings", "about:config", "blob:http://a/1", "ftp://a",
		"http://localhost:99999/", "http://a b/", "http://a:b/", "http://:80", "http://[::1/", "http://a:1:2/", "http://u@/",
		"http://", "http:///x", "http://a/" + strings.Repeat("x", pageurl.MaxLength),
	} {
		if err := pageurl.Check(address); !fault.Is(err, fault.Invalid) {
			t.Errorf("%.40q: got %v", address, err)
		}
	}
}

func TestSame(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"http://a.test", "http://A.test:80/", true},
		{"https://a.test:443/x/", "https://a.test/x", true},
		{"http://a.test/x#top", "http://a.test/x", true},
		{"http://a.test/#/", "http://a.test/", true},
		{"http://a.test/#!/x", "http://a.test/#/x/", true},
		{"http://a.test/é b?q=é b", "http://a.test/%C3%A9%20b?q=%C3%A9%20b", true},
		{"about:blank", "about:blank", true},
		{"http://a.test/#/x", "http://a.test/#/y", false},
		{"http://a.test/#/x", "http://a.test/", false},
		{"http://a.test/?q=1", "http://a.test/?q=2", false},
		{"http://a.test/?q=a%26b", "http://a.test/?q=a&b", false},
		{"http://a.test/a%2Fb", "http://a.test/a/b", false},
		{"http://a.test/X", "http://a.test/x", false},
		{"http://a.test:81", "http://a.test", false},
		{"https://a.test", "http://a.test", false},
		{"http://u:p@a.test", "http://a.test", false},
		{"about:blank", "data:,", false},
	} {
		if pageurl.Same(c.a, c.b) != c.same || pageurl.Same(c.b, c.a) != c.same {
			t.Errorf("Same(%q, %q) should be %v", c.a, c.b, c.same)
		}
	}
}

func TestBareAndOrigin(t *testing.T) {
	for address, want := range map[string][2]string{
		"https://u:p@a.test:8443/x/@y?token=1#/z": {"https://a.test:8443/x/@y", "https://a.test:8443"},
		"http://a.test/#access_token=1":           {"http://a.test/", "http://a.test"},
		"about:blank":                             {"about:blank", ""},
		"blob:http://a.test/1":                    {"blob:http://a.test/1", ""},
	} {
		if got := [2]string{pageurl.Bare(address), pageurl.Origin(address)}; got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}
