package browser

import (
	"context"
	"slices"

	"selenium-flow/shared/browsing/browser/page"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
)

// maxShotSide is under what either browser can draw in one picture.
const maxShotSide = 30_000

func drawable(what string, box grid.Box) error {
	if max(box.Width, box.Height) <= maxShotSide {
		return nil
	}
	return fault.New(fault.Invalid,
		"The %s is %.0f by %.0f pixels, over the limit of %d a side. Take the viewport or a smaller element instead.", what, box.Width, box.Height, maxShotSide)
}

// Screenshot is a PNG of an element, or else of the whole page or the viewport.
func (b *Browser) Screenshot(ctx context.Context, of *Target, fullPage bool) (png []byte, err error) {
	if of != nil {
		err = b.on(ctx, *of, shown, func(found *located) (err error) {
			png, err = b.shoot(ctx, found.Element)
			return err
		})
		return png, err
	}
	if !fullPage {
		if b.onTop = true; b.mayHurry() && len(b.Tabs.Open) == 1 {
			// It is empty if a dialog opened meanwhile, which the driver's own command reports.
			if png, err = b.driver.QuickScreenshot(ctx); len(png) > 0 || ctx.Err() != nil {
				return png, err
			}
		}
		return b.driver.Screenshot(ctx)
	}
	var size grid.Box
	if err := b.run(ctx, page.PageSize, &size); err != nil {
		return nil, err
	}
	if err := drawable("page", size); err != nil {
		return nil, err
	}
	return b.driver.FullScreenshot(ctx)
}

// shoot takes an element, by its place on the top page where the driver's own
// command would get it wrong.
func (b *Browser) shoot(ctx context.Context, element grid.Element) ([]byte, error) {
	var place struct {
		Box    grid.Box
		Fits   bool
		Frames []int
	}
	if err := b.run(ctx, page.PlaceOf, &place, element); err != nil {
		return nil, err
	}
	if place.Fits && len(place.Frames) == 0 {
		return b.driver.ElementScreenshot(ctx, element)
	}
	if err := drawable("element", place.Box); err != nil {
		return nil, err
	}
	if slices.Contains(place.Frames, -1) {
		return b.driver.ElementScreenshot(ctx, element)
	}
	x, y, err := b.frameOffset(ctx, place.Frames, true)
	if err != nil {
		return nil, err
	}
	place.Box.X, place.Box.Y = place.Box.X+x, place.Box.Y+y
	return b.driver.BoxScreenshot(ctx, b.currentHandle(), place.Box)
}
