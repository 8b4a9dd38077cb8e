package grid

import (
	"encoding/json"
	"fmt"
	"testing"
)

func TestALoggedObjectShowsNoCredential(t *testing.T) {
	text := func(s string) string { return fmt.Sprintf(`{"type":"string","value":%q}`, s) }
	cases := map[string]string{
		`{"type":"array","value":[` + text("Cookie") + `,` + text("x") + `]}`:                            `["Cookie", •••]`,
		`{"type":"map","value":[["token",{"type":"number","value":7}]]}`:                                 `{"token": •••}`,
		`{"type":"object","value":[["token",{"type":"undefined"}]]}`:                                     `{"token": undefined}`,
		`{"type":"object","value":[["name",` + text("Authorization") + `],["value",` + text("x") + `]]}`: `{"name": "Authorization", "value": •••}`,
	}
	for shown, names := range map[string][]string{
		`•••`: {"Authorization", "proxy-authorization", "Set-Cookie", "newPassword", "access_token", "clientSecret", "key", "X-Api-Key", "signingKey", "APIKEY"},
		`"x"`: {"status", "keyCode", "monkey", "value"},
	} {
		for _, name := range names {
			cases[fmt.Sprintf(`{"type":"object","value":[["headers",{"type":"object","value":[[%q,%s]]}]]}`, name, text("x"))] = fmt.Sprintf(`{"headers": {%q: %s}}`, name, shown)
		}
	}
	for logged, want := range cases {
		var value loggedValue
		if err := json.Unmarshal([]byte(logged), &value); err != nil {
			t.Fatal(err)
		}
		if got := withMembers([]loggedValue{value}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
