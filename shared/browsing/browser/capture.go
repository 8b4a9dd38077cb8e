package browser

import (
	"context"
	"slices"
	"time"

	"selenium-flow/shared/browsing/browser/page"
	"selenium-flow/shared/browsing/capture"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/tabs"
	"selenium-flow/shared/wait"
	"selenium-flow/shared/web/pageurl"
)

// pageAnswersWithin is how long capture waits for a page that may be busy, or behind a dialog.
const pageAnswersWithin = time.Second

// Recorder gathers a browser's console and requests for the length of one call.
type Recorder struct {
	*Browser
	// listener is nil on Chrome, whose driver keeps a log.
	listener *grid.Listener
	events   capture.Events
}

// Record must be closed. On Firefox it starts with what the current page remembers
// of the time since the last call.
func (b *Browser) Record(ctx context.Context) (_ *Recorder, err error) {
	r := &Recorder{Browser: b}
	if b.driver.KeepsLogs() {
		return r, nil
	}
	if r.listener, err = b.driver.HearConsole(ctx); err != nil {
		return nil, err
	}
	r.events.Network = r.timed(ctx)
	return r, nil
}

// timed reads the requests that the page has finished since it was last asked.
func (r *Recorder) timed(ctx context.Context) (events []capture.Event) {
	ctx, cancel := context.WithTimeout(ctx, pageAnswersWithin)
	defer cancel()
	var found struct {
		URL        string
		TimeOrigin float64
		Requests   []struct {
			URL, Type, MIME string
			Status          int
			Size, At, Took  float64
		}
	}
	tab := r.currentHandle()
	if r.listener.Evaluate(ctx, tab, page.TimedRequests, nil, &found) != nil || pageurl.Origin(found.URL) == "" {
		return nil
	}
	events = []capture.Event{{Kind: capture.Arrived, URL: found.URL, At: int64(found.TimeOrigin)}}
	for _, t := range found.Requests {
		events = append(events, capture.Event{
			Kind: capture.Timed, Tab: tab, URL: t.URL, Type: grid.RequestType(t.Type), MIME: t.MIME,
			Status: t.Status, At: int64(t.At), Size: int64(t.Size), Took: int64(t.Took),
		})
	}
	return events
}

// Collect gives all that has been gathered. It first waits that long for the fetches
// that began at since or later, since a click returns before its request does.
func (r *Recorder) Collect(ctx context.Context, since time.Time, patience time.Duration) (capture.Events, error) {
	_, err := wait.Until(ctx, patience, func() (bool, error) {
		err := r.gather(ctx)
		return !r.events.Pending(since.UnixMilli()), err
	})
	if r.listener != nil {
		// The socket has heard these, so the next call must not be told of them.
		r.timed(ctx)
		err = r.gather(ctx)
	} else if slices.ContainsFunc(r.events.Console, func(e capture.Entry) bool { return e.HasObject }) {
		heard, _ := r.RecentConsole(ctx) // Without it, an object is only named.
		grid.FillInObjects(r.events.Console, heard)
	}
	events := r.events
	r.events = capture.Events{}
	for i := range events.Console {
		events.Console[i].Context = r.tabOf(events.Console[i].Context)
	}
	for i := range events.Network {
		events.Network[i].Tab = r.tabOf(events.Network[i].Tab)
	}
	return events, err
}

func (r *Recorder) gather(ctx context.Context) error {
	if r.listener != nil {
		r.events.Add(r.listener.Heard(func(context string) bool { return r.tabOf(context) != "" }))
		return nil
	}
	events, err := r.driver.DrainLogs(ctx)
	r.events.Add(events)
	return err
}

// tabOf is empty for a frame, and for a tab that has closed.
func (b *Browser) tabOf(handle string) string {
	if i := slices.IndexFunc(b.Tabs.Open, func(tab tabs.Tab) bool { return tab.Handle == handle }); i >= 0 {
		return b.Tabs.Open[i].ID
	}
	return ""
}

// Close may be called on nil.
func (r *Recorder) Close() {
	if r != nil && r.listener != nil {
		r.listener.Close()
		r.listener = nil
	}
}

// RecentConsole gives what the browser remembers of its console, and has not given yet.
func (b *Browser) RecentConsole(ctx context.Context) ([]capture.Entry, error) {
	listener, err := b.driver.HearConsole(ctx)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	// What is repeated comes before the page's answer to this.
	ctx, cancel := context.WithTimeout(ctx, pageAnswersWithin)
	defer cancel()
	_ = listener.Evaluate(ctx, b.currentHandle(), "(() => null)", nil, new(any))
	return listener.Heard(func(string) bool { return false }).Console, nil
}
