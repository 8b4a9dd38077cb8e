package chat

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/text/digest"
)

// opening is an entry to write, if the stored one is still of the revision Was.
type opening struct {
	Entry Entry  `json:"entry"`
	Was   string `json:"was,omitempty"`
}

var errWorking = fault.New(fault.Conflict, "The assistant is still working. Wait for its answer, or stop it.")

// Send adds the operator's message, and starts a turn. A question that was open counts as declined.
// A message with the key of the last is that one sent again, and adds nothing.
func (s *Service) Send(ctx context.Context, workspace, id, text, key string) (Summary, error) {
	sentKey := digest.Hex(key)
	c, err := s.idle(ctx, workspace, id)
	if key != "" && c.SentKey == sentKey {
		return c.Summary, nil
	}
	if err != nil {
		return Summary{}, err
	}
	if text = strings.TrimSpace(text); text == "" {
		return Summary{}, fault.New(fault.Invalid, "The message is empty. Write what the assistant should do.")
	}
	shield, err := s.Shield(ctx, c.Rights)
	if err != nil {
		return Summary{}, err
	}
	last, err := s.lastEntry(ctx, c)
	if err != nil {
		return Summary{}, err
	}
	if last.N >= maxEntries || last.Kind == Notice && last.Text == errFull.Text {
		return Summary{}, errFull
	}
	text = shield.Wrapped(text)
	return s.begin(ctx, c, Entry{Shown: Shown{N: last.N + 1, Kind: User, State: Done, Text: text, At: now()}}, func(c *Chat) error {
		c.SentKey, c.Title, c.Words = sentKey, cmp.Or(c.Title, titleOf(text)), fault.Clip(c.Words+"\n"+text, maxWords)
		return nil
	})
}

// Rewrite has one of the assistant's messages written again. The model gets no tools for it.
func (s *Service) Rewrite(ctx context.Context, workspace, id string, n int) (Summary, error) {
	c, err := s.idle(ctx, workspace, id)
	if err != nil {
		return Summary{}, err
	}
	e, err := s.entry(ctx, c, n)
	switch {
	case err != nil:
		return Summary{}, err
	case c.Status == Asking:
		return Summary{}, fault.New(fault.Conflict, "The assistant has asked a question. Answer that first.")
	case e.Kind != Assistant || e.State != Done || e.Text == "" || e.Parent != 0:
		return Summary{}, fault.New(fault.Invalid, "Only one of the assistant's own messages can be written again.")
	}
	e.State, e.Earlier, e.Text, e.Rating = Writing, e.Text, "", ""
	return s.begin(ctx, c, e, nil)
}

// idle reads a chat that can begin a turn.
func (s *Service) idle(ctx context.Context, workspace, id string) (Chat, error) {
	c, err := s.current(ctx, workspace, id)
	switch {
	case err != nil:
		return c, err
	case c.Kind != run.ByChat:
		return c, fault.New(fault.Invalid, "This is the record of work in the background, and takes no messages. Start a chat.")
	case c.Status == Working:
		return c, errWorking
	}
	_, err = s.Model(c.Model)
	return c, err
}

// begin decides on a turn with one write, unless another has begun since the chat was read. also may be nil.
// If this process then dies, the next read of the chat does the rest.
func (s *Service) begin(ctx context.Context, read Chat, first Entry, also func(*Chat) error) (Summary, error) {
	c, err := s.Update(ctx, read.Workspace, read.ID, func(c *Chat) error {
		if c.Turn != read.Turn {
			return errWorking
		}
		c.Status, c.Turn, c.Run, c.Archived, c.UpdatedAt = Working, c.Turn+1, "", false, now()
		if c.Opening, c.Rewrites = (&opening{first, first.document.Revision}), 0; first.Earlier != "" {
			c.Rewrites = first.N
		}
		if also == nil {
			return nil
		}
		return also(c)
	})
	if err != nil {
		return Summary{}, err
	}
	started, err := s.startTurn(ctx, c)
	if err != nil {
		// An error would have the operator send it again.
		fault.Note(ctx, "could not start a turn", err)
		return c.Summary, nil
	}
	return started.Summary, nil
}

