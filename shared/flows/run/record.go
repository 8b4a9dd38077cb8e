package run

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
)

// record is a run as it is stored: the item, and its body.
type record struct {
	item store.Run

	Summary      `json:"summary"`
	BrowserState `json:"whereabouts"`
	Caller       caller.Caller `json:"caller"`
	// ScheduleOwner is who saved the schedule that fired it. Nil is the server's token.
	ScheduleOwner *caller.Principal `json:"schedule_owner,omitempty"`
	// Params is the JSON of what the run was given, or false if that is too large.
	Params json.RawMessage `json:"params,omitempty"`
	// Settings are those that a schedule gave the browser, which Again repeats.
	Settings *options.Settings `json:"browser_settings,omitempty"`
	// Plan names the stored plan. It is empty for a run that never starts.
	Plan string `json:"plan,omitempty"`
	// Reservation is nil until the run has a browser.
	Reservation *session.Reservation `json:"place,omitempty"`
	// RetryUntil is how long a failure before step 1 is tried again.
	RetryUntil time.Time `json:"retry_until,omitzero"`

	// Current is the step that was begun last and has no entry, and StepStartedAt is when.
	Current       *Heading  `json:"current,omitempty"`
	StepStartedAt time.Time `json:"began,omitzero"`
	// Acting is set from before that step acts, unless it was paused having sent nothing.
	Acting bool `json:"acting,omitempty"`

	// Frames say where the run is, outermost first. They are nil once it has reached its end.
	Frames   []frame   `json:"frames,omitempty"`
	Outputs  kept      `json:"outputs,omitzero"`
	Healings []Healing `json:"healings,omitempty"`

	// Page is where the last step that is done left the browser. MayHaveActed is set if the next one then failed having
	// sent something, and PageAfter is where that left it, if that is known.
	Page         page  `json:"page,omitzero"`
	PageAfter    *page `json:"page_after,omitempty"`
	MayHaveActed bool  `json:"may_have_acted,omitempty"`
	// Seed is the object of the sealed site data of its own browser, as that was when this run or an earlier one stopped.
	Seed string `json:"seed,omitempty"`
	// EarlierProfiles are those of the run from which it went on, whose pages' texts it may hold.
	EarlierProfiles []string `json:"earlier_profiles,omitempty"`
	// Returning is set until a resumed run is back on its page. ResumeKey is a digest of the request that made it.
	Returning bool   `json:"returning,omitempty"`
	ResumeKey string `json:"resume_key,omitempty"`

	// Kept counts the entries that the report has, Folded the others, and InLoops all that were made in a loop.
	Kept    int `json:"kept,omitempty"`
	Folded  int `json:"folded,omitempty"`
	InLoops int `json:"in_loops,omitempty"`
	// Overflowed is set if one that had something to say was left out.
	Overflowed bool `json:"overflowed,omitempty"`
	// Chunks has what Kept was at the end of each object of entries. Tail has those since.
	Chunks      []int   `json:"chunks,omitempty"`
	Tail        []Entry `json:"tail,omitempty"`
	ResultBytes int     `json:"result_bytes,omitempty"`

	// Tallied is set once an entry is counted. A run that an earlier release stored has no counts.
	Tallied bool `json:"tallied,omitempty"`
	// Worked is set once a step has worked. Until then, FirstFailure is the first that did not.
	Worked       bool     `json:"worked,omitempty"`
	FirstFailure *failure `json:"first_failure,omitempty"`
	// LoopsWorked is false for each loop whose items have so far all failed. EarlierItems has the FailedItems of the run from which this one went on.
	LoopsWorked  map[string]bool `json:"loops_worked,omitempty"`
	EarlierItems kept            `json:"earlier_items,omitzero"`

	// KeepsFiles is set if its files go to Files as it ends.
	KeepsFiles bool `json:"keeps_files,omitempty"`
	// HasFiles is set once its folder may hold a file.
	HasFiles bool `json:"has_files,omitempty"`
	// AwaitedDownload is set once a step has waited for a download, and DownloadsKept once the
	// downloads have been seen to.
	AwaitedDownload bool `json:"awaited,omitempty"`
	DownloadsKept   bool `json:"collected,omitempty"`

	// RowsFile, if set, starts the names under which its rows go to Files. RowsTried is set once they have been seen to.
	RowsFile  string `json:"rows_file,omitempty"`
	RowsTried bool   `json:"rows_tried,omitempty"`

	// Task is the prompt of a turn in the background, and Studies the failed run that a repair is for. Deaths counts the processes that died with the turn.
	Task    *Task  `json:"task,omitempty"`
	Studies string `json:"studies,omitempty"`
	Deaths  int    `json:"deaths,omitempty"`
	// Repairs is set if the assistant is to look into a failure, and FailedPage is then the page at which it failed.
	Repairs    bool `json:"repairs,omitempty"`
	FailedPage kept `json:"failed_page,omitzero"`

	// Verdict is the final status, from when it is known until the run is cleaned up.
	Verdict Status `json:"verdict,omitempty"`
	// FailedStep is the step at which the run failed, and FailedFlow the one in which that is written.
	FailedStep int    `json:"blamed,omitempty"`
	FailedFlow string `json:"blamed_flow,omitempty"`
	// BrowserOpen is set while the run's own browser has yet to be ended, and Announced once
	// Schedules has heard of the run's end.
	BrowserOpen bool `json:"unended,omitempty"`
	Announced   bool `json:"told,omitempty"`
	// Counted is set once the run is in the hourly figures.
	Counted bool `json:"counted,omitempty"`
}

