package skills

import (
	"strings"
	"testing"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
)

func TestNamesAsTheyAreTyped(t *testing.T) {
	for typed, want := range map[string]string{" Refund  Policy ": "refund-policy", "a_b - c-": "a-b-c", "404": "404", "a/b": "", "-": "", strings.Repeat("a", maxName+1): ""} {
		if got, err := cleanName(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
}

func TestABadSkillIsRefusedBeforeTheStoreIsAsked(t *testing.T) {
	for part, draft := range map[string]store.Skill{
		"description is 1 to": {Description: " \n", Text: "x"},
		"1024 characters":     {Description: strings.Repeat("x", maxDescription+1), Text: "x"},
		"needs some text":     {Description: "x", Text: " "},
		"64 KB":               {Description: "x", Text: strings.Repeat("x", maxText+1)},
	} {
		if _, err := (Service{}).Save(t.Context(), draft); err == nil || !strings.Contains(fault.From(err).Text, part) {
			t.Errorf("%s: got %v", part, err)
		}
	}
}

func TestAPageHasOneFrontMatterInWhichADescriptionStaysText(t *testing.T) {
	got := Page(store.Skill{Name: "404", Description: `Refunds: "all" #1`, Text: "---\nname: pasted\n---\n\nAsk first.\n\n"})
	if want := "---\nname: \"404\"\ndescription: \"Refunds: \\\"all\\\" #1\"\n---\n\nAsk first.\n"; got != want {
		t.Errorf("got %q", got)
	}
}
