package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/assistant/team"
	"selenium-flow/shared/flows/run"
)

// describeSituation holds nothing that a page or a model wrote, but for the names of drafts.
func (t *turn) describeSituation(ctx context.Context) error {
	secrets, shield, err := t.Chats.Secrets(ctx, t.chat.Rights)
	if err != nil {
		return err
	}
	t.shield = shield
	lines := []string{fmt.Sprintf("Today is %s, in UTC. The workspace is %s.", t.owned.Summary().CreatedAt.Format("Monday, 2006-01-02"), t.chat.Workspace)}
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, s := range secrets {
		say("- You may use the secret %s, with the keys %s, on %s. %s", s.Name, strings.Join(s.Keys, ", "), strings.Join(s.AllowedURLs, ", "), s.Description)
	}
	if len(t.chat.Profiles) > 0 {
		listing, err := t.Chats.Profiles.List(ctx, t.chat.Caller(t.chat.Rights).Grant)
		if err != nil {
			return err
		}
		for _, p := range listing.Profiles {
			say("- You may pass the profile %s to open_session, run_flow and save_schedule. It is signed in to %s.", p.Name, strings.Join(p.Sites, ", "))
		}
	}
	switch {
	case t.chat.Kind == run.ByTask:
		say("This is a task in the background: nobody can answer a question, and you can save no schedule and delete nothing. If you cannot finish, the lead agent calls %s.", giveUp)
	case t.repair != nil:
	case t.chat.Any():
		say("The operator is asked before your first use of each, so just make the call.")
	default:
		say("This chat has no secrets and no profiles. If a site needs a sign-in, ask the operator to tick one under Access, or to take control and sign in.")
	}
	drafts, err := t.Chats.Drafts(ctx, t.chat)
	if err != nil {
		return err
	}
	for _, d := range slices.DeleteFunc(drafts, func(d chat.Draft) bool { return d.Status == chat.Proposed }) {
		say("The operator has %s the draft %s.", d.Status, d.Name)
	}
	skills, err := t.Table.Instances(ctx)
	for _, skill := range skills {
		say("- The operator wrote the skill %s, to read when it fits: %s", skill.URI, skill.Description)
	}
	t.situation = strings.Join(lines, "\n")
	return err
}

func (t *turn) system(th *thread) string {
	return t.hide(strings.Join([]string{"Your name is " + th.Name + ". " + team.Instructions("rules"), th.Instructions, t.situation}, "\n\n"))
}