// startTurn is safe to repeat.
func (s *Service) startTurn(ctx context.Context, c Chat) (Chat, error) {
	first := c.Opening.Entry
	first.document.Revision = c.Opening.Was
	if err := s.Put(ctx, c, &first); err != nil && !errors.Is(err, ErrChanged) {
		return c, err
	}
	turn := c.Turn
	started, err := s.Runs.StartTurn(ctx, run.TurnRequest{Workspace: c.Workspace, Chat: c.ID, Title: c.Title, Trigger: run.ByChat, Key: c.ID + " " + strconv.Itoa(turn)})
	if err != nil {
		return c, err
	}
	return s.Update(ctx, c.Workspace, c.ID, func(c *Chat) error {
		if c.Turn == turn {
			c.Run, c.Opening = started.Run, nil
		}
		return nil
	})
}

// current reads a chat, after seeing to a turn that has yet to start, has lost its process, or has ended.
func (s *Service) current(ctx context.Context, workspace, id string) (Chat, error) {
	c, err := s.Read(ctx, workspace, id)
	switch {
	case err != nil || c.Status != Working:
		return c, err
	case c.Opening != nil:
		if c, err = s.startTurn(ctx, c); err != nil || c.Opening != nil || c.Status != Working {
			return c, err
		}
	}
	turn, err := s.Runs.Peek(ctx, nil, workspace, c.Run)
	if fault.Is(err, fault.NotFound) {
		turn, err = run.Summary{Status: run.Interrupted, Error: "The server was stopped during this turn."}, nil
	}
	if err != nil || !turn.Status.Final() {
		return c, err
	}
	return s.settle(ctx, c, turn)
}

// Settle makes a chat say that its turn has ended, if it has.
func (s *Service) Settle(ctx context.Context, workspace, id string) error {
	if _, err := s.current(ctx, workspace, id); !errors.Is(err, errNoChat) {
		return err
	}
	return nil
}

func (s *Service) settle(ctx context.Context, c Chat, ended run.Summary) (Chat, error) {
	last, err := s.lastEntry(ctx, c)
	if err == nil && ended.Status != run.OK {
		err = s.noteEnd(ctx, c, ended)
	}
	if err != nil {
		return c, err
	}
	turn := c.Turn
	return s.Update(ctx, c.Workspace, c.ID, func(c *Chat) error {
		if c.Turn == turn && c.Status == Working {
			if c.Status, c.UpdatedAt = Idle, now(); ended.Status == run.OK && last.State == Asking {
				c.Status = Asking
			}
		}
		return nil
	})
}

// noteEnd says in the transcript why a turn did not end well. Several readers may do so at once.
func (s *Service) noteEnd(ctx context.Context, c Chat, ended run.Summary) error {
	entries, err := s.Entries(ctx, c)
	if err != nil {
		return err
	}
	// Entries that were read during this turn cannot be those of the next.
	if latest, err := s.Read(ctx, c.Workspace, c.ID); err != nil || latest.Turn != c.Turn || latest.Status != Working {
		return err
	}
	var last Entry
	for _, last = range entries {
		if last.Final() {
			continue
		}
		last.CutOff()
		if err := s.Put(ctx, c, &last); err != nil && !errors.Is(err, ErrChanged) {
			return err
		}
	}
	if last.Kind == Notice && last.Turn == c.Turn {
		return nil
	}
	notice := Entry{Shown: Shown{N: last.N + 1, Kind: Notice, State: Failed, Text: ended.Error}, Turn: c.Turn}
	if ended.Status == run.Cancelled {
		notice.State = Done
	}
	if err := s.Put(ctx, c, &notice); !errors.Is(err, ErrChanged) {
		return err
	}
	return nil
}

// Stop cancels the turn that is under way, and waits a little for it to end.
func (s *Service) Stop(ctx context.Context, operator registry.Call, id string) (Summary, error) {
	c, err := s.current(ctx, operator.Caller.Workspace, id)
	if err != nil || c.Status != Working {
		return c.Summary, err
	}
	if _, err := s.Runs.Cancel(ctx, operator, c.Run); err != nil {
		return c.Summary, err
	}
	c, err = s.current(ctx, c.Workspace, id)
	return c.Summary, err
}
