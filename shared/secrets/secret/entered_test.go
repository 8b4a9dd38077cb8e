package secret_test

import (
	"strings"
	"testing"

	"selenium-flow/shared/secrets/secret"
)

func TestWhatIsHiddenOfAFieldsEdits(t *testing.T) {
	// A field holds each state in turn, and "!" is Enter.
	for _, c := range []struct {
		states     []string
		kept       int
		text, want string
	}{
		{[]string{"a", "ap", "app", "appl", "apple"}, 1, "a app appl apple", "a app # #"},
		{[]string{"a", "", "x", "x7", "x7q", "x7qZ"}, 1, "a x x7qZ", "a x #"},
		{[]string{"huntr2", "hunter2", "hunter", "hunt"}, 2, "huntr2 hunter2", "# #"},
		{[]string{"7", "73", "737"}, 1, "?cvc=737&n=17370 7", "?cvc=#&n=17370 7"},
		{[]string{"ab", "!", "a", "", "abcdef"}, 2, "ab%20about a abcdef", "#%20about a #"},
		{[]string{"4242", "4242 4", "4242 4241"}, 2, "4242 4241, 42424241", "#, #"},
		{[]string{" ", "  "}, 0, "a b  c", "a b  c"},
	} {
		var hidden []secret.Entered
		holds := ""
		for _, state := range c.states {
			edit := secret.Edit{Kind: "password", Before: holds, After: holds, Final: state == "!"}
			if !edit.Final {
				edit.After, holds = state, state
			}
			hidden = edit.Apply(hidden)
		}
		var shield secret.Shield
		for _, value := range hidden {
			shield.Enter(value)
		}
		if got := strings.ReplaceAll(shield.Text(c.text), "[secret:person/password]", "#"); got != c.want || len(hidden) != c.kept {
			t.Errorf("after %q, with %v hidden: %s", c.states, hidden, got)
		}
	}
}

func TestALongWaitDoesNotKeepHidingTheFirstKey(t *testing.T) {
	var shield secret.Shield
	shield.Enter(secret.Entered{Kind: "code", Text: "4", Draft: true})
	shield.Enter(secret.Entered{Kind: "code", Text: "77"})
	shield.ForgetDrafts()
	if got := shield.Text("4 77"); got != "4 [secret:person/code]" {
		t.Errorf("got %s", got)
	}
}
