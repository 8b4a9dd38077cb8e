package agent

import (
	"context"
	"encoding/json"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
)

// question is what the operator must be asked before a call, or nil. Work in the background fails instead.
func (t *turn) question(ctx context.Context, e *chat.Entry, arguments registry.Arguments) (*chat.Question, error) {
	q, err := t.questionFor(ctx, e, arguments)
	switch {
	case t.chat.Kind == run.ByTask && fault.Is(err, fault.Forbidden):
		return nil, failure("The task needed something that it was not given. %s", err)
	case t.background() && q != nil && err == nil:
		return nil, failure("The task would have had to ask before it could %s %s, and there is nobody to ask. Do that in a chat.", strings.ReplaceAll(q.Kind, "_", " the "), q.Name)
	}
	return q, refusal(err)
}

type scheduleArgs struct {
	Name string `json:"name" required:"true"`
	schedule.Definition
}

func (t *turn) questionFor(ctx context.Context, e *chat.Entry, arguments registry.Arguments) (_ *chat.Question, err error) {
	var wanted chat.Rights
	switch name := registry.Unquote(arguments["name"]); e.Tool {
	case chat.SaveSchedule:
		var in scheduleArgs
		if err := registry.Fill(arguments, &in); err != nil {
			return nil, fault.New(fault.Invalid, "%s", err)
		}
		in.Repair, in.KeepFiles, in.KeepRows = in.Repair || !arguments.Has("repair"), in.KeepFiles || !arguments.Has("keep_files"), in.KeepRows || !arguments.Has("keep_rows")
		return t.Chats.AskToSchedule(ctx, t.chat, in.Name, in.Definition, arguments.Has("enabled"))
	case chat.DeleteSchedule, chat.DeleteFlow:
		return t.Chats.AskToDelete(ctx, t.chat, e.Tool, name)
	case "save_note":
		// Without a revision, the tool itself refuses to replace another's note.
		old, err := t.Notes.Get(ctx, t.chat.Workspace, name)
		if err != nil && fault.From(err).Kind.Status() >= 500 {
			return nil, err
		}
		if own := old.Author == t.chat.Session && old.AuthorKind != "operator"; err == nil && !own && arguments.Has("revision") && e.State != chat.Ready {
			return &chat.Question{Kind: chat.ReplaceNote, Name: name, Before: t.shield.Text(old.Text), Rights: wanted.Without(wanted)}, nil
		}
	case "run_flow":
		if wanted, _, err = t.Chats.Needs(ctx, t.chat, name, strings.TrimSpace(registry.Unquote(arguments["profile"]))); err != nil {
			return nil, err
		}
	case "open_session", "navigate", "write", "fill_form":
		wanted = named(arguments)
	}
	if err := t.chat.Admit(wanted); err != nil {
		return nil, err
	}
	if first := wanted.Without(t.chat.Allowed); first.Any() {
		return &chat.Question{Kind: chat.UseRights, Rights: first}, nil
	}
	return nil, nil
}

// named finds the secrets and the profile in a call, to ask about. One that it missed would be refused, since the call has only what was allowed.
func named(arguments registry.Arguments) (r chat.Rights) {
	add := func(to *[]string, name json.RawMessage) {
		if text := strings.TrimSpace(registry.Unquote(name)); text != "" {
			*to = append(*to, text)
		}
	}
	add(&r.Profiles, arguments["profile"])
	add(&r.Secrets, arguments["auth"])
	// A model may send an object or a list as a string of JSON.
	var fields []registry.Arguments
	_ = json.Unmarshal([]byte(registry.Unquote(arguments["fields"])), &fields)
	for _, field := range append(fields, arguments) {
		var secret registry.Arguments
		_ = json.Unmarshal([]byte(registry.Unquote(field["secret"])), &secret)
		add(&r.Secrets, secret["name"])
	}
	return r
}