var idPattern = regexp.MustCompile(`^[0-9a-z]{19}$`)

// newID starts with the time, so that ids sort by it.
func newID(at time.Time) string {
	return fmt.Sprintf("%09s%s", strconv.FormatInt(at.UnixMilli(), 36), strings.ToLower(rand.Text()[:10]))
}

// MadeAt is when the run of an id was made, in epoch milliseconds.
func MadeAt(id string) int64 {
	at, _ := strconv.ParseInt(id[:min(len(id), 9)], 36, 64)
	return at
}

var errNoRun = fault.New(fault.NotFound, "This workspace has no such run, or it has expired. run://runs (GET /runs) lists its runs.")

func (s *Service) read(ctx context.Context, workspace, id string) (record, error) {
	if id = strings.ToLower(strings.TrimPrefix(strings.TrimSpace(id), uriPrefix)); !idPattern.MatchString(id) {
		return record{}, errNoRun
	}
	item, err := s.parts.Store.Run(ctx, workspace, id)
	switch {
	case err != nil:
		return record{}, err
	case item.ID == "":
		return record{}, errNoRun
	}
	return s.decodeCounted(ctx, item)
}

const uriPrefix = "run://runs/"

func decode(item store.Run) (record, error) {
	r := record{item: item}
	if err := json.Unmarshal([]byte(item.Body), &r); err != nil {
		return record{}, fmt.Errorf("decode a run: %w", err)
	}
	if r.Revision == "" && r.Frames == nil {
		// 0.1.0 stored it, when a flow was one list and each step had an entry.
		r.Frames, r.Kept = []frame{{Next: r.StepsRun}}, r.StepsRun
	}
	return r, nil
}

// due reports whether the run has waited too long for its owner, or for one.
func (s *Service) due(item store.Run) bool { return item.Open && item.Due <= s.now().UnixMilli() }

// call is the run as a caller that must have an answer by then.
func (r record) call(by time.Time) registry.Call {
	r.Caller.Profiles = r.profiles()
	return registry.Call{Caller: r.Caller, AnswerBy: by, Progress: func(string) {}, Scrub: func(text string) string { return text }}
}

func (r record) sessionKey() store.SessionKey {
	return store.SessionKey{Workspace: r.item.Workspace, Session: r.Caller.SessionName()}
}

func (r record) objectKey(name string) string {
	return topology.RunsFolder + "/" + r.item.Workspace + "/" + r.item.ID + "/" + name + ".json"
}

func (r record) chunkKey(last int) string { return r.objectKey("steps-" + strconv.Itoa(last)) }

// object is what a run keeps in the bucket.
type object[T any] struct {
	Format  int `json:"v"`
	Content T   `json:"content"`
}

const objectFormat = 1

func (s *Service) putObject(ctx context.Context, key string, content any) error {
	encoded, err := registry.Encode(object[any]{objectFormat, content})
	if err != nil {
		return err
	}
	return s.parts.Objects.Put(ctx, key, encoded)
}

func (s *Service) getObject(ctx context.Context, key string, into any) error {
	encoded, err := s.parts.Objects.Get(ctx, key)
	if err != nil {
		return err
	}
	stored := object[any]{Content: into}
	if err := json.Unmarshal(encoded, &stored); err != nil {
		return fmt.Errorf("decode a run's object: %w", err)
	}
	if stored.Format != objectFormat {
		return fault.New(fault.Internal, "This run was stored by a newer release of the server. The operator must upgrade it.")
	}
	return nil
}
