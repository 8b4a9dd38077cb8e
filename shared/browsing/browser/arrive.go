package browser

import (
	"cmp"
	"context"
	"time"

	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/web/pageurl"
)

const (
	// leaveSeen is how long the browser has to confirm that a page has begun to leave, and
	// leaveAsked the same for a frame's link or form, which may ask another process to navigate.
	leaveSeen, leaveAsked = time.Second, 400 * time.Millisecond
	// requestSeen is how long it has to confirm a request that the page has told of.
	requestSeen = time.Second
	// stayBlank is for the empty document that comes before a tab's first page.
	stayBlank = 3 * time.Second
	// An action waits for its requests as long as its wait_timeout, but leastWork at least, and outside a run mostWork at most.
	leastWork, mostWork = 3 * time.Second, 10 * time.Second
)

// readUntil reads the page until no navigation is under way and settled says so, or a dialog
// opens. A load that outlasts the page-load timeout is stopped. settled may change the next look.
func (b *Browser) readUntil(ctx context.Context, how *look, settled func(*state) bool) (*state, error) {
	defer b.waitingFor(ctx, forLoad)()
	b.loading = false
	for until, stopped := time.Now().Add(b.PageLoad), false; ; {
		s, err := b.ahead, error(nil)
		if b.ahead = nil; s == nil || s.departures != b.link.Departures || b.link.Dialog != nil {
			if err = b.link.Pause(ctx, time.Until(until), func() bool { return !b.link.Navigating(b.path()) || b.link.Dialog != nil }); err != nil {
				return nil, err
			}
			if !stopped && time.Now().After(until) {
				stopped, how, b.result.Hint = true, &look{}, b.say("The page had not finished loading after %.0f s. Read it to see how far it got.", b.PageLoad.Seconds())
				_ = b.link.StopLoading(ctx, b.currentHandle()) // The read tells why it failed.
			}
			s, err = b.readOnce(ctx, *how)
		}
		switch code := grid.CodeOf(err); {
		case (code == grid.Unloaded || code == grid.Timeout) && time.Since(until) < time.Second:
		case err != nil:
			return nil, err
		case s.dialog != nil || stopped || !s.outdated && settled(s):
			b.read, s.stopped = s, stopped
			return s, nil
		case s.outdated:
			continue
		case s.Watched && b.loaded(s):
			// The wait for an action's work has a limit of its own.
			until = time.Now().Add(b.PageLoad)
		}
		if err := b.link.Pause(ctx, 5*time.Millisecond, func() bool { return false }); err != nil {
			return nil, err
		}
	}
}

// loaded follows the session's page-load strategy. An error page never completes.
func (b *Browser) loaded(s *state) bool {
	switch {
	case s.Failure != nil || b.driver.Strategy == "none":
		return true
	case b.driver.Strategy == "eager":
		return s.ReadyState != "loading"
	}
	return s.ReadyState == "complete"
}

// untilLoaded is a look that the page answers as soon as it has loaded.
func (b *Browser) untilLoaded() *look { return &look{Strategy: cmp.Or(b.driver.Strategy, "normal")} }

// awaitLoad waits for a page that set out between two calls.
func (b *Browser) awaitLoad(ctx context.Context) (err error) {
	if b.loading {
		_, err = b.readUntil(ctx, b.untilLoaded(), b.loaded)
	}
	return err
}

// arriving is loaded, for a page that may show an empty document first.
func (b *Browser) arriving() func(*state) bool {
	start := time.Now()
	return func(s *state) bool { return b.loaded(s) && (!s.Blank || time.Since(start) > stayBlank) }
}

// stillAsked refuses to go on in a page that has replaced the one that the call named.
func (b *Browser) stillAsked(ctx context.Context) error {
	asked := b.asked
	if asked == nil || b.trail.Acted || b.link.Arrivals == asked.arrivals {
		return nil
	}
	b.asked = nil
	s, err := b.readUntil(ctx, b.untilLoaded(), b.loaded)
	if err != nil || s.dialog != nil || !samePage(s, *asked.URL) {
		return cmp.Or(err, b.wentOn(ctx))
	}
	b.asked = s
	return nil
}

func (b *Browser) wentOn(ctx context.Context) error {
	return fault.New(fault.Invalid, "The page at url went on to %s by itself, so nothing was done there. Call again to load url anew.", b.whereabouts(ctx))
}

// Found is a page that GoTo found the browser on, and the Trail's Document then.
type Found struct {
	URL      string
	Document float64
}

// StayAt holds a call to the page that its earlier try found, as GoTo held that try. It does nothing without a Document.
func (b *Browser) StayAt(ctx context.Context, found Found) error {
	if found.Document == 0 {
		return nil
	}
	s, err := b.unblocked(ctx)
	if err != nil {
		return err
	}
	if b.trail.Document != found.Document && !samePage(s, found.URL) {
		return b.wentOn(ctx)
	}
	b.asked = s
	return nil
}

// afterAction is the look that follows an action.
func (b *Browser) afterAction() *look {
	how := b.untilLoaded()
	how.After = true
	return how
}

