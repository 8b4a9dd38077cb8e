package browser

import (
	"context"
	"time"

	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/wait"
)

// How long to believe that a page is coming when nothing says so for sure.
const (
	// leaveSeen is for a page that began to leave and is still there, when the
	// driver or a watch would have told us of a navigation in flight.
	leaveSeen = 150 * time.Millisecond
	// leaveUnseen is for the same in Firefox, without a watch.
	leaveUnseen = 5 * time.Second
	// leaveAsked is for a frame's link or form, which may ask another process to navigate.
	leaveAsked = 400 * time.Millisecond
	// stayBlank is for the empty document that comes before a tab's first page.
	stayBlank = 3 * time.Second
)

// workPatience bounds the wait for the requests and timers that an action sets off.
const workPatience = 3 * time.Second

// readUntil reads the page until settled says so, a dialog opens or the page-load
// timeout passes. It rides out the moments between two documents.
func (b *Browser) readUntil(ctx context.Context, afterAction bool, settled func(*state) bool) (*state, error) {
	defer b.waitingFor(ctx, forLoad)()
	var last *state
	var lastErr error
	done, err := wait.Until(ctx, b.PageLoad, func() (bool, error) {
		s, err := b.readOnce(ctx, afterAction)
		switch grid.CodeOf(err) {
		case grid.Unloaded, grid.NoDialog:
			lastErr = err
			return false, nil
		case grid.Timeout:
			// Chrome's driver has given up on the load and stopped it.
			b.stillLoading()
			s, err = b.readOnce(ctx, afterAction)
			last = s
			return true, err
		}
		last = s
		return err != nil || s.dialog != nil || settled(s), err
	})
	switch {
	case err != nil:
		return nil, err
	case last == nil:
		return nil, lastErr
	case !done:
		b.stillLoading()
	}
	b.read = last
	return last, nil
}

func (b *Browser) stillLoading() {
	b.result.Hint = b.say("The page had not finished loading after %.0f s. Read it to see how far it got.", b.PageLoad.Seconds())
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

// arriving is loaded, for a page that may show an empty document first.
func (b *Browser) arriving() func(*state) bool {
	start := time.Now()
	return func(s *state) bool { return b.loaded(s) && (!s.Blank || time.Since(start) > stayBlank) }
}

// act sends input to a page that a script has started to watch, and waits for the
// navigation, requests and short timers that it sets off. The state is nil if the tab closed.
func (b *Browser) act(ctx context.Context, likelyNavigates bool, send func() error) (*state, error) {
	patience, progress := leaveSeen, func() (pending, replaced bool) { return false, false }
	var atLeast time.Duration
	if b.Tabs.InFrame && likelyNavigates {
		// Chrome's driver can miss the navigation of a frame in another process.
		patience, atLeast = leaveUnseen, leaveAsked
	}
	if b.driver.Firefox() {
		patience = leaveUnseen
		if likelyNavigates {
			if navigations, err := b.driver.WatchNavigations(ctx, b.currentHandle()); err == nil {
				defer navigations.Close()
				patience, progress = leaveSeen, navigations.Progress
			}
		}
	}

	b.read, b.trail.Acted = nil, true
	switch err := send(); grid.CodeOf(err) {
	case grid.Timeout:
		// Chrome's driver has given up on the load that the input set off, and stopped it.
		b.stillLoading()
	case grid.NoWindow, grid.Unloaded:
		// These are what the input set off, not a failure to send it.
	default:
		if err != nil {
			return nil, err
		}
	}

	if likelyNavigates {
		b.slow()
	}
	var quietSince time.Time
	sent := time.Now()
	arrived := b.arriving()
	s, err := b.readUntil(ctx, true, func(s *state) bool {
		switch pending, replaced := progress(); {
		case replaced && s.Framed:
			// A frame of the old page can go on answering for a while.
			_ = b.driver.LeaveFrames(ctx)
			return false
		case !s.Watched:
			return arrived(s)
		case pending || s.Leaving && quietSince.IsZero():
			quietSince = time.Now()
			return false
		case s.Busy != "" && time.Since(sent) < workPatience, time.Since(sent) < atLeast:
			return false
		}
		// A page that stays after it began to leave got a download, or no content.
		return quietSince.IsZero() || time.Since(quietSince) > patience
	})
	switch {
	case grid.CodeOf(err) == grid.NoWindow:
		return nil, nil
	case err != nil:
		return nil, err
	case s.dialog != nil:
	case !s.Watched:
		b.result.Navigated, b.arrived = true, true
		return s, failure(s)
	case s.Busy == "request":
		b.result.Hint = b.say("A request that the action started had no answer after %.0f s. Wait for what it brings with the next call's selector, or with assert.", workPatience.Seconds())
	case s.keptBack():
		b.result.Hint = b.say("The browser kept the form back, because of %s", s.Invalid)
	}
	b.result.Navigated = b.result.Navigated || s.Watched && s.Moved
	return s, nil
}

// keptBack reports whether the browser's own validation stopped a form.
func (s *state) keptBack() bool {
	return s.Watched && s.Invalid != "" && !s.Submitted && !s.Requested && !s.Leaving
}
