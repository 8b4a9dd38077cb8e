package chat

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/wait/parallel"
)

// The states of a chat.
const (
	Idle    = "idle"
	Working = "working"
	Asking  = "asking"
)

// Summary is what an operator is shown of a chat, beside its transcript.
type Summary struct {
	ID    string `json:"chat"`
	Title string `json:"title"`
	// Kind is chat, task or repair. Only a chat takes messages.
	Kind     string `json:"kind"`
	Status   string `json:"status"`
	Archived bool   `json:"archived"`
	Model    string `json:"model"`
	// Session has its browser.
	Session string `json:"session"`
	Rights
	// Run is that of its latest turn.
	Run string `json:"run,omitempty"`
	// Used is how many tokens of the model's context its thread fills.
	Used      int       `json:"context_used"`
	UpdatedAt time.Time `json:"updated_at"`
}

// Chat is a thread's own record.
type Chat struct {
	stored
	Summary
	Workspace string `json:"workspace"`
	// Identity holds its session.
	Identity string `json:"identity"`
	// Allowed has those of its rights whose use the operator has agreed to.
	Allowed Rights `json:"allowed"`
	// SignsIn is set for good once it has a secret or a profile, and RanScript once it has run a script. It never has both.
	SignsIn   bool `json:"signs_in,omitempty"`
	RanScript bool `json:"ran_script,omitempty"`
	// Words is the start of what the operator has written, for a search.
	Words string `json:"words,omitempty"`
	// SentKey is a digest of the idempotency key of its last message.
	SentKey string `json:"sent_key,omitempty"`
	// Turn counts its turns. Opening is the entry that begins the latest, until that and its run are known to be stored.
	Turn    int      `json:"turn"`
	Opening *opening `json:"opening,omitempty"`
	// Rewrites is the entry that the latest turn writes again, if any.
	Rewrites int `json:"rewrites,omitempty"`
}

const (
	maxChats = 1000
	maxTitle = 80
	maxWords = 2000
	// ownChat starts the id of a chat that an operator made.
	ownChat = "c"
)

var (
	idPattern = regexp.MustCompile(`^[ct][0-9a-z]{19}$`)
	errNoChat = fault.New(fault.NotFound, "This workspace has no such chat. It may have been deleted.")
)

// Create makes an empty chat.
func (s *Service) Create(ctx context.Context, workspace string, change Change) (Summary, error) {
	others, err := s.Store.Documents(ctx, store.ChatKey(workspace, ownChat), "", 0)
	if err != nil {
		return Summary{}, err
	}
	if len(others) >= maxChats {
		return Summary{}, fault.New(fault.Invalid, "A workspace holds at most %d chats. Delete one first.", maxChats)
	}
	random := strings.ToLower(rand.Text()[:10])
	id := fmt.Sprintf("%s%09s%s", ownChat, strconv.FormatInt(time.Now().UnixMilli(), 36), random)
	c := newChat(workspace, id, store.Forever)
	c.Kind, c.Identity, c.Session = run.ByChat, id, "chat-"+random[:8]
	if change.Model == nil {
		change.Model = new("")
	}
	if err := s.apply(ctx, &c, change); err != nil {
		return Summary{}, err
	}
	if err := s.Store.KeepWorkspace(ctx, workspace); err != nil {
		return Summary{}, err
	}
	return c.Summary, s.write(ctx, &c)
}

