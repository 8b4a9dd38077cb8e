package run

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/secrets/scrub"
)

// The limits on what a run keeps, in bytes.
const (
	maxError = 4000
	// maxNotice is for a hint or a warning.
	maxNotice = 500
	// maxResults is for all the results of one run.
	maxResults = 8 << 20
	// maxTail keeps a step's write small: DynamoDB charges for the whole item.
	maxTail = 16 << 10
	// maxShown is for one argument in a summary.
	maxShown = 200
	// maxName is for an element's.
	maxName = 80
)

// shown are the arguments that a summary may give. Any other could be private.
var shown = []string{"action", "url", "go", "auth", "selector", "at", "to", "to_at", "key", "filename", "index"}

func (s step) heading(in []Within) Heading {
	parts := []string{strings.TrimSpace(s.Name() + " " + s.Flow + s.As)}
	for _, name := range shown {
		if s.Args.Has(name) {
			parts = append(parts, name+"="+fault.Clip(registry.Unquote(s.Args[name]), maxShown))
		}
	}
	switch {
	case s.Args.Has("secret"):
		var secret struct{ Name, Key string }
		_ = json.Unmarshal(s.Args["secret"], &secret) // The tool refuses any other shape.
		parts = append(parts, "text="+fault.Clip(scrub.Marker(secret.Name, secret.Key), maxShown))
	case s.Tool == "fill_form":
		var fields []json.RawMessage
		_ = json.Unmarshal(s.Args["fields"], &fields) // A flow with any other shape does not run.
		parts = append(parts, fmt.Sprintf("fields=<%d>", len(fields)))
	case s.Args.Has("text"):
		parts = append(parts, fmt.Sprintf("text=<%d characters>", utf8.RuneCountInString(registry.Unquote(s.Args["text"]))))
	}
	return Heading{N: s.N, In: in, Tool: s.Name(), ID: s.ID, Note: fault.Clip(s.Note, maxError), Summary: strings.Join(parts, " ")}
}

// The report has every entry outside loops, and so many inside them. After those it has the ones that have something to say, up to maxKept, and as many failed items.
const maxPlain, maxKept = 100, 10_000

// add ends the current step.
func (x *execution) add(entry Entry) {
	x.StepsRun++
	x.tally(entry)
	x.Current, x.StepStartedAt, x.Acting = nil, time.Time{}, false
	if slices.ContainsFunc(entry.In, func(in Within) bool { return in.Item > 0 }) && x.Verdict == "" {
		if x.InLoops++; x.InLoops > maxPlain {
			plain := entry.OK && entry.Warning == "" && entry.Result == nil && entry.File == nil
			if plain || x.Kept >= maxKept && (entry.FailedItem == nil || x.ItemsFailed > maxKept) {
				x.Folded, x.Overflowed = x.Folded+1, x.Overflowed || !plain
				return
			}
			entry.Error = fault.Clip(entry.Error, maxNotice)
		}
	}
	x.Tail, x.Kept = append(x.Tail, entry), x.Kept+1
}

// Where completes a sentence about a step that is inside a loop or another flow.
func (h Heading) Where() (text string) {
	for _, in := range slices.Backward(h.In) {
		switch {
		case in.Flow != "":
			text += " in the flow " + in.Flow
		case in.Items > 0:
			text += fmt.Sprintf(" at item %d of %d", in.Item, in.Items)
		default:
			text += fmt.Sprintf(" in round %d", in.Item)
		}
	}
	return text
}

// recordPage notes where a step left the browser.
func (x *execution) recordPage(entry *Entry, stepped stepResult) {
	x.mergeNotices(stepped.Outcome)
	entry.Hint = fault.Clip(string(stepped.Outcome.Hint), maxNotice)
	// What a list's step presses is the way to its next page.
	if called := stepped.Trail.Called; called.Name != "" && entry.Tool != "extract_rows" {
		entry.Element = &Element{called.Role, fault.Clip(called.Name, maxName)}
	}
	moved := false
	if stepped.URL != "" {
		address := fault.Clip(stepped.URL, maxError)
		moved = address != x.URL
		x.URL, x.Title, x.URLRedacted = address, stepped.Title, stepped.Redacted
	}
	if (moved || !entry.OK) && !x.URLRedacted {
		entry.URL = x.URL
	}
}

