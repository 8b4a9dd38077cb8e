// Package browser does what the tools ask of a page, for the length of one call:
// Begin, then an action, then Finish. It knows nothing of records or turns.
package browser

import (
	"context"
	"time"

	"selenium-flow/shared/browsing/browser/page"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/tabs"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/wait"
)

// Options are the session's side of a call.
type Options struct {
	// Tabs is what the last call left. The browser updates it in place.
	Tabs *tabs.State
	// PageLoad and Script are the session's timeouts.
	PageLoad, Script time.Duration
	Progress         func(message string)
	// Scrub hides secrets in a page's text, which must happen before the text is cut.
	Scrub func(text string) string
	// Visit, if set, hears of each page before any of its text is scrubbed.
	Visit func(address string, framed bool)
	// Hosts says where the browser may go.
	Hosts settings.Navigation
	// ReadOnlyErr, if set, is the refusal of a call that would load a page or resize the window.
	ReadOnlyErr error
	// Link, if set, lets the call take the fast path. Its owner closes it.
	Link *grid.Link
	// Rescues lets a slow command open a socket, to look for tabs that a dialog has stopped.
	Rescues bool
}

// Browser is one call's hold on a browser. It is for one goroutine.
type Browser struct {
	driver *grid.Driver
	Options
	// fast is set while scripts and input go past the driver.
	fast *grid.Fast
	// onTop is set once the call has no need to learn of a frame that a killed call left the driver in.
	onTop  bool
	rescue grid.Rescue

	// result gathers what Finish will report.
	result Page
	// read is the page as it was read last; nil once something may have changed it.
	read *state
	// expectTab is set by an action that should open a tab.
	expectTab bool
	// navigatedFrom is the TimeOrigin of the last document that set out for another address.
	navigatedFrom float64
	// arrived is set once the call has loaded a page, whose status it then reports.
	arrived bool

	trail Trail
}

// Trail is what a call has done so far, whether or not it ends well.
type Trail struct {
	// Pages are the pages that it saw, oldest first, without error pages.
	Pages []string
	// Window is set if it resized the window.
	Window *grid.Size
	// Acted is set once it has sent something that is not safe to send twice.
	Acted bool
	// MayDownload is set by Finish if a page set out for another and is still there.
	MayDownload bool
	// WaitingFor says what it is waiting for, or is empty.
	WaitingFor string
}

// New sends no command.
func New(driver *grid.Driver, options Options) *Browser {
	return &Browser{driver: driver, Options: options}
}

// Trail says what the call has done so far.
func (b *Browser) Trail() Trail { return b.trail }

// run calls one of our scripts in the current frame.
func (b *Browser) run(ctx context.Context, script page.Script, result any, args ...any) error {
	if b.fast != nil {
		return b.runFast(ctx, script, result, args)
	}
	return b.execute(ctx, script.Body(), result, args...)
}

// execute falls back to the top page when the current frame has gone. Chrome's
// driver does so by itself; Firefox's fails every command until it is told.
func (b *Browser) execute(ctx context.Context, body string, result any, args ...any) error {
	err := b.driver.Execute(ctx, body, result, args...)
	if code := grid.CodeOf(err); (code == grid.NoWindow || code == grid.NoFrame) && b.driver.LeaveFrames(ctx) == nil {
		b.noteFrame(false)
		return b.driver.Execute(ctx, body, result, args...)
	}
	return err
}

// noteFrame records whether the driver is in a frame, and reports a change.
func (b *Browser) noteFrame(framed bool) {
	if b.Tabs.InFrame != framed {
		b.Tabs.InFrame, b.Tabs.Pointer = framed, nil
		b.result.InFrame = &b.Tabs.InFrame
	}
}

// waitingFor tells the caller, and a call that is cut short, what a wait is for.
// The function that it returns ends the wait, unless the context ended it.
func (b *Browser) waitingFor(ctx context.Context, what string) (over func()) {
	b.trail.WaitingFor = what
	slow := time.AfterFunc(time.Second, func() { b.Progress("Waiting for " + what + ".") })
	return func() {
		slow.Stop()
		if ctx.Err() == nil {
			b.trail.WaitingFor = ""
		}
	}
}

// WaitFor is a wait for something outside the page.
func (b *Browser) WaitFor(ctx context.Context, what string, limit time.Duration, look func() (done bool, err error)) error {
	defer b.waitingFor(ctx, what)()
	b.read = nil
	_, err := wait.Until(ctx, limit, look)
	return err
}

func (b *Browser) currentHandle() string { return b.Tabs.Find(b.Tabs.Current).Handle }
