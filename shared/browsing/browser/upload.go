package browser

import (
	"context"
	"fmt"
	"io"

	"selenium-flow/shared/browsing/browser/page"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
)

const (
	// maxRelayed is the largest file that goes through the Grid's own upload, which
	// holds it several times over in the heaps of the hub and the node.
	maxRelayed = 4 << 20
	// uploadPiece is how much of a larger file one script carries.
	uploadPiece = 3 << 19
)

// File is what to attach.
type File struct {
	Name, Type string
	Size       int64
	Content    io.Reader
}

// Upload gives a file to a file input, which may be hidden.
func (b *Browser) Upload(ctx context.Context, t Target, file File) error {
	var field struct {
		Input    *grid.Element
		Disabled bool
	}
	err := b.on(ctx, t, present, func(found *located) error { return b.run(ctx, page.FileInput, &field, found.Element) })
	switch {
	case err != nil:
		return err
	case field.Input == nil:
		return fault.New(fault.Invalid,
			`The element at %s is not a file input, and does not hold just one. Aim at the input itself, such as {"css": "input[type=file]"}; it may be hidden.`, t.Selector)
	case field.Disabled:
		return fault.New(fault.Invalid, "The file input at %s is disabled. Do what enables it first.", t.Selector)
	case file.Size > maxRelayed:
		return b.uploadInPieces(ctx, *field.Input, file)
	}
	content := make([]byte, file.Size)
	if _, err := io.ReadFull(file.Content, content); err != nil {
		return fmt.Errorf("read the file to upload: %w", err)
	}
	_, err = b.act(ctx, false, func() error { return b.driver.Upload(ctx, *field.Input, file.Name, content) })
	return err
}

// uploadInPieces builds the file inside the page, so nothing else ever holds it whole.
func (b *Browser) uploadInPieces(ctx context.Context, input grid.Element, file File) error {
	defer b.waitingFor(ctx, "the file to reach the page")()
	piece := make([]byte, uploadPiece)
	for sent := int64(0); sent < file.Size; {
		n, err := io.ReadFull(file.Content, piece[:min(uploadPiece, file.Size-sent)])
		if err != nil {
			return fmt.Errorf("read the file to upload: %w", err)
		}
		if err := b.run(ctx, page.AddPiece, new(any), input, piece[:n], sent == 0); err != nil {
			return err
		}
		sent += int64(n)
	}
	_, err := b.act(ctx, false, func() error { return b.run(ctx, page.AttachPieces, new(any), input, file.Name, file.Type) })
	return err
}
