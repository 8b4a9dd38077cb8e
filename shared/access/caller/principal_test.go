package caller

import (
	"encoding/json"
	"testing"
)

func TestOwnsGoesByIdentityAndNotByName(t *testing.T) {
	key := func(name, id string) *Principal {
		return &Principal{Kind: KindKey, Subject: &name, Username: &name, ID: id}
	}
	user := func(issuer, subject, name string) *Principal {
		return &Principal{Kind: KindOIDC, Subject: &subject, Username: &name, ID: issuer}
	}
	for name, c := range map[string]struct {
		who, holder *Principal
		owns        bool
	}{
		"the same key":            {key("bot", "1"), key("bot", "1"), true},
		"a later key of its name": {key("bot", "2"), key("bot", "1"), false},
		"a holder with no id":     {key("bot", "2"), key("bot", ""), false},
		"a renamed user":          {user("a", "1", "bea"), user("a", "1", "ada"), true},
		"a namesake":              {user("a", "2", "ada"), user("a", "1", "ada"), false},
		"another issuer's":        {user("b", "1", "ada"), user("a", "1", "ada"), false},
		"a user with no issuer":   {user("a", "1", "ada"), user("", "1", "ada"), true},
		"a user named as a key":   {user("1", "bot", "bot"), key("bot", "1"), false},
		"a user named admin":      {user("a", "admin", "admin"), Admin(), false},
		"made with auth off":      {Admin(), nil, true},
		"a key, after auth off":   {key("bot", "1"), nil, false},
		"auth off":                {nil, key("bot", "1"), true},
	} {
		if got := c.who.Owns(c.holder); got != c.owns {
			t.Errorf("%s: owns is %v", name, got)
		}
	}
}

func TestAStoredCallerKnowsItsKey(t *testing.T) {
	var stored Caller
	text := `{"Workspace":"shop","Principal":{"kind":"key","subject":"bot","username":"bot"},"Grant":{"name":"bot","id":"1"}}`
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		t.Fatal(err)
	}
	for id, owns := range map[string]bool{"1": true, "2": false} {
		if p := (&Principal{Kind: KindKey, Subject: new("bot"), ID: id}); p.Owns(stored.Principal) != owns {
			t.Errorf("the key %s: owns is %v", id, !owns)
		}
	}
}
