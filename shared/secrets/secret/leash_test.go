package secret_test

import (
	"slices"
	"strings"
	"testing"

	"selenium-flow/shared/secrets/secret"
)

func TestAnAddressIsCutToItsOrigin(t *testing.T) {
	for entry, origin := range map[string]string{
		"https://Shop.example/login": "https://shop.example", "https://shop.example:443": "https://shop.example",
		"HTTP://shop.example:80/": "http://shop.example", "https://shop.example:80": "https://shop.example:80",
		" https://shop.example./ \n": "https://shop.example", "https://shop.example.:08443?next=a@b,c#d": "https://shop.example:8443",
		"https://Bücher.example/my page": "https://xn--bcher-kva.example", "https://shop.example/*": "https://shop.example",
		"http://[0:0::1]:3000/@me": "http://[::1]:3000", `https://shop.example\@other.example`: "https://shop.example",
	} {
		// As a file or an earlier release holds it.
		s := secret.Secret{Name: "s", Allowed: []string{entry, origin}, Keys: map[string]secret.Key{"k": {Value: "x"}}, Places: []secret.Place{{}}}
		if shown := s.Entry(false); !slices.Equal(shown.AllowedURLs, []string{origin}) || shown.Refused != "" {
			t.Errorf("%q is shown as %+v", entry, shown)
		}
		if s.Allowed = s.Allowed[:1]; s.Admit(origin, origin) != nil {
			t.Errorf("%q does not admit %s", entry, origin)
		}
		// The same origin in another spelling takes no value again.
		changed, err := secret.Change{AllowedURLs: &[]string{strings.ToUpper(origin), entry}}.Apply(s, false)
		if err != nil || !slices.Equal(changed.Allowed, []string{origin}) {
			t.Errorf("retyping %q gives %q, %v", entry, changed.Allowed, err)
		}
	}
	s := secret.Secret{Allowed: []string{"https://shop.example.:8443"}}
	if err := s.Admit("https://shop.example.:8443", "https://shop.example:8443"); err != nil {
		t.Error(err)
	}
}

func TestAnEntryThatIsNoOneOriginSaysWhy(t *testing.T) {
	for entry, why := range map[string]string{
		"https://ada:hunter2@shop.example/": "user name", "https://*.example": "wildcard", "*.example": "wildcard", "https://shop.example:*": "wildcard",
		"shop.example": "such as", "ftp://shop.example": "such as", "https://shop.example:99999": "such as", "": "such as",
		"https:///ada:hunter2@shop.example": "such as", "https://a.example,b.example": "such as", "https://a.exa\tmple": "such as",
	} {
		if _, err := secret.Origins([]string{entry}); err == nil || !strings.Contains(err.Error(), why) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %v", entry, err)
		}
	}
}

func TestAListOfAddresses(t *testing.T) {
	const text = "# note\r\nhttps://a.example/,https://b.example/x,y, http://c.example?to=1,https://no.example https://A.example\n\nhttps://d.example,\n"
	got, err := secret.Origins([]string{text})
	if want := []string{"https://a.example", "https://b.example", "http://c.example", "https://d.example"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
