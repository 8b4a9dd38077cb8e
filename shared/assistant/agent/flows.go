package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/assistant/toolcall"
	"selenium-flow/shared/flows/run"
)

func (t *turn) saveDraft(ctx context.Context, arguments registry.Arguments) (toolcall.Answer, error) {
	answer := t.send(ctx, toolcall.Call{Tool: tools.DraftFlow, Arguments: arguments}, true)
	var drafted tools.Drafted
	if answer.Failed || json.Unmarshal([]byte(answer.Text), &drafted) != nil {
		return toolcall.Answer{Text: answer.Text, Failed: true}, nil
	}
	may := t.chat.Rights
	if t.repair != nil {
		may = chat.Rights{Secrets: t.repair.flow.Program().Secrets()}
	}
	if _, err := t.Chats.SaveDraft(ctx, t.chat, drafted.Name, t.hide(drafted.YAML), may); err != nil {
		return toolcall.Answer{}, refusal(err)
	}
	text := fmt.Sprintf("The draft %s is kept, and awaits the operator's approval.\n%s\n\n%s", drafted.Name, strings.Join(drafted.Advice, "\n"), drafted.YAML)
	return toolcall.Answer{Text: text}, nil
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
	var started run.Summary
	for {
		if _ = json.Unmarshal([]byte(answer.Text), &started); answer.Failed || started.Status.Final() || started.Run == "" {
			// A report that was too long to come whole is of a run that has ended.
			answer.Failed = answer.Failed || started.Status.Final() && started.Status != run.OK
			return answer, nil
		}
		named := registry.Arguments{"run": registry.Text(started.Run)}
		if err := t.mayBegin(ctx); err != nil {
			if ctx.Err() != nil && !t.owned.Taken(ctx) {
				t.send(context.WithoutCancel(ctx), toolcall.Call{Tool: "cancel_run", Arguments: named}, false)
			}
			return toolcall.Answer{}, err
		}
		if answer = t.send(ctx, toolcall.Call{Tool: "get_run", Arguments: named}, true); ctx.Err() != nil {
			answer = toolcall.Answer{}
		} else if !json.Valid([]byte(answer.Text)) {
			return answer, nil
		}
	}
}
