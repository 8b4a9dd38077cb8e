package browser

import (
	"cmp"
	"context"
	"time"

	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait"
)

// Resize sets the window's outer size, and returns the size that it took. A side
// of 0 stays as it is.
func (b *Browser) Resize(ctx context.Context, to grid.Size) (grid.Size, error) {
	if b.ReadOnlyErr != nil {
		return grid.Size{}, b.ReadOnlyErr
	}
	if to.Width == 0 || to.Height == 0 {
		now, err := b.driver.WindowSize(ctx)
		if err != nil || to == (grid.Size{}) {
			return now, err
		}
		to = grid.Size{Width: cmp.Or(to.Width, now.Width), Height: cmp.Or(to.Height, now.Height)}
	}
	took, err := b.driver.Resize(ctx, to)
	if err == nil {
		b.read, b.trail.Window = nil, &took
	}
	return took, err
}

// EnterFrame makes later calls act inside a frame element.
func (b *Browser) EnterFrame(ctx context.Context, t Target) error {
	return b.on(ctx, t, present, func(found *located) error {
		if found.Tag != "iframe" && found.Tag != "frame" {
			return fault.New(fault.Invalid, "The element at %s is a %s, not a frame. Aim at an iframe; outline lists them.", t.Selector, fault.Clip(found.Tag, 40))
		}
		return b.changeFrame(ctx, b.driver.EnterFrame(ctx, found.Element), true)
	})
}

// EnterFrameAt makes later calls act inside the nth frame, counted from 0.
func (b *Browser) EnterFrameAt(ctx context.Context, index int, limit time.Duration) error {
	defer b.waitingFor(ctx, "the frame")()
	entered, err := wait.Until(ctx, limit, func() (bool, error) {
		if err := b.driver.EnterFrameAt(ctx, index); grid.CodeOf(err) != grid.NoFrame {
			return true, err
		}
		return false, nil
	})
	if err == nil && !entered {
		return fault.New(fault.Invalid, "There was no such frame as index %d within %.0f s on %s. Frames count from 0; outline lists them.",
			index, limit.Seconds(), b.whereabouts(ctx))
	}
	return b.changeFrame(ctx, err, true)
}

// LeaveFrame goes up one frame, or all the way to the top page.
func (b *Browser) LeaveFrame(ctx context.Context, toTop bool) error {
	if toTop {
		return b.changeFrame(ctx, b.driver.LeaveFrames(ctx), false)
	}
	return b.changeFrame(ctx, b.driver.LeaveFrame(ctx), false)
}

// changeFrame finishes a move between frames that ended with err.
func (b *Browser) changeFrame(ctx context.Context, err error, inward bool) error {
	if err != nil {
		return err
	}
	b.read, b.Tabs.Pointer, b.result.InFrame = nil, nil, &b.Tabs.InFrame
	if inward {
		b.Tabs.InFrame = true
		_, err = b.readUntil(ctx, false, b.loaded)
	}
	return err
}

// Answer is what to do with a dialog.
type Answer struct {
	// Action is accept, dismiss, read or send_text.
	Action, Text string
	Wait         time.Duration
}

// Dialog waits for a dialog, answers it and returns its text.
func (b *Browser) Dialog(ctx context.Context, a Answer) (string, error) {
	var text string
	over := b.waitingFor(ctx, "a dialog")
	open, err := wait.Until(ctx, a.Wait, func() (done bool, err error) {
		if text, err = b.driver.DialogText(ctx); grid.CodeOf(err) == grid.NoDialog {
			return false, nil
		}
		return true, err
	})
	over()
	text, b.read = b.clip(text, maxDialogText), nil
	switch {
	case err != nil:
		return "", err
	case !open:
		return "", fault.New(fault.Invalid,
			"No dialog opened within %.0f s on %s. This tool answers alert, confirm and prompt; click a page's own modal with interact.",
			a.Wait.Seconds(), b.whereabouts(ctx))
	case a.Action == "read":
		return text, nil
	case a.Action == "send_text":
		if err := b.driver.TypeInDialog(ctx, a.Text); fault.Is(err, fault.Invalid) {
			return "", fault.New(fault.Invalid, "The dialog has no field for text, and is still open. Accept or dismiss it.")
		} else if err != nil {
			return "", err
		}
	}

	_, err = b.act(ctx, true, func() error {
		answer := b.driver.AcceptDialog
		if a.Action == "dismiss" {
			answer = b.driver.DismissDialog
		}
		if err := answer(ctx); err != nil {
			return err
		}
		// The dialog may have broken off the input that opened it, with a key held.
		_ = b.driver.ReleaseAll(ctx)
		return nil
	})
	return text, err
}
