package run

import (
	"strings"
	"testing"
	"time"
)

func TestAStopIsToldFromADeath(t *testing.T) {
	renewed := time.Date(2030, 1, 31, 8, 0, 0, 0, time.UTC)
	for stoppedAt, why := range map[time.Time]string{
		{}: "died", renewed.Add(-time.Hour): "died", renewed.Add(time.Minute): "died",
		renewed.Add(3 * time.Second): "stopped", renewed.Add(-time.Second): "stopped",
	} {
		o := owner{Service: New(Parts{StoppedAt: stoppedAt}), lapsedAt: renewed.Add(lease)}
		if !strings.Contains(o.whyLapsed(), why) {
			t.Errorf("with a stop at %v: %s", stoppedAt, o.whyLapsed())
		}
	}
}
