package browser

import (
	"cmp"
	"context"

	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
)

// Go moves the tab back or forward in its history, or reloads it.
func (b *Browser) Go(ctx context.Context, where string) error {
	if _, err := b.unblocked(ctx); err != nil || b.ReadOnlyErr != nil {
		return cmp.Or(b.ReadOnlyErr, err)
	}
	var err error
	if b.trail.Loads++; where == "reload" {
		err = b.link.Reload(ctx, b.currentHandle())
	} else {
		by, lacking := -1, fault.Own("earlier")
		if where == "forward" {
			by, lacking = 1, "later"
		}
		var moved bool
		if moved, err = b.link.Traverse(ctx, b.currentHandle(), by); !moved {
			// Only its answer may have been lost.
			b.trail.Acted = b.trail.Acted || grid.Silent(err)
			return cmp.Or(err, error(fault.New(fault.Invalid, "The tab has no %s page, so it stays on %s. Navigate to a url instead.", lacking, b.whereabouts(ctx))))
		}
		// A repeat would go a page further.
		b.trail.Acted = true
	}
	if err == nil || grid.CodeOf(err) != "" {
		b.setFrames(nil)
	}
	_, err = b.arrive(ctx, err)
	return err
}
