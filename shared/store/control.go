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
	return s.applyOrRead(ctx, k, change{
		update: "SET control = :control, control_ahead = turns, #state.last_used = :now",
		condition: "#state.browser.started = :browser AND attribute_not_exists(#state.browser.reaped) " +
			"AND (attribute_not_exists(control) OR control.#until <= :now OR control.browser <> :browser)",
		aliases: aliases{"#state": "state", "#until": "until"},
		values:  values{":control": encode(c), ":browser": number(c.Browser), ":now": number(time.Now().UnixMilli())},
	})
}

// ofViewer is a change to a control that is the viewer's and has not ended.
func ofViewer(viewer, update string) change {
	return change{
		update: update, condition: "control.viewer = :viewer AND control.#until > :now",
		aliases: aliases{"#until": "until"}, values: values{":viewer": text(viewer), ":now": number(time.Now().UnixMilli())},
	}
}

// ControlUntil moves the end of the viewer's control, which counts as a use of the session.
// It returns the record as it then is.
func (s *Store) ControlUntil(ctx context.Context, k SessionKey, viewer string, until time.Time) (Session, error) {
	c := ofViewer(viewer, "SET control.#until = :until, #state.last_used = :now")
	c.aliases["#state"], c.values[":until"] = "state", number(until.UnixMilli())
	return s.applyOrRead(ctx, k, c)
}

// NoteTrail stores where the viewer in control has been.
func (s *Store) NoteTrail(ctx context.Context, k SessionKey, viewer string, trail Trail) error {
	c := ofViewer(viewer, "SET control.trail = :trail")
	c.values[":trail"] = encode(trail)
	_, err := s.apply(ctx, k.item(), c, nil)
	return err
}

// NoteTold marks a control that has ended, unless another has begun.
func (s *Store) NoteTold(ctx context.Context, k SessionKey, ended Control) error {
	_, err := s.apply(ctx, k.item(), change{
		update: "SET control.told = :told", condition: "control.since = :since", values: values{":told": encode(true), ":since": number(ended.Since)},
	}, nil)
	return err
}

// ForgetControl removes a control that has ended, unless another has begun.
func (s *Store) ForgetControl(ctx context.Context, k SessionKey, ended Control) error {
	_, err := s.apply(ctx, k.item(), change{
		update: "REMOVE control, control_ahead", condition: "control.since = :since", values: values{":since": number(ended.Since)},
	}, nil)
	return err
}

// TakeViewerSlot gives a viewer one of a session's numbered viewer slots, if that is free or its own.
func (s *Store) TakeViewerSlot(ctx context.Context, k SessionKey, slot int, viewer string, until time.Time) (bool, error) {
	return s.apply(ctx, inWorkspace(k.Workspace, "seat#"+k.Session+"#"+strconv.Itoa(slot)), change{
		update: "SET v = :format, viewer = :viewer, expires = :until", condition: "attribute_not_exists(viewer) OR viewer = :viewer OR expires <= :now",
		values: values{":format": number(format), ":viewer": text(viewer), ":until": expiry(until), ":now": number(time.Now().Unix())},
	}, nil)
}
