package topology

import (
	"testing"
	"time"

	"selenium-flow/shared/config/settings"
)

func TestSiteDataOutlastsRetentionAndItsWorkspace(t *testing.T) {
	for _, c := range []struct{ retention, ttl, want int }{{30, 1, 32}, {30, 90, 98}, {2, 1, 9}} {
		var values settings.Values
		values.Files.RetentionDays, values.Workspace.TTL = c.retention, time.Duration(c.ttl)*24*time.Hour
		if got := (Folder{Expiry: RetentionFromUse}).Days(values); got != c.want {
			t.Errorf("%+v: got %d days", c, got)
		}
	}
}
