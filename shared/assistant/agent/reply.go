package agent

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/assistant/model"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait"
)

const (
	// maxTries is for one request.
	maxTries = 5
	// longestBackoff is the longest that a provider may ask us to wait.
	longestBackoff = 5 * time.Minute
	// showEvery is how often a reply is stored as it grows.
	showEvery = 200 * time.Millisecond
	// maxCompactions is how often a provider's word that the thread is too long is met by making it shorter.
	maxCompactions = 2
)

// reply adds the agent's next reply to its thread.
func (t *turn) reply(ctx context.Context, th *thread) error {
	for compactions := 0; ; compactions++ {
		if err := t.compact(ctx, th, compactions); err != nil {
			return err
		}
		request, sum := t.request(th)
		if err := t.maySpend(ctx, tokensIn(sizeOf(request))); err != nil {
			return err
		}
		e := t.add(th, chat.Assistant)
		reply, err := t.ask(ctx, th, e, request)
		if failed, ok := errors.AsType[*model.Failure](err); ok && failed.Kind == model.TooLong && compactions < maxCompactions {
			if e.CutOff(); t.put(ctx, e) == nil {
				continue
			}
		}
		if err != nil {
			return t.explain(err)
		}
		t.picture.entry, t.picture.png = 0, ""
		t.keep(e, reply, sum)
		if err := t.put(ctx, e); err != nil {
			return err
		}
		if th.used, th.usedBytes = reply.Tokens, sizeOf(request); th.parent == 0 {
			fault.Note(ctx, "could not note a chat's size", t.update(ctx, func(c *chat.Chat) { c.Used = reply.Tokens }))
		}
		return nil
	}
}

func (t *turn) explain(err error) error {
	if failed, ok := errors.AsType[*model.Failure](err); ok {
		return failure("%s", t.hide(failed.Text))
	}
	return err
}

func (t *turn) maySpend(ctx context.Context, tokens int) error {
	switch spent, budgets := t.owned.Summary(), t.team.Budgets; {
	case spent.StepsRun >= budgets.Steps:
		return t.overBudget(budgets.Steps, "steps")
	case spent.Assistant.Tokens+int64(tokens) > int64(budgets.Tokens):
		return t.overBudget(budgets.Tokens, "tokens")
	}
	return t.mayBegin(ctx)
}

// ask streams a reply into an entry, and tries again where that may help. No call is made of a reply that is not whole, so that repeats nothing.
func (t *turn) ask(ctx context.Context, th *thread, e *chat.Entry, request model.Request) (model.Reply, error) {
	e.State = chat.Writing
	for try := 1; ; try++ {
		if err := t.put(ctx, e); err != nil {
			return model.Reply{}, err
		}
		reply, err := t.stream(ctx, th, e, request)
		if reply.Tokens == 0 && (err == nil || reply.Text != "") {
			reply.Tokens = tokensIn(sizeOf(request) + len(reply.Text))
		}
		failed, _ := errors.AsType[*model.Failure](err)
		again := failed != nil && try < maxTries && failed.RetryAfter <= longestBackoff && (failed.Kind == model.Passing || failed.Kind == model.Unfit && simplify(request))
		t.owned.Spend(ctx, err == nil, again, reply.Tokens)
		if failed != nil && !again && failed.Kind == model.Passing {
			failed.Text += " Nothing was repeated. Try again later."
		}
		if !again {
			return reply, err
		}
		pause := max(failed.RetryAfter, time.Second<<(try-1)/2)
		e.Text, e.Status = "", fmt.Sprintf("%s Trying again in %.0f s.", t.hide(failed.Text), max(1, pause.Seconds()))
		if err := t.put(ctx, e); err != nil {
			return reply, err
		}
		if err := wait.Sleep(ctx, pause); err != nil {
			return reply, err
		}
		if err := t.maySpend(ctx, tokensIn(sizeOf(request))); err != nil {
			return reply, err
		}
		e.Status = ""
	}
}

func (t *turn) stream(ctx context.Context, th *thread, e *chat.Entry, request model.Request) (model.Reply, error) {
	var written atomic.Pointer[string]
	stop := wait.Go(ctx, func(showing context.Context) {
		for wait.Sleep(showing, showEvery) == nil {
			if text := written.Swap(nil); text != nil {
				e.Text = t.hide(*text)
				fault.Note(ctx, "could not store a part of a reply", t.put(ctx, e))
			}
		}
	})
	defer stop()
	return th.client.Ask(ctx, request, func(text string) { written.Store(&text) })
}

// simplify takes out the pictures, for a model that reads only text, and the reasoning. It reports whether there were any.
func simplify(request model.Request) (dropped bool) {
	for j, m := range request.Messages {
		request.Messages[j].Thoughts, dropped = nil, dropped || m.Thoughts != nil
		for i, result := range m.Results {
			if result.Picture != "" {
				m.Results[i].Picture, m.Results[i].Text, dropped = "", "You cannot be shown pictures. Use read_page or outline.", true
			}
		}
	}
	return dropped
}

// Every provider takes back an id and a name like this.
var plainName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,40}$`)

// keep makes an entry the whole reply.
func (t *turn) keep(e *chat.Entry, reply model.Reply, after string) {
	e.State, e.Text, e.After = chat.Done, t.hide(strings.TrimSpace(reply.Text)), after
	e.Thoughts = slices.DeleteFunc(reply.Thoughts, func(thought chat.Thought) bool {
		return thought.Signature == "" || t.hide(thought.Text) != thought.Text
	})
	for i, call := range reply.Calls {
		taken := func(other *chat.Entry) bool {
			return slices.ContainsFunc(other.Calls, func(c chat.Call) bool { return c.ID == call.ID })
		}
		if !plainName.MatchString(call.ID) || slices.ContainsFunc(t.entries, taken) {
			call.ID = fmt.Sprintf("c%06d%02d", e.N, i)
		}
		if !plainName.MatchString(call.Tool) {
			call.Tool = "unknown"
		}
		if call.Arguments = t.hide(call.Arguments); reply.Truncated && i == len(reply.Calls)-1 {
			call.Arguments = truncated
		}
		e.Calls = append(e.Calls, call)
	}
	if reply.Truncated && e.Calls == nil {
		e.Status = "This reached the model's limit of length, and is incomplete."
	}
}

// truncated stands for the arguments of a call that the reply's end cut into.
const truncated = "(cut off)"

// rewrite has a message written again, from what came before it. The model gets no tools, and any call that it makes is dropped.
func (t *turn) rewrite(ctx context.Context, th *thread, e *chat.Entry) error {
	if e.Final() {
		return nil
	}
	summary, entries := t.history(th, e.N)
	request := model.Request{System: t.system(th), Messages: []model.Message{{Text: asText(summary, entries, roomIn(th)) +
		"\n\nThat is the conversation so far. Your next message was:\n\n" + fault.Clip(e.Earlier, roomIn(th)/4) +
		"\n\nThe operator wants that message written again, better. You have no tools now. Answer with the new message alone."}}}
	if err := t.maySpend(ctx, tokensIn(sizeOf(request))); err != nil {
		return err
	}
	reply, err := t.ask(ctx, th, e, request)
	if err != nil {
		return t.explain(err)
	}
	if e.State, e.Text = chat.Done, t.hide(strings.TrimSpace(reply.Text)); e.Text == "" {
		e.State = chat.Writing
		return failure("The model gave no new text, so the message stays as it was.")
	}
	e.Earlier = ""
	return t.put(ctx, e)
}
