// Package tools holds the rows of the registry: one constructor for each
// tool, with its arguments, result, route and hints.
package tools

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/web/pageurl"
)

func post(route string) registry.Route {
	return registry.Route{Method: http.MethodPost, Path: "/browser/" + route}
}

// action defines a tool that drives the browser. Its result embeds outcome,
// which is filled in here; act fills in the rest. If its
// arguments embed onPage, the browser goes there first.
func action[In, Out any, P outcomeHolder[Out]](s *session.Service, spec registry.Spec, act func(context.Context, *browser.Browser, In, *Out) error) registry.Row {
	return sessionAction[In, Out, P](s, spec, func(ctx context.Context, r *session.Running, in In, out *Out) error {
		return act(ctx, r.Browser(), in, out)
	})
}

// sessionAction is action for a tool that needs the session as well as its browser.
func sessionAction[In, Out any, P outcomeHolder[Out]](s *session.Service, spec registry.Spec, act func(context.Context, *session.Running, In, *Out) error) registry.Row {
	return registry.Define(spec, func(ctx context.Context, call registry.Call, in In) (Out, error) {
		var out Out
		var url string
		if at, ok := any(in).(interface{ page() string }); ok {
			url = at.page()
		}
		outcome, err := s.Do(ctx, call, url, func(ctx context.Context, r *session.Running) error { return act(ctx, r, in, &out) })
		P(&out).setOutcome(outcome)
		return out, err
	})
}

// inWorkspace is for a handler that takes no turn. It refuses a caller that names no
// workspace, and ends the work in time to answer.
func inWorkspace[In, Out any](handle func(context.Context, registry.Call, In) (Out, error)) func(context.Context, registry.Call, In) (Out, error) {
	return func(ctx context.Context, call registry.Call, in In) (out Out, err error) {
		if err := call.Caller.Named(); err != nil {
			return out, err
		}
		ctx, cancel := storeTime(ctx, call)
		defer cancel()
		if out, err = handle(ctx, call, in); err != nil && ctx.Err() != nil {
			err = fault.New(fault.Unavailable, "The call's time was up before it had finished. Calling again is safe; for longer, send Sf-Answer-Within or ?answer_within= (up to 840 s).").Because(err)
		}
		return out, err
	}
}

// storeTime ends a call's requests to the stores in time to say so.
func storeTime(ctx context.Context, call registry.Call) (context.Context, context.CancelFunc) {
	return context.WithDeadline(ctx, call.AnswerBy.Add(-100*time.Millisecond))
}

type outcomeHolder[Out any] interface {
	*Out
	setOutcome(session.Outcome)
}

// outcome is embedded in the result of every action.
type outcome struct{ session.Outcome }

func (o *outcome) setOutcome(to session.Outcome) { o.Outcome = to }

// onPage is the optional url of an action.
type onPage struct {
	URL string `json:"url" language:"url" doc:"Go here first, if elsewhere."`
}

func (p onPage) page() string { return strings.TrimSpace(p.URL) }

func (p onPage) Validate() error {
	if p.page() == "" {
		return nil
	}
	return pageurl.Check(p.URL)
}

type withTimeout struct {
	WaitTimeout int `json:"wait_timeout" default:"30" min:"0" max:"3600" doc:"Seconds."`
}

func (w withTimeout) limit() time.Duration { return time.Duration(w.WaitTimeout) * time.Second }

// onElement is a selector, and how long to wait for it.
type onElement struct {
	Selector *browser.Selector `json:"selector" doc:"One of: role and name, label, text, css, xpath."`
	withTimeout
}

// target is nil when no selector was passed.
func (e onElement) target() *browser.Target {
	if e.Selector == nil {
		return nil
	}
	return &browser.Target{Selector: *e.Selector, Wait: e.limit()}
}

// requireSelector is for the tools that cannot do without a selector.
func (e onElement) requireSelector() error {
	if e.Selector == nil {
		return errors.New(`selector is required, such as {"role": "button", "name": "Save"} or {"css": "#save"}; outline gives selectors`)
	}
	return nil
}

// all lists every problem, each as a sentence.
func all(problems ...error) error {
	var sentences []string
	for _, problem := range problems {
		if problem != nil {
			sentences = append(sentences, strings.TrimSuffix(problem.Error(), ".")+".")
		}
	}
	if sentences == nil {
		return nil
	}
	return errors.New(strings.Join(sentences, " "))
}

// unless is a problem if ok is false.
func unless(ok bool, problem string) error {
	if ok {
		return nil
	}
	return errors.New(problem)
}
