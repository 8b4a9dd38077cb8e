package grid

import "context"

// These send a person's input over BiDi, to any tab and whichever frame the driver is in.

// Scroll turns the wheel over a point of the top page's viewport.
func Scroll(x, y, dx, dy int) Action {
	return Action{Type: "scroll", X: &x, Y: &y, DeltaX: &dx, DeltaY: &dy}
}

// Perform sends the steps of one device: pointer, wheel or key. What they hold down stays
// down for the next socket.
func (s *Socket) Perform(ctx context.Context, tab, device string, steps []Action) error {
	return s.Call(ctx, "input.performActions", struct {
		target
		Actions []source `json:"actions"`
	}{target{tab}, []source{{Type: device, ID: "person's " + device, Actions: steps}}}, nil)
}

// LetGo releases what Perform has left held.
func (s *Socket) LetGo(ctx context.Context, tab string) error {
	return s.Call(ctx, "input.releaseActions", target{tab}, nil)
}

// Activate brings a tab to the front.
func (s *Socket) Activate(ctx context.Context, tab string) error {
	return s.Call(ctx, "browsingContext.activate", target{tab}, nil)
}
