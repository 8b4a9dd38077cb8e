package run

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/migrate"
)

// Card is a run as the operator's board shows it.
type Card struct {
	Summary
	// Key is the workspace that the run is in.
	Key     string   `json:"key"`
	Current *Heading `json:"current,omitempty"`
	// Dismissed is set on a failure that needs no more attention.
	Dismissed bool   `json:"dismissed,omitempty"`
	Origin    Origin `json:"-"`
	// Profiles names those whose sign-ins its browser may hold.
	Profiles []string `json:"-"`
	// Params are not scrubbed. They are nil if they were too large to keep.
	Params map[string]json.RawMessage `json:"-"`
}

func (r record) card() Card {
	return Card{r.Summary, r.item.Workspace, r.Current, r.item.Dismissed, r.origin(), r.profiles(), r.params()}
}

// Board is a page of cards, newest first.
type Board struct {
	Runs []Card `json:"runs"`
	Next string `json:"next,omitempty"`
}

// searchedAtOnce bounds the runs of one workspace that are read to fill a page.
const searchedAtOnce = 600

// Board reads one workspace's runs or, with the empty name, everyone's.
func (s *Service) Board(ctx context.Context, workspace string, page store.RunPage) (Board, error) {
	page.DismissedApart = true
	plain := page
	plain.Statuses = slices.DeleteFunc(slices.Clone(page.Statuses), func(status string) bool { return status == store.DismissedRuns })
	if err := checkPage(plain); err != nil {
		return Board{}, err
	}
	size := page.Limit
	page.Limit++
	board := Board{Runs: []Card{}}
	var items []store.Run
	var err error
	if page.Statuses == nil {
		page.Statuses = []string{store.DismissedRuns}
		for _, status := range AllStatuses {
			page.Statuses = append(page.Statuses, string(status))
		}
	}
	if workspace != "" && slices.ContainsFunc(page.Statuses, func(status string) bool { return Status(status).Final() }) {
		items, board.Next, err = s.parts.Store.RunsAmong(ctx, workspace, page, searchedAtOnce)
	} else {
		page.Workspace = workspace
		items, err = s.parts.Store.AllRuns(ctx, page)
	}
	if len(items) > size {
		items, board.Next = items[:size], items[size-1].ID
	}
	for _, item := range items {
		r, err := s.decodeCounted(ctx, item)
		if err != nil {
			return Board{}, err
		}
		board.Runs = append(board.Runs, r.card())
	}
	return board, err
}

// Card reads one run.
func (s *Service) Card(ctx context.Context, workspace, id string) (Card, error) {
	r, err := s.read(ctx, workspace, id)
	return r.card(), err
}

// maxKeptParams keeps what Again needs from making each step's write large.
const maxKeptParams = 4 << 10

func keptParams(params map[string]json.RawMessage) json.RawMessage {
	if encoded, _ := registry.Encode(params); len(encoded) <= maxKeptParams {
		return encoded
	}
	return json.RawMessage("false")
}

func (r record) params() map[string]json.RawMessage {
	params := map[string]json.RawMessage{}
	if r.Params != nil && string(r.Params) != "null" && json.Unmarshal(r.Params, &params) != nil {
		return nil
	}
	return params
}

// Again starts the flow as it now is, with an earlier run's parameters and client
// settings, in a browser of its own. A key's parameters keep to that key's rights.
func (s *Service) Again(ctx context.Context, call registry.Call, id string) (Report, error) {
	r, err := s.read(ctx, call.Caller.Workspace, id)
	if err != nil {
		return Report{}, err
	}
	switch {
	case r.Task != nil:
		summary, err := s.StartTurn(ctx, TurnRequest{Workspace: r.item.Workspace, Title: r.Assistant.Title, Trigger: ByTask, Key: call.Caller.IdempotencyKey, Task: r.Task})
		return Report{Summary: summary}, err
	case r.Assistant != nil || r.Draft:
		return Report{}, fault.New(fault.Invalid, "That run was part of a chat. Ask for it again there.")
	}
	request := Request{Flow: r.Flow, OwnBrowser: true, Profile: r.Profile, Key: call.Caller.IdempotencyKey}
	if r.Params != nil && json.Unmarshal(r.Params, &request.Params) != nil {
		return Report{}, fault.New(fault.Invalid, "That run's parameters were over 4 KiB, so they were not kept. Run the flow with them again.")
	}
	migrate.Params(request.Params)
	call.Caller.Client, call.Caller.Grant = *cmp.Or(r.Settings, &r.Caller.Client), r.Caller.Grant
	return s.Start(ctx, call, request)
}

// count adds a run that has ended to the hour's figures.
func (o *owner) count(ctx context.Context) {
	if o.Counted || o.Status == Skipped {
		return
	}
	err := o.parts.Store.CountRun(ctx, o.Run, o.hour())
	logFailure(ctx, o.record, "could not count a run", err)
	o.Counted = err == nil
}
