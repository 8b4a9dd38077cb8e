package store

import (
	"testing"
	"time"
)

func TestSiteDataOfTheFirstReleaseLastsWithItsSession(t *testing.T) {
	const day = 24 * time.Hour
	now := time.Now()
	then := now.Add(-40 * day).UnixMilli()
	for name, c := range map[string]struct {
		at    SiteData
		lasts bool
	}{
		"saved by 0.1.0": {SiteData{Saved: then}, true},
		"used since":     {SiteData{Saved: then, Used: then, Kept: true}, false},
		"saved since":    {SiteData{Saved: then, Changed: then, Used: then}, false},
	} {
		record := Session{State: State{LastUsed: then}, SiteData: &c.at}
		record.Expires = now.Add(50 * day).Unix()
		if lasts := record.asOf(now).SiteData.Expiry(30 * day).After(now); lasts != c.lasts {
			t.Errorf("%s: lasts is %t", name, lasts)
		}
	}
}
