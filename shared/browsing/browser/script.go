package browser

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"time"

	"selenium-flow/shared/browsing/browser/page"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait"
)

// maxScriptResult is the most JSON, in bytes, that a script may return.
const maxScriptResult = 4 << 20

var null = json.RawMessage("null")

var errPageLeft = fault.New(fault.Invalid,
	"The script started, but the page was replaced before its promise settled. Read the new page in a call of its own.")

// evaluate runs a function body once, and waits for a promise that it returns.
// The value is null if the script opened a dialog.
func (b *Browser) evaluate(ctx context.Context, script string, watched bool) (json.RawMessage, error) {
	var outcome *struct {
		State, Message, JSON string
	}
	id := rand.Text()
	// The line break keeps a closing comment from swallowing what follows.
	body := "return " + string(page.StartRun) + "(async function () {" + script + "\n}, ...arguments)"
	b.read = nil
	if err := b.execute(ctx, body, &outcome, id, watched, maxScriptResult); err != nil {
		return nil, err
	}
	pending := func() bool { return outcome != nil && outcome.State == "pending" }
	if pending() {
		defer b.waitingFor(ctx, forPromise)()
		_, err := wait.Until(ctx, b.Script, func() (bool, error) {
			err := b.run(ctx, page.AwaitRun, &outcome, id)
			return !pending(), err
		})
		switch code := grid.CodeOf(err); {
		case code == grid.DialogOpen:
			return null, nil
		case code == grid.Unloaded:
			return nil, errPageLeft
		case err != nil:
			return nil, err
		}
	}

	switch {
	case outcome == nil:
		// A driver answers null when a dialog opens, and Firefox's when the page goes.
		if _, err := b.driver.DialogText(ctx); grid.CodeOf(err) == grid.NoDialog {
			return nil, errPageLeft
		}
		return null, nil
	case pending():
		return nil, fault.New(fault.Invalid,
			"The script's promise did not settle within %.0f s. Shorten it, or open the session with a longer script_timeout.", b.Script.Seconds())
	case outcome.State == "lost":
		return nil, errPageLeft
	case outcome.State == "threw":
		return nil, fault.New(fault.Invalid, "The script threw: %s. Mend it and call again.", fault.Quote(outcome.Message))
	case outcome.State == "too_large":
		return nil, fault.New(fault.Invalid, "The script ran, but its result is over the limit of %d MiB. Return less.", maxScriptResult>>20)
	case outcome.State == "not_json":
		return nil, fault.New(fault.Invalid, "The script ran, but its result cannot be JSON: %s. Return plain data.", fault.Quote(outcome.Message))
	case !json.Valid([]byte(outcome.JSON)):
		return nil, fault.New(fault.Invalid, "The script ran, but the page has replaced JSON.stringify and its result was lost. Use extract to read the page.")
	}
	return json.RawMessage(outcome.JSON), nil
}

// Execute runs a function body, and follows a navigation that it starts.
func (b *Browser) Execute(ctx context.Context, script string) (json.RawMessage, error) {
	result := null
	_, err := b.act(ctx, false, func() error {
		value, err := b.evaluate(ctx, script, true)
		switch {
		case err == nil:
			result = value
		case grid.CodeOf(err) == grid.Timeout:
			return fault.New(fault.Invalid, "The script started, but the page stayed busy and its result was lost. Read the page before you call again.")
		}
		return err
	})
	return result, err
}

// Assertion is something that must become true.
type Assertion struct {
	// Script is a function body that returns a boolean.
	Script string
	// Message replaces the text of a failure.
	Message string
	// StableFor is how long it must stay true without a break.
	StableFor, Wait time.Duration
}

// Assert asks until the assertion holds.
func (b *Browser) Assert(ctx context.Context, a Assertion) error {
	defer b.waitingFor(ctx, "the assertion to hold")()
	var trueSince time.Time
	held, err := wait.Until(ctx, a.Wait, func() (bool, error) {
		value, err := b.evaluate(ctx, a.Script, false)
		switch {
		case errors.Is(err, errPageLeft) || grid.CodeOf(err) == grid.Unloaded || string(value) == "false":
			trueSince = time.Time{}
			return false, nil
		case err != nil:
			return false, err
		case string(value) != "true":
			if _, err := b.unblocked(ctx); err != nil {
				return false, err
			}
			return false, fault.New(fault.Invalid, "The assertion's script must return true or false, but on %s it returned %s. End it with a comparison, such as: return count > 0.",
				b.whereabouts(ctx), kindOf(value))
		case trueSince.IsZero():
			trueSince = time.Now()
		}
		return time.Since(trueSince) >= a.StableFor, nil
	})
	switch {
	case held || err != nil:
		return err
	case a.Message != "":
		return fault.New(fault.Invalid, "%s", a.Message)
	case !trueSince.IsZero():
		return fault.New(fault.Invalid, "The assertion did not stay true for %g s within %.0f s on %s. Allow a longer wait_timeout, or read the page to see why.",
			a.StableFor.Seconds(), a.Wait.Seconds(), b.whereabouts(ctx))
	}
	return fault.New(fault.Invalid, "The assertion was still false after %.0f s on %s. Read the page to see why.", a.Wait.Seconds(), b.whereabouts(ctx))
}

// kindOf names a JSON value's type without showing the value.
func kindOf(value json.RawMessage) fault.Own {
	switch value[0] {
	case 'n':
		return "nothing"
	case '"':
		return "a string"
	case '[':
		return "a list"
	case '{':
		return "an object"
	}
	return "a number"
}