func newChat(workspace, id string, expires time.Time) Chat {
	c := Chat{Workspace: workspace, Summary: Summary{ID: id, Status: Idle, Rights: Rights{}.listed(), UpdatedAt: now()}}
	c.document.DocumentKey, c.document.Expires = store.ChatKey(workspace, id), expires.Unix()
	return c
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// Read gives a chat as it is stored.
func (s *Service) Read(ctx context.Context, workspace, id string) (Chat, error) {
	if !idPattern.MatchString(id) {
		return Chat{}, errNoChat
	}
	c, err := read[Chat](ctx, s, store.ChatKey(workspace, id))
	if err == nil && !c.exists() {
		err = errNoChat
	}
	return c, err
}

// Update applies a change to a chat as it now is.
func (s *Service) Update(ctx context.Context, workspace, id string, change func(*Chat) error) (c Chat, err error) {
	for range attempts {
		if c, err = s.Read(ctx, workspace, id); err == nil {
			err = change(&c)
		}
		if err != nil {
			return c, err
		}
		if err = s.write(ctx, &c); !errors.Is(err, ErrChanged) {
			break
		}
	}
	return c, err
}

// Change is what an operator sets on a chat. What is nil stays.
type Change struct {
	Title    *string  `json:"title" max:"200"`
	Archived *bool    `json:"archived"`
	Model    *string  `json:"model" max:"200"`
	Secrets  []string `json:"secrets" max:"50"`
	Profiles []string `json:"profiles" max:"50"`
}

// Change renames or archives a chat, or gives it another model or other rights.
func (s *Service) Change(ctx context.Context, workspace, id string, change Change) (Summary, error) {
	if _, err := s.current(ctx, workspace, id); err != nil {
		return Summary{}, err
	}
	c, err := s.Update(ctx, workspace, id, func(c *Chat) error { return s.apply(ctx, c, change) })
	return c.Summary, err
}

func (s *Service) apply(ctx context.Context, c *Chat, change Change) error {
	if change.Archived != nil {
		c.Archived = *change.Archived
	}
	if change.Model != nil {
		model, err := s.Model(*change.Model)
		if err != nil {
			return err
		}
		c.Model = model.Name
	}
	if change.Secrets != nil || change.Profiles != nil {
		if err := s.tick(ctx, c, change); err != nil {
			return err
		}
	}
	if change.Title == nil {
		return nil
	}
	shield, err := s.Shield(ctx, c.Rights)
	c.Title = titleOf(shield.Text(*change.Title))
	return err
}

func titleOf(text string) string {
	return fault.Clip(strings.Join(strings.Fields(text), " "), maxTitle)
}

// Listing is a page of a workspace's chats, the latest used first.
type Listing struct {
	Chats []Summary `json:"chats"`
	// More is set if a search would find others.
	More bool `json:"more,omitempty"`
}

const listed = 100

// List finds the chats whose title or messages hold each word. A search looks in the archive too.
func (s *Service) List(ctx context.Context, workspace, search string, archived bool) (Listing, error) {
	chats, err := list[Chat](ctx, s, store.ChatKey(workspace, ownChat))
	words := strings.Fields(strings.ToLower(search))
	found := Listing{Chats: []Summary{}}
	for _, c := range chats {
		text := strings.ToLower(c.Title + "\n" + c.Words)
		if (c.Archived == archived || len(words) > 0 && !archived) && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			found.Chats = append(found.Chats, c.Summary)
		}
	}
	slices.SortFunc(found.Chats, func(a, b Summary) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	found.Chats, found.More = found.Chats[:min(len(found.Chats), listed)], len(found.Chats) > listed
	return found, err
}

// Delete stops a chat and removes it. Its own record goes last, so a delete that is cut short can be repeated.
func (s *Service) Delete(ctx context.Context, operator registry.Call, id string) (Summary, error) {
	summary, err := s.Stop(ctx, operator, id)
	if err != nil {
		return summary, err
	}
	if summary.Status == Working {
		return summary, fault.New(fault.Conflict, "The chat is still stopping. Delete it again in a moment.")
	}
	parts, err := s.Store.Documents(ctx, store.ChatPartKey(operator.Caller.Workspace, id, ""), "", 0)
	if err == nil {
		err = parallel.Each(16, parts, func(d store.Document) error { return s.Store.RemoveDocument(ctx, d.DocumentKey) })
	}
	if err != nil {
		return summary, err
	}
	return summary, s.Store.RemoveDocument(ctx, store.ChatKey(operator.Caller.Workspace, id))
}
