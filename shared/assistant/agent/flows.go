package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/assistant/toolcall"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/wait"
)

func (t *turn) saveDraft(ctx context.Context, arguments registry.Arguments) (toolcall.Answer, error) {
	if arguments.Has("edits") {
		var err error
		if arguments, err = t.applyEdits(ctx, arguments); err != nil {
			return toolcall.Answer{}, refusal(err)
		}
	}
	answer := t.send(ctx, toolcall.Call{Tool: tools.DraftFlow, Arguments: arguments}, true)
	var drafted tools.Drafted
	if answer.Failed || json.Unmarshal([]byte(answer.Text), &drafted) != nil {
		return toolcall.Answer{Text: answer.Text, Failed: true}, nil
	}
	may := t.chat.Rights
	if t.repair != nil {
		may = chat.Rights{Secrets: t.repair.flow.Program().Secrets()}
	}
	if _, err := t.Chats.SaveDraft(ctx, t.chat, drafted.Name, drafted.YAML, may); err != nil {
		return toolcall.Answer{}, refusal(err)
	}
	text := fmt.Sprintf("The draft %s is kept. It can be run and scheduled now, and awaits the operator's approval to become a flow.\n%s\n\n%s", drafted.Name, strings.Join(drafted.Advice, "\n"), t.shield.Text(drafted.YAML))
	return toolcall.Answer{Text: text}, nil
}

type editArgs struct {
	Name  string `json:"name" required:"true"`
	Edits []struct {
		Old string `json:"old" required:"true" doc:"Text that its YAML has exactly once."`
		New string `json:"new"`
	} `json:"edits" max:"100" doc:"In place of steps or yaml: changes to the draft, or to the saved flow if there is none."`
}

// applyEdits gives save_flow's arguments for the edited YAML, which a reply may be too short to hold.
func (t *turn) applyEdits(ctx context.Context, arguments registry.Arguments) (registry.Arguments, error) {
	var in editArgs
	if err := registry.Fill(arguments, &in); err != nil {
		return nil, fault.New(fault.Invalid, "%s With edits, give only name.", err)
	}
	f, _, err := t.Chats.Flow(ctx, t.chat, in.Name)
	if err != nil {
		return nil, err
	}
	yaml := strings.ReplaceAll(string(f.YAML), "\r\n", "\n")
	for i, edit := range in.Edits {
		// Otherwise an edit could find a hidden value out, a letter at a time.
		if found := strings.Count(t.shield.Text(yaml), edit.Old); found != 1 || strings.Count(yaml, edit.Old) != 1 {
			return nil, fault.New(fault.Invalid, "Nothing was changed: the old text of edit %d is in the flow %d times, and must be there once. Copy it exactly, with more of the lines around it.", i+1, found)
		}
		yaml = strings.Replace(yaml, edit.Old, edit.New, 1)
	}
	return registry.Arguments{"name": arguments["name"], "yaml": registry.Text(yaml)}, nil
}

// runFlow starts a run under a key that is the entry's, so that a process which takes over finds the same run.
func (t *turn) runFlow(ctx context.Context, e *chat.Entry, arguments registry.Arguments) (toolcall.Answer, error) {
	f, draft, err := t.Chats.Flow(ctx, t.chat, registry.Unquote(arguments["name"]))
	if err == nil && draft.Name != "" && f.Document.Scripts() != nil && !t.chat.SignsIn {
		err = t.update(ctx, func(c *chat.Chat) { c.RanScript = true })
	}
	if err != nil {
		return toolcall.Answer{}, refusal(err)
	}
	start := toolcall.Call{Tool: "run_flow", Arguments: maps.Clone(arguments)}
	start.Arguments["idempotency_key"] = registry.Text(fmt.Sprintf("%s %d", t.chat.ID, e.N))
	if start.Arguments["wait"] = []byte("false"); draft.Name != "" {
		start.Tool, start.Arguments["yaml"] = tools.RunDraft, registry.Text(draft.YAML)
		delete(start.Arguments, "wait")
		delete(start.Arguments, "own_browser")
	}
	answer := t.send(ctx, start, false)
	if answer.Text == chat.MayHaveActed {
		answer = t.send(ctx, start, false)
	}
	return t.follow(ctx, answer)
}

// follow waits for the end of the run whose report that is. A failed run is a failed call.
func (t *turn) follow(ctx context.Context, answer toolcall.Answer) (toolcall.Answer, error) {
	id := answer.Run
	named := registry.Arguments{"run": registry.Text(id)}
	for id != "" && !answer.Status.Final() {
		if err := t.mayBegin(ctx); err != nil {
			if !errors.Is(err, wait.ErrPaused) && !t.owned.Taken(ctx) {
				t.send(context.WithoutCancel(ctx), toolcall.Call{Tool: "cancel_run", Arguments: named}, false)
			}
			return toolcall.Answer{}, err
		}
		// The run goes on whether or not it can be read, and a model that heard otherwise would start another.
		if answer = t.send(ctx, toolcall.Call{Tool: "get_run", Arguments: named}, true); answer.Failed {
			_ = wait.Sleep(ctx, time.Second)
		}
	}
	answer.Failed = answer.Status != run.OK
	return answer, nil
}
