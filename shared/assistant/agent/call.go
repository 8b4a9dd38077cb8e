package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/api/guide"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/assistant/team"
	"selenium-flow/shared/assistant/toolcall"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/wait"
)

const (
	// callWithin allows for a browser whose node has to start.
	callWithin = 150 * time.Second
	// maxResult is the most of a result that a model gets, if its context allows.
	maxResult = 24 << 10
)

// resumable reports whether a call that a process died in can be made again without repeating an action.
func resumable(tool string) bool { return tool == team.Delegate || tool == "run_flow" }

// answer sees to it that one of a reply's calls has its final entry.
func (t *turn) answer(ctx context.Context, th *thread, reply *chat.Entry, i int) error {
	e := entryOfCall(reply, i, t.entries[reply.N:])
	switch {
	case e != nil && e.Final():
		return nil
	case e != nil && e.State == chat.Asking:
		return errAsked
	}
	if err := t.mayBegin(ctx); err != nil {
		return err
	}
	if e == nil {
		e = t.add(th, chat.Tool)
		e.Reply, e.Call, e.Tool = reply.N, i, reply.Calls[i].Tool
	}
	began := time.Now()
	arguments, err := t.admit(th, e, reply.Calls[i])
	var question *chat.Question
	if err == nil && e.State != chat.Running {
		question, err = t.question(ctx, e, arguments)
	}
	var answer toolcall.Answer
	switch {
	case err != nil:
	case question != nil:
		e.State, e.Question = chat.Asking, question
		return cmp.Or(t.put(ctx, e), errAsked)
	default:
		// From here on, a process that finds the entry unfinished does not make the call.
		e.State = chat.Running
		if err := t.put(ctx, e); err != nil {
			return err
		}
		answer, err = t.perform(ctx, e, arguments)
	}
	if _, refusal := err.(*fault.Error); err != nil && !refusal || errors.Is(err, chat.ErrChanged) || ctx.Err() != nil && answer.Text == "" { //nolint:errorlint // A wrapped one is not the call's own.
		return cmp.Or(err, context.Cause(ctx))
	}
	if err != nil {
		answer = toolcall.Answer{Text: err.Error(), Failed: true}
	}
	e.State, e.Text, e.DurationMS = chat.Done, clipResult(t.hide(answer.Text), min(maxResult, roomIn(th)/2)), time.Since(began).Milliseconds()
	if answer.Failed {
		e.State = chat.Failed
	}
	if answer.Picture != "" {
		t.picture.entry, t.picture.png = e.N, answer.Picture
	}
	if stored := t.put(ctx, e); stored != nil || !errors.Is(err, run.ErrTurnFailed) {
		return stored
	}
	return err
}

func clipResult(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return fault.Clip(text, limit) + "\n(The rest was left out. Ask for less, as with a selector, find, limit or max_bytes.)"
}

// admit reads a call's arguments into its entry, and refuses what the agent may not do whatever the operator says.
func (t *turn) admit(th *thread, e *chat.Entry, call chat.Call) (registry.Arguments, error) {
	arguments, err := registry.ParseArguments([]byte(call.Arguments))
	if err == nil {
		e.Arguments, err = registry.Encode(arguments)
	}
	switch {
	case !slices.Contains(th.Tools, e.Tool):
		return nil, fault.New(fault.Invalid, "You have no tool %s, so nothing was done. Yours are: %s.", e.Tool, strings.Join(th.Tools, ", "))
	case call.Arguments == truncated:
		return nil, fault.New(fault.Invalid, "Your reply reached its limit of length inside this call, so nothing was done. Send less in one call.")
	case err != nil:
		return nil, fault.Append(err, "Nothing was done.")
	case t.chat.SignsIn && runsScript(e.Tool):
		return nil, chat.ErrScript
	case e.State == "" && t.repeats(th, e):
		return nil, fault.New(fault.Invalid, "That is exactly the call that you have just made, so it was not made again. If it is needed twice, look at the page first.")
	}
	for _, name := range slices.Concat(withheld[""], withheld[e.Tool]) {
		if arguments.Has(name) {
			return nil, fault.New(fault.Invalid, "You cannot pass %s, so nothing was done. Leave it out.", name)
		}
	}
	if t.repair != nil {
		err = t.repair.admit(e.Tool, arguments)
	}
	return arguments, err
}

