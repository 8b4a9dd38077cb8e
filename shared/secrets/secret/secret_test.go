package secret_test

import (
	"strings"
	"testing"
	"time"

	"selenium-flow/shared/secrets/secret"
)

func TestTheLeashIsAnExactOrigin(t *testing.T) {
	const allowed = "https://shop.example.com"
	s := secret.Secret{Name: "shop", Allowed: []string{"HTTPS://Shop.Example.com/"}, Keys: map[string]secret.Key{"password": {Value: "x"}}}
	if err := s.Admit(allowed, allowed); err != nil {
		t.Fatal(err)
	}
	for _, other := range []string{"http://shop.example.com", allowed + ":8443", allowed + ".evil.test", "https://a.shop.example.com", "null", ""} {
		if s.Admit(other, allowed) == nil || s.Admit(allowed, other) == nil {
			t.Errorf("%q is admitted", other)
		}
	}
	for _, entry := range []string{"shop.example.com", "https://u:p@shop.example.com", "https://*.example.com"} {
		s.Allowed = []string{allowed, entry}
		if _, err := s.Usable("password", true); err == nil {
			t.Errorf("a secret with the entry %q is usable", entry)
		}
	}
}

func TestAFileAsEditorsSaveIt(t *testing.T) {
	for _, saved := range []string{"pä ss", "pä ss\r\n", "\uFEFFpä ss\n\n", "\xff\xfep\x00\xe4\x00 \x00s\x00s\x00\r\x00\n\x00"} {
		if got, err := secret.Text([]byte(saved)); got != "pä ss" || err != nil {
			t.Errorf("%q gives %q, %v", saved, got, err)
		}
	}
}

// The seed and the codes are those of RFC 6238, appendix B.
func TestTOTP(t *testing.T) {
	const seed = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
	for value, want := range map[string]string{
		seed: "287082", "gezd gnbv gy3t qojq gezd gnbv gy3t qojq": "287082", "otpauth://totp/a:b?digits=8&secret=" + seed: "94287082",
	} {
		generator, err := secret.ParseTOTP(value)
		if err != nil {
			t.Fatal(err)
		}
		if code, until := generator.Code(time.Unix(59, 0)); code != want || until.Unix() != 60 {
			t.Errorf("%s gives %s until %v", value, code, until)
		}
	}
	if _, err := secret.ParseTOTP("otpauth://hotp/a?secret=" + seed); err == nil || strings.Contains(err.Error(), seed) {
		t.Errorf("a counter's URI gives %v", err)
	}
}

func TestAShortValueIsHiddenOnlyOnItsOwnSites(t *testing.T) {
	var shield secret.Shield
	shield.Know(secret.NewKnown([]secret.Secret{{
		Name: "s", Allowed: []string{"https://own.test"},
		Keys: map[string]secret.Key{"long": {Value: "long-enough"}, "short": {Value: "admin"}, "plain": {Value: "lovelace", Unmasked: true}},
	}}))
	for _, c := range [][2]string{{"https://other.test/", "admin"}, {"https://own.test/a", "[secret:s/short]"}} {
		shield.Visit(c[0], false)
		if got := shield.Text("long-enough lovelace admin"); got != "[secret:s/long] lovelace "+c[1] {
			t.Errorf("on %s: %s", c[0], got)
		}
	}
}

func TestATypedValueLeavesItsSitesNameAndOtherNumbers(t *testing.T) {
	var shield secret.Shield
	shield.Visit("https://shop.example.com/in", false)
	shield.Typed(secret.Ref{Name: "s", Key: "user"}, "shop-bot")
	shield.Typed(secret.Ref{Name: "s", Key: "totp"}, "203011")
	const want = "https://shop.example.com/?q=[secret:s/user] 2030 [secret:s/totp]"
	if got := shield.Text("https://shop.example.com/?q=shop-b 2030 203011"); got != want {
		t.Errorf("got %s", got)
	}
}
