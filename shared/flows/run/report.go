package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files"
	"selenium-flow/shared/wait/parallel"
)

// Status is how far a run has come.
type Status string

// The statuses. All but the first two are final.
const (
	Queued      Status = "queued"
	Running     Status = "running"
	OK          Status = "ok"
	Failed      Status = "failed"
	Cancelled   Status = "cancelled"
	Interrupted Status = "interrupted"
	Skipped     Status = "skipped"
)

// AllStatuses lists them.
var AllStatuses = []Status{Queued, Running, OK, Failed, Cancelled, Interrupted, Skipped}

// Final reports whether the run has ended.
func (s Status) Final() bool { return s != Queued && s != Running }

// The triggers.
const (
	ByCall     = "call"
	BySchedule = "schedule"
	ByChat     = "chat"
	ByTask     = "task"
	ByRepair   = "repair"
)

// Summary is a run without its steps.
type Summary struct {
	Run          string    `json:"run" scrub:"-" doc:"The run's id."`
	URI          string    `json:"uri" scrub:"-"`
	Flow         string    `json:"flow" scrub:"-"`
	Workspace    string    `json:"workspace" scrub:"-" doc:"The library that the flow came from."`
	Revision     string    `json:"revision,omitempty" scrub:"-" doc:"Of the flow that ran."`
	Status       Status    `json:"status" scrub:"-" doc:"queued, running, ok, failed, cancelled, interrupted or skipped."`
	Error        string    `json:"error,omitempty" scrub:"again" doc:"Why the run did not end ok."`
	StepsRun     int       `json:"steps_run"`
	StepsFailed  int       `json:"steps_failed" doc:"Above 0 in a run that is ok, if steps failed with onError: continue."`
	StepsTotal   int       `json:"steps_total" doc:"It grows as loops begin."`
	ItemsFailed  int       `json:"items_failed,omitempty" doc:"How many items a loop with onError: continue went on past."`
	Warnings     int       `json:"warnings,omitempty" doc:"How many entries have a warning, and downloads were not kept."`
	Rows         *int      `json:"rows,omitempty" doc:"How many its outputs have, if any is a list of objects."`
	RowsKept     bool      `json:"rows_kept,omitempty" doc:"They are in Files."`
	Trigger      string    `json:"trigger" scrub:"-" doc:"call or schedule."`
	Schedule     string    `json:"schedule,omitempty" scrub:"-"`
	ScheduledFor time.Time `json:"scheduled_for,omitzero"`
	ResumedFrom  string    `json:"resumed_from,omitempty" scrub:"-" doc:"The run from which it went on."`
	ResumedWith  string    `json:"resumed_with,omitempty" scrub:"-" doc:"Its failed_step."`
	OwnBrowser   bool      `json:"own_browser,omitempty"`
	Profile      string    `json:"profile,omitempty" scrub:"-" doc:"What that browser was signed in with."`
	Draft        bool      `json:"draft,omitempty" doc:"The assistant was trying a flow that nobody had approved."`
	Assistant    *Turn     `json:"assistant,omitempty" doc:"There, in place of flow, if the assistant did the work."`
	CreatedAt    time.Time `json:"created_at"`
	StartedAt    time.Time `json:"started_at,omitzero" doc:"When it had its browser to itself."`
	EndedAt      time.Time `json:"ended_at,omitzero"`
}

// Report is all that is known of a run.
type Report struct {
	Summary
	Outputs     json.RawMessage `json:"outputs,omitempty" scrub:"-" doc:"The flow's, once it has reached its end."`
	Steps       []Entry         `json:"steps"`
	StepsFolded int             `json:"steps_folded,omitempty" doc:"How many steps in loops have no entry."`
	FailedItems []FailedItem    `json:"failed_items,omitempty"`
	Healed      []Healing       `json:"healed,omitempty" doc:"Selectors that no longer find their elements, and what to save in their place."`
	Resume      *Resumption     `json:"resume,omitempty" scrub:"-" doc:"There if the run can go on from where it stopped."`
	Current     *Heading        `json:"current,omitempty" doc:"The step under way."`
	BrowserState
	Files     []files.Entry `json:"files,omitempty" doc:"The downloads of the run's own browser."`
	Recording *Recording    `json:"recording,omitempty" doc:"The video of the browser that it ran in."`
	Hint      *Hint         `json:"hint,omitempty" scrub:"-"`
	Note      string        `json:"note,omitempty" scrub:"-"`
}

