package tools

import (
	"context"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/browsing/tabs"
)

type interactArgs struct {
	Action string `json:"action" required:"true" enum:"click,double_click,right_click,hover,scroll_to,scroll"`
	onElement
	onPage
	Glide bool `json:"glide" default:"false" doc:"Move in small steps."`
	ByY   int  `json:"by_y" min:"-100000000" max:"100000000" doc:"Pixels to scroll the list or page around it."`
}

func (a interactArgs) Validate() error {
	return all(a.requireSelector(), a.onPage.Validate(), unless(a.ByY == 0 || a.Action == "scroll", "by_y goes with the action scroll"))
}

type interactResult struct {
	browser.Interaction
	outcome
}

func interact(s *session.Service) registry.Row {
	return action(s, registry.Spec{
		Name:  "interact",
		Title: "Click, hover or scroll",
		Description: "Use the mouse on an element, once it is shown and enabled, and wait for the page that this loads. " +
			"A covered element is refused. A hover menu stays open.",
		Route: post("interact/{action}"),
		Step:  true,
		Needs: []string{"selector"},
		Hints: registry.Hints{Destructive: true},
		Core:  true,
	}, func(ctx context.Context, b *browser.Browser, in interactArgs, out *interactResult) (err error) {
		if in.Action == "scroll" {
			out.Interaction, err = b.Scroll(ctx, *in.target(), in.ByY)
		} else {
			out.Interaction, err = b.Interact(ctx, in.Action, *in.target(), in.Glide)
		}
		return err
	})
}

type dragArgs struct {
	onElement
	To  *browser.Selector `json:"to" doc:"The element to drop on."`
	ByX int               `json:"by_x" min:"-100000" max:"100000" doc:"Pixels to the right."`
	ByY int               `json:"by_y" min:"-100000" max:"100000" doc:"Pixels down."`
	onPage
	Glide bool `json:"glide" default:"true" doc:"Move in small steps."`
}

func (a dragArgs) Validate() error {
	return all(a.requireSelector(), a.onPage.Validate(),
		unless((a.To != nil) != (a.ByX != 0 || a.ByY != 0), "give either to, or an offset in by_x and by_y that is not zero, but not both"))
}

type dragResult struct {
	browser.Dragged
	outcome
}

func drag(s *session.Service) registry.Row {
	return action(s, registry.Spec{
		Name:        "drag",
		Title:       "Drag an element",
		Description: "Drag the element at selector onto another (to) or by an offset (by_x, by_y).",
		Route:       post("drag"),
		Step:        true,
		Needs:       []string{"selector"},
		Hints:       registry.Hints{Destructive: true},
	}, func(ctx context.Context, b *browser.Browser, in dragArgs, out *dragResult) (err error) {
		onto := onElement{Selector: in.To, withTimeout: in.withTimeout}.target()
		out.Dragged, err = b.Drag(ctx, *in.target(), onto, tabs.Point{X: in.ByX, Y: in.ByY}, in.Glide)
		return err
	})
}
