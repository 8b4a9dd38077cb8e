package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/assistant/model"
	"selenium-flow/shared/assistant/team"
	"selenium-flow/shared/assistant/toolcall"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/secrets/secret"
	"selenium-flow/shared/wait"
)

// turn is one process's part in a run of the assistant's.
type turn struct {
	*Function
	owned run.OwnedTurn
	chat  chat.Chat
	team  team.Team
	// entries is the whole transcript, with the nth at n-1.
	entries []*chat.Entry
	shield  *secret.Shield
	// situation is what every agent is told of the chat.
	situation string
	// repair is nil unless the turn is an attempt at one.
	repair *repair
	// picture is the latest screenshot, which goes to the model once and is stored nowhere.
	picture struct {
		entry int
		png   string
	}
	// Nothing begins after pause, so that it can end before this process must.
	pause time.Time
}

// thread is one agent's conversation: the chat's own, or the work that a call handed over.
type thread struct {
	team.Agent
	// parent is that call's entry, or 0.
	parent int
	client model.Client
	// used is how many tokens it filled at its last reply, when it was of that many bytes.
	used, usedBytes int
}

// storeWithin is how long a write waits out an outage, even after Stop.
const storeWithin = 10 * time.Second

// errAsked ends a turn that waits for the operator.
var errAsked = errors.New("a question awaits its answer")

func (t *turn) work(ctx context.Context) (answer string, err error) {
	if deadline, limited := ctx.Deadline(); limited {
		t.pause = deadline.Add(-min(model.LongestRequest+time.Minute, time.Until(deadline)/2))
	}
	if err := t.load(ctx); err != nil {
		return "", lasting(err)
	}
	seconds := t.team.Budgets.Seconds
	limited, cancel := context.WithDeadlineCause(ctx, t.owned.Summary().StartedAt.Add(time.Duration(seconds)*time.Second), t.overBudget(seconds, "seconds"))
	defer cancel()
	if answer, err = t.begin(limited); errors.Is(err, errAsked) {
		return "", nil
	}
	if err != nil && limited.Err() != nil {
		err = context.Cause(limited)
	}
	if t.background() && (err == nil || errors.Is(err, run.ErrTurnFailed) || t.owned.Cancelled(ctx)) && slices.ContainsFunc(t.entries, isOpen) {
		t.send(context.WithoutCancel(ctx), toolcall.Call{Tool: "end_browser"}, false)
	}
	return answer, err
}

func isOpen(e *chat.Entry) bool { return e.Tool == "open_session" }

func (t *turn) background() bool { return t.chat.Kind != run.ByChat }

func (t *turn) overBudget(budget int, of string) error {
	next := "Write to go on, or raise it under Agents."
	if t.background() {
		next = "Ask for less, or raise it under Agents."
	}
	return failure("The assistant stopped at its budget of %d %s. %s", budget, of, next)
}

func (t *turn) load(ctx context.Context) (err error) {
	summary := t.owned.Summary()
	if t.team, _, err = t.Chats.Team(ctx); err != nil {
		return err
	}
	switch task := t.owned.Task(); {
	case task != nil:
		t.chat, err = t.Chats.Background(ctx, summary, *task)
	case summary.Trigger == run.ByRepair:
		err = t.loadRepair(ctx, summary)
	default:
		t.chat, err = t.Chats.Read(ctx, summary.Workspace, summary.Assistant.Chat)
	}
	if err != nil {
		return err
	}
	entries, err := t.Chats.Entries(ctx, t.chat)
	if err != nil {
		return err
	}
	for i := range entries {
		t.entries = append(t.entries, &entries[i])
	}
	if len(entries) == 0 || entries[len(entries)-1].N != len(entries) {
		return failure("A part of this chat has been deleted. Start a new one.")
	}
	if err := t.describeSituation(ctx); err != nil {
		return err
	}
	return t.closeAbandoned(ctx)
}