// FailedItem is an item of a loop that went on past it.
type FailedItem struct {
	Loop  int    `json:"loop" doc:"The loop's n."`
	Item  int    `json:"item" doc:"From 1."`
	Step  int    `json:"step"`
	Error string `json:"error" scrub:"again"`
}

// Within is a loop or a flow step that a step is inside.
type Within struct {
	N     int    `json:"n"`
	Flow  string `json:"flow,omitempty" scrub:"-"`
	Item  int    `json:"item,omitempty" doc:"From 1."`
	Items int    `json:"items,omitempty"`
}

// Recording is a video that may not be finished yet.
type Recording struct {
	URI  string       `json:"uri" scrub:"-"`
	File *files.Entry `json:"file,omitempty" doc:"There from shortly after the browser has ended."`
}

// BrowserState is where the steps have left the browser, and what they met.
type BrowserState struct {
	URL         string            `json:"url,omitempty"`
	Title       string            `json:"title,omitempty"`
	URLRedacted bool              `json:"url_redacted,omitempty" doc:"The URL held a secret, so it is not a real address."`
	Reopened    *session.Reopened `json:"reopened,omitempty"`
	session.SiteDataNotice
	session.CaptureNotice
	session.FlowsNotice
	session.NotesNotice
	FilesOmitted []string `json:"files_omitted,omitempty" scrub:"again" doc:"Why some downloads were not kept."`
}

// Heading says which step an entry is for.
type Heading struct {
	N       int      `json:"n" doc:"From 1, as written in its flow."`
	In      []Within `json:"in,omitempty" doc:"Outermost first."`
	Tool    string   `json:"tool" scrub:"-" doc:"Or for_each, repeat, flow or resume."`
	ID      string   `json:"id,omitempty" scrub:"-"`
	Note    string   `json:"note,omitempty" scrub:"-"`
	Summary string   `json:"summary" scrub:"again"`
}

// Entry is how one step went.
type Entry struct {
	Heading
	OK                bool            `json:"ok"`
	Skipped           bool            `json:"skipped,omitempty" doc:"By its if or its when."`
	Healed            bool            `json:"healed,omitempty" doc:"Its element was found by its description."`
	Element           *Element        `json:"element,omitempty" doc:"Only for the admin site: what a css or xpath selector led it to act on."`
	Items             int             `json:"items,omitempty" doc:"A loop's rounds."`
	ItemsFailed       int             `json:"items_failed,omitempty"`
	FailedItem        *Within         `json:"failed_item,omitempty" doc:"The item that it ended."`
	Error             string          `json:"error,omitempty" scrub:"again"`
	Hint              string          `json:"hint,omitempty" scrub:"again" doc:"What to know about the page that it left."`
	Warning           string          `json:"warning,omitempty" scrub:"again" doc:"Why it may not have done what was meant."`
	ReceivedBy        string          `json:"received_by,omitempty" doc:"The element that took the press instead."`
	URL               string          `json:"url,omitempty" doc:"When the page changed or the step failed, unless it holds a secret."`
	DurationMS        int64           `json:"duration_ms"`
	File              *files.Entry    `json:"file,omitempty" doc:"The file that it made."`
	PageErrors        []string        `json:"page_errors,omitempty" doc:"For the step that failed the run, the console's last errors."`
	Screenshot        *files.Entry    `json:"screenshot,omitempty" doc:"For that step, the page as it left it."`
	ScreenshotOmitted string          `json:"screenshot_omitted,omitempty" scrub:"again" doc:"Why there is none."`
	Result            json.RawMessage `json:"result,omitempty" scrub:"-" doc:"With return or verbose."`
	ResultOmitted     string          `json:"result_omitted,omitempty" scrub:"-" doc:"Why a result that was asked for is missing."`
}

