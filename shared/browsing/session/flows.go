package session

import (
	"context"
	"time"

	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/flow"
	"selenium-flow/shared/flows/library"
)

// offerWithin is how long a call waits to learn of flows that it did not ask for.
const offerWithin = 2 * time.Second

// FlowsNotice offers the flows that apply to a page that a call has reached.
type FlowsNotice struct {
	FlowsHere []library.Offer `json:"flows_here,omitempty" doc:"Saved flows for this page, which run_flow runs."`
}

// offerFlows is an observer. A call that stays on its page asks the store nothing,
// and nor does a flow's step.
func offerFlows(ctx context.Context, r *Running, end ending) error {
	if !end.pageRead || r.outcome.URL == nil || r.inRun {
		return nil
	}
	now, _ := flow.PageOf(*r.outcome.URL)
	before, _ := flow.PageOf(r.record.State.Page)
	if !now.Equal(before) || r.state.BrowserID() != r.record.State.BrowserID() {
		r.outcome.FlowsNotice = r.service.FlowsAt(ctx, r.call.Caller.Workspace, *r.outcome.URL)
	}
	return nil
}

// FlowsAt offers the flows that apply to a page. It never fails a call.
func (s *Service) FlowsAt(ctx context.Context, workspace, address string) FlowsNotice {
	limit := offerWithin
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	offers, err := s.library.Here(ctx, workspace, address)
	fault.Note(ctx, "could not look for the page's flows", err)
	return FlowsNotice{offers}
}
