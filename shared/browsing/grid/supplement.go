package grid

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"net/http"

	"selenium-flow/shared/fault"
)

// These are the commands that tebeka lacks or gets wrong.

func (d *Driver) command(ctx context.Context, method, path string, in, out any) error {
	return d.guarded(ctx, func() error { return d.grid.command(ctx, method, d.path()+path, in, out) })
}

func (d *Driver) get(ctx context.Context, path string, out any) error {
	return d.command(ctx, http.MethodGet, path, nil, out)
}

func (d *Driver) post(ctx context.Context, path string, in, out any) error {
	return d.command(ctx, http.MethodPost, path, in, out)
}

// Size is a window's outer size.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// WindowSize is the size of the current tab's window.
func (d *Driver) WindowSize(ctx context.Context) (size Size, err error) {
	err = d.get(ctx, "/window/rect", &size)
	return size, err
}

// Resize returns the size that the window took, which may not be the one asked.
func (d *Driver) Resize(ctx context.Context, to Size) (took Size, err error) {
	err = d.post(ctx, "/window/rect", to, &took)
	return took, err
}

// NewTab opens a blank tab, and leaves the driver where it was.
func (d *Driver) NewTab(ctx context.Context) error {
	return d.post(ctx, "/window/new", map[string]string{"type": "tab"}, nil)
}

// LeaveFrame moves the driver up one frame.
func (d *Driver) LeaveFrame(ctx context.Context) error {
	return d.post(ctx, "/frame/parent", struct{}{}, nil)
}

// TypeInDialog fills a prompt's field.
func (d *Driver) TypeInDialog(ctx context.Context, text string) error {
	return d.post(ctx, "/alert/text", map[string]string{"text": text}, nil)
}

// FullScreenshot is a PNG of the whole top page. The window keeps its size.
func (d *Driver) FullScreenshot(ctx context.Context) ([]byte, error) {
	var shot struct{ Data []byte }
	if d.Firefox() {
		err := d.get(ctx, "/moz/screenshot/full", &shot.Data)
		return shot.Data, err
	}
	err := d.devTools(ctx, Command{Method: "Page.captureScreenshot", Params: map[string]bool{"captureBeyondViewport": true}}, &shot)
	return shot.Data, err
}

// PDF prints the top page.
func (d *Driver) PDF(ctx context.Context, landscape, background bool) (pdf []byte, err error) {
	options := struct {
		Orientation string `json:"orientation"`
		Background  bool   `json:"background"`
	}{"portrait", background}
	if landscape {
		options.Orientation = "landscape"
	}
	err = d.post(ctx, "/print", options, &pdf)
	return pdf, err
}

// Box is a rectangle in CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// BoxScreenshot is a PNG of a part of a tab's top page, in view or not.
func (d *Driver) BoxScreenshot(ctx context.Context, handle string, box Box) ([]byte, error) {
	bidi, err := d.BiDi(ctx)
	if err != nil {
		return nil, err
	}
	defer bidi.Close()
	type clip struct {
		Type string `json:"type"`
		Box
	}
	var shot struct{ Data []byte }
	err = bidi.Call(ctx, "browsingContext.captureScreenshot", map[string]any{"context": handle, "origin": "document", "clip": clip{"box", box}}, &shot)
	return shot.Data, err
}

// Upload puts a file on the browser's node and gives it to a file input.
func (d *Driver) Upload(ctx context.Context, input Element, name string, content []byte) error {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	entry, err := archive.Create(name)
	if err == nil {
		_, err = entry.Write(content)
	}
	if err == nil {
		err = archive.Close()
	}
	if err != nil {
		return fmt.Errorf("zip the upload: %w", err)
	}

	var path string
	if err := d.post(ctx, "/se/file", map[string][]byte{"file": zipped.Bytes()}, &path); err != nil {
		return err
	}
	e, err := d.element(ctx, input)
	if err != nil {
		return err
	}
	if err = plain(e.SendKeys(path)); CodeOf(err) == BadArgument {
		// The driver's text would name the path on the node.
		return fault.New(fault.Invalid, "The browser would not take the file for this input. Check that the input takes files rather than a folder, and try a plainer filename.")
	}
	return err
}
