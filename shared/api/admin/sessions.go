package admin

import (
	"cmp"
	"context"
	"net/http"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/text/names"
)

// mainOf is what the server's token would call the session, in a workspace that has none.
func (p Parts) mainOf(w store.Workspace) string {
	if p.Overrides.Deployed().Values.Auth.Off {
		return cmp.Or(w.Main, (*caller.Principal)(nil).Name())
	}
	return cmp.Or(w.Main, caller.Admin().Name())
}

// inMain puts a call that has no ?session= in the main session. It leaves a bad name for the route to refuse.
func (p Parts) inMain(ctx context.Context, call registry.Call, key string) (registry.Call, error) {
	workspace, invalid := names.Workspace(key)
	if call.Caller.Session != "" || invalid != nil {
		return call, nil //nolint:nilerr // See above.
	}
	ctx, cancel := context.WithDeadline(ctx, call.AnswerBy)
	defer cancel()
	w, err := p.Records.Workspace(ctx, workspace)
	call.Caller.Session = p.mainOf(w)
	return call, err
}

// Members has a workspace's sessions, the main one first.
type Members struct {
	Members []Member `json:"members"`
}

// Member is one of a workspace's sessions.
type Member struct {
	Name       string `json:"name"`
	Main       bool   `json:"main"`
	Attached   bool   `json:"attached"`
	Controlled bool   `json:"controlled"`
}

type endedAll struct {
	Ended int64 `json:"ended"`
}

func (p Parts) sessionRoutes() routes {
	return routes{
		reads: []registry.Resource{readIn(p, "/members", func(ctx context.Context, call registry.Call, _ variables) (Members, error) {
			members, err := p.members(ctx, call.Caller.Workspace)
			all := Members{[]Member{}}
			for _, m := range members {
				all.Members = append(all.Members, Member{m.Name, m.Main, m.State.Live(), m.Controlled()})
			}
			return all, err
		})},
		changes: []registry.Row{change(http.MethodPost, workspacePath+"/end-all", "browser.end-all", p.endAll)},
	}
}

func (p Parts) members(ctx context.Context, workspace string) ([]store.Member, error) {
	w, err := p.Records.Workspace(ctx, workspace)
	if err != nil {
		return nil, err
	}
	members, _, err := p.Records.Members(ctx, w)
	return members, err
}

// endAll leaves the runs that have browsers of their own.
func (p Parts) endAll(ctx context.Context, call registry.Call, in inWorkspace) (endedAll, error) {
	members, err := p.members(ctx, in.Key)
	var ended atomic.Int64
	var ends errgroup.Group
	for _, m := range members {
		call := p.callIn(call, in.Key)
		call.Caller.Session = m.Name
		ends.Go(func() error {
			_, err := p.Sessions.End(ctx, call)
			if err == nil && m.State.Live() {
				ended.Add(1)
			}
			return err
		})
	}
	err = cmp.Or(err, ends.Wait())
	return endedAll{ended.Load()}, err
}
