package session

import (
	"context"

	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/fault"
)

// observer does its work around every step, and around an open's first page. Its error fails the step.
type observer struct {
	// before, if set, comes once the browser answers, and before any page is loaded.
	before func(context.Context, *Running) error
	// after comes however the step ended, even if that was too soon for before.
	after func(context.Context, *Running, ending) error
}

// ending is how a step ended.
type ending struct {
	// err is the action's, or what kept it from running.
	err error
	// pageRead is set if the outcome has the page, and no earlier observer has failed.
	pageRead bool
}

// observers makes those of one step, in the order in which they run.
func observers() []observer {
	capture := &capturing{}
	return []observer{
		{before: startAuth, after: finishAuth},
		{before: capture.start, after: capture.collect},
		{after: noticeDownloads},
		{after: offerFlows},
		{after: offerNotes},
		{after: noticeControl},
	}
}

func (r *Running) observeBefore(ctx context.Context) error {
	for _, o := range r.observers {
		if o.before == nil {
			continue
		}
		if err := o.before(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

// Outcome is what every page action reports beside its own fields.
type Outcome struct {
	browser.Page
	Reopened *Reopened `json:"reopened,omitempty" doc:"The browser had gone, and this call opened a new one."`
	SiteDataNotice
	CaptureNotice
	DownloadNotice
	FlowsNotice
	NotesNotice
	ControlNotice
}

// annotate adds to an error, which may be nil, the notices that only a result would carry.
func (o Outcome) annotate(err error) error {
	if err != nil && o.Reopened != nil {
		err = fault.Append(err, "%s", fault.Own(o.Reopened.Message))
	}
	if p := o.PageErrors; err != nil && p != nil {
		err = fault.Append(err, "Meanwhile the page had errors (%d) and failed requests (%d); see %s.", p.Errors, p.FailedRequests, fault.Own(p.See))
	}
	if err != nil && o.NotesHere != nil {
		err = fault.Append(err, "This site has notes, which workspace://current lists as notes_here.")
	}
	return err
}
