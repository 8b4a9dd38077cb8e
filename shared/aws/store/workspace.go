package store

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"selenium-flow/shared/text/search"
)

// Forever is the expiry of an item that has none: the end of the year 9999.
var Forever = time.Unix(253402300799, 0)

// The index's partitions of workspaces, by last use. The table has all of them by name.
const (
	inUse    = "workspaces"
	archived = "workspaces#archived"
)

func workspaceItem(name string) item { return key(inUse, name) }

// Workspace is a workspace's entry in the lists.
type Workspace struct {
	Header
	Name string `json:"name"`
	// LastUsed is in epoch milliseconds, and may be a minute behind.
	LastUsed int64  `json:"last_used"`
	List     string `json:"list_pk"`
	Order    string `json:"list_sk"`
	// Sessions may name some that have expired. Main is empty before the first open.
	Sessions []string `json:"sessions"`
	Main     string   `json:"main"`
	// SiteDataUntil is when the last of its saved sign-ins expires, in epoch seconds.
	SiteDataUntil int64 `json:"site_data_until"`
}

// Archived reports whether the operator has put it away.
func (w Workspace) Archived() bool { return w.List == archived }

// TouchWorkspace records that one of a workspace's sessions was used, which
// makes the workspace's item if there is none, orders it in the index and brings it
// out of the archive.
func (s *Store) TouchWorkspace(ctx context.Context, k SessionKey, used, expires time.Time) error {
	return s.writeWorkspace(ctx, k.Workspace, change{
		set: attrs{
			"v": format, "name": k.Workspace, "last_used": used.UnixMilli(), "expires": ifAbsent("kept_until", expiry(expires)),
			listKey: inUse, orderKey: byLastUse(k.Workspace, used),
		},
		add: attrs{"sessions": stringSet(k.Session)},
	})
}

// KeepWorkspaceUntil keeps a workspace listed while it has saved sign-ins.
func (s *Store) KeepWorkspaceUntil(ctx context.Context, workspace string, until time.Time) error {
	return s.writeWorkspace(ctx, workspace, change{
		set:  attrs{"site_data_until": expiry(until)},
		when: exists("expires").And(absent("site_data_until").Or(atMost("site_data_until", expiry(until)))),
	})
}

// writeWorkspace also sees to it that the entry outlasts the workspace's site data.
func (s *Store) writeWorkspace(ctx context.Context, name string, c change) error {
	var w Workspace
	c.into = &w
	if err := s.write(ctx, workspaceItem(name), c); err != nil || w.SiteDataUntil <= w.Expires {
		return err
	}
	until := attr("site_data_until")
	return s.write(ctx, workspaceItem(name), change{set: attrs{"expires": until}, when: attr("expires").LessThan(until)})
}

// KeepWorkspace keeps a workspace listed for ever, because it holds something that
// never expires. That counts as a use. It makes the workspace's item if there is none.
func (s *Store) KeepWorkspace(ctx context.Context, workspace string) error {
	now := time.Now()
	return s.write(ctx, workspaceItem(workspace), change{
		set: attrs{
			"v": format, "name": workspace, "last_used": now.UnixMilli(), "kept_until": expiry(Forever), "expires": expiry(Forever),
			listKey: ifAbsent(listKey, inUse), orderKey: byLastUse(workspace, now),
		},
		when: absent("kept_until").Or(atMost("last_used", now.Add(-time.Minute).UnixMilli())),
	})
}

func byLastUse(workspace string, used time.Time) string {
	return fmt.Sprintf("%015d#%s", used.UnixMilli(), workspace)
}

// Workspace reads one entry. One that is absent or expired has no List.
func (s *Store) Workspace(ctx context.Context, name string) (w Workspace, err error) {
	if err = s.get(ctx, workspaceItem(name), &w); w.expired(time.Now()) {
		w = Workspace{Name: name}
	}
	return w, err
}

// Archive moves a workspace between the two lists, and reports whether it exists.
func (s *Store) Archive(ctx context.Context, name string, away bool) (bool, error) {
	list := inUse
	if away {
		list = archived
	}
	return s.update(ctx, workspaceItem(name), change{set: attrs{listKey: list}, when: notExpired()})
}

// WorkspacePage selects workspaces.
type WorkspacePage struct {
	// Prefix, unless empty, asks for those of both lists that start with it, by name.
	Prefix string
	// Search likewise asks for those whose names match it.
	Search   string
	Archived bool
	// After is the next of the page before.
	After string
	Limit int
}

// Workspaces reads one page with one request, most recently used first. Without a
// prefix it reads the index, so it may miss the last moments.
func (s *Store) Workspaces(ctx context.Context, page WorkspacePage) (found []Workspace, next string, err error) {
	if page.Search != "" {
		return s.searchWorkspaces(ctx, page)
	}
	list := inUse
	if page.Archived {
		list = archived
	}
	in := inIndex(list, listOrder.LessThan(value(cmp.Or(page.After, "~"))))
	in.ScanIndexForward = new(false)
	if page.Prefix != "" {
		// A space sorts before every character of a name, and a tilde after.
		first, last := max(page.Prefix, page.After+" "), page.Prefix+"~"
		in = inTable(inUse, sortKey.Between(value(min(first, last)), value(last)))
	}
	in.Limit = new(int32(page.Limit + 1))
	read, _, err := nextPage[Workspace](ctx, s, in)
	for _, w := range read[:min(len(read), page.Limit)] {
		if !w.expired(time.Now()) {
			found = append(found, w)
		}
		if next = w.Order; page.Prefix != "" {
			next = w.Name
		}
	}
	if len(read) <= page.Limit {
		next = ""
	}
	return found, next, err
}

// MaxSearched bounds the records that one page of a search reads. So it may have few results or none, and still a next.
const MaxSearched = 2000

func (s *Store) searchWorkspaces(ctx context.Context, page WorkspacePage) (found []Workspace, next string, err error) {
	in := inTable(inUse, sortKey.GreaterThan(value(cmp.Or(page.After, " "))))
	in.Limit = new(int32(MaxSearched))
	read, more, err := nextPage[Workspace](ctx, s, in)
	for _, w := range read {
		if !w.expired(time.Now()) && search.Matches(page.Search, w.Name) {
			if len(found) == page.Limit {
				return found, next, nil
			}
			found = append(found, w)
		}
		next = w.Name
	}
	if !more {
		next = ""
	}
	return found, next, err
}
