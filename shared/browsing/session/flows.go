package session

import (
	"context"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/flow"
	"selenium-flow/shared/flows/library"
)

// offerWithin is how long a call waits to learn of flows or notes that it did not ask for.
const offerWithin = 2 * time.Second

// FlowsNotice offers the flows that apply to a page that a call has reached.
type FlowsNotice struct {
	FlowsHere []library.Offer `json:"flows_here,omitempty" doc:"Saved flows for this page, which run_flow runs."`
}

// offerFlows is an observer. It asks the store only if the flows may have changed since
// this process last did, and never for a flow's step or a call that stays on its page.
func offerFlows(ctx context.Context, r *Running, end ending) error {
	if !end.pageRead || r.outcome.URL == nil || r.inRun {
		return nil
	}
	now, _ := flow.PageOf(*r.outcome.URL)
	before, _ := flow.PageOf(r.record.State.Page)
	if !now.Equal(before) || r.state.BrowserID() != r.record.State.BrowserID() {
		r.outcome.FlowsNotice = r.service.flowsAt(ctx, r.key.Workspace, *r.outcome.URL, r.service.flowsChanged(r.record, r.state.Browser))
	}
	return nil
}

// FlowsAt offers the flows that apply to a page. It never fails a call.
func (s *Service) FlowsAt(ctx context.Context, workspace, address string) FlowsNotice {
	return s.flowsAt(ctx, workspace, address, library.Now)
}

// flowsChanged counts a browser's start, since a new session has been told of nothing before it.
func (s *Service) flowsChanged(record store.Session, b *store.Browser) int64 {
	return max(record.FlowsChanged, b.Started, s.overrides.SharedFlowsChanged())
}

func (s *Service) flowsAt(ctx context.Context, workspace, address string, changed int64) FlowsNotice {
	ctx, cancel := offerTime(ctx)
	defer cancel()
	offers, err := s.library.Here(ctx, workspace, address, changed)
	fault.Note(ctx, "could not look for the page's flows", err)
	return FlowsNotice{offers}
}

func offerTime(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := offerWithin
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2)
	}
	return context.WithTimeout(ctx, limit)
}
