package store

import (
	"context"
	"slices"
	"strconv"
	"time"
)

// Control is a person's hold on a browser. It stays on the record after its end, until
// the agent has been told of it. Times are in epoch milliseconds.
type Control struct {
	// Viewer is the id of the page that has it.
	Viewer string `json:"viewer"`
	Who    string `json:"who"`
	// Browser is when the browser that it is for started.
	Browser int64 `json:"browser"`
	Since   int64 `json:"since"`
	// Until is when it lapses unless it is renewed, or when it ended.
	Until int64 `json:"until"`
	Trail Trail `json:"trail"`
	// Recording is set while what they do goes into the journal.
	Recording bool `json:"recording,omitempty"`
	// RecordingFrom is the journal's version when that was last set.
	RecordingFrom int64 `json:"recording_from,omitempty"`
	// Told is set once a call's result has said that it ended.
	Told bool `json:"told,omitempty"`
}

// Trail is the last pages that a person went to, without their queries.
type Trail struct {
	Visited []string `json:"visited"`
	Dropped int      `json:"dropped"`
}

// Controlled reports whether a person has asked for the browser and not handed it back.
func (r Session) Controlled() bool {
	return r.Control != nil && r.Control.Until > time.Now().UnixMilli() && r.State.Live() && r.State.Browser.Started == r.Control.Browser
}

// ControlState is waiting while calls that came before the person still run, and then active.
func (r Session) ControlState() string {
	now := time.Now().UnixMilli()
	if slices.ContainsFunc(r.Ahead, func(call string) bool { return r.Leases[call] > now }) {
		return "waiting"
	}
	return "active"
}

// TakeControl gives a viewer the browser unless another has it, and returns the record as it then is.
func (s *Store) TakeControl(ctx context.Context, k SessionKey, c Control) (Session, error) {
	now := time.Now().UnixMilli()
	free := absent("control").Or(atMost("control.until", now), attr("control.browser").NotEqual(value(c.Browser)))
	return s.updateOrRead(ctx, k, change{
		set:  attrs{"control": c, "had_person": true, "control_ahead": attr("turns"), "state.last_used": now},
		when: is("state.browser.started", c.Browser).And(absent("state.browser.reaped"), free),
	})
}

// inControl holds while the control is the viewer's and has not ended.
func inControl(viewer string) condition {
	return is("control.viewer", viewer).And(above("control.until", time.Now().UnixMilli()))
}

// ControlUntil moves the end of the viewer's control, which counts as a use of the session.
// It returns the record as it then is.
func (s *Store) ControlUntil(ctx context.Context, k SessionKey, viewer string, until time.Time) (Session, error) {
	return s.updateOrRead(ctx, k, change{
		set:  attrs{"control.until": until.UnixMilli(), "state.last_used": time.Now().UnixMilli()},
		when: inControl(viewer),
	})
}

// NoteTrail stores where the viewer in control has been.
func (s *Store) NoteTrail(ctx context.Context, k SessionKey, viewer string, trail Trail) error {
	return s.write(ctx, k.item(), change{set: attrs{"control.trail": trail}, when: inControl(viewer)})
}

// NoteTold marks a control that has ended, unless another has begun.
func (s *Store) NoteTold(ctx context.Context, k SessionKey, ended Control) error {
	return s.write(ctx, k.item(), change{set: attrs{"control.told": true}, when: is("control.since", ended.Since)})
}

// ForgetControl removes a control that has ended, unless another has begun.
func (s *Store) ForgetControl(ctx context.Context, k SessionKey, ended Control) error {
	return s.write(ctx, k.item(), change{remove: []string{"control", "control_ahead"}, when: is("control.since", ended.Since)})
}

// TakeViewerSlot gives a viewer one of a session's numbered viewer slots, if that is free or its own.
func (s *Store) TakeViewerSlot(ctx context.Context, k SessionKey, slot int, viewer string, until time.Time) (bool, error) {
	return s.update(ctx, inWorkspace(k.Workspace, "seat#"+k.Session+"#"+strconv.Itoa(slot)), change{
		set:  attrs{"v": format, "viewer": viewer, "expires": expiry(until)},
		when: absent("viewer").Or(is("viewer", viewer), hasExpired()),
	})
}
