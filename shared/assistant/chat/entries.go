package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/digest"
	"selenium-flow/shared/wait"
)

// The kinds of entry.
const (
	User      = "user"
	Assistant = "assistant"
	Tool      = "tool"
	// Compacted stands, for the model, for the entries of its thread up to one.
	Compacted = "summary"
	// Notice is the product's own word, such as why a turn ended.
	Notice = "notice"
)

// The states of an entry, beside Asking. The last two are final.
const (
	Writing = "writing"
	// Ready is a call that the operator has allowed, and that has not begun.
	Ready   = "ready"
	Running = "running"
	Done    = "done"
	Failed  = "failed"
)

// Shown is what an operator sees of an entry.
type Shown struct {
	// N counts from 1.
	N     int       `json:"n"`
	Kind  string    `json:"kind"`
	State string    `json:"state"`
	At    time.Time `json:"at"`
	// Agent is the name of the one that wrote it or made the call. Parent is the call that handed it the work, if any.
	Agent  string `json:"agent,omitempty"`
	Parent int    `json:"parent,omitempty"`
	// Text is a message, or a call's result.
	Text string `json:"text"`
	// Status says why a message is late, such as that the model is busy.
	Status     string          `json:"status,omitempty"`
	Tool       string          `json:"tool,omitempty"`
	Arguments  json.RawMessage `json:"arguments,omitempty"`
	DurationMS int64           `json:"duration_ms,omitempty"`
	Question   *Question       `json:"question,omitempty"`
	// Rating is good, bad or empty.
	Rating string `json:"rating,omitempty"`
}

// Entry is one message or call of a transcript.
type Entry struct {
	stored
	Shown
	// Calls are those that a reply asks for. Each then gets an entry, whose Reply and Call say which it is.
	Calls []Call `json:"calls,omitempty"`
	Reply int    `json:"reply,omitempty"`
	Call  int    `json:"call,omitempty"`
	// Thoughts are a reply's reasoning. A provider wants them back, but only after the very request that they answered, whose digest is After.
	Thoughts []Thought `json:"thoughts,omitempty"`
	After    string    `json:"after,omitempty"`
	// Covers is the last entry that a summary stands for.
	Covers int `json:"covers,omitempty"`
	// Turn is that whose end a notice explains.
	Turn int `json:"turn,omitempty"`
	// Earlier is the text of a message that is being written again.
	Earlier string `json:"earlier,omitempty"`
}

// Call is a tool call as a model wrote it. Its Arguments may be no JSON.
type Call struct {
	ID        string `json:"id"`
	Tool      string `json:"tool"`
	Arguments string `json:"arguments"`
	// Extra is what an OpenAI-compatible server wants back with it, such as a signature.
	Extra json.RawMessage `json:"extra,omitempty"`
}

// Thought is one block of reasoning, with its provider's signature. One that is Redacted is all in that.
type Thought struct {
	Text      string `json:"text,omitempty"`
	Signature string `json:"signature"`
	Redacted  bool   `json:"redacted,omitempty"`
}

// Final reports whether it will not change by itself.
func (e Shown) Final() bool { return e.State == Done || e.State == Failed }

const (
	entryPrefix = "entry#"
	// A turn holds all of its chat in memory.
	maxEntries, maxBytes = 5000, 16 << 20
)

// CheckRoom refuses a chat that has grown to its limit.
func CheckRoom(entries []*Entry) error {
	size := 0
	for _, e := range entries {
		size += e.size
	}
	if len(entries) >= maxEntries || size >= maxBytes {
		return errFull
	}
	return nil
}

var errFull = fault.New(fault.Invalid, "This chat has reached its limit of %d entries or %d MiB. Start a new one.", maxEntries, maxBytes>>20)

func entryNumber(n int) string { return fmt.Sprintf("%06d", n) }

func (c Chat) part(name string) store.DocumentKey { return store.ChatPartKey(c.Workspace, c.ID, name) }

// Entries reads all of a chat's.
func (s *Service) Entries(ctx context.Context, c Chat) ([]Entry, error) {
	return list[Entry](ctx, s, c.part(entryPrefix))
}