// perform returns a *fault.Error for the model to read, unless that ends the turn. Any other error leaves the entry as it is.
func (t *turn) perform(ctx context.Context, e *chat.Entry, arguments registry.Arguments) (toolcall.Answer, error) {
	switch e.Tool {
	case team.Delegate:
		return t.delegate(ctx, e, arguments)
	case readResource:
		return t.read(ctx, strings.TrimSpace(arguments.Text("uri")))
	case "save_flow":
		return t.saveDraft(ctx, arguments)
	case "run_flow":
		return t.runFlow(ctx, e, arguments)
	case giveUp:
		return toolcall.Answer{}, failure("The assistant gave up: %s", fault.Clip(arguments.Text("reason"), 1000))
	}
	if runsScript(e.Tool) && !t.chat.RanScript {
		if err := t.update(ctx, func(c *chat.Chat) { c.RanScript = true }); err != nil {
			return toolcall.Answer{}, err
		}
	}
	return t.send(ctx, toolcall.Call{Tool: e.Tool, Arguments: arguments}, true), nil
}

func (t *turn) delegate(ctx context.Context, e *chat.Entry, arguments registry.Arguments) (toolcall.Answer, error) {
	var in delegateArgs
	if err := registry.Fill(arguments, &in); err != nil {
		return toolcall.Answer{}, fault.New(fault.Invalid, "%s", err)
	}
	agent, _ := t.team.Agent(in.Agent)
	th, err := t.threadFor(ctx, agent, e.N)
	var text string
	if err == nil {
		text, err = t.converse(ctx, th)
	}
	if err != nil {
		// Whatever stops the other agent is no result of this call.
		return toolcall.Answer{}, errors.Join(err)
	}
	return toolcall.Answer{Text: text}, nil
}

func (t *turn) read(ctx context.Context, uri string) (toolcall.Answer, error) {
	if name, isDraft := strings.CutPrefix(uri, "draft://"); isDraft {
		f, _, err := t.Chats.Flow(ctx, t.chat, name)
		return toolcall.Answer{Text: t.shield.Text(string(f.YAML))}, refusal(err)
	}
	resource, _, err := t.Table.Resolve(uri)
	call := toolcall.Call{URI: uri, By: time.Now().Add(callWithin)}
	switch {
	case err != nil:
		return toolcall.Answer{}, refusal(err)
	case guide.BuiltIn(uri):
		return toolcall.Serve(ctx, t.Table, call), nil
	case strings.Contains(resource.URI, "/site-data"), strings.Contains(resource.URI, "/network/"):
		return toolcall.Answer{}, fault.New(fault.Forbidden, "That may hold a sign-in, so a chat cannot read it.")
	}
	answer := t.send(ctx, call, true)
	if !answer.Failed && slices.ContainsFunc([]string{"flow://flows", "schedule://", "skill://"}, func(start string) bool { return strings.HasPrefix(uri, start) }) {
		// Other callers get these as they were written.
		answer.Text = t.shield.Text(answer.Text)
	}
	return answer, nil
}

// refusal makes any error of the product's one for the model to read.
func refusal(err error) error {
	if err == nil {
		return nil
	}
	return fault.From(err)
}

// send has the worker make a call, once. It waits for the answer even after Stop, which the worker hears of by itself if the call is stoppable.
func (t *turn) send(ctx context.Context, call toolcall.Call, stoppable bool) (answer toolcall.Answer) {
	rights := t.chat.Allowed
	if call.URI != "" {
		// To read is not to use.
		rights = t.chat.Rights
	}
	call.Caller, call.By = t.chat.Caller(rights), time.Now().Add(callWithin)
	if deadline, limited := ctx.Deadline(); limited && deadline.Before(call.By) {
		call.By = deadline
	}
	if stoppable {
		call.Turn = t.owned.Summary().Run
	}
	calling, cancel := context.WithDeadline(context.WithoutCancel(ctx), call.By.Add(storeWithin))
	defer cancel()
	answered, err := t.Worker(calling, toolcall.Event{Call: &call}, &answer)
	if fault.Note(ctx, "could not have the worker make a call", err); !answered || err != nil {
		return toolcall.Answer{Text: chat.MayHaveActed, Failed: true}
	}
	if answer.Stopped {
		// This process hears of it within a second too.
		_ = wait.Sleep(ctx, storeWithin)
	}
	return answer
}
