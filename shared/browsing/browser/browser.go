// Package browser does what the tools ask of a page, for the length of one call:
// Begin, then an action, then Finish. It knows nothing of records or turns.
//
// The reasons for the less obvious choices:
//   - A full-page screenshot is stitched, since captureBeyondViewport resizes the page, and
//     neither browser draws what has not been scrolled to.
//   - A hung tab is replaced, since neither browser navigates a process that is spinning.
//   - Text is typed as keys and never sent to an element, since keys sent to a file input name a
//     file on the node.
//   - A point in a frame goes through its element's content quad, which knows what has scaled or
//     turned it.
//   - On Firefox a script sends a native drag's drop, since its input starts the drag and never
//     ends it.
//   - A page may take 45 s to load and not WebDriver's 300, since an MCP call has 50 s.
package browser

import (
	"cmp"
	"context"
	"time"

	"selenium-flow/shared/browsing/browser/page"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/browsing/tabs"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/secrets/scrub"
	"selenium-flow/shared/wait"
	"selenium-flow/shared/web/element"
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
	// Scrubber, if set, finds the secrets that a page's layout splits.
	Scrubber func() scrub.Scrubber
	// Visit, if set, hears of each page before any of its text is scrubbed.
	Visit func(address string, framed bool)
	// Hosts says where the browser may go.
	Hosts settings.Navigation
	// ReadOnlyErr, if set, is the refusal of a call that would load a page or resize the window.
	ReadOnlyErr error
	// Unattended is set for a run's step, which waits longer than a call, since nobody is there to call again.
	Unattended bool
	// Width is the window's as last set, which its driver may not know.
	Width int
	// Device is what the browser emulates, if anything.
	Device *options.Device
	// Describes has the trail describe the elements that are used.
	Describes bool
	// Recorded describes those of a run's step, and HealedEarlier has the selectors that the run has healed.
	Recorded      []element.Recorded
	HealedEarlier []Healed
}

// Browser is one call's hold on a browser. It is for one goroutine.
type Browser struct {
	driver *grid.Driver
	Options
	// link is nil until Begin.
	link *grid.Link

	// result gathers what Finish will report.
	result Page
	// read is the page as it was read last; nil once something may have changed it.
	read *state
	// ahead is a read that was sent along with the action.
	ahead *state
	// loading is set if the call found the page still loading, and has yet to wait for it.
	loading bool
	// asked is the page that the call named and found open, which no other may replace under it.
	asked *state
	// barred is set once the call has met a barred host, and guarded is one more than the arrivals when it last looked.
	barred  error
	guarded int
	// workWithin is how long the action may wait for its requests.
	workWithin time.Duration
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
	// Loads counts the pages that it has asked the browser for.
	Loads int
	// MayDownload is set by Finish if a page set out for another and is still there.
	MayDownload bool
	// Notice is what the caller must hear, even of a call that fails.
	Notice fault.Own
	// WaitingFor says what it is waiting for, or is empty.
	WaitingFor string

	// From is the page that the call found, and Document tells the top page that it left from any other load.
	From     string
	Document float64
	// Failing is set if that page is an error's.
	Failing bool
	// Requested is set if an action started a request, and Checked if the last element is a toggle: to what a click makes it.
	Requested bool
	Checked   *bool
	Used      []Used
	// Called has the role and name of the first element that a run's step acted on by css or xpath.
	Called element.Description
	Healed []Healed
	// Renamed warns of a recorded element that has another name.
	Renamed fault.Own
}

// New sends no command.
func New(driver *grid.Driver, with Options) *Browser {
	driver.IsDevice = with.Device != nil
	return &Browser{driver: driver, Options: with}
}

// Trail says what the call has done so far.
func (b *Browser) Trail() Trail { return b.trail }

// path is the way to the document that calls act in.
func (b *Browser) path() grid.Path { return append(grid.Path{b.currentHandle()}, b.Tabs.Frames...) }

// run calls one of our scripts in the current frame, or if that has gone, in the top page.
func (b *Browser) run(ctx context.Context, script page.Script, result any, args ...any) error {
	if err := b.awaitLoad(ctx); err != nil {
		return err
	}
	err := b.link.Call(ctx, b.path(), script, result, args...)()
	if grid.CodeOf(err) == grid.NoFrame {
		b.setFrames(nil)
		err = b.link.Call(ctx, b.path(), script, result, args...)()
	}
	return cmp.Or(b.GuardHosts(ctx), b.stillAsked(ctx), b.ifStopped(ctx, err))
}

// scan is run for a script that changes nothing, and may take long on a large page.
func (b *Browser) scan(ctx context.Context, script page.Script, result any, args ...any) error {
	b.link.Patience = scanWithin
	defer func() { b.link.Patience = hungAfter }()
	for try := 1; ; try++ {
		if err := b.run(ctx, script, result, args...); grid.CodeOf(err) != grid.Unloaded || try == 3 {
			return err
		}
		b.read, b.loading = nil, true
	}
}

// setFrames moves calls to a frame, or with none to the top page, and reports a change.
func (b *Browser) setFrames(frames []string) {
	if b.Tabs.InFrame || len(frames) > 0 {
		b.read, b.Tabs.Pointer, b.result.InFrame = nil, nil, &b.Tabs.InFrame
	}
	b.Tabs.Frames, b.Tabs.InFrame = frames, len(frames) > 0
}

// waitingFor tells the caller, and a call that is cut short, what a wait is for.
// The function that it returns ends the wait, unless the context ended it.
func (b *Browser) waitingFor(ctx context.Context, what string) (over func()) {
	if b.trail.WaitingFor != "" {
		// The outer wait is the one that the caller knows of.
		return func() {}
	}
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

// currentHandle is empty in a new browser.
func (b *Browser) currentHandle() string {
	if tab := b.Tabs.Find(b.Tabs.Current); tab != nil {
		return tab.Handle
	}
	return ""
}
