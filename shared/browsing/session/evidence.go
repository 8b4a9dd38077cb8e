package session

import (
	"context"
	"time"

	"selenium-flow/shared/api/registry"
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
