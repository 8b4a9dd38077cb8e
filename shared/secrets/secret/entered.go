package secret

import (
	"slices"
	"strings"

	"selenium-flow/shared/fault"
	"selenium-flow/shared/secrets/scrub"
)

// Entered is a value that a person in control has put into a field for a secret.
type Entered struct {
	// Kind is password, code or card.
	Kind string
	Text string
	// Draft is set for a short value that may be only the start of one, or a slip.
	Draft bool
}

// Person stands where a secret's name would, in the marker of an Entered.
const Person = "person"

// shortBelow is the length under which a longer value's start is not hidden, and a
// whole value only where it stands alone.
const shortBelow = 4

func (e Entered) value() scrub.Value {
	return scrub.Value{Marker: scrub.Marker(Person, e.Kind), Text: e.Text, Reach: scrub.Growing, Alone: len(e.Text) < shortBelow}
}

// covers reports whether hiding e hides the other too.
func (e Entered) covers(other Entered) bool {
	return e.Text == other.Text && (other.Draft || !e.Draft) || len(other.Text) >= shortBelow && strings.HasPrefix(e.Text, other.Text)
}

// Edit is a field for a secret as it is, and as the next key or paste will leave it.
type Edit struct {
	Kind, Before, After string
	// Final is set if the value may now be sent, or the field left.
	Final bool
}

// Apply gives the values that must be hidden from now on. The page may have sent whatever
// the field has held, so only a draft that is being edited is ever forgotten.
func (e Edit) Apply(hidden []Entered) []Entered {
	hidden = slices.Clone(hidden)
	texts := []string{e.Before, e.After}
	if e.Before != e.After && len(e.Before) < shortBelow {
		texts = texts[1:]
		hidden = slices.DeleteFunc(hidden, func(old Entered) bool { return old.Draft && old.Text == e.Before })
	}
	for _, text := range texts {
		forms := []string{text}
		// A page spaces a number out in its field, and sends the digits alone.
		if digits := strings.NewReplacer(" ", "", "-", "").Replace(text); strings.Trim(digits, "0123456789") == "" {
			forms = append(forms, digits)
		}
		for _, form := range forms {
			next := Entered{e.Kind, fault.Clip(form, MaxValue), len(form) < shortBelow && !e.Final}
			if strings.TrimSpace(form) != "" && !slices.ContainsFunc(hidden, func(old Entered) bool { return old.covers(next) }) {
				hidden = append(slices.DeleteFunc(hidden, next.covers), next)
			}
		}
	}
	return hidden
}

// Enter adds what a person has entered in the session, or in one whose site data it has.
func (s *Shield) Enter(value Entered) {
	s.learn(func() bool { return add(&s.entered, value) })
}

// ForgetDrafts comes before a shield hears again what a person has entered, who may have typed on.
func (s *Shield) ForgetDrafts() {
	s.learn(func() bool {
		had := len(s.entered)
		s.entered = slices.DeleteFunc(s.entered, func(e Entered) bool { return e.Draft })
		return len(s.entered) < had
	})
}

// EnteredIn lists the entered values that a text holds.
func (s *Shield) EnteredIn(text string) (found []Entered) {
	s.learn(func() bool {
		found = slices.Clone(s.entered)
		return false
	})
	return slices.DeleteFunc(found, func(e Entered) bool {
		return scrub.Scrubber{scrub.NewSet([]scrub.Value{e.value()})}.Text(text) == text
	})
}
