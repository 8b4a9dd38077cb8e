package grid

import (
	"context"
	"encoding/json"

	"github.com/tebeka/selenium"
)

// These are the commands that tebeka gets right.

// Element is a driver's reference to an element, as scripts take and return it.
type Element struct {
	ID string `json:"element-6066-11e4-a52e-4f735466cecf"`
}

func (d *Driver) element(ctx context.Context, e Element) (selenium.WebElement, error) {
	reference, _ := json.Marshal(map[string]Element{"value": e})
	return d.remote(ctx).DecodeElement(reference)
}

// Execute runs a function body in the current frame and decodes what it returns.
// That must not be an object with a key "error", which tebeka takes for a
// failure. Chrome runs a script again if the page is replaced while its promise
// is pending, so a script that changes anything must not wait.
func (d *Driver) Execute(ctx context.Context, script string, result any, args ...any) error {
	answer, err := d.remote(ctx).ExecuteScriptRaw(script, args)
	if err != nil {
		return plain(err)
	}
	return decode(answer, result)
}

// URL is the address of the current tab's top page.
func (d *Driver) URL(ctx context.Context) (string, error) {
	address, err := d.remote(ctx).CurrentURL()
	return address, plain(err)
}

// Title is the title of the current tab's top page.
func (d *Driver) Title(ctx context.Context) (string, error) {
	title, err := d.remote(ctx).Title()
	return title, plain(err)
}

// Reload loads the current page again.
func (d *Driver) Reload(ctx context.Context) error { return plain(d.remote(ctx).Refresh()) }

// Handles lists the tabs, in no promised order. It works while a dialog is open.
func (d *Driver) Handles(ctx context.Context) ([]string, error) {
	handles, err := d.remote(ctx).WindowHandles()
	return handles, plain(err)
}

// Handle is the tab that the driver is in.
func (d *Driver) Handle(ctx context.Context) (string, error) {
	handle, err := d.remote(ctx).CurrentWindowHandle()
	return handle, plain(err)
}

// SwitchTab moves the driver to a tab's top page.
func (d *Driver) SwitchTab(ctx context.Context, handle string) error {
	return plain(d.remote(ctx).SwitchWindow(handle))
}

// CloseTab closes the tab that the driver is in, which leaves it in none.
func (d *Driver) CloseTab(ctx context.Context) error { return plain(d.remote(ctx).Close()) }

// EnterFrame moves the driver into a frame element.
func (d *Driver) EnterFrame(ctx context.Context, frame Element) error {
	e, err := d.element(ctx, frame)
	if err != nil {
		return err
	}
	return plain(d.wd.SwitchFrame(e))
}

// EnterFrameAt moves the driver into the current frame's nth frame.
func (d *Driver) EnterFrameAt(ctx context.Context, index int) error {
	return plain(d.remote(ctx).SwitchFrame(index))
}

// LeaveFrames moves the driver to the top page.
func (d *Driver) LeaveFrames(ctx context.Context) error { return plain(d.remote(ctx).SwitchFrame(nil)) }

// DialogText reads the open dialog.
func (d *Driver) DialogText(ctx context.Context) (string, error) {
	text, err := d.remote(ctx).AlertText()
	return text, plain(err)
}

// AcceptDialog presses the dialog's OK.
func (d *Driver) AcceptDialog(ctx context.Context) error { return plain(d.remote(ctx).AcceptAlert()) }

// DismissDialog presses the dialog's Cancel.
func (d *Driver) DismissDialog(ctx context.Context) error { return plain(d.remote(ctx).DismissAlert()) }

// Click is the driver's own click, which alone can choose a select's option.
func (d *Driver) Click(ctx context.Context, on Element) error {
	e, err := d.element(ctx, on)
	if err != nil {
		return err
	}
	return plain(e.Click())
}

// Screenshot is a PNG of the viewport.
func (d *Driver) Screenshot(ctx context.Context) ([]byte, error) {
	png, err := d.remote(ctx).Screenshot()
	return png, plain(err)
}

// ElementScreenshot is a PNG of one element. It leaves out what lies beyond the
// viewport, and inside a frame Chrome's shows the wrong place.
func (d *Driver) ElementScreenshot(ctx context.Context, of Element) ([]byte, error) {
	e, err := d.element(ctx, of)
	if err != nil {
		return nil, err
	}
	png, err := e.Screenshot(true)
	return png, plain(err)
}
