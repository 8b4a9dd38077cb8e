package run

import (
	"context"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait"
)

// cancelWithin is how long Cancel waits for the run to stop.
const cancelWithin = 10 * time.Second

// Get reports on a run once it has ended, or that much time has passed. The report leaves out the first after entries.
func (s *Service) Get(ctx context.Context, call registry.Call, id string, within time.Duration, after int) (Report, error) {
	if err := call.Caller.Named(); err != nil {
		return Report{}, err
	}
	r, err := s.readAs(ctx, call.Caller, id)
	if err != nil {
		return Report{}, err
	}
	return s.report(ctx, call.Caller, s.follow(ctx, call, r, time.Now().Add(within)), after)
}

func (s *Service) readAs(ctx context.Context, reader caller.Caller, id string) (record, error) {
	r, err := s.read(ctx, reader.Workspace, id)
	if r.operatorsOwn() && !reader.Operator {
		return record{}, errNoRun
	}
	return r, err
}

// Cancel stops a run, and reports on it. One that has ended stays as it is.
func (s *Service) Cancel(ctx context.Context, call registry.Call, id string) (Report, error) {
	if err := call.Caller.Named(); err != nil {
		return Report{}, err
	}
	r, err := s.readAs(ctx, call.Caller, id)
	if err == nil && !r.Status.Final() {
		err = r.admitCancel(call.Caller.Rights())
	}
	if err == nil && !r.Status.Final() {
		if err = s.parts.Store.CancelRun(ctx, r.item.Workspace, r.Run); err == nil {
			r, err = s.read(ctx, r.item.Workspace, r.Run)
		}
	}
	if err != nil {
		return Report{}, err
	}
	return s.report(ctx, call.Caller, s.follow(ctx, call, r, time.Now().Add(cancelWithin)), 0)
}

// follow reads a run until it has ended, the time has come or the call must answer.
// It passes the run's progress on, and sees to a run that has lost its process.
func (s *Service) follow(ctx context.Context, call registry.Call, r record, until time.Time) record {
	left := time.Until(call.AnswerBy)
	left -= min(answerMargin, left/4)
	reading, cancel := context.WithTimeout(ctx, left)
	defer cancel()
	var reported string
	var recovered int64
	fresh := true
	_, _ = wait.Until(reading, min(left, time.Until(until)), func() (bool, error) {
		if !fresh {
			// The run goes on whether or not it can be read, so the last reading must do.
			if next, err := s.read(reading, r.item.Workspace, r.Run); err == nil {
				r = next
			}
		}
		fresh = false
		if !r.Status.Final() && (s.due(r.item) || r.item.Cancel && !r.item.Held) && recovered != r.item.Revision {
			recovered = r.item.Revision
			r = s.recoverRun(ctx, r)
		}
		if r.Current != nil && r.progressText() != reported {
			reported = r.progressText()
			call.Progress(reported)
		}
		return r.Status.Final(), nil
	})
	return r
}

// The sizes of a page of runs.
const (
	UsualPage = 50
	MaxPage   = 200
)

// List is a page of a workspace's runs, newest first.
type List struct {
	Workspace string    `json:"workspace" scrub:"-"`
	Count     int       `json:"count"`
	Runs      []Summary `json:"runs"`
	Next      string    `json:"next,omitempty" scrub:"-" doc:"Pass it as before for the next page."`
}

// List reads a page of the caller's runs.
func (s *Service) List(ctx context.Context, call registry.Call, page store.RunPage) (List, error) {
	if err := call.Caller.Named(); err != nil {
		return List{}, err
	}
	board, err := s.Board(ctx, call.Caller.Workspace, page)
	board.Runs = slices.DeleteFunc(board.Runs, Card.operatorsOwn)
	list := List{Workspace: call.Caller.Workspace, Count: len(board.Runs), Runs: []Summary{}, Next: board.Next}
	for _, card := range board.Runs {
		list.Runs = append(list.Runs, card.shownTo(call.Caller.Grant))
	}
	return list, err
}

// Statuses reads a list with commas between, for a RunPage.
func Statuses(text string) []string {
	if text = strings.ToLower(strings.ReplaceAll(text, " ", "")); text == "" {
		return nil
	}
	return slices.Compact(slices.Sorted(strings.SplitSeq(text, ",")))
}

func checkPage(page store.RunPage) error {
	switch {
	case slices.ContainsFunc(page.Statuses, func(status string) bool { return !slices.Contains(AllStatuses, Status(status)) }):
		return fault.New(fault.Invalid, "status is one or more of queued, running, ok, failed, cancelled, interrupted and skipped, with commas between.")
	case page.Before != "" && !idPattern.MatchString(page.Before):
		return fault.New(fault.Invalid, "before is a run's id, such as the next of the page before.")
	}
	return nil
}