// mergeNotices gathers what the report says once for all steps.
func (x *execution) mergeNotices(outcome session.Outcome) {
	if outcome.Reopened != nil {
		x.Reopened = outcome.Reopened
	}
	if outcome.SiteData != nil {
		x.SiteData = outcome.SiteData
	}
	if p := outcome.PageErrors; p != nil {
		x.PageErrors = x.PageErrors.Plus(x.Caller, p.Errors, p.FailedRequests)
	}
}

func (x *execution) keepResult(entry *Entry, result any, wanted bool) {
	if result == nil {
		return
	}
	var fields map[string]json.RawMessage
	encoded, err := registry.Encode(result)
	if err == nil {
		err = json.Unmarshal(encoded, &fields)
	}
	entry.keepNotices(fields)
	if made := fields["file"]; made != nil {
		err = json.Unmarshal(made, &entry.File)
		x.AwaitedDownload = x.AwaitedDownload || entry.Tool == "wait_for_download"
	}
	if !wanted {
		return
	}
	if _, has := fields["image"]; has {
		delete(fields, "image")
		encoded, err = registry.Encode(fields)
	}
	if err != nil {
		entry.ResultOmitted = "The result could not be written as JSON."
	} else {
		x.returnResult(entry, encoded)
	}
}

func (x *execution) returnResult(entry *Entry, encoded json.RawMessage) {
	switch {
	case x.ResultBytes+len(encoded) > maxResults:
		entry.ResultOmitted = fmt.Sprintf("A run's results may add up to %d MiB, and this one would pass that. Return less.", maxResults>>20)
	default:
		entry.Result = encoded
		x.ResultBytes += len(encoded)
	}
}

// keepNotices keeps what a result, which is scrubbed, says against its own success.
func (e *Entry) keepNotices(result registry.Arguments) {
	warnings := []string{result.Text("warning"), result.Text("refused")}
	if why := result.Text("file_error"); why != "" {
		warnings = append(warnings, "The file was not saved. "+why)
	}
	if status := number(result["status"]); status >= http.StatusBadRequest {
		warnings = append(warnings, fmt.Sprintf("The site answered with HTTP status %.0f.", status))
	}
	e.Hint = cmp.Or(fault.Clip(result.Text("hint"), maxNotice), e.Hint)
	e.Warning = fault.Clip(strings.Join(slices.DeleteFunc(warnings, func(w string) bool { return w == "" }), " "), maxNotice)
	e.ReceivedBy = fault.Clip(result.Text("received_by"), maxShown)
}

// warnOfMissingRows is for a result that later steps will take for the whole list.
func (e *Entry) warnOfMissingRows(s step, result json.RawMessage) {
	var read struct {
		Rows  []struct{}
		Count int
		Cut   bool
	}
	if s.Tool == "extract_rows" && json.Unmarshal(result, &read) == nil && (len(read.Rows) < read.Count || read.Cut && read.Count != int(number(s.Args["max_rows"]))) {
		e.Warning = strings.TrimSpace(fmt.Sprintf("%s Later steps get only %d rows, and there may be more; the hint says why.", e.Warning, len(read.Rows)))
	}
}

// spill moves the entries to the bucket once they would make the record large.
func (x *execution) spill(ctx context.Context) {
	// Once a loop's entries are left out, the others would be written again at each of its steps.
	folding := x.Folded > 0 && !x.foldedBefore
	if x.Kept == x.measured && !folding || x.Tail == nil {
		return
	}
	x.measured, x.foldedBefore = x.Kept, x.Folded > 0
	encoded, err := registry.Encode(x.Tail)
	if err != nil || len(encoded) <= maxTail && !folding {
		return
	}
	// The step has happened, so its entry is worth keeping even if the run must stop.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpWithin)
	defer cancel()
	if err = x.putObject(ctx, x.chunkKey(x.Kept), encoded); err == nil {
		x.Chunks, x.Tail = append(x.Chunks, x.Kept), nil
		return
	}
	logFailure(ctx, x.record, "could not store a run's entries", err)
	if last := &x.Tail[len(x.Tail)-1]; len(last.Result) > maxTail {
		last.Result, last.ResultOmitted = nil, "The server's store (S3) did not take the result."
	}
}