// closeAbandoned ends what a new message has overtaken, and each call that a process died in.
func (t *turn) closeAbandoned(ctx context.Context) error {
	latest := t.latestMessage().N
	for _, e := range t.entries {
		switch {
		case e.Final() || e.N == t.chat.Rewrites:
			continue
		case e.N < latest && e.State == chat.Asking:
			e.Decline()
		case e.N < latest, e.State == chat.Writing, e.State == chat.Running && !resumable(e.Tool):
			e.CutOff()
		default:
			continue
		}
		if e.Kind != chat.Tool && e.State == chat.Failed {
			e.Text = ""
		}
		if err := t.put(ctx, e); err != nil {
			return err
		}
	}
	return nil
}

func (t *turn) latestMessage() *chat.Entry {
	for _, e := range slices.Backward(t.entries) {
		if e.Kind == chat.User {
			return e
		}
	}
	return t.entries[0]
}

func (t *turn) begin(ctx context.Context) (string, error) {
	lead, _ := t.team.Agent(team.Orchestrator)
	if t.repair != nil {
		lead = t.repairer()
	} else if t.background() {
		lead.Tools = append(lead.Tools, giveUp)
	}
	th, err := t.threadFor(ctx, lead, 0)
	switch {
	case err != nil:
		return "", err
	case t.chat.Rewrites != 0:
		return "", t.rewrite(ctx, th, t.entries[t.chat.Rewrites-1])
	}
	th.used = t.chat.Used
	return t.converse(ctx, th)
}

// converse goes on from wherever a thread stands, until its agent answers with no call.
func (t *turn) converse(ctx context.Context, th *thread) (string, error) {
	for {
		if reply := t.openReply(th); reply != nil {
			if reply.Calls == nil && reply.Status != "" && th.parent == 0 && t.background() {
				return "", failure("The model's answer reached its limit of length, and is incomplete. Ask for less.")
			}
			if reply.Calls == nil {
				return reply.Text, nil
			}
			for i := range reply.Calls {
				if err := t.answer(ctx, th, reply, i); err != nil {
					return "", err
				}
			}
			if t.loops(th) {
				return "", failure("The assistant was going round in circles, repeating calls that gave nothing new, so it was stopped. Tell it what to try instead.")
			}
		}
		if err := t.reply(ctx, th); err != nil {
			return "", err
		}
	}
}

// recent gives a thread's entries since the operator last wrote.
func (t *turn) recent(th *thread) []*chat.Entry {
	return slices.DeleteFunc(slices.Clone(t.entries[max(th.parent, t.latestMessage().N):]), func(e *chat.Entry) bool { return e.Parent != th.parent })
}

func (t *turn) openReply(th *thread) *chat.Entry {
	for _, e := range slices.Backward(t.recent(th)) {
		if e.Kind == chat.Assistant && e.State == chat.Done {
			return e
		}
	}
	return nil
}

// mayBegin comes before each request and each call.
func (t *turn) mayBegin(ctx context.Context) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !t.pause.IsZero() && time.Now().After(t.pause):
		return wait.ErrPaused
	}
	return lasting(chat.CheckRoom(t.entries))
}

// add gives a thread a new entry, which put then stores.
func (t *turn) add(th *thread, kind string) *chat.Entry {
	e := &chat.Entry{Shown: chat.Shown{N: len(t.entries) + 1, Kind: kind, Agent: th.Name, Parent: th.parent}}
	t.entries = append(t.entries, e)
	return e
}

func (t *turn) put(ctx context.Context, e *chat.Entry) (err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeWithin)
	defer cancel()
	_, _ = wait.Until(ctx, storeWithin, func() (bool, error) {
		err = t.Chats.Put(ctx, t.chat, e)
		return !fault.Is(err, fault.Unavailable), nil
	})
	return err
}

func (t *turn) update(ctx context.Context, change func(*chat.Chat)) error {
	changed, err := t.Chats.Update(ctx, t.chat.Workspace, t.chat.ID, func(c *chat.Chat) error {
		change(c)
		return nil
	})
	if err == nil {
		t.chat = changed
	}
	return lasting(err)
}

// hide is for whatever enters the transcript. It passes a value that could be an ordinary word, which a tool's own scrub has judged by its site.
func (t *turn) hide(text string) string { return t.shield.Scrubber().Rescrub(text) }
