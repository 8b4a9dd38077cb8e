package admin

import (
	"context"
	"slices"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/wait/parallel"
	"selenium-flow/shared/web/hosts"
	"selenium-flow/shared/web/pageurl"
)

// Losses says what ending a workspace's browsers would lose, the main session first.
type Losses struct {
	Sessions []Loss `json:"sessions"`
}

// Loss is what goes with one session's browser.
type Loss struct {
	Session string `json:"session" scrub:"-"`
	// Downloads are the finished ones that have no kept copy.
	Downloads  []string `json:"downloads" scrub:"-"`
	Unfinished int      `json:"unfinished"`
	// DownloadsUnknown is set if the Grid did not say, so there may be more.
	DownloadsUnknown bool `json:"downloads_unknown"`
	// UnsavedSites are the hosts that the browser has been on since SavedAt, where a sign-in may be newer than the saved one.
	UnsavedSites []string `json:"unsaved_sites"`
	SavedAt      *int64   `json:"saved_at"`
}

func (p Parts) losses(ctx context.Context, call registry.Call, _ variables) (Losses, error) {
	members, err := p.members(ctx, call.Caller.Workspace)
	if err != nil {
		return Losses{}, err
	}
	members = slices.DeleteFunc(members, func(m store.Member) bool { return !m.State.Live() })
	losses, err := parallel.Map(8, members, func(m store.Member) (Loss, error) {
		call := p.callIn(call, call.Caller.Workspace)
		call.Caller.Session = m.Name
		return p.lossOf(ctx, call, m.Session)
	})
	return Losses{losses}, err
}

func (p Parts) lossOf(ctx context.Context, call registry.Call, record store.Session) (Loss, error) {
	state := record.State
	unkept := p.Files.UnkeptDownloads(ctx, call, state.Browser, func() error { return p.Sessions.RecallSecrets(ctx, call) })
	loss := Loss{
		Session: call.Caller.Session, Downloads: append([]string{}, unkept.Finished...), Unfinished: len(unkept.Unfinished),
		DownloadsUnknown: unkept.Unknown, UnsavedSites: []string{},
	}
	since := state.Browser.Started
	if saved := record.SiteData; saved != nil {
		loss.SavedAt, since = &saved.Saved, max(since, saved.Saved)
	}
	visits, err := p.Records.History(ctx, store.KeyOf(call.Caller), p.Overrides.Deployed().Values.Workspace.TTL)
	// A sign-in need not change the page, so the one that is open counts once a call has come since.
	if origin := pageurl.Origin(state.Page); origin != "" {
		visits = slices.Insert(visits, 0, store.Visit{Origin: origin, At: state.LastUsed - settleLag})
		if loss.SavedAt == nil || *loss.SavedAt < state.Browser.Started {
			visits[0].At = since
		}
	}
	for _, visit := range visits {
		if host := hosts.Of(visit.Origin); visit.At >= since && !slices.Contains(loss.UnsavedSites, host) {
			loss.UnsavedSites = append(loss.UnsavedSites, host)
		}
	}
	return loss, err
}

// settleLag is how many milliseconds after a save its own call may record its use.
const settleLag = 2000
