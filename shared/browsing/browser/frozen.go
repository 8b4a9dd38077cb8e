package browser

// What a call makes of a dialog that stops another tab than its own; see grid.Rescue.

import (
	"cmp"
	"context"
	"slices"
	"time"

	"selenium-flow/shared/browsing/tabs"
	"selenium-flow/shared/fault"
)

// standBy leaves alone the tabs of a person who has control.
func (b *Browser) standBy() {
	b.driver.Rescue = nil
	if b.Rescues && !b.driver.Firefox() && b.ReadOnlyErr == nil {
		b.rescue.Patience = min(max(b.PageLoad/3, 3*time.Second), 10*time.Second)
		b.rescue.Tabs = func() (current string, known []string) {
			// A new browser's first listing comes before it has a current tab.
			if known = b.Tabs.Handles(); len(known) > 0 {
				current = b.currentHandle()
			}
			return current, known
		}
		b.driver.Rescue = &b.rescue
	}
}

// dialogStillOpen reports whether the dialog that was last seen in the current tab is there.
func (b *Browser) dialogStillOpen(ctx context.Context) bool {
	if b.Tabs.Dialog {
		_, err := b.driver.DialogText(ctx)
		b.Tabs.Dialog = err == nil
	}
	return b.Tabs.Dialog
}

// handles lists the tabs, without one that was closed for holding up the listing.
func (b *Browser) handles(ctx context.Context) ([]string, error) {
	before := len(b.rescue.Closed)
	handles, err := b.driver.Handles(ctx)
	if len(b.rescue.Closed) > before {
		return b.driver.Handles(ctx)
	}
	return handles, err
}

// Rescued adds to a call's outcome what was done about stopped tabs. If a dialog
// in another tab was what stopped the current one, that tab becomes current.
func (b *Browser) Rescued(ctx context.Context, p *Page, err error) error {
	closed, partner := b.rescue.Closed, b.rescue.StoppedWith
	b.rescue.Closed, b.rescue.StoppedWith = nil, ""
	if i := slices.IndexFunc(b.Tabs.Open, func(t tabs.Tab) bool { return t.Handle == partner }); i >= 0 {
		if err = cmp.Or(b.toDialog(ctx, b.Tabs.Open[i]), err); err != nil && b.trail.Acted {
			err = fault.Append(err, "The action may have taken effect.")
		}
	}
	if len(closed) == 0 {
		return err
	}
	notice := b.say("A new tab at %s was closed, since it did not answer. Most likely a dialog opened with it; to see its page, navigate there.",
		fault.Quote(b.scrub(cmp.Or(closed[0], "about:blank"))))
	if err != nil {
		return fault.Append(err, "%s", notice)
	}
	p.Hint = sentences(p.Hint, notice)
	return nil
}

// toDialog gives the call's refusal if the tab has a dialog.
func (b *Browser) toDialog(ctx context.Context, tab tabs.Tab) error {
	if b.driver.SwitchTab(ctx, tab.Handle) != nil {
		return nil
	}
	was := b.Tabs.Current
	_, err := b.driver.DialogText(ctx)
	if b.rescue.StoppedWith = ""; err != nil {
		// If this fails too, the next call's Begin makes up for it.
		_ = b.switchTo(ctx, was)
		return nil
	}
	b.Tabs.MoveTo(tab.ID)
	b.Tabs.Dialog = true
	return fault.New(fault.Invalid, "A dialog in tab %s holds tab %s still, so %[1]s is now current. Answer it with the dialog tool, then switch back.", fault.Own(tab.ID), fault.Own(was))
}
