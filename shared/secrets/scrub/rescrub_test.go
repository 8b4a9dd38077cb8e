package scrub_test

import (
	"testing"

	"selenium-flow/shared/secrets/scrub"
)

func TestAgainHidesAllButWordsOfOurOwn(t *testing.T) {
	for value, hidden := range map[string]bool{
		"admin": false, "open_session": false, "8443": false,
		"hunter2!x": true, "correct horse battery staple": true, "kQzXwVbNmPlRtYsDfGhJ": true,
	} {
		want := "It holds " + value + " now."
		got := hiding(value, scrub.Growing).Rescrub(want)
		if hidden {
			want = "It holds " + marker + " now."
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
