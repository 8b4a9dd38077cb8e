package browser

import (
	"context"
	"fmt"
	"math"
	"time"

	"selenium-flow/shared/browsing/browser/page"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/tabs"
	"selenium-flow/shared/fault"
)

// Interaction is what came of a pointer action.
type Interaction struct {
	Action     string    `json:"action" scrub:"-"`
	Glided     *bool     `json:"glided,omitempty" doc:"Whether the pointer moved in steps, when glide was asked for."`
	Nudged     bool      `json:"nudged,omitempty" doc:"The pointer was inside the element already, and stepped out first."`
	GlideNote  string    `json:"glide_note,omitempty" scrub:"-" doc:"Why the pointer jumped."`
	ReceivedBy string    `json:"received_by,omitempty" doc:"The element that took the press instead."`
	Warning    fault.Own `json:"warning,omitempty"`
	Scrolled   *Scrolled `json:"scrolled,omitempty" doc:"The pixels in view after a scroll."`
}

var (
	leftClick = []grid.Action{grid.Press(grid.LeftButton), grid.Release(grid.LeftButton)}
	presses   = map[string][]grid.Action{
		"click":        leftClick,
		"double_click": {leftClick[0], leftClick[1], leftClick[0], leftClick[1]},
		"right_click":  {grid.Press(grid.RightButton), grid.Release(grid.RightButton)},
	}
)

// Interact clicks, double-clicks, right-clicks, hovers over or scrolls to an
// element. The pointer stays where it ends, so what a hover opened stays open.
func (b *Browser) Interact(ctx context.Context, action string, t Target, glide bool) (Interaction, error) {
	out := Interaction{Action: action}
	if action == "scroll_to" {
		_, err := b.find(ctx, t, scrollable)
		return out, err
	}
	press, n := presses[action], pressable
	if press == nil {
		n = hoverable
	}
	if b.slow(); press != nil && !glide {
		b.hurry(ctx)
	}
	err := b.on(ctx, t, n, func(found *located) error {
		if isHeld(found.Element) && (found.Shifts || found.Tag == "option") {
			// The driver follows an element that moves, and alone can choose an option.
			b.slow()
			return grid.ErrStale
		}
		onto, err := b.aim(ctx, found)
		if err != nil {
			return err
		}
		steps := append(b.approach(found, onto, glide, &out), press...)
		unsure := false
		send := func() error {
			err := b.mouse(ctx, steps, found.Point)
			if press == nil || !stale(err) {
				return err
			}
			// Chrome's driver can lose the element after the press, when it has answered
			// a beforeunload prompt. So press again only on a page that saw no press.
			s, readErr := b.readOnce(ctx, false)
			if unsure = readErr != nil || !s.Watched; unsure || s.Reached || s.Pressed != "" {
				return readErr
			}
			return err
		}
		choosing := found.Tag == "option" && action == "click"
		switch {
		case choosing:
			send = func() error { return b.driver.Click(ctx, found.Element) }
		case isHeld(found.Element):
			send = func() error {
				b.Tabs.Pointer = &found.Point
				return b.fast.Click(ctx, found.Point.X, found.Point.Y, *press[0].Button, len(press)/2)
			}
		}
		clicks := press != nil && action != "right_click"
		b.expectTab = clicks && found.OpensTab
		s, err := b.act(ctx, clicks && found.Navigates, send)
		switch {
		case err != nil:
			return err
		case unsure:
			out.Warning = "The page was replaced during the press, which may not have landed. Check the page before you call again."
		case found.Under != "":
			out.ReceivedBy, out.Warning = found.Under, "Another element lies over this one, and has the pointer."
		case press == nil || choosing || s == nil || !s.Watched || s.Reached || found.Tag == "iframe":
		case s.Pressed != "":
			out.ReceivedBy, out.Warning = s.Pressed, "Another element took the press. Check the page before you call again."
		default:
			out.Warning = "The page did not see the press; something outside its frame may cover it. Check the page before you call again."
		}
		return nil
	})
	return out, err
}

// approach is the pointer's way onto an element.
func (b *Browser) approach(found *located, onto func(tabs.Point) grid.Action, glide bool, out *Interaction) []grid.Action {
	if glide {
		out.Glided = new(b.Tabs.Pointer != nil)
	}
	switch {
	case found.Outside != nil:
		// Without leaving, the page would get no new mouseenter.
		out.Nudged = true
		back := grid.MoveBy(found.Point.X-found.Outside.X, found.Point.Y-found.Outside.Y)
		return []grid.Action{onto(*found.Outside), back}
	case glide && b.Tabs.Pointer == nil:
		out.GlideNote = "Where the pointer was is not known, so it jumped. It will glide from here on."
	case glide:
		var steps []grid.Action
		for _, p := range path(clamp(*b.Tabs.Pointer, found.Viewport), found.Point) {
			steps = append(steps, onto(p), grid.Pause(stepPause))
		}
		return steps
	case found.Shifts:
		// The first move closes the menu, and the second finds the element again.
		return []grid.Action{onto(found.Point), onto(found.Point)}
	}
	return []grid.Action{onto(found.Point)}
}

