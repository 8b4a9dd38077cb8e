package run

import (
	"encoding/json"
	"strings"
	"testing"

	"selenium-flow/shared/aws/store"
)

func TestARunFailsWhenNoStepWorked(t *testing.T) {
	// w worked, f failed and s was skipped.
	for steps, want := range map[string]struct {
		verdict        Status
		failed, blamed int
	}{
		"w": {OK, 0, 0}, "ss": {OK, 0, 0}, "fwf": {OK, 2, 0}, "wf": {OK, 1, 0}, "f": {Failed, 1, 1}, "sfsf": {Failed, 2, 2},
	} {
		var r record
		for i, step := range steps {
			r.tally(Entry{Heading: Heading{N: i + 1}, OK: step != 'f', Skipped: step == 's', Error: "The cause."})
		}
		r.complete()
		if r.Verdict != want.verdict || r.StepsFailed != want.failed || r.FailedStep != want.blamed || strings.HasSuffix(r.Error, "The cause.") != (want.verdict == Failed) {
			t.Errorf("%s: %s with %d failed, step %d blamed, and %q", steps, r.Verdict, r.StepsFailed, r.FailedStep, r.Error)
		}
	}
}

func TestARunStoredWithoutACountIsCountedFromItsEntries(t *testing.T) {
	const entries = `"tail": [{"n": 1, "ok": false}, {"n": 2, "ok": true, "skipped": true}, {"n": 3, "ok": false}]`
	for summary, want := range map[string]int{`{"status": "ok"}`: 2, `{"status": "ok", "steps_failed": 7}, "tallied": true`: 7} {
		r, err := new(Service).decodeCounted(t.Context(), store.Run{Body: `{"summary": ` + summary + `, ` + entries + `}`})
		if err != nil || r.StepsFailed != want || r.Status != OK {
			t.Errorf("%s gives %+v, %v", summary, r.Summary, err)
		}
	}
}

func TestAnEntryKeepsWhatItsResultSaysAgainstIt(t *testing.T) {
	for result, want := range map[string][3]string{
		`{"status": 200, "result": {"hint": "a page's", "warning": "too"}}`: {},
		`{"hint": "h", "warning": "w", "received_by": "div#veil"}`:          {"h", "w", "div#veil"},
		`{"status": 503}`:         {"", "The site answered with HTTP status 503."},
		`{"file_error": "Full."}`: {"", "The file was not saved. Full."},
	} {
		var entry Entry
		new(execution).keepResult(&entry, json.RawMessage(result), false)
		if got := [3]string{entry.Hint, entry.Warning, entry.ReceivedBy}; got != want || entry.Result != nil {
			t.Errorf("%s gives %+v", result, entry)
		}
	}
	var entry Entry
	new(execution).keepResult(&entry, map[string]string{"hint": strings.Repeat("é", 5000)}, false)
	if size := len(entry.Hint); size == 0 || size > maxNotice+len("…") {
		t.Errorf("a long hint is kept as %d bytes", size)
	}
}
