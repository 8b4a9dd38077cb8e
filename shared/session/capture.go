package session

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"path"
	"time"

	"selenium-flow/shared/browser"
	"selenium-flow/shared/capability"
	"selenium-flow/shared/capture"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/objects"
	"selenium-flow/shared/store"
	"selenium-flow/shared/topology"
)

// fetchPatience is how long a call waits for the answers to the fetches that it set off.
const fetchPatience = 500 * time.Millisecond

// CaptureNotice counts what went wrong in the page during a call.
type CaptureNotice struct {
	PageErrors *PageErrors `json:"page,omitempty" doc:"With capture on, what went wrong in the page during the call."`
}

// PageErrors counts console errors, and failed document, fetch and XHR requests.
type PageErrors struct {
	Errors         int    `json:"errors"`
	FailedRequests int    `json:"failed_requests"`
	See            string `json:"see" scrub:"-"`
}

// Plus sums two counts. p may be nil.
func (p *PageErrors) Plus(errors, failed int) *PageErrors {
	if p != nil {
		errors, failed = errors+p.Errors, failed+p.FailedRequests
	}
	switch {
	case errors > 0:
		return &PageErrors{errors, failed, capture.ConsoleURI + "?level=error"}
	case failed > 0:
		return &PageErrors{errors, failed, capture.NetworkURI + "?filter=failed"}
	}
	return nil
}

// CaptureSummary is the capture's part of a Context.
type CaptureSummary struct {
	Recording bool            `json:"recording" doc:"Always false: this server does not record."`
	Capture   bool            `json:"capture"`
	Capturing bool            `json:"capturing" doc:"Whether a browser that is captured is live."`
	Captured  *capture.Counts `json:"captured,omitempty" doc:"As of the last call or read."`
}

func captureSummary(record store.Session) CaptureSummary {
	summary := CaptureSummary{Capture: record.Capture != nil}
	if b := record.State.Browser; b != nil {
		summary.Capture = b.Capture
	}
	if at := record.Capture; summary.Capture && at != nil && at.Until > time.Now().UnixMilli() {
		summary.Captured = &at.Counts
	}
	return summary
}

// capturing is what one call has gathered.
type capturing struct {
	recorder *browser.Recorder
	since    time.Time
	events   capture.Events
}

func (c *capturing) close() { c.recorder.Close() }

// startCapture readies a new browser before its first page.
func (r *Running) startCapture(ctx context.Context) error {
	if !r.state.Browser.Capture {
		return nil
	}
	if err := r.driver.StartCapture(ctx); err != nil {
		return err
	}
	if !r.driver.Firefox() {
		// So far the logs hold only the driver's own doings.
		if _, err := r.driver.DrainLogs(ctx); err != nil {
			return err
		}
	}
	r.resumeCapture(ctx)
	return nil
}

// resumeCapture comes before the action of a call that found its browser alive.
func (r *Running) resumeCapture(ctx context.Context) {
	if r.state.Browser.Capture {
		var err error
		r.capturing.recorder, err = r.browser.Record(ctx)
		r.capturing.since = time.Now()
		fault.Note(ctx, "could not capture", err)
	}
}

// collectCapture comes after the action, and before the settle. It is the last to read the
// browser, so it is here that the scrub catches up with a person's typing, or fails.
func (r *Running) collectCapture(ctx context.Context) (err error) {
	if r.capturing.recorder == nil {
		return r.recallTyping(ctx)
	}
	r.capturing.events, err = r.capturing.recorder.Collect(ctx, r.capturing.since, fetchPatience)
	fault.Note(ctx, "could not capture", err)
	// An open has no record to write to until it is bound.
	if err = r.recallTyping(ctx); err == nil && r.ticket.Call != "" {
		r.storeCapture(ctx)
	}
	return err
}

