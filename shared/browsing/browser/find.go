package browser

import (
	"context"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/browsing/browser/page"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/tabs"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait"
	"selenium-flow/shared/web/element"
)

// Target is an element, and how long to wait for it.
type Target struct {
	Selector Selector
	Wait     time.Duration
	// slot is set for a field of a form.
	slot *slot
	// forSecret keeps any other element from standing in for the selector's.
	forSecret bool
}

// need is what an action asks of its element; see locate.ts.
type need string

const (
	present    need = "present"
	enabled    need = "enabled"
	scrollable need = "scroll"
	shown      need = "shown"
	hoverable  need = "hover"
	typeable   need = "keys"
	pressable  need = "press"
	draggable  need = "drag"
)

// located is the answer of the locate script.
type located struct {
	Invalid        string
	Matched, Index int
	Element        grid.Element
	Problem        *struct{ Reason, By string }
	Tag            string

	Point, Viewport tabs.Point
	Under           string
	Outside         *tabs.Point
	Shifts, OnFrame bool

	Navigates, OpensTab bool

	Rivals []string
	Partly string

	Checked      *bool
	Radio, Named bool

	Used    *Used
	Called  *element.Description
	Healed  bool
	Renamed *string
	Unlike  string
}

// coverPatience is how long a cover gets to go away. One that outlasts a spinner
// or a fade is most likely a banner, and the caller had better hear of it.
const coverPatience = 5 * time.Second

// betterPatience is how long a page gets to resolve a doubt: to drop a rival as a view
// changes, to show the exact match that a press is meant for, or to list an option.
const betterPatience = 2 * time.Second

// doubts are the problems that get betterPatience.
var doubts = []string{"no_option", "not_unique", "other_form"}

// find waits for an element that meets the need.
func (b *Browser) find(ctx context.Context, t Target, n need) (*located, error) {
	defer b.waitingFor(ctx, "the element at "+t.Selector.String())()
	b.read, b.workWithin = nil, t.Wait
	if n != present && n != shown {
		// The action waits for this, which by then has been answered.
		b.link.HearRequests(ctx, b.path())
	}
	start := time.Now()
	uncovered := start
	var found *located
	_, err := wait.Until(ctx, t.Wait, func() (bool, error) {
		found = nil
		err := b.locate(ctx, t, n, &found)
		if err == nil && found != nil && found.mayBeInShadow(n) && b.openShadowRoots(ctx) {
			found = nil
			err = b.locate(ctx, t, n, &found)
		}
		switch {
		case grid.CodeOf(err) == grid.Unloaded || stale(err) || err == nil && found == nil:
			return false, nil
		case err != nil:
			return false, err
		case found.Invalid != "":
			return false, fault.New(fault.Invalid, "The selector is not valid: %s. Mend it, or get one from outline.",
				strings.TrimSuffix(selectorProblem(found.Invalid), "."))
		case found.Problem != nil && found.Problem.Reason == "covered":
			return time.Since(uncovered) > coverPatience, nil
		case len(found.Rivals) > 0, found.Problem != nil && slices.Contains(doubts, found.Problem.Reason), found.Partly != "" && found.Problem == nil && n == pressable:
			return time.Since(uncovered) > betterPatience, nil
		case found.Healed && found.Problem == nil && !b.healedBefore(t.Selector):
			// The selector's own element may be on its way.
			return time.Since(uncovered) > betterPatience, nil
		}
		uncovered = time.Now()
		return found.Matched > 0 && found.Problem == nil, nil
	})
	switch waited := min(time.Since(start), t.Wait).Round(time.Second).Seconds(); {
	case err != nil:
		return nil, err
	case found != nil && found.Unlike != "":
		return nil, b.errUnlike(ctx, t, found.Unlike, waited)
	case found == nil || found.Matched == 0:
		return nil, fault.New(fault.Invalid, "No element matched %s within %.0f s on %s. %s", t.Selector, waited, b.whereabouts(ctx), b.nearest(ctx, t.Selector))
	case len(found.Rivals) > 0:
		return nil, fault.New(fault.Invalid, "%d elements fit %s equally, so none was used. Call again with the selector of the one that you mean: %s.",
			found.Matched, t.Selector, strings.Join(found.Rivals, "; "))
	case found.Problem != nil:
		return nil, fault.New(fault.Invalid, "After %.0f s on %s, the element at %s %s", waited, b.whereabouts(ctx), t.Selector, found.why())
	}
	b.noteUse(t, found)
	b.result.Matched, b.result.Index, b.result.Used = 0, nil, found.Partly
	if found.Matched > 1 {
		b.result.Matched, b.result.Index = found.Matched, &found.Index
	}
	return found, nil
}

// nearest advises on a selector that matched nothing.
func (b *Browser) nearest(ctx context.Context, selector Selector) fault.Own {
	var around struct {
		Near   []string
		Frames bool
	}
	advice := fault.Own("Use outline to see what is there, or allow a longer wait_timeout.")
	if b.run(ctx, page.Nearest, &around, selector) == nil && len(around.Near) > 0 {
		advice = b.say("The nearest are: %s.", strings.Join(around.Near, "; "))
	}
	if around.Frames {
		advice += " The page has frames, which a selector does not enter; outline lists them, and frame goes in."
	}
	return advice
}

// selectorProblem drops the name of the DOM method that our script called.
func selectorProblem(message string) string {
	for _, prefix := range []string{"on 'Document': ", "Document.querySelectorAll: ", "Document.evaluate: "} {
		if _, rest, ok := strings.Cut(message, prefix); ok {
			return rest
		}
	}
	return message
}

// why completes "the element ..." with the cause and the remedy.
func (l *located) why() fault.Phrase {
	by := l.Problem.By
	switch l.Problem.Reason {
	case "covered":
		return fault.Phrasef("is covered by %s, so nothing was pressed. Dismiss that, or wait for it to go, and call again.", by)
	case "other_form":
		return fault.Phrasef("is in another form, so it was not pressed: it is in %s. Give the button of the fields' own form; interact presses any.", by)
	case "not_unique":
		return notUnique(by)
	case "no_option":
		return fault.Phrasef("has no such choice. Give one of: %s.", by)
	case "disabled":
		return fault.Phrasef("is disabled. Do what enables it first, such as filling the required fields.")
	case "zero_size":
		return fault.Phrasef("has no size. Aim at the element that is drawn in its place; outline lists what can be used.")
	case "offscreen":
		return fault.Phrasef("is off-screen, and scrolling does not reach it. Open the panel that holds it, or enlarge the window.")
	}
	var inside fault.Phrase
	if by != "" {
		inside = fault.Phrasef(" inside the hidden ancestor %s", by)
	}
	return fault.Phrasef("is hidden%s. Hover over or click what reveals it first; outline gives that as revealed_by.", inside)
}

// on finds the element and uses it, and does both again if the page swapped the
// element in between. use must meet the element before it changes anything.
func (b *Browser) on(ctx context.Context, t Target, n need, use func(*located) error) (err error) {
	for range 2 {
		var found *located
		if found, err = b.find(ctx, t, n); err != nil {
			return err
		}
		if err = use(found); !stale(err) {
			break
		}
	}
	return err
}

func stale(err error) bool { return grid.CodeOf(err) == grid.Stale }
