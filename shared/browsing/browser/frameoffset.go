package browser

import (
	"context"
	"math"
	"slices"

	"selenium-flow/shared/browsing/browser/page"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/tabs"
)

// frameOffset says where the current frame's viewport is: on the top page, or else in the
// window. Only a frame's parent knows, so it goes to the top and comes back down.
func (b *Browser) frameOffset(ctx context.Context, wayDown []int, onPage bool) (x, y float64, err error) {
	if len(wayDown) > 0 {
		err = b.driver.LeaveFrames(ctx)
	}
	for _, index := range wayDown {
		var frame struct {
			Element grid.Element
			X, Y    float64
		}
		if err == nil {
			err = b.run(ctx, page.FrameAt, &frame, index, onPage)
		}
		if err == nil {
			err = b.driver.EnterFrame(ctx, frame.Element)
		}
		x, y = x+frame.X, y+frame.Y
	}
	return x, y, err
}

// aim returns what moves the pointer to a point of the viewport that an element was found in.
func (b *Browser) aim(ctx context.Context, found *located) (func(tabs.Point) grid.Action, error) {
	var wayDown []int
	if b.Tabs.InFrame && !b.driver.Firefox() {
		if err := b.run(ctx, page.WayDown, &wayDown); err != nil {
			return nil, err
		}
	}
	if len(wayDown) == 0 || slices.Contains(wayDown, -1) {
		return func(p tabs.Point) grid.Action {
			return grid.MoveOnto(found.Anchor, found.Offset.X+p.X-found.Point.X, found.Offset.Y+p.Y-found.Point.Y)
		}, nil
	}
	// Chrome's driver misses an element by as much of its frame as has scrolled off the top or the left.
	x, y, err := b.frameOffset(ctx, wayDown, false)
	return func(p tabs.Point) grid.Action { return grid.MoveTo(p.X+int(math.Round(x)), p.Y+int(math.Round(y))) }, err
}
