// Package run runs flows. A run is a record that one process owns at a time: it
// starts in the request that asked for it, and moves to the worker when that must
// answer. A step is marked on the record before it acts, so none is ever repeated.
//
// Ownership is an epoch and a 15 s lease (lease.go), and reconcile or any read recovers a run
// whose lease has lapsed (recovery.go). A run's place is a stack of frames, one for each loop or
// called flow (cursor.go). Lists are worked out again from the plan, and a result of over 1 KB
// goes to the bucket. So a step's write does not grow with a loop, and a resume is a new run with
// the same frames.
package run

import (
	"context"
	"log/slog"
	"time"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files"
	"selenium-flow/shared/flows/library"
)

// Parts are what runs use.
type Parts struct {
	Keys      *auth.Keys
	Store     Store
	Objects   *objects.Bucket
	Sessions  *session.Service
	Library   *library.Service
	Files     *files.Service
	Schedules Schedules
	// Shield gives a call its scrub.
	Shield func(registry.Call) registry.Call
	// Steps has the rows that a flow may use.
	Steps  func() *registry.Registry
	Worker Worker
	// Assistant gets the events of turns, and of failures to repair.
	Assistant Worker
	Limits    settings.Runs
	// Retention is how long a run and its idempotency key last.
	Retention time.Duration
	// StoppedAt is when the server was last stopped on purpose, if it ever was.
	StoppedAt time.Time
	// Now is the clock for the times that a run stores. A process's own deadlines are its context's.
	Now func() time.Time
}

// Store is the part of the table that holds runs.
type Store interface {
	Run(ctx context.Context, workspace, id string) (store.Run, error)
	CreateRun(ctx context.Context, next store.Run) (store.Run, bool, error)
	ClaimRun(ctx context.Context, next store.Run) (store.Run, bool, error)
	SaveRun(ctx context.Context, next store.Run) (store.Run, bool, error)
	CancelRun(ctx context.Context, workspace, id string) error
	OpenRuns(ctx context.Context) ([]store.Run, error)
	AllRuns(ctx context.Context, page store.RunPage) ([]store.Run, error)
	DismissRun(ctx context.Context, workspace, id string) error
	RunsAmong(ctx context.Context, workspace string, page store.RunPage, among int) (runs []store.Run, rest string, err error)
	CountRun(ctx context.Context, run string, add store.Hour) error
	RunKey(ctx context.Context, workspace, digest string) (store.RunKey, error)
	TakeRunKey(ctx context.Context, workspace, digest string, k store.RunKey) (store.RunKey, error)
}

// Schedules gives a schedule's run its sign-ins, and hears of every run's end.
type Schedules interface {
	// SiteData names the object of the snapshot that the browser starts with, if any.
	SiteData(ctx context.Context, firing Origin) (object string, err error)
	// SaveSiteData follows each save_site_data step that worked.
	SaveSiteData(ctx context.Context, firing Origin, hidden store.SessionKey) error
	// Finished is called by the worker, at least once for every run that ends. If it
	// fails, it is called again, ever more rarely, for a day.
	Finished(ctx context.Context, f Finished) error
}

// Worker invokes the worker function, and does not wait for it.
type Worker interface {
	Send(ctx context.Context, event any) error
}

// Event asks the worker to do whatever a run needs. It is safe to deliver twice.
type Event struct {
	Run *Ref `json:"run"`
}

// Ref names a run.
type Ref struct {
	Workspace string `json:"workspace"`
	ID        string `json:"id"`
}

// Service keeps nothing between calls, and is safe for concurrent use.
type Service struct{ parts Parts }

// New sends no request.
func New(parts Parts) *Service { return &Service{parts: parts} }

// Finished is a run that has a final status.
type Finished struct {
	// Origin has the run's own workspace. The report's is the flow's library.
	Origin
	Report Report
}

// now is the time as a report gives it.
func (s *Service) now() time.Time { return s.parts.Now().UTC().Truncate(time.Millisecond) }

func (s *Service) since(t time.Time) time.Duration { return s.parts.Now().Sub(t) }

// invoke may fail, since reconcile invokes again for a run that nobody claimed.
func (s *Service) invoke(ctx context.Context, r record) {
	function := s.parts.Worker
	if r.withAssistant() {
		function = s.parts.Assistant
	}
	logFailure(ctx, r, "could not invoke the worker", function.Send(ctx, Event{Run: &Ref{Workspace: r.item.Workspace, ID: r.item.ID}}))
}

func logFailure(ctx context.Context, r record, what string, err error) {
	if err != nil {
		slog.WarnContext(ctx, what, "workspace", r.item.Workspace, "run", r.item.ID, "trace", fault.Trace(err))
	}
}
