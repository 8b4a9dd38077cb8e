package sitedata_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"selenium-flow/shared/browsing/sitedata"
)

func TestASaveKeepsOnlyWhatTheBrowserCannotSpeakFor(t *testing.T) {
	type items = map[string]string
	cookie := func(name, value string) sitedata.Cookie {
		return sitedata.Cookie{Name: name, Value: value, Domain: "a", Path: "/"}
	}
	stale := cookie("stale", "old")
	stale.Expiry = new(int64(1))
	stored := func(origin string, local, session items) sitedata.Storage {
		return sitedata.Storage{Origin: origin, Local: local, Session: session}
	}
	old := items{"k": "old"}
	earlier := sitedata.Snapshot{
		Cookies: []sitedata.Cookie{cookie("missed", "old"), cookie("renewed", "old"), cookie("signed-out", "old"), stale},
		Origins: []sitedata.Storage{
			stored("current", old, old), stored("cleared", old, nil), stored("left", old, old), stored("barred", old, nil), stored("missed", items{"k": "old", "more": "old"}, nil),
		},
	}
	missed := map[string]bool{sitedata.Skipped{Site: "missed"}.Mark(): true}
	for _, name := range []string{"missed", "renewed", "stale"} {
		missed[sitedata.Skipped{Cookie: name, Domain: "a"}.Mark()] = true
	}

	got := sitedata.Snapshot{Cookies: []sitedata.Cookie{cookie("renewed", "new")}, Origins: []sitedata.Storage{stored("missed", items{"k": "new"}, nil)}}
	carried := got.Carry(earlier, sitedata.Blind{
		Current: "current", Barred: func(origin string) bool { return origin == "barred" }, Unrestored: func(mark string) bool { return missed[mark] },
	}, time.Now())
	want := sitedata.Snapshot{
		Cookies: []sitedata.Cookie{cookie("renewed", "new"), cookie("missed", "old")},
		Origins: []sitedata.Storage{stored("missed", items{"k": "new", "more": "old"}, nil), stored("left", nil, old), stored("barred", old, nil)},
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || len(carried) != 4 {
		t.Errorf("%s\nlisted %+v", diff, carried)
	}
}
