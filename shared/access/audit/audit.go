// Package audit records who did what, by name. It is never given a value.
package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/search"
)

const (
	keptFor = 90 * 24 * time.Hour
	// maxSearched bounds the rows that one page of a search reads.
	maxSearched = 1000
)

// Log is the audit log.
type Log struct{ Records *store.Store }

// Add records what a caller did.
func (l Log) Add(ctx context.Context, by caller.Caller, entry store.AuditEntry) error {
	entry.Who, entry.Kind, entry.Workspace = "anyone", "none", cmp.Or(entry.Workspace, by.Workspace)
	if p := by.Principal; p != nil {
		if entry.Who, entry.Kind = p.Name(), p.Kind; p.Kind == caller.KindOIDC {
			entry.Subject = *p.Subject
		}
	}
	if by.Grant.IsChat() {
		entry.Kind = "chat"
	}
	entry.Target, entry.Origin = fault.Clip(entry.Target, 300), fault.Clip(entry.Origin, 300)
	return l.Records.AddAuditEntry(ctx, entry, time.Now().Add(keptFor))
}

// Record adds the action of a call that has succeeded, unless the action is empty or the
// call changed nothing. The arguments that name things are its target.
func (l Log) Record(ctx context.Context, by caller.Caller, action string, given registry.Arguments, result any) {
	if action == "" || changedNothing(action, result) {
		return
	}
	entry := store.AuditEntry{Action: action, Target: strings.TrimSpace(cmp.Or(given.Text("name"), given.Text("site"), given.Text("run"), given.Text("chat"), by.Session))}
	if strings.HasPrefix(action, "setting.") {
		entry.Target = given.Text("key")
	} else if by.Operator {
		entry.Workspace = strings.TrimSpace(given.Text("key"))
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	// It has happened, and a caller that was told otherwise would do it again.
	if err := l.Add(ctx, by, entry); err != nil {
		slog.ErrorContext(ctx, "could not write an audit row", "action", action, "trace", fault.Trace(err))
	}
}

// outcomeFields gives, by an action's verb, the fields in which its answer says what it did.
var outcomeFields = map[string][]string{
	"delete": {"deleted", "cleared"}, "revoke": {"revoked"}, "move": {"moved"}, "end-all": {"ended"},
	"change": {"changed"}, "reset": {"changed"},
}

// changedNothing reports whether the caller is told so, as by deleted: false or cleared: 0.
func changedNothing(action string, result any) bool {
	_, verb, _ := strings.Cut(action, ".")
	if outcomeFields[verb] == nil {
		return false
	}
	var answer map[string]json.RawMessage
	if encoded, err := registry.Encode(result); err != nil || json.Unmarshal(encoded, &answer) != nil {
		return false
	}
	return slices.ContainsFunc(outcomeFields[verb], func(field string) bool {
		return slices.Contains([]string{"false", "0", "[]"}, string(answer[field]))
	})
}

// Filter selects rows. An empty field selects all.
type Filter struct {
	// Action is one or its start, such as secret.
	Action string
	// Workspace is a search of the workspace's name, and Text one of every name in a row.
	Workspace, Text string
}

func (f Filter) selects(entry store.AuditEntry) bool {
	return strings.HasPrefix(entry.Action, f.Action) && search.Matches(f.Workspace, entry.Workspace) &&
		search.Matches(f.Text, entry.Action, entry.Who, entry.Workspace, entry.Target, entry.Origin)
}

// Page is some rows, newest first.
type Page struct {
	Rows []store.AuditEntry `json:"rows"`
	// Next is where to go on. A search may give it with few rows, or none.
	Next string `json:"next,omitempty"`
}

// Read finds up to limit rows, with one request.
func (l Log) Read(ctx context.Context, f Filter, after string, limit int) (Page, error) {
	searched := limit
	if f != (Filter{}) {
		searched = maxSearched
	}
	entries, more, err := l.Records.AuditEntries(ctx, after, searched)
	page := Page{Rows: []store.AuditEntry{}}
	for _, entry := range entries {
		if len(page.Rows) == limit {
			return page, nil
		}
		if page.Next = entry.ID; f.selects(entry) {
			page.Rows = append(page.Rows, entry)
		}
	}
	if !more {
		page.Next = ""
	}
	return page, err
}
