package load_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"selenium-flow/shared/assistant/chat"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/models"
)

// chatter has the assistant press a new button for each message, in one chat. Its model fails now and then too.
type chatter struct {
	caller
	at    string
	tried int
	// sent has the buttons of the messages that were acknowledged.
	sent []string
}

var order = regexp.MustCompile(`Press (chat\d+)`)

func newChatter(s *soak) *chatter {
	admin, page := stack.Admin(s).At(s.url), s.site.Page(button)
	const chats = "/admin/workspaces/chatter/chats"
	modelServer.On("").Otherwise(func(r models.Request) models.Reply {
		var id string
		var results int
		for _, m := range r.Messages {
			if results += len(m.Results); order.MatchString(m.Text) {
				all := order.FindAllStringSubmatch(m.Text, -1)
				id, results = all[len(all)-1][1], 0
			}
		}
		reply := models.Say("Done.")
		if r.Tools != nil && results < 2 {
			reply = []models.Reply{models.Use("open_session", object{}), models.Use("interact", click(page+"?"+id))}[results]
		}
		if rand.IntN(30) == 0 {
			reply.Trouble = models.Cut
		}
		return reply
	})
	return &chatter{caller: caller{s, admin}, at: chats + "/" + admin.OK(http.MethodPost, chats, nil).Text("chat")}
}

func (c *chatter) idle(ctx context.Context) bool {
	var t chat.Transcript
	answer, _ := c.try(ctx, http.MethodGet, c.at+"?wait=5&from=9999", nil)
	return json.Unmarshal(answer.Raw, &t) == nil && t.Status == chat.Idle
}

// maxMessages stays within a chat's limit of entries.
const maxMessages = 600

func (c *chatter) step(ctx context.Context, _ *rand.Rand) bool {
	if !c.idle(ctx) || c.tried == maxMessages {
		return c.tried == maxMessages
	}
	c.tried++
	id := fmt.Sprint("chat", c.tried)
	_, ok := c.try(ctx, http.MethodPost, c.at+"/messages", object{"text": "Press " + id})
	if ok {
		c.sent = append(c.sent, id)
	}
	return ok
}

// check wants every turn to have reached its answer, since a turn outlives whatever is killed.
func (c *chatter) check() int {
	c.await("the last turn", func() bool { return c.idle(c.Context()) }, reconcile)
	var entries []chat.Shown
	for more := true; more; {
		page := harness.Read[chat.Transcript](c.Client, fmt.Sprintf("%s?from=%d", c.at, len(entries)+1))
		entries, more = append(entries, page.Entries...), page.More
	}
	heard, unknown := c.clicks(), 0
	var messages []string
	for i, e := range entries {
		switch {
		case e.Kind == chat.Notice || !e.Final():
			c.Errorf("a turn did not end well: %+v", e)
		case e.Kind == chat.User:
			if messages = append(messages, strings.TrimPrefix(e.Text, "Press ")); i > 0 && entries[i-1].Text != "Done." {
				c.Errorf("the turn before %q has no answer", e.Text)
			}
		case e.Tool == "interact" && e.State == chat.Done && heard[messages[len(messages)-1]] == 0:
			c.Errorf("the click on %s was reported, and never landed", messages[len(messages)-1])
		case e.Tool == "interact" && e.State != chat.Done:
			unknown++
		}
	}
	for _, id := range c.sent {
		if i := slices.Index(messages, id); i < 0 || slices.Contains(messages[i+1:], id) {
			c.Errorf("the message for %s was acknowledged, and is lost or doubled", id)
		}
	}
	c.Logf("%d turns, in %d of which the model was told that its click failed or may have", len(messages), unknown)
	c.OK(http.MethodDelete, c.at, nil)
	return len(c.sent)
}
