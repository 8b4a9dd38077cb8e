package browser

import (
	"context"

	"selenium-flow/shared/browsing/browser/page"
	"selenium-flow/shared/browsing/grid"
)

// PDF prints the top page.
func (b *Browser) PDF(ctx context.Context, landscape, background bool) ([]byte, error) {
	return b.driver.PDF(ctx, landscape, background)
}

// HTML is the current frame's document as it now is, with secrets hidden.
func (b *Browser) HTML(ctx context.Context) ([]byte, error) {
	var markup *string
	switch err := b.run(ctx, page.Markup, &markup); {
	case err != nil:
		return nil, err
	case markup == nil:
		return nil, grid.ErrDialogOpen
	}
	// The mark outranks a <meta> that names the encoding in which the page was sent.
	return []byte("\uFEFF" + b.scrub(*markup)), nil
}