// Element is one as a person would name it.
type Element struct {
	Role string `json:"role" scrub:"again"`
	Name string `json:"name" scrub:"again"`
}

// Hint says where to start mending a flow that failed.
type Hint struct {
	Prompt    string `json:"prompt"`
	Arguments struct {
		Flow string `json:"flow"`
		Step string `json:"step"`
	} `json:"arguments"`
}

// entries gives all but the first so many, and reads those that have left the record. It is not whole if some have expired.
func (s *Service) entries(ctx context.Context, r record, after int) (all []Entry, whole bool, err error) {
	wanted := slices.DeleteFunc(slices.Clone(r.Chunks), func(last int) bool { return last <= after })
	chunks, err := parallel.Map(objectsAtOnce, wanted, func(last int) (chunk []Entry, err error) {
		if err = s.getObject(ctx, r.chunkKey(last), &chunk); errors.Is(err, objects.ErrMissing) {
			return nil, nil
		}
		return chunk[min(max(0, len(chunk)-last+after), len(chunk)):], err
	})
	tail := r.Tail
	if after > 0 {
		tail = tail[min(max(0, len(tail)-r.Kept+after), len(tail)):]
	}
	return append(append([]Entry{}, slices.Concat(chunks...)...), tail...), !slices.ContainsFunc(chunks, func(chunk []Entry) bool { return chunk == nil }), err
}

// failedItems lists those of the run from which it went on, and then those of its entries.
func (s *Service) failedItems(ctx context.Context, r record, entries []Entry) (all []FailedItem, _ error) {
	if earlier, err := s.load(ctx, r.EarlierItems); earlier != nil {
		if err = json.Unmarshal(earlier, &all); err != nil {
			return nil, err
		}
	} else if err != nil && !errors.Is(err, objects.ErrMissing) {
		return nil, err
	}
	for _, entry := range entries {
		if item := entry.FailedItem; item != nil {
			all = append(all, FailedItem{item.N, item.Item, entry.N, fault.Clip(entry.Error, maxNotice)})
		}
	}
	return all, nil
}

// report has the entries after the first so many.
func (s *Service) report(ctx context.Context, who caller.Caller, r record, after int) (Report, error) {
	entries, whole, err := s.entries(ctx, r, after)
	if err != nil {
		return Report{}, err
	}
	report := Report{Summary: r.Summary, Steps: entries, StepsFolded: r.Folded, Healed: r.Healings, BrowserState: r.BrowserState}
	if report.Outputs, err = s.load(ctx, r.Outputs); errors.Is(err, objects.ErrMissing) {
		whole = false
	} else if err != nil {
		return Report{}, err
	}
	if report.Resume, err = s.resumption(ctx, r); err != nil {
		return Report{}, err
	}
	if report.FailedItems, err = s.failedItems(ctx, r, entries); err != nil {
		return Report{}, err
	}
	r.withholdFrom(who, &report)
	for i := 0; i < len(report.Steps) && !who.Operator; i++ {
		report.Steps[i].Element = nil
	}
	if r.Overflowed {
		report.Note = "The loops made more entries with errors, warnings or results than a report holds, so the later ones are only counted."
	}
	if !whole {
		report.Note = "The entries of some steps have expired."
	}
	switch {
	case !r.Status.Final():
		report.Current, report.Note = r.Current, "The run goes on by itself: do not start it again. Call get_run (GET /runs/"+r.Run+"?wait=30) for its report."
	case r.Status == Failed && r.FailedStep > 0:
		report.Hint = &Hint{Prompt: "repair_flow"}
		report.Hint.Arguments.Flow, report.Hint.Arguments.Step = cmp.Or(r.FailedFlow, r.Flow), strconv.Itoa(r.FailedStep)
	}
	if r.openTo(who) {
		err = s.link(ctx, who, r, &report)
	}
	return report, err
}
