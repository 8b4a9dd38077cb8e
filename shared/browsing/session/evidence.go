package session

import (
	"context"
	"encoding/json"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/browsing/capture"
	"selenium-flow/shared/fault"
)

// maxEvidence is how many of the page's errors a failed step keeps, each cut to maxEvidenceText.
const (
	maxEvidence     = 10
	maxEvidenceText = 500
)

// Evidence is what a page can show of why a step failed. Its texts are scrubbed.
type Evidence struct {
	// Errors has the newest last.
	Errors []string
	// Picture is a PNG, unless NoPicture says why there is none.
	Picture   []byte
	NoPicture string
}

// Evidence looks at the page as a step left it.
func (t *Turn) Evidence(ctx context.Context, call registry.Call, since time.Time) (e Evidence) {
	_, err := t.inspect(ctx, call, func(ctx context.Context, r *Running) error {
		e.Errors = r.pageErrors(ctx, since)
		switch shows, err := r.ShowsSecret(ctx); {
		case err != nil:
			return err
		case shows:
			e.NoPicture = "The page's text or one of its fields may show a secret."
			return nil
		}
		var err error
		e.Picture, err = r.browser.Screenshot(ctx, nil, false)
		return err
	})
	if err != nil && e.Picture == nil {
		e.NoPicture = fault.From(err).Scrubbed(call.Scrub).Text
	}
	return e
}

// maxControls is how many entries of a page a repair is shown.
const maxControls = 250

// Controls is the outline of the page as a step left it, with its texts, as scrubbed JSON. It is nil if the page cannot be read.
func (t *Turn) Controls(ctx context.Context, call registry.Call) (encoded json.RawMessage) {
	_, err := t.inspect(ctx, call, func(ctx context.Context, r *Running) error {
		outline, err := r.browser.Outline(ctx, nil, browser.OutlineRequest{Limit: maxControls})
		if err == nil {
			encoded, err = registry.Encode(call.Shield.Scrubber().Result(outline))
		}
		return err
	})
	fault.Note(ctx, "could not outline a failed step's page", err)
	return encoded
}

func (r *Running) pageErrors(ctx context.Context, since time.Time) (texts []string) {
	r.call.Shield.Visit("", true)
	var entries []capture.Entry
	var err error
	if r.state.Browser.Capture {
		var buffer *capture.Buffer
		if buffer, err = r.service.captures.buffer(ctx, r.key, &r.record); err == nil {
			entries = buffer.Entries
		}
	} else {
		entries, err = r.browser.RecentConsole(ctx)
	}
	fault.Note(ctx, "could not read the page's errors", err)
	for _, entry := range entries {
		if entry.Level == "error" && entry.At >= since.UnixMilli() {
			texts = append(texts, fault.Clip(r.call.Scrub(entry.Text), maxEvidenceText))
		}
	}
	return texts[max(0, len(texts)-maxEvidence):]
}
