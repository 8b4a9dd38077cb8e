package store

import (
	"context"
	"slices"
	"time"

	"selenium-flow/shared/web/pageurl"
)

// These keep a history under DynamoDB's 400 KB.
const (
	maxOrigins   = 100
	maxOlderPage = 2 << 10
)

// Visit is the last page of one origin.
type Visit struct {
	Origin string `json:"origin"`
	// URL has its query only in the newest visit.
	URL string `json:"url"`
	// At is in epoch milliseconds.
	At int64 `json:"at"`
}

type history struct {
	Header
	Revision int64   `json:"revision"`
	Visits   []Visit `json:"visits"`
}

func (k SessionKey) historyItem() item { return inWorkspace(k.Workspace, "history#"+k.Session) }

// History lists a session's visits of the last ttl, newest first.
func (s *Store) History(ctx context.Context, k SessionKey, ttl time.Duration) ([]Visit, error) {
	var record history
	err := s.get(ctx, k.historyItem(), &record)
	return record.recent(time.Now(), ttl), err
}

func (h history) recent(now time.Time, ttl time.Duration) []Visit {
	return slices.DeleteFunc(h.Visits, func(v Visit) bool { return h.expired(now) || v.At <= now.Add(-ttl).UnixMilli() })
}

// RecordVisits puts pages, given oldest first, at the head of a session's
// history. Addresses that have no origin are left out.
func (s *Store) RecordVisits(ctx context.Context, k SessionKey, pages []string, ttl time.Duration) error {
	pages = slices.DeleteFunc(slices.Clone(pages), func(page string) bool { return pageurl.Origin(page) == "" })
	if len(pages) == 0 {
		return nil
	}
	for range attempts {
		var record history
		if err := s.get(ctx, k.historyItem(), &record); err != nil {
			return err
		}
		now := time.Now()
		visits := record.recent(now, ttl)
		for _, page := range pages {
			visits = visited(visits, Visit{Origin: pageurl.Origin(page), URL: page, At: now.UnixMilli()})
		}
		ok, err := s.update(ctx, k.historyItem(), change{
			set:  attrs{"v": format, "visits": visits, "revision": record.Revision + 1, "expires": expiry(now.Add(ttl))},
			when: absent("revision").Or(is("revision", record.Revision)),
		})
		if ok || err != nil {
			return err
		}
	}
	return errContended
}

func visited(older []Visit, newest Visit) []Visit {
	visits := []Visit{newest}
	for _, v := range older {
		if v.Origin == newest.Origin || len(visits) == maxOrigins {
			continue
		}
		if v.URL = pageurl.Bare(v.URL); len(v.URL) > maxOlderPage {
			v.URL = v.Origin + "/"
		}
		visits = append(visits, v)
	}
	return visits
}

// ClearHistory keeps only the visit to one origin, which may be empty, and returns the others.
func (s *Store) ClearHistory(ctx context.Context, k SessionKey, keep string, ttl time.Duration) (cleared []Visit, err error) {
	for range attempts {
		var record history
		if err := s.get(ctx, k.historyItem(), &record); err != nil || record.Revision == 0 {
			return nil, err
		}
		kept := []Visit{}
		cleared = slices.DeleteFunc(record.recent(time.Now(), ttl), func(v Visit) bool {
			if v.Origin == keep {
				kept = append(kept, v)
			}
			return v.Origin == keep
		})
		ok, err := s.update(ctx, k.historyItem(), change{set: attrs{"visits": kept, "revision": record.Revision + 1}, when: is("revision", record.Revision)})
		if ok || err != nil {
			return cleared, err
		}
	}
	return nil, errContended
}
