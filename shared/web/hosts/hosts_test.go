package hosts

import "testing"

func TestOfReadsAnAddressAsABrowserDoes(t *testing.T) {
	for address, want := range map[string]string{
		"https://Example.COM:8443/a?b#c":    "example.com",
		" https://example.com./ ":           "example.com",
		"https://good.test@evil.test/":      "evil.test",
		`https://evil.test\@good.test/`:     "evil.test",
		"https://evil.test#@good.test/":     "evil.test",
		"https://ev\til.test/":              "evil.test",
		"https://%65vil.test/":              "evil.test",
		"https://ｅｖｉｌ。test/":                "evil.test",
		"https://bücher.test/":              "xn--bcher-kva.test",
		"http://0x7f.1/":                    "127.0.0.1",
		"http://2130706433/":                "127.0.0.1",
		"http://[::ffff:127.0.0.1]:80/":     "127.0.0.1",
		"http://[0:0:0:0:0:0:0:1]/":         "::1",
		"about:blank":                       "",
		"data:text/html,https://evil.test/": "",
		"no address":                        "",
	} {
		if got := Of(address); got != want {
			t.Errorf("Of(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, host string
		want          bool
	}{
		{"Example.com.", "example.com", true},
		{"example.com", "www.example.com", false},
		{"*.example.com", "example.com", true},
		{"*.example.com", "a.b.example.com", true},
		{"*.example.com", "badexample.com", false},
		{"*.example.com", "example.com.evil.test", false},
		{"*.bücher.test", "www.xn--bcher-kva.test", true},
		{"[::1]", "::1", true},
		{"10.0.0.7", "10.0.0.70", false},
		{"localhost", "", false},
	} {
		p, err := Parse(c.pattern)
		if got := (List{"other.test", p}).Matches(c.host); err != nil || got != c.want {
			t.Errorf("%q on %q: %v, %v; want %v", c.pattern, c.host, got, err, c.want)
		}
	}
	for _, bad := range []string{
		"", "*", "*.", ".example.com", "a.*.com", "ex*.com", "https://example.com", "example.com:80", "example.com/a",
		"me@example.com", "10.0.0.0/8", "*.10.0.0.7", "0x7f.1", "0x7f.1..", "*.a.00..", `a"b`, "a..b", "fe80::1%eth0",
	} {
		if p, err := Parse(bad); err == nil {
			t.Errorf("Parse(%q) = %q, want an error", bad, p)
		}
	}
}
