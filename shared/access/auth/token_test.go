package auth

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAReplacedTokenEndsWithoutARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stored, reads := "new", 0
		var outage error
		guard, err := WithToken("old", func(context.Context) (string, error) {
			reads++
			return stored, outage
		})
		if err != nil {
			t.Fatal(err)
		}
		admitsOnly := func(after time.Duration, good string, wantReads int) {
			t.Helper()
			time.Sleep(after)
			for _, token := range []string{"old", "new", "newest", ""} {
				if got := guard.token.is(t.Context(), token); got != (token == good) || reads != wantReads {
					t.Errorf("%q is admitted: %t, after %d reads", token, got, reads)
				}
			}
		}
		admitsOnly(time.Minute, "old", 0)
		admitsOnly(trustTokenFor, "new", 1)
		stored = " "
		admitsOnly(trustTokenFor, "new", 2)
		stored, outage = "newest", errors.New("down")
		admitsOnly(retryTokenAfter, "new", 3)
		outage = nil
		admitsOnly(retryTokenAfter, "newest", 4)
	})
}
