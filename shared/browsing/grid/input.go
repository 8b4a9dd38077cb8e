package grid

import (
	"context"
	"time"
)

// Action is one step of the mouse or the keyboard. The browser sees trusted events.
type Action struct {
	Type     string `json:"type"`
	Origin   any    `json:"origin,omitempty"`
	X        *int   `json:"x,omitempty"`
	Y        *int   `json:"y,omitempty"`
	Duration *int64 `json:"duration,omitempty"`
	DeltaX   *int   `json:"deltaX,omitempty"`
	DeltaY   *int   `json:"deltaY,omitempty"`
	Button   *int   `json:"button,omitempty"`
	Value    string `json:"value,omitempty"`
}

// The mouse's buttons.
const (
	LeftButton  = 0
	RightButton = 2
)

// MoveOnto moves the pointer to an offset from the centre of the element's first
// box, as far as that is in view. Unlike a point in the viewport, this means the
// same inside a frame on both browsers, and fails if the element has gone.
func MoveOnto(e Element, dx, dy int) Action {
	return Action{Type: "pointerMove", Origin: e, X: &dx, Y: &dy, Duration: new(int64)}
}

// MoveTo moves the pointer to a point of the viewport, which on Chrome is the top page's.
func MoveTo(x, y int) Action { return Action{Type: "pointerMove", X: &x, Y: &y, Duration: new(int64)} }

// MoveBy moves the pointer from where it is.
func MoveBy(dx, dy int) Action {
	return Action{Type: "pointerMove", Origin: "pointer", X: &dx, Y: &dy, Duration: new(int64)}
}

// Press holds a button down.
func Press(button int) Action { return Action{Type: "pointerDown", Button: &button} }

// Release lets a button go.
func Release(button int) Action { return Action{Type: "pointerUp", Button: &button} }

// Pause waits between two steps.
func Pause(d time.Duration) Action { return Action{Type: "pause", Duration: new(d.Milliseconds())} }

// KeyDown holds a key: a character, or one of WebDriver's codes from U+E000.
func KeyDown(key rune) Action { return Action{Type: "keyDown", Value: string(key)} }

// KeyUp lets a key go.
func KeyUp(key rune) Action { return Action{Type: "keyUp", Value: string(key)} }

// Mouse performs the steps in one command.
func (d *Driver) Mouse(ctx context.Context, steps []Action) error {
	return d.perform(ctx, "pointer", steps)
}

// Keyboard sends the steps to whatever has the focus, in one command.
func (d *Driver) Keyboard(ctx context.Context, steps []Action) error {
	return d.perform(ctx, "key", steps)
}

// source is one device's steps.
type source struct {
	Type    string   `json:"type"`
	ID      string   `json:"id"`
	Actions []Action `json:"actions"`
}

func (d *Driver) perform(ctx context.Context, device string, steps []Action) error {
	return d.post(ctx, "/actions", map[string][]source{"actions": {{Type: device, ID: device, Actions: steps}}}, nil)
}

// ReleaseAll lets go of every key and button that a broken-off command left held.
func (d *Driver) ReleaseAll(ctx context.Context) error {
	return d.command(ctx, "DELETE", "/actions", nil, nil)
}