func (b *Browser) mouse(ctx context.Context, steps []grid.Action, end tabs.Point) error {
	b.Tabs.Pointer = nil
	err := b.driver.Mouse(ctx, steps)
	if err == nil {
		b.Tabs.Pointer = &end
	}
	return err
}

// A glide takes a step for about every 20 pixels, within these bounds.
const (
	fewestSteps = 5
	mostSteps   = 20
	stepPause   = 10 * time.Millisecond
	// hold lets a page tell a drag from a click, and see where it ends.
	hold = 120 * time.Millisecond
)

// path is the points of a glide, without its start.
func path(from, to tabs.Point) []tabs.Point {
	dx, dy := to.X-from.X, to.Y-from.Y
	count := min(max(int(math.Hypot(float64(dx), float64(dy))/20), fewestSteps), mostSteps)
	points := make([]tabs.Point, count)
	for i := range points {
		points[i] = tabs.Point{X: from.X + dx*(i+1)/count, Y: from.Y + dy*(i+1)/count}
	}
	return points
}

func clamp(p, viewport tabs.Point) tabs.Point {
	return tabs.Point{X: max(0, min(p.X, viewport.X-1)), Y: max(0, min(p.Y, viewport.Y-1))}
}

// Dragged is what came of a drag. The points are in the viewport.
type Dragged struct {
	From    tabs.Point `json:"from"`
	To      tabs.Point `json:"to"`
	Glided  bool       `json:"glided"`
	Clamped string     `json:"clamped,omitempty" scrub:"-" doc:"Says that the end lay beyond the window, and where the drag stopped."`
	Warning fault.Own  `json:"warning,omitempty" doc:"Says that something covers the target."`
}

// Drag drags an element onto another, or if that is nil, by an offset.
func (b *Browser) Drag(ctx context.Context, source Target, onto *Target, by tabs.Point, glide bool) (Dragged, error) {
	var target *grid.Element
	if onto != nil {
		found, err := b.find(ctx, *onto, shown)
		if err != nil {
			return Dragged{}, err
		}
		target = &found.Element
	}
	found, err := b.find(ctx, source, draggable)
	if err != nil {
		return Dragged{}, err
	}
	end := struct {
		To    tabs.Point
		Under string
	}{To: tabs.Point{X: found.Point.X + by.X, Y: found.Point.Y + by.Y}}
	if err := b.run(ctx, page.DragPath, &end, found.Element, target); err != nil {
		return Dragged{}, err
	}

	out := Dragged{From: found.Point, To: clamp(end.To, found.Viewport), Glided: glide}
	if end.Under != "" {
		out.Warning = b.say("The target is covered by %s, which may have taken the drop. Check the page.", end.Under)
	}
	if out.To != end.To {
		out.Clamped = fmt.Sprintf("The end (%d, %d) is beyond the window, so the drag stopped at (%d, %d). Enlarge the window to go further.",
			end.To.X, end.To.Y, out.To.X, out.To.Y)
	}
	points := []tabs.Point{out.To}
	if glide {
		points = path(out.From, out.To)
	}
	moveTo, err := b.aim(ctx, found)
	if err != nil {
		return Dragged{}, err
	}
	steps := []grid.Action{moveTo(found.Point), grid.Press(grid.LeftButton), grid.Pause(hold)}
	at := out.From
	// A native drag takes one move to start and another to enter its target.
	for _, p := range append(points, out.To, out.To) {
		steps = append(steps, grid.MoveBy(p.X-at.X, p.Y-at.Y), grid.Pause(stepPause))
		at = p
	}
	steps = append(steps, grid.Pause(hold), grid.Release(grid.LeftButton))

	_, err = b.act(ctx, false, func() error {
		if err := b.mouse(ctx, steps, out.To); err != nil {
			_ = b.driver.ReleaseAll(ctx)
			return err
		}
		if b.driver.Firefox() {
			if err := b.run(ctx, page.DragEnd, &struct{}{}, out.To); grid.CodeOf(err) != grid.DialogOpen {
				return err
			}
		}
		return nil
	})
	return out, err
}
