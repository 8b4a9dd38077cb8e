package live

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/tabs"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/web/pageurl"
)

const (
	// streamFor is short, since Lambda is not told when a viewer leaves. The page asks again.
	streamFor = 10 * time.Second
	// lookEvery is how often the tabs and the record are read.
	lookEvery = 500 * time.Millisecond
	// maxViewers is how many may watch one browser. The Grid gives it ten sockets in all.
	maxViewers = 4
	// maxVisited is how many of a person's pages the agent is told of.
	maxVisited = 100
)

// Line is a part of a stream: a JPEG, or what has changed around it.
type Line struct {
	Frame []byte `json:"frame,omitempty"`
	Scene *Scene `json:"scene,omitempty"`
}

// Scene is the tabs, of which the frames show one, and who is in control.
type Scene struct {
	Tabs    []Tab    `json:"tabs"`
	Shown   string   `json:"shown"`
	Control *Control `json:"control"`
}

// Tab is one of a Scene's.
type Tab struct {
	ID    string `json:"id"`
	URL   string `json:"url"`
	Title string `json:"title"`
}

// stream is one request's share of the watching.
type stream struct {
	Service
	watched
	call   registry.Call
	viewer string
	// chosen is the tab that the person in control has picked, if any.
	chosen string
	screen *grid.Screen
	scene  Scene
}

// Watch refuses at once, or returns what sends the frames for a while.
func (s Service) Watch(ctx context.Context, call registry.Call, viewer, chosen string) (func(context.Context, func(line any) error) error, error) {
	w, err := s.find(ctx, call)
	admitted := false
	for slot := 0; err == nil && !admitted && slot < maxViewers; slot++ {
		admitted, err = s.Records.TakeViewerSlot(ctx, w.key, slot, viewer, time.Now().Add(streamFor+2*time.Second))
	}
	if err == nil && !admitted {
		err = fault.New(fault.Conflict, "%d pages are watching this browser, which is the limit. Close one; its place is free within %.0f s.", maxViewers, streamFor.Seconds()+2)
	}
	return (&stream{Service: s, watched: w, call: call, viewer: viewer, chosen: chosen}).run, err
}

func (s *stream) run(ctx context.Context, send func(line any) error) (err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*streamFor)
	defer cancel()
	if s.screen, err = s.Grid.Screen(ctx, s.browser()); err != nil {
		return err
	}
	defer s.screen.Close()
	browser := s.State.Browser.ID
	for end, looked := time.Now().Add(streamFor), (time.Time{}); time.Now().Before(end); {
		if time.Since(looked) >= lookEvery {
			looked = time.Now()
			// The record is read second, so that the scrub knows whatever was typed into these.
			open, lost := s.screen.Tabs(ctx)
			if s.watched, err = s.find(ctx, s.call); err != nil || s.State.Browser.ID != browser {
				return err
			}
			if lost != nil || len(open) == 0 {
				return cmp.Or(lost, error(errNoScreen))
			}
			if err := s.look(ctx, open, send); err != nil {
				return err
			}
		}
		frame, err := s.screen.Frame(ctx, s.scene.Shown)
		if frame != nil {
			err = send(Line{Frame: frame})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// look sends the scene if it has changed.
func (s *stream) look(ctx context.Context, open []grid.ScreenTab, send func(line any) error) error {
	known := s.State.Browser.Tabs
	// Those that the agent has yet to see come last, in the order in which they were met.
	rank := func(t grid.ScreenTab) int {
		if i := slices.IndexFunc(known.Open, func(k tabs.Tab) bool { return k.Handle == t.Handle }); i >= 0 {
			return i
		}
		if i := slices.IndexFunc(s.scene.Tabs, func(k Tab) bool { return k.ID == t.Handle }); i >= 0 {
			return tabs.Max + i
		}
		return 2 * tabs.Max
	}
	slices.SortFunc(open, func(a, b grid.ScreenTab) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.Handle, b.Handle)) })
	open = open[:min(len(open), tabs.Max)]

	// As for the agent, a new tab takes over.
	shown := len(open) - 1
	for _, wanted := range []struct {
		handle string
		counts bool
	}{{s.agentsTab(), rank(open[shown]) < tabs.Max}, {s.chosen, s.heldBy(s.viewer)}} {
		if i := slices.IndexFunc(open, func(t grid.ScreenTab) bool { return t.Handle == wanted.handle }); i >= 0 && wanted.counts {
			shown = i
		}
	}
	scene := Scene{Shown: open[shown].Handle, Control: s.control(s.viewer)}
	for _, t := range open {
		s.call.Shield.Visit(t.URL, false)
		scene.Tabs = append(scene.Tabs, Tab{t.Handle, fault.Clip(s.call.Scrub(t.URL), 2000), fault.Clip(s.call.Scrub(t.Title), 200)})
	}
	if s.heldBy(s.viewer) {
		s.noteVisit(ctx, open[shown].URL)
	}
	if reflect.DeepEqual(scene, s.scene) {
		return nil
	}
	s.scene = scene
	return send(Line{Scene: &scene})
}

// noteVisit leaves out the query, which may hold what the person typed, and a page whose path holds a secret.
func (s *stream) noteVisit(ctx context.Context, address string) {
	page, trail := fault.Clip(pageurl.Bare(address), 300), s.Control.Trail
	last := pageurl.Bare(s.State.Page)
	if n := len(trail.Visited); n > 0 {
		last = trail.Visited[n-1]
	}
	if page == last || pageurl.Origin(address) == "" || s.call.Scrub(page) != page {
		return
	}
	if trail.Visited = append(trail.Visited, page); len(trail.Visited) > maxVisited {
		trail.Visited, trail.Dropped = trail.Visited[1:], trail.Dropped+1
	}
	fault.Note(ctx, "could not note where a person went", s.Records.NoteTrail(ctx, s.key, s.viewer, trail))
}
