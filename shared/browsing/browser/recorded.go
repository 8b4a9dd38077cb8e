package browser

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"selenium-flow/shared/browsing/browser/page"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/web/element"
)

// Used is an element that a call has used; see recorded.ts.
type Used struct {
	// Selector is the caller's.
	Selector Selector            `json:"selector,omitzero"`
	Was      element.Description `json:"was"`
	// Near has the texts around one that has no row.
	Near []string `json:"near,omitempty"`
	// Place is css that found it then, and Private what it is for if what is typed there is not to be kept.
	Place   string `json:"place,omitempty"`
	Private string `json:"private,omitempty"`
	// Field is the name under which a form sends such a field, or the choice that a value picked from a group.
	Field  string `json:"field,omitempty"`
	Picked bool   `json:"picked,omitempty"`
}

// SelectorOf names an element by its description. A css in that comes first.
func SelectorOf(d element.Description) Selector {
	switch {
	case d.CSS != "":
		return Selector{CSS: d.CSS}
	case d.Role == element.NoRole:
		return Selector{Text: d.Name}
	}
	return Selector{Role: d.Role, Name: d.Name}
}

// Healed is a selector that no longer found its element, which was known by its description.
type Healed struct {
	Selector Selector `json:"selector" scrub:"-"`
	Now      Selector `json:"now" scrub:"-" doc:"Put this in its place."`
}

// lookingFor is what the locate script is told beside the selector.
type lookingFor struct {
	Describe bool              `json:"describe,omitempty"`
	Name     bool              `json:"name,omitempty"`
	Was      *element.Recorded `json:"was,omitempty"`
}

func byName(d element.Description) Selector {
	d.CSS = ""
	return SelectorOf(d)
}

// lookingFor gives a target the one description that is for its selector. So one that has been edited to mean another element has none.
func (b *Browser) lookingFor(t Target) lookingFor {
	looking := lookingFor{Describe: b.Describes, Name: b.Unattended && t.Selector.CSS+t.Selector.XPath != ""}
	own := slices.DeleteFunc(slices.Clone(b.Recorded), func(was element.Recorded) bool {
		return t.Selector != SelectorOf(was.Description) && t.Selector != byName(was.Description)
	})
	if len(own) == 1 {
		looking.Was = &own[0]
		looking.Was.Fixed = looking.Was.Fixed || t.forSecret
	}
	return looking
}

// healedBefore reports whether the run has already given the selector its time to find the element.
func (b *Browser) healedBefore(selector Selector) bool {
	return slices.ContainsFunc(slices.Concat(b.HealedEarlier, b.trail.Healed), func(h Healed) bool { return h.Selector == selector })
}

// noteUse puts in the trail how an element was found.
func (b *Browser) noteUse(t Target, found *located) {
	was := b.lookingFor(t).Was
	if found.Healed && !slices.ContainsFunc(b.trail.Healed, func(h Healed) bool { return h.Selector == t.Selector }) {
		b.trail.Healed = append(b.trail.Healed, Healed{t.Selector, byName(was.Description)})
	}
	if found.Called != nil && b.trail.Called.Role == "" {
		b.trail.Called = *found.Called
	}
	if found.Renamed != nil {
		b.trail.Renamed = b.say(`The element at %s was named "%s", and is now "%s".`, t.Selector, was.Name, *found.Renamed)
	}
	if b.trail.Checked = nil; found.Checked != nil {
		b.trail.Checked = new(found.Radio || !*found.Checked)
	}
	// A toggle, or an element that may shift, is looked for twice. The first look is before anything was done.
	if found.Used != nil && !slices.ContainsFunc(b.trail.Used, func(u Used) bool { return u.Selector == t.Selector && u.Private == found.Used.Private }) {
		found.Used.Selector = t.Selector
		b.trail.Used = append(b.trail.Used, *found.Used)
	}
}

// errUnlike refuses to use an element that is not the recorded one.
func (b *Browser) errUnlike(ctx context.Context, t Target, why string, waited float64) error {
	return fault.New(fault.Invalid, "The element that was recorded at %s was not on %s within %.0f s: %s. Nothing was used in its place. Record the step again, or correct its was.",
		t.Selector, b.whereabouts(ctx), waited, why)
}

// Focus is the selector of whatever has the focus.
var Focus = Selector{CSS: ":focus"}

// NoteFocus describes the element that a key is about to go to. If it cannot, the key is not kept.
func (b *Browser) NoteFocus(ctx context.Context) {
	var used *Used
	if b.Describes && b.scan(ctx, page.FocusUsed, &used) == nil && used != nil {
		used.Selector = Focus
		b.trail.Used = append(b.trail.Used, *used)
	}
}

var asksForSecret = regexp.MustCompile(`(?i)\b(pass(word|phrase|code)|pin|t?otp|2fa|mfa|code|token|secret|key|card|cv[cv])\b`)

// UsedDialog stands for the field of a prompt that asks this.
func UsedDialog(text string) Used {
	used := Used{Was: element.Description{Role: "dialog", Name: fault.Clip(text, 200)}}
	if asksForSecret.MatchString(text) {
		used.Private = "password"
	}
	return used
}

// notePrivate is for the field that takes the keys, to which the page may have passed the focus.
func (b *Browser) notePrivate(t Target, kind string) {
	for i, used := range b.trail.Used {
		if used.Selector == t.Selector {
			b.trail.Used[i].Private = cmp.Or(used.Private, kind)
		}
	}
}
