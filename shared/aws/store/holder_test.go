package store

import (
	"testing"

	"selenium-flow/shared/access/caller"
)

func TestASessionThatNamesOnlyItsKeyIsTheKeysOfThatTime(t *testing.T) {
	holder := &caller.Principal{Kind: caller.KindKey, Subject: new("bot"), Username: new("bot")}
	for name, record := range map[string]Session{
		"open":                 {State: State{Browser: &Browser{Started: 100}}},
		"ended by an operator": {State: State{Ended: &Ended{Browser: Browser{Started: 100}, At: 900}}},
		"with a later save":    {State: State{Browser: &Browser{Started: 10}}, SiteData: &SiteData{Saved: 100}},
	} {
		record.State.Holder, record.State.LastUsed = holder, 900
		key := func(name string, created int64) *caller.Principal {
			return Key{Grant: caller.Grant{Key: name, ID: "1"}, Created: created}.Principal()
		}
		if !record.HeldBy(key("bot", 50)) || record.HeldBy(key("bot", 101)) || record.HeldBy(key("other", 50)) || record.HeldBy(caller.Admin()) {
			t.Errorf("%s has the wrong holder", name)
		}
	}
}

func TestAPlansOwnerIsTheKeyOfItsGrant(t *testing.T) {
	stored := Plan{Definition: "{}", Grant: &caller.Grant{Key: "bot", ID: "1"}, Owner: &caller.Principal{Kind: caller.KindKey, Subject: new("bot")}}
	var read Schedule
	if err := decode(item{"plan": encode(stored)}, &read); err != nil || read.Plan.Definition != "{}" {
		t.Fatal(read, err)
	}
	for id, owns := range map[string]bool{"1": true, "2": false} {
		if (Key{Grant: caller.Grant{Key: "bot", ID: id}}).Principal().Owns(read.Plan.Owner) != owns {
			t.Errorf("the key %s: owns is %v", id, !owns)
		}
	}
}
