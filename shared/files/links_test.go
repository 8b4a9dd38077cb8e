package files

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"strings"
	"testing"
	"time"

	"selenium-flow/shared/access/caller"
)

func checkLink(t *testing.T, link string) (Target, time.Duration, error) {
	t.Helper()
	parsed, err := url.Parse(link)
	if err != nil {
		t.Fatal(err)
	}
	return Links{Key: "key"}.Check(parsed)
}

func TestALinkIsBoundToItsCredential(t *testing.T) {
	links, file := Links{Key: "key", TTL: time.Hour}, Target{Kind: "kept", Workspace: "shop", Name: "a.txt"}
	link := links.to(caller.Caller{Grant: &caller.Grant{Key: "bot", ID: "ONE"}}, file)
	if target, _, err := checkLink(t, link); err != nil || target.Key.Name != "bot" || target.Key.ID != "ONE" {
		t.Errorf("got %+v, %v", target, err)
	}
	for _, other := range []string{"", "&for=", "&for=bot", "&for=bot~TWO", "&for=bat~ONE"} {
		if _, _, err := checkLink(t, strings.Replace(link, "&for=bot~ONE", other, 1)); err == nil {
			t.Errorf("it works with %q", other)
		}
	}
	user := &caller.Principal{Kind: caller.KindOIDC, Expires: time.Now().Add(5 * time.Minute)}
	for _, operator := range []bool{false, true} {
		if _, left, err := checkLink(t, links.to(caller.Caller{Principal: user, Operator: operator}, file)); err != nil || left > 5*time.Minute != operator {
			t.Errorf("operator %v: it lasts %v, %v", operator, left, err)
		}
	}
}

func TestALinkThatNamesNoKeyIsSignedAsItAlwaysWas(t *testing.T) {
	mac := hmac.New(sha256.New, []byte("key"))
	mac.Write([]byte("/kept/shop/a.txt\n99999999999"))
	if _, _, err := checkLink(t, "/kept/shop/a.txt?exp=99999999999&sig="+base64.RawURLEncoding.EncodeToString(mac.Sum(nil))); err != nil {
		t.Error(err)
	}
}
