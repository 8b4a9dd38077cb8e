package chat

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/text/digest"
)

// CheckTask gives a task as it may be stored: with rights that exist, and no secret in its prompt.
func (s *Service) CheckTask(ctx context.Context, task run.Task) (run.Task, error) {
	if task.Prompt = strings.TrimSpace(task.Prompt); task.Prompt == "" {
		return task, fault.New(fault.Invalid, "The prompt is empty. Write what the assistant should do.")
	}
	if _, err := s.Model(task.Model); err != nil {
		return task, err
	}
	rights := Rights{task.Secrets, task.Profiles}
	if err := s.checkRights(ctx, rights); err != nil {
		return task, err
	}
	shield, err := s.Shield(ctx, rights)
	task.Prompt = shield.Wrapped(task.Prompt)
	return task, err
}

// StartTask runs a prompt in the background. Starts with one key are one run.
func (s *Service) StartTask(ctx context.Context, workspace, key string, task run.Task) (run.Summary, error) {
	task, err := s.CheckTask(ctx, task)
	if err == nil {
		err = s.Store.KeepWorkspace(ctx, workspace)
	}
	if err != nil {
		return run.Summary{}, err
	}
	return s.Runs.StartTurn(ctx, run.TurnRequest{Workspace: workspace, Title: titleOf(task.Prompt), Trigger: run.ByTask, Key: key, Task: &task})
}

// Background gives the chat of a task or a repair, which it makes the first time. That has agreed to all of its rights, and expires with its run.
func (s *Service) Background(ctx context.Context, turn run.Summary, task run.Task) (Chat, error) {
	c, err := s.Read(ctx, turn.Workspace, turn.Assistant.Chat)
	if errors.Is(err, errNoChat) {
		c = newChat(turn.Workspace, turn.Assistant.Chat, turn.CreatedAt.Add(s.Settings.Files.Retention()+time.Hour))
		if c.Kind = run.ByTask; turn.Trigger == run.ByRepair {
			c.Kind = run.ByRepair
		}
		model, _ := s.Settings.Assistant.Model(task.Model)
		c.Title, c.Model, c.Status, c.Turn, c.Run = turn.Assistant.Title, cmp.Or(model.Name, task.Model), Working, 1, turn.Run
		c.Rights = Rights{task.Secrets, task.Profiles}.listed()
		c.Allowed, c.SignsIn = c.Rights, c.Any() || c.Kind == run.ByRepair
		// A schedule's firings share a session while its rights stay, since a workspace has only so many.
		c.Identity = digest.JSON([]any{c.Workspace, cmp.Or(turn.Schedule, c.ID), c.Rights})[:26]
		c.Session = c.Kind + "-" + c.Identity[:8]
		err = s.write(ctx, &c)
	}
	if err != nil {
		return c, err
	}
	if err = s.Put(ctx, c, &Entry{Shown: Shown{N: 1, Kind: User, State: Done, Text: task.Prompt}}); errors.Is(err, ErrChanged) {
		err = nil
	}
	return c, err
}
