package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/guide"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/files/notes"
	"selenium-flow/shared/flows/library"
)

// Context is a workspace as its caller finds it. One that was never used is
// nulls, and not live.
type Context struct {
	Workspace   string              `json:"workspace" scrub:"-"`
	NamedBy     string              `json:"named_by" scrub:"-" doc:"header, query or key."`
	Principal   *caller.Description `json:"principal" scrub:"-" doc:"Null with auth off."`
	Session     string              `json:"session" scrub:"-"`
	Main        bool                `json:"main"`
	Sessions    []Listed            `json:"sessions" doc:"All of the workspace's, the main one first."`
	Recording   bool                `json:"recording"`
	Browser     *string             `json:"browser" scrub:"-"`
	Version     *string             `json:"version" scrub:"-" doc:"As run while there is a browser, otherwise as asked."`
	URL         *string             `json:"url" doc:"Where the last call left the browser."`
	Live        bool                `json:"live" doc:"Whether the browser is on the Grid; true if the Grid cannot be asked."`
	InFrame     *bool               `json:"in_frame"`
	Window      *string             `json:"window" scrub:"-" doc:"Such as 1280x900."`
	Settings    *options.Settings   `json:"settings"`
	GridTimeout *int                `json:"grid_timeout" doc:"Idle seconds after which the Grid ends the browser."`
	Store       string              `json:"store" scrub:"-"`
	Guidance    string              `json:"guidance" scrub:"-" doc:"The skill to read first."`
	Tabs        []browser.ListedTab `json:"tabs" doc:"As last seen, without their queries."`
	SiteDataSummary
	CaptureSummary
	FlowsNotice
	NotesNotice
	Tags map[string]int `json:"tags,omitempty" scrub:"-" doc:"How many of your flows have each tag."`
}

// Context reads the caller's workspace. It takes no turn, sends the browser no
// command and changes nothing.
func (s *Service) Context(ctx context.Context, call registry.Call) (Context, error) {
	ctx, cancel := inTime(ctx, call, 100*time.Millisecond)
	defer cancel()
	key, record, err := s.directory.read(ctx, call)
	if err != nil {
		return Context{}, err
	}
	c := Context{
		Workspace: key.Workspace, NamedBy: call.Caller.NamedBy, Principal: call.Caller.Principal.Describe(),
		Session: key.Session, Main: true, Store: "dynamodb", Guidance: guide.First, Tabs: []browser.ListedTab{},
	}
	w, err := s.store.Workspace(ctx, key.Workspace)
	if err == nil {
		c.Sessions, err = s.roster.listed(ctx, call, w)
	}
	if err != nil {
		return Context{}, err
	}
	c.Main = w.Main == "" || w.Main == key.Session
	saved, err := s.signIns.lasting(ctx, call, record)
	if err != nil {
		return Context{}, err
	}
	c.SiteDataSummary = siteDataSummary(call.Caller, saved)
	c.CaptureSummary = captureSummary(record)
	c.FlowsNotice = s.FlowsAt(ctx, key.Workspace, record.State.Page)
	c.NotesNotice = s.notesAt(ctx, key.Workspace, notes.SiteOf(record.State.Page), notes.Now)
	census, err := s.library.Census(ctx, key.Workspace)
	if errors.Is(err, library.ErrBadConfig) {
		return Context{}, err
	}
	c.Tags = census.Tags
	state := record.State
	if state.Page != "" {
		c.URL = &state.Page
	}
	if settings := state.Options.Settings; state.Options.Consistent() {
		c.Browser, c.Version, c.Settings, c.InFrame = new(settings.BrowserName()), settings.Version, &settings, new(false)
		if settings.Width != nil && settings.Height != nil {
			c.Window = window(*settings.Width, *settings.Height)
		}
	}
	b := state.Browser
	if b == nil {
		return c, nil
	}

	c.Version, c.Window, c.Live = &b.Version, window(b.Width, b.Height), true
	if b.IdleLimit > 0 {
		c.GridTimeout = &b.IdleLimit
	}
	c.Live = !b.Reaped && s.pool.has(ctx, b, s.grid.Statuses(ctx))
	if c.Live {
		c.Capturing, c.Recording = b.Capture, b.Recording != ""
		c.InFrame, c.Tabs = &b.Tabs.InFrame, browser.KnownTabs(b.Tabs)
	}
	return c, nil
}

func window(width, height int) *string { return new(fmt.Sprintf("%dx%d", width, height)) }