func (s *Service) entry(ctx context.Context, c Chat, n int) (Entry, error) {
	e, err := read[Entry](ctx, s, c.part(entryPrefix+entryNumber(n)))
	if err == nil && !e.exists() {
		err = fault.New(fault.NotFound, "This chat has no such message.")
	}
	return e, err
}

// lastEntry is zero in an empty chat.
func (s *Service) lastEntry(ctx context.Context, c Chat) (Entry, error) {
	d, err := s.Store.LastDocument(ctx, c.part(entryPrefix))
	if err != nil {
		return Entry{}, err
	}
	return decode[Entry](d)
}

// Put writes an entry that is new or as it was read, or returns ErrChanged.
func (s *Service) Put(ctx context.Context, c Chat, e *Entry) error {
	if e.At.IsZero() {
		e.At = now()
	}
	e.document.DocumentKey, e.document.Expires = c.part(entryPrefix+entryNumber(e.N)), c.document.Expires
	return s.write(ctx, e)
}

// Rate notes what the operator thought of a message.
func (s *Service) Rate(ctx context.Context, workspace, id string, n int, rating string) (Shown, error) {
	c, err := s.Read(ctx, workspace, id)
	if err != nil {
		return Shown{}, err
	}
	e, err := s.entry(ctx, c, n)
	if err != nil {
		return Shown{}, err
	}
	if e.Kind != Assistant || !e.Final() {
		return Shown{}, fault.New(fault.Invalid, "Only a finished message of the assistant's can be rated.")
	}
	e.Rating = rating
	return e.Shown, s.Put(ctx, c, &e)
}

// Transcript is a chat, with its entries from one on.
type Transcript struct {
	Summary
	// Context is how many tokens its model takes.
	Context int     `json:"context"`
	Entries []Shown `json:"entries"`
	// More is set if entries may follow that did not fit.
	More bool `json:"more,omitempty"`
	// Version changes with anything else in it.
	Version string `json:"version"`
}

const (
	// maxPage keeps an answer small for Lambda and for the page.
	maxPage   = 2 << 20
	lookEvery = 200 * time.Millisecond
)

// Transcript reads a chat. While that is working and still at the version seen, it waits for a change, up to that long.
func (s *Service) Transcript(ctx context.Context, workspace, id string, from int, seen string, patience time.Duration) (Transcript, error) {
	for until := time.Now().Add(patience); ; {
		t, err := s.transcript(ctx, workspace, id, from)
		if err != nil || t.Status != Working || seen != "" && t.Version != seen || time.Now().After(until) || wait.Sleep(ctx, lookEvery) != nil {
			return t, err
		}
	}
}

func (s *Service) transcript(ctx context.Context, workspace, id string, from int) (Transcript, error) {
	c, err := s.current(ctx, workspace, id)
	if err != nil {
		return Transcript{}, err
	}
	documents, err := s.Store.Documents(ctx, c.part(entryPrefix), entryNumber(from), maxPage)
	entries, err := decodeAll[Entry](documents, err)
	model, _ := s.Settings.Assistant.Model(c.Model)
	t, size := Transcript{Summary: c.Summary, Context: model.Context, Entries: []Shown{}}, 0
	for i, e := range entries {
		t.Entries, size = append(t.Entries, e.Shown), size+len(documents[i].Body)
	}
	t.More = size > maxPage
	t.Version = digest.JSON(t)[:16]
	return t, err
}

// MayHaveActed is the result of a call whose outcome nobody knows.
const MayHaveActed = "This was cut off. It may have taken effect, and was not repeated. Look before you do it again."

// CutOff ends an entry on which no process works.
func (e *Entry) CutOff() {
	was := e.State
	switch e.State, e.Status = Failed, ""; {
	case e.Earlier != "":
		e.State, e.Text, e.Earlier = Done, e.Earlier, ""
	case was == Running:
		e.Text = MayHaveActed
	case e.Kind == Tool:
		e.Text = "This was not done."
	}
}