// readAhead sends the first read behind input that is still on its way, which saves a round trip.
func (b *Browser) readAhead(ctx context.Context, how *look) error {
	s, err := b.readOnce(ctx, *how)
	if err == nil && s.dialog == nil && !s.Early {
		b.ahead = s
	}
	if grid.CodeOf(err) != "" && grid.CodeOf(err) != grid.Hung {
		// The next read meets it again, or the page has moved on.
		return nil
	}
	return err
}

// act sends input to a page that a script has started to watch, and waits for the
// navigation, requests and short timers that it sets off. The state is nil if the tab closed.
func (b *Browser) act(ctx context.Context, likelyNavigates bool, send func() error) (*state, error) {
	l, how := b.link, b.afterAction()
	if err := l.HearRequests(ctx, b.path())(); err != nil {
		return nil, err
	}
	departures, arrivals, framed := l.Departures, l.Arrivals, b.Tabs.InFrame
	b.read, b.trail.Acted, l.Requests = nil, true, grid.Requests{Open: true, Since: time.Now()}
	// A handler may take long over honest work.
	l.Patience = max(hungAfter, b.workWithin)
	defer func() { l.Patience = hungAfter }()
	switch err := b.ifStopped(ctx, send()); grid.CodeOf(err) {
	case grid.Timeout, grid.NoWindow, grid.NoFrame, grid.Unloaded, grid.DialogOpen:
		// These are what the input set off, not a failure to send it.
	default:
		if err != nil {
			b.ahead = nil
			return nil, err
		}
	}

	sent, arrived, awaited, told := time.Now(), b.arriving(), 0, 0
	patience := b.workPatience(ctx)
	s, err := b.readUntil(ctx, how, func(s *state) bool {
		if s.Started > told {
			// One that the browser refuses by itself may have no event.
			told, _ = s.Started, l.Pause(ctx, requestSeen, func() bool { return l.Requests.Seen >= s.Started || l.Departures != departures || l.Dialog != nil })
		}
		unconfirmed := l.Departures == departures
		switch waited := time.Since(sent); {
		case l.Departures != s.departures || l.Dialog != nil:
			return false
		case !s.Watched:
			return arrived(s)
		case unconfirmed && (s.Leaving && waited < leaveSeen || framed && likelyNavigates && waited < leaveAsked), s.Timers && waited < leastWork:
			return false
		case !s.Input || waited > patience || !l.Requests.Out() && l.Requests.Count <= max(awaited, s.Fetched):
			return true
		}
		l.Requests.Open, awaited, b.trail.WaitingFor = false, l.Requests.Count, forRequests
		left := l.Departures
		// An error shows again in the next read.
		_ = l.Pause(ctx, patience-time.Since(sent), func() bool { return !l.Requests.Out() || l.Departures != left || l.Dialog != nil })
		// What an answer leads to may start a moment later.
		l.Requests.Open, how.Linger = true, true
		return false
	})
	if err == nil {
		b.noteRefusal(s)
	}
	switch {
	case grid.CodeOf(err) == grid.NoWindow:
		return nil, nil
	case err != nil:
		return nil, err
	case s.dialog != nil:
	case !s.Watched && (l.Departures != departures || l.Arrivals != arrivals || framed && s.Framed):
		b.result.Navigated, b.arrived = true, true
		return s, failure(s)
	case s.Input && l.Requests.Out():
		b.result.Hint = b.say("A request that the action started had no answer after %.0f s. Wait for what it brings with the next call's selector, or with assert.", patience.Seconds())
	}
	s.Requested = l.Requests.Count > 0
	if b.trail.Requested = b.trail.Requested || s.Requested; s.keptBack() {
		b.result.Hint = b.say("The browser kept the form back, because of %s", s.Invalid)
	}
	b.result.Navigated = b.result.Navigated || s.Watched && s.Moved
	return s, nil
}

// noteRefusal tells of a write that the page's own site turned down. Those to other sites are mostly a tracker's.
func (b *Browser) noteRefusal(s *state) {
	for _, write := range b.link.Requests.Refused {
		if site := pageurl.Site(write.URL); site != pageurl.Site(b.trail.From) && site != pageurl.Site(s.Origin) {
			continue
		}
		b.result.Refused = b.say("The site answered the action's %s to %s with HTTP status %d.", write.Method, fault.Quote(b.scrub(write.URL)), write.Status)
		if write.Status == 0 {
			b.result.Refused = b.say("The action's %s to %s failed with no answer.", write.Method, fault.Quote(b.scrub(write.URL)))
		}
	}
}

// workPatience leaves the call time to answer, since what it did has worked.
func (b *Browser) workPatience(ctx context.Context) time.Duration {
	patience := max(b.workWithin, leastWork)
	if !b.Unattended {
		patience = min(patience, mostWork)
	}
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline)-time.Second)
	}
	return patience
}

// keptBack reports whether the browser's own validation stopped a form.
func (s *state) keptBack() bool {
	return s.Watched && s.Invalid != "" && !s.Submitted && !s.Requested && !s.Leaving
}
