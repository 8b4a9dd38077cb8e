package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"time"
)

const auditPartition = "audit"

// AuditEntry is one row of the audit log. It holds names, and never a value.
type AuditEntry struct {
	// ID sorts by At, which is in epoch milliseconds.
	ID string `json:"id"`
	At int64  `json:"at"`
	// Kind is that of the principal, and Subject its provider's id for it.
	Who       string `json:"who"`
	Kind      string `json:"kind"`
	Subject   string `json:"subject,omitempty"`
	Action    string `json:"action"`
	Workspace string `json:"workspace,omitempty"`
	Target    string `json:"target,omitempty"`
	Origin    string `json:"origin,omitempty"`
}

// AddAuditEntry gives the row its id and time.
func (s *Store) AddAuditEntry(ctx context.Context, d AuditEntry, expires time.Time) error {
	now := time.Now()
	d.At, d.ID = now.UnixMilli(), fmt.Sprintf("%017d-%s", now.UnixMicro(), rand.Text()[:8])
	return s.write(ctx, key(auditPartition, d.ID), change{set: attrs{"v": format, "expires": expiry(expires), "deed": d}})
}

// AuditEntries reads up to limit rows before an id, or from the newest.
func (s *Store) AuditEntries(ctx context.Context, before string, limit int) (entries []AuditEntry, more bool, err error) {
	in := inTable(auditPartition, sortKey.LessThan(value(cmp.Or(before, "~"))))
	in.ScanIndexForward, in.Limit = new(false), new(int32(limit))
	records, more, err := nextPage[struct {
		Header
		Entry AuditEntry `json:"deed"`
	}](ctx, s, in)
	for _, record := range records {
		if record.expired(time.Now()) {
			return entries, false, nil
		}
		entries = append(entries, record.Entry)
	}
	return entries, more, err
}
