package tools

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/browsing/session"
)

type withScript struct {
	Script string `json:"script" required:"true" language:"javascript" doc:"A JavaScript function body; use return."`
}

func (s withScript) requireScript() error {
	return unless(strings.TrimSpace(s.Script) != "", "script is empty; give a function body such as: return document.title")
}

type scriptArgs struct {
	withScript
	onPage
}

func (a scriptArgs) Validate() error { return all(a.requireScript(), a.onPage.Validate()) }

type scriptResult struct {
	Result json.RawMessage `json:"result" doc:"What the script returned."`
	outcome
}

func executeScript(s *session.Service) registry.Row {
	return sessionAction(s, registry.Spec{
		Name:        "execute_script",
		Title:       "Run JavaScript",
		Description: "Run a script once in the page and return its result as JSON. It may use await, and a promise that it returns is awaited.",
		Route:       post("script"),
		Step:        true,
		Hints:       registry.Hints{Destructive: true},
	}, func(ctx context.Context, r *session.Running, in scriptArgs, out *scriptResult) (err error) {
		if err = admitScript(r); err == nil {
			out.Result, err = r.Browser().Execute(ctx, in.Script)
		}
		return err
	})
}

type assertArgs struct {
	withScript
	Message   string  `json:"message" max:"2000" doc:"The error's text if it stays false."`
	StableFor float64 `json:"stable_for" default:"0" min:"0" max:"3600" doc:"Seconds that it must stay true without a break."`
	withTimeout
	onPage
}

func (a assertArgs) Validate() error {
	return all(a.requireScript(), a.onPage.Validate(),
		unless(a.StableFor == 0 || a.StableFor < float64(a.WaitTimeout), "stable_for must be less than wait_timeout"))
}

type assertResult struct {
	Asserted  bool    `json:"asserted"`
	Script    string  `json:"script" scrub:"-"`
	StableFor float64 `json:"stable_for,omitempty"`
	outcome
}

func assert(s *session.Service) registry.Row {
	return sessionAction(s, registry.Spec{
		Name:        "assert",
		Title:       "Wait until something is true",
		Description: "Run a script that returns true or false until it is true, and fail if it is not within wait_timeout (0 asks once). Use it to wait, or to check that a step worked.",
		Route:       post("assert"),
		Step:        true,
		Hints:       registry.Hints{Destructive: true},
	}, func(ctx context.Context, r *session.Running, in assertArgs, out *assertResult) error {
		if err := admitScript(r); err != nil {
			return err
		}
		err := r.Browser().Assert(ctx, browser.Assertion{
			Script: in.Script, Message: strings.TrimSpace(in.Message), Wait: in.limit(),
			StableFor: time.Duration(in.StableFor * float64(time.Second)),
		})
		out.Asserted, out.Script, out.StableFor = err == nil, in.Script, in.StableFor
		return err
	})
}
