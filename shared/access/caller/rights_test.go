package caller

import "testing"

func TestWhoCoversWhom(t *testing.T) {
	key := func(id string, secrets ...string) Rights {
		return RightsOf(nil, &Grant{Key: "bot", ID: id, Secrets: &secrets})
	}
	user := func(subject string) Rights {
		return RightsOf(&Principal{Kind: KindOIDC, Subject: &subject, Username: new("bot"), ID: "https://id.example.com"}, nil)
	}
	admin, anySecret := RightsOf(Admin(), nil), RightsOf(nil, &Grant{Key: "all", ID: "9"})
	for name, c := range map[string]struct {
		who, other      Rights
		clean, signedIn bool
	}{
		"the admin, a key":         {admin, key("1", "shop"), true, true},
		"auth off, a user":         {RightsOf(nil, nil), user("ada"), true, true},
		"an operator, the admin":   {Caller{Operator: true, Principal: &Principal{Kind: KindOIDC, Subject: new("ada")}}.Rights(), admin, true, true},
		"a key, itself":            {key("1"), key("1"), true, true},
		"a key, its namesake":      {key("2", "shop"), key("1", "shop"), true, false},
		"a key, one with less":     {key("2", "shop", "bank"), key("1", "bank"), true, false},
		"a key, one with more":     {key("2", "shop"), key("1", "shop", "bank"), false, false},
		"a key, one with any":      {key("2", "shop"), anySecret, false, false},
		"any secret, a key":        {anySecret, key("1", "shop"), true, false},
		"any secret, the admin":    {anySecret, admin, false, false},
		"any secret, a user":       {anySecret, user("ada"), false, false},
		"a user, a key":            {user("1"), key("1", "shop"), true, false},
		"a user, another":          {user("ada"), user("bea"), true, false},
		"another issuer's user":    {RightsOf(&Principal{Kind: KindOIDC, Subject: new("ada"), ID: "https://other.example.com"}, nil), user("ada"), true, false},
		"a user, the admin":        {user("admin"), admin, false, false},
		"a session's holder":       {RightsOf(&Principal{Kind: KindKey, Subject: new("bot"), ID: "2"}, nil), key("1", "shop"), false, false},
		"a key's run, run by hand": {Caller{Operator: true, Grant: &Grant{ID: "1"}}.Rights(), admin, false, false},
	} {
		if clean, signedIn := c.who.Covers(c.other, false), c.who.Covers(c.other, true); clean != c.clean || signedIn != c.signedIn {
			t.Errorf("%s: covers clean work %v, and work that is signed in %v", name, clean, signedIn)
		}
	}
}
