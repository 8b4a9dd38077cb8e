package together_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"selenium-flow/local/emulator"
	"selenium-flow/shared/config/settings"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

// issuer signs what no real provider would.
type issuer struct {
	site *fixture.Site
	key  atomic.Pointer[jose.JSONWebKey]
	down atomic.Bool
}

func startIssuer(t *testing.T) *issuer {
	i := &issuer{site: fixture.Start(t)}
	i.key.Store(newKey(t, rand.Text()))
	i.site.Handle("/keys", func(w http.ResponseWriter, _ *http.Request) {
		if i.down.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		_ = json.NewEncoder(w).Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{i.key.Load().Public()}})
	})
	return i
}

func newKey(t *testing.T, id string) *jose.JSONWebKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	return &jose.JSONWebKey{Key: key, KeyID: id}
}

func (i *issuer) settings() settings.OIDC {
	o := settings.Defaults().Values.OIDC
	o.Issuer, o.Audience, o.JWKSURI, o.ClientID = i.site.URL(""), "browsers", i.site.URL("/keys"), "site"
	o.Roles, o.AdminRoles = []string{"agent"}, []string{"operator"}
	return o
}

// signed has the claims of a good token, with the changes. A nil removes one.
func (i *issuer) signed(t *testing.T, key jose.SigningKey, changes object) string {
	claims := object{
		"iss": i.site.URL(""), "aud": []string{"mail", "browsers"}, "sub": "u-1", "preferred_username": "ada", "azp": "site",
		"exp": time.Now().Add(time.Hour).Unix(), "roles": []string{"agent", "operator"},
	}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	signer, err := jose.NewSigner(key, nil)
	must(t, err)
	token, err := jwt.Signed(signer).Claims(claims).Serialize()
	must(t, err)
	return "Bearer " + token
}

func (i *issuer) bearer(t *testing.T, changes object) string {
	return i.signed(t, jose.SigningKey{Algorithm: jose.RS256, Key: i.key.Load()}, changes)
}

func TestJWTs(t *testing.T) {
	t.Parallel()
	i := startIssuer(t)
	s := stack.Another(t, func(o *emulator.Options) { o.Settings.Values.OIDC = i.settings() })
	c := s.Client(t)
	check := func(what, header string, atMCP, atAdmin int) {
		t.Helper()
		c := c.With("Authorization", header)
		want(t, what, []int{knock(c, "READ workspace://current").Status, c.Get("/admin/site").Status, c.Get("/browser").Status}, []int{atMCP, atAdmin, 401})
	}
	i.down.Store(true)
	check("with the provider down", i.bearer(t, nil), 503, 503)
	knock(c, "READ workspace://current").Want(t, http.StatusOK)
	i.down.Store(false)

	good := i.bearer(t, nil)
	check("a good one", good, 200, 200)
	for what, changes := range map[string]object{
		"issuer": {"iss": i.site.URL("/")}, "audience": {"aud": "mail"}, "no expiry": {"exp": nil}, "no subject": {"sub": nil},
		"not yet": {"nbf": time.Now().Add(time.Hour).Unix()},
	} {
		check(what, i.bearer(t, changes), 401, 401)
	}
	check("no role", i.bearer(t, object{"roles": nil}), 403, 403)
	check("another client's", i.bearer(t, object{"azp": "mail"}), 200, 401)
	key := i.key.Load()
	check("another algorithm", i.signed(t, jose.SigningKey{Algorithm: jose.RS512, Key: key}, nil), 401, 401)
	check("the public key as a secret", i.signed(t, jose.SigningKey{Algorithm: jose.HS256, Key: key.Key.(*rsa.PrivateKey).N.Bytes()}, nil), 401, 401)
	check("no algorithm", "Bearer "+base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`))+"."+strings.Split(good, ".")[1]+".", 401, 401)
	check("another's key", i.signed(t, jose.SigningKey{Algorithm: jose.RS256, Key: newKey(t, key.KeyID)}, nil), 401, 401)

	i.key.Store(newKey(t, "next"))
	check("a rotated key", i.bearer(t, nil), 200, 200)

	for username, answer := range map[string]string{"ada": `session\":\"ada`, "Ada Lovelace": "cannot be a session's name"} {
		got := knock(c.With("Authorization", i.bearer(t, object{"preferred_username": username})), "READ workspace://current")
		if !strings.Contains(string(got.Raw), answer) {
			t.Errorf("%s got %s", username, got.Raw)
		}
	}
	harness.Eventually(t, "the log", func() bool { return strings.Contains(s.Log.String(), `"status":403`) })
	s.WantNowhere(t, strings.Split(good, ".")[2])
}
