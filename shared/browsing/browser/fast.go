package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"selenium-flow/shared/browsing/browser/page"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
)

func (b *Browser) mayHurry() bool { return b.Link != nil && !b.driver.Firefox() && !b.Tabs.InFrame }

// hurry sends the scripts and input that follow over the fast path, if there is one:
// on Chrome, outside frames, and through a Grid that passes sockets. Elements found
// before it, or after slow, cannot be used on the other side.
func (b *Browser) hurry(ctx context.Context) {
	if b.fast, b.onTop = nil, true; !b.mayHurry() {
		return
	}
	var err error
	if b.fast, err = b.driver.Fast(ctx, b.Link, b.currentHandle()); err != nil {
		b.Link = nil
	}
}

// slow returns to the driver, which waits out navigations and knows frames.
func (b *Browser) slow() { b.fast = nil }

// look is run for a script that changes nothing, and takes and gives no element. It
// spares a short call the opening of a socket.
func (b *Browser) look(ctx context.Context, script page.Script, result any, args ...any) error {
	if b.fast == nil && b.onTop && b.mayHurry() {
		encoded, _ := json.Marshal(args)
		if done, err := b.driver.Evaluate(ctx, fmt.Sprintf("(%s)(...%s)", script, encoded), result); done || err != nil {
			return err
		}
	}
	return b.run(ctx, script, result, args...)
}

func isHeld(arg any) bool {
	switch e := arg.(type) {
	case grid.Element:
		return strings.HasPrefix(e.ID, "held ")
	case *grid.Element:
		return e != nil && isHeld(*e)
	}
	return false
}

// runFast is run over the fast path. A failure leaves that path, so whatever looks
// again has the driver's account of it.
func (b *Browser) runFast(ctx context.Context, script page.Script, result any, args []any) (err error) {
	var outcome struct {
		Value          json.RawMessage
		Loading, Stale bool
	}
	// JSON is a JavaScript literal, so nothing in an argument can become code.
	encoded, err := json.Marshal(append([]any{}, args...))
	// An action under way goes on in a page that is still loading.
	for impatient := slices.ContainsFunc(args, isHeld); err == nil; impatient = true {
		outcome.Loading = false
		err = b.fast.Evaluate(ctx, fmt.Sprintf("%s(%s,%s,%t)", page.Held, script, encoded, impatient), script == page.StartWriting, &outcome)
		if err != nil || !outcome.Loading {
			break
		}
		err = b.fast.Settled(ctx)
	}
	if err != nil {
		b.slow()
	}
	lost := grid.CodeOf(err) == grid.Unloaded || fault.Is(err, fault.Unavailable) && ctx.Err() == nil
	switch {
	case outcome.Stale || grid.CodeOf(err) == grid.Unloaded && slices.ContainsFunc(args, isHeld):
		return grid.ErrStale
	case lost && !slices.ContainsFunc(args, isHeld):
		return b.run(ctx, script, result, args...)
	case err != nil || outcome.Value == nil:
		return err
	}
	return json.Unmarshal(outcome.Value, result)
}

// tap types keys where the focus is.
func (b *Browser) tap(ctx context.Context, keys ...rune) error {
	if b.fast != nil {
		return b.fast.Type(ctx, keys)
	}
	steps := make([]grid.Action, 0, 2*len(keys))
	for _, key := range keys {
		steps = append(steps, grid.KeyDown(key), grid.KeyUp(key))
	}
	return b.driver.Keyboard(ctx, steps)
}