// storeCapture also discards what an earlier browser left, if this one is not captured.
func (r *Running) storeCapture(ctx context.Context) {
	ctx, cancel := afterwards(ctx, r.call)
	defer cancel()
	if old := r.record.Capture; !r.state.Browser.Capture && old != nil {
		_, err := r.store.SwapCapture(ctx, r.ticket.SessionKey, old, nil)
		fault.Note(ctx, "could not discard the capture", err)
		r.discard(ctx, old.Object)
	}
	if r.capturing.events.Empty() {
		return
	}
	_, counts, err := r.fold(ctx, r.call, r.ticket.SessionKey, &r.record, r.state.Browser, r.capturing)
	fault.Note(ctx, "could not store the capture", err)
	r.outcome.PageErrors = counts
}

// fold adds events to the session's buffer. An open, which takes no turn, may be doing the same.
func (s *Service) fold(ctx context.Context, call capability.Call, key store.SessionKey, record *store.Session, b *store.Browser, c capturing) (*capture.Buffer, *PageErrors, error) {
	// Requests and frames go to any site.
	call.Shield.Visit("", true)
	how := capture.Folding{Scrub: call.Scrub, Browser: b.Started, Since: c.since.UnixMilli(), Replayed: onGrid(b).Firefox()}
	how.Barred = func(address string) bool { return s.settings().Navigation.Refuses(address) != "" }
	for range 8 {
		buffer, err := s.buffer(ctx, key, record)
		if err != nil || c.events.Empty() {
			return buffer, nil, err
		}
		before, _ := capability.Encode(buffer)
		counts := new(PageErrors).Plus(buffer.Fold(c.events, how))
		encoded, err := capability.Encode(buffer)
		if err != nil || bytes.Equal(before, encoded) {
			return buffer, counts, err
		}
		old, next := record.Capture, &store.Capture{
			Object: path.Join(topology.CaptureFolder, key.Workspace, rand.Text()),
			Until:  time.Now().Add(s.settings().Capture.TTL).UnixMilli(), Counts: buffer.Counts(),
		}
		if err := s.parts.Objects.Put(ctx, next.Object, encoded); err != nil {
			return buffer, counts, err
		}
		switch swapped, err := s.store.SwapCapture(ctx, key, old, next); {
		case err != nil:
			return buffer, counts, err
		case swapped:
			if record.Capture = next; old != nil {
				s.discard(ctx, old.Object)
			}
			return buffer, counts, nil
		}
		s.discard(ctx, next.Object)
		if err := s.rereadCapture(ctx, key, record); err != nil {
			return buffer, counts, err
		}
	}
	return nil, nil, errCaptureChanging
}

var errCaptureChanging = fault.New(fault.Conflict, "The capture kept changing under the call. Call again.")

func (s *Service) rereadCapture(ctx context.Context, key store.SessionKey, record *store.Session) error {
	now, err := s.store.Session(ctx, key)
	if err == nil {
		record.Capture = now.Capture
	}
	return err
}

// buffer reads what the record points at, or its successor.
func (s *Service) buffer(ctx context.Context, key store.SessionKey, record *store.Session) (*capture.Buffer, error) {
	buffer := &capture.Buffer{}
	for tried := ""; record.Capture != nil && record.Capture.Object != tried && record.Capture.Until > time.Now().UnixMilli(); {
		tried = record.Capture.Object
		encoded, err := s.parts.Objects.Get(ctx, tried)
		if errors.Is(err, objects.ErrMissing) {
			err = s.rereadCapture(ctx, key, record)
		} else if err == nil && (json.Unmarshal(encoded, buffer) != nil || buffer.Format != capture.Format) {
			err = fault.New(fault.Internal, "The capture was stored by a newer release of the server. The operator must upgrade it.")
		}
		if err != nil {
			return nil, err
		}
	}
	return buffer, nil
}

// withPageErrors adds the page's error counts to a call's error, which may be nil.
func (r *Running) withPageErrors(err error) error {
	if p := r.outcome.PageErrors; err != nil && p != nil {
		return fault.Append(err, "Meanwhile the page had errors (%d) and failed requests (%d); see %s.", p.Errors, p.FailedRequests, fault.Own(p.See))
	}
	return err
}
