// Package run runs flows. A run is a record that one process owns at a time: it
// starts in the request that asked for it, and moves to the worker when that must
// answer. A step is marked on the record before it acts, so none is ever repeated.
package run

import (
	"context"
	"log/slog"
	"time"

	"selenium-flow/shared/capability"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files"
	"selenium-flow/shared/keys"
	"selenium-flow/shared/library"
	"selenium-flow/shared/objects"
	"selenium-flow/shared/session"
	"selenium-flow/shared/settings"
	"selenium-flow/shared/store"
)

// Parts are what runs use.
type Parts struct {
	Keys     *keys.Service
	Records  *store.Store
	Objects  *objects.Bucket
	Sessions *session.Service
	Library  *library.Service
	Files    *files.Service
	// Shield gives a call its scrub.
	Shield func(capability.Call) capability.Call
	// Steps gives the rows that a flow may use. It is first called by the first step.
	Steps  func() *capability.Registry
	Worker Worker
	Limits settings.Runs
	// Retention is how long a run and its idempotency key last.
	Retention time.Duration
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
type Service struct {
	parts    Parts
	onFinish func(context.Context, Finished) error
	siteData SiteData
}

// New sends no request.
func New(parts Parts) *Service { return &Service{parts: parts} }

// Finished is a run that has a final status.
type Finished struct {
	// Origin has the run's own workspace. The report's is the flow's library.
	Origin
	Report Report
}

// OnFinish has the worker call hook at least once for every run that ends. If the
// hook fails, it is called again, ever more rarely, for a day. Every function must
// set it before its first run.
func (s *Service) OnFinish(hook func(context.Context, Finished) error) { s.onFinish = hook }

// SiteData moves a schedule's sign-ins into its run's hidden session, and back.
type SiteData interface {
	// Seed names the object of the snapshot that the browser starts with, if any.
	Seed(ctx context.Context, firing Origin) (object string, err error)
	// Harvest follows each save_site_data step that worked.
	Harvest(ctx context.Context, firing Origin, hidden store.SessionKey) error
}

// UseSiteData must come before the first run.
func (s *Service) UseSiteData(siteData SiteData) { s.siteData = siteData }

// invoke may fail, since reconcile invokes again for a run that nobody claimed.
func (s *Service) invoke(ctx context.Context, r record) {
	note(ctx, r, "could not invoke the worker", s.parts.Worker.Send(ctx, Event{Run: &Ref{Workspace: r.item.Workspace, ID: r.item.ID}}))
}

func note(ctx context.Context, r record, what string, err error) {
	if err != nil {
		slog.WarnContext(ctx, what, "workspace", r.item.Workspace, "run", r.item.ID, "trace", fault.Trace(err))
	}
}
