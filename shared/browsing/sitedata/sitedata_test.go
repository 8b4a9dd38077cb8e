package sitedata_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"selenium-flow/shared/browsing/sitedata"
)

func TestTheCapDropsTheLeastRecentStorage(t *testing.T) {
	holding := func(origin string, size int) sitedata.Storage {
		return sitedata.Storage{Origin: origin, Local: map[string]string{"k": strings.Repeat("x", size)}}
	}
	s := sitedata.Snapshot{
		Cookies: []sitedata.Cookie{{Name: "kept", Domain: "oldest"}},
		Origins: []sitedata.Storage{holding("huge", 2_000_000), holding("newest", 450_000), holding("newer", 450_000), holding("oldest", 450_000)},
	}
	var dropped []string
	for _, skipped := range s.Cap() {
		dropped = append(dropped, skipped.Site)
	}
	slices.Sort(dropped)
	encoded, _ := json.Marshal(s)
	if !slices.Equal(dropped, []string{"huge", "oldest"}) || len(s.Origins) != 2 || len(s.Cookies) != 1 || len(encoded) > sitedata.MaxBytes {
		t.Errorf("dropped %q, leaving %d bytes", dropped, len(encoded))
	}
}
